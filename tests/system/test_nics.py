"""NICs and the platform in the table, show, the metrics, diff and fleet."""
import json
import re

import pytest

import documents

NODE = "hgx-h100-with-nics"
RAIL, OTHER_RAIL, ETHERNET = "0000:2b:00.0", "0000:3b:00.0", "0000:41:00.0"
GUID_A, GUID_B = "a088:c203:0000:000a", "a088:c203:0000:000b"
OLD_FIRMWARE = {"rdma": {"fw_ver": "28.36.1010"}}


def parse_samples(text):
    """(name, labels, value) of each of Prometheus' samples."""
    for name, labels, value in re.findall(r"(?m)^(\w+)(?:\{(.*)\})? (\S+)$", text):
        yield name, re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', labels), value


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_table(machine):
    lines = words(machine("dead-rail").run().stdout)
    assert "0000:19:00.0 MT2910 Family [ConnectX-7] mlx5_0 ib0 28.39.1002 infiniband 400 Gb/s" in lines
    assert any(line.startswith(RAIL) and "infiniband down" in line for line in lines)
    assert "NIC MODEL NAME FIRMWARE PORTS" not in words(machine("h100").run().stdout)


@pytest.mark.parametrize("name", [RAIL, "mlx5_1", "ib1", GUID_A])
def test_show_finds_a_nic(machine, name):
    shown = json.loads(machine("dead-rail", devices={RAIL: {"guid": GUID_A}}).run("show", name, "--json").stdout)
    assert (shown["gpus"], [nic["id"] for nic in shown["nics"]]) == ([], [RAIL])
    assert [finding["code"] for finding in shown["findings"]] == ["nic_degraded"]


def test_show_tells_of_that_device_alone(machine):
    node = machine("dead-rail")
    assert {"board_id MT_0000000838", "1 infiniband down polling true 1", f"warning: nic_degraded {RAIL}"} <= set(
        words(node.run("show", "ib1").stdout))
    assert "nic_degraded" not in node.run("show", "ib0").stdout
    shown = json.loads(node.run("show", "0", "--json").stdout)
    assert ([gpu["id"] for gpu in shown["gpus"]], shown["nics"], shown["findings"]) == (["0000:18:00.0"], [], [])
    assert node.run("show", "ib99").returncode == 1


def test_a_nic_fails_the_node_only_on_request(machine):
    node = machine("dead-rail")
    assert node.run("check").returncode == 0
    failed = node.run("check", "--fail-on", "nic_degraded")
    assert failed.returncode == 1 and failed.stdout.startswith(f"nic_degraded {RAIL}: ")
    assert [node.run("check", "--fail-on", "warning", "--ignore", f"nic_degraded:{nic}").returncode
            for nic in (RAIL, OTHER_RAIL)] == [0, 1]


def test_the_metrics(machine):
    samples = [(name, dict(labels), value)
               for name, labels, value in parse_samples(machine("dead-rail").run("--format", "prometheus").stdout)]

    def of(metric, nic=None):
        return [(labels, value) for name, labels, value in samples
                if name == f"gpuinv_{metric}" and labels.get("nic_id") == nic]

    assert of("nics") == [({}, "12")]
    assert of("nic_port_active", RAIL) == [({"nic_id": RAIL, "port": "1"}, "0")]
    assert of("nic_port_active", OTHER_RAIL)[0][1] == "1"
    assert of("nic_port_bytes_per_second", RAIL) == []
    assert of("nic_port_bytes_per_second", OTHER_RAIL)[0][1] == "50000000000"
    assert of("nic_pcie_lanes", ETHERNET)[0][1] == "8"
    assert of("nic_info", RAIL)[0][0].items() >= {"firmware_version": "28.39.1002", "rdma_device": "mlx5_1"}.items()
    assert of("finding_info", RAIL) == [({"code": "nic_degraded", "severity": "warning", "nic_id": RAIL}, "1")]
    assert of("node_info")[0][0].items() >= {"bios_version": "2.4.4", "bmc_version": "7.10"}.items()


@pytest.fixture
def save(machine, tmp_path):
    def run(path, like=NODE, args=(), **changes):
        return documents.save(tmp_path / path, json.loads(machine(like, **changes).run("--json", *args).stdout))
    return run


@pytest.fixture
def changes(gpuinv):
    """Each change as words: its kind, field or code, values and devices."""
    def run(old, new):
        result = gpuinv("diff", "--json", old, new)
        found = json.loads(result.stdout)["changes"]
        assert result.returncode == bool(found)
        return [" ".join([*(change[key] for key in ("kind", "field", "code", "old", "new") if key in change),
                          *change["gpu_ids"], *change.get("nic_ids", [])]) for change in found]
    return run


@pytest.mark.parametrize("new, expected", [
    ({"devices": {RAIL: {"guid": GUID_A}}}, [f"nic_replaced {RAIL}"]),
    ({"devices": {ETHERNET: {"mac": "02:fc:00:00:00:01"}}}, [f"nic_replaced {ETHERNET}"]),
    ({"devices": {RAIL: None}}, [f"nic_removed {RAIL}"]),
    ({"devices": {"0000:e1:00.0": {"card": "ethernet"}}}, ["nic_added 0000:e1:00.0"]),
    ({"devices": {RAIL: OLD_FIRMWARE, OTHER_RAIL: OLD_FIRMWARE}},
     [f"nic_changed firmware_version 28.39.1002 28.36.1010 {RAIL} {OTHER_RAIL}"]),
    ({"like": "dead-rail"}, [f"nic_changed ports[1].state active down {RAIL}", f"finding_raised nic_degraded {RAIL}"]),
    ({"like": "slow-rail"},
     [f"nic_changed ports[1].rate_mbps 400000 200000 {RAIL}", f"finding_raised nic_degraded {RAIL}"]),
    ({"like": "nic-probe-failed"},
     [f"nic_changed driver.name mlx5_core {RAIL}", f"finding_raised nic_degraded {RAIL}"]),
    ({"like": "nic-names-swapped"}, []),
    ({"devices": {RAIL: {"rdma": {"fw_ver": None, "node_guid": None}}}}, []),
    ({"args": ["--source", "pci,opencl,cuda,nvml,amdgpu"]}, []),
    ({"files": {"sys/class/dmi/id/bios_version": "2.5.0"}}, ["host_changed bios_version 2.4.4 2.5.0"]),
    ({"files": {"proc/meminfo": "MemTotal: 2113450000 kB"}}, []),
    ({"files": {"proc/meminfo": "MemTotal: 2046341456 kB"}}, ["host_changed memory_bytes 2164173127680 2095453650944"]),
    ({"bridges": {"0000:29:00.0": {"acs": True}}}, ["gpu_changed pci.acs_redirect false true 0000:2a:00.0"]),
    ({"gpus": {"0000:18:00.0": {"nvlinks": {"down": [4, 5]}}}},
     ["gpu_changed links 18 of 18 active 16 of 18 active 0000:18:00.0",
      "gpu_changed links[4,5].active true false 0000:18:00.0", "finding_raised nvlink_down 0000:18:00.0"]),
])
def test_diff(save, changes, new, expected):
    assert changes(save("old.json"), save("new.json", **new)) == expected


def test_diff_tells_which_peer_changed(save, changes):
    def linked(*peers):
        return {"0000:00:06.0": {"nvlinks": {"count": 2, "peer_type": 0, "peers": list(peers)}}}
    assert changes(save("old.json", "h100", devices=linked("0000:00:07.0", "0000:00:08.0")),
                   save("new.json", "h100", devices=linked("0000:00:07.0", "0000:00:09.0"))) == [
        "gpu_changed links[1].peer_address 0000:00:08.0 0000:00:09.0 0000:00:06.0"]


def test_diff_names_only_the_xgmi_link_that_is_gone(save, changes):
    found = changes(save("old.json", "mi300x"), save("new.json", "xgmi-link-down"))
    assert [change for change in found if "links[" in change] == [
        "gpu_changed links[0000:47:00.0] present 0000:05:00.0", "gpu_changed links[0000:05:00.0] present 0000:47:00.0"]


def test_nics_that_change_places_have_moved(save, changes, gpuinv):
    old = save("old.json", devices={RAIL: {"guid": GUID_A}, OTHER_RAIL: {"guid": GUID_B}})
    new = save("new.json", devices={RAIL: {"guid": GUID_B}, OTHER_RAIL: {"guid": GUID_A}})
    assert changes(old, new) == [f"nic_moved {RAIL}", f"nic_moved {OTHER_RAIL}"]
    assert f"moved NIC {OTHER_RAIL} -> {RAIL}: MT2910 Family [ConnectX-7], {GUID_B}" in words(
        gpuinv("diff", old, new).stdout)


def test_what_only_root_sees_is_no_change(save, changes):
    root, user = save("root.json", "acs-on"), save("user.json", "not-root")
    assert changes(root, user) == changes(user, root) == []


def test_an_xid_is_cleared_only_by_a_log_without_it(save, changes):
    logged = save("logged.json", "xid-79")
    assert changes(logged, save("user.json", "log-restricted")) == []
    assert changes(logged, save("rebooted.json", "quiet-log")) == ["finding_cleared xid_logged 0000:3b:00.0"]


def test_what_1_0_did_not_know_is_no_change(save, changes):
    new = save("new.json", args=["--label", "rack=b12"])
    assert changes(documents.FROZEN, new) == changes(new, documents.FROZEN) == []


@pytest.fixture
def fleet(save, gpuinv, tmp_path):
    """The report and the text for three usual nodes, one of 1.0, and gpu009 with these changes."""
    def run(**odd):
        usual = json.loads(save("fleet/gpu001.json").read_text())
        for name in "gpu002", "gpu003":
            text = json.dumps(usual).replace("gpu001", name)
            (tmp_path / f"fleet/{name}.json").write_text(text)
        documents.save(tmp_path / "fleet/gpu004.json", documents.node("gpu004"))
        save("fleet/gpu009.json", host={"name": "gpu009"}, **odd)
        return json.loads(gpuinv("fleet", "--json", tmp_path / "fleet").stdout), words(
            gpuinv("fleet", tmp_path / "fleet").stdout)
    return run


def test_fleet_shows_the_spread_of_firmware(fleet):
    report, lines = fleet(devices={RAIL: OLD_FIRMWARE})
    assert [(entry["board_id"], entry["version"], entry["nic_count"], len(entry["node_ids"]))
            for entry in report["versions"]["nic_firmware"]] == [
        ("MT_0000000834", "28.39.1002", 8, 4), ("MT_0000000838", "28.36.1010", 1, 1),
        ("MT_0000000838", "28.39.1002", 31, 4)]
    assert report["outliers"][0]["nodes"] == [{"node_id": "gpu009", "gpu_ids": [], "nic_ids": [RAIL]}]
    assert "nic_firmware, MT_0000000838 28.36.1010 1 1 gpu009" in lines


USUAL_PORTS = "8 x 400 Gb/s, 2 x 200 Gb/s, 1 x 25 Gb/s"
FEWER_PORTS = "nic_ports", USUAL_PORTS.replace("8 x", "7 x"), USUAL_PORTS


@pytest.mark.parametrize("odd, expected", [
    ({"like": "nic-names-swapped"}, []),
    ({"like": "not-root"}, []),
    ({"devices": {RAIL: OLD_FIRMWARE}}, [("nics.firmware_version", "28.36.1010", "28.39.1002")]),
    ({"like": "dead-rail"}, [FEWER_PORTS]),
    ({"devices": {RAIL: None}}, [("nic_count", "11", "12"), FEWER_PORTS]),
    ({"files": {"sys/class/dmi/id/bios_version": "2.1.0"}}, [("host.bios_version", "2.1.0", "2.4.4")]),
])
def test_fleet_finds_the_odd_node(fleet, odd, expected):
    outliers = fleet(**odd)[0]["outliers"]
    assert [(entry["field"], entry["value"], entry["usual_value"]) for entry in outliers] == expected
    assert [entry["nodes"][0]["node_id"] for entry in outliers] == ["gpu009"] * len(expected)
