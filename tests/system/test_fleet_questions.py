"""fleet's --where, --group-by, --columns, --at, --expect-nodes, --strict and hostlist, and who is who."""
import csv
import itertools
import json

import pytest

from documents import H100, frozen_text, hours_ago, node

LOST = {"gpus.2.state": "lost", "gpus.2.model": "GH100 [H100 SXM5 80GB]", "gpus.2.settings": None, "findings": [
    {"code": "gpu_lost", "severity": "error", "gpu_id": "0000:3a:00.0", "message": ""},
    {"code": "source_failed", "severity": "warning", "message": ""}]}
FLEET = [node("n1"), node("n2", {"gpus.*.driver.version": "570.86.15"}), node("n3", {**LOST, "labels.rack": "c1"}),
         node("n4", {"gpus.*.driver.version": "570.124.06", "gpus.0.settings.ecc": False, "labels.rack": "c1",
                     "gpus.0.settings.ecc_pending": False}),
         node("n5", {"gpus": [], "labels": {}, "summary.gpu_count": 0, "host.product": "Login"})]


@pytest.fixture
def fleet(gpuinv):
    def run(*arguments, nodes=FLEET, **options):
        return gpuinv("fleet", "-", *arguments, input="".join(json.dumps(each) + "\n" for each in nodes), **options)
    return run


@pytest.fixture
def report(fleet):
    def run(*arguments, **options):
        result = fleet("--json", *arguments, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)
    return run


def where(conditions):
    return [f"--where={condition}" for condition in conditions.split(" & ")]


@pytest.mark.parametrize("conditions, picked", [
    ("labels.rack=c1", "n[3-4]"), ("labels.rack == c*", "n[3-4]"), ("labels.rack!=c1", "n[1-2,5]"),
    ("labels.rack=*", "n[1-4]"), ("labels.rack!=*", "n5"), ("labels.rack=z", ""), ("summary.gpu_count<8", "n5"),
    ("gpus.driver.version<570.124.06", "n2"), ("gpus.driver.version<=570.124.06", "n[2,4]"),
    ("gpus.driver.version>570.124.06", "n[1,3]"), ("gpus.driver.version>=570.100 & labels.rack=c1", "n[3-4]"),
    ("gpus.state!=ready", "n3"), ("gpus.memory_bytes>79GiB", "n[1-4]"), (f"gpus.model={H100} & gpus.state=lost", "n3"),
    ("gpus.state=ready & gpus.settings.ecc=false", "n4"), ("gpus.state=lost & gpus.id=0000:18:00.0", ""),
    ("findings.code=gpu_lost", "n3"), ("findings.code!=gpu_lost", "n[1-2,4-5]"), ("findings.code!=*", "n[1-2,4-5]"),
    ("findings.severity!=error", "n[1-2,4-5]"), ("findings.code=gpu_* & findings.code=source_failed", "n3")])
def test_where_picks_nodes(fleet, conditions, picked):
    result = fleet("--format", "hostlist", *where(conditions))
    assert (result.returncode, result.stdout) == (0, picked and picked + "\n")
    assert result.stderr == "" if picked else "picks no node" in result.stderr


@pytest.mark.parametrize("conditions, count", [
    ("gpus.state=lost", 1), ("findings.code=gpu_lost", 1), ("findings.code=source_failed", 8), ("labels.rack=c1", 16)])
def test_where_picks_the_gpus_of_a_list(fleet, report, conditions, count):
    assert len(fleet("--format", "csv", *where(conditions)).stdout.splitlines()) == 1 + count
    assert len(fleet("--format", "ndjson", *where(conditions)).stdout.splitlines()) == count
    assert len(report("--find", "GPU-", *where(conditions))["matches"]) == count


def test_where_reaches_raw_attributes(gpuinv):
    for count, picked in ((16896, "gpu001\n"), (1, "")):
        condition = f"sources.nvml.devices.attributes.core_count={count}"
        assert gpuinv("fleet", "-", "--format", "hostlist", "--where", condition, input=frozen_text()).stdout == picked


def test_a_node_that_could_not_tell_is_named(fleet):
    result = fleet("--format", "hostlist", "--where", "gpus.settings.ecc=false")
    assert (result.stdout, result.stderr) == (
        "n4\n", "gpuinv: left out, because a value for --where could not be read (1): n3\n")


def test_no_node_is_no_clean_bill_of_health(fleet):
    assert fleet("--where", "labels.rak=c1").stdout == "0 nodes, 0 GPUs\n"


@pytest.mark.parametrize("arguments, message", [
    ("--where state=lost", "the nearest is gpus.state"), ("--where gpus.state=losst", "its values are"),
    ("--where findings.code!=gpu_lots", "did you mean gpu_lost"), ("--where gpus.state", "is not PATH=VALUE"),
    ("--where labels.rack=", "has no value"), ("--where summary.gpu_count=>8", "is not PATH=VALUE"),
    ("--where summary.gpu_count=many", "not a whole number"), ("--where complete<true", "only = and !="),
    ("--where findings=x", "name a key below it"), ("--group-by labels", "such as labels.NAME"),
    ("--group-by host.id,host.id,host.id,host.id,host.id", "more than 4"),
    ("--group-by host.id --find x", "--group-by"),
    ("--columns node_id", "needs --format csv"), ("--format csv --columns rack", "no path 'rack'"),
    ("--at 2025", "is not a date"), ("--format hosts", "hostlist")])
def test_a_mistake_is_refused(fleet, arguments, message):
    result = fleet(*arguments.split(), nodes=[])
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


def test_groups_count_the_usable_gpus(report, fleet):
    nodes = [*FLEET, node("old", age_hours=99)]
    assert [(group["key"], group["node_ids"], group["node_count"], group["gpu_count"], group["usable_gpu_count"],
             group["states"]["lost"]) for group in report("--group-by", "labels.rack", nodes=nodes)["groups"]] == [
        ([""], ["n5"], 1, 0, 0, 0), (["b12"], ["n1", "n2", "old"], 3, 24, 16, 0), (["c1"], ["n3", "n4"], 2, 16, 15, 1)]
    assert "c1 2 16 15 15 ready, 1 lost n[3-4]" in " ".join(fleet("--group-by", "labels.rack").stdout.split())


def test_a_path_of_a_gpu_splits_a_node(report):
    groups = report("--group-by=labels.rack", "--group-by=gpus.settings.ecc", "--where=labels.rack=c1")["groups"]
    assert [(group["key"], group["gpu_count"], group["node_ids"]) for group in groups] == [
        (["c1", ""], 1, ["n3"]), (["c1", "false"], 1, ["n4"]), (["c1", "true"], 14, ["n3", "n4"])]


def test_a_card_without_a_driver_counts_under_its_twins(report):
    bare = {"gpus.*.state": "no_driver", "gpus.*.model": "GH100 [H100 SXM5 80GB]"}
    nodes = [node("a"), node("b", bare), node("c", {**bare, "gpus.*.model": "Other", "gpus.*.pci.device_id": "20b0"})]
    answer = report("--group-by", "gpus.model", nodes=nodes)
    assert [(entry["model"], entry["gpu_count"]) for entry in answer["models"]] == [(H100, 16), ("Other", 8)]
    assert [(group["key"], group["gpu_count"]) for group in answer["groups"]] == [([H100], 16), (["Other"], 8)]


def test_columns(fleet):
    nodes = [node("a", {"labels.note": '=1,"x"', "gpus.0.links": []})]
    names = "node_id,labels.note,labels.absent,gpus.pci.numa_node,gpus.seen_by,serial,gpus.settings.ecc"
    rows = list(csv.reader(fleet("--format", "csv", "--columns", names, nodes=nodes).stdout.splitlines()))
    assert (len(rows), rows[0]) == (9, names.split(","))
    assert rows[1] == ["a", '\'=1,"x"', "", "0", "cuda nvml opencl pci", nodes[0]["gpus"][0]["serial"], "true"]


@pytest.mark.parametrize("time, version, stale", [
    ("2025-03-01", "1", 0), ("2025-03-02", "2", 0), ("2025-03-02T11:59:59Z", "1", 0), ("2025-03-02T12:00:00Z", "2", 0),
    ("2025-03-09", "2", 1), ("36h", "3", 0), ("1h", "4", 0)])
def test_at_takes_the_newest_document_up_to_then(report, time, version, stale):
    times = ["2025-03-01T12:00:00Z", "2025-03-02T12:00:00Z", hours_ago(48), hours_ago(24), hours_ago(-99)]
    answer = report("--at", time, nodes=[node("a", {"collected_at": each, "gpus.*.driver.version": str(index)})
                                         for index, each in enumerate(times, 1)])
    assert (answer["versions"]["driver"][0]["version"], len(answer["stale"])) == (version, stale)


def test_at_before_the_first_document(fleet):
    result = fleet("--at", "2020-01-01")
    assert (result.returncode, result.stderr) == (1, "gpuinv: no document is as old as --at asks\n")


def test_expected_nodes(report, fleet):
    nodes = [node("n1"), node("n2.dc.example"), node("asset-7", {"host.hostname": "n3"}), node("stray")]
    answer = report("--expect-nodes", "n[1-4]", "--expect-nodes", "n10,n4", nodes=nodes)
    assert (answer["missing_nodes"], answer["unexpected_nodes"]) == (["n4", "n10"], ["stray"])
    picked = report("--expect-nodes", "n[1-4]", "--where", "host.id=n1", nodes=nodes)
    assert (picked["missing_nodes"], picked["unexpected_nodes"]) == (["n4"], [])
    assert "Never reported (2): n[6-7]\n\nNot expected (1): n1\n" in fleet("--expect-nodes", "n[2-7]").stdout
    assert "missing_nodes" not in report()


@pytest.mark.parametrize("name", ["hostlist", "csv", "ndjson"])
def test_a_list_does_not_hide_the_missing_nodes(fleet, name):
    result = fleet("--expect-nodes", "n[1-7]", "--format", name)
    assert (result.returncode, result.stderr) == (0, "gpuinv: never reported (2): n[6-7]\n")


@pytest.mark.parametrize("text, names", [
    ("a[08-10,12]", "a08 a09 a10 a12"), ("a[9-10].dc b", "a9.dc a10.dc b"), ("a[1, 3],", "a1 a3"),
    ("r[1-2]n[1-2]", "r1n1 r1n2 r2n1 r2n2"), ("i[123456789012-123456789013]", "i123456789012 i123456789013")])
def test_host_lists_are_expanded(report, text, names):
    assert report("--expect-nodes", text)["missing_nodes"] == names.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_of_hosts_as_people_save_it(report, tmp_path, encoding, line_end):
    lines = ["n1", "# räck 2", "", "  n[2-6]  # new", "\tn7,n8 ", "n9"]
    (tmp_path / "hosts").write_bytes(line_end.join(lines).encode(encoding))
    answer = report("--expect-nodes", "@hosts", cwd=tmp_path)
    assert (answer["missing_nodes"], answer["unexpected_nodes"]) == (["n6", "n7", "n8", "n9"], [])


@pytest.mark.parametrize("text, message", [
    *((text, "brackets must hold") for text in ("a[", "a[]", "a[3-1]", "a[1-]", "a[x]", "a[1,]", "a[[1]]",
                                                "a[" + "9" * 30 + "]")),
    ("a]", "no [ before it"), ("a[1]]", "no [ before it"),
    (",", "names no node"), ("a" * 300, "longer than"), ("@absent", "absent"),
    ("@bad", "bad: line 2: 'b['"), ("@comments", "names no node"), ("a[0-999999999999999999]", "more than 1000000"),
    ("a[1-999]b[1-999]c[1-999]d[1-999]", "more than 1000000")])
def test_a_bad_host_list_is_refused(fleet, tmp_path, text, message):
    (tmp_path / "bad").write_text("a\nb[\n")
    (tmp_path / "comments").write_text("# a\n")
    result = fleet("--expect-nodes", text, nodes=[], cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize("name", ["$(reboot)", "a b", "a,b", "a[1-9]", "-w", "a\nb", "a;b", "*", "é", "^file", "ALL",
                                  "all", "../x"])
def test_a_hostile_id_never_reaches_a_host_list(fleet, name):
    result = fleet("--format", "hostlist", nodes=[node("n1"), node(name), node("n2")])
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "n[1-2]\n", 1)


def test_a_host_list_of_a_search(fleet):
    assert fleet("--format", "hostlist", "--find", FLEET[1]["gpus"][3]["serial"]).stdout == "n2\n"


@pytest.mark.parametrize("arguments, reason", [
    ("--where host.id=n1", ""), ("--where host.id!=old", "failing (1): n3"), ("--where host.id!=n3", "stale (1): old"),
    ("--stale 9d --ignore gpu_lost", ""), ("--stale 9d --ignore gpu_lost --fail-on source_failed", "failing (1): n3"),
    ("--where host.id=n1 --expect-nodes n[1-6]", "never reported (1): n6"),
    ("--where host.id=n1 --expect-nodes n1", "")])
def test_strict(fleet, arguments, reason):
    result = fleet("--strict", "--json", *arguments.split(), nodes=[*FLEET, node("old", age_hours=99)])
    assert (result.returncode, result.stderr) == ((1, f"gpuinv: {reason}\n") if reason else (0, ""))


def server(cards, machine, serial=None, age=0):
    return node(cards, {"host.id": "localhost", "host.machine_id_hash": machine, "host.serial": serial}, age)


@pytest.mark.parametrize("documents, count", [
    pytest.param([server("a", "1", age=9), server("b", "2")], 2, id="two servers without a serial"),
    pytest.param([server("a", "1", age=9), server("a", "2")], 1, id="reinstalled"),
    pytest.param([server("a", "1", age=9), server("b", "1")], 1, id="new baseboard"),
    pytest.param([server("a", "1", age=9), server("b", "2", age=5), server("a", "3")], 2, id="one of two reinstalled"),
    pytest.param([server("a", "1", "A", 9), server("b", "2", "B", 5), server("a", "1")], 2, id="once without root"),
    pytest.param([server("a", "1", "A", 9), server("a", "1", "B", 5), server("a", "1", "C")], 1, id="new mainboards"),
    pytest.param([server("a", "1", "A", 9), server("b", "1", "B")], 2, id="cloned image"),
    pytest.param([server("a", "1", "A", 9), server("a", "2", "B")], 2, id="cards moved to a namesake")])
def test_servers_that_share_a_name(report, documents, count):
    for order in itertools.permutations(documents):
        answer = report(nodes=order)
        assert (answer["summary"]["node_count"], len(answer["id_conflicts"])) == (count, count if count > 1 else 0)


@pytest.mark.parametrize("damage", [
    '01', '1.', '-', 'tru', 'nul', '"\\x"', '"\\u0000"', '"\\ud800"', '"\t"', '"\udcff"',
    '[1,]', '{"a":1,}', '{"a" 1}', '[1}', '{1:2}', '1 2', "[" * 70 + "]" * 70, ''])
def test_bad_json_is_refused_also_where_it_is_skipped(gpuinv, damage):
    def run(command, value):
        text = frozen_text().replace('"core_count":', f'"later": {value}, "core_count":', 1)
        return gpuinv(command, "-", input=text.encode(errors="surrogateescape"), text=False).returncode
    assert [run(command, value) for command in ("fleet", "history")
            for value in ('[-1.5e3, "\\u00e9é", {"a" : null}]', damage)] == [0, 2, 0, 2]
