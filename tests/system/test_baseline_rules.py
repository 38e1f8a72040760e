"""What each word of a baseline means. A rule holds, fails, or cannot be verified."""
import json

import pytest

from baselines import DRIFT, GPU_IDS, MISMATCH, UNMATCHED, UNVERIFIED, baseline, codes, of_baseline, profile
from documents import frozen

pytest_plugins = ["baselines"]
CORES = "sources.nvml.devices.attributes.core_count"
LABELS = {"labels": {"topology.kubernetes.io/zone": "west", "pool": "570.10", "odd": "a[1]?\\"}}


@pytest.mark.parametrize("path, holding, failing", [
    ("gpus.model", ["NVIDIA H100 80GB HBM3", '"*H100*"', '"*"', "{not: A100}", '{one_of: [A100, "NVIDIA*"]}',
                    '{one_of: ["*H100*"], not: "*PCIe"}', "{same: true}", "nvidia h100 80gb hbm3"],
     ["NVIDIA H100", '"*A100*"', '"NVIDIA H10? *"', '{not: [A100, "*H100*"]}',
      "{one_of: [A100, B200]}", '{one_of: ["*H100*"], not: "*HBM3"}', '""']),
    ("summary.gpu_count", ["8", '"8"', "08", "{min: 8}", "{max: 8}", "{min: 7, max: 10}", "{one_of: [4, 8]}"],
     ["7", "{min: 9}", "{min: 10}", "{max: 7}", "{not: 8}", "-8"]),
    ("gpus.pci.numa_node", ["{min: -1}", "{min: -10, max: 1}"], ["{max: -1}", "0", "{same: true}"]),
    ("gpus.settings.ecc", ["true", "yes", "ON", '"true"', "{not: off}"], ["false", "no", "Off", "{not: true}"]),
    ("gpus.memory_bytes", ["85520809984", "81559 MiB", "81559MiB", "83516416 KiB", "{min: 79 GiB, max: 80 GiB}"],
     ["85520809985", "{min: 80 GiB}", "{min: 1 TiB}", "{max: 81558 MiB}", "18446744073709551615"]),
    ("gpus.driver.version", ["{min: 580.178.04}", "{min: 580.86.15}", "{min: 580}", "{max: 1000}", '"580.*"'],
     ["{min: 580.178.10}", "{min: 580.1000}", "{max: 580.86.15}", "580.178.40"]),
    ("gpus.vbios_version", ["96.00.da.00.0c", "{min: 96.00.99.00.01}", "{min: 96.00.da.00.0c}", "{max: 96.00.DA.00.10}",
                            "{max: A0.00.00.00.00}", '"96.00.da.*"'],
     ["{min: 96.00.DA.00.10}", "{min: 96.00.db.00.00}", "{max: 96.00.9F.00.FF}", "{max: 96.00.DA.00.09}"]),
    ("gpus.pci.vendor_id", ["10de", "10DE"], ["1002"]),
    ("host.bmc_version", ["7.10", "{min: 7.9}"], ["7.1", "{max: 7.9}"]),
    ("labels.pool", ["570.10"], ["570.1"]),
    ("labels.topology.kubernetes.io/zone", ["west"], ["east"]),
    ("labels.odd", ["'a[1]?\\'", "'*[1]?\\'"], ["'*[1]'", "'*??\\'"]),
    ("labels.absent", ["{not: x}", '{not: "*"}'], ["x", '"*"', "{min: 1}"]),
    ("gpus", ["{count: 8}", "{count: {min: 1, max: 8}}", "{count: {one_of: [4, 8]}}", "{count: {not: 0}}",
              "{count: 4, where: {pci.numa_node: 0}}", "{count: 8, where: {links: {count: 18}}}",
              "{where: {pci.numa_node: 0}, expect: {pci.local_cpus: 0-47}}",
              "{where: {vendor: AMD}, expect: {model: x}}"],
     ["{count: 7}", "{count: {min: 9}}", "{count: 8, where: {pci.numa_node: 0}}", "[]",
      "{where: {pci.numa_node: 1}, expect: {pci.local_cpus: 0-47}}",
      "{expect: {links: {where: {index: 3}, expect: {active: false}}}}"]),
    ("gpus[].links", ["{count: 18}", "{count: 18, where: {active: true}}", "{count: 0, where: {active: false}}"],
     ["{count: 144}", "{count: 18, where: {active: true, index: {max: 16}}}"]),
    ("nics", ["{count: 8, where: {ports.state: active, ports.rate_mbps: 400000}}",
              "[{count: 12}, {count: 2, where: {ports.rate_mbps: 200000}}]"],
     ["[{count: 12}, {count: 3, where: {ports.rate_mbps: 200000}}]", "[{count: 11}, {count: {min: 1}}]"]),
    ("host.gpudirect_modules", ["[gdrdrv, nvidia_peermem]", "[nvidia_peermem, gdrdrv]", '["nvidia*", gdrdrv]',
                                "{count: 2}", "{count: 1, where: gdrdrv}", "{count: 1, where: {not: gdrdrv}}",
                                "{one_of: [gdrdrv, nvidia_peermem, x]}", "{not: nv_peer_mem}"],
     ["[gdrdrv]", "[gdrdrv, gdrdrv]", "[gdrdrv, nvidia_peermem, x]", "[]", "gdrdrv", "{not: gdrdrv}",
      "{count: 1, where: x}"]),
    (CORES, ["16896", "{min: 9000}"], ["16895"])])
def test_a_test_holds_or_fails(collected, judge, path, holding, failing):
    tests = holding + failing
    text = baseline(*(profile(f"'{path}': {test}", name=index) for index, test in enumerate(tests)))
    findings = judge(collected(changes=LABELS, brief=False), text)
    assert codes(findings) == [MISMATCH]
    assert [tests[index] for index in sorted({int(each["profile"]) for each in findings})] == failing


@pytest.mark.parametrize("rule, changes, wanted", [
    ("gpus.settings.ecc: true", {"gpus.2.settings.ecc": False},
     {"gpu_id": GPU_IDS[2], "path": "gpus.settings.ecc", "expected": "true", "actual": "false"}),
    ("gpus.links.active: true", {"gpus.1.links.*.active": False},
     {"gpu_id": GPU_IDS[1], "path": "gpus.links.active", "expected": "true", "actual": "false"}),
    ("gpus.links: {count: 18, where: {active: true}}", {"gpus.7.links.3.active": False},
     {"gpu_id": GPU_IDS[7], "path": "gpus.links", "expected": "18 where active is true", "actual": "17"}),
    ("gpus.part_number: {same: true}", {"gpus.*.part_number": "a", "gpus.7.part_number": "b"},
     {"path": "gpus.part_number", "expected": "one value", "actual": "a, b"}),
    ("gpus: {expect: {links.kind: {same: true}}}", {"gpus.4.links.17.kind": "xgmi"},
     {"gpu_id": GPU_IDS[4], "path": "gpus.links.kind", "expected": "one value", "actual": "nvlink, xgmi"}),
    ("nics: {where: {board_id: MT_0000000838}, expect: {firmware_version: {min: 28.39, not: [a, b]}}}",
     {"nics.0.firmware_version": "28.4", "nics.1.firmware_version": "28.4"},
     {"nic_id": "0000:19:00.0", "path": "nics.firmware_version", "expected": "at least 28.39 and not a or b",
      "actual": "28.4"}),
    ("host.gpudirect_modules: gdrdrv", {"host.gpudirect_modules": []},
     {"path": "host.gpudirect_modules", "expected": "gdrdrv", "actual": "none"}),
    ('host.os: ""', {"host.os": "Linux"}, {"path": "host.os", "expected": '""', "actual": "Linux"})])
def test_a_finding_says_where_what_and_why(collected, judge, rule, changes, wanted):
    finding, = judge(collected(changes=changes), baseline(profile(rule)))
    message = finding.pop("message")
    assert finding == {"code": MISMATCH, "severity": "error", "profile": "p", **wanted}
    assert message.endswith(f"{wanted['path']} is {wanted['actual']}; the profile p expects {wanted['expected']}.")


@pytest.mark.parametrize("rule, wanted", [
    ("summary.gpu_count: {min: 9, severity: warning}", [(DRIFT, "warning")]),
    ("summary.gpu_count: {min: 9, severity: error}", [(MISMATCH, "error")]),
    ("summary.gpu_count: [{min: 10, severity: warning}, {min: 9}]", [(DRIFT, "warning"), (MISMATCH, "error")]),
    ("gpus: {severity: warning, expect: {links: {expect: {active: false}}}}", [(DRIFT, "warning")])])
def test_severity(collected, judge, rule, wanted):
    assert sorted({(each["code"], each["severity"]) for each in judge(collected(), baseline(profile(rule)))}) == wanted


@pytest.mark.parametrize("test", ["a", '"*"', "{one_of: [a]}", "{not: a}", "{min: 0}", "{max: 9}", "{same: true}"])
def test_a_value_that_is_missing_never_passes(collected, judge, test):
    document = collected(changes={"gpus.*.vbios_version": None})
    findings = judge(document, baseline(profile(f"gpus.vbios_version: {test}")))
    assert [(each["code"], each["severity"], each["gpu_id"], "actual" in each) for each in findings] == [
        (UNVERIFIED, "warning", gpu_id, False) for gpu_id in GPU_IDS]


@pytest.mark.parametrize("case, rule, wanted", [
    ("handle-lost", "gpus.links: {count: 18}", [UNVERIFIED]),
    ("handle-lost", "gpus.links.active: true", [UNVERIFIED]),
    ("handle-lost", "gpus.settings.mig: true", [MISMATCH, UNVERIFIED]),
    ("handle-lost", "gpus: {count: 8, where: {settings.mig: false}}", [UNVERIFIED]),
    ("handle-lost", "gpus: {count: 7, where: {settings.mig: false}}", [UNVERIFIED]),
    ("handle-lost", "gpus: {count: {min: 7}, where: {settings.mig: false}}", []),
    ("handle-lost", "gpus: {count: {max: 6}, where: {settings.mig: false}}", [MISMATCH]),
    ("handle-lost", "gpus: {count: 0, where: {settings.mig: false, pci.vendor_id: 1002}}", []),
    ("handle-lost", "gpus: {where: {settings.mig: false}, expect: {vendor: NVIDIA}}", [UNVERIFIED]),
    ("no-driver", "gpus.model: NVIDIA H100 80GB HBM3", [UNVERIFIED]),
    ("no-driver", "gpus.pci.device_id: 20b0", [MISMATCH]),
    ("nic-files-hang", "nics: {count: 2, where: {ports.rate_mbps: 400000}}", [UNVERIFIED]),
    ("nic-files-hang", "nics: {count: 3, where: {ports.rate_mbps: 400000}}", [MISMATCH]),
    ("handle-lost", "gpus.state: ready", [MISMATCH]),
    ("handle-lost", "summary.states.ready: 8", [MISMATCH]),
    ("mig", "gpus.links: {count: 99}", [UNVERIFIED]),
    ("cpu-only", "gpus.model: x", []),
    ("cpu-only", "summary.gpu_count: 8", [MISMATCH]),
    ("integrated-beside-discrete", "gpus.kind: discrete", []),
    ("integrated-alone", "gpus.kind: discrete", [MISMATCH]),
    ("hgx-h100", f"{CORES}: 16896", [UNVERIFIED]),
    ("hgx-h100", "sources.nvml.devices: {count: 0}", [UNVERIFIED]),
    ("hgx-h100", "sources.nvml.attributes.driver_version: {min: 600}", [MISMATCH])])
def test_what_a_brief_document_of_this_machine_can_tell(collected, judge, case, rule, wanted):
    assert codes(judge(collected(case), baseline(profile(rule)))) == wanted


@pytest.mark.parametrize("rule", ["summary.gpu_count: 8", "gpus: {count: 8}", "gpus.settings.ecc: true"])
def test_could_not_look_is_not_no_gpus(collected, judge, rule):
    document = collected("cpu-only", {"complete": False, "sources.pci.status": "error"})
    assert codes(judge(document, baseline(profile(rule)))) == [UNVERIFIED]


@pytest.mark.parametrize("models, wanted", [
    ({}, []), ({"gpus.2.model": "GH100"}, [UNVERIFIED]), ({"gpus.0.model": "A100"}, [MISMATCH])])
def test_same_with_a_name_that_a_lesser_source_gave(collected, judge, models, wanted):
    document = collected("handle-lost", {"gpus.*.model": "H100", **models})
    assert codes(judge(document, baseline(profile("gpus.model: {same: true}")))) == wanted


@pytest.mark.parametrize("rule, wanted", [
    ("gpus.driver.version: {min: 570.124.06}, summary.gpu_count: 8", []), ("gpus.settings.ecc: false", [MISMATCH]),
    ("nics: {count: 0}", [UNVERIFIED]), ("nics.ports.state: active", [UNVERIFIED]),
    ("host.bios_version: {not: 1}", [UNVERIFIED]), (f"{CORES}: 1", [MISMATCH]),
    ("gpus: {count: 0, where: {class: fpga}}", [UNVERIFIED])])
def test_a_document_of_release_1_0(judge, rule, wanted):
    assert codes(judge(frozen(), baseline(profile(rule)))) == wanted


@pytest.mark.parametrize("match, wanted", [
    (None, MISMATCH), ('host.product: "*HGX*", labels.pool: 570.10', MISMATCH), ("gpus.pci.numa_node: 1", MISMATCH),
    ("host.gpudirect_modules: gdrdrv", MISMATCH), ("gpus: {count: 8}", MISMATCH), ("labels.absent: {not: x}", MISMATCH),
    ('host.product: "*HGX*", labels.pool: other', UNMATCHED), ("gpus.pci.numa_node: 2", UNMATCHED),
    ("labels.absent: x", UNMATCHED), (f"{CORES}: 16896", UNVERIFIED), (f"{CORES}: {{not: 1}}", UNVERIFIED),
    (f"{CORES}: 16896, labels.pool: other", UNMATCHED)])
def test_match(collected, judge, match, wanted):
    findings = judge(collected(changes=LABELS), baseline(profile("summary.gpu_count: 1", match)))
    assert [each["code"] for each in findings] == [wanted]


def test_every_profile_that_fits_applies(collected, judge):
    text = baseline(*(profile("summary.gpu_count: 1", match, name)
                      for name, match in (("all", None), ("amd", "gpus.vendor: AMD"), ("eight", "gpus: {count: 8}"))))
    assert [each["profile"] for each in judge(collected(), text)] == ["all", "eight"]


@pytest.mark.parametrize("case, match, wanted", [
    ("hgx-h100", 'host.product: "*HXG*"', [UNMATCHED]), ("hgx-h100", 'host.product: "*HGX*"', []),
    ("hgx-h100", None, []), ("hgx-h100", f"{CORES}: 1", [UNVERIFIED]), ("cpu-only", 'host.product: "*HXG*"', [])])
def test_a_profile_for_every_node_does_not_hide_a_typo(collected, judge, case, match, wanted):
    text = baseline(profile("summary.gpu_count: {max: 8}", name="all"), profile("summary.gpu_count: 8", match))
    assert codes(judge(collected(case), text)) == wanted


@pytest.mark.parametrize("match, sources", [
    ("summary.gpu_count: 0", "kernel_log"), ("gpus: {count: 0}", "kernel_log"), ('gpus.model: {not: "*HBM3"}', "pci")])
def test_a_run_that_saw_less_is_not_taken_for_another_kind(machine, written, match, sources):
    path = written(baseline(profile("host.hostname: login", match)))
    result = machine("h100").run("check", "--json", "--baseline", path, "--source", sources)
    assert (result.returncode, codes(of_baseline(json.loads(result.stdout)["findings"]))) == (4, [UNVERIFIED])


@pytest.mark.parametrize("is_read, wanted", [(True, MISMATCH), (False, UNVERIFIED)])
def test_the_nearest_nic_may_be_one_that_could_not_be_read(collected, judge, is_read, wanted):
    errors = [] if is_read else collected("nic-files-hang")["sources"]["nic"]["errors"]
    document = collected(changes={"gpus.0.nearest_nics.*.pcie": "node", "sources.nic.errors": errors})
    assert codes(judge(document, baseline(profile("gpus.nearest_nics.pcie: {not: node}")))) == [wanted]


def test_raw_paths_hold_in_fleet_and_on_a_node_that_writes_briefly(machine, gpuinv, collected, written):
    path = written(baseline(profile(f"{CORES}: 1")))
    report = gpuinv("fleet", "-", "--json", "--baseline", path, input=json.dumps(collected(brief=False))).stdout
    assert [(each["code"], each["actual"]) for each in json.loads(report)["baseline"]] == [(MISMATCH, "16896")]
    finding, = json.loads(machine("h100").run("--json", "--brief", "--baseline", path).stdout)["findings"]
    assert (finding["code"], finding["actual"]) == (MISMATCH, "16896")


@pytest.mark.parametrize("rule, wanted", [
    ("nics.ports.state: Active", []), ("nics.ports.state: {not: ACTIVE}", [MISMATCH]),
    ("gpus.settings.compute_mode: Default", [])])
def test_a_word_may_be_typed_as_other_tools_print_it(collected, judge, rule, wanted):
    document = collected()
    document["nics"] = [nic for nic in collected("hgx-h100-with-nics")["nics"] if nic["ports"][0]["state"] == "active"]
    assert codes(judge(document, baseline(profile(rule)))) == wanted


@pytest.mark.parametrize("uptime, late", [(90, UNVERIFIED), (601, MISMATCH)])
@pytest.mark.parametrize("rule, changes", [
    ("gpus.links: {count: 18, where: {active: true}}", {"gpus.0.links.3.active": False}),
    ("nics: {count: {min: 8}, where: {ports.state: active, ports.rate_mbps: 400000}}",
     {f"nics.{index}.ports.0.state": "init" for index in range(8)})])
def test_links_and_ports_get_time_to_come_up(collected, judge, rule, changes, uptime, late):
    document = collected("hgx-h100-with-nics", {"host.uptime_seconds": uptime, **changes})
    assert codes(judge(document, baseline(profile(rule)))) == [late]
    assert codes(judge(document, baseline(profile("gpus.settings.ecc: false")))) == [MISMATCH]


@pytest.mark.parametrize("rule, wanted", [
    ("nics.ports: {count: 1, where: {state: active}}", []),
    ("nics.ports: {where: {state: active}, expect: {rate_mbps: 400000}}", []),
    ("gpus.links: {count: 18, where: {active: true}}", []),
    ("nics.ports: {count: 2, where: {state: active}}", [UNVERIFIED])])
def test_just_after_boot_a_rule_that_holds_is_verified(collected, judge, rule, wanted):
    document = collected(changes={"host.uptime_seconds": 60})
    nic = next(nic for nic in document["nics"] if nic["ports"][0].get("rate_mbps") == 400000)
    nic["ports"].append({**nic["ports"][0], "number": 2, "state": "down"})
    assert codes(judge({**document, "nics": [nic]}, baseline(profile(rule)))) == wanted


@pytest.mark.parametrize("case, rule, status", [
    ("board-with-seven", "summary.gpu_count: 7", 0), ("board-with-seven", "gpus: {count: 7}", 0),
    ("board-with-seven", "summary.gpu_count: {min: 1}", 1), ("board-with-seven", "summary.gpu_count: 8", 1),
    ("integrated-gpu-stands-in-for-no-card", "summary.gpu_count: 1", 1)])
def test_no_gpu_is_missing_where_the_baseline_counts_them(machine, gpuinv, written, case, rule, status):
    result = machine(case).run("--json", "--strict", "--baseline", written(baseline(profile(rule))))
    assert result.returncode == gpuinv("check", "--from", "-", input=result.stdout).returncode == status
    other = written(baseline(profile("gpus: {count: {min: 1}}")))
    assert gpuinv("check", "--from", "-", "--baseline", other, input=result.stdout).returncode == 1
