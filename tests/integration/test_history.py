"""A month of three nodes, sent through nginx and to OpenSearch. Both give the same answers."""
import json
import os
import subprocess

import pytest

import documents
import examples
from machine import BUILD, Machine
from needs import need_tool
from search import ask

INSTALL = examples.read("../contrib/opensearch/README.md", "Set up")[0]
POST, CARD, CHANGED, CHANGES, ABSENT, RACKS = examples.read("../contrib/opensearch/README.md", "History")
SERIAL = "1650000012345"
TRAVELLER = {"serial": SERIAL, "uuid": "11111111-2222-4333-8444-555555555555"}
RACK = {"gpu001": "a1", "gpu002": "a1", "gpu003": "b2"}
# Each is a node, how many hours ago it reported, and what it was. nginx is down for the first two.
MONTH = [
    ("gpu003", 720, {}),
    ("gpu002", 720, {}),
    ("gpu001", 720, {"gpus": {"0000:5d:00.0": TRAVELLER}}),
    ("gpu001", 480, {"gpus": {"0000:5d:00.0": TRAVELLER}}),
    ("gpu001", 250, {}),
    ("gpu002", 240, {"gpus": {"0000:18:00.0": TRAVELLER}}),
    ("gpu003", 120, {"like": "fabric-manager-down"}),
    ("gpu002", 30, {"gpus": {"0000:18:00.0": TRAVELLER}}),
    ("gpu002", 8, {"gpus": {"0000:18:00.0": TRAVELLER}, "driver_version": "590.48.01"}),
    ("gpu001", 0, {}),
    ("gpu002", 0, {"gpus": {"0000:18:00.0": TRAVELLER}, "driver_version": "590.48.01"}),
]
QUEUED = 2


def node_of(folder, name, case):
    return Machine({"like": "hgx-h100", **case, "host": {"name": name}}, folder / name)


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    """The nodes' documents, as files, in the order of MONTH."""
    folder = tmp_path_factory.mktemp("month")
    saved = []
    for name, hours, case in MONTH:
        document = json.loads(node_of(folder, name, case).run("--json", "--label", f"rack={RACK[name]}").stdout)
        documents.put(document, "collected_at", documents.hours_ago(hours))
        saved.append(documents.save(folder / f"{name}-{hours}.json", document))
    return saved


def time_of(month, name, hours):
    return json.loads((month[0].parent / f"{name}-{hours}.json").read_text())["collected_at"]


@pytest.fixture(scope="module")
def archive(nginx, month, tmp_path_factory):
    """Each node has pushed its month with the documented config, and has then found nothing new to say."""
    folder = tmp_path_factory.mktemp("nodes")
    config = nginx.localize(examples.block("../contrib/nginx/README.md", "post:"))
    config += f"cacert: {nginx.certificate}\nretries: 0\n"
    (folder / "config.yaml").write_text(config)
    nodes = {name: node_of(folder, name, case) for name, case in {name: case for name, _, case in MONTH}.items()}

    def push(program, name, *more):
        return subprocess.run([program, "push", "--config", folder / "config.yaml", "--state-dir", folder / f"{name}.d",
                               *more], env={**os.environ, "no_proxy": "*"}, capture_output=True, text=True, timeout=120)
    nginx.stop()
    for step, ((name, _, _), file) in enumerate(zip(MONTH, month)):
        if step == QUEUED:
            nginx.start()
        # The month passes at once. A node that forgets its last delivery sends, as it does for a heartbeat.
        for note in folder.glob(f"{name}.d/*/*/delivered"):
            note.unlink()
        result = push(BUILD / "gpuinv", name, "--from", file)
        assert result.returncode == (3 if step < QUEUED else 0), result.stderr
    for name in nodes:
        result = push(nodes[name].command, name, "--label", f"rack={RACK[name]}")
        assert (result.returncode, result.stderr) == (0, "")
    return nginx.archive


@pytest.fixture
def read(gpuinv, archive):
    def answer(*args):
        result = gpuinv(*args, "--json", archive)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)
    return answer


@pytest.fixture(scope="module")
def query(opensearch, month, tmp_path_factory):
    """Runs an example of the page on an index of the month, checks it against the page, and gives its lines."""
    need_tool("curl")
    need_tool("jq")
    folder = tmp_path_factory.mktemp("states")
    variables = {**os.environ, "OPENSEARCH": opensearch, "no_proxy": "*", "PATH": f"{BUILD}:{os.environ['PATH']}"}
    ask(f"{opensearch}/_cluster/health?wait_for_status=yellow&timeout=100s")
    examples.check(*INSTALL, examples.ROOT, variables)
    # The last is sent twice, as after a lost answer.
    for step, file in enumerate([*month, month[-1]]):
        examples.check(f"{POST[0].replace('/var/lib/gpuinv', str(step))} --from {file}", POST[1], folder, variables)
    ask(f"{opensearch}/gpuinv-history/_refresh", "POST")
    assert ask(f"{opensearch}/gpuinv-history/_count")["count"] == len(MONTH)
    return lambda example: examples.check(*example, folder, variables).splitlines()


def test_each_report_is_one_file_under_its_own_time(archive, month):
    assert sorted(str(path.relative_to(archive)) for path in archive.rglob("*") if path.is_file()) == sorted(
        f"{name}/{time_of(month, name, hours).replace('-', '').replace(':', '')}.json.gz" for name, hours, _ in MONTH)


def test_history_has_the_month_s_changes_and_no_other(read, month):
    assert [(event["node_id"], event["previous_at"], event["collected_at"]) for event in read("history")["events"]] == [
        (name, time_of(month, name, before), time_of(month, name, after)) for name, before, after in
        [("gpu001", 480, 250), ("gpu002", 720, 240), ("gpu003", 720, 120), ("gpu002", 30, 8)]]


def test_where_a_card_has_been(read, query):
    assert [json.loads(line) for line in query(CARD)] == [
        [sighting[key] for key in ("node_id", "gpu_id", "first_at", "last_at")]
        for sighting in read("history", "--find", SERIAL)["sightings"]]


def test_what_changed_last_night(gpuinv, archive, read, query):
    assert query(CHANGED) == [event["node_id"] for event in read("history", "--since", "1d")["events"]]
    assert query(CHANGES) == gpuinv("history", "--since", "1d", archive).stdout.splitlines()


def test_which_nodes_never_reported_or_went_quiet(read, query):
    fleet = read("fleet", "--expect-nodes", "gpu[001-004]")
    assert [json.loads(line) for line in query(ABSENT)] == [
        {"missing": fleet["missing_nodes"], "quiet": [node["node_id"] for node in fleet["stale"]]}]


def test_usable_gpus_of_each_rack(read, query):
    assert [json.loads(line) for line in query(RACKS)] == [
        {"rack": group["key"][0], "gpus": group["gpu_count"], "ready": group["states"]["ready"]}
        for group in read("fleet", "--group-by", "labels.rack")["groups"]]
