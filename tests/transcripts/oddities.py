"""A healthy saved node, and the ways in which one can differ from it. Most stand on one side of a rule's edge.

A change is a path as documents.put takes it, in which 2-5 is a range of items. A last # cuts a list to that length.
"""
import copy
import functools
import gzip
import json
import re
import uuid

import documents

FROZEN = documents.FROZEN.parent.with_name("1.2.0") / "hgx-h100-with-nics.json.gz"
GPUS = [f"0000:{bus}:00.0" for bus in ("18", "2a", "3a", "5d", "9a", "ab", "ba", "cb")]
NIC, BRIDGE, GONE = "0000:19:00.0", "0000:16:00.0", "0000:e4:00.0"


@functools.cache
def healthy_text():
    document = documents.make_brief(json.loads(gzip.decompress(FROZEN.read_bytes())))
    del document["summary"]["baseline_profiles"]
    document["host"].update(uptime_seconds=9000, boot_id="1")
    return json.dumps({**document, "findings": []})


def change(document, changes):
    for path, value in changes.items():
        items = re.search(r"(?<=\.)(\d+)-(\d+)(?=\.|$)", path)
        if items:
            change(document, {path.replace(items[0], str(index), 1): value
                              for index in range(int(items[1]), int(items[2]) + 1)})
        elif path.endswith(".#"):
            del document[path[:-2]][value:]
        else:
            documents.put(document, path, copy.deepcopy(value))
    return document


def node(name, changes):
    """It has cards of its own."""
    document = json.loads(healthy_text())
    document["host"].update(id=name, hostname=name, serial=f"SIM-{name}", machine_id_hash=name)
    for index, gpu in enumerate(document["gpus"]):
        gpu.update(uuid=f"GPU-{uuid.uuid5(uuid.NAMESPACE_OID, name + gpu['id'])}", serial=f"{name}-card{index}")
    for index, nic in enumerate(document["nics"]):
        nic["guid"] = f"{name}-nic{index}"
    return change(document, changes)


def nvlinks(active, listed=18, peer="switch"):
    return [{"kind": "nvlink", "index": index, "active": index < active,
             **({"peer_kind": peer} if index < active else {})} for index in range(listed)]


def model(name, device, gpus="*"):
    return {f"gpus.{gpus}.model": name, f"gpus.{gpus}.pci.device_id": device}


def state(name, gpus="0", **reason):
    return {f"gpus.{gpus}.state": name,
            **({f"gpus.{gpus}.state_reason": {"source": "cuda", **reason}} if reason else {})}


def unbound(gpus):
    """What the bus alone tells of a card."""
    return {**state("no_driver", gpus), f"gpus.{gpus}.seen_by": ["pci"], f"gpus.{gpus}.model": "GH100",
            f"gpus.{gpus}.links": [], f"gpus.{gpus}.driver": {},
            **{f"gpus.{gpus}.{key}": None
               for key in ("uuid", "serial", "vbios_version", "health", "settings", "fabric")}}


def error(scope, kind="error", **more):
    return {"scope": scope, "kind": kind, "message": "it failed", **more}


def failing(source, *errors, status="failed"):
    library = {"cuda": {"library": "libcuda.so.1"}, "nvml": {"library": "libnvidia-ml.so.1"}}.get(source, {})
    return {"complete": False, f"sources.{source}.status": status,
            f"sources.{source}.errors": [{**library, **each} for each in errors]}


def past(**lists):
    return {"past": {"since": "2026-01-01T00:00:00Z", "missing": [], "growth": [], "relapses": [], **lists}}


def grown(*counters):
    """Each is (name, increase, seconds), for the first GPU, the second and so on."""
    return past(growth=[{"gpu_id": gpu, "counter": name, "increase": increase, "seconds": seconds}
                        for gpu, (name, increase, seconds) in zip(GPUS, counters)])


def relapse(gpu, count, code="gpu_lost"):
    return {"gpu_id": GPUS[gpu], "code": code, "count": count, "first_at": "2026-06-10T00:00:00Z",
            "last_at": "2026-06-20T00:00:00Z"}


def xid(code, kind="xid", **more):
    return {"kind": kind, "code": code, "count": 1, **more}


def hive(*groups):
    """AMD modules, of which each group has links among its members."""
    changes = {**model("AMD Instinct MI300X", "74a1"), "gpus.*.vendor": "AMD", "gpus.*.pci.vendor_id": "1002",
               "gpus.*.driver": {"name": "amdgpu", "version": "6.10.5"}, "gpus.*.seen_by": ["pci", "amdgpu"],
               "gpus.*.links": [], "gpus.*.fabric": {}, "sources.amdgpu.status": "ok", "summary.nvswitch_count": 0,
               "host.product": "Simulated OAM"}
    for number, group in enumerate(groups):
        for gpu in group:
            changes[f"gpus.{gpu}.fabric"] = {"hive_id": str(number + 1)}
            changes[f"gpus.{gpu}.links"] = [
                {"kind": "xgmi", "index": peer, "active": True, "peer_kind": "gpu", "peer_address": GPUS[peer]}
                for peer in group if peer != gpu]
    return changes


def saved(code, severity, **more):
    return {"code": code, "severity": severity, "message": "As it was saved.", **more}


def narrow(width, most=16):
    return {"bridge": BRIDGE, "width": width, "max_width": most}


EARLY = {"host.uptime_seconds": 599}
GUEST = {"host.virtual_machine": True}
NO_SWITCH = {"summary.nvswitch_count": 0, "gpus.*.fabric": None}
MESH = {**NO_SWITCH, "gpus.#": 4, "gpus.*.links": nvlinks(18, peer="gpu")}
PCIE_CARDS = {**NO_SWITCH, **model("NVIDIA H100 PCIe", "2331"), "gpus.*.links": [], "host.product": "Simulated PCIe"}
MIG = {"settings.mig": True, "settings.mig_pending": True, "links": [],
       "partitions": [{"kind": "mig", "profile": profile, "uuid": f"MIG-{profile}"} for profile in ("3g.40gb",
                                                                                                    "1g.10gb")]}
ECC = {"gpus.0.health.ecc_uncorrectable": 1}
HOT = {"gpus.1.health.thermal_slowdown": True}
LOST = state("lost", "2", cause="other", message="it fell off the bus")
REFUSED = state("driver_error", cause="fabric_not_ready", message="system not yet initialized")
NO_NVML = {**failing("nvml", status="absent"), "gpus.*.seen_by": ["pci", "cuda"], "gpus.*.health": None}
NO_PCI = failing("pci", error("source"))
INTEGRATED = {**model("Intel Graphics", "a780", "7"), "gpus.7.kind": "integrated", "gpus.7.vendor": "Intel",
              "gpus.7.pci.vendor_id": "8086", "gpus.7.driver": {"name": "i915"}}
VANISHED = {"gpu_id": GONE, "slot": "9", "model": documents.H100, "serial": "GONE-1", "seen_at": "2026-06-20T00:00:00Z"}


def split(gpus):
    return {f"gpus.{gpus}.{path}": value for path, value in MIG.items()}


MEMORY = {
    "faults-of-memory": {**ECC, "gpus.1.health.row_remap_failed": True, "gpus.2.health.row_remap_pending": True,
                         "gpus.3.health.page_retirement_pending": True, "gpus.4.health.sram_threshold_exceeded": True,
                         "gpus.5.health.memory_unrepairable": True, "gpus.6.health.channel_repair_pending": True,
                         "gpus.7.health.tpc_repair_pending": True},
    "wear-at-and-below-each-limit": {
        "gpus.0.health.remapped_rows": 512, "gpus.1.health.remapped_rows": 511, "gpus.2.health.retired_pages": 63,
        "gpus.3.health.retired_pages": 62, "gpus.4.health.ecc_correctable": 100000000,
        "gpus.5.health.ecc_correctable": 99999999, "gpus.6.health.banks_without_spare_rows": 1,
        "gpus.6.health.remapped_rows": 600},
    "amd-errors-and-pages": {**hive(range(8)), **ECC, "gpus.1.health.retired_pages": 100,
                             "gpus.2.health.remapped_rows": 512, "gpus.4.health.banks_without_spare_rows": 1,
                             "gpus.5.health.ecc_correctable": 100000000,
                             **grown(("remapped_rows", 4, 60), ("retired_pages", 63, 60), ("ecc_correctable", 1, 1),
                                     ("retired_pages", 64, 60))},
    "each-kind-of-count-alone": {"gpus.0.health": {"ecc_uncorrectable": 0},
                                 "gpus.1.health": {"row_remap_failed": False},
                                 "gpus.2.health": {"retired_pages": 0}, "gpus.3.health": {}},
    "no-count-at-all": {"gpus.*.health": {}},
}

SETTINGS = {
    "pending-modes": {"gpus.0.settings.ecc_pending": False, "gpus.1-2.settings.mig_pending": True,
                      "gpus.2.settings.ecc": False, "gpus.3.settings.ecc_pending": None, "gpus.4.settings.ecc": None,
                      "gpus.5.settings.compute_mode": "prohibited"},
    "flags": {"gpus.0.health.power_brake": True, **HOT, "gpus.2.health.licensed": False, "gpus.3.health.licensed": True,
              "gpus.4.health.inforom_corrupt": True},
    "recovery-actions": {f"gpus.{index}.health.recovery_action": action for index, action in enumerate(
        ["gpu_reset", "drain_and_reset", "bus_reset", "drain_p2p", "node_reboot", "system_reboot", "recover_imex"])},
    "vbios-of-other-parts": {"gpus.0-4.vbios_version": "96.00.74.00.01", "gpus.0.part_number": "other",
                             "gpus.1.pci.subsystem_vendor_id": "1028", "gpus.2.pci.subsystem_device_id": "16c0",
                             "gpus.3.multi_gpu_board": True, "gpus.5.vbios_version": None, "gpus.4.model": "H100"},
    "three-vbios-versions": {"gpus.0.vbios_version": "96.00.74.00.01", "gpus.1-2.vbios_version": "96.00.9F.00.01"},
    "rule-of-a-policy-is-kept": {"findings": [saved("power_brake", "error", path="gpus.health.power_brake")]},
    "one-serial-two-vbios": {"gpus.0-1.serial": "board", "gpus.0.vbios_version": "96.00.74.00.01"},
    "one-serial-two-vbios-in-a-guest": {**GUEST, "gpus.0-1.serial": "board", "gpus.0.vbios_version": "96.00.74.00.01",
                                        "gpus.2.vbios_version": "96.00.9F.00.01",
                                        "gpus.3.vbios_version": "96.00.61.00.01",
                                        "gpus.3-4.serial": None},
    "partitions": {**hive(range(8)), "gpus.0-2.expected_partition_count": 2, "gpus.3.expected_partition_count": 1,
                   "gpus.0.partitions": [{"kind": "xcp"}] * 2,
                   "gpus.1.partitions": [{"kind": "xcp"}, {"kind": "sriov"}]},
    "ignored-and-escalated": {
        **ECC, **HOT, "gpus.2.health.thermal_slowdown": True, "gpus.3.health.ecc_uncorrectable": 1,
        "findings": [saved("ecc_uncorrectable", "error", gpu_id=GPUS[0], ignored=True),
                     saved("thermal_slowdown", "warning", gpu_id=GPUS[1], escalated=True, profile="strict"),
                     saved("power_brake", "error", gpu_id=GPUS[4]), saved("of_a_later_release", "warning")]},
}

DRIVERS = {
    "causes": {**state("driver_error", "0", cause="version_mismatch", message="580 against 570"),
               **state("driver_error", "1", cause="foreign_library", message="too old", library="/opt/libcuda.so.1"),
               **state("driver_error", "2", cause="foreign_library", message="too old"),
               **state("driver_error", "3", cause="foreign_driver", message="nouveau"), "gpus.3.driver.name": "nouveau",
               **state("driver_error", "4", cause="unlisted", message="not listed"), **state("driver_error", "5"),
               **state("lost", "6", cause="version_mismatch", message="all ones"),
               **state("driver_error", "7", cause="foreign_driver", message="unnamed"), "gpus.7.driver": {}},
    "one-unbound": unbound("0"),
    "unbound-integrated": {**PCIE_CARDS, **INTEGRATED, **state("no_driver", "7")},
    "unbound-integrated-alone": {**PCIE_CARDS, "gpus.#": 1, "gpus.0.kind": "integrated", **state("no_driver")},
    "lost-integrated": {**PCIE_CARDS, **INTEGRATED, **state("lost", "7")},
    "lost-integrated-alone": {**PCIE_CARDS, "gpus.#": 1, "gpus.0.kind": "integrated", **state("lost")},
    "no-nvml": {"gpus.#": 2, **PCIE_CARDS, **NO_NVML},
    "nvml-left-out": {"gpus.#": 1, **PCIE_CARDS, **NO_NVML, "sources.nvml.status": "skipped"},
    "nvml-does-not-list-one": {"gpus.3.seen_by": ["pci", "cuda"]},
    "nvml-denied": {"gpus.#": 1, **PCIE_CARDS, **NO_NVML, **failing("nvml", error("source", "denied"))},
    "slow-and-short-of-memory": {**failing("cuda", error("source", "timeout", inconclusive=True)),
                                 **failing("opencl", error("source", inconclusive=True))},
    "timeout-that-counts": failing("cuda", error("source", "timeout")),
    "failures-beside-a-sick-gpu": {**LOST, **failing("cuda", error("source")), **failing(
        "opencl", error("source", library="a.so"), error("device", library="b.so", gpu_id=GPUS[2]),
        error("device", library="b.so"), error("device", library="c.so"), error("attribute", library="d.so"))},
    "failure-beside-an-unbound-gpu": {**unbound("7"), **failing("cuda", error("source"))},
    "nameless-gpu": failing("nvml", error("device", "denied"),
                            error("device"), status="partial"),
    "nameless-cuda-device": failing("cuda", error("device"), status="partial"),
    "stuck": {**failing("cuda", error("source", "hung")),
              **failing("opencl", error("source", "hung"))},
    "host-files-hang": {"host.errors": [error("source", "timeout")]},
    "queries-fail": failing("nvml", *[
        error("attribute", kind, device=GPUS[gpu], gpu_id=GPUS[gpu],
              call="nvmlDeviceGetRemappedRows") for gpu, kind in [(0, "error"), (1, "denied")]],
        status="partial"),
    "no-pci-list": NO_PCI,
    "no-pci-list-and-no-gpu": {**NO_PCI, "gpus": []},
    "no-gpu": {"gpus": [], "nics": [], "summary.nvswitch_count": 0, "host.product": "Simulated login node"},
    "nics-and-log-left-out": {"nics": None, "sources.nic.status": "skipped", "sources.kernel_log.status": "skipped"},
    "of-the-first-release": {"schema_version": "1.0.0", **ECC, "gpus.1.settings.ecc_pending": False},
    "of-a-later-release": {"schema_version": "1.3.0", **ECC, "findings": [saved("power_brake", "error")]},
    "stuck-after-another-error": failing("opencl", error("attribute"), error("source", "hung")),
    "link-cannot-be-read": {"sources.pci.errors": [error("attribute", gpu_id=GPUS[0], device=GPUS[0], call="config")]},
    "nothing-lists-links": {**PCIE_CARDS, "gpus.*.driver.name": "other", "gpus.*.seen_by": ["pci", "opencl"]},
    "only-the-first-lists-links": {**PCIE_CARDS, "gpus.1-7.driver.name": "other",
                                   "gpus.1-7.seen_by": ["pci", "opencl"]},
}

COUNTS = {
    "one-too-few": {"summary.expected_gpu_count": 9},
    "one-too-many": {"summary.expected_gpu_count": 7},
    "passed-through-counts": {**PCIE_CARDS, **state("passthrough"), "summary.expected_gpu_count": 8},
    "integrated-does-not-count": {**PCIE_CARDS, **INTEGRATED, "summary.expected_gpu_count": 7},
    "integrated-comes-first": {**PCIE_CARDS, "gpus.0.kind": "integrated", "summary.expected_gpu_count": 7},
    "gpus-may-be-off-the-bus": {**PCIE_CARDS, "host.kernel": "5.15-tegra", "complete": False,
                                "summary.expected_gpu_count": 9},
    "three-known-by-their-fabric": {**MESH, "gpus.#": 3, "gpus.*.links": [], "gpus.0.fabric": {"state": "completed"}},
    "unknown-could-make-it-up": {**state("unknown"), "summary.expected_gpu_count": 8},
    "unknown-cannot-make-it-up": {**state("unknown"), "summary.expected_gpu_count": 9},
    "unknown-beside-too-many": {**state("unknown"), "summary.expected_gpu_count": 6},
    "unknown-that-nothing-reads": {**PCIE_CARDS, **state("unknown"), "gpus.0.driver.name": "other",
                                   "summary.expected_gpu_count": 8},
    "unknown-in-an-incomplete-run": {**PCIE_CARDS, **state("unknown"), "gpus.0.driver.name": "other", "complete": False,
                                     "summary.expected_gpu_count": 8},
    "too-many-without-the-bus": {**NO_PCI, "summary.expected_gpu_count": 7},
    "waiting-gpu-is-not-missed": {**EARLY, **REFUSED, "summary.expected_gpu_count": 8},
    "seven-of-a-board": {"gpus.#": 7},
    "seven-on-purpose": {"gpus.#": 7, "summary.expected_gpu_count": 7},
    "seven-in-a-guest": {"gpus.#": 7, **GUEST},
    "switches-alone": {"gpus": []},
    "seven-newer-modules": {"gpus.#": 7, **model("NVIDIA X", "ffff")},
    "eight-newer-modules": model("NVIDIA X", "ffff"),
    "seven-beside-a-display-card": model("NVIDIA T400", "1fb2", "7"),
    "three-of-four": {**MESH, "gpus.#": 3},
    "two-of-four": {**MESH, "gpus.#": 2},
    "three-in-mig": {**MESH, "gpus.#": 3, **split("*")},
    "three-on-adapters": {**MESH, "gpus.#": 3, "gpus.*.links": []},
    "one-b200": {**NO_SWITCH, "gpus.#": 1, **model("NVIDIA B200", "2901"), "gpus.*.links": []},
    "five-amd-modules": {**hive(range(5)), "gpus.#": 5},
    "four-amd-modules": {**hive(range(4)), "gpus.#": 4},
    "fell-off": {"gpus.#": 7, "host.xids": [xid(79, address=GPUS[7]), xid(79, address=GONE), xid(79, address=GPUS[0]),
                                            xid(79, "sxid", address=BRIDGE), xid(13, address=BRIDGE), xid(79)]},
}

LINKS = {
    "nvlinks-down": {"gpus.0.links": nvlinks(17), "gpus.1.links": nvlinks(0), "gpus.2.links": [],
                     "gpus.3.links.0.active": False},
    "links-off-for-a-reason": {"gpus.0-6.links": nvlinks(0), "gpus.0.settings.nvlink_disabled": True,
                               "gpus.1.settings.protected_pcie": True, "gpus.2.settings.confidential_computing": True,
                               **split("3"), "gpus.4.settings.virtualization": "host_vgpu", "gpus.5.kind": "virtual",
                               **state("passthrough", "6"), "summary.expected_gpu_count": 8},
    "each-lacks-two-links": {"gpus.#": 8, "gpus.*.links": nvlinks(16)},
    "a-board-that-lists-fewer-links": {"gpus.*.links": nvlinks(12, 12), "gpus.0.links": nvlinks(11, 12)},
    "newer-modules-each-lack-a-link": {**model("NVIDIA X", "ffff"), "gpus.*.links": nvlinks(17)},
    "links-hidden-in-a-working-fabric": {"gpus.*.links": []},
    "no-links-just-after-boot": {**EARLY, "gpus.*.fabric": None, "gpus.*.links": nvlinks(0)},
    "one-without-links-just-after-boot": {**EARLY, "gpus.*.fabric": None, "gpus.0.links": nvlinks(0)},
    "joining-just-after-boot": {**EARLY, "gpus.0-1.fabric.state": "in_progress", "gpus.1-2.links": nvlinks(9)},
    "joining-after-ten-minutes": {"host.uptime_seconds": 600, "gpus.0.fabric.state": "in_progress"},
    "part-of-a-board-never-joins": {"gpus.#": 7, **GUEST, "gpus.0.fabric.state": "in_progress"},
    "fabric-statuses": {"gpus.0.fabric.status": 3, "gpus.1.fabric.status": 15, **EARLY},
    "refused": {**REFUSED, **state("driver_error", "1", cause="fabric_not_ready", message="not attested"),
                "gpus.1-2.health.awaits_attestation": True},
    "refused-just-after-boot": {**EARLY, **state("driver_error", "0-2", cause="fabric_not_ready", message="not yet"),
                                "gpus.1.health.awaits_attestation": True, "gpus.2.fabric.status": 15},
    "fabric-health": {"gpus.0-1.fabric.health": "unhealthy", "gpus.1.fabric.faults": ["route", "timeout"],
                      "gpus.2.fabric.health": "degraded", "gpus.3.fabric.health": "healthy"},
    "guest-behind-switches": {"gpus.#": 2, "gpus.*.settings.virtualization": "passthrough", "gpus.0.links": nvlinks(9),
                              "gpus.1.links": nvlinks(12)},
    "guest-in-a-mesh": {**MESH, **GUEST, "gpus.0.links": nvlinks(6, peer="gpu")},
    "whole-board-in-a-guest-lacks-links": {**GUEST, "gpus.*.links": nvlinks(16)},
    "refused-without-links": {**state("driver_error", cause="other", message="no"), "gpus.0.links": nvlinks(0)},
    "outside-the-fabric-on-purpose": {"gpus.0.fabric.state": "in_progress", "gpus.0.settings.nvlink_disabled": True},
    "mesh-behind-another-card": {**MESH, "gpus.#": 8, **model("NVIDIA T400", "1fb2", "0"), "gpus.0.links": [],
                                 "gpus.1.links": nvlinks(17, peer="gpu")},
    "large-mesh-with-one-in-mig": {**NO_SWITCH, "gpus.*.links": nvlinks(12, peer="gpu"), **split("0"),
                                   "gpus.1.links": nvlinks(11, peer="gpu")},
    "mesh-with-one-in-mig-lacks-more": {**MESH, "gpus.*.links": nvlinks(10, peer="gpu"), **split("0")},
    "whole-hive-without-links": hive(),
    "virtual-hive-without-links": {**hive(), "gpus.*.kind": "virtual", "summary.expected_gpu_count": 8},
    "one-of-three-left-its-hive": {**hive(range(2)), "gpus.#": 3},
    "two-small-hives": {**hive(range(3), range(3, 7)), "gpus.#": 7, **GUEST},
    "hive-without-an-id": {**hive(range(2), range(2, 4)), "gpus.#": 4, "gpus.*.fabric": {}},
    "hives-of-two-chips": {**hive(range(4), range(4, 8)), "gpus.4-7.pci.device_id": "74a5"},
    "mesh-lacks-a-link": {**MESH, "gpus.0.links": nvlinks(17, peer="gpu")},
    "mesh-without-links": {**MESH, "gpus.*.links": nvlinks(0)},
    "mesh-with-two-in-mig": {**MESH, "gpus.*.links": nvlinks(0), **split("0-1")},
    "mesh-with-three-in-mig": {**MESH, "gpus.*.links": nvlinks(0), **split("0-2")},
    "mesh-with-one-in-mig": {**MESH, "gpus.*.links": nvlinks(12, peer="gpu"), **split("0"),
                             "gpus.1.links": nvlinks(11, peer="gpu")},
    "bridged-cards": {**PCIE_CARDS, "gpus.0-1.links": nvlinks(12, peer="gpu"), "gpus.2.links": nvlinks(8, peer="gpu"),
                      "gpus.3.links": nvlinks(0)},
    "bit-errors": {"gpus.0.links.2-3.bit_error_rate": "2e-12", "gpus.1.links.0.bit_error_rate": "1e-12"},
    "bit-errors-just-after-boot": {**EARLY, "gpus.0.links.0.bit_error_rate": "1e-6"},
    "hive-lacks-one": hive(range(7)),
    "hive-of-six-and-two": hive(range(6), range(6, 8)),
    "small-hive-lacks-a-link": {**hive(range(3)), "gpus.#": 3, "gpus.0.links": hive([0, 1])["gpus.0.links"]},
    "hive-with-a-lost-module": {**hive(range(7)), **state("lost", "7")},
    "part-of-a-hive-without-links": {**hive(), "gpus.#": 7, **GUEST, "gpus.0.health.xgmi_links_down": 1},
    "xgmi-ports-down": {**hive(range(8)), "gpus.0.health.xgmi_links_down": 2},
    "xgmi-ports-down-just-after-boot": {**hive(range(8)), **EARLY, "gpus.0.health.xgmi_links_down": 2},
}

PCIE = {
    "widths": {"gpus.0-4.pci.link.width": 8, "gpus.1.pci.link.generation": 1, "gpus.2.pci.link.port_max_width": 8,
               "gpus.3.pci.link.port_emulated": True, "gpus.4.pci.link.max_width": 8, "gpus.5.pci.link.width": 0,
               "gpus.0-1.pci.narrowest_link": narrow(4), "gpus.3-4.pci.narrowest_link": narrow(8),
               "gpus.6.pci.narrowest_link": narrow(8, 8), "gpus.7.pci.narrowest_link": narrow(0)},
    "widths-of-cards": {**PCIE_CARDS, "gpus.0-2.pci.link.width": 8, "gpus.1.pci.link.port_max_generation": None,
                        "gpus.2.pci.link.max_generation": None, "gpus.3.pci.narrowest_link": narrow(4, 8)},
    "cards-with-a-module-s-id": {**NO_SWITCH, "gpus.#": 2, "gpus.0.model": "H100 PCIe", "gpus.1.model": "H100 NVL",
                                 "gpus.*.pci.link.width": 8},
    "newest-and-unknown-nic-links": {"nics.0.pci.link.generation": 7, "nics.0.pci.link.width": 2,
                                     "nics.2.pci.link.generation": 4, "nics.2.pci.link.width": None},
    "speeds-at-rest": {"gpus.0.pci.link.generation": 3, "gpus.1.pci.link.generation": 2},
    "speeds-at-work": {"gpus.0-4.pci.link.generation": 1, "gpus.0-4.pci.link.busy_generation": 4,
                       "gpus.1.pci.link.busy_generation": 5, "gpus.2.pci.link.port_max_generation": 4,
                       "gpus.3.pci.link.port_max_generation": None, "gpus.4.pci.link.port_emulated": True,
                       "gpus.5.pci.link.generation": 4, "gpus.6.pci.link.busy_generation": 4},
    "slow-above": {"gpus.0-3.pci.slowed_link": {"bridge": BRIDGE, "generation": 4, "max_generation": 6},
                   "gpus.0-1.pci.link.generation": 4, "gpus.1.pci.link.max_generation": 4,
                   "gpus.2.multi_gpu_board": True, "gpus.3.pci.link.port_emulated": True},
    "errors": {"gpus.0.pci.errors": {"fatal": 1, "nonfatal": 0}, "gpus.1.pci.errors": {"fatal": 0, "nonfatal": 2},
               "gpus.0.health.pcie_fatal_errors": 7, "gpus.2.health.pcie_fatal_errors": 3,
               "gpus.3.pci.errors": {"correctable": 99}, "nics.0.pci.errors": {"fatal": 6},
               "gpus.4.pci.bridge_errors": {"bridge": BRIDGE, "fatal": 4, "nonfatal": 5}},
    "a-nic-has-errors": {"nics.0.pci.errors": {"nonfatal": 1}},
    "nic-links": {"nics.0-1.pci.link.width": 8, "nics.2.pci.link.generation": 4, "nics.3.pci.narrowest_link": narrow(8),
                  "nics.0.pci.narrowest_link": narrow(4), "nics.6-7.pci.link.width": 2,
                  "nics.6.board_id": "MT_0000001121", "nics.7.pci.link.port_emulated": True,
                  "nics.8.pci.link.generation": 4, "nics.9.pci.link.generation": 4,
                  "nics.9.pci.link.port_max_generation": 4, "nics.10.pci.link.generation": 4,
                  "nics.10.pci.link.port_max_generation": None},
    "nic-link-just-enough": {"nics.4-5.pci.link.generation": 2, "nics.4-5.pci.link.width": 4,
                             "nics.4.ports.0.rate_mbps": 16000},
    "nic-link-just-too-little": {"nics.4-5.pci.link.generation": 2, "nics.4-5.pci.link.width": 4,
                                 "nics.4.ports.0.rate_mbps": 16001},
}

PORT = {"index": 1, "link_layer": "infiniband", "state": "active", "rate_mbps": 400000}
PORTS = {"nics.0.ports.0.state": "init", "nics.2.ports.0.state": "armed", "nics.3.ports.0.state": "down",
         "nics.4.ports.0.state": "down", "nics.6.stopped": True,
         "nics.7.ports": [{**PORT, "index": index, "state": "down", "lost_link": True} for index in (1, 2)]}
NICS = {
    "ports": PORTS,
    "ports-just-after-boot": {**PORTS, **EARLY},
    "dead-nic": {"nics.0.lost": True, "nics.0.driver": {}},
    "unbound-nics": {"nics.0-3.driver": {}, "nics.1.pci.vendor_id": "14e4", "nics.2.pci.device_id": "1023",
                     "nics.3.pci.subsystem_device_id": "0001"},
    "rates": {"nics.0.ports.0.rate_mbps": 100000, "nics.2.ports.0.rate_mbps": 200000,
              "nics.1.ports.0.rate_mbps": 100000,
              "nics.3.ports": [{**PORT, "link_layer": "ethernet", "rate_mbps": 100000}],
              "nics.6.ports": [{**PORT, "state": "down", "rate_mbps": 10000}], "nics.11.ports.0.rate_mbps": 200000},
    "rates-of-nameless-boards": {"nics.*.board_id": "x", "nics.0-4.board_id": None, "nics.#": 4},
    "fast-ports-behind-another-kind": {"nics.#": 1, "nics.0.ports": [
        {**PORT, "link_layer": "ethernet"}, PORT, PORT, {**PORT, "index": 4, "rate_mbps": 100000}]},
    "two-fast-ports-outvote-one": {"nics.#": 4, "nics.0.ports.0.rate_mbps": 200000},
    "symbol-errors": {"nics.0.ports.0.symbol_errors": 65535, "nics.1.ports.0.symbol_errors": 65536,
                      "nics.2.ports.0.symbol_errors": 65534, "nics.5.ports.0.symbol_errors": 65535},
}

EVENT = {"count": 1}
LOG = {
    "xids": {"gpus.0.health.xids": [xid(48), xid(13), xid(79)], "gpus.1.health.xids": [xid(48, fatal=False), xid(109)],
             "gpus.2.health.xids": [xid(145, fatal=True)], "host.xids": [xid(10006, "sxid", address=BRIDGE)]},
    "events": {"gpus.0.health.log_events": [{**EVENT, "event": name} for name in ("hang", "reset", "wedged",
                                                                                  "poisoned")],
               "gpus.1.health.log_events": [{**EVENT, "event": "hang"}],
               "nics.0.log_events": [{**EVENT, "event": "firmware", "line": "health compromised"}],
               "host.log_events": [{**EVENT, "event": "poisoned"}]},
}

LIMITS = [("remapped_rows", 4, 14 * 86400), ("retired_pages", 4, 14 * 86400), ("ecc_correctable", 1000000, 86400),
          ("pcie_replays", 300, 3600), ("pcie_correctable_errors", 1860, 3600), ("aer_correctable_errors", 1860, 3600),
          ("nvlink_errors", 360000, 3600), ("nvlink_recoveries", 100, 86400)]
OF_PORTS = [("symbol_errors", 120, 3600), ("receive_errors", 120, 3600), ("link_downs", 3, 86400)]


def ports_grown(counters):
    return past(growth=[{"nic_id": nic, "port": 1, "counter": name, "increase": increase, "seconds": seconds}
                        for nic, (name, increase, seconds) in zip([NIC, "0000:1c:00.0", "0000:2b:00.0"], counters)])


PAST = {
    "growth-at-each-limit": grown(*LIMITS),
    "growth-one-short": grown(*[(name, increase - 1, 1) for name, increase, _ in LIMITS]),
    "growth-a-second-too-slow": grown(*[(name, increase, seconds + 1) for name, increase, seconds in LIMITS]),
    "ports-at-each-limit": ports_grown(OF_PORTS),
    "ports-one-short": ports_grown([(name, increase - 1, 1) for name, increase, _ in OF_PORTS]),
    "ports-a-second-too-slow": ports_grown([(name, increase, seconds + 1) for name, increase, seconds in OF_PORTS]),
    "stuck-counter-is-told-once": {**ports_grown(OF_PORTS[:1]), "nics.0.ports.0.symbol_errors": 65535},
    "relapses": past(relapses=[relapse(0, 3), relapse(0, 4, "power_brake"), relapse(1, 2)]),
    "vanished": {"gpus.#": 6, **past(missing=[VANISHED, {"nic_id": BRIDGE, "seen_at": "2026-06-20T00:00:00Z"},
                                              {"gpu_id": GPUS[7], "seen_at": "2026-06-21T00:00:00Z"}])},
    "vanished-on-purpose": {"summary.expected_gpu_count": 8, **past(missing=[VANISHED])},
    "vanished-but-unseen": {**NO_PCI, "nics": None,
                            **past(missing=[VANISHED, {"nic_id": BRIDGE, "seen_at": "2026-06-20T00:00:00Z"}])},
    "nic-vanished-from-a-short-board": {"gpus.#": 7,
                                        **past(missing=[{"nic_id": BRIDGE, "seen_at": "2026-06-20T00:00:00Z"}])},
}

ODDITIES = {**MEMORY, **SETTINGS, **DRIVERS, **COUNTS, **LINKS, **PCIE, **NICS, **LOG, **PAST}
