"""gpuinv fleet."""
import csv
import gzip
import itertools
import json
import os
import pty
import resource
import subprocess

import pytest
import yaml

from documents import H100, node, save
from machine import BUILD

PROBLEMS = ("outliers", "splits", "findings", "stale", "clock_ahead", "incomplete", "unknown_gpus", "id_conflicts",
            "duplicate_uuids", "bad_files")


def lines_of(nodes):
    return "".join(json.dumps(document) + "\n" for document in nodes)


@pytest.fixture
def report(gpuinv):
    def run(nodes, *arguments):
        result = gpuinv("fleet", "-", "--json", *arguments, input=lines_of(nodes))
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)
    return run


def healthy(count, changes=None, prefix="gpu"):
    return [node(f"{prefix}{index:03}", changes) for index in range(1, count + 1)]


def ids(entries):
    return [entry["node_id"] for entry in entries]


def test_a_healthy_fleet_has_totals_and_no_problem(report, machine):
    others = [json.loads(machine(name).run("--json", "--node-id", name).stdout) for name in ("mi300x", "cpu-only")]
    answer = report(healthy(3) + others)
    assert (answer["summary"]["node_count"], answer["summary"]["gpu_count"]) == (5, 32)
    assert [(entry["model"], entry["node_count"], entry["states"]["ready"]) for entry in answer["models"]] == [
        ("AMD Instinct MI300X OAM", 1, 8), (H100, 3, 24)]
    assert answer["versions"]["cuda"] == [{"version": "13.0", "gpu_count": 24,
                                           "node_ids": ["gpu001", "gpu002", "gpu003"]}]
    assert [answer[key] for key in PROBLEMS] == [[]] * len(PROBLEMS)


@pytest.mark.parametrize("path, value, field, shown, usual", [
    ("gpus.7", None, "gpu_count", "7", "8"),
    ("gpus.0.model", "NVIDIA A100", "model", "NVIDIA A100", H100),
    ("gpus.0.vbios_version", "96.1", "vbios_version", "96.1", "96.00.DA.00.0C"),
    ("gpus.0.driver.version", "570.1", "driver.version", "570.1", "580.178.04"),
    ("gpus.0.settings.ecc", False, "settings.ecc", "false", "true"),
    ("gpus.0.settings.mig", True, "settings.mig", "true", "false"),
    ("gpus.0.settings.power_limit_milliwatts", 1, "settings.power_limit_milliwatts", "1", "700000"),
])
def test_an_outlier_is_found_among_its_peers_alone(report, path, value, field, shown, usual):
    others = healthy(9, {path: value, "host.product": "another"}, "other")
    [outlier] = report([*healthy(2), node("odd", {path: value}), *others])["outliers"]
    assert (outlier["field"], outlier["value"], outlier["usual_value"]) == (field, shown, usual)
    assert outlier["nodes"] == [{"node_id": "odd", "gpu_ids": [] if value is None else ["0000:18:00.0"]}]


def test_a_rollout_is_no_outlier_and_hides_none(report):
    nodes = [*healthy(5), *healthy(4, {"gpus.*.driver.version": "590.1"}, "new"),
             node("odd", {"gpus.*.driver.version": "99.1"})]
    answer = report(nodes)
    assert [ids(outlier["nodes"]) for outlier in answer["outliers"]] == [["odd"]]
    assert [entry["version"] for entry in answer["versions"]["driver"]] == ["99.1", "580.178.04", "590.1"]


def test_a_difference_on_many_peers_is_a_split(report, gpuinv):
    others = healthy(3, {"gpus.7": None, "gpus.*.settings.ecc": False, "gpus.*.driver.version": "9"}, "x")
    nodes = [*healthy(5), *others]
    answer = report(nodes)
    assert [(split["field"], split["value"], ids(split["nodes"])) for split in answer["splits"]] == [
        ("gpu_count", "7", ["x001", "x002", "x003"]), ("settings.ecc", "false", ["x001", "x002", "x003"])]
    assert answer["outliers"] == [] and "\nSplits\n" in gpuinv("fleet", "-", input=lines_of(nodes)).stdout


def test_the_same_mixture_on_every_node_is_no_split(report):
    assert report(healthy(3, {"gpus.0.settings.mig": True, "gpus.1.model": "A display card"}))["splits"] == []


def test_nodes_without_a_ready_gpu_still_have_peers(report, gpuinv):
    unnamed = {"gpus.*.model": "GH100 [H100 SXM5 80GB]"}
    nodes = [*healthy(4), node("vfio", {**unnamed, "gpus.*.state": "passthrough", "gpus.7": None}),
             node("bare", {"gpus": []}), node("nouveau", {**unnamed, "gpus.*.state": "unknown"})]
    answer = report(nodes)
    assert [(entry["value"], entry["model"], *ids(entry["nodes"])) for entry in answer["outliers"]] == [
        ("0", H100, "bare"), ("7", H100, "vfio")]
    assert ids(answer["unknown_gpus"]) == ["nouveau"]
    assert "unknown state (1): nouveau" in gpuinv("fleet", "-", input=lines_of(nodes)).stdout


def test_a_product_that_is_often_sold_without_gpus_is_not_odd_for_it(report):
    answer = report([*healthy(3), *healthy(2, {"gpus": []}, "cpu")])
    assert answer["outliers"] == answer["splits"] == []


def test_what_a_node_could_not_see_is_not_odd(report, machine):
    sick = machine("hgx-h100", host={"name": "sick"}, nvml={"nvmlInit_v2": {"error": 18}})
    blind = node("blind", {"gpus.7": None, "complete": False, "sources.pci.status": "failed"})
    lost = node("lost", {"gpus.0.state": "lost", "gpus.0.model": "GH100", "gpus.0.settings": None})
    answer = report([*healthy(4), json.loads(sick.run("--json").stdout), blind, lost])
    assert answer["outliers"] == []
    assert [(entry["node_id"], entry["sources"]) for entry in answer["incomplete"]] == [
        ("blind", [{"source": "pci", "status": "failed"}]), ("sick", [{"source": "nvml", "status": "failed"}])]
    assert answer["findings"][0] == {"code": "driver_mismatch", "severity": "error", "node_ids": ["sick"]}


def test_stale_nodes_and_wrong_clocks(report):
    nodes = [node("a", age_hours=47), node("b", age_hours=49), node("c", age_hours=-2),
             node("d", {"collected_at": "2020-01-01T02:00:00.5+02:00"})]
    answer = report(nodes)
    assert (ids(answer["stale"]), ids(answer["clock_ahead"])) == (["b", "d"], ["c"])
    assert answer["stale"][1]["collected_at"] == "2020-01-01T00:00:00Z"
    assert ids(report(nodes, "--stale", "1d")["stale"]) == ["a", "b", "d"]


@pytest.mark.parametrize("unnumbered", range(4))
def test_the_newest_document_wins_in_any_order_with_or_without_a_serial(report, unnumbered):
    history = [node("a", {"gpus.*.driver.version": f"{age}.0", **({"host.serial": None} if age == unnumbered else {})},
                    age_hours=age) for age in range(3)]
    for order in itertools.permutations(history):
        answer = report(order)
        assert [entry["version"] for entry in answer["versions"]["driver"]] == ["0.0"]
        assert (answer["summary"]["node_count"], answer["summary"]["document_count"]) == (1, 3)
        assert answer["id_conflicts"] == answer["duplicate_uuids"] == []


def test_one_id_on_two_servers_is_reported_and_both_count(report):
    answer = report([node("a", {"host.id": "localhost"}), node("b", {"host.id": "localhost"}), node("c")])
    assert [(entry["node_id"], entry["host_serial"]) for entry in answer["id_conflicts"]] == [
        ("localhost", "SIM-a"), ("localhost", "SIM-b")]
    assert answer["summary"]["gpu_count"] == 24


def test_one_uuid_on_two_nodes(report):
    [duplicate] = report([node("a", {"gpus.0.uuid": "GPU-1"}), node("b", {"gpus.1.uuid": "GPU-1"}),
                          node("c", {"gpus.*.uuid": None}), node("d", {"gpus.*.uuid": None})])["duplicate_uuids"]
    assert [(place["node_id"], place["gpu_id"]) for place in duplicate["places"]] == [("a", "0000:18:00.0"),
                                                                                      ("b", "0000:2a:00.0")]


def test_find_tells_where_a_card_is_now(gpuinv, report):
    card = {"gpus.2.serial": "AB123", "gpus.2.uuid": "GPU-FEED-1",
            "gpus.2.partitions": [{"kind": "mig", "uuid": "MIG-7"}]}
    nodes = [node("a", card, age_hours=9), node("a"), node("b", card)]
    for text in ("AB123", " ab123 ", "gpu-feed-", "MIG-7"):
        [match] = report(nodes, "--find", text)["matches"]
        assert (match["node_id"], match["pci_slot"], match["labels"]) == ("b", "3", {"rack": "b12"})
    rows = gpuinv("fleet", "-", "--find", "AB123", "--format", "ndjson", input=lines_of(nodes)).stdout
    assert json.loads(rows)["host"]["id"] == "b"
    result = gpuinv("fleet", "-", "--find", "nowhere", input=lines_of([*nodes, node("c", {"complete": False})]))
    assert (result.returncode, result.stdout) == (1, "")
    assert "holds 'nowhere'" in result.stderr and "1 of 3 nodes could not see everything" in result.stderr


def test_every_gpu_is_listed_once_in_the_order_of_the_nodes(gpuinv, tmp_path):
    nodes = [node(f"n{index}") for index in range(60)]
    text = lines_of([*reversed(nodes), node("n1", {"gpus.*.uuid": "old"}, age_hours=1)])
    expected = [(document["host"]["id"], gpu["uuid"]) for document in nodes for gpu in document["gpus"]]
    table = gpuinv("fleet", "-", "--format", "csv", input=text).stdout
    assert [(row["node_id"], row["uuid"]) for row in csv.DictReader(table.splitlines())] == expected
    gpuinv("fleet", "-", "--format", "ndjson", "-o", tmp_path / "rows", input=text)
    rows = map(json.loads, (tmp_path / "rows").read_text().splitlines())
    assert [(row["host"]["id"], row["uuid"]) for row in rows] == expected


def test_folders_are_walked_and_bad_files_named(gpuinv, tmp_path):
    save(tmp_path / "rack1" / "deep" / "a", node("a"))
    (tmp_path / "b.yaml").write_text(yaml.safe_dump_all([node("b"), node("c")]))
    (tmp_path / "d.ndjson.gz").write_bytes(gzip.compress(lines_of([node("d"), node("e")]).encode()))
    (tmp_path / ".being-written").write_text("{")
    (tmp_path / "cut.json").write_text("{")
    (tmp_path / "rack1" / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    result = gpuinv("fleet", "--json", ".", cwd=tmp_path)
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["summary"]["document_count"]) == (2, 5)
    assert [bad["file"] for bad in answer["bad_files"]] == ["./cut.json", "./dangling", "./pipe"]
    assert result.stderr.splitlines() == [f"gpuinv: {bad['message']}" for bad in answer["bad_files"]]


def test_an_empty_folder_is_not_an_empty_fleet(gpuinv, tmp_path):
    result = gpuinv("fleet", tmp_path)
    assert result.returncode == 2 and "holds no files" in result.stderr


def test_a_bad_line_costs_only_itself(gpuinv):
    a, b, c, d = (json.dumps(document) for document in healthy(4))
    text = "\n".join([a, b[:b.index('"gpus":') + 7], "\ufeff" + c, b[:99], '{"other": 1}', "", d, b[:500]])
    result = gpuinv("fleet", "-", input=text)
    assert result.returncode == 2 and "gpu[001,003-004]" in result.stdout
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
        f"standard input:{line}" for line in (2, 4, 5, 8)]


@pytest.mark.parametrize("banner", ["Welcome!\n", "Last login: Fri\n", "[sudo] password:\n", "*** Notice ***\n\n",
                                    "n1 | CHANGED | rc=0 >>\n", "-----\nAuthorized use only\n-----\n"])
@pytest.mark.parametrize("layout", [{"indent": 2}, {"separators": (",", ":")}])
def test_a_banner_hides_no_document(gpuinv, banner, layout):
    result = gpuinv("fleet", "-", input=banner + "\n".join(json.dumps(each, **layout) for each in healthy(3)))
    assert result.returncode == 2 and "gpu[001-003]" in result.stdout and result.stderr.count("\n") == 1


def test_many_bad_lines_are_counted_and_hide_no_document(gpuinv):
    first, second = healthy(2)
    result = gpuinv("fleet", "-", input=lines_of([{}] * 500 + [first] + [{}] * 500 + [second]))
    assert "gpu[001-002]" in result.stdout
    assert result.stderr.splitlines()[9:] == [
        "gpuinv: standard input:10: stray text on line 10, where a gpuinv document should start",
        "gpuinv: standard input: 990 more skipped, besides those named"]


@pytest.mark.plain
def test_a_stray_log_costs_one_line_and_little_memory(tmp_path):
    save(tmp_path / "a", node())
    (tmp_path / "log").write_text('{"level": "info"}\n' * 1000000)
    # glibc reserves 64 MiB of addresses for each further arena, and tries that again at every malloc.
    result = subprocess.run([BUILD / "gpuinv", "fleet", tmp_path], capture_output=True, text=True,
                            env={**os.environ, "MALLOC_ARENA_MAX": "1"},
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (32 << 20, 32 << 20)))
    assert result.returncode == 2 and result.stdout.startswith("1 node") and result.stderr.count("\n") == 1


def test_each_folder_is_entered_once_and_in_natural_order(gpuinv, tmp_path):
    for step in range(12):
        (tmp_path / f"d{step}").mkdir()
        for name in "ab":
            (tmp_path / f"d{step}" / name).symlink_to(f"../d{step + 1}")
    save(tmp_path / "d12" / "node", node())
    save(tmp_path / ".hidden" / "node", node("hidden"))
    for name in ("x10", "x9"):
        (tmp_path / name).touch()
    answer = json.loads(gpuinv("fleet", "--json", "./", cwd=tmp_path).stdout)
    assert answer["summary"]["document_count"] == 1
    assert [bad["file"] for bad in answer["bad_files"]] == ["./x9", "./x10"]


def test_a_log_that_starts_within_a_line_loses_only_that_line(gpuinv):
    result = gpuinv("fleet", "-", input=lines_of(healthy(3))[700:])
    assert result.returncode == 2 and "gpu[002-003]" in result.stdout and result.stderr.count("\n") == 1


@pytest.mark.parametrize("names, expected", [
    ([f"gpu{index:03}" for index in (*range(1, 17), 20)], "gpu[001-016,020]"),
    (["n9", "n10", "n11", "login", "m1"], "login,m1,n[9-11]"),
    (["n099", "n100", "n1", "n02", "n003"], "n[1,02,003,099-100]"),
    (["gpu1.dc1.example", "gpu2.dc1.example"], "gpu[1-2].dc1.example"),
    (["r1n1", "r1n2", "r2n1", "r2n2"], "r1n[1-2],r2n[1-2]"),
    (["9" * 30, "\x1b[2J"], "\\x1b[2J," + "9" * 30),
])
def test_host_lists(gpuinv, names, expected):
    text = gpuinv("fleet", "-", input=lines_of(node(name, age_hours=99) for name in names)).stdout
    assert f"Stale ({len(names)}): {expected}\n" in text


def test_progress_shows_on_a_terminal_and_is_wiped(tmp_path):
    main, terminal = pty.openpty()
    subprocess.run([BUILD / "gpuinv", "fleet", save(tmp_path / "a", node())], stdout=subprocess.PIPE, stderr=terminal,
                   check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b" \r"):
        shown += os.read(main, 1000)
    os.close(main)
    assert shown.startswith(b"\rReading file 1 of 1")


def test_a_format_for_one_node_is_refused(gpuinv):
    result = gpuinv("fleet", "-", "--format", "prometheus")
    assert result.returncode == 2 and "not prometheus" in result.stderr
