"""Every case in this folder: build the machine, run gpuinv on it, and compare."""
import functools
import json
import os
import subprocess

import pytest

import release
from expectations import unmet
from machine import BUILD, MACHINES, Machine, cases, chosen_cases
from validate import checked

PINNED = dict(line.split() for line in (MACHINES / "fingerprints.txt").read_text().splitlines())


@pytest.fixture(scope="session")
def document_of(tmp_path_factory):
    @functools.cache
    def take(name):
        return checked(Machine(cases()[name], tmp_path_factory.mktemp(name)).run("--json").stdout)
    return take


def can_keep_time(name):
    """Under an emulator, starting the workers can alone use up a timeout of a few seconds."""
    return not os.environ.get("EMULATOR") or "--timeout" not in cases()[name].get("args", [])


@pytest.mark.parametrize("name", [name for name in chosen_cases() if can_keep_time(name)])
def test_machine(name, tmp_path, document_of, gpuinv):
    case = cases()[name]
    assert case.get("expect"), "it expects nothing"
    result = Machine(case, tmp_path).run("--json", *case.get("args", []), cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert result.returncode == case.get("exit", 0), result.stderr
    assert result.returncode or result.stderr == ""
    document = checked(result.stdout)
    wrong = unmet(document, case["expect"])
    assert not wrong, "\n".join(wrong)
    for older in release.validators().values():
        older.validate(document)
    fingerprint = document["fingerprint"].removeprefix("sha256:")[:16]
    # The sanitizers slow the workers, so a short timeout may cut off other sources than in a plain run.
    if BUILD.name != "sanitize" or "--timeout" not in case.get("args", []):
        assert PINNED.get(name) == fingerprint, f"fingerprints.txt lacks the line: {name} {fingerprint}"
    for key in "fingerprint", "digest":
        if f"same_{key}_as" in case:
            assert document[key] == document_of(case[f"same_{key}_as"])[key]
        if f"other_{key}_than" in case:
            assert document[key] != document_of(case[f"other_{key}_than"])[key]

    # The saved document alone gives the same verdict.
    judged = gpuinv("check", "--from", "-", "--json", input=result.stdout).stdout
    assert sorted(json.loads(judged)["findings"], key=str) == sorted(document["findings"], key=str)
