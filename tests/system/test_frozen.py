"""What the releases from 1.1.0 on stored, in tests/compatibility, opens whole."""
import gzip
import json
import shutil
from pathlib import Path

import pytest

from changing_node import CARDS, NIC, Node
from delivery_fixtures import silent
from machine import TESTS
from needs import need_tool
from validate import checked

pytest_plugins = ["delivery_fixtures"]
FROZEN = TESTS / "compatibility"
DOCUMENT = "hgx-h100-with-nics.json.gz"
WAITING_KEYS = {"1.1.0": "0f66aad6-6953-80c3-8d58-12b19d5dd3df", "1.2.0": "f68bed82-ce74-83fd-89ce-2ae0d662b433"}
DELIVERED, SET_ASIDE, WAITING = "1650000000001", "1650000000002", "1650000000003"


@pytest.fixture(params=WAITING_KEYS)
def stored(request, tmp_path):
    return shutil.copytree(FROZEN / request.param, tmp_path / request.param)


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


def read(path):
    return checked(gzip.decompress(path.read_bytes()).decode())


@pytest.mark.parametrize("name", [f"1.1.0/{DOCUMENT}", f"1.2.0/{DOCUMENT}", "1.2.0/node-with-a-past.json.gz"])
def test_the_document_is_valid_and_read_whole(gpuinv, name):
    assert json.loads(gpuinv("--from", FROZEN / name, "--json").stdout) == read(FROZEN / name)


def test_its_node_is_unchanged_under_its_baseline(machine, stored):
    arguments = "--label", "rack=b12", "--baseline", stored / "baseline.yaml"
    now = json.loads(machine("hgx-h100-with-nics").run("--json", *arguments).stdout)
    then = read(stored / DOCUMENT)
    assert [now[key] for key in ("fingerprint", "digest", "findings")] == [
        then[key] for key in ("fingerprint", "digest", "findings")]
    assert now["summary"]["baseline_profiles"] == ["every-node", "hgx"]


def test_what_waited_is_sent_under_the_key_that_it_had(stored, push, server):
    assert push(DELIVERED) == [WAITING, DELIVERED]
    first = server.requests[0]
    assert (first.method, first.path) == ("PATCH", "http://cmdb.invalid/nodes/gpu001?keyspace=prod")
    assert first.json == {"node": "gpu001", "rack": "b12", "serial": WAITING, "state": "ready"}
    assert (first.headers["X-Partition-Key"], first.headers["Idempotency-Key"]) == ("north", WAITING_KEYS[stored.name])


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


def test_the_memory_still_knows_the_lost_card_the_flaps_and_the_relapses(machine, tmp_path):
    node, then = Node(machine, tmp_path), read(FROZEN / "1.2.0/node-with-a-past.json.gz")
    shutil.copytree(FROZEN / "1.2.0/state-with-a-past", node.state)
    node.pull(CARDS[1])
    node.write(f"{NIC}/infiniband/mlx5_0/ports/1/counters/link_downed", 3)
    now = node.take(json.loads((node.state / "memory.json").read_text())["at"])
    assert now["past"] == then["past"]
    assert [finding["code"] for finding in now["findings"]] == ["gpu_missing", "link_flapping", "fault_recurring"]
