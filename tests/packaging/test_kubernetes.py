"""The real gpuinv-loop as the first process of a pod, with no capabilities and a read-only root."""
import re
import time
from datetime import datetime
from pathlib import Path

import pytest

import manifest
from node import wait_for
from pod import NODE_NAME, Pod
from server import Server
from validate import checked

HOUR = 3600


@pytest.fixture
def pod(tmp_path):
    made = Pod(tmp_path / "pod")
    yield made
    made.remove()


def rest(pod):
    wait_for(lambda: pod.is_sleeping_for(HOUR), "the long sleep", 30)


def test_the_manifest_asks_for_no_privilege_and_no_gpu():
    assert manifest.CONTAINER["securityContext"] == {
        "allowPrivilegeEscalation": False, "readOnlyRootFilesystem": True, "capabilities": {"drop": ["ALL"]}}
    assert not {"hostNetwork", "hostPID", "hostIPC"} & manifest.POD.keys()
    assert {name for kind in manifest.CONTAINER["resources"].values() for name in kind} == {"cpu", "memory"}
    writable = {mount["name"] for mount in manifest.CONTAINER["volumeMounts"] if not mount.get("readOnly")}
    assert writable == {"state", "features", "tmp"}


def test_as_shipped_it_labels_the_node_and_sees_what_the_node_sees(pod, machine):
    node = machine("hgx-h100-with-nics")
    pod.start(node)
    rest(pod)
    status = Path(f"/proc/{pod.pid}/status").read_text()
    assert re.findall(r"Cap(?:Prm|Eff):\t(\w+)", status) == ["0" * 16] * 2 and "NoNewPrivs:\t1" in status
    labels = pod.labels()
    assert [labels[name] for name in ("verdict", "passed", "complete", "gpu.ready")] == ["pass", "true", "true", "8"]
    expiry = datetime.strptime(labels["# +expiry-time"], "%Y-%m-%dT%H:%M:%S%z").timestamp()
    assert expiry - time.time() == pytest.approx(2 * HOUR + 600, abs=60)
    assert pod.labels_file.read_text().startswith("# +expiry-time="), "it holds only for the lines below it"
    assert list(pod.labels_file.parent.iterdir()) == [pod.labels_file]
    assert [path.stat().st_mode & 0o777 for path in (pod.labels_file, pod.state)] == [0o644, 0o751]

    inside, outside = pod.document(), checked(node.run("--json", "--source", "pci,nic,cuda,nvml").stdout)
    assert inside["host"]["id"] == NODE_NAME
    for key in ("os", "serial", "machine_id_hash", "product"):
        assert inside["host"][key] == outside["host"][key]
    for key in ("gpus", "nics", "findings"):
        assert inside[key] == outside[key]
    assert pod.stop() == 0
    assert pod.log.read_text() == ""


def test_the_commented_config_delivers_with_the_secret_and_applies_the_baseline(pod, machine):
    config = re.sub(r"(?m)^# ", "", manifest.OBJECTS["ConfigMap"]["data"]["config.yaml"])
    with Server() as server:
        pod.configure({"config.yaml": config.replace("https://cmdb.example.com", server.url),
                       "baseline.yaml": machine("hgx-h100").run("baseline").stdout})
        pod.give_secret({"token": "sesame\n"})
        pod.start(machine("seven-of-eight"))
        first = wait_for(pod.labels, "the labels", 30)
        assert (first["verdict"], first["passed"]) == ("fail", "false")
        wait_for(lambda: pod.labels() != first, "a second run", 30)
        [request] = server.requests
    assert (request.path, request.headers["Authorization"]) == (f"/nodes/{NODE_NAME}", "Bearer sesame")
    assert len(request.json["gpus"]) == 7


def test_an_outage_costs_no_label_and_a_restarted_container_sends_the_queue(pod, machine):
    node = machine("h100")
    with Server() as server:
        server.answers = [503]
        pod.configure({"config.yaml": f"post: {server.url}\nretries: 0\nlabel: {{rack: old}}\n"})
        pod.start(node)
        rest(pod)
        assert pod.labels()["passed"] == "true" and pod.stop() == 0
        pod.log.write_text("")
        pod.configure({"config.yaml": f"post: {server.url}\nlabel: {{rack: new}}\n"})
        pod.start(node)
        rest(pod)
        assert [document["labels"]["rack"] for document in server.accepted()] == ["old", "new"]
    assert "ln:" not in pod.log.read_text()


@pytest.mark.parametrize("changes, verdict, passed", [
    ({"nvml": {"nvmlInit_v2": {"error": 18}}}, "fail", "false"),
    ({"nvml": {"nvmlInit_v2": {"error": 4}}}, "unverified", None),
    ({"devices": {"0000:00:06.0": {"nvml": {"RemappedRows": {"error": 999}}}}}, "unverified", None)],
    ids=["fails", "denied", "query-fails"])
def test_a_node_is_looked_at_again_until_it_passes(pod, machine, changes, verdict, passed):
    node = machine("h100", **changes)
    pod.start(node)
    labels = wait_for(pod.labels, "the labels", 30)
    assert (labels["verdict"], labels.get("passed")) == (verdict, passed)
    for file in (machine("h100", "mended").folder / "lib").glob("*.replay"):
        file.rename(node.folder / "lib" / file.name)
    rest(pod)
    assert pod.labels()["passed"] == "true"


def test_a_node_that_passes_is_looked_at_again_after_its_first_ten_minutes(pod, machine):
    pod.uptime.write_text("599.00 1.00\n")
    pod.start(machine("h100"))
    first = wait_for(pod.labels, "the labels", 30)
    assert first["verdict"] == "pass"
    wait_for(lambda: pod.labels() != first, "a second run", 30)
    with pod.uptime.open("r+") as file:
        file.write("600")
    rest(pod)
    assert pod.document()["host"]["uptime_seconds"] == 600


def test_a_broken_config_renews_no_label_and_keeps_the_last_document(pod, machine):
    node = machine("h100")
    pod.start(node)
    rest(pod)
    assert pod.stop() == 0
    before = pod.labels_file.stat().st_mtime_ns, pod.document()
    pod.configure({"config.yaml": "timout: 5\n"})
    pod.start(node)
    wait_for(lambda: pod.log.read_text().count("unknown key 'timout'") >= 2, "two runs", 30)
    assert (pod.labels_file.stat().st_mtime_ns, pod.document()) == before


def test_the_pause_file_keeps_the_drivers_unloaded(pod, machine):
    node = machine("h100")
    (pod.state / "pause").touch()
    pod.start(node)
    wait_for(lambda: pod.is_sleeping_for(1), "a turn that is skipped", 30)
    assert not node.loads("libnvidia-ml.so.1") and not pod.labels()
    (pod.state / "pause").unlink()
    rest(pod)
    assert pod.labels()["passed"] == "true"


def test_it_stops_at_once_while_a_driver_hangs(pod, machine):
    node = machine("h100", cuda={"cuInit": {"do": "hang-hard"}})
    pod.start(node)
    wait_for(lambda: node.loads("libcuda.so.1"), "the driver", 30)
    assert pod.stop() == 0
    assert not pod.labels()


@pytest.mark.parametrize("variables", [{"INTERVAL_SECONDS": "1h"}, {"RECHECK_SECONDS": "0"}])
def test_a_bad_interval_is_refused(pod, machine, variables):
    pod.start(machine("h100"), **variables)
    assert pod.process.wait(30) == 2
    assert "a number above 0" in pod.log.read_text()


def test_the_container_restarts_after_a_driver_upgrade(pod, machine):
    node = machine("h100")
    pod.start(node, INTERVAL_SECONDS="1")
    wait_for(pod.labels, "the labels", 30)
    (node.sysroot / "sys/module/nvidia/version").write_text("590.44.01\n")
    assert pod.process.wait(30) == 0 and "now 590.44.01" in pod.log.read_text()
