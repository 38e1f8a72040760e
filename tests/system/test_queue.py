"""--state-dir and --if-changed: outages, a full disk and runs side by side."""
import json
import resource
import os
import shutil
import time

import pytest

from delivery_fixtures import complaint, silent
from machine import TESTS
from receiver import Receiver
from server import Handler, wait_for
from validate import checked

pytest_plugins = ["delivery_fixtures"]


def test_three_hardware_changes_in_an_outage_arrive_in_order(machine, sender, server):
    def run(gpus):
        return machine("hgx-h100", gpus=gpus).run(*sender.arguments, "--if-changed")
    swapped = {"0000:18:00.0": {"serial": "1111"}}
    removed = {**swapped, "0000:2a:00.0": None}
    replaced = {**swapped, "0000:2a:00.0": {"serial": "2222"}}
    assert silent(run({}))
    server.usual = Handler.reset
    assert "1 document is queued" in complaint(run(swapped), 3)
    assert "2 documents are queued" in complaint(run(removed), 3)
    assert "3 documents are queued" in complaint(run(replaced), 3)
    server.usual = 200
    assert silent(run(replaced)) and silent(run(replaced))
    seen = [[gpu["serial"] for gpu in checked(json.dumps(document))["gpus"]] for document in server.accepted()]
    assert seen[1:] == [["1111", *seen[0][1:]], ["1111", *seen[0][2:]], *[["1111", "2222", *seen[0][2:]]] * 2]
    assert len({request.headers["Idempotency-Key"] for request in server.requests[1:5]}) == 1
    assert not sender.files("*.queued")


def test_equal_neighbours_collapse_into_the_first_and_the_newest(sender):
    sender.during_an_outage("abb")
    sender.during_an_outage("b", "--brief")
    assert silent(sender.run("c"))
    assert sender.delivered() == "abbc" and "devices" not in sender.server.accepted()[2]["sources"]["pci"]


def test_a_change_and_its_undoing_both_arrive(sender):
    assert silent(sender.run("a", "--if-changed"))
    sender.during_an_outage("ba", "--if-changed")
    assert silent(sender.run("a", "--if-changed")) and silent(sender.run("a", "--if-changed"))
    assert sender.delivered() == "abaa"


@pytest.mark.parametrize("hours_ago, more, delivered", [(23, [], "a"), (25, [], "aa"), (2, ["--heartbeat", "1h"], "aa"),
                                                        (-5, [], "aa")])
def test_the_heartbeat(sender, hours_ago, more, delivered):
    assert silent(sender.run("a", "--if-changed"))
    note, = sender.files("delivered")
    then = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 3600 * hours_ago))
    note.write_text(json.dumps({**json.loads(note.read_text()), "delivered_at": then}))
    assert silent(sender.run("a", "--if-changed", *more)) and silent(sender.run("a", "--if-changed", *more))
    assert sender.delivered() == delivered


def test_each_destination_has_its_own_queue_whatever_its_password(sender, server):
    sender.during_an_outage("a", "--post", server.url + "/one?token=old")
    assert "is new" in complaint(sender.run("b", "--post", server.url + "/two?token=old"), 0)
    assert silent(sender.run("c", "--post", server.url.replace("//", "//u:p@") + "/one?token=new"))
    assert sender.delivered() == "bac"


@pytest.mark.parametrize("status", [400, 413, 422])
def test_a_rejected_document_is_set_aside_and_blocks_nothing(sender, server, status):
    sender.during_an_outage("ab")
    Receiver(server).fault = lambda step, row: (status, b"not that one") if step == "a" else None
    line = complaint(sender.run("c"), 3)
    aside, = sender.files("*.rejected")
    assert f"HTTP {status}: not that one" in line and str(aside) in line
    assert checked(aside.read_text())["labels"] == {"step": "a"}
    assert silent(sender.run("d")) and sender.delivered() == "bcd"


@pytest.mark.parametrize("status", [401, 403, 404, 302])
def test_a_bad_token_or_url_keeps_the_queue(sender, server, status):
    server.answers = [status, status]
    assert [sender.run(step).returncode for step in "abc"] == [3, 3, 0]
    assert sender.delivered() == "abc"


@pytest.mark.parametrize("damage", ["", '{"schema_version": "1.', '{"fingerprint": 1}'])
def test_a_damaged_file_is_set_aside(sender, damage):
    sender.during_an_outage("ab")
    sender.files("*.queued")[0].write_text(damage)
    assert "damaged" in complaint(sender.run("c"), 3)
    assert sender.delivered() == "bc" and len(sender.files("*.rejected")) == 1


@pytest.mark.parametrize("ending", [".queued", ".rejected"])
def test_documents_are_dropped_only_beyond_a_gibibyte_and_with_a_word(sender, server, ending):
    sender.during_an_outage("abc")
    oldest = sender.files("*.queued")[0]
    oldest = oldest.rename(oldest.with_suffix(ending))
    os.truncate(oldest, 2**30)
    Receiver(server).fault = lambda step, row: 400 if step == "b" else None
    assert "full at 1024 MiB; dropped the oldest 1\n" in sender.run("z").stderr and not oldest.exists()
    assert sender.delivered() == "cz"


@pytest.mark.parametrize("url", ["/in?node_key={node_id}", "/in?key=gpu-{node_id}"])
def test_nodes_do_not_share_a_queue_where_their_urls_differ(sender, server, url):
    def run(node_id):
        return sender.run(node_id, "--post", server.url + url, "--node-id", node_id).returncode
    server.answers = [503]
    assert [run("a"), run("b"), run("a")] == [3, 0, 0]
    assert [(request.path[-1], request.json["host"]["id"]) for request in server.requests] == [
        ("a", "a"), ("b", "b"), ("a", "a"), ("a", "a")]


def test_a_new_url_tells_once_of_what_waits_for_the_old(sender, server):
    sender.during_an_outage("ab")
    assert complaint(sender.run("c", "--post", server.url + "/new"), 0).endswith("queue-1: 2\n")
    assert silent(sender.run("d", "--post", server.url + "/new")) and len(sender.files("*.queued")) == 2


@pytest.mark.parametrize("content", [None, "", "Bearer hunter2"])
def test_a_broken_token_file_loses_nothing(sender, tmp_path, content):
    token = tmp_path / "token"
    if content is not None:
        token.write_text(content)
    line = complaint(sender.run("a", "--token-file", token, "-o", tmp_path / "node.json"), 3)
    assert str(token) in line and "queued" in line and checked((tmp_path / "node.json").read_text())
    token.write_text("good")
    assert silent(sender.run("b", "--token-file", token)) and sender.delivered() == "ab"


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def test_a_full_disk_loses_nothing_that_was_queued_and_still_sends(sender, server):
    assert silent(sender.run("a", "--if-changed"))
    sender.during_an_outage("b")
    server.answers = [503]
    result = sender.run("x", preexec_fn=no_room)
    assert result.returncode == 3 and "cannot be queued" in result.stderr
    assert "cannot be queued" in complaint(sender.run("c", "--if-changed", preexec_fn=no_room), 0)
    assert silent(sender.run("a", "--if-changed"))
    assert sender.delivered() == "axbca"
    assert [path.name for path in sender.files("*")] == ["delivered", "destination", "last-run"]


def test_a_document_too_large_for_the_disk_is_still_remembered(sender):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))
    assert "cannot be queued" in complaint(sender.run("a", "--if-changed", preexec_fn=little_room), 0)
    assert silent(sender.run("a", "--if-changed")) and sender.delivered() == "a"


def test_an_unusable_state_folder_does_not_stop_the_delivery(sender):
    sender.state.parent.write_text("a file")
    assert "Not a directory" in complaint(sender.run("a"), 0)
    assert sender.delivered() == "a"


def test_runs_side_by_side_send_each_document_once(sender):
    sender.during_an_outage("ab")
    runs = [sender.start(step) for step in "cdefgh"]
    assert [run.wait() for run in runs] == [0] * 6
    assert sender.delivered()[:2] == "ab" and "".join(sorted(sender.delivered())) == "abcdefgh"


def test_a_run_queues_its_document_while_another_is_stuck(sender, server):
    server.answers = [Handler.stall]
    with sender.start("a") as stuck:
        wait_for(lambda: server.requests)
        line = complaint(sender.run("b", "--delivery-timeout", "0.3"), 3)
        stuck.kill()
    assert "another run" in line and "2 documents are queued" in line
    assert silent(sender.run("c")) and sender.delivered() == "abc"


def test_the_config_and_state_of_release_1_0_0_still_deliver(node, server, tmp_path, monkeypatch):
    """The frozen URL names the queue's folder, so the server stands in as the proxy."""
    frozen = shutil.copytree(TESTS / "compatibility" / "1.0.0" / "state", tmp_path / "state")
    config = shutil.copy(TESTS / "compatibility" / "1.0.0" / "config.yaml", tmp_path)
    queued, = frozen.glob("queue-1/*/*.queued")
    document, key, note = json.loads(queued.read_text()), queued.stem[11:], (queued.parent / "delivered").read_text()
    monkeypatch.setenv("http_proxy", server.url)
    assert silent(node.run("push", "--config", config))
    old, new = server.requests
    assert (old.method, old.path, old.headers["X-Site"]) == ("PUT", "http://cmdb.invalid/nodes/gpu001", "north")
    assert (old.json, old.headers["Idempotency-Key"]) == ({"event": document}, key)
    assert new.json["event"]["labels"] == {"rack": "b12"}

    # The frozen note is of this machine, and holds once it is fresh.
    fresh = note.replace(json.loads(note)["delivered_at"], new.json["event"]["collected_at"])
    (queued.parent / "delivered").write_text(fresh)
    assert silent(node.run("push", "--config", config)) and len(server.requests) == 2


def test_a_new_warning_is_sent_at_once_and_heat_is_not(machine, server, tmp_path):
    def send(**answers):
        node = machine("h100", devices={"0000:00:06.0": {"nvml": answers}})
        assert silent(node.run("--post", server.url, "--state-dir", tmp_path / "state", "--if-changed", "--brief"))
        return [json.loads(request.body) for request in server.requests]

    assert len(send()) == 1
    assert len(send(CurrentClocksEventReasons={"pack": "Q", "values": [0x48]})) == 1
    before, after = send(RemappedRows=[0, 1, 1, 0])
    assert [finding["code"] for finding in after["findings"]] == ["row_remap_pending"]
    assert before["fingerprint"] == after["fingerprint"]
    assert len(send(RemappedRows=[0, 1, 1, 0])) == 2


def test_a_note_without_a_digest_is_compared_by_fingerprint(node, server, tmp_path):
    arguments = "--post", server.url, "--state-dir", tmp_path / "state", "--if-changed"
    assert silent(node.run(*arguments))
    (note,) = tmp_path.glob("state/queue-1/*/delivered")
    note.write_text(json.dumps({key: value for key, value in json.loads(note.read_text()).items() if key != "digest"}))
    assert silent(node.run(*arguments)) and len(server.requests) == 1
    assert silent(node.run(*arguments, "--label", "a=b")) and len(server.requests) == 2
