"""--transform: the requests that a jq program makes of a document."""
import json
import uuid

import pytest

from delivery_fixtures import Sender, complaint, silent
from needs import need_tool
from receiver import Receiver, rows

pytest_plugins = ["delivery_fixtures"]
ROW_PER_GPU = ".host.id as $node | .gpus[] | {node: $node, slot: .id, model, serial, memory_bytes}"


def keys(requests):
    return [request.headers["Idempotency-Key"] for request in requests]


@pytest.fixture
def eight(machine, server, tmp_path):
    sender = Sender(machine("hgx-h100"), server, tmp_path / "state")
    sender.transform(ROW_PER_GPU)
    return sender


def test_each_value_is_a_request_with_a_key_of_its_own(eight, server, tmp_path):
    assert silent(eight.run("a", "--method", "patch", "-o", tmp_path / "node.json"))
    gpus = json.loads((tmp_path / "node.json").read_text())["gpus"]
    assert server.accepted() == [{"node": "gpu001", "slot": gpu["id"], "model": gpu["model"], "serial": gpu["serial"],
                                  "memory_bytes": gpu["memory_bytes"]} for gpu in gpus]
    assert {(request.method, request.headers["Content-Type"]) for request in server.requests} == {
        ("PATCH", "application/json")}
    assert silent(eight.run("a")) and len({uuid.UUID(key) for key in keys(server.requests)}) == 16


@pytest.mark.parametrize("status", [400, 409, 500, 503])
def test_when_the_third_of_eight_fails_the_document_stays_queued(eight, server, status):
    server.answers = [200, 200, status]
    line = complaint(eight.run("a", "--if-changed"), 3)
    sent = 3 if status == 503 else 8
    assert f"request 3 of 8: HTTP {status}" in line and len(server.requests) == sent and eight.steps("*.queued") == "a"
    assert silent(eight.run("a", "--if-changed")) and silent(eight.run("a", "--if-changed"))
    assert len(server.requests) == sent + 8 and keys(server.requests[:3]) == keys(server.requests[sent:][:3])


def test_a_retry_repeats_only_its_own_request(sender, server):
    sender.transform(rows(3))
    server.answers = [200, 503]
    assert silent(sender.run("a", "--retries", "1"))
    assert [request.json["row"] for request in server.requests] == [0, 1, 1, 2] and len(set(keys(server.requests))) == 3


def test_any_json_value_is_a_body_and_is_wrapped_and_compressed_by_itself(sender, server):
    sender.transform('1, 1, "two\\nlines é", null, [{}]')
    assert silent(sender.run("a")) and silent(sender.run("a", "--envelope", "event", "--gzip"))
    values = [1, 1, "two\nlines é", None, [{}]]
    assert server.accepted() == values + [{"event": value} for value in values]
    assert len(set(keys(server.requests))) == 10 and server.requests[-1].headers["Content-Encoding"] == "gzip"


def test_a_program_that_prints_nothing_sends_nothing(sender, server):
    sender.transform(ROW_PER_GPU)
    assert silent(sender.run("a")) and not server.requests and not sender.files("*.queued")


@pytest.mark.parametrize("broken, message", [("{labels", "syntax error"), (".labels.step.x", "Cannot index"),
                                             ("{labels, row: 9}", "HTTP 422")])
def test_a_mended_program_applies_to_what_waits(sender, server, broken, message):
    receiver = Receiver(server)
    receiver.fault = lambda step, row: 422 if row == 9 else None
    sender.transform(broken)
    assert all(message in complaint(sender.run(step), 3) for step in "abcd")
    refused = keys(server.requests)
    sender.transform(rows(2))
    assert silent(sender.run("e")) and receiver.history() == "aabbccddee" and not receiver.keys & set(refused)


def test_a_dry_run_counts_or_shows_the_bodies(sender, server):
    sender.transform(rows(2))
    plan = f"POST the document as 2 requests to {server.url}/in"
    assert sender.run("a", "--dry-run").stdout == plan + "\n"
    result = sender.run("a", "--dry-run", "--show-bodies", "--envelope", "e", "--gzip")
    assert not server.requests and not sender.state.exists()
    assert silent(sender.run("a", "--envelope", "e"))
    assert result.stdout == plan + "\n" + "".join(request.body.decode() for request in server.requests)


def test_a_dry_run_shows_the_document_or_the_mistake(sender):
    assert json.loads(sender.run("a", "--dry-run", "--show-bodies").stdout.splitlines()[1])["labels"] == {"step": "a"}
    sender.transform(".labels.step.x")
    assert "Cannot index" in complaint(sender.run("a", "--dry-run"), 2)


def test_a_saved_document_is_transformed(sender, node, gpuinv, server, tmp_path):
    assert silent(node.run("--label", "step=saved", "-o", tmp_path / "saved.json"))
    sender.transform(".labels")
    assert silent(gpuinv("--from", tmp_path / "saved.json", *sender.arguments))
    assert server.accepted() == [{"step": "saved"}]


def test_the_config_names_a_program_beside_itself_which_includes_another(node, server, tmp_path):
    need_tool("jq")
    (tmp_path / "names.jq").write_text("def name: .host.id;")
    (tmp_path / "rows.jq").write_text('include "names"; {node: name}')
    (tmp_path / "config.yaml").write_text(f'post: {server.url}\nmethod: PATCH\ntransform: rows.jq\naccept: . == "OK"\n')
    server.answers = [(200, b"OK")]
    assert [node.run("push", "--config", tmp_path / "config.yaml", cwd="/").returncode for _ in range(2)] == [0, 3]
    assert (server.requests[0].method, server.requests[0].json) == ("PATCH", {"node": "gpu001"})


@pytest.mark.parametrize("more, message", [(["--yaml"], "makes JSON"), (["--show-bodies"], "needs --dry-run")])
def test_options_that_do_not_go_together(sender, more, message):
    sender.transform(".")
    assert message in complaint(sender.run("a", *more), 2)
