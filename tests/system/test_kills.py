"""Runs that are killed, alone and among outages. A seed fixes each history, but not where a timed kill lands."""
import itertools
import json
import random
import subprocess
import threading

import pytest

from delivery_fixtures import silent
from receiver import Receiver, rows
from server import Handler, wait_for

pytest_plugins = ["delivery_fixtures"]
STORMS = [pytest.param(1, 0, marks=pytest.mark.slow), pytest.param(2, 0, marks=pytest.mark.slow), (3, 3)]


@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.parametrize("step, more, history", [("a", ["--if-changed"], "a"), ("a", [], "aa"),
                                                 ("b", ["--if-changed"], "ab"), ("b", [], "ab")])
def test_a_run_killed_while_it_sends_is_finished_under_the_same_key(sender, server, count, step, more, history):
    receiver = Receiver(server)
    if count:
        sender.transform(rows(count))
    server.answers = [receiver] * (count // 2) + [receiver.after_storing(Handler.stall)]
    with sender.start("a", *more) as run:
        wait_for(lambda: len(receiver.stored) > count // 2)
        run.kill()
    first = server.requests[0]
    # Two runs in one second could otherwise make the very same document.
    assert silent(sender.run(step, *more, "--brief"))
    again = server.requests[count // 2 + 1]
    assert (again.body, again.headers["Idempotency-Key"]) == (first.body, first.headers["Idempotency-Key"])
    assert receiver.history() == "".join(step * (count or 1) for step in history)
    assert [path.name for path in sender.files("*")] == ["delivered", "destination", "last-run"]


def test_a_saved_document_that_is_handed_in_again_keeps_its_key(sender, server, node, gpuinv, tmp_path):
    receiver = Receiver(server)
    assert silent(node.run("--label", "step=a", "-o", tmp_path / "a.json"))
    server.answers = [receiver.after_storing(Handler.reset)]
    assert [gpuinv("--from", tmp_path / "a.json", *sender.arguments).returncode for _ in range(2)] == [3, 0]
    assert receiver.history() == "a"


def test_lost_answers_do_not_make_the_queue_grow(sender, server):
    server.usual = Handler.reset
    assert [sender.run("a").returncode for _ in range(8)] == [3] * 8
    assert sender.steps("*.queued") == "aa"


class Storm:
    """Runs the node while the server fails and kills it, as a seed decides."""

    def __init__(self, sender, seed, count):
        self.sender, self.random, self.count = sender, random.Random(seed), count or 1
        self.receiver = Receiver(sender.server)
        self.run, self.started = None, threading.Event()
        if count:
            sender.transform(rows(count))

    def kill(self, handler):
        self.started.wait()
        self.run.kill()
        self.run.wait()
        handler.close_connection = True

    def blow(self, step, faults, *more, may_kill_anywhere=False):
        """The exit status of a run in which one of the faults begins at some request."""
        fault = self.random.choice(faults)
        before, delay = self.random.randrange(2 * self.count), self.random.uniform(0, 0.05 * self.count)
        requests = itertools.count()
        self.receiver.fault = lambda step, row: fault if next(requests) >= before else None
        self.started.clear()
        self.run = self.sender.start(step, *more, stderr=subprocess.DEVNULL)
        self.started.set()
        try:
            return self.run.wait(delay if may_kill_anywhere and not fault else 120)
        except subprocess.TimeoutExpired:
            self.run.kill()
            return self.run.wait()

    def calm(self, step, *more):
        self.receiver.fault = lambda step, row: None
        return self.sender.run(step, *more)


def steps_in(sender, pattern):
    return {json.loads(path.read_text())["labels"]["step"] for path in sender.files(pattern)}


@pytest.mark.parametrize("seed, count", STORMS)
def test_kills_and_outages_keep_every_queued_document_its_place_and_its_keys(sender, seed, count):
    storm = Storm(sender, seed, count)
    receiver, queued = storm.receiver, set()
    faults = [None, None, 503, 429, storm.kill, receiver.after_storing(storm.kill), receiver.after_storing(503)]
    for step in range(30):
        storm.blow(f"{step:02}", faults, may_kill_anywhere=True)
        queued |= steps_in(sender, "*.queued")
    assert silent(storm.calm("30"))
    steps = {step for step, _ in receiver.stored}
    # A request that went again under another key would be stored twice.
    assert receiver.stored == [(step, row) for step in sorted(steps) for row in range(storm.count)]
    assert queued and queued <= steps and receiver.state() == "30" * storm.count
    assert [path.name for path in sender.files("*")] == ["delivered", "destination", "last-run"]


@pytest.mark.parametrize("seed, count", STORMS)
@pytest.mark.slow
def test_after_any_history_a_run_that_succeeds_leaves_the_present_state(sender, seed, count):
    storm = Storm(sender, seed, count)
    receiver = storm.receiver
    faults = [None, 409, 409, 400, 500, 503, Handler.reset, storm.kill,
              *map(receiver.after_storing, [500, 504, Handler.reset, storm.kill])]
    for _ in range(40):
        step = storm.random.choice("aabc")
        if storm.blow(step, faults, "--if-changed") == 0:
            assert receiver.state() == step * storm.count
        if storm.random.random() < 0.2:
            assert sender.queue("retry", "all").returncode == 0
    assert silent(storm.calm("a", "--if-changed")) and receiver.state() == "a" * storm.count
