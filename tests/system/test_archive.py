"""Placeholders in -o and --post, and the commands of docs/fleet.md that need no server."""
import gzip
import json
import re
import subprocess

import pytest

import documents
import examples
from delivery_fixtures import complaint, silent
from validate import checked

pytest_plugins = ["delivery_fixtures"]
DATED = "{node_id}/{collected_at}.json.gz"
NAME = "20260131T080000Z.json.gz"


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def stamp(time):
    return re.sub("[-:]", "", time)


def unpacked(path):
    return checked(gzip.decompress(path.read_bytes()).decode())


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "share" / "archive").mkdir(parents=True)
    return tmp_path / "share" / "archive"


@pytest.fixture
def report(gpuinv, tmp_path):
    """Runs on a saved document of that hour, whose `state` stands for the node's hardware."""
    def run(*args, hour=8, state=0, changes=None, **options):
        document = documents.node(changes={"collected_at": f"2026-01-31T{hour:02}:00:00Z",
                                           "fingerprint": f"sha256:{state:064}", **(changes or {})})
        return gpuinv(*args, "--from", documents.save(tmp_path / "saved.json", document), **options)
    return run


@pytest.fixture
def keep(report, archive, tmp_path):
    """One run with --if-changed."""
    def run(hour, state, *more):
        return report("-o", archive / DATED, "--if-changed", "--state-dir", tmp_path / "state", *more,
                      hour=hour, state=state)
    return run


def hours(archive):
    return [int(name.split("T")[1][:2]) for name in files(archive)]


def test_file_is_named_after_its_document_and_compressed(node, archive):
    assert silent(node.run("--node-id", "n7", "-o", archive / "{hostname}//x" / DATED))
    [name] = files(archive)
    assert name == f"gpu001/x/n7/{stamp(unpacked(archive / name)['collected_at'])}.json.gz"


def test_time_is_in_utc(report, archive):
    assert silent(report("-o", archive / DATED, changes={"collected_at": "2026-01-31T10:00:00+02:00"},
                         env={"TZ": "JST-9"}))
    assert files(archive) == [f"gpu001/{NAME}"]


@pytest.mark.parametrize("pattern, name", [
    ("{rack}-{node_id}{}.json", "{rack}-gpu001{}.json"), ("{{node_id}}", "{gpu001}"),
    ("{node_id}/{NODE_ID}/{node_id", "gpu001/{NODE_ID}/{node_id"), ("{nodeid}.json", "{nodeid}.json"),
    ("{node_id}.gz/a", "gpu001.gz/a")])
def test_other_braces_stay_and_other_names_are_not_compressed(report, archive, pattern, name):
    result = report("-o", pattern, cwd=archive)
    assert result.returncode == 0 and ("stays as it is" in result.stderr) == ("}" in name)
    assert files(archive) == [name]
    assert checked((archive / name).read_text())["host"]["id"] == "gpu001"


@pytest.mark.parametrize("node_id, folder", [
    ("..", "%2E%2E"), (".", "%2E"), ("a/b", "a%2Fb"), ("../../x", "%2E.%2F..%2Fx"), ("/x", "%2Fx"),
    (".hidden", "%2Ehidden"), ("%2E", "%252E"), (" ", "%20"), ("a\nb", "a%0Ab"), ("\u00e9", "%C3%A9"),
    ("{collected_at}", "%7Bcollected_at%7D"), ("x" * 100, "x" * 100)])
def test_node_id_is_one_visible_folder(gpuinv, report, archive, node_id, folder):
    assert silent(report("-o", archive / DATED, changes={"host.id": node_id}))
    assert files(archive.parent) == [f"archive/{folder}/{NAME}"]
    assert json.loads(gpuinv("fleet", "--json", archive).stdout)["summary"]["node_count"] == 1


def test_long_node_ids_are_shortened_and_stay_apart(report, archive):
    ids = ["x" * 101, "x" * 102, "\u00e9" * 300, "../" * 2000]
    for node_id in ids:
        assert silent(report("-o", archive / "{hostname}-{node_id}-{collected_at}.json.gz",
                             changes={"host.id": node_id, "host.hostname": "h" * 300}))
    assert sorted(unpacked(path)["host"]["id"] for path in archive.iterdir()) == sorted(ids)
    assert len(files(archive.parent)) == len(ids)


@pytest.mark.parametrize("hostname", ["", None])
def test_missing_value_writes_nothing(report, archive, hostname):
    result = report("-o", archive / "{hostname}" / DATED, changes={"host.hostname": hostname})
    assert "no host.hostname for {hostname}" in complaint(result, 3)
    assert list(archive.iterdir()) == []


def test_folder_before_the_placeholders_is_not_made(report, archive):
    assert f"cannot write in {archive}/unmounted/: " in complaint(report("-o", archive / "unmounted" / DATED), 3)
    assert list(archive.iterdir()) == []


def test_link_is_followed_only_before_the_placeholders(report, archive, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "precious").write_text("mine")
    (tmp_path / "link").symlink_to(archive)
    (archive / "gpu001").symlink_to(outside)
    assert "symbolic link" in complaint(report("-o", tmp_path / "link" / DATED), 3)
    (archive / "gpu001").unlink()
    (archive / "gpu001").mkdir()
    (archive / "gpu001" / NAME).symlink_to(outside / "precious")
    assert silent(report("-o", tmp_path / "link" / DATED))
    assert unpacked(archive / "gpu001" / NAME)["host"]["id"] == "gpu001"
    assert (files(outside), (outside / "precious").read_text()) == (["precious"], "mine")


def test_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(report, archive):
    path = archive / "gpu001" / "node.json"
    assert silent(report("-o", archive / "{node_id}/node.json", umask=0o027))
    assert [each.stat().st_mode & 0o777 for each in (path.parent, path)] == [0o750, 0o640]
    path.chmod(0o604)
    assert silent(report("-o", archive / "{node_id}/node.json", hour=9))
    assert (path.stat().st_mode & 0o777, checked(path.read_text())["collected_at"]) == (0o604, "2026-01-31T09:00:00Z")


def test_one_file_for_each_change(keep, archive):
    for hour, state in enumerate([1, 1, 2, 2, 2, 1, 1]):
        assert silent(keep(hour, state))
    assert hours(archive) == [0, 2, 5]


def test_one_file_for_each_heartbeat(keep, archive, tmp_path):
    assert silent(keep(0, 1))
    [note] = tmp_path.glob("state/*/*/delivered")
    for hour, age, more in (1, 23, ()), (2, 25, ()), (3, None, ()), (4, 3, ("--heartbeat", "2h")):
        if age:
            note.write_text(json.dumps({**json.loads(note.read_text()), "delivered_at": documents.hours_ago(age)}))
        assert silent(keep(hour, 1, *more))
    assert hours(archive) == [0, 2, 4]


def test_a_failed_write_waits(keep, archive):
    assert silent(keep(0, 1))
    away = archive.rename(archive.with_name("away"))
    assert "cannot write" in complaint(keep(1, 2), 3)
    away.rename(archive)
    blocked = archive / "gpu001" / "20260131T020000Z.json.gz"
    blocked.mkdir()
    assert "cannot write" in complaint(keep(2, 2), 3)
    blocked.rmdir()
    assert silent(keep(3, 2)) and silent(keep(4, 2))
    assert hours(archive) == [0, 1, 2, 3]


def test_each_node_and_folder_is_remembered_apart(report, tmp_path):
    for folder in tmp_path / "first", tmp_path / "second":
        folder.mkdir()
        for node_id in "a", "b":
            assert silent(report("-o", DATED, "--if-changed", "--state-dir", tmp_path / "state", cwd=folder,
                                 changes={"host.id": node_id}))
        assert files(folder) == [f"a/{NAME}", f"b/{NAME}"]


def test_if_changed_needs_somewhere_to_remember(report, archive):
    assert "--state-dir" in complaint(report("-o", archive / DATED, "--if-changed"), 2)


def test_file_is_written_though_nothing_can_be_remembered(keep, archive, tmp_path):
    (tmp_path / "state").write_text("")
    result = keep(0, 1)
    assert (result.returncode, hours(archive)) == (0, [0]) and str(tmp_path / "state") in result.stderr


def test_documented_config_keeps_a_history_beside_the_timer_s_file(report, archive, tmp_path):
    config, state = tmp_path / "config.yaml", tmp_path / "state"
    config.write_text(examples.block("fleet.md", "output:").replace("/shared/gpuinv", str(archive))
                      .replace("/var/lib/gpuinv", str(state)))
    for hour, step in enumerate([1, 1, 2, 2]):
        assert silent(report("push", "--config", config, "-o", state / "node.json", "--state-dir", state,
                             hour=hour, state=step))
        assert checked((state / "node.json").read_text())["collected_at"] == f"2026-01-31T0{hour}:00:00Z"
    assert hours(archive) == [0, 2]


def test_outage_of_the_endpoint_neither_loses_nor_repeats_a_file(keep, archive, server):
    server.usual = 503
    for hour, state in enumerate([1, 1, 2]):
        assert keep(hour, state, "--post", server.url, "--retries", "0").returncode == 3
    assert hours(archive) == [0, 2]


def test_queued_document_is_sent_under_its_own_time(report, server, tmp_path):
    server.answers = [503, 503]
    statuses = [report("--post", f"{server.url}/{DATED}", "--method", "PUT", "--retries", "0", "--if-changed",
                       "--state-dir", tmp_path / "state", hour=hour, state=state).returncode
                for hour, state in enumerate([1, 2, 3, 3])]
    assert statuses == [3, 3, 0, 0]
    assert [(request.path, request.json["collected_at"]) for request in server.requests[2:]] == [
        (f"/gpu001/20260131T0{hour}0000Z.json.gz", f"2026-01-31T0{hour}:00:00Z") for hour in range(3)]


def test_documented_pruning_keeps_each_node_s_state_at_the_cutoff(gpuinv, archive):
    # Ages in days, of what goes and of what stays.
    nodes = {"busy": ([900, 500], [400, 300, 1]), "quiet": ([700, 600], [500]), "busy-2": ([], [800]),
             "new": ([], [3, 2]), "wrong-clock": ([700], [600, -4000]), "it's -a \"b\"": ([500], [400])}
    staying = ["notes.txt", "busy/0-notes.txt", ".incoming/0000000001", ".incoming/0000000002"]
    for name in staying:
        documents.save(archive / name, documents.node("other"))
    for name, (going, kept) in nodes.items():
        for days in going + kept:
            document = documents.node(name, {"host.kernel": f"6.{abs(days)}"}, age_hours=days * 24)
            path = f"{name}/{stamp(document['collected_at'])}.json{'.gz' * (days % 200 == 0)}"
            documents.save(archive / path, document)
            staying += [path] * (days in kept)

    def answers():
        return (json.loads(gpuinv("history", "--json", "--since", "364d", archive).stdout)["events"],
                gpuinv("fleet", "--at", "364d", "--format", "csv", archive).stdout)
    before = answers()
    for _ in range(2):
        subprocess.run(["sh", "-ec", examples.block("fleet.md", "cutoff=").replace("/srv/gpuinv", str(archive))],
                       check=True)
        assert files(archive) == sorted(staying)
    assert all(before) and answers() == before
