"""Replays the nvml source, by laying each attribute back where its row reads it from."""
import struct

from . import faults, procfs, tables
from .draft import raw

ABI = "nvidia/nvml/abi.h"
PREFIX = "nvmlDeviceGet"
UNSUPPORTED = {"error": 3}
LETTERS = {1: "B", 4: "I", 8: "Q"}
# The fake tells these calls' queries apart by more than the row's argument.
ARGUMENTS = {"TotalEccErrors": lambda counter: 10 + counter, "FieldValues": lambda _: 230}
# The answers that drivers.py makes up unless it is told otherwise.
MADE_UP = ("PciInfo_v3", "MinorNumber")


def rows(table):
    return tables.rows(f"nvidia/nvml/{table}.def", "nvidia/nvml/table.c")


def key_of(call, argument):
    name = call.removeprefix(PREFIX)
    if name in ARGUMENTS:
        argument = ARGUMENTS[name](int(argument or 0))
    return f"{name} {argument}" if argument != "" else name


def pieces(row, value):
    """(format, value) for each C member that the attribute was read from."""
    size = tables.number(ABI, row["size"])
    if row["signature"] == "CALL_LICENCE":
        return [("I", 1), ("I", 1), ("4xI", int(value)), ("256xI", 1)]
    if row["form"] == "AS_CAPABILITY":
        return [("I", int(part)) for part in value.split(".")]
    if row["form"] == "AS_UUID":
        return [("B", byte) for byte in bytes.fromhex(value.replace("-", ""))]
    if row["form"] in ("AS_TEXT", "AS_ADDRESS"):
        return [(f"{size}s", value)]
    return [(LETTERS[size], int(value, 16) if row["form"] == "AS_HEX" else raw(value))]


def spell(members):
    """The plainest answer with these members, which are by offset."""
    layout, values = "", []
    for offset, parts in sorted(members.items()):
        gap = offset - struct.calcsize("<" + layout)
        layout += (f"{gap}x" if gap else "") + "".join(letters for letters, _ in parts)
        values += [value for _, value in parts]
    if layout in ("I", "256s"):
        return values[0]
    return values if set(layout) == {"I"} else {"pack": layout, "values": values}


def answers_of(draft, table, attributes, argument=""):
    calls = {}
    for key, value in attributes.items():
        row = table.get(key)
        if not row:
            draft.notes.append(f"nvml: the attribute {key} is not replayed")
        elif "symbol" in row and row["form"] != "AS_ARRAY":
            own = tables.number(ABI, row["argument"]) if "argument" in row else argument
            call = key_of(row["symbol"], own)
            if row["signature"] == "CALL_CORRECTED":
                call = f"TotalEccErrors {own}"
            elif row["signature"] == "CALL_COUNTERS":
                call = f"FieldValues {int(row['field_id']) + 1000 * int(own or 0)}"
            members = calls.setdefault(call, {})
            if "version" in row:
                members[0] = [("I", tables.number(ABI, row["version"]))]
            members[tables.number(ABI, row.get("offset", "0"))] = pieces(row, value)
    return {call: spell(members) for call, members in calls.items()}


def instance(attributes):
    return {"profile": attributes.get("name", "").rpartition(" MIG ")[2],
            "uuid": attributes.get("uuid", "").removeprefix("MIG-"),
            "memory": attributes.get("memory_total_bytes", 0), "units": attributes.get("multiprocessor_count", 0),
            "gpu_instance": attributes.get("gpu_instance_id", 0)}


def replay_device(draft, device, attributes):
    answers = device["nvml"] = answers_of(draft, rows("device"), attributes)
    answers.update({call: UNSUPPORTED for call in MADE_UP if call not in answers})
    for link in attributes.get("nvlinks", []):
        answers.update(answers_of(draft, rows("link"), link, link["index"]))
    if "mig_instances" in attributes:
        device["mig"] = dict(enumerate(map(instance, attributes["mig_instances"])))


def replay(draft, name, answers):
    if answers.get("attributes"):
        draft.case[name] = {**{row["symbol"]: UNSUPPORTED for row in rows("system").values()},
                            **answers_of(draft, rows("system"), answers["attributes"])}
    for device in answers["devices"]:
        place = draft.free_place(device.get("gpu_id"), name, lambda other: name in other)
        replay_device(draft, draft.device(place), device["attributes"])
    faults.replay_nvidia(draft, name, answers["errors"], key_of)
    procfs.replay(draft, answers.get("procfs", []))
