"""A simulated server whose cards, counters and clock a test changes between runs."""
import json
import os

from machine import BUILD

METAL = {"proc/cpuinfo": "flags\t: fpu", "proc/uptime": "9000.00 1.00", "proc/sys/kernel/random/boot_id": "first"}
CARDS = ["0000:05:00.0", "0000:27:00.0", "0000:47:00.0"]
NIC = "0000:19:00.0"
# Cards of no known board, whose every value is a file that a test can change.
SERVER = {"devices": {**{address: {"card": "mi300x", "slot": slot, "opencl": None, "kfd": {"hive_id": 0},
                                   "pci": {"device": "0x740f", "xgmi_hive_info/xgmi_hive_id": None}}
                         for slot, address in enumerate(CARDS, 1)}, NIC: {"card": "connectx-7"}}, "files": METAL}


class Node:
    def __init__(self, machine, folder):
        self.machine, self.state, self.away = machine("cpu-only", **SERVER), folder / "state", folder / "away"
        self.devices = self.machine.sysroot / "sys/bus/pci/devices"
        self.away.mkdir()

    def run(self, *options, at=None):
        clock = {"FAKE_TIME": str(at), "LD_PRELOAD": str(BUILD / "fakes/system.so")} if at else {}
        return self.machine.run(*options, env={**os.environ, **clock})

    def take(self, at=None, *options):
        result = self.run("--json", "--brief", "--state-dir", self.state, *options, at=at)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)

    def codes(self, at=None, *options):
        return [finding["code"] for finding in self.take(at, *options)["findings"]]

    def write(self, path, value):
        file = self.machine.sysroot / path if path.startswith(("proc", "sys")) else self.devices / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{value}\n")

    def pull(self, address):
        """KFD's node goes with it."""
        (self.devices / address).rename(self.away / address)
        if address in CARDS:
            self.kfd(address).rename(self.away / f"kfd{address}")

    def push(self, address):
        (self.away / address).rename(self.devices / address)
        if address in CARDS:
            (self.away / f"kfd{address}").rename(self.kfd(address))

    def kfd(self, address):
        return self.machine.sysroot / f"sys/class/kfd/kfd/topology/nodes/{CARDS.index(address) + 1}"
