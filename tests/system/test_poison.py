"""A document that the server will not take holds nothing back for good, and an outage is not taken for one."""
import pytest

from delivery_fixtures import complaint, silent
from needs import need_tool
from receiver import Receiver, rows
from server import Handler

pytest_plugins = ["delivery_fixtures"]


@pytest.fixture
def receiver(server):
    return Receiver(server)


def refusing(steps, answer):
    return lambda step, row: answer if step in steps else None


@pytest.mark.parametrize("answer, runs", [(409, 3), (500, 3), (403, 3), (504, 3), (Handler.reset, 6)])
def test_the_present_state_gets_past(sender, receiver, answer, runs):
    receiver.fault = refusing("a", answer)
    lines = [complaint(sender.run(step, "--if-changed"), 3) for step in "a" + "b" * (runs - 2)]
    assert all("gpuinv queue" in line for line in lines) and not receiver.stored
    line = complaint(sender.run("b", "--if-changed"), 3)
    assert "set aside" in line and "gpuinv queue" in line
    assert (receiver.state(), sender.steps("*.rejected"), sender.steps("*.queued")) == ("b", "a", "")
    history = receiver.history()
    assert silent(sender.run("b", "--if-changed")) and receiver.history() == history


def test_what_follows_a_plain_refusal_arrives_once_and_in_order(sender, receiver):
    sender.during_an_outage("abcd")
    receiver.fault = refusing("a", 409)
    assert [sender.run("d").returncode for _ in range(4)] == [3, 3, 3, 0]
    assert receiver.history() == "bcddd"


def test_several_poisoned_documents_with_a_good_one_between(sender, receiver):
    sender.during_an_outage("abcde")
    receiver.fault = refusing("abd", 409)
    assert [sender.run("e").returncode for _ in range(3)] == [3, 3, 3]
    assert (receiver.history(), sender.steps("*.rejected")) == ("ecee", "abd")


def test_a_poisoned_document_of_an_unchanged_node_is_not_the_only_one_tried(sender, server):
    def refuse_the_first_key(handler):
        is_first = handler.headers["Idempotency-Key"] == server.requests[0].headers["Idempotency-Key"]
        handler.answer(500 if is_first else 200)
    server.usual = refuse_the_first_key
    assert [sender.run("a", "--if-changed").returncode for _ in range(5)] == [3, 3, 3, 3, 0]
    assert set(sender.delivered()) == {"a"}


def test_a_document_that_hangs_the_server_leaves_time_for_the_next(sender, receiver):
    receiver.fault = refusing("a", Handler.reset)
    assert [sender.run(step).returncode for step in "aaaaaa"] == [3] * 6
    receiver.fault = refusing("a", Handler.stall)
    for seconds in "1", "4", "16", "64":
        if not receiver.stored:
            sender.run("b", "--delivery-timeout", seconds)
    assert receiver.state() == "b"


@pytest.mark.parametrize("answer", [500, 502, 503, 429, 401, 404, Handler.reset])
def test_a_long_outage_loses_nothing_and_keeps_the_order(sender, receiver, answer):
    receiver.fault = lambda step, row: answer
    assert [sender.run(step).returncode for step in "abcdefgh"] == [3] * 8
    receiver.fault = lambda step, row: None
    assert silent(sender.run("i")) and receiver.history() == "abcdefghi"


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_sent_nothing_out_of_turn(sender, receiver, status):
    receiver.fault = refusing("a", status)
    assert [sender.run(step).returncode for step in "abcdefg"] == [3] * 7 and not receiver.stored


def test_a_server_that_comes_back_during_the_probe_ends_with_the_present_state(sender, server, receiver):
    server.answers = [500] * 3
    assert [sender.run(step).returncode for step in "abb"] == [3, 3, 0]
    assert receiver.history() == "babb" and not sender.files("*.rejected")


def test_a_server_that_flaps_has_nothing_set_aside(sender, server, receiver):
    sender.during_an_outage("abc")
    server.answers = [500, 500, 500, 500, receiver, receiver, 500]
    assert [sender.run("c").returncode for _ in range(4)] == [3, 3, 3, 0]
    assert receiver.history() == "cabcc" and not sender.files("*.rejected")


@pytest.mark.parametrize("answer, more", [(500, []), ((200, b"no"), ["--accept", '. == ""'])])
def test_a_document_that_is_stored_and_refused_does_not_have_the_last_word(sender, server, answer, more):
    """This server knows nothing of keys."""
    need_tool("jq")
    server.usual = lambda handler: handler.give(answer if handler.got.json["labels"]["step"] == "a" else 200)
    assert [sender.run(step, *more).returncode for step in "abb"] == [3, 3, 3]
    assert server.requests[-1].json["labels"]["step"] == "b" and sender.steps("*.rejected") == "a"


def test_a_probe_whose_answer_is_lost_is_not_taken_for_a_repeat_later(sender, server, receiver):
    server.answers = [409, 409, 409, receiver.after_storing(Handler.reset), 409]
    assert [sender.run(step, "--if-changed").returncode for step in "abbb"] == [3, 3, 3, 0]
    assert receiver.history() == "babb"


def test_a_probe_that_half_arrives_is_sent_whole_later(sender, server, receiver):
    sender.transform(rows(3))
    server.answers = [*[409] * 9, receiver, 503, 503]
    assert [sender.run(step, "--if-changed").returncode for step in "abbb"] == [3, 3, 3, 0]
    assert receiver.history() == "baaabbbbbb"


def test_a_document_that_makes_no_request_does_not_prove_the_server_well(sender, receiver):
    sender.transform('select(.labels.step != "b")')
    receiver.fault = lambda step, row: 500
    assert [sender.run(step).returncode for step in "abbb"] == [3] * 4
    assert (sender.steps("*.queued"), sender.steps("*.rejected")) == ("abb", "")


def test_a_document_that_is_replaced_during_its_probe_leaves_later_ones_their_turns(sender, server, receiver):
    def replace_it(handler):
        sender.run("b", "--token-file", "/nonexistent")
        receiver(handler)
    server.answers = [409, 409, 409, replace_it, 409, 500]
    assert [sender.run(step).returncode for step in "abb"] == [3, 3, 3]
    assert (sender.steps("*.queued"), sender.steps("*.rejected")) == ("b", "a")


def test_a_program_that_fails_on_one_document_holds_back_no_other(sender, receiver):
    sender.transform('if .labels.step == "a" then error("no such thing") else . end')
    lines = [complaint(sender.run(step), 3) for step in "abb"]
    assert "no such thing" in lines[-1] and (receiver.history(), sender.steps("*.rejected")) == ("bb", "a")
