"""Builds a simulated machine from its description: a sysroot, fake drivers and a wrapper.

    machine.py NAME FOLDER     then run FOLDER/gpuinv

tests/machines/README.md describes the format.
"""
import copy
import ctypes.util
import functools
import os
import shlex
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import yaml

import drivers
import sysroot
import vocabulary
from paths import Misspelt

TESTS = Path(__file__).resolve().parent.parent
MACHINES = TESTS / "machines"
BUILD = Path(os.environ.get("BUILD", TESTS.parent / "build")).resolve()
OF_ONE_CASE = ("about", "args", "expect", "exit", "same_fingerprint_as", "other_fingerprint_than", "same_digest_as",
               "other_digest_than")


def hide_real_config():
    """On a node that runs gpuinv, its config must not shape a test, or have one send to its endpoint."""
    path = "/etc/gpuinv/config.yaml"
    return {"FAKE_ABSENT": path, "LD_PRELOAD": str(BUILD / "fakes" / "system.so")} if os.path.exists(path) else {}


def load(path):
    return yaml.load(path.read_text(), yaml.CSafeLoader)


@functools.cache
def cases():
    return {name: case for path in sorted(MACHINES.glob("*.yaml")) for name, case in load(path).items()}


def chosen_cases():
    """The names of all cases, or the one that CASE=name picks."""
    return [os.environ["CASE"]] if os.environ.get("CASE") else list(cases())


@functools.cache
def card(name):
    device = load(MACHINES / "cards" / f"{name}.yaml")
    rules()["device"](device, f"cards/{name}")
    return device


def rules():
    return vocabulary.rules(BUILD / "fakes", tuple(cases()))


def merge(base, changes):
    """Mappings merge, but for those that spell one answer."""
    if not isinstance(base, dict) or not isinstance(changes, dict) or drivers.ANSWER_KEYS & {*base, *changes}:
        return copy.deepcopy(changes)
    return {**base, **{key: merge(base.get(key), value) for key, value in changes.items()}}


def resolve(case):
    """The case on top of the one that it is like. Raises Misspelt for a key that means nothing."""
    rules()["machine"](case, "machine")
    base = resolved(case["like"]) if "like" in case else {}
    for group in "devices", "gpus":
        for place, device in case.get(group, {}).items():
            if device is None and place not in base.get(group, {}):
                raise Misspelt(f"machine.{group}", place, base.get(group, {}))
    return merge({key: value for key, value in base.items() if key not in OF_ONE_CASE}, case)


@functools.cache
def resolved(name):
    return resolve(cases()[name])


def fill(value, names):
    """Fills in {uuid} and the like, and drops what was set to null."""
    if isinstance(value, dict):
        return {key: fill(item, names) for key, item in value.items() if item is not None}
    if isinstance(value, str) and "{" in value:
        for name, text in names.items():
            value = value.replace("{" + name + "}", text)
    return value


def list_devices(machine):
    described = {place: merge(machine.get("each", {}), gpu)
                 for place, gpu in machine.get("gpus", {}).items() if gpu is not None}
    described.update({place: item for place, item in machine.get("devices", {}).items() if item is not None})
    devices = []
    for index, (place, device) in enumerate(described.items()):
        device = merge(card(device["card"]), device) if "card" in device else device
        own = uuid.uuid5(uuid.NAMESPACE_OID, machine["host"]["name"] + place)
        identity = device.get("uuid", str(own))
        mac = f"02:{own.bytes[:5].hex(':')}"
        names = {"address": place if ":" in place else "0000:00:00.0", "index": str(index), "uuid": identity,
                 "nic": str(sum("rdma" in other or "net" in other for other in devices)),
                 "mac": device.get("mac", mac), "guid": device.get("guid", own.bytes[8:].hex(":", 2)),
                 "unique_id": identity.replace("-", "")[:16],
                 "serial": device.get("serial", f"165{own.int % 10**10:010}")}
        devices.append({**fill(device, names), **names})
    return devices


class Machine:
    """A built machine: `command` runs gpuinv on it, with `environment` added to the caller's."""

    def __init__(self, description, folder):
        self.description = merge({"host": {"name": "gpu001"}}, resolve(description))
        self.folder = Path(folder).resolve()
        self.sysroot = self.folder / "sysroot"
        for part in ("sysroot", "lib", "icd"):
            shutil.rmtree(self.folder / part, ignore_errors=True)
            (self.folder / part).mkdir(parents=True)
        devices = list_devices(self.description)
        sysroot.write(self.sysroot, self.description, devices)
        installed = drivers.write(self.folder, BUILD / "fakes", self.description, devices)
        self._move_libraries()
        self.environment = self._environment(installed if "driver_folder" not in self.description else [])
        self.command = self.wrap(BUILD / "gpuinv", "gpuinv")

    def _move_libraries(self):
        """To where the loader does not look."""
        shutil.rmtree(self.folder / "root", ignore_errors=True)
        if "driver_folder" in self.description:
            target = self.folder / "root" / self.description["driver_folder"]
            target.parent.mkdir(parents=True)
            (self.folder / "lib").rename(target)

    def _environment(self, installed):
        environment = {"LD_LIBRARY_PATH": str(self.folder / "lib"), "OCL_ICD_VENDORS": str(self.folder / "icd"),
                       "OCL_ICD_FILENAMES": "", "GPUINV_PCI_IDS": str(MACHINES / "pci.ids"), **hide_real_config()}
        # On a computer with real drivers, those that this machine lacks must be hidden.
        missing = [f"lib{name}.so.1" for name in ("cuda", "nvidia-ml")
                   if f"lib{name}.so.1" not in installed and is_installed(name)]
        if missing:
            environment["FAKE_MISSING"] = " ".join(missing)
        for name, value in self.description.get("env", {}).items():
            environment[name] = value.replace("{folder}", str(self.folder))
        if any(name.startswith("FAKE_") for name in environment):
            environment["LD_PRELOAD"] = str(BUILD / "fakes" / "system.so")
        return environment

    def wrap(self, program, name):
        """Writes the command `name`, which runs that program on this machine."""
        environment = dict(self.environment)
        emulator = shlex.split(os.environ.get("EMULATOR", ""))
        if emulator:
            # The library is built for the guest. It puts the emulator in front of each program that the guest starts.
            environment.pop("LD_PRELOAD", None)
            environment["FAKE_EMULATOR"] = " ".join(emulator)
            emulator += ["-E", f"LD_PRELOAD={BUILD / 'fakes' / 'system.so'}"]
        words = ["env", *(f"{variable}={value}" for variable, value in environment.items())]
        if self.description.get("unprivileged") and os.geteuid() == 0:
            words = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", *words]
        words += [*emulator, str(program), "--sysroot", str(self.sysroot)]
        command = self.folder / name
        command.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        command.chmod(0o755)
        return command

    def run(self, *args, **options):
        """gpuinv's CompletedProcess, with its output as text."""
        return subprocess.run([self.command, *args], capture_output=True, text=True, timeout=120, **options)

    def loads(self, library):
        """The process ids that have loaded a fake library."""
        log = self.folder / "lib" / f"{library}.loads"
        return [int(line) for line in log.read_text().split()] if log.exists() else []


@functools.cache
def is_installed(name):
    return ctypes.util.find_library(name) is not None


if __name__ == "__main__":
    Machine(cases()[sys.argv[1]], sys.argv[2])
