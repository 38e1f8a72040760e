"""The play verify.yml, under the real Ansible."""
import json
import re
from types import SimpleNamespace

import pytest

from machine import TESTS

pytestmark = [pytest.mark.plain, pytest.mark.slow]
BASELINE = "baseline: 1\nprofiles:\n  - name: h100\n    expect:\n      gpus.model: NVIDIA H100*\n"


def verify(ansible, nodes, *flags, baseline=BASELINE):
    """Runs the play and one after it. Returns Ansible's result, and whether the second play ran."""
    folder = ansible.home
    if baseline:
        (folder / "baseline.yaml").write_text(baseline)
    hosts = {name: {"gpuinv_command": str(node.command)} for name, node in nodes.items()}
    variables = {"ansible_become": False, "gpuinv_baseline_path": str(folder / "baseline.yaml")}
    (folder / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts, "vars": variables}}))
    (folder / "site.json").write_text(json.dumps([
        {"import_playbook": str(TESTS.parent / "contrib/ansible/verify.yml")},
        {"hosts": "all", "gather_facts": False, "tasks": [{"debug": {"msg": "the next play ran"}}]}]))
    result = ansible.run("ansible-playbook", "-i", "hosts.json", *flags, "site.json")
    return result, "the next play ran" in result.stdout


def test_matching_nodes_go_on(ansible, machine):
    result, went_on = verify(ansible, {"a": machine("h100")}, "--check")
    assert (result.returncode, went_on) == (0, True), result.stdout
    assert "skipped=0" in result.stdout


def test_one_mismatch_stops_every_node_and_its_text_stays_text(ansible, machine):
    odd = machine("h100", "b", devices={"0000:00:06.0": {"nvml": {"Name": "A{{ 6 * 7 }}"}}})
    result, went_on = verify(ansible, {"a": machine("h100", "a"), "b": odd})
    assert (result.returncode, went_on) == (2, False)
    [failure] = (line for line in result.stdout.splitlines() if line.startswith("fatal"))
    assert "[b]" in failure and "The node fails: baseline_mismatch" in failure and "A{{ 6 * 7 }}" in failure


@pytest.mark.parametrize("like, baseline, message", [
    ("h100", None, "The node could not be checked: .*No such file"),
    ("h100", BASELINE.replace("    expect", "    match: {labels.pool: train}\n    expect"),
     "The node is unverified: baseline_unmatched: "),
    ("health-queries-fail-on-every-gpu", BASELINE, "The node is unverified: health_unverified")],
    ids=["missing", "unmatched", "unread"])
def test_an_unchecked_node_stops_the_run(ansible, machine, like, baseline, message):
    result, went_on = verify(ansible, {"a": machine(like)}, baseline=baseline)
    assert (result.returncode, went_on) == (2, False)
    assert re.search(message, result.stdout) and "RETRYING" not in result.stdout, result.stdout


def test_it_waits_for_a_fabric_that_is_starting(ansible, machine, tmp_path):
    starting, started = machine("gb200-just-booted", "starting"), machine("gb200", "started")
    command = tmp_path / "gpuinv"
    command.write_text(f'#!/bin/sh\nmkdir {tmp_path}/asked 2>/dev/null && exec {starting.command} "$@"\n'
                       f'exec {started.command} "$@"\n')
    command.chmod(0o755)
    result, went_on = verify(ansible, {"a": SimpleNamespace(command=command)}, baseline=BASELINE.replace("H100", ""))
    assert (result.returncode, went_on, result.stdout.count("RETRYING")) == (0, True, 1), result.stdout


def test_a_missing_gpuinv_is_named(ansible, tmp_path):
    result, went_on = verify(ansible, {"a": SimpleNamespace(command=tmp_path / "absent")})
    assert (result.returncode, went_on) == (2, False)
    assert re.search('"msg": "The node could not be checked: .*/absent.*No such file', result.stdout), result.stdout
