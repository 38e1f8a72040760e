"""What a 2xx answer must say to count: the warning, and --accept."""
import json

import pytest

from delivery_fixtures import complaint, silent
from needs import need_tool
from receiver import rows

pytest_plugins = ["delivery_fixtures"]
LOGIN = b'<!DOCTYPE html>\n<html><body><form action="/login">Sign in</form></body></html>'
IS_OK = '.status == "ok"'


@pytest.fixture
def accept():
    need_tool("jq")
    return lambda text=IS_OK: ["--accept", text]


@pytest.mark.parametrize("body", [b"", b"OK", b"ok\n", b'{"status": "ok", "error": null, "errors": []}', b"[1]",
                                  b'{"errors": false}', b'<?xml version="1.0"?><ok/>', b"\xff\0"])
def test_a_harmless_answer_counts_without_a_word(sender, server, body):
    server.usual = (200, body)
    assert silent(sender.run("a")) and sender.delivered() == "a"


def test_many_requests_give_one_warning(sender, server):
    server.usual = (200, b'{"status": "FAILED"}')
    sender.transform(rows(3))
    assert "like an error" in complaint(sender.run("a"), 0) and len(server.requests) == 3


@pytest.mark.parametrize("body", [LOGIN, b'{"status":"error"}', b"", b"null", b'{"status": "ok"'])
def test_a_refused_answer_keeps_the_document_and_if_changed_does_not_fall_silent(sender, server, accept, body):
    server.answers, server.usual = [(200, body)], (200, b'{"status": "ok"}')
    line = complaint(sender.run("a", "--if-changed", "--retries", "3", *accept()), 3)
    assert "HTTP 200, but --accept" in line and "1 document is queued" in line
    assert silent(sender.run("a", "--if-changed", *accept())) and silent(sender.run("a", "--if-changed", *accept()))
    refused, taken = server.requests
    assert (refused.body, refused.headers["Idempotency-Key"]) == (taken.body, taken.headers["Idempotency-Key"])


@pytest.mark.parametrize("text, body, status", [
    ('. == "OK"', b" OK\r\n", 0), ('. == ""', b"", 0), ('test("Thanks")', b"<html>Thanks</html>", 0),
    (IS_OK, b'\xef\xbb\xbf{"status": "ok"}\r\n', 0), (".id", b'{"id": 0}', 0), (".id", b"{}", 3),
    (".[].ok", b'[{"ok": true}, {"ok": true}]', 0), (".[].ok", b'[{"ok": false}, {"ok": true}]', 3),
    (".[].ok", b"[]", 3), ('true, error("no")', b"{}", 3), ('-.n < 0', b'{"n": 1}', 0),
    ('.status', b'{"status": "false"}', 0), ('startswith("bad")', b"bad \xff byte", 0),
    (IS_OK, b'{"status": "ok"}\0{"status": "error"}', 3)])
def test_every_value_of_the_filter_must_be_true(node, server, accept, text, body, status):
    server.usual = (201, body)
    result = node.run("--post", server.url, *accept(text))
    assert "HTTP 201, but" in complaint(result, 3) if status else silent(result)


@pytest.mark.parametrize("mebibytes, status", [(1, 0), (5, 3)])
def test_a_long_answer_is_judged_whole_or_not_at_all(node, server, accept, mebibytes, status):
    server.usual = (200, json.dumps({"echo": "x" * (mebibytes << 20), "status": "ok"}).encode())
    result = node.run("--post", server.url, *accept())
    assert "too long for --accept" in complaint(result, 3) if status else silent(result)


def test_the_filter_does_not_make_a_refusal_good(node, server, accept):
    server.usual = (403, b'{"status": "ok"}')
    assert "HTTP 403" in complaint(node.run("--post", server.url, *accept()), 3)


@pytest.mark.parametrize("text", [".status ==", "nonesuch", "", " ", "# .ok"])
def test_a_bad_filter_is_found_before_anything_is_sent(node, server, accept, text):
    assert "--accept" in complaint(node.run("--post", server.url, *accept(text)), 2) and not server.requests
