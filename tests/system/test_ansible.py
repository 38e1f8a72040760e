"""The fact and the example play, under the real Ansible."""
import json
import os
import sys
from pathlib import Path

import pytest

from validate import checked

pytestmark = [pytest.mark.plain, pytest.mark.slow]
ANSIBLE = Path(__file__).resolve().parents[2] / "contrib" / "ansible"
CRASH = {"do": "crash"}


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)


def finding(folder, **more):
    """An environment in which the folder's gpuinv is the one that is found."""
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", **more}


@pytest.fixture
def gather(ansible):
    def run(folder, **environment):
        output = ansible.output("ansible", "-i", "node,", "node", "-m", "setup",
                                "-a", f"gather_subset=!all,!min,local fact_path={ANSIBLE}",
                                env=finding(folder, **environment))
        return json.loads(output.partition(" => ")[2])["ansible_facts"]["ansible_local"]["gpuinv"]
    return run


def test_fact_is_typed_and_brief(machine, gather):
    fact = checked(json.dumps(gather(machine("hgx-h100").folder)))
    assert [gpu["memory_bytes"] for gpu in fact["gpus"]] == [85520809984] * 8
    assert fact["gpus"][0]["settings"]["ecc"] is True
    assert fact["gpus"][0]["compute_capability"] == "9.0"
    assert "devices" not in fact["sources"]["cuda"]


@pytest.mark.parametrize("name, expected", [
    ("h100", {"verdict": "pass", "passed": True}), ("power-brake", {"verdict": "fail", "passed": False}),
    ("health-queries-fail-on-every-gpu", {"verdict": "unverified"})])
def test_fact_has_the_verdict(machine, gather, name, expected):
    fact = checked(json.dumps(gather(machine(name).folder)))
    assert {key: value for key, value in fact["summary"].items() if key in ("verdict", "passed")} == expected


@pytest.mark.parametrize("action, kind", [("crash", "crashed"), ("hang-hard", "timeout")])
def test_fact_outlives_a_driver(machine, gather, action, kind):
    limit = {"GPUINV_FACT_TIMEOUT": "5"} if kind == "timeout" else {}
    fact = gather(machine("h100", cuda={"cuInit": {"do": action}}).folder, **limit)
    assert [(gpu["state"], gpu["memory_bytes"]) for gpu in fact["gpus"]] == [("driver_error", 85520809984)]
    assert fact["sources"]["cuda"]["errors"][0]["kind"] == kind
    assert fact["complete"] is False


@pytest.mark.parametrize("program, seconds, message", [
    (r"printf 'line 3: \042bad\042 \134 \377\033\nkey' >&2; exit 2", "", "exit status 2: line 3: 'bad' /"),
    ("printf '{\"gpus\": ['; kill -SEGV $$", "", "exit status 139"),
    ("exit 0", "", "exit status 0"),
    ("trap '' TERM; exec sleep 1000", "1", "did not end within 6 seconds"),
    ("exit 0", "1m", "GPUINV_FACT_TIMEOUT")], ids=["refuses", "dies", "mute", "hangs", "bad-limit"])
def test_fact_says_when_it_could_not_look(tmp_path, gather, program, seconds, message):
    script(tmp_path / "bin/gpuinv", program)
    fact = gather(tmp_path / "bin", GPUINV_FACT_TIMEOUT=seconds)
    assert message in fact.pop("error")
    assert fact == {"complete": False, "summary": {"verdict": "unverified"}}


def test_survey_groups_and_fetches(ansible, machine, tmp_path):
    folders = {"a": machine("hgx-h100", "a").folder, "b": machine("h100", "b", cuda={"cuInit": CRASH}).folder,
               "c": machine("mi300x", "c").folder, "d": machine("cpu-only", "d").folder, "e": tmp_path / "e"}
    script(tmp_path / "e/gpuinv", "exit 2")
    script(tmp_path / "strict", f'exec {folders["b"]}/gpuinv --strict "$@"')
    hosts = {}
    for name, folder in folders.items():
        script(folder / "python", f'PATH="{folder}:$PATH" exec {sys.executable} "$@"')
        hosts[name] = {"ansible_python_interpreter": str(folder / "python"), "gpuinv_fact_path": str(ANSIBLE)}
    hosts["b"]["gpuinv_command"] = str(tmp_path / "strict")
    hosts["f"] = {"gpuinv_fact_path": str(tmp_path / "no-facts")}
    (tmp_path / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts, "vars": {"ansible_become": False}}}))
    output = ansible.output("ansible-playbook", "-i", "hosts.json", ANSIBLE / "survey.yml")
    groups, _ = json.JSONDecoder().raw_decode(output.partition('"msg": ')[2])
    assert {name: sorted(members) for name, members in groups.items()} == {
        "gpu_nvidia_h100_80gb_hbm3": ["a", "b"], "gpu_amd_instinct_mi300x_oam": ["c"], "gpu_nodes": ["a", "b", "c"],
        "gpu_none": ["d"], "gpu_unsure": ["b", "e", "f"]}
    failure = tmp_path / "documents/e.json"
    assert json.loads(failure.read_text())["ansible_local"]["gpuinv"]["error"].startswith("exit status 2")
    failure.unlink()
    documents = {file.stem: checked(file.read_text()) for file in (tmp_path / "documents").iterdir()}
    assert {name: len(document["gpus"]) for name, document in documents.items()} == {"a": 8, "b": 1, "c": 8, "d": 0}
    assert len(documents["a"]["sources"]["cuda"]["devices"]) == 8
