"""Questions about GPUs, NICs and raw attributes, and the lists that other programs take."""
import copy
import csv
import io
import json
import operator
import random
import re
from collections import Counter

import pytest

import documents

ROWS = "sources.nvml.devices.attributes.remapped_rows_uncorrectable"
UNITS = "sources.opencl.platforms.devices.attributes.CL_DEVICE_MAX_COMPUTE_UNITS"
MEMORY = "sources.opencl.platforms.devices.attributes.CL_DEVICE_GLOBAL_MEM_SIZE"
# By path: whose value it is, its name in the plain model, and what it may be.
PATHS = {"gpus.memory_bytes": ("gpu", "memory", [1, 2, 3]), ROWS: ("gpu", "rows", [0, 9]),
         UNITS: ("gpu", "units", [4, 8]),
         MEMORY: ("gpu", "size", [5, 6]), "gpus.attributes.max_compute_units": ("gpu", "units", [4, 8]),
         "nics.ports.state": ("port", "state", ["down", "active"]),
         "nics.ports.link_layer": ("port", "link_layer", ["ethernet", "infiniband"])}
SIGNS = {"=": operator.eq, "!=": operator.ne, ">": operator.gt, "<=": operator.le}


def make_node(chance, name):
    def draw(owner):
        return {key: chance.choice(values) for whose, key, values in PATHS.values() if whose == owner}
    document = documents.node(name, {"schema_version": "1.2.0"})
    gpus = [{"id": gpu["id"], **draw("gpu")} for gpu in document["gpus"][:chance.randint(1, 3)]]
    nics = [{"id": f"0000:0{index}:00.0",
             "ports": [{"index": number + 1, **draw("port")} for number in range(chance.randint(1, 2))]}
            for index in range(chance.randint(0, 2))]
    document.update(nics=nics,
                    gpus=[{**gpu, "memory_bytes": own["memory"]} for gpu, own in zip(document["gpus"], gpus)])
    document["sources"]["nvml"]["devices"] = [
        {"gpu_id": gpu["id"], "attributes": {"remapped_rows_uncorrectable": gpu["rows"]}} for gpu in reversed(gpus)]
    document["sources"]["opencl"]["platforms"] = [{"attributes": {}, "devices": [{"gpu_id": gpu["id"], "attributes": {
        "CL_DEVICE_MAX_COMPUTE_UNITS": gpu["units"], "CL_DEVICE_GLOBAL_MEM_SIZE": gpu["size"]}} for gpu in gpus]}]
    document["sources"]["pci"]["devices"] = document["sources"]["cuda"]["devices"] = []
    return document, gpus, nics


@pytest.fixture
def fleet(gpuinv):
    return lambda nodes, *words: gpuinv("fleet", "-", *words, input="\n".join(map(json.dumps, nodes)))


def table(result):
    return list(csv.reader(io.StringIO(result.stdout)))[1:]


@pytest.mark.parametrize("seed", range(3))
def test_where_columns_and_groups_equal_a_plain_evaluation(fleet, seed):
    chance = random.Random(seed)
    nodes = {f"n{index}": make_node(chance, f"n{index}") for index in range(10)}
    saved = [document for document, _, _ in nodes.values()]
    for _ in range(12):
        conditions = [(path, chance.choice(list(SIGNS)[:2 if PATHS[path][0] == "port" else 4]),
                       chance.choice(PATHS[path][2]))
                      for path in chance.sample(sorted(PATHS), chance.randint(1, 3))]
        where = [f"--where={path}{sign}{value}" for path, sign, value in conditions]

        def meets(owner, item):
            return all(SIGNS[sign](item[PATHS[path][1]], value)
                       for path, sign, value in conditions if PATHS[path][0] == owner)
        asks_ports = any(PATHS[path][0] == "port" for path, _, _ in conditions)
        gpu_rows, nic_rows, groups = [], [], Counter()
        for name, (_, gpus, nics) in nodes.items():
            own_gpus = [gpu for gpu in gpus if meets("gpu", gpu)]
            own_nics = [nic for nic in nics if any(meets("port", port) for port in nic["ports"])]
            if own_gpus and (own_nics or not asks_ports):
                gpu_rows += [[name, gpu["id"], str(gpu["rows"]), str(gpu["units"])] for gpu in own_gpus]
                nic_rows += [[name, nic["id"]] for nic in own_nics]
                groups.update(str(gpu["rows"]) for gpu in gpus)
        columns = f"node_id,gpu_id,{ROWS},gpus.attributes.max_compute_units"
        assert table(fleet(saved, *where, "--format", "csv", "--columns", columns)) == gpu_rows, where
        assert table(fleet(saved, *where, "--format", "csv", "--rows", "nic", "--columns",
                           "node_id,nics.id")) == nic_rows
        counted = json.loads(fleet(saved, *where, "--json", "--group-by", ROWS).stdout)["groups"]
        assert {group["key"][0]: group["gpu_count"] for group in counted} == groups


def test_a_node_that_could_not_say_is_named(fleet, tmp_path):
    brief = fleet([documents.node("a")], "--where", "gpus.attributes.core_count>1", "--format", "hostlist")
    assert "documents are brief" in brief.stderr and "could not be read (1): a" in brief.stderr
    (tmp_path / "b").write_text("baseline: 1\nprofiles: [{name: p, expect: {host.bios_version: {min: 2}}}]")
    for sign in "=", "!=":
        unsure = fleet([documents.node("a")], "--baseline", tmp_path / "b", "--where",
                       f"findings.code{sign}baseline_mismatch")
        assert "could not be read (1): a" in unsure.stderr


def test_usable_is_what_the_report_calls_so(fleet):
    sick = {"schema_version": "1.1.0", "gpus.0.health": {"ecc_uncorrectable": 1}}
    nodes = [documents.node("a", sick), documents.node("b", age_hours=99)]
    assert len(table(fleet(nodes, "--where", "gpus.usable=true", "--format", "csv"))) == 7


def test_a_gpu_that_admits_no_job_is_not_usable(machine):
    assert [gpu["usable"] for gpu in json.loads(machine("compute-prohibited").run("--json").stdout)["gpus"]] == [False]


def test_a_list_of_names_is_refused_for_any_one(fleet):
    nodes = [documents.node("a"), documents.node("b", {"gpus.*.seen_by": ["pci", "nvml"]})]
    assert fleet(nodes, "--where", "gpus.seen_by!=cuda", "--format", "hostlist").stdout == "b\n"


def test_rows_of_nodes_and_nics_have_their_own_findings(fleet):
    nics = [{"id": "0000:01:00.0", "ports": [], "lost": True}]
    nodes = [documents.node("a", {"schema_version": "1.1.0", "nics": nics}), documents.node("cpu", {"gpus": []})]
    rows = {kind: table(fleet(nodes, "--format", "csv", "--rows", kind, "--columns", "node_id,findings"))
            for kind in ("gpu", "nic", "node")}
    assert rows == {"gpu": [["a", ""]] * 8, "nic": [["a", "nic_degraded"]],
                    "node": [["a", "nic_degraded"], ["cpu", ""]]}
    for kind, count in ("nic", 1), ("node", 2):
        assert len(table(fleet(nodes, "--format", "csv", "--rows", kind))) == count
        assert len([*map(json.loads, fleet(nodes, "--format", "ndjson", "--rows", kind).stdout.splitlines())]) == count


@pytest.mark.slow
@pytest.mark.plain
@pytest.mark.parametrize("branch, picked", [(580, ["old1", "old2"]), (100, [])])
def test_ansible_runs_on_exactly_the_picked_hosts(fleet, ansible, tmp_path, branch, picked):
    old = {"gpus.*.driver.version": "570.86.15", "labels": {"__ansible_unsafe": "{{ 6 * 7 }}", "rack": "B-12"}}
    misread = ["gpu[1:3]", "gpu:22", "all", "gpu_stale"]
    result = fleet([documents.node("new"), *(documents.node(name, old) for name in ["old1", "old2", *misread])],
                   "--where", f"gpus.driver.version<{branch}", "--format", "ansible")
    assert result.returncode == 2 and all(f"'{name}'" in result.stderr for name in misread)
    (tmp_path / "gpus.json").write_text(result.stdout)
    (tmp_path / "play.yml").write_text("- {hosts: gpu_picked, gather_facts: false, tasks: [debug: {var: group_names}]}")
    output = ansible.output("ansible-playbook", "-i", "gpus.json", "play.yml")
    assert sorted(re.findall(r"ok: \[(\w+)\]", output)) == picked
    assert ("gpu_label_ansible_unsafe_6_7" in output and "gpu_label_rack_b_12" in output) == bool(picked)


def test_a_sick_node_keeps_its_line_for_slurm(fleet):
    host = {"host.cpu_count": 96, "host.threads_per_core": 2, "host.threads_per_socket": 48,
            "host.memory_bytes": 100 << 30}
    nodes = [documents.node(f"n{index}", {**host, "schema_version": "1.2.0"}) for index in range(1, 5)]
    before = copy.deepcopy(nodes[1])
    before["collected_at"] = documents.hours_ago(5)
    del nodes[1]["gpus"][3]
    nodes[2]["gpus"][0].update(state="no_driver", model="10de:2330")
    nodes[3]["gpus"][0]["partitions"] = [{"kind": "mig", "profile": "3g.40gb"}] * 2
    start = "Sockets=2 CoresPerSocket=24 ThreadsPerCore=2 RealMemory=101376 Gres=gpu:nvidia_h100_80gb_hbm3"
    assert fleet([before, *nodes], "--format", "slurm").stdout.splitlines() == [
        f"NodeName=n[1-3] {start}:8 Features=nvidia_h100_80gb_hbm3",
        f"NodeName=n4 {start}:7,gpu:nvidia_h100_80gb_hbm3_3g.40gb:2 Features=nvidia_h100_80gb_hbm3"]


def test_each_model_of_a_node_is_a_feature_for_slurm(fleet):
    line = fleet([documents.node("n1", {"gpus.0.model": "NVIDIA L4"})], "--format", "slurm").stdout
    assert line.endswith("gpu:nvidia_h100_80gb_hbm3:7,gpu:nvidia_l4:1 Features=nvidia_h100_80gb_hbm3,nvidia_l4\n")


def test_a_guest_s_gpu_is_not_offered_to_slurm(fleet):
    line = fleet([documents.node("n1", {"gpus.0.state": "passthrough"})], "--format", "slurm").stdout
    assert " Gres=gpu:nvidia_h100_80gb_hbm3:7 " in line


def test_compare(machine, gpuinv, tmp_path):
    for name, version in ("old", "570.86.15"), ("new", "580.178.04"):
        machine("h100", driver_version=version).run("-o", tmp_path / name)
    sides = [f"{tmp_path}/old:0000:00:06.0", f"{tmp_path}/new:0"]
    differing = json.loads(gpuinv("compare", *sides, "--json").stdout)["attributes"]
    assert {"source": "gpus", "name": "driver.version", "values": ["570.86.15", "580.178.04"]} in differing
    assert len(differing) < 9 and len(gpuinv("compare", *sides, "--all").stdout.splitlines()) > 300
    assert gpuinv("compare", sides[0], f"{tmp_path}/new:5").returncode == 2
    lines = machine("hgx-h100").run("compare", "0", "1").stdout.splitlines()
    assert any("uuid" in line for line in lines) and len(set(lines)) == len(lines)


def test_attributes_knows_the_usual_name_of_a_precision(gpuinv):
    names = {item["name"] for item in json.loads(gpuinv("attributes", "fp64", "--json").stdout)["attributes"]}
    assert {"CL_DEVICE_DOUBLE_FP_CONFIG", "CL_DEVICE_EXTENSIONS", "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE"} < names
    assert "retired_pages_double_bit" not in names


def test_the_labels_tell_the_branch_the_mig_profiles_and_rdma(machine):
    labels = machine("mig").run("--format", "nfd").stdout + machine("hgx-h100-with-nics").run("--format", "nfd").stdout
    assert all(re.search(pattern, labels)
               for pattern in (r"/driver.branch=580\n", r"/mig.\dg.\d+gb=\d", r"/rdma.active-ports=[1-9]"))


def test_a_count_rule_names_the_card_that_is_gone(gpuinv, tmp_path):
    (tmp_path / "b").write_text("baseline: 1\nprofiles: [{name: p, expect: {gpus: {count: 9}}}]")
    past = {"since": documents.hours_ago(9), "missing": [{"gpu_id": "0000:01:00.0", "slot": "9"}], "growth": [],
            "relapses": []}
    document = documents.node("a", {"schema_version": "1.2.0", "past": past})
    said = gpuinv("check", "--from", "-", "--baseline", tmp_path / "b", input=json.dumps(document)).stdout
    assert "expects 9. Gone: 0000:01:00.0 in slot 9." in said
