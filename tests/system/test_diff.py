"""gpuinv diff, on documents collected from simulated machines."""
import itertools
import json
import random

import pytest

import documents
from machine import Machine, cases, resolve

FIRST, SECOND, THIRD = "0000:18:00.0", "0000:2a:00.0", "0000:3a:00.0"
MISSED = "finding_raised", "gpu_missing"
CARD_A, CARD_B = ({"uuid": f"{digit * 8}-0000-0000-0000-000000000000", "serial": digit * 13} for digit in "12")


@pytest.fixture
def compare(machine, gpuinv, tmp_path):
    """The result and the text lines for two machines, each a case's name or a description."""
    def run(old, new, old_arguments=(), new_arguments=()):
        paths = tmp_path / "old.json", tmp_path / "new.json"
        for path, case, arguments in zip(paths, (old, new), (old_arguments, new_arguments)):
            machine(**({"like": case} if isinstance(case, str) else case)).run("-o", path, *arguments)
        result = gpuinv("diff", "--json", *paths)
        diff = json.loads(result.stdout)
        assert result.returncode == diff["changed"] == bool(diff["changes"])
        return diff, gpuinv("diff", *paths).stdout.splitlines()
    return run


def hgx(**changes):
    return {"like": "hgx-h100", **changes}


def told(diff):
    return [(change["kind"], change.get("field") or change.get("code"), *change["gpu_ids"])
            for change in diff["changes"]]


def test_a_card_is_removed_and_added(compare):
    assert told(compare("hgx-h100", "seven-of-eight")[0]) == [("gpu_removed", None, THIRD), MISSED]
    assert told(compare("seven-of-eight", "hgx-h100")[0]) == [("gpu_added", None, THIRD),
                                                              ("finding_cleared", "gpu_missing")]


def test_a_card_is_replaced_by_one_with_other_settings(compare):
    diff, lines = compare(hgx(gpus={FIRST: CARD_A}), hgx(gpus={FIRST: {**CARD_B, "nvml": {"EccMode": [0, 0]}}}))
    assert told(diff) == [("gpu_replaced", None, FIRST), ("gpu_changed", "settings.ecc", FIRST),
                          ("gpu_changed", "settings.ecc_pending", FIRST)]
    assert [diff["changes"][0][side]["serial"] for side in ("old_gpu", "new_gpu")] == ["1" * 13, "2" * 13]
    assert lines[0].startswith(f"replaced  {FIRST}")


def test_swapped_cards_have_moved_and_take_their_findings_along(compare):
    sick = {**CARD_A, "nvml": {"TotalEccErrors 10": [2, 0]}}
    diff, lines = compare(hgx(gpus={FIRST: sick, SECOND: CARD_B}), hgx(gpus={FIRST: CARD_B, SECOND: sick}))
    assert told(diff) == [("gpu_moved", None, FIRST), ("gpu_moved", None, SECOND)]
    assert lines[0].startswith(f"moved     {SECOND} -> {FIRST}")


def test_a_card_takes_the_place_of_another(compare):
    diff, _ = compare(hgx(gpus={FIRST: CARD_A}), hgx(gpus={FIRST: None, SECOND: CARD_A}))
    assert told(diff) == [("gpu_removed", None, SECOND), ("gpu_moved", None, SECOND), MISSED]


def test_a_driver_upgrade_on_eight_cards_is_one_line(gpuinv, tmp_path):
    old = documents.node(changes={"gpus.*.driver.cuda_version": "12.8", **{
        f"gpus.*.{path}": "570.86.15" for path in ("driver.version", "driver.opencl_version", "gsp_version")}})
    result = gpuinv("diff", documents.save(tmp_path / "old", old), "-", input=json.dumps(documents.node()))
    assert (result.returncode, result.stdout) == (
        1, "changed   driver.version: 570.86.15 -> 580.178.04 on all 8 GPUs, with driver.cuda_version: 12.8 -> 13.0\n")


def test_firmware_and_findings(compare):
    odd = "0000:5d:00.0"
    assert told(compare("hgx-h100", "one-odd-vbios")[0]) == [("gpu_changed", "vbios_version", odd),
                                                             ("finding_raised", "mixed_vbios", odd)]
    assert told(compare("one-odd-vbios", "hgx-h100")[0])[1:] == [("finding_cleared", "mixed_vbios", odd)]


def test_partitions(compare):
    diff, _ = compare("h100", "mig")
    change = next(change for change in diff["changes"] if change["field"] == "partitions")
    assert "old" not in change and "1 x 3g.40gb" in change["new"]
    again = {"like": "mig", "devices": {"0000:00:06.0": {"mig": {0: {"uuid": "bbbbbbbb-0000-0000-0000-000000000001"}}}}}
    assert [change["field"] for change in compare("mig", again)[0]["changes"]] == ["partitions.uuid"]


def test_host_and_labels(compare):
    _, lines = compare("h100", {"like": "h100", "host": {"kernel": "6.9"}}, ["--label", "a=1", "--label", "b=1"],
                       ["--label", "b=\x1b[2J", "--label", "c=3"])
    assert lines == ["host      kernel: 6.8.0-simulated -> 6.9", "label     a: 1 -> (none)",
                     "label     b: 1 -> \\x1b[2J", "label     c: (none) -> 3"]


def test_volatile_and_privileged_values_are_no_change(gpuinv, tmp_path):
    new = documents.node(age_hours=5, changes={"gpus.*.pci.link.generation": 1, "gpus.0.pci.link.width": 8,
                                               "host.serial": None, "generator.version": "1.3.0",
                                               "gpus.0.newer": documents.Unknown(1)})
    result = gpuinv("diff", documents.save(tmp_path / "old", documents.node()), "-", input=json.dumps(new))
    assert (result.returncode, result.stdout) == (0, "No changes.\n")


def test_a_failed_source_is_told_and_removes_nothing(compare):
    broken = hgx(nvml={"nvmlInit_v2": {"error": 18}}, cuda={"cuInit": {"error": 803}})
    for diff, lines in (compare("hgx-h100", broken), compare(broken, "hgx-h100")):
        assert {change["field"] for change in diff["changes"] if change["kind"].startswith("gpu_")} == {"state"}
        assert {caveat.get("source") for caveat in diff["caveats"]} == {"cuda", "nvml", None}
        assert any("nvml" in line and "failed" in line for line in lines)


@pytest.mark.parametrize("like, gpu, call", [
    ("memory-faults", SECOND, "RemappedRows"), ("memory-faults", FIRST, "TotalEccErrors 10"),
    ("hgx-h100", THIRD, "Serial"), ("hgx-h100", THIRD, "MemoryInfo"), ("mig", "0000:00:06.0", "MaxMigDeviceCount")])
def test_a_failed_query_removes_and_clears_nothing_and_is_the_change(compare, like, gpu, call):
    unread = {"like": like, "devices" if like == "mig" else "gpus": {gpu: {"nvml": {call: {"error": 999}}}}}
    if like == "mig":
        unread["devices"][gpu]["mig"] = None
    diff, lines = compare(like, unread)
    unverified = [("health_unverified", gpu)] if like == "memory-faults" else []
    assert told(diff) == [*(("finding_raised", *item) for item in unverified), ("query_failed", None, gpu)]
    assert f"failed    a query to the driver about {gpu}" in lines
    assert [(caveat["kind"], caveat["gpu_ids"]) for caveat in diff["caveats"]] == [("values_unseen", [gpu])]
    assert [change for change in told(compare(unread, like)[0]) if change[0] != "finding_raised"] == [
        *(("finding_cleared", *item) for item in unverified), ("query_recovered", None, gpu)]
    assert compare(unread, unread)[1] == ["No changes."]


@pytest.mark.parametrize("old, new", [
    ("mi300x-cpx", "job-has-one-partition"), ("mi300x", "amd-hidden-by-cgroup"),
    ("hgx-h100", hgx(gpus={FIRST: {"nvml": {"NvLinkState 4": {"error": 999}}}}))])
def test_links_and_partitions_that_could_not_be_read_are_not_gone(compare, old, new):
    diff, _ = compare(old, new)
    assert not [change for change in diff["changes"] if change["kind"].startswith("gpu_")]
    assert "values_unseen" in [caveat["kind"] for caveat in diff["caveats"]]


def test_two_queries_of_one_call_are_told_apart(compare):
    old, new = ({"like": "memory-faults", "gpus": {FIRST: {"nvml": {f"TotalEccErrors {which}": {"error": 999}}}}}
                for which in ("11", "10"))
    assert [change[0] for change in told(compare(old, new)[0])] == ["query_recovered", "query_failed"]


def test_a_denied_query_hides_no_change_of_partitions(compare):
    gone = {"like": "mig", "devices": {"0000:00:06.0": {"mig": None, "nvml": {"ModuleId": {"error": 4}}}}}
    assert ("gpu_changed", "partitions", "0000:00:06.0") in told(compare("mig", gone)[0])


def test_another_name_for_the_same_card_is_no_change(compare):
    assert told(compare("radeon-named-by-opencl", "radeon-for-a-user-outside-the-render-group")[0]) == []


def test_a_narrow_link_is_cleared_by_width_and_not_by_idling(compare):
    idle = {"like": "narrow-link", "gpus": {THIRD: {"pci": {"current_link_speed": "2.5 GT/s PCIe"}}}}
    assert told(compare("narrow-link", idle)[0]) == []
    assert told(compare("narrow-link", "hgx-h100")[0]) == [("finding_cleared", "pcie_width_degraded", THIRD)]


def test_a_gpu_that_is_still_missing_is_not_cleared(machine, tmp_path):
    node = machine("seven-of-eight")
    node.run("--expect-gpus", "8", "-o", tmp_path / "old")
    assert node.run("diff", tmp_path / "old").stdout == "No changes.\n"
    node.run("--expect-gpus", "7", "-o", tmp_path / "met")
    assert node.run("diff", tmp_path / "met", "--source", "pci").returncode == 0
    assert node.run("diff", tmp_path / "old", "--expect-gpus", "7").stdout.startswith("cleared   error gpu_count")


def test_a_failed_source_of_a_later_version_is_told_and_removes_nothing(gpuinv, tmp_path):
    old = documents.node(changes={"sources.later": documents.Unknown({"status": "ok"}),
                                  "gpus.0.seen_by": ["pci", "opencl", "later"]})
    new = documents.node(changes={"sources.later": documents.Unknown({"status": "failed"}),
                                  "gpus.0.seen_by": ["pci", "opencl"], "gpus.0.serial": None, "complete": False})
    result = gpuinv("diff", "--json", documents.save(tmp_path / "old", old), "-", input=json.dumps(new))
    diff = json.loads(result.stdout)
    assert told(diff) == [] and diff["caveats"][0]["source"] == "later"


def test_gpus_that_could_not_be_looked_for_are_not_removed(compare):
    for name, arguments in (("jetson", ["--source", "pci"]), ("hgx-h100", ["--source", "amdgpu"]),
                            ("mali-on-two-platforms", ["--device-type", "cpu"])):
        diff, _ = compare(name, name, [], arguments)
        assert told(diff) == [] and "gpu_unseen" in [caveat["kind"] for caveat in diff["caveats"]]


def test_the_pci_list_alone_shows_a_removal(compare):
    assert told(compare("hgx-h100", "seven-of-eight", [], ["--source", "pci"])[0]) == [("gpu_removed", None, THIRD)]


def test_a_card_given_to_a_guest_only_changes_state_and_driver(compare):
    diff, _ = compare("h100", "passthrough")
    assert [change["field"] for change in diff["changes"] if change["kind"].startswith("gpu_")] == [
        "state", "driver.name"]


@pytest.mark.parametrize("name", ["h100", "mig", "mi300x-cpx", "jetson", "memory-faults", "geforce-and-radeon",
                                  "integrated-beside-discrete", "virtual-function-on-its-host", "handle-lost",
                                  "driver-upgraded-without-reboot", "cuda-fails-alone", "passthrough", "no-driver"])
@pytest.mark.slow
def test_asking_fewer_sources_never_changes_a_node(machine, gpuinv, tmp_path, name):
    node, full, part = machine(name), tmp_path / "full", tmp_path / "part"
    node.run("-o", full)
    for sources in ("pci", "opencl", "cuda", "nvml", "amdgpu", "pci,opencl", "pci,cuda", "pci,nvml", "cuda,nvml"):
        node.run("-o", part, "--source", sources)
        for old, new in ((full, part), (part, full)):
            changes = json.loads(gpuinv("diff", "--json", old, new).stdout)["changes"]
            assert [change for change in changes if change["kind"] != "finding_raised"] == [], (sources, old.name)


def test_new_defaults_to_this_node(machine, tmp_path):
    machine("h100").run("--yaml", "--brief", "-o", tmp_path / "old")
    assert machine("h100").run("diff", tmp_path / "old").stdout == "No changes.\n"
    result = machine("card-swapped").run("diff", tmp_path / "old")
    assert result.returncode == 1 and result.stdout.startswith("replaced  0000:00:06.0")


@pytest.mark.parametrize("arguments, cause", [
    (["-", "-"], "only one"), (["a", "b", "--source", "pci"], "do not go with"), (["a", "--format", "csv"], "not csv")])
def test_bad_usage(gpuinv, arguments, cause):
    result = gpuinv("diff", *arguments)
    assert result.returncode == 2 and cause in result.stderr


@pytest.mark.slow
def test_different_fingerprints_always_have_a_named_change(gpuinv, tmp_path):
    """Seeded pairs of machines, and each machine with the one that it is like."""
    # Those in which nothing crashes, hangs or dawdles.
    quick = [name for name, case in cases().items() if '"do"' not in json.dumps(resolve(case)) and "env" not in case]
    chance, fingerprints = random.Random(5), {}
    chosen = chance.sample(quick, 40)
    for name in sorted({*chosen, *(cases()[name].get("like") for name in chosen)} & {*quick}):
        Machine(cases()[name], tmp_path / "machines" / name).run("--brief", "-o", tmp_path / name)
        document = json.loads((tmp_path / name).read_text())
        assert gpuinv("diff", tmp_path / name, tmp_path / name).returncode == 0
        if document["complete"]:
            fingerprints[name] = document["fingerprint"]
    pairs = [(name, cases()[name].get("like")) for name in fingerprints]
    pairs += chance.sample(list(itertools.permutations(fingerprints, 2)), 150)
    differing = [(old, new) for old, new in pairs if fingerprints.get(new, fingerprints[old]) != fingerprints[old]]
    assert len(differing) > 100
    assert [pair for pair in differing if gpuinv("diff", *pair, cwd=tmp_path).returncode != 1] == []
