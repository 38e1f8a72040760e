"""Fixtures for the tests that need a peer in Python: a server, a validator or another tool."""
import os
import shlex
import subprocess

import pytest

from ansibles import FOLDERS, Ansible
from machine import BUILD, Machine, hide_real_config


@pytest.fixture
def machine(tmp_path):
    """machine("hgx-h100", gpus={...}) builds that case with changes. Building again replaces it in place."""
    def build(like, folder="machine", **changes):
        return Machine({"like": like, **changes}, tmp_path / folder)
    return build


@pytest.fixture
def gpuinv():
    """Runs the program itself, on no simulated machine. `env` adds to the environment; None removes."""
    def run(*args, env=None, text=True, **options):
        merged = {**os.environ, **hide_real_config(), **(env or {})}
        merged = {name: value for name, value in merged.items() if value is not None}
        return subprocess.run([*shlex.split(os.environ.get("EMULATOR", "")), BUILD / "gpuinv", *args],
                              capture_output=True, text=text, timeout=120, env=merged, **options)
    return run


@pytest.fixture(params=FOLDERS)
def ansible(request, tmp_path):
    """A test that takes this runs once under each Ansible. Mark it slow and plain."""
    return Ansible(request.param, tmp_path)
