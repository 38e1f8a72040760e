"""Replays a source whose table names a file in the PCI function's folder for each attribute.

A further such source is a line in convert.py. A row with a new reader needs an entry in WRITERS.
"""
import errno
import fnmatch

from vocabulary import PCI_FILES

from . import faults, tables
from .draft import ADDRESS

SPEEDS = ("2.5", "5.0", "8.0", "16.0", "32.0", "64.0", "128.0")


def as_is(value):
    return value


# By the reader that a row names: from the attribute's value back to the file's content.
WRITERS = {
    **dict.fromkeys(["read_text", "read_number", "read_replays", "read_width", "read_link", "read_identifier",
                     "driver_file_text", "driver_file_number"], as_is),
    **dict.fromkeys(["read_power", "driver_file_milliwatts"], lambda milliwatts: milliwatts * 1000),
    "read_id": lambda digits: f"0x{digits}",
    "read_generation": lambda generation: f"{SPEEDS[generation - 1]} GT/s PCIe",
    "read_firmware": lambda version: f"0:{version}",
    "is_there": int,
}


def file_for(pattern):
    return next(iter(fnmatch.filter(PCI_FILES, pattern)), pattern.replace("*", "0"))


def put(draft, address, pattern, content):
    """With its device when the vocabulary has the file, and else under `files`."""
    name = file_for(pattern)
    files = draft.device(address).setdefault("pci", {})
    if name in PCI_FILES:
        files[name] = content
    else:
        draft.files[f"sys/bus/pci/devices/{address}/{name}"] = content


def replay_attributes(draft, name, attributes, rows, special):
    """`special` has, by key, a function of the draft, the attributes and the value; or None to leave it out."""
    for key, value in attributes.items():
        row = rows.get(key, {})
        if key == "address" or key in special:
            if special.get(key):
                special[key](draft, attributes, value)
        elif row.get("read") in WRITERS and (pattern := row.get("file") or row.get("pattern")):
            put(draft, attributes["address"], pattern, WRITERS[row["read"]](value))
        else:
            draft.notes.append(f"{name}: the attribute {key} is not replayed")


def replay_errors(draft, name, errors):
    for error in errors:
        call, pattern = faults.split_call(error)
        address = error.get("gpu_id", error.get("device", ""))
        if call != "read" or not ADDRESS.fullmatch(address) or error.get("inconclusive") or pattern == "driver":
            draft.cannot_replay(name, error)
        elif error["kind"] == "timeout":
            put(draft, address, pattern, {"do": "hang"})
        elif error.get("code") == errno.EACCES:
            put(draft, address, pattern, draft.denied())
        elif error.get("code") == errno.EBUSY and "FAKE_EPERM" not in draft.env:
            draft.env["FAKE_EPERM"] = f"{address}/{file_for(pattern)}"
        else:
            draft.cannot_replay(name, error)


def bind(draft, address, driver):
    """For a report in which the pci source was skipped."""
    draft.device(address).setdefault("pci", {}).setdefault("driver", driver)


def source(table, driver, special=None):
    """The replayer of a source that is built on driver_files_walk()."""
    def replay(draft, name, answers):
        rows = tables.rows(table, "pci/driver_files.h")
        for device in answers["devices"]:
            bind(draft, device["attributes"]["address"], driver)
            replay_attributes(draft, name, device["attributes"], rows, special or {})
        replay_errors(draft, name, answers["errors"])
    return replay


def render_node(draft, attributes, is_usable):
    node = f"renderD{128 + list(draft.devices).index(attributes['address'])}"
    put(draft, attributes["address"], f"drm/{node}/dev", "226:128")
    if is_usable:
        draft.files[f"dev/dri/{node}"] = ""
