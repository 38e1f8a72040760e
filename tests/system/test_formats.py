"""ndjson, CSV, Prometheus and NFD; the OpenSearch template; and the examples in the docs."""
import csv
import json
import os
import re

import pytest

import documents
import examples
import validate
from machine import BUILD, Machine
from needs import need_tool

NAMESPACE = "gpuinv.feature.node.kubernetes.io/"


@pytest.fixture
def render(gpuinv):
    def run(name, changes):
        result = gpuinv("--from", "-", "--format", name, input=json.dumps(documents.node(changes=changes)))
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout
    return run


def finding(code, **more):
    return {"code": code, "severity": "error", "message": "", **more}


FINDINGS = [finding("own", gpu_id="0000:18:00.0"), finding("of_node"), finding("of_node")]


def test_a_row_has_the_gpus_record_with_its_node(render):
    document = documents.node(changes={"findings": FINDINGS, "gpus.0.memory_bytes": 2**64 - 1})
    rows = [validate.parse(line) for line in render("ndjson", document).splitlines()]
    assert [row.pop("findings") for row in rows] == [FINDINGS] + [FINDINGS[1:]] * 7
    assert rows == [{**{key: document[key] for key in ("collected_at", "complete", "host", "labels")}, **gpu,
                     "usable": False} for gpu in document["gpus"]]


@pytest.mark.parametrize("text, cell", [
    *((text, "'" + text) for text in ("=1+1", "+1", "-1", "@SUM(A1)", " =1", "\uff1d1", '=HYPERLINK("a","b")')),
    ("\t=1", "\\x09=1"), ("a;=1", "a;'=1"), ("a\r\n=1", "a\\x0d\\x0a=1"), ('a,"b"', 'a,"b"'), ("a-b=é", "a-b=é")])
def test_csv_cells_stay_text(render, text, cell):
    rows = list(csv.DictReader(render("csv", {"gpus.*.model": text, "host.id": text}).splitlines(), strict=True))
    assert [(row["model"], row["node_id"]) for row in rows] == [(cell, cell)] * 8


def test_csv_values(render):
    labels = {"a,b": 'line\n"two"'}
    row = next(csv.DictReader(render("csv", {"labels": labels, "findings": FINDINGS[:2], "gpus.0.serial": None,
                                             "gpus.0.memory_bytes": 2**64 - 1}).splitlines()))
    assert json.loads(row["labels"]) == labels
    assert [row[key] for key in ("findings", "serial", "memory_bytes", "mig", "partition_count")] == [
        "own of_node", "", str(2**64 - 1), "false", "0"]


def test_metrics(render):
    lines = render("prometheus", {"labels": {"a.b": 'x\\"\n\x1b'}, "findings": FINDINGS, "gpus.0.state": "lost",
                                  "gpus.0.settings.power_limit_milliwatts": 250050, "gpus.0.links.3.active": False,
                                  "gpus.0.memory_bytes": None, "collected_at": "2026-01-01T00:00:00Z"}).splitlines()
    first = 'gpu_id="0000:18:00.0"'
    assert {r'gpuinv_label_info{key="a.b",value="x\\\"\n\\x1b"} 1', 'gpuinv_findings{severity="error"} 3',
            'gpuinv_gpus{state="ready"} 7', f'gpuinv_gpu_state{{{first},state="lost"}} 1',
            f'gpuinv_gpu_state{{{first},state="ready"}} 0', f"gpuinv_gpu_power_limit_watts{{{first}}} 250.050",
            f"gpuinv_gpu_active_links{{{first}}} 17", "gpuinv_collected_timestamp_seconds 1767225600"} <= set(lines)
    series = [line.rsplit(" ", 1)[0] for line in lines if not line.startswith("#")]
    assert len(series) == len(set(series)) and f"gpuinv_gpu_memory_bytes{{{first}}}" not in series


def labels_in(text):
    return dict(line.removeprefix(NAMESPACE).split("=") for line in text.splitlines())


@pytest.mark.parametrize("model, value", [
    ("TITAN X (Pascal)", "TITAN-X-Pascal"), ("_é a\nb=c.", "a-b-c"), ("x" * 62 + " y", "x" * 62), ("显卡", None)])
def test_node_labels_are_valid_in_kubernetes(render, model, value):
    assert labels_in(render("nfd", {"gpus.*.model": model})).get("gpu.model") == value


def test_node_labels_describe_the_ready_gpus(render):
    labels = labels_in(render("nfd", {"gpus.0.state": "lost", "gpus.0.model": "GH100", "gpus.1.settings.mig": True}))
    assert [labels[key] for key in ("gpu.count", "gpu.ready", "gpu.model", "gpu.mig")] == [
        "8", "7", "NVIDIA-H100-80GB-HBM3", "mixed"]


def test_node_labels_do_not_claim_no_gpus_when_they_could_not_look(render):
    assert labels_in(render("nfd", {"gpus": []}))["gpu.count"] == "0"
    assert labels_in(render("nfd", {"gpus": [], "complete": False, "sources.pci.status": "failed"})) == {
        "complete": "false", "error-findings": "0", "verdict": "unverified"}


UNSEEN = finding("baseline_unverified", severity="warning")


@pytest.mark.parametrize("findings, verdict, passed, line", [
    ([], "pass", True, ""), ([finding("other", severity="warning"), {**UNSEEN, "ignored": True}], "pass", True, ""),
    ([UNSEEN], "unverified", None, "This node is UNVERIFIED (baseline_unverified); see the findings below."),
    ([UNSEEN, finding("own")], "fail", False, "This node FAILS (own); see the findings below.")])
def test_each_format_shows_the_verdict(render, findings, verdict, passed, line):
    labels, metrics, table = (render(name, {"findings": findings}) for name in ("nfd", "prometheus", "table"))
    assert labels_in(labels)["verdict"] == verdict
    assert labels_in(labels).get("passed") == (None if passed is None else json.dumps(passed))
    assert re.findall(r'(?m)^gpuinv_verdict{verdict="(\w+)"} (\d)$', metrics) == [
        (name, str(int(name == verdict))) for name in ("fail", "pass", "unverified")]
    assert re.findall(r"(?m)^gpuinv_passed (.*)", metrics) == ([] if passed is None else [str(int(passed))])
    assert table.splitlines()[1] == line


def test_every_column_metric_and_label_is_documented(render):
    page = (examples.ROOT / "docs" / "reference.md").read_text()
    metrics = render("prometheus", {"findings": FINDINGS})
    names = [*render("csv", {}).split("\n")[0].split(","), *re.findall(r"# TYPE (\S+)", metrics),
             *re.findall(r'[{,](\w+)="', metrics), *labels_in(render("nfd", {}))]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.plain
def test_the_index_template_follows_the_schema():
    types = {"string": ("keyword", "text", "date"), "integer": ("long", "unsigned_long"), "boolean": ("boolean",),
             "object": (None, "nested", "flat_object")}

    def compare(mapping, schema, path):
        schema = schema.get("items", schema)
        assert mapping.get("type") in types[schema["type"]], path
        mapped, declared = mapping.get("properties", {}), schema.get("properties", {})
        assert set(mapped) == ({"status"} if path[:-1] == ["sources"] else set(declared)), path
        for key in mapped:
            compare(mapped[key], declared[key], [*path, key])

    template = json.loads((examples.ROOT / "contrib" / "opensearch" / "index-template.json").read_text())
    compare(template["template"]["mappings"], json.loads(validate.SCHEMA.read_text()), [])


def save_a_past(folder):
    """A card fails in gpu002 and comes back in gpu004, with a rollout in between."""
    card = {"gpus.2.uuid": "GPU-7d1e09c4-55b0-5a3e-9c11-0f6e2b8a4d73", "gpus.2.serial": "1650000054321"}
    fall = {"gpus.2.state": "lost", "findings": [finding("gpu_lost", gpu_id="0000:3a:00.0",
                                                         message="The GPU does not answer.")]}
    old = {"gpus.*.driver.version": "570.86.15"}
    steps = [*((number, 1, old) for number in (1, 3, 4)), (2, 1, {**old, **card}), (2, 3, {**old, **card, **fall}),
             (2, 5, old), *((number, 10 + number, {}) for number in range(1, 5)), (4, 20, card)]
    for number, day, changes in steps:
        document = documents.node(f"gpu{number:03}", {**changes, "collected_at": f"2025-03-{day:02}T08:00:00Z"})
        documents.save(folder / "archive" / f"gpu{number:03}" / f"{day}.json", document)
    for number in range(1, 5):
        documents.save(folder / "before" / f"{number}.json", documents.node(f"gpu{number:03}", old))
        documents.save(folder / "after" / f"{number}.json", documents.node(f"gpu{number + 1:03}"))


@pytest.fixture(scope="module")
def example_folder(tmp_path_factory):
    """The files that the examples speak of."""
    folder = tmp_path_factory.mktemp("examples")
    old_driver = {f"gpus.*.{path}": "570.86.15" for path in ("driver.version", "driver.opencl_version", "gsp_version")}
    old_driver["gpus.*.driver.cuda_version"] = "12.8"
    odd = {7: {"gpus.7": None}, 12: old_driver, 13: old_driver}
    for index in (*range(1, 17), 20):
        name = f"gpu{index:03}"
        document = documents.node(name, odd.get(index), age_hours=72 if index == 20 else 1)
        documents.save(folder / "inventory" / f"{name}.json", document)
    for name, case, path in (("gpu021", "fabric-manager-down", "inventory/gpu021.json"),
                             ("gpu001", "h100", "node.json")):
        machine = Machine({"like": case, "host": {"name": name}}, folder / "machine")
        machine.run("-o", folder / path, "--label", "rack=b12")
    save_a_past(folder)
    documents.save(folder / "old.json", documents.node(changes=old_driver))
    documents.save(folder / "new.json", documents.node(changes={
        "gpus.2.uuid": "GPU-7d1e09c4-55b0-5a3e-9c11-0f6e2b8a4d73", "gpus.2.serial": "1650000054321",
        "fingerprint": "sha256:" + "5c" * 32}))
    return folder


@pytest.mark.parametrize("page", ["fleet.md"])
def test_the_examples_are_true(example_folder, page):
    need_tool("jq")
    assert len(examples.read(page)) > 2
    for command, lines in examples.read(page):
        examples.check(command, lines, example_folder, {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})


@pytest.mark.parametrize("changes, links, partitions", [
    ({}, "18", "0"), ({"each": {"nvml": {"Serial": {"error": 4}}}}, "18", "0"),
    ({"nvml": False}, "", ""), ({"nvml": {"nvmlInit_v2": {"error": 999}}}, "", ""),
    ({"each": {"nvml": {"NvLinkState 4": {"error": 999}}}}, "", "0"),
    ({"each": {"nvml": {"MigMode": {"error": 4}}}}, "18", "")])
def test_links_and_partitions_that_could_not_be_read_are_not_zero(machine, changes, links, partitions):
    node = machine("hgx-h100", **changes)
    samples = [line.split() for line in node.run("--format", "prometheus").stdout.splitlines()]
    counts = [value for name, value, *_ in samples if re.match(r"gpuinv_gpu_(links|active_links|partitions)", name)]
    assert counts == [count for count in [partitions] * 8 + [links] * 16 if count]
    rows = csv.DictReader(node.run("--format", "csv").stdout.splitlines())
    assert [row["partition_count"] for row in rows] == [partitions] * 8
