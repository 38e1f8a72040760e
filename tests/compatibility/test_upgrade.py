"""A node is upgraded, or taken back to release 1.0.0, and keeps its config and its state folder."""
import json
import shutil
import subprocess

import pytest

import release
from delivery_fixtures import complaint, silent
from machine import TESTS

pytest_plugins = ["delivery_fixtures"]


@pytest.fixture(params=["upgrade", "downgrade"])
def releases(request, machine, server, tmp_path, monkeypatch):
    """Two functions that push with 1.0's config: by the release that was installed first, and by the other."""
    config = shutil.copy(TESTS / "compatibility/1.0.0/config.yaml", tmp_path)
    # The config's URL is frozen, so the server stands in as the proxy.
    monkeypatch.setenv("http_proxy", server.url)

    def pusher(is_1_0):
        def push(case, *more):
            node = machine(case)
            command = node.wrap(release.program(), "gpuinv-1.0") if is_1_0 else node.command
            return subprocess.run([command, "push", "--config", config, *more], capture_output=True, text=True,
                                  timeout=120)
        return push
    return pusher(request.param == "upgrade"), pusher(request.param == "downgrade")


@pytest.fixture
def equals_kept(request):
    """Of equal documents in a row, by the second release: 1.0 keeps the newest, and today's the first as well."""
    return 2 if request.node.callspec.params["releases"] == "upgrade" else 1


def uuids(server):
    return [body["event"]["gpus"][0]["uuid"][:12] for body in server.accepted()]


def test_the_config_makes_the_same_request(releases, server, tmp_path):
    for push in releases:
        assert silent(push("h100"))
        shutil.rmtree(tmp_path / "state")
    names = "X-Site", "Content-Type", "Content-Encoding"
    one, other = ({"method": request.method, "url": request.path, "headers": [request.headers[name] for name in names],
                   **release.declared(request.json["event"], release.validators()["1.0.0"].schema),
                   **dict.fromkeys(["schema_version", "generator", "collected_at"])}
                  for request in server.requests)
    assert one == other


def test_what_was_delivered_is_not_sent_again(releases, server):
    first, second = releases
    assert silent(first("h100")) and silent(second("h100"))
    assert uuids(server) == ["GPU-3f1c9a52"]
    assert silent(second("card-swapped")) and silent(first("card-swapped"))
    assert uuids(server) == ["GPU-3f1c9a52", "GPU-11111111"]


def test_what_was_queued_arrives_whole_and_in_order(releases, equals_kept, server, tmp_path):
    first, second = releases
    server.usual = 503
    assert "1 document is queued" in complaint(first("h100"), 3)
    queued, = tmp_path.glob("state/queue-1/*/*.queued")
    document = json.loads(queued.read_text())
    assert "2 documents are queued" in complaint(second("card-swapped"), 3)
    server.usual = 200
    assert silent(second("card-swapped"))
    assert uuids(server) == ["GPU-3f1c9a52", *["GPU-11111111"] * equals_kept]
    refused, accepted = server.requests[0], server.requests[-1 - equals_kept]
    assert accepted.json == {"event": document}
    assert accepted.headers["Idempotency-Key"] == refused.headers["Idempotency-Key"]
    assert list(tmp_path.glob("state/queue-1/*/*.queued")) == []


def test_an_unchanged_node_does_not_fill_the_queue(releases, equals_kept, server, tmp_path):
    first, second = releases
    server.usual = 503
    for push in first, second, second:
        assert "queued" in complaint(push("h100"), 3)
    assert len(list(tmp_path.glob("state/queue-1/*/*.queued"))) == equals_kept


def test_a_queue_that_was_named_without_a_plain_parameter_is_taken_over(sender, server):
    url = ["--post", server.url + "/{node_id}?keyspace=prod&token=hunter2"]
    old = sender.node.wrap(release.program(), "gpuinv-1.0")
    server.answers = [503, 503]
    assert [subprocess.run([old, *sender.words(step, *url)], timeout=120).returncode for step in "ab"] == [3, 3]
    assert silent(sender.run("c", *url)) and sender.delivered() == "abc"
    assert server.requests[0].headers["Idempotency-Key"] == server.requests[2].headers["Idempotency-Key"]
