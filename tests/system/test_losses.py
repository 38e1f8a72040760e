"""Under the README's own settings, no ordinary mishap loses a change or hides the present state."""
import gzip
import json
import random
import shutil
import stat
import subprocess

import pytest

import documents
from delivery_fixtures import complaint, silent, without_machine
from receiver import Receiver, rows
from server import Handler, wait_for
from validate import checked

pytest_plugins = ["delivery_fixtures"]
LOGIN = (200, b"<!DOCTYPE html><html><form>Sign in</form></html>")
DENIAL = (200, b'{"success":false}')


@pytest.mark.parametrize("answer", [
    LOGIN, (200, b"\xef\xbb\xbf\r\n<HTML>OK</HTML>"), DENIAL,
    (200, b'[{"ok":true},{"ok":false}]'), (201, b'{"errors":true}'), (200, b'{"error":{"code":1}}'),
    (200, b'{"errors":["no"]}'), (200, b'{"status":"error"}'), (201, b'{"result":[{"status":"error"}]}'), 400, 422])
def test_an_answer_that_every_document_gets_costs_none(sender, server, answer):
    sender.during_an_outage("abc", "--if-changed")
    server.usual = answer
    assert "4 documents are queued" in complaint(sender.run("a", "--if-changed"), 3)
    assert sender.steps("*.queued") == "abca"
    receiver = Receiver(server)
    assert silent(sender.run("a", "--if-changed")) and receiver.history().startswith("abca")


@pytest.mark.parametrize("answer, warns", [
    ((200, b'{"errors":false,"error":null}'), False), ((200, b'{"errors":[],"error":""}'), False),
    ((201, b"<html>Created</html>"), False), ((200, b"error"), False), ((200, b'{"code":24}'), False),
    ((200, b'{"error":"text"}'), True), ((200, b'{"status":"failed"}'), True), ((207, b""), True),
    ((200, b'{"rejected":2}'), True)])
def test_answers_that_are_taken(sender, server, answer, warns):
    server.usual = answer
    result = sender.run("a")
    assert (result.returncode, bool(result.stderr), sender.steps("*.queued")) == (0, warns, "")


def test_a_refused_row_holds_back_no_other(sender, server):
    receiver = Receiver(server)
    receiver.fault = lambda step, row: (422, b"bad serial") if row == 1 else None
    sender.transform(rows(4))
    for step in "ab":
        result = sender.run(step, "--if-changed")
        assert result.returncode == 3 and "request 2 of 4: HTTP 422" in result.stderr
        assert receiver.state() == step * 3
    assert sender.queue().stdout.count("bad serial") == 2


def test_a_changed_program_or_format_sends_again(sender, server):
    sender.transform(".gpsu[]?")
    assert silent(sender.run("a", "--if-changed")) and not server.requests
    sender.transform("{labels}")
    assert silent(sender.run("a", "--if-changed")) and silent(sender.run("a", "--if-changed"))
    assert len(server.requests) == 1
    assert silent(sender.run("a", "--if-changed", "--gzip")) and len(server.requests) == 2
    assert silent(sender.run("a", "--if-changed", "--gzip", "--brief")) and len(server.requests) == 3


def test_a_proxy_that_refuses_the_tunnel_is_an_outage(sender, server, monkeypatch):
    monkeypatch.setattr(Handler, "do_CONNECT", lambda handler: handler.send_error(403), raising=False)
    monkeypatch.setenv("https_proxy", server.url)
    complaint(sender.run("a", "--post", "https://127.0.0.1:1/in"), 3)
    assert [each["refusals"] for each in json.loads(sender.queue("--json").stdout)["documents"]] == [0]


def test_a_name_in_gz_is_compressed(node, tmp_path):
    assert silent(node.run("-o", tmp_path / "node.json.gz"))
    assert checked(gzip.decompress((tmp_path / "node.json.gz").read_bytes()).decode())


def test_others_can_read_no_document_in_the_state_folder(node, tmp_path):
    for _ in range(2):
        assert silent(node.run("push", "-o", tmp_path / "s/node.json", "--state-dir", tmp_path / "s", umask=0o022))
        assert not (tmp_path / "s/node.json").stat().st_mode & stat.S_IROTH
        (tmp_path / "s/node.json").chmod(0o644)


class Site:
    """A node whose saved documents go to a receiver and to an archive, at the hours that its clock shows."""

    def __init__(self, server, folder):
        self.server, self.folder, self.archive = server, folder, folder / "archive"
        self.archive.mkdir()

    def start(self, step, hour, *more):
        document = documents.node(changes={
            "labels": {"step": step}, "fingerprint": f"sha256:{step.encode().hex():0>64}",
            "collected_at": f"2026-01-{1 + hour // 24:02}T{hour % 24:02}:00:00Z"})
        return subprocess.Popen(without_machine(
            "--from", documents.save(self.folder / f"{step}-{hour}.json", document), "--if-changed", "--retries=0",
            "--post", self.server.url, "--state-dir", self.folder / "state",
            "-o", self.archive / "{node_id}/{collected_at}.json", *more), stderr=subprocess.DEVNULL)

    def run(self, step, hour, *more):
        return self.start(step, hour, *more).wait(120)

    def stored(self):
        return [json.loads(path.read_text()) for path in sorted(self.archive.glob("*/*.json"))]


@pytest.fixture
def site(server, tmp_path):
    return Site(server, tmp_path)


def hour_of(document):
    return (int(document["collected_at"][8:10]) - 1) * 24 + int(document["collected_at"][11:13])


def dated(found):
    return [(document["labels"]["step"], hour_of(document)) for document in found]


def test_a_change_during_an_outage_keeps_its_first_date(site, server):
    server.usual = 503
    site.archive.rmdir()
    assert [site.run("ab"[hour > 1], hour) for hour in range(8)] == [3] * 8
    server.usual = 200
    site.archive.mkdir()
    assert site.run("b", 8) == 0
    assert dated(server.accepted()) == dated(site.stored()) == [("a", 0), ("a", 1), ("b", 2), ("b", 8)]


@pytest.mark.slow
def test_the_queue_holds_more_than_a_hundred_changes(site, server):
    server.usual = 503
    assert {site.run(str(hour), hour) for hour in range(105)} == {3}
    assert len(list(site.folder.glob("state/queue-1/*/*.queued"))) == 105


def test_after_a_fast_clock_the_present_state_ends_up_the_newest(site, server):
    assert [site.run(*run) for run in [("a", 0), ("c", 9), *(("b", hour) for hour in range(2, 13))]] == [0] * 13
    assert dated(site.stored())[-1] == max(dated(server.accepted()), key=lambda each: each[1]) == ("b", 10)


def test_a_slow_run_does_not_hide_the_return_to_its_state(site, server):
    server.answers = [Handler.stall]
    slow = site.start("a", 0)
    wait_for(lambda: server.requests)
    assert site.run("b", 1, "--delivery-timeout=1") == 3
    server.released.set()
    slow.wait(120)
    assert site.run("a", 2) == 0 and dated(site.stored())[-1] == ("a", 2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_after_any_mishaps_each_change_has_its_first_date_and_the_last_is_the_newest(site, server, seed):
    chance, receiver = random.Random(seed), Receiver(server)
    program = site.folder / "rows.jq"
    program.write_text("{labels, collected_at, row: range(3)}")
    more, away = ("--transform", program), site.folder / "unmounted"
    changes, step, run = [], None, None

    def kill(handler):
        wait_for(lambda: run).kill()
        handler.close_connection = True

    for hour in range(30):
        fault = chance.choice([None, None, 503, LOGIN, DENIAL, 400, Handler.reset, kill, receiver.after_storing(kill)])
        receiver.fault = lambda _, row: 422 if row == 1 and seed == 3 else fault
        if chance.random() < 0.4 or not step:
            step = f"s{hour}"
            changes.append((step, hour))
        if is_down := chance.random() < 0.2:
            shutil.move(site.archive, away)
        run = None
        run = site.start(step, hour, *more)
        others = [site.start(step, hour, *more) for _ in range(chance.random() < 0.3)]
        if [each.wait(120) for each in [run, *others]][0] < 0:
            receiver.fault = lambda _, row: 503
            site.run(step, hour, *more)
        if is_down:
            shutil.move(away, site.archive)
        if chance.random() < 0.1 and hour < 20:
            receiver.fault = lambda _, row: 503
            site.run(step, hour + 8, *more)
    receiver.fault = lambda _, row: 422 if row == 1 and seed == 3 else None
    assert site.run(step, 30, *more) == 3 * (seed == 3)
    assert receiver.state() == step * (2 if seed == 3 else 3) and dated(site.stored())[-1][0] == step
    for row in 0, 2:
        assert set(changes) <= set(dated(each for each in server.accepted() if each["row"] == row))
    assert set(changes) <= set(dated(site.stored()))
