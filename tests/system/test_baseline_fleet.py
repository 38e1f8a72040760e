"""A baseline over 400 nodes of four kinds, in which faults are planted."""
import json
import random
import uuid

import pytest
import yaml

from baselines import MISMATCH, baseline, of_baseline, profile
from documents import put, save

pytest_plugins = ["baselines"]
# The machine, the product and the number of nodes.
KINDS = {"hgx": ("hgx-h100-with-nics", "PowerEdge XE9680", 160), "pcie": ("h100", "PowerEdge R760xa", 120),
         "batch": ("hgx-h100", "SYS-821GE", 60), "amd": ("mi300x-in-full", "AS-8125GS", 60)}
MINIMUM, ROLLED_OUT = "570.124.06", "580.178.04"
# As text, all but the first are above the minimum.
TOO_OLD = ["550.90.07", "570.86.15", "570.9", "570.124.5"]
RULES = baseline(
    profile(f"gpus.driver.version: {{min: {MINIMUM}}}, gpus.settings.ecc: true", "gpus.vendor: NVIDIA", "nvidia"),
    profile("summary.gpu_count: 8, gpus.links: {count: 18, where: {active: true}}",
            'host.product: {one_of: ["*XE9680*", "SYS-821*"]}', "hgx"),
    profile("summary.gpu_count: 1", 'host.product: "*R760*"', "pcie"),
    profile("summary.gpu_count: 8", "gpus.vendor: AMD", "amd"))


class Fleet:
    def __init__(self, folder, collected):
        chance = random.Random(400)
        self.folder = folder
        self.names = {kind: [f"{kind}{index:03}" for index in range(count)] for kind, (*_, count) in KINDS.items()}
        nvidia = self.names["hgx"] + self.names["pcie"] + self.names["batch"]
        chance.shuffle(nvidia)
        self.too_old = set(nvidia[:73])
        self.rolled_out = set(nvidia[len(nvidia) // 2:])
        self.ecc_off = set(chance.sample(self.names["batch"], 40))
        self.private = []
        for kind, (case, product, _) in KINDS.items():
            for name in self.names[kind]:
                document = collected(case, {"host.product": product, "host.id": name, "host.hostname": name,
                                            "host.serial": f"SIM-{name}", "labels": {"rack": f"rack-of-{name}"}})
                self.plant(document, name, chance)
                save(self.path(name), document)

    def plant(self, document, name, chance):
        for gpu in document["gpus"]:
            own = uuid.uuid5(uuid.NAMESPACE_OID, name + gpu["id"])
            gpu.update(uuid=f"GPU-{own}", serial=f"165{own.int % 10**10:010}")
            self.private += [gpu["id"], gpu["uuid"], gpu["serial"]]
        self.private += [name, *(nic[key] for nic in document["nics"] for key in ("id", "guid") if key in nic)]
        if not name.startswith("amd"):
            put(document, "gpus.*.driver.version",
                chance.choice(TOO_OLD) if name in self.too_old else ROLLED_OUT if name in self.rolled_out else MINIMUM)
        if name in self.ecc_off:
            put(document, "gpus.*.settings.ecc", False)
            put(document, "gpus.*.settings.ecc_pending", False)

    def path(self, name):
        return self.folder / f"{name}.json"

    def planted(self, name):
        return {path for path, names in (("gpus.driver.version", self.too_old), ("gpus.settings.ecc", self.ecc_off))
                if name in names}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory, collected):
    return Fleet(tmp_path_factory.mktemp("fleet"), collected)


@pytest.fixture
def report(gpuinv, fleet, written):
    def run(text=None):
        result = gpuinv("fleet", "--json", fleet.folder, *(["--baseline", written(text)] if text else []))
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)
    return run


def outvoted(report, field):
    return {node["node_id"] for entry in report["outliers"] + report["splits"] if entry["field"] == field
            for node in entry["nodes"]}


def test_fleet_names_exactly_the_planted_nodes(fleet, report):
    result = report(RULES)
    assert result["summary"]["node_count"] == 400
    named = {}
    for entry in result["baseline"]:
        assert (entry["code"], entry["profile"]) == (MISMATCH, "nvidia")
        named.setdefault(entry["path"], []).extend(entry["node_ids"])
    assert {path: sorted(names) for path, names in named.items()} == {
        "gpus.driver.version": sorted(fleet.too_old), "gpus.settings.ecc": sorted(fleet.ecc_off)}
    assert sorted(entry["actual"] for entry in result["baseline"]) == sorted([*TOO_OLD, "false"])


def test_the_nodes_with_one_fault_share_a_line(gpuinv, fleet, written):
    text = gpuinv("fleet", fleet.folder, "--baseline", written(RULES)).stdout
    line, = [line for line in text.splitlines() if "gpus.settings.ecc" in line]
    assert line.split()[:6] == [MISMATCH, "nvidia", "gpus.settings.ecc", "true", "false", "40"]


def test_the_vote_gives_way_to_a_rule_and_only_to_a_rule(fleet, report):
    voted, ruled = report(), report(RULES)
    assert outvoted(voted, "settings.ecc") >= set(fleet.names["batch"]) - fleet.ecc_off
    assert outvoted(voted, "driver.version") - fleet.too_old
    assert (ruled["outliers"], ruled["splits"]) == ([], [])
    partly = report(baseline(profile("gpus.settings.ecc: true", "host.product: SYS-821GE")))
    assert not outvoted(partly, "settings.ecc")
    assert outvoted(partly, "driver.version") == outvoted(voted, "driver.version")


@pytest.mark.parametrize("kind", KINDS)
def test_check_agrees_on_each_node(gpuinv, fleet, written, kind):
    path = written(RULES)
    for name in fleet.names[kind]:
        result = gpuinv("check", "--json", "--from", fleet.path(name), "--baseline", path)
        found = {(each["code"], each.get("path")) for each in of_baseline(json.loads(result.stdout)["findings"])}
        assert (result.returncode, found) == (bool(found), {(MISMATCH, path) for path in fleet.planted(name)}), name


def test_a_folder_gives_a_profile_for_each_kind_and_names_the_nodes_that_break_it(gpuinv, fleet, report, written):
    result = gpuinv("baseline", fleet.folder)
    assert result.returncode == 0
    names = {each["match"]["host.product"]: each["name"] for each in yaml.safe_load(result.stdout)["profiles"]}
    assert len(set(names.values())) == result.stdout.count("- name:") == len(KINDS)
    broken = report(result.stdout)["baseline"]
    assert {entry["path"] for entry in broken} == {"gpus.driver.version"}
    breaking = {name for entry in broken for name in entry["node_ids"]}
    assert fleet.too_old <= breaking and not breaking & fleet.rolled_out
    named = gpuinv("fleet", fleet.folder, "--baseline", written(result.stdout), "--where", "summary.verdict=fail",
                   "--format", "hostlist").stdout
    assert result.stderr.endswith(f"the draft does not allow that: {named}")
    for kind, (_, product, count) in KINDS.items():
        assert f"  # From {count} nodes.\n  - name: {names[product]}\n" in result.stdout
        marked = gpuinv("--json", "--from", fleet.path(fleet.names[kind][0]), "--baseline", written(result.stdout))
        assert json.loads(marked.stdout)["summary"]["baseline_profiles"] == [names[product]]
    assert [text for text in fleet.private if text in result.stdout] == []
    assert "gpus.settings.ecc: {one_of: [false, true]}  # nodes differ: false on 40, true on 20\n" in result.stdout


def test_a_profile_that_fits_no_node_is_named(gpuinv, fleet, report, written):
    text = RULES + profile("summary.gpu_count: 4", "host.product: R670", "typo")
    assert (report()["unused_profiles"], report(RULES)["unused_profiles"]) == ([], [])
    assert report(text)["unused_profiles"] == ["typo"]
    command = ["fleet", fleet.folder, "--baseline", written(text), "--where", "host.id=amd000"]
    assert "\nProfiles that fit no node\nPROFILE\ntypo\n\n" in gpuinv(*command).stdout + "\n"
    assert gpuinv(*command, "--format", "hostlist").stderr == "gpuinv: the baseline's profile 'typo' fits no node\n"
