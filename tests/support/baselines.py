"""Fixtures for the tests of the baseline. A test file names this module in pytest_plugins. PYTEST_DONT_REWRITE"""
import json

import pytest

from documents import put
from machine import Machine, cases

MISMATCH, DRIFT, UNVERIFIED, UNMATCHED = (f"baseline_{end}" for end in ("mismatch", "drift", "unverified", "unmatched"))
STATUSES = {"pass": 0, "fail": 1, "unverified": 4}
GPU_IDS = [f"0000:{bus}:00.0" for bus in "18 2a 3a 5d 9a ab ba cb".split()]


def profile(rules, match=None, name="p"):
    """Each of rules and match is the inside of a YAML mapping on one line."""
    return f"  - name: {name}\n" + (f"    match: {{{match}}}\n" if match else "") + f"    expect: {{{rules}}}\n"


def baseline(*profiles):
    return "baseline: 1\nprofiles:\n" + "".join(profiles)


def of_baseline(findings):
    return [finding for finding in findings if finding["code"].startswith("baseline_")]


def codes(findings):
    return sorted({finding["code"] for finding in findings})


@pytest.fixture(scope="session")
def collected(tmp_path_factory):
    """collected(name, changes) is a new copy of a machine's document, with changes by path. It is collected once."""
    texts = {}

    def take(name="hgx-h100-with-nics", changes=None, brief=True):
        if (name, brief) not in texts:
            case = cases()[name]
            node = Machine(case, tmp_path_factory.mktemp(name))
            texts[name, brief] = node.run("--json", *case.get("args", []), *["--brief"] * brief, cwd=node.folder,
                                          input="").stdout
        document = json.loads(texts[name, brief])
        for path, value in (changes or {}).items():
            put(document, path, value)
        return document
    return take


@pytest.fixture
def written(tmp_path):
    """written(text) is the path of a baseline with that content."""
    def write(text, name="baseline.yaml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name
    return write


@pytest.fixture
def judge(gpuinv, written):
    """judge(document, text) is the findings that check --from has of that baseline."""
    def run(document, text, *flags):
        result = gpuinv("check", "--from", "-", "--json", "--baseline", written(text), *flags,
                        input=json.dumps(document))
        assert result.returncode in STATUSES.values(), result.stderr
        verdict = json.loads(result.stdout)
        assert result.returncode == STATUSES[verdict["verdict"]]
        assert not verdict["passed"] or all(each.get("ignored") for each in verdict["findings"]
                                            if each["code"] == MISMATCH)
        return of_baseline(verdict["findings"])
    return run


@pytest.fixture
def draft(gpuinv):
    """draft(document, ...) is the baseline that gpuinv writes from them."""
    def run(*documents):
        result = gpuinv("baseline", "-", input="\n".join(map(json.dumps, documents)))
        assert result.returncode == 0, result.stderr
        return result.stdout
    return run
