"""A test whose tool is missing is skipped, and fails in CI."""
import os
import shutil

import pytest


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present


def need_tool(name):
    """The tool's path."""
    return need(shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin:/sbin"), name)
