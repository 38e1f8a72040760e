"""The operator's say: check, --fail-on, --ignore, show, get and --driver-root."""
import json
import os
import re

import pytest

from machine import BUILD, Machine, cases
from needs import need
from validate import checked

THIRD = "0000:3a:00.0"


def test_check_is_silent_on_a_healthy_node(machine):
    node = machine("hgx-h100")
    assert (lambda run: (run.returncode, run.stdout, run.stderr))(node.run("check")) == (0, "", "")
    assert json.loads(node.run("check", "--json").stdout) == {"passed": True, "verdict": "pass", "findings": []}


def test_check_puts_the_cause_before_the_count_and_warnings(machine):
    result = machine("handle-lost").run("check", "--expect-gpus", "8", "--fail-on", "warning")
    assert result.returncode == 1
    assert [line.split(": ")[0] for line in result.stdout.splitlines()] == [
        f"gpu_lost {THIRD}", "gpu_count_mismatch", "source_failed"]
    assert "--source" not in result.stdout


def test_check_says_when_it_could_not_look(machine):
    result = machine("user-may-not-open-the-devices").run("check")
    assert (result.returncode, result.stdout.split()[0], result.stderr) == (4, "health_unverified", "")


def test_an_integrated_gpu_that_is_expected_gets_no_note(machine):
    result = machine("panther-lake-with-npu").run("check", "--expect-gpus", "1")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize("code, status", [("warning", 0), ("nvlink_down", 0), ("xid_logged", 4)])
def test_an_unread_log_matters_only_if_fail_on_names_its_code(machine, code, status):
    assert machine("h100").run("check", "--fail-on", code).returncode == status


def test_fail_on_warning_does_not_fail_a_node_for_what_was_not_seen(machine):
    node = machine("user-may-not-open-the-devices")
    assert [node.run("check", *flags).returncode for flags in (
        ["--fail-on", "warning"], ["--fail-on", "health_unverified"], ["--ignore", "health_unverified"])] == [4, 1, 0]


@pytest.mark.parametrize("case, flags, wanted", [
    ("hgx-h100", [], {"driver": "fine", "memory": "fine", "links": "fine", "baseline": "not_seen"}),
    ("memory-faults", [], {"driver": "fine", "memory": "faulty"}),
    ("memory-faults", ["--source", "pci"], {"driver": "not_seen", "memory": "not_seen", "pcie": "fine"})])
def test_verbose_shows_what_was_looked_at(machine, case, flags, wanted):
    node = machine(case)
    areas = json.loads(node.run("check", "--verbose", "--json", *flags).stdout)["areas"]
    assert wanted.items() <= {area["name"]: area["state"] for area in areas}.items()
    text = node.run("check", "--verbose", *flags).stdout
    assert all(area["reason"] in text for area in areas)


@pytest.mark.parametrize("flags, failing", [
    ([], ["ecc_uncorrectable", "row_remap_failed"]),
    (["--fail-on", "row_remap_pending"], ["ecc_uncorrectable", "row_remap_failed", *["row_remap_pending"] * 2]),
    (["--ignore", "ecc_uncorrectable", "--ignore", "row_remap_failed:2A:00.0"], []),
    (["--ignore", f"ecc_uncorrectable:{THIRD}, row_remap_failed"], ["ecc_uncorrectable"]),
    (["--fail-on=warning", "--ignore", f"ecc_uncorrectable,row_remap_failed,row_remap_pending:{THIRD}"],
     ["row_remap_pending"])])
def test_the_policy_is_the_same_live_saved_and_marked(machine, gpuinv, flags, failing):
    node = machine("memory-faults")
    plain, marked = node.run("--json").stdout, node.run("--json", "--strict", *flags)
    assert marked.returncode == bool(failing) and len(checked(marked.stdout)["findings"]) == 4
    assert checked(marked.stdout)["fingerprint"] == checked(plain)["fingerprint"]
    assert checked(gpuinv("--from", "-", "--json", *flags, input=plain).stdout)["digest"] == checked(
        marked.stdout)["digest"]
    for result in (node.run("check", *flags), gpuinv("check", "--from", "-", *flags, input=plain),
                   gpuinv("check", "--from", "-", input=marked.stdout)):
        assert (result.returncode, re.findall(r"(?m)^\w+", result.stdout)) == (bool(failing), failing)
    assert f"/passed={str(not failing).lower()}\n" in gpuinv("--from", "-", "--format=nfd", input=marked.stdout).stdout


def test_fail_on_in_the_config_never_fails_a_plain_run(machine, gpuinv, tmp_path):
    node, config = machine("narrow-link"), tmp_path / "config.yaml"
    config.write_text("fail-on: [pcie_width_degraded, nvlink_down]\nignore:\n  - gpu_lost:0000:18:00.0\n")
    fact = node.run("--json", "--config", config)
    assert (fact.returncode, checked(fact.stdout)["findings"][0]["escalated"]) == (0, True)
    for command in ["check"], ["--strict"], ["push", "-o", tmp_path / "node.json"]:
        assert node.run(*command, "--config", config).returncode == 1
    assert node.run("--fail-on", "pcie_width_degraded").returncode == 1
    assert gpuinv("check", "--from", "-", "--config", config, input=node.run("--json").stdout).returncode == 0


@pytest.mark.parametrize("flags, message", [
    (["--ignore", "gpu_lots"], "did you mean gpu_lost?"), (["--fail-on", "everything"], "no finding has the code"),
    (["--ignore", "gpu_lost:"], "no id after"), (["--ignore", "warning"], "no finding has the code"),
    (["--timeout", "5", "--timeout", "6"], "--timeout is given twice"),
    (["-o", "a", "--output", "b"], "--output is given twice"),
    (["--redact", "--post", "http://127.0.0.1:1/"], "does not go with")])
def test_bad_usage(gpuinv, flags, message):
    result = gpuinv(*flags)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


def test_lists_add_up_and_a_repeat_is_harmless(machine):
    result = machine("h100").run("--json", "--source=pci", "--source=cuda", "--source=nvml", *["--timeout=50"] * 2)
    assert checked(result.stdout)["gpus"][0]["seen_by"] == ["pci", "cuda", "nvml"]


def test_the_table_marks_the_rows_with_findings(machine):
    rows = machine("memory-faults").run().stdout.splitlines()[4:12]
    assert [re.search(r"ready(, \w+)?", row)[0] for row in rows] == [
        *["ready, FAILS"] * 2, *["ready, but"] * 2, *["ready"] * 4]


def test_no_size_is_invented(machine, gpuinv):
    node = machine("nothing-known-of-size-or-identity")
    for text in node.run().stdout, gpuinv("fleet", "-", input=node.run("--json").stdout).stdout:
        assert "H100" in text and "iB" not in text


def test_show_finds_a_gpu_by_any_name(machine):
    node = machine("memory-faults")
    gpu = checked(node.run("--json").stdout)["gpus"][2]
    shown = {node.run("show", name).stdout for name in ("2", THIRD, "3A:00.0", gpu["uuid"], gpu["serial"])}
    [text] = shown
    assert re.search(r"(?m)^settings.power_limit_milliwatts +700 W$", text) and "links (18)" in text
    assert "row_remap_pending " + THIRD in text and "ecc_uncorrectable 0000" not in text
    assert json.loads(node.run("show", "2", "--json").stdout)["gpus"] == [gpu]
    assert node.run("show").stdout.count("links (18)") == 8
    assert node.run("show", "8").returncode == 1


def test_get_takes_the_keys_of_gpus(machine):
    node = machine("h100")
    results = json.loads(node.run("get", "--json", "driver.version", "compute", "gpus.serial", "serial").stdout)
    assert [(result["source"], result["attributes"]) for result in results["results"]] == [
        ("nvml", {"serial": "1650000012345"}),
        ("gpus", {"driver.version": "580.178.04", "serial": "1650000012345",
                  "compute": {"units": 132, "warps_per_unit": 64, "lanes_per_warp": 32}})]
    assert "did you mean driver.version?" in node.run("get", "driver.verison").stderr
    assert node.run("get", "chassis.tray").returncode == 1


def test_bridged_cards_without_links_stand_out_in_their_fleet(machine, gpuinv):
    names = ["bridged-h100-pcie"] * 3 + ["bridged-pair-without-links"]
    text = "".join(machine(name, host={"name": f"n{i}"}).run("--json").stdout for i, name in enumerate(names))
    [outlier] = json.loads(gpuinv("fleet", "--json", "-", input=text).stdout)["outliers"]
    assert (outlier["field"], outlier["value"], outlier["usual_value"], outlier["nodes"]) == (
        "links", "0", "12", [{"node_id": "n3", "gpu_ids": ["0000:17:00.0", "0000:31:00.0"]}])


def test_a_slow_start_is_not_repeated_for_each_gpu(tmp_path):
    case = cases()["starts-wait-for-each-other"]
    node = Machine(case, tmp_path)
    assert node.run("check", "--timeout", "11").returncode == 0 and len(node.loads("libnvidia-ml.so.1")) <= 2


def test_driver_root(machine):
    node = machine("h100", driver_folder="usr/lib64")
    assert checked(node.run("--json").stdout)["gpus"][0]["state"] == "unknown"
    for root in "root", "root/usr/lib64":
        document = checked(node.run("--json", "--driver-root", node.folder / root).stdout)
        assert document["gpus"][0]["seen_by"] == ["pci", "opencl", "cuda", "nvml"]


@pytest.mark.parametrize("how", ["folder", "parent", "file", "owner", "link"])
def test_no_library_is_loaded_from_where_others_can_write(machine, how):
    node = machine("h100", driver_folder="usr/lib64")
    folder = node.folder / "root/usr/lib64"
    library = folder / "libnvidia-ml.so.1"
    if how == "owner":
        need(os.geteuid() == 0, "root, to give a file away")
        os.chown(library, 65534, 0)
    elif how == "link":
        library.unlink()
        library.symlink_to(BUILD / "fakes/nvml.so")
        folder.chmod(0o1777)
    else:
        {"folder": folder, "parent": folder.parent, "file": library}[how].chmod(0o775)
    document = checked(node.run("--json", "--source=pci,nvml", "--driver-root", node.folder / "root").stdout)
    [error] = document["sources"]["nvml"]["errors"]
    assert (error["kind"], document["gpus"][0]["state"]) == ("denied", "unknown")
    assert "another user can write" in error["message"] and not list(folder.glob("*.loads"))


def test_check_says_when_no_library_could_show_the_health(machine):
    result = machine("h100", nvml=False).run("check", "--expect-gpus", "1")
    assert result.returncode == 4 and "libnvidia-ml.so.1 is not installed" in result.stdout


def test_ignore_takes_the_index_that_show_takes(machine):
    node = machine("memory-beyond-repair")
    assert node.run("check", "--ignore", "memory_unrepairable:0").stdout.split()[1] == "0000:2a:00.0:"
    assert node.run("check", "--ignore", "memory_unrepairable:0,memory_unrepairable:1").returncode == 0


def test_a_missing_driver_root_is_named_and_stops_nothing(machine, tmp_path):
    result = machine("h100").run("check", "--driver-root", tmp_path / "typo")
    assert result.returncode == 0 and "typo: No such file" in result.stderr


def test_redact_is_not_a_config_key(machine, tmp_path):
    (tmp_path / "config.yaml").write_text("redact: true\n")
    result = machine("h100").run("--json", "--config", tmp_path / "config.yaml")
    assert (result.returncode, result.stdout) == (2, "") and "command line" in result.stderr


def test_gpus_that_were_not_asked_are_not_said_to_be_unusable(machine):
    assert "at most 7, expected: 8" in machine("seven-of-eight").run("check", "--expect-gpus=8", "--source=pci").stdout


def test_verbose_prints_the_warnings(machine):
    assert machine("xid-79").run("check", "--verbose").stdout.startswith("warning: xid_logged 0000:")


def test_a_reset_is_a_better_reason_than_the_drivers_error(machine):
    assert machine("gaudi-needs-a-reset").run("check").stdout.startswith("reset_required")
