"""Simulated fleets, and their pages.

    fleets.py NAME FILE     writes the page of that fleet

A fleet is a function that fills a folder, and returns the options for gpuinv fleet.
"""
import json
import random
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import documents
from machine import BUILD

OLD_DRIVER = {"gpus.*.driver.version": "570.86.15", "gpus.*.driver.cuda_version": "12.8"}
INCOMPLETE = {"complete": False, "sources.opencl.status": "failed"}
BASELINE = "baseline: 1\nprofiles:\n- name: h100\n  expect:\n    host.bios_version: {min: 2.4.4, severity: warning}\n"
MARKUP = "</script><!--<script></pre><img src=x onerror=alert(1)>\"'&amp;{{script}}"
# Right-to-left override, isolate, escape, line separator, zero-width space, and a pile of accents.
INVISIBLE = "\u202e\u2067\x1b[31m\u2028\u200b e" + "\u0301" * 40


def finding(code, severity, message, gpu=None, **more):
    place = {} if gpu is None else {"gpu_id": documents.node()["gpus"][gpu]["id"]}
    return {"code": code, "severity": severity, "message": message, **place, **more}


def ecc_error(gpu):
    return {f"gpus.{gpu}.health": {"ecc_uncorrectable": 2},
            "findings": [finding("ecc_uncorrectable", "error", "Uncorrectable memory errors: 2.", gpu)]}


def nics(firmware="28.39.1002"):
    port = {"index": 1, "link_layer": "infiniband", "state": "active", "rate_mbps": 400000}
    addresses = [f"0000:{0x19 + 16 * index:02x}:00.0" for index in range(8)]
    return [{"id": address, "model": "ConnectX-7", "board_id": "MT_0000000838",
             "firmware_version": firmware, "rdma_device": f"mlx5_{index}", "interfaces": [], "ports": [dict(port)],
             "pci": {"address": address}} for index, address in enumerate(addresses)]


def node(name, changes=None, age_hours=1):
    usual = {"schema_version": "1.1.0", "host.bios_version": "2.4.4", "host.bmc_version": "7.10", "nics": nics()}
    return documents.node(name, {**usual, **(changes or {})}, age_hours)


def save_all(folder, nodes, name="nodes.ndjson"):
    with open(folder / name, "w") as file:
        file.writelines(json.dumps(document) + "\n" for document in nodes)


def with_baseline(folder, more_profiles=""):
    (folder / ".baseline.yaml").write_text(BASELINE + more_profiles)
    return ["--baseline", folder / ".baseline.yaml"]


def showcase_nodes(odd):
    for number in range(1, 113):
        labels = {"rack": f"a{(number - 1) // 16 + 1:02}", "pool": "train" if number <= 96 else "serve"}
        yield node(f"gpu{number:03}", {"labels": labels, **odd.get(number, {})}, 100 if number in (77, 78) else 1)


SHOWCASE_FAULTS = {
    21: ecc_error(3),
    90: ecc_error(6),
    **{number: {"host.bios_version": "2.3.5"} for number in (40, 41, 42, 107)},
    **{number: OLD_DRIVER for number in range(97, 105)},
}


def showcase(folder):
    """An ordinary month: few enough faults for one screen."""
    for days in range(29, 0, -1):
        outage = {number: {"gpus.*.state": "lost"} for number in range(33, 49)} if days in (17, 18) else {}
        earlier = {number: change for number, change in SHOWCASE_FAULTS.items() if days < 2 + number % 4 or number > 96}
        older = [{**document, "collected_at": documents.hours_ago(24 * days + 1)} for document in
                 showcase_nodes({**earlier, **outage}) if days > 4
                 or document["host"]["id"] not in ("gpu077", "gpu078")]
        save_all(folder, older, f"{days}.ndjson")
    save_all(folder, showcase_nodes(SHOWCASE_FAULTS))
    return [*with_baseline(folder), "--expect-nodes", "gpu[001-114]"]


def troubled(folder):
    """Something of every kind that needs action, and two findings that do not."""
    heat = {"gpus.0.health": {"thermal_slowdown": True}}
    nodes = list(showcase_nodes({
        **SHOWCASE_FAULTS,
        5: heat,
        6: {**ecc_error(1), "findings": [finding("ecc_uncorrectable", "error", "", 1, ignored=True)]},
        7: {**heat, "findings": [finding("thermal_slowdown", "warning", "", 0, ignored=True)]},
        8: {"gpus.2.health": {"xids": [{"code": 48, "count": 1}]},
            "findings": [finding("xid_logged", "warning", "", 2, escalated=True)]},
        9: INCOMPLETE,
        10: {"gpus.2.serial": "0000000000001", "gpus.2.uuid": "GPU-moved"},
        11: {"gpus.5.uuid": "GPU-moved"},
    }))
    del nodes[12]["host"]["bios_version"]
    nodes.append(node("twin", {"host.id": "gpu012", "host.serial": "TWIN", "labels": {"rack": "a01"}}))
    nodes.append(node("login1", {"gpus": [], "nics": [], "labels": {}, "host.product": "Simulated login node"}))
    save_all(folder, nodes)
    (folder / "cut.json").write_text('{"schema_version": ')
    unused = "- {name: typo, match: {labels.pool: trian}, expect: {}}\n"
    matching = "- {name: simulated, match: {host.product: Simulated*}, expect: {}}\n"
    return [*with_baseline(folder, matching + unused), "--expect-nodes", "gpu[001-114]"]


def rollout(folder):
    """Healthy nodes, of which twenty have been upgraded."""
    newer = {**dict.fromkeys(range(1, 11), {"gpus.*.driver.version": "590.44.01"}),
             **dict.fromkeys(range(11, 21), {"host.bios_version": "2.5.0"})}
    save_all(folder, (node(f"gpu{number:03}", newer.get(number)) for number in range(1, 115)))
    return []


def past(**lists):
    since = documents.hours_ago(900)
    return {"schema_version": "1.2.0", "past": {"since": since, "missing": [], "growth": [], "relapses": [], **lists}}


AMD = {"gpus.*.vendor": "AMD", "gpus.*.model": "MI300X", "gpus.*.pci.vendor_id": "1002", "gpus.*.pci.device_id": "74a1",
       "gpus.*.driver": {"name": "other", "version": "6.10.5"}, "host.product": "Simulated OAM"}
NO_DRIVER = {"gpus.*.state": "no_driver", "gpus.*.driver": {}}
PORTS = [{"index": index, "link_layer": "ethernet", "state": "down"} for index in range(1, 5)]
FIRST = "0000:18:00.0"
ODDITIES = {
    "gaudi": {"gpus.7.chip_serial": "CHIP-77AB"},
    "split": {"gpus.7.partitions": [{"kind": "mig", "profile": "3g.40gb", "uuid": "MIG-5e1f0c3a"}],
              "gpus.7.chassis": {"serial": "RACK-9", "slot": 4, "tray": 2}, **ecc_error(7), "gpus.7.serial": "S-7"},
    "port": {"nics.0.ports": [*PORTS[:3], {**PORTS[3], "lost_link": True}], "nics.1.rdma_device": "mlx5_11"},
    "digits": {"gpus.0.uuid": "GPU-00000000-0000-0000-0000-000000424242", "gpus.1.serial": "1650004242420"},
    "two-models": {"gpus.*.model": "NVIDIA A40", "gpus.*.pci.device_id": "2235", "gpus.0.model": "NVIDIA L4",
                   "gpus.0.pci.device_id": "27b8"},
    "amd": AMD,
    "bare": NO_DRIVER,
    "lost": past(missing=[{"gpu_id": "0000:e4:00.0", "slot": "9", "serial": "GONE-1",
                           "seen_at": "2025-01-01T00:00:00Z"}]),
    "wearing": past(growth=[{"gpu_id": FIRST, "counter": "remapped_rows", "increase": 9, "seconds": 86400}]),
    "relapsing": past(relapses=[{"gpu_id": FIRST, "code": "gpu_lost", "count": 3, "first_at": "2025-01-01T00:00:00Z",
                                 "last_at": "2025-01-09T00:00:00Z"}]),
    "blind": {"complete": False, "sources.pci.status": "failed"},
}


def mixed(folder):
    """One node of each oddity, names that start alike, and a half-done rollout with a long host list."""
    nodes = [node(name, changes) for name, changes in ODDITIES.items()]
    nodes += [node(f"gpu{number}", {"labels": {"rack": f"a{number}"}, **(ecc_error(0) if number == 24 else {})},
                   100 if number > 22 else 1) for number in range(24, 0, -1)]
    nodes += [node(f"dgx-h100-production-cluster-{number:04}", OLD_DRIVER if number % 2 else {})
              for number in range(100, 220)]
    save_all(folder, nodes)
    return ["--stale", "84h"]


def drawn(folder, seed):
    """A fleet by chance. Returns the names that should report."""
    chance = random.Random(seed)
    kinds = [*ODDITIES.values(), OLD_DRIVER, INCOMPLETE, *[{}] * 10]
    save_all(folder, (node(f"n{number}", {"labels": {"rack": f"r{number % 3}"}, **chance.choice(kinds)},
                           chance.choice([1, 1, 1, 100])) for number in chance.sample(range(1, 70), 60)))
    return "n[1-64]"


def spoil(value, text, kept):
    if isinstance(value, dict):
        return {key: item if key in kept else spoil(item, text, kept) for key, item in value.items()}
    if isinstance(value, list):
        return [spoil(item, text, kept) for item in value]
    return value + text if isinstance(value, str) else value


def hostile(folder):
    """Each text in every field that can hold one, on nodes that are failing, stale, odd and in conflict."""
    nodes = []
    for index, text in enumerate([MARKUP, INVISIBLE, "W" * 5000, " $(reboot)"]):
        broken = finding("baseline_drift", "warning", "m", profile="p", path="p", expected="e", actual="a")
        findings = [finding("ecc_uncorrectable", "error", "m", 0), broken]
        for name, changes in [("a", {}), ("b", {}), ("c", OLD_DRIVER), ("c", {"host.serial": "TWIN"})]:
            document = node(f"{name}{index}", {**INCOMPLETE, "findings": findings, **changes}, 100)
            document = spoil(document, text, {"schema_version", "generator", "collected_at", "sources", "severity"})
            document["labels"] = {text: text, "__proto__": text, "constructor": "__proto__"}
            document["sources"][text] = {"status": "failed"}
            document["findings"].append(finding("__proto__", "error" if name == "a" else text, text))
            nodes.append(document)
    nodes.append(node("__proto__", {"gpus.*.model": "__proto__", "gpus.*.state": "constructor"}))
    nodes.append(node("plain1", age_hours=100))
    save_all(folder, nodes)
    (folder / "<img src=x onerror=alert(1)>\u202e.json").write_text(MARKUP)
    return []


def names(folder):
    """Stale nodes, whose names are hard to fold."""
    ids = ["n8", "n9", "n10", "n011", "n012", "n099", "n100", "login", "r1n07-ib0", "r1n08-ib0", "r2n07-ib0",
           "gpu07.dc1", "gpu08.dc1", "gpu09.dc1", "N1", "7", "8", "x" + "9" * 18, "x" + "9" * 17 + "8", "y" + "1" * 30]
    save_all(folder, (node(name, age_hours=100) for name in ids))
    return []


def first_release(folder):
    (folder / "node.json.gz").write_bytes(documents.FROZEN.read_bytes())
    return ["--at", documents.frozen()["collected_at"]]


def empty(folder):
    return []


def large(folder):
    """10,000 nodes in 625 racks, each with a label of its own. A quarter are behind in three rollouts, a tenth are
    stale, and one in fifty fails."""
    behind = {**OLD_DRIVER, "gpus.*.vbios_version": "96.00.74.00.01", "nics": nics("28.37.1014")}

    def nodes():
        for number in range(10000):
            changes = {"labels": {"rack": f"r{number // 16:03}", "asset": str(uuid.UUID(int=number))[-12:]},
                       "gpus.*.settings.nvlink_disabled": True, **(ecc_error(number % 8) if number % 50 == 7 else {}),
                       **(behind if number % 4 == 1 else {})}
            document = node(f"gpu{number:05}", changes, 100 if number % 10 == 3 else 1)
            for slot, gpu in enumerate(document["gpus"]):
                gpu.update(serial=f"165{(number * 8 + slot) * 7919 * 7907 % 10**10:010}", links=[])
            yield document
    save_all(folder, nodes())
    return []


FLEETS = {fleet.__name__: fleet
          for fleet in (showcase, troubled, rollout, mixed, hostile, names, first_release, empty, large)}


def write_page(name, file, *options):
    """Returns what gpuinv has printed on standard error."""
    with tempfile.TemporaryDirectory() as folder, open(file, "w") as page:
        command = [BUILD / "gpuinv", "fleet", "--no-config", ".", *FLEETS[name](Path(folder)), "--format", "html"]
        done = subprocess.run([*command, *options], cwd=folder, stdout=page, stderr=subprocess.PIPE, text=True)
    assert done.returncode == (2 if name in ("troubled", "hostile", "empty") else 0), done.stderr
    return done.stderr


if __name__ == "__main__":
    Path(sys.argv[2]).parent.mkdir(parents=True, exist_ok=True)
    sys.stderr.write(write_page(sys.argv[1], sys.argv[2]))
