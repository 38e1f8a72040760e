"""Replays the amdgpu source. KFD's nodes become plain files, which keeps their numbers and sizes as they were."""
from sysroot import KFD_NODES, properties, split_address

from . import sysfs, tables

IDS = "usr/share/libdrm/amdgpu.ids"
XGMI = {"type": 11, "weight": 15}


def target_version(name):
    return int(name[3:-2]) * 10000 + int(name[-2], 16) * 100 + int(name[-1], 16)


# By attribute: the property of each of the GPU's nodes, and how to work it out.
PROPERTIES = {
    "vendor_id": ("vendor_id", lambda digits: int(digits, 16)),
    "device_id": ("device_id", lambda digits: int(digits, 16)),
    "unique_id": ("unique_id", lambda digits: int(digits, 16)),
    "xgmi_hive_id": ("hive_id", int),
    "gfx_target": ("gfx_target_version", target_version),
    "waves_per_compute_unit": ("max_waves_per_simd", int),
    "wavefront_size": ("wave_front_size", int),
    "max_engine_clock_mhz": ("max_engine_clk_fcompute", int),
}
OF_NODES = ("kfd_nodes", "kfd_memory_bytes", "compute_units", "xgmi_peers")


def write_nodes(draft, attributes, first_nodes):
    shared = {name: convert(attributes[key]) for key, (name, convert) in PROPERTIES.items() if key in attributes}
    for node in attributes.get("kfd_nodes", []):
        folder = f"{KFD_NODES}/{node['node']}"
        domain, bus, device, function = split_address(node["address"])
        draft.files[f"{folder}/properties"] = properties({
            **shared, "simd_count": node.get("compute_units", 1), "simd_per_cu": int("compute_units" in node),
            "domain": domain, "location_id": bus << 8 | device << 3 | function,
            "drm_render_minor": node.get("render_minor", 0), "num_xcc": node.get("xcc_count", 0)})
        draft.files[f"{folder}/mem_banks/0/properties"] = properties(
            {"heap_type": 1, "size_in_bytes": node.get("memory_bytes", 0)})
    own = first_nodes.get(attributes["address"])
    for index, peer in enumerate(peer for peer in attributes.get("xgmi_peers", []) if peer in first_nodes):
        draft.files[f"{KFD_NODES}/{own}/io_links/{index}/properties"] = properties(
            {**XGMI, "node_to": first_nodes[peer]})


def firmware(draft, attributes, versions):
    for block, version in versions.items():
        sysfs.put(draft, attributes["address"], f"fw_version/{block}_fw_version", version)


def marketing_name(draft, attributes, name):
    revision = draft.device(attributes["address"])["pci"].setdefault("revision", "0x00")
    line = f"{attributes['device_id']},\t{revision[2:]},\t{name}"
    draft.files[IDS] = "\n".join(dict.fromkeys([*draft.files.get(IDS, "").splitlines(), line]))


def bad_pages(draft, attributes, counts):
    lines = [f"0x0 : 0x1000 : {mark}" for key, mark in (("retired", "R"), ("pending", "P"), ("failed", "F"))
             for _ in range(counts[key])]
    sysfs.put(draft, attributes["address"], "ras/gpu_vram_bad_pages", "\n".join(lines))


def ras_counts(draft, attributes, blocks):
    labels = {"uncorrectable": "ue", "correctable": "ce", "deferred": "de"}
    for block in blocks:
        sysfs.put(draft, attributes["address"], f"ras/{block['block']}_err_count",
                  "\n".join(f"{label}: {block[key]}" for key, label in labels.items() if key in block))


def replay(draft, name, answers):
    rows = tables.rows("amd/device.def", "amd/walk.c")
    gpus = [device["attributes"] for device in answers["devices"]]
    first_nodes = {gpu["address"]: gpu["kfd_nodes"][0]["node"] for gpu in gpus if gpu.get("kfd_nodes")}
    special = {**dict.fromkeys([*OF_NODES, *(key for key in PROPERTIES if "file" not in rows[key])]),
               "vendor_id": None, "device_id": None, "firmware": firmware, "marketing_name": marketing_name,
               "bad_pages": bad_pages, "ras_counts": ras_counts}
    for attributes in gpus:
        write_nodes(draft, attributes, first_nodes)
        if draft.document["sources"]["pci"]["status"] == "skipped":
            sysfs.bind(draft, attributes["address"], "amdgpu")
        if "pci" in draft.devices.get(attributes["address"], {}):
            sysfs.replay_attributes(draft, name, attributes, rows, special)
    hidden = [error for error in answers["errors"] if error.get("call") == KFD_NODES and error["kind"] == "denied"]
    if hidden:
        draft.files[f"{KFD_NODES}/0/properties"] = draft.denied()
    sysfs.replay_errors(draft, name, [error for error in answers["errors"] if error not in hidden])
