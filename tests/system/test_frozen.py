"""What release 1.1.0 stored, in tests/compatibility/1.1.0, opens whole."""
import gzip
import json
import shutil
from pathlib import Path

import pytest

from delivery_fixtures import silent
from machine import TESTS
from needs import need_tool
from validate import checked

pytest_plugins = ["delivery_fixtures"]
FROZEN = TESTS / "compatibility/1.1.0"
DOCUMENT = FROZEN / "hgx-h100-with-nics.json.gz"
DELIVERED, SET_ASIDE, WAITING = "1650000000001", "1650000000002", "1650000000003"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "stored")


@pytest.fixture
def push(stored, machine, server, monkeypatch):
    """Pushes a node with this card, and returns the serial numbers that the server has had so far."""
    need_tool("jq")
    # The config's URL is frozen, so the server stands in as the proxy.
    monkeypatch.setenv("http_proxy", server.url)
    server.usual = 200, b'{"status": "ok"}'
    # The frozen baseline has no profile for this kind of node, and that finding would be news.
    (stored / "any.yaml").write_text("baseline: 1\nprofiles: [{name: every-node, expect: {gpus: {count: 1}}}]\n")

    def run(serial):
        node = machine("h100", devices={"0000:00:06.0": {"serial": serial}})
        assert silent(node.run("push", "--config", stored / "config.yaml", "--baseline", stored / "any.yaml"))
        return [body["serial"] for body in server.accepted()]
    return run


def test_the_document_is_valid_and_read_whole(gpuinv):
    document = checked(gzip.decompress(DOCUMENT.read_bytes()).decode())
    assert json.loads(gpuinv("--from", DOCUMENT, "--json").stdout) == document


def test_its_node_is_unchanged_under_its_baseline(machine):
    arguments = "--label", "rack=b12", "--baseline", FROZEN / "baseline.yaml"
    now = json.loads(machine("hgx-h100-with-nics").run("--json", *arguments).stdout)
    then = json.loads(gzip.decompress(DOCUMENT.read_bytes()))
    assert [now[key] for key in ("fingerprint", "digest", "findings")] == [
        then[key] for key in ("fingerprint", "digest", "findings")]
    assert now["summary"]["baseline_profiles"] == ["every-node", "hgx"]


def test_what_waited_is_sent_under_the_key_that_it_had(push, server):
    assert push(DELIVERED) == [WAITING, DELIVERED]
    first = server.requests[0]
    assert (first.method, first.path) == ("PATCH", "http://cmdb.invalid/nodes/gpu001?keyspace=prod")
    assert first.json == {"node": "gpu001", "rack": "b12", "serial": WAITING, "state": "ready"}
    assert (first.headers["X-Partition-Key"], first.headers["Idempotency-Key"]) == (
        "north", "0f66aad6-6953-80c3-8d58-12b19d5dd3df")


def test_what_was_set_aside_is_listed_and_can_be_retried(gpuinv, stored, push):
    config = "--config", stored / "config.yaml"
    listed = json.loads(gpuinv("queue", "--json", *config).stdout)["documents"]
    assert [(each["state"], each["error"]) for each in listed] == [("set_aside", "HTTP 409"), ("waiting", "HTTP 503")]
    assert gpuinv("queue", "retry", "set_aside", *config).returncode == 0
    assert push(DELIVERED) == [SET_ASIDE, WAITING, DELIVERED]


def test_the_note_of_the_last_delivery_holds_once_it_is_of_this_boot(gpuinv, stored, push):
    path, = stored.glob("state/queue-1/*/delivered")
    next(path.parent.glob("*.queued")).unlink()
    now = json.loads(gpuinv("--json", "--source", "pci").stdout)["collected_at"]
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    path.write_text(json.dumps({**json.loads(path.read_text()), "delivered_at": now, "boot_id": boot}))
    assert push(DELIVERED) == []
    assert push(WAITING) == [WAITING]
