"""What the programs of contrib/cmdb send, and which answers their recipes accept."""
import datetime
import json
import os
import re
import shutil
import subprocess

import pytest

import documents
import examples
from delivery_fixtures import complaint, silent
from machine import cases
from needs import need_tool
from recipes import CMDB, configure

pytest_plugins = ["delivery_fixtures"]
pytestmark = pytest.mark.plain
DEVICE_ID = "--label=glpi-deviceid=gpu001-2026-01-15-09-30-00"
ODD_MACHINES = ["cpu-only", "jetson-without-pci-bus", "mi300x-cpx", "eight-gaudis", "passthrough", "hostile-strings",
                "fell-off-the-bus", "pci-list-unreadable"]


@pytest.fixture
def bodies(server):
    """bodies(run, "rows") is what that program sends."""
    need_tool("jq")

    def send(run, program, *args):
        server.requests.clear()
        result = run("--post", server.url, "--transform", CMDB / f"{program}.jq", *args)
        assert silent(result), result.stderr
        return server.accepted()
    return send


def saved(folder, changes=None):
    """The arguments that read a document of release 1.0."""
    document = documents.frozen()
    for path, value in (changes or {}).items():
        documents.put(document, path, value)
    return "--from", documents.save(folder / "saved.json", document)


def test_rows_are_the_gpus_and_then_the_node(bodies, machine):
    gpu, node = bodies(machine("h100").run, "rows")
    stamp = {"node_id": "gpu001", "collected_at": node["collected_at"], "complete": True}
    assert node == {"type": "node", **stamp, "gpu_count": 1, "gpu_ids": "0000:00:06.0"}
    assert gpu == {"type": "gpu", **stamp, "gpu_id": "0000:00:06.0", "slot": None, "state": "ready", "findings": "",
                   "driver_version": "580.178.04", "vendor": "NVIDIA", "model": documents.H100, "pci_id": "10de:2330",
                   "uuid": "GPU-3f1c9a52-7be4-5d06-a8c1-90d2e6b47a15", "serial": "1650000012345",
                   "part_number": "692-2G520-0200-502", "vbios_version": "96.00.DA.00.0C", "memory_bytes": 85520809984}


@pytest.mark.parametrize("name", ODD_MACHINES)
def test_rows_are_flat_and_agree_with_the_document(bodies, machine, tmp_path, name):
    node = machine(name)
    *gpus, last = bodies(node.run, "rows", "-o", tmp_path / "node.json")
    document = json.loads((tmp_path / "node.json").read_text())
    assert [(row["gpu_id"], row["state"], row["model"], row["serial"]) for row in gpus] == [
        (gpu["id"], gpu["state"], gpu.get("model"), gpu.get("serial", gpu.get("chip_serial")))
        for gpu in document["gpus"]]
    assert (last["gpu_ids"].split(), last["complete"]) == ([row["gpu_id"] for row in gpus], document["complete"])
    assert not any(isinstance(value, (list, dict)) for row in (*gpus, last) for value in row.values())


def test_a_row_names_its_own_findings_but_not_ignored_ones(bodies, machine):
    rows = bodies(machine("memory-faults").run, "rows", "--ignore", "row_remap_failed")
    assert rows[0]["findings"] == "ecc_uncorrectable" and rows[7]["findings"] == ""
    assert "row_remap_failed" not in rows[1]["findings"]


def test_servicenow_gets_the_same_rows_as_strings(bodies, gpuinv, tmp_path):
    args = saved(tmp_path, {"gpus.0.serial": None, "complete": False})
    rows, strings = (bodies(gpuinv, program, *args) for program in ("rows", "servicenow"))
    assert [list(row) for row in strings] == [[f"u_{key}" for key in row] for row in rows] and len(rows) == 9
    assert {type(value) for row in strings for value in row.values()} == {str}
    assert [strings[0][key] for key in ("u_serial", "u_complete", "u_memory_bytes")] == ["", "false", "85520809984"]


def test_the_page_names_every_column(bodies, machine):
    page = (examples.ROOT / "docs/cmdb.md").read_text()
    table = page.split("| Column |")[1].split("\n\n")[0]
    documented = {name for line in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", line.split("|")[1])}
    assert documented == {key for row in bodies(machine("h100").run, "rows") for key in row}


def test_glpi_gets_a_partial_inventory_that_keeps_the_bmcs_adapter(bodies, machine):
    node = machine("hgx-h100", host={"name": "gpu001.example.com"})
    [inventory] = bodies(node.run, "glpi", DEVICE_ID)
    content = inventory.pop("content")
    assert inventory == {"action": "inventory", "deviceid": "gpu001-2026-01-15-09-30-00", "itemtype": "Computer",
                         "partial": True}
    assert (sorted(content), content["hardware"]) == (["hardware", "versionclient", "videos"], {"name": "gpu001"})
    first, *_, bmc = content["videos"]
    assert len(content["videos"]) == 9 and len(first.pop("serial")) == 13
    assert first == {"name": documents.H100, "chipset": "Hopper", "memory": 81559, "pcislot": "0000:18:00.0",
                     "busID": "0000:18:00.0"}
    assert bmc == {"name": "PCI device 1a03:2000", "pcislot": "0000:03:00.0", "busID": "0000:03:00.0"}


@pytest.mark.parametrize("name, count", [("cpu-only", 0), ("jetson-without-pci-bus", 1), ("passthrough", 1),
                                         ("virtual-function-on-its-host", 1), ("not-gpus", 3)])
def test_glpi_gets_each_card_once_and_no_null(bodies, machine, name, count):
    [inventory] = bodies(machine(name).run, "glpi", DEVICE_ID)
    assert len(inventory["content"]["videos"]) == count and "null" not in json.dumps(inventory)


@pytest.mark.parametrize("name", ["pci-list-unreadable", "driver-upgraded-without-reboot"])
def test_glpi_hears_nothing_of_an_incomplete_scan(bodies, machine, name):
    assert bodies(machine(name).run, "glpi", DEVICE_ID) == []


def test_glpi_takes_a_document_of_release_1_0_and_a_name(bodies, gpuinv, tmp_path):
    uuid = "4c4c4544-0042-3010-8052-b4c04f4d3333"
    args = saved(tmp_path, {"labels": {"glpi-deviceid": "id", "glpi-name": "gpu001.lab"}, "host.uuid": uuid})
    content = bodies(gpuinv, "glpi", *args)[0]["content"]
    assert (content["hardware"], len(content["videos"])) == ({"name": "gpu001.lab", "uuid": uuid}, 9)


def test_glpi_without_serials_gets_only_the_keys_of_its_old_schema(server, machine, tmp_path):
    need_tool("jq")
    program = shutil.copy(CMDB / "glpi.jq", tmp_path / "glpi.jq")
    program.write_text(program.read_text().replace("def sends_serials: true", "def sends_serials: false"))
    assert silent(machine("h100").run("--post", server.url, "--transform", program, DEVICE_ID))
    assert sorted(server.accepted()[0]["content"]["videos"][0]) == ["chipset", "memory", "name", "pcislot"]


@pytest.mark.parametrize("args, words", [([], "set the label glpi-deviceid"), ([DEVICE_ID, "--brief"], "--brief")])
def test_glpi_gets_nothing_that_would_delete_its_agents_data(server, machine, args, words):
    need_tool("jq")
    result = machine("hgx-h100").run("--post", server.url, "--transform", CMDB / "glpi.jq", *args)
    assert result.returncode != 0 and words in result.stderr and server.requests == []


def test_splunk_gets_the_rows_as_events_with_their_time(bodies, gpuinv, tmp_path):
    args = saved(tmp_path, {"gpus.0.serial": None, "collected_at": "2026-07-01T00:00:09Z"})
    rows, events = (bodies(gpuinv, program, *args) for program in ("rows", "splunk"))
    assert events == [{"time": 1782864009, "host": "gpu001", "source": "gpuinv", "sourcetype": "gpuinv",
                       "event": {key: value for key, value in row.items() if value is not None}} for row in rows]
    assert len(events) == 9 and "serial" not in events[0]["event"]


def test_splunks_time_is_right_on_every_day_in_a_zone_with_summer_time():
    seconds = [0, 4107542400, *range(1798761600, 1930000000, 86399)]
    times = [datetime.datetime.fromtimestamp(each, datetime.timezone.utc) for each in seconds]
    given = "".join(json.dumps({"collected_at": f"{time:%Y-%m-%dT%H:%M:%SZ}", "gpus": []}) for time in times)
    printed = subprocess.run([need_tool("jq"), "-c", "-L", CMDB, "-f", CMDB / "splunk.jq"], input=given, check=True,
                             env={**os.environ, "TZ": "EST5EDT,M3.2.0,M11.1.0"}, stdout=subprocess.PIPE, text=True)
    assert [json.loads(line)["time"] for line in printed.stdout.splitlines()] == seconds


# Splunk's least limits are 5000 bytes and 100 fields. A case with arguments of its own may be one that hangs.
@pytest.mark.slow
@pytest.mark.plain
@pytest.mark.parametrize("name", [name for name, case in cases().items() if "args" not in case])
def test_splunks_events_stay_far_below_its_limits(machine, name):
    need_tool("jq")
    printed = machine(name).run("--post", "http://127.0.0.1:1", "--transform", CMDB / "splunk.jq", "--dry-run",
                                "--show-bodies").stdout
    lines = [line for line in printed.splitlines() if line.startswith("{")]
    assert json.loads(lines[-1])["event"]["type"] == "node"
    assert all(len(line.encode()) < 1000 and len(json.loads(line)["event"]) <= 17 for line in lines)


def result(*items):
    return {"import_set": "ISET0010001", "staging_table": "u_gpu_import", "result": list(items)}


@pytest.mark.parametrize("recipe, good, bad", [
    ("rows", [{"status": "stored"}, {"status": "outdated"}], [{"status": "error"}]),
    ("servicenow",
     [result({"status": "inserted"}), result({"status": "updated"}, {"status": "ignored", "status_message": "Same"})],
     [result(), result({"status": "inserted"}, {"status": "error"}), result({"status": "skipped"}),
      result({"status": "ignored", "status_message": "refused: why"}), {"error": {}, "status": "failure"}]),
    ("glpi", [{"RESPONSE": "SEND"}, {"status": "ok", "expiration": 24}], [{"status": "error", "message": "why"}]),
    ("splunk", [{"text": "Success", "code": 0}], [{"text": "No data", "code": 5}]),
], ids=["rows", "servicenow", "glpi", "splunk"])
def test_a_recipe_accepts_only_good_answers(server, node, tmp_path, recipe, good, bad):
    args = configure(recipe, server.url, tmp_path)
    for body in [b"<html>Log in</html>", b"", *(json.dumps(answer).encode() for answer in bad)]:
        server.usual = (200, body)
        assert "--accept" in complaint(node.run(*args), 3), body
    for answer in good:
        shutil.rmtree(tmp_path / "state")
        server.requests.clear()
        server.usual = (200, json.dumps(answer).encode())
        assert silent(node.run(*args)) and len(server.requests) == 1, answer
