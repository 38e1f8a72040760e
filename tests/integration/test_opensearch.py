"""The commands of contrib/opensearch/README.md, as they are written there, against a real server."""
import json
import os

import pytest

import documents
import examples
from machine import BUILD, Machine
from needs import need_tool
from search import ask

INSTALL, POST, *QUERIES = examples.read("../contrib/opensearch/README.md", "Set up", "Questions")
NODES = {
    "gpu001": {"like": "hgx-h100"},
    "gpu002": {"like": "hgx-h100"},
    "gpu003": {"like": "seven-of-eight"},
    "gpu004": {"like": "one-odd-vbios", "driver_version": "570.86.15"},
    "gpu005": {"like": "fabric-manager-down"},
    # Only a nested mapping tells that the card with ECC off is not the one with the low limit.
    "gpu006": {"like": "hgx-h100", "gpus": {"0000:18:00.0": {"nvml": {"EccMode": [0, 0]}},
                                            "0000:2a:00.0": {"nvml": {"PowerManagementLimit": 500000}}}},
    "gpu007": {"like": "hgx-h100", "gpus": {"0000:3a:00.0": {
        "uuid": "9536e973-4e61-5e4b-8e9f-97bb71f30784", "nvml": {"EccMode": [0, 0], "PowerManagementLimit": 500000}}}},
    "amd001": {"like": "mi300x"},
    "cpu001": {"like": "cpu-only"},
    "lab001": {"like": "fell-off-the-bus"},
}


@pytest.fixture(scope="module")
def environment(opensearch, tmp_path_factory):
    """The server holds NODES and one stale node."""
    need_tool("curl")
    need_tool("jq")
    folder = tmp_path_factory.mktemp("nodes")
    variables = {**os.environ, "OPENSEARCH": opensearch, "no_proxy": "*"}
    ask(f"{opensearch}/_cluster/health?wait_for_status=yellow&timeout=100s")
    examples.check(*INSTALL, examples.ROOT, variables)
    for name, case in NODES.items():
        Machine({**case, "host": {"name": name}}, folder / name)
        examples.check(*POST, folder, {**variables, "PATH": f"{folder / name}:{os.environ['PATH']}"})
    stale = documents.save(folder / "stale.json", documents.node("gpu008", age_hours=72))
    examples.check(f"{POST[0]} --from {stale}", [], folder, {**variables, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    ask(f"{opensearch}/gpuinv/_refresh", "POST")
    assert ask(f"{opensearch}/gpuinv/_count")["count"] == len(NODES) + 1
    return variables


@pytest.mark.parametrize("command, lines", QUERIES, ids=range(len(QUERIES)))
def test_documented_query_gives_the_documented_answer(environment, command, lines):
    assert lines
    examples.check(command, lines, examples.ROOT, environment)


def test_full_and_hostile_documents_are_stored_whole_and_add_no_field(environment, opensearch, machine, tmp_path):
    index = f"{opensearch}/gpuinv-rough"
    labels = [f"--label={key}=x" for key in ("a", "a.b", "a..b", ".", "_id", *(f"key{i}" for i in range(1200)))]
    for name in ("hgx-h100", "mi300x-cpx", "mig", "gb200", "large-integers", "hostile-strings", "handle-lost"):
        saved = tmp_path / "saved.json"
        result = machine(name).run("-o", saved, "--node-id", f"rack 1/{name}", *labels, "--method", "PUT", "--post",
                                   index + "/_doc/{node_id}")
        assert (result.returncode, result.stderr) == (0, ""), result.stderr
        assert ask(f"{index}/_doc/rack%201%2F{name}")["_source"] == json.loads(saved.read_text())
    assert ask(f"{index}/_mapping")["gpuinv-rough"] == ask(f"{opensearch}/gpuinv/_mapping")["gpuinv"]


@pytest.mark.parametrize("label", ["note=" + "x" * 40000, "note=" + "\u20ac" * 11000, "k" * 40000 + "=x"],
                         ids=["value", "wide", "key"])
def test_a_huge_label_costs_neither_the_document_nor_its_other_labels(environment, opensearch, machine, label):
    index = f"{opensearch}/gpuinv-huge"
    result = machine("h100").run("--label", label, "--label=rack=r1", "--method", "PUT", "--post",
                                 index + "/_doc/{node_id}?refresh=true")
    assert (result.returncode, result.stderr) == (0, "")
    [hit] = ask(f"{index}/_search", "POST", {"query": {"term": {"labels.rack": "r1"}}})["hits"]["hits"]
    assert (hit["_source"]["labels"], hit["_source"]["long_labels"]) == ({"rack": "r1"}, dict([label.split("=")]))


def test_the_query_for_errors_leaves_out_ignored_ones(environment, opensearch, machine):
    [command] = (command for command, _ in QUERIES if "findings.severity" in command)
    for name, flags in ("heeded", []), ("excused", ["--ignore", "gpu_lost"]):
        assert machine("fell-off-the-bus").run(*flags, "--method", "PUT", "--post",
                                               f"{opensearch}/gpuinv-errors/_doc/{name}?refresh=true").returncode == 0
    examples.check(command.replace("/gpuinv/", "/gpuinv-errors/"), ['["heeded","gpu_lost"]'], examples.ROOT,
                   environment)


def test_a_node_replaces_its_document(environment, opensearch, machine):
    index = f"{opensearch}/gpuinv-again"
    for name in ("hgx-h100", "seven-of-eight"):
        assert machine(name).run("--method", "PUT", "--post", index + "/_doc/{node_id}?refresh=true").returncode == 0
    assert [hit["_source"]["summary"]["gpu_count"] for hit in ask(f"{index}/_search")["hits"]["hits"]] == [7]
