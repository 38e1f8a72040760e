"""The three verdicts in fleet and history."""
import json

import pytest

from baselines import GPU_IDS, MISMATCH, STATUSES, baseline, profile
from documents import hours_ago, node, put
from machine import Machine

pytest_plugins = ["baselines"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """saved(kind, name, hours) is a document of one server, as it was collected so long ago."""
    sick = {"gpus": {GPU_IDS[0]: {"nvml": {"RemappedRows": [0, 9, 0, 1]}}}}
    texts = {kind: Machine({"like": "hgx-h100", **changes}, tmp_path_factory.mktemp(kind)).run(
        "--json", "--brief", *flags).stdout for kind, changes, flags in [
            ("pass", {}, []), ("fail", sick, []), ("unverified", {**sick, "nvml": False}, []),
            ("pci", sick, ["--source", "pci"])]}

    def take(kind, name=None, hours=0, changes=None):
        document = json.loads(texts[kind])
        for path, value in {"host.id": name or kind, "collected_at": hours_ago(hours), **(changes or {})}.items():
            put(document, path, value)
        return document
    return take


@pytest.fixture
def over(gpuinv):
    return lambda command, documents, *flags: gpuinv(command, "-", *flags, input="\n".join(map(json.dumps, documents)))


@pytest.mark.parametrize("kinds, flags, status, named", [
    ("pass", [], 0, []), ("pass unverified", [], 4, ["unverified (1): unverified"]),
    ("fail unverified", [], 1, ["failing (1): fail", "unverified (1): unverified"]),
    ("unverified", ["--expect-nodes", "unverified,x"], 1, ["unverified (1): unverified", "never reported (1): x"]),
    ("unverified", ["--ignore", "health_unverified"], 0, []),
    ("unverified", ["--fail-on", "health_unverified"], 1, ["failing (1): unverified"])])
def test_strict_exits_4_if_nothing_is_worse_than_unverified(over, saved, kinds, flags, status, named):
    result = over("fleet", map(saved, kinds.split()), "--strict", "--json", *flags)
    assert (result.returncode, result.stderr.splitlines()) == (status, [f"gpuinv: {line}" for line in named])


def test_the_report_lists_unverified_nodes_and_does_not_count_their_gpus_as_usable(over, saved):
    documents = [saved(kind) for kind in STATUSES]
    result = over("fleet", documents, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["unverified_nodes"]) == (0, ["unverified"])
    assert ([each["node_id"] for each in report["failing"]], report["summary"]["usable_gpu_count"]) == (["fail"], 15)
    assert "\nFailing (1): fail\n\nUnverified (1): unverified\n" in over("fleet", documents).stdout


OF_1_1 = {"schema_version": "1.1.0", "summary.verdict": None, "summary.passed": True, "findings": []}


@pytest.mark.parametrize("verdict", STATUSES)
def test_todays_checks_judge_the_documents_of_every_release(over, gpuinv, saved, verdict):
    first = {"pass": {}, "fail": {"gpus.0.state": "no_driver"},
             "unverified": {"sources.pci.status": "failed", "complete": False}}
    documents = [each for kind in STATUSES for each in (
        node(f"{kind}0", first[kind]), saved(kind, f"{kind}1", changes=OF_1_1), saved(kind, f"{kind}2"))]
    result = over("fleet", documents, "--where", f"summary.verdict={verdict}", "--format", "hostlist", "--strict")
    assert (result.returncode, result.stdout) == (STATUSES[verdict], f"{verdict}[0-2]\n")
    assert {gpuinv("check", "--from", "-", input=json.dumps(each)).returncode for each in documents
            if each["host"]["id"].startswith(verdict)} == {STATUSES[verdict]}


def test_a_saved_alarm_that_todays_checks_do_not_raise_is_dropped(over, saved):
    alarm = {"code": "gpu_isolated", "severity": "error", "gpu_id": GPU_IDS[0], "message": ""}
    assert over("fleet", [saved("pass", changes={**OF_1_1, "findings": [alarm]})], "--strict").returncode == 0


def story(result, code, documents):
    """For each change in that finding, its kind and the index of the document that shows it."""
    times = [document["collected_at"] for document in documents]
    return [(change["kind"], times.index(event["collected_at"])) for event in json.loads(result.stdout)["events"]
            for change in event["changes"] if change.get("code") == code]


@pytest.mark.parametrize("kind, changes", [("unverified", {}), ("pci", {}), ("unverified", OF_1_1)])
def test_an_unverified_document_does_not_end_a_fault(over, saved, kind, changes):
    kinds = ["pass", "fail", kind, kind, "fail", kind, "pass"]
    documents = [saved(each, "a", 7 - index, changes if each == kind else {}) for index, each in enumerate(kinds)]
    assert over("fleet", documents[:3], "--strict").returncode == 4
    assert story(over("history", documents, "--json"), "row_remap_failed", documents) == [
        ("finding_raised", 1), ("finding_cleared", 6)]


def test_a_reboot_does_not_end_a_broken_rule_until_it_can_be_checked(over, gpuinv, saved, written):
    path = written(baseline(profile("gpus.links: {count: 18, where: {active: true}}")))
    down = {"gpus.0.links.3.active": False}
    documents = [json.loads(gpuinv("--from", "-", "--json", "--baseline", path,
                                   input=json.dumps(saved("pass", "a", 7 - index, changes))).stdout)
                 for index, changes in enumerate([{}, down, {**down, "host.uptime_seconds": 60}, down, {}])]
    assert story(over("history", documents, "--json"), MISMATCH, documents) == [
        ("finding_raised", 1), ("finding_cleared", 4)]
