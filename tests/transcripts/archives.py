"""A fleet with one of everything that is reported on, and an archive with one of everything that can happen."""
import json
import subprocess
import time

import documents
from machine import BUILD
from oddities import (ECC, EARLY, GPUS, HOT, INTEGRATED, LOST, NIC, NO_NVML, NO_PCI, ODDITIES, PCIE_CARDS, PORT,
                      VANISHED, error, failing, hive, model, node, nvlinks, past, saved, split, state, unbound, xid)

HOUR = 3600
DAY = 24 * HOUR
NOW = 1782864000  # 2026-07-01T00:00:00Z
OLD_DRIVER = {"gpus.*.driver.version": "570.86.15", "gpus.*.driver.cuda_version": "12.8"}
CARDS = {**PCIE_CARDS, "gpus.#": 2, "nics.#": 1}
NO_GPU = {"gpus": [], "summary.nvswitch_count": 0}
BASELINE = """\
baseline: 1
profiles:
- name: rack-a
  match: {labels.rack: a}
  expect:
    host.bios_version: {min: 2.4.4, severity: warning}
    gpus.driver.version: {min: 580}
    nics.firmware_version: {min: 28.30, severity: warning}
    nics: {count: 12}
- name: cards
  match: {host.product: Simulated PCIe}
  expect: {gpus.settings.ecc: true}
- {name: typo, match: {labels.rack: z}, expect: {}}
"""


def save(folder, document, age):
    """With the findings that its node would have reported."""
    moment = time.gmtime(NOW - age)
    document["collected_at"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", moment)
    said = subprocess.run([BUILD / "gpuinv", "check", "--no-config", "--from", "-", "--json"],
                          input=json.dumps(document), capture_output=True, text=True)
    document["findings"] = json.loads(said.stdout)["findings"]
    document["summary"].update(gpu_count=len(document["gpus"]), nic_count=len(document.get("nics", [])))
    documents.save(folder / document["host"]["hostname"] / time.strftime("%Y%m%dT%H%M%SZ.json", moment), document)


def in_rack(name, *changes):
    return {"labels": {"rack": name, "row": "1"}, **{path: value for each in changes for path, value in each.items()}}


FLEET = {
    **{f"gpu{number}": in_rack("a") for number in (1, 2, 10)},
    "gpu3": in_rack("a", OLD_DRIVER, {"host.bios_version": "2.3.5", "host.bmc_version": "7.9"}),
    "gpu4": in_rack("a", ECC, HOT, {"gpus.5.settings.persistence": False, "nics.0.firmware_version": "28.37.1014",
                                    "nics.4.firmware_version": "1.1", "host.bios_version": None}),
    "gpu5": in_rack("a", {"gpus.*.vbios_version": "96.00.74.00.01", "nics.#": 11}, NO_NVML),
    "gpu6": in_rack("b", unbound("0-4"), {"gpus.5.health.ecc_uncorrectable": 2}),
    "gpu7": in_rack("b", unbound("*"), {"gpus.0.last_known": {"model": documents.H100, "serial": "OLD-1",
                                                              "uuid": "GPU-moved"}}),
    "gpu8": in_rack("b", split("0-1"), {"gpus.2.partitions": [{"kind": "sriov"}], "gpus.2.uuid": "GPU-moved",
                                        "gpus.3.chassis": {"slot": 4}, "gpus.4.chip_serial": "CHIP-4",
                                        "nics.0.serial": "NIC-0", "gpus.6-7.uuid": "GPU-twice-in-one-node"}),
    "gpu9": in_rack("b", ODDITIES["ports"], {"gpus.0.uuid": "GPU-moved", "gpus.1.uuid": "GPU-cloned",
                                             "gpus.2.links": nvlinks(17), "nics.8.ports.0.rate_mbps": None}),
    "gpu11": in_rack("b", ODDITIES["vanished"], {"gpus.1.uuid": "GPU-cloned"}),
    "gpu12": in_rack("b", ODDITIES["relapses"],
                     {"gpus.0.health.remapped_rows": 600, "gpus.1.health.remapped_rows": 700},
                     {"findings": [saved("memory_wearing", "warning", gpu_id=GPUS[1], ignored=True)]}),
    "gpu13": in_rack("b", NO_PCI, NO_GPU),
    "gpu14": in_rack("b", NO_GPU, {"nics": []}),
    "gpu15": in_rack("b", EARLY, ODDITIES["refused-just-after-boot"]),
    "gpu16": in_rack("b", failing("opencl", error("source")), failing("cuda", error("source"))),
    "gpu20": in_rack("b", ODDITIES["ports-at-each-limit"]),
    "gpu17": in_rack("b", {"complete": False, "gpus.#": 7, "summary.expected_gpu_count": 7}),
    "twin1": in_rack("c", {"host.id": "twin"}),
    "twin2": in_rack("c", {"host.id": "twin"}, HOT),
    **{f"card{number}": CARDS for number in (1, 2, 3)},
    **{f"card{number}": {**CARDS, "gpus.*.settings.persistence": False, **OLD_DRIVER} for number in (4, 5)},
    "card6": {**CARDS, **model("NVIDIA L4-X (24GB)", "27b8", "0"), **state("passthrough", "1")},
    "card7": {**PCIE_CARDS, **INTEGRATED, **model("NVIDIA L4", "27b8", "0-1"), **state("unknown", "7"), "nics": None},
    "card8": {**CARDS, **state("unknown"), "gpus.0.driver.name": "other", "gpus.1.model": "Stale",
              "host.product": None, "labels": {"note": "<b> & more"}},
    "amd1": {**hive(range(8)), "nics.#": 1, "gpus.0.partitions": [{"kind": "xcp"}] * 2},
    "login": {**ODDITIES["no-gpu"], "host.threads_per_core": 2, "host.threads_per_socket": 48},
    "all": {**ODDITIES["no-gpu"], "host.threads_per_core": 2, "host.threads_per_socket": 45},
    "gpu_stale": {**ODDITIES["no-gpu"], "host.threads_per_core": 2, "host.threads_per_socket": 3},
    "default": {**ODDITIES["no-gpu"], "host.cpu_count": None, "host.memory_bytes": None},
}
AGES = {"gpu1": 2 * DAY, "gpu2": 2 * DAY + 1, "gpu5": 3 * DAY, "gpu6": 3 * DAY, "card1": -HOUR, "card2": -HOUR - 1}


def write_fleet(folder):
    for name, changes in FLEET.items():
        save(folder, node(name, changes), AGES.get(name, HOUR))


# Nodes that lack GPUs, or only seem to.
SHORT = {
    **{name: changes for name, changes in ODDITIES.items()
       if name.startswith(("seven", "three-of", "three-on", "one-too", "switches", "vanished", "five", "fell"))},
    "three-behind-switches": {"gpus.#": 3},
    "one-of-two-is-remembered": {"gpus.#": 6, **past(missing=[VANISHED])},
    "one-left-beside-a-display-card": {"gpus.#": 2, **model("NVIDIA T400", "1fb2", "0"),
                                       "gpus.0.memory_bytes": 4 << 30},
    "seven-given-to-guests": {"gpus.#": 7, **state("passthrough", "*")},
    "integrated-first": {**CARDS, "gpus.0.kind": "integrated"},
    "one-of-two-is-known-to-be-out": {**CARDS, "summary.expected_gpu_count": 3, **past(missing=[VANISHED] * 2)},
    "ignored-short-board": {"gpus.#": 7, **ECC, "findings": [saved("gpu_missing", "error", ignored=True)]},
    "display-card-first": model("NVIDIA T400", "1fb2", "0"),
    "two-cards-fell-off": {**CARDS, "host.xids": [xid(79, address=gpu) for gpu in GPUS[6:]]},
    "other-models-vanished": {**CARDS, **past(missing=[{**VANISHED, "model": name}
                                                       for name in ("NVIDIA L4", "Tesla T4", "GH100 [H100 PCIe]")])},
    "twin-vanished": {**CARDS, "gpus.1.model": "Quadro P4", **past(missing=[{**VANISHED, "model": "Quadro P4"}])},
    "loss-ignored": {**CARDS, **HOT, **past(missing=[VANISHED]),
                     "findings": [saved("gpu_missing", "error", ignored=True)]},
}


# Peers that are split, and peers that share one mixture.
MIXTURES = {
    **{f"half{number}": {**PCIE_CARDS, "nics": [], **split("0-3"), "gpus.0.driver.version": f"5{number}0.1"}
       for number in (1, 2)},
    **{f"part{number}": {**CARDS, "host.product": "<R&D>", "gpus.*.settings.ecc": number > 2,
                         "gpus.*.settings.ecc_pending": number > 2} for number in range(1, 6)},
    **{f"bare{number}": {**CARDS, "host.product": None, "gpus.*.model": name, "gpus.#": 1 + number % 2}
       for number, name in enumerate(["Label", "Label x", "Label x", "Label x"], 1)},
}


def card(index, name):
    return {f"gpus.{index}.serial": name, f"gpus.{index}.uuid": f"GPU-{name}"}


def rows(count):
    return {"gpus.0.health.remapped_rows": count, "gpus.1.health.pcie_replays": 10 * count}


def counters(value):
    """Each on a card of its own. Only remapped rows and retired pages outlive a boot."""
    names = ["remapped_rows", "retired_pages", "ecc_correctable", "pcie_replays", "pcie_correctable_errors",
             "nvlink_errors", "nvlink_recoveries"]
    return {**{f"gpus.{gpu}.health.{name}": value if gpu > 1 else value // 1000000 for gpu, name in enumerate(names)},
            "gpus.7.pci.errors": {"correctable": value}, "nics.0.ports.0.symbol_errors": value // 100,
            "nics.1.ports.0.receive_errors": value, "nics.2.ports.0.link_downs": value}


def flaps(count):
    return {"nics.0.ports": [{**PORT, "link_downs": count}, {**PORT, "index": 2, "link_downs": 1}]}


BLIND = {**NO_NVML, "gpus.*.serial": None, "gpus.*.vbios_version": None}
NEW_VBIOS = {"gpus.*.vbios_version": "96.00.FF.00.01"}
DEAD_PORT = {"nics.0.ports.0.state": "down", "nics.0.ports.0.lost_link": True}
WARNED = {**DEAD_PORT, "gpus.3.health.xids": [xid(48)], "gpus.4.health.inforom_corrupt": True}
WORN = {"gpus.0.health.remapped_rows": 600}
SWAPPED = {**card(0, "B"), **card(1, "A")}
# What each node showed, by the days before now.
LIVES = {
    "roll1": {40: OLD_DRIVER, 20: {}, 1: {}},
    "roll2": {40: OLD_DRIVER, 13: {}, 12: OLD_DRIVER, 11: {}, 1: {}},
    "roll10": {40: OLD_DRIVER, 20: {}, 2: {}},
    "roll3": {40: OLD_DRIVER, 3.99: {}, 1: {}},
    "swap1": {30: card(2, "wanderer"), 29: {**card(2, "wanderer"), **LOST, "gpus.2.serial": None, "gpus.2.uuid": None},
              27: card(2, "spare"), 7: {**card(2, "spare"), "nics.0.guid": "new-nic"}},
    "swap2": {30: {}, 7: card(5, "wanderer"), 6: {**card(5, "wanderer"), **ECC}, 5: card(4, "wanderer"),
              4: {**card(4, "wanderer"), "host.bios_version": "2.5.0"}},
    "blind1": {10: ECC, 9: BLIND, 8.5: {**BLIND, **unbound("*")}, 8: {**BLIND, **card(1, "unseen")},
               7.01: {**card(1, "unseen"), **NEW_VBIOS}, 1: {**card(1, "unseen"), **NEW_VBIOS, **HOT}},
    "blind2": {10: {}, 9: unbound("0"), 8: {**unbound("0"), "gpus.1-7.driver.version": "590.1"},
               6: {"gpus.*.driver.version": "590.1", "host.product": None}},
    "reload1": {10: {}, 9: {**ECC, "gpus.1.health.remapped_rows": 600}, 8: unbound("0-1"),
                7: {"gpus.1.health.remapped_rows": 600}},
    "guest1": {10: ECC, 9: {**unbound("0"), **state("passthrough")},
               8: {**unbound("0"), **state("passthrough"), **HOT}},
    "gap1": {10: {}, 9: WARNED, 8: {**BLIND, **ODDITIES["nics-and-log-left-out"]}, 7: WARNED, 6: {}},
    "reboot1": {3: counters(0), 2.99: {**counters(5000000), "host.boot_id": "2", "host.uptime_seconds": 700}},
    "reboot2": {3: counters(4000000), 2.99: {**counters(4000001), "host.boot_id": "2", "host.uptime_seconds": 700}},
    "unseen1": {10: {}, 9: {**unbound("0"), **ODDITIES["nics-and-log-left-out"]}, 8: unbound("0-1"),
                7: {**unbound("1"), **card(0, "first")},
                6: {**card(0, "first"), **card(1, "second"), "nics.0.firmware_version": "28.40.1"}},
    "serial1": {9: {**card(0, "only-serial"), "gpus.0.uuid": None}, 8: {}},
    "serial2": {8: {}, 7: {**card(0, "only-serial"), "gpus.0.uuid": None},
                6: {**card(0, "only-serial"), "gpus.0.uuid": None}},
    "brake1": {10: {}, 9: {"gpus.0.health.power_brake": True}, 8: unbound("0"), 7: {}},
    "nic1": {10: {}, 9: DEAD_PORT, 8: ODDITIES["nics-and-log-left-out"], 7: {}, 6: {"nics.#": 11}, 5: {}},
    "nobus1": {10: {}, 9: WORN, 8: {**NO_PCI, "gpus": []}, 7: {}},
    "moved1": {10: {**WORN, **ECC, **card(0, "A"), **card(1, "B")},
               9: {**NO_NVML, **SWAPPED}, 8: {**NO_NVML, **SWAPPED},
               7: {**SWAPPED, "gpus.1.health.remapped_rows": 600, "gpus.1.health.ecc_uncorrectable": 1}},
    "late1": {6: unbound("0"), 5: {}},
    "held1": {6: {**ECC, "summary.expected_gpu_count": 9}, 5: BLIND, 4: NO_PCI, 3: {}},
    "relapse1": {41: {}, 40: HOT, 39: {}, 10: HOT, 9: {}},
    "flap1": {70: {}, 69: LOST, 68: {}, 38: LOST, 37: {}, 7.5: LOST, 6: {}, 5: LOST, 4: {}, 3: {**LOST, **HOT}, 2: {},
              1.5: LOST},
    "flap2": {9: ECC, 8: {}, 7: ECC, 6: {}, 5: ECC, 4.5: {}},
    "wear1": {12: rows(0), 11: rows(2), 6: rows(5), 0.5: rows(5)},
    "port1": {4: flaps(0), 3.9: {**flaps(4), **DEAD_PORT}, 3.5: flaps(4), 1: flaps(4)},
    "gone1": {10: PCIE_CARDS, 9: {**PCIE_CARDS, "gpus.#": 7, "nics.#": 11},
              8: {**PCIE_CARDS, **NO_PCI, "gpus": [], "nics": None},
              2: {**PCIE_CARDS, "gpus.#": 7, "nics.#": 11}},
    "back1": {6: {}, 5: {"gpus.#": 7}, 4.98: {"gpus.#": 7, **HOT}, 4: {}},
    "whole1": {6: past(), 3: {**past(), **ECC}, 2.5: past(growth=[
        {"nic_id": NIC, "port": 1, "counter": "link_downs", "increase": 3, "seconds": 60}]), 0: past()},
    "new1": {2: ECC},
}


def write_archive(folder):
    for name, life in LIVES.items():
        for days, changes in life.items():
            age = round(days * DAY)
            save(folder, node(name, {"host.uptime_seconds": 100 * DAY - age, **changes}), age)


def write_all(folder):
    write_fleet(folder / "fleet")
    write_archive(folder / "archive")
    for name, changes in SHORT.items():
        save(folder / "short", node(name, changes), HOUR)
    for name, changes in MIXTURES.items():
        save(folder / "mixtures", node(name, changes), HOUR)
    for side, fleet in {
        "old": {"a1": OLD_DRIVER, "a2": OLD_DRIVER, "a3": {}, "a4": {}, "a9": {}, "a10": {}, "z1": {},
                "twin1": {"host.id": "twin"}, "twin2": {"host.id": "twin"}},
        "new": {"a1": {}, "a2": {}, "a3": BLIND, "a4": {"host.serial": "NEW-BOARD"}, "a5": {}, "a10": {},
                "twin2": {"host.id": "twin", **ECC}},
        "same": {"a3": {}}, "unseen": {"a3": {"nics": None, "sources.nic.status": "skipped"}},
    }.items():
        for name, changes in fleet.items():
            save(folder / side, node(name, changes), HOUR)
    (folder / "cut.json").write_text('{"schema_version": ')
    (folder / "baseline.yaml").write_text(BASELINE)
