"""gpuinv queue: listing, retrying and dropping documents."""
import json
import shutil

import pytest

from delivery_fixtures import complaint, silent
from machine import TESTS
from receiver import Receiver
from server import Handler, wait_for

pytest_plugins = ["delivery_fixtures"]


def listed(sender, *words):
    result = sender.queue("--json", *words)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["documents"]


@pytest.fixture
def stuck(sender, server):
    """a is set aside, and b and c wait."""
    server.answers = [(422, b"duplicate serial"), (422, b"duplicate serial"), 200, (422, b"duplicate serial")]
    assert [sender.run(step).returncode for step in "az"] == [3, 3]
    server.requests.clear()
    sender.during_an_outage("bc")
    return sender


def test_the_list(stuck, server):
    paths = stuck.files("*.rejected") + stuck.files("*.queued")
    facts = [{"state": "set_aside", "error": "HTTP 422: duplicate serial", "refusals": 3},
             {"state": "waiting", "error": "HTTP 503"}, {"state": "waiting"}]
    documents = listed(stuck)
    assert documents == [{"id": path.stem[11:], "destination": server.url + "/in", "file": str(path), "refusals": 0,
                          "collected_at": json.loads(path.read_text())["collected_at"], "node_id": "gpu001", **more}
                         for path, more in zip(paths, facts)]
    assert [line.split(None, 5) for line in stuck.queue().stdout.splitlines()] == [
        ["ID", "STATE", "COLLECTED", "DESTINATION", "NODE", "ERROR"],
        *([item["id"][:8], item["state"], item["collected_at"], item["destination"], "gpu001", item.get("error", "-")]
          for item in documents)]
    assert listed(stuck, "list", "waiting") == documents[1:]


def test_an_empty_queue_and_a_missing_folder(sender):
    assert "--state-dir" in complaint(sender.queue(), 2) and not sender.state.exists()
    sender.state.mkdir(parents=True)
    assert silent(sender.queue())
    assert silent(sender.run("a")) and silent(sender.queue()) and silent(sender.queue("drop", "all"))
    assert listed(sender) == []


@pytest.mark.parametrize("name, left", [("waiting", "a"), ("set_aside", "bc"), ("all", ""), (1, "ac"), (0, "bc")])
def test_drop(stuck, name, left):
    dropped = listed(stuck, "drop", name if isinstance(name, str) else listed(stuck)[name]["id"][:8])
    assert [item["state"] for item in dropped] == ["dropped"] * (3 - len(left))
    assert stuck.steps("*.rejected") + stuck.steps("*.queued") == left
    assert {path.stem for path in stuck.files("*.tries")} <= {item["id"] for item in listed(stuck)}


def test_a_dropped_document_that_had_arrived_is_undone(sender, server):
    receiver = Receiver(server)
    server.answers = [receiver, receiver.after_storing(Handler.stall)]
    assert silent(sender.run("a", "--if-changed"))
    with sender.start("b") as run:
        wait_for(lambda: receiver.state() == "b")
        meanwhile = sender.queue()
        run.kill()
    assert " waiting " in meanwhile.stdout
    assert len(listed(sender, "drop", "all")) == 1
    assert silent(sender.run("a", "--if-changed")) and receiver.history() == "aba"


def test_a_retried_document_takes_its_old_place(stuck):
    result = stuck.queue("retry", listed(stuck)[0]["id"])
    assert result.returncode == 0 and "waiting" in result.stdout and "the next run" in result.stderr
    assert silent(stuck.run("c")) and stuck.delivered() == "abcc"


def test_the_present_state_follows_a_retried_document(sender, server):
    receiver = Receiver(server)
    server.answers = [400, 400, receiver, 400]
    for step in "ab":
        sender.run(step, "--if-changed")
    assert len(listed(sender, "retry", "set_aside")) == 1
    assert silent(sender.run("b", "--if-changed")) and receiver.history() == "bab"


def test_a_retry_does_not_cost_a_waiting_document_its_key(sender, server):
    receiver = Receiver(server)
    server.answers = [receiver.after_storing(Handler.reset)]
    complaint(sender.run("a", "--if-changed"), 3)
    assert len(listed(sender, "retry", "all")) == 1
    assert silent(sender.run("a", "--if-changed")) and receiver.history() == "a"


@pytest.mark.parametrize("words, status", [(["drop"], 2), (["retry"], 2), (["purge", "all"], 2), (["drop", ""], 1),
                                           (["drop", "ffffffff-f"], 1), (["drop", "*"], 1), (["retry", "a"], 1)])
def test_a_mistake_changes_nothing(stuck, words, status):
    before = listed(stuck)
    assert "gpuinv queue" in complaint(stuck.queue(*words), status) and listed(stuck) == before


def test_the_words_of_a_server_cannot_steer_the_terminal(sender, server):
    server.usual = (409, "no\x1b]0;title\x07\x1b[2J\r\n\x9b31m\u202eway".encode() + b"\xff")
    complaint(sender.run("a"), 3)
    lines = sender.queue().stdout.split("\n")
    assert len(lines) == 3 and "HTTP 409: no" in lines[1] and lines[1].isprintable()
    assert listed(sender)[0]["refusals"] == 1


def test_damage_and_strangers_in_the_folder(stuck):
    stuck.files("*.queued")[0].write_text("{")
    for note in stuck.files("*.tries"):
        note.write_text('{"refusals": -1, "error": [')
    (stuck.state / "queue-1" / "README").write_text("not a queue")
    assert ["collected_at" in item for item in listed(stuck)] == [True, False, True]
    assert len(listed(stuck, "drop", "all")) == 3


def test_every_destination_is_listed_without_its_secrets(sender, server):
    for path in "/one?token=hunter2", "/two":
        server.answers = [503]
        sender.run("a", "--post", server.url.replace("//", "//u:hunter2@") + path)
    assert sorted(item["destination"] for item in listed(sender)) == [server.url + "/one", server.url + "/two"]


def test_the_config_and_state_of_release_1_0_0(gpuinv, tmp_path):
    state = shutil.copytree(TESTS / "compatibility" / "1.0.0" / "state", tmp_path / "state")
    config = shutil.copy(TESTS / "compatibility" / "1.0.0" / "config.yaml", tmp_path)
    before = {path: path.read_bytes() for path in state.rglob("*") if path.is_file()}
    row = gpuinv("queue", "--config", config).stdout.splitlines()[1].split()
    assert (row[0], row[1], row[3]) == ("3f47e7f4", "waiting", "http://cmdb.invalid/nodes/gpu001")
    assert before == {path: path.read_bytes() for path in state.rglob("*") if path.is_file()}
    assert gpuinv("queue", "drop", "3f47e7f4", "--config", config).returncode == 0
    assert silent(gpuinv("queue", "--config", config))
