#!/usr/bin/env python3
"""Compares gpuinv with the other clients of this machine's drivers. It only reads from the GPUs.

    tests/gpu/compare.py build/gpuinv

It needs clinfo and nvidia-smi, and the Python modules cuda-bindings and pynvml. Run it as root and as an ordinary
user, idle and under load. It exits 1 on any difference.
"""
import json
import subprocess
import sys
import tempfile

import peers


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_cuda():
    """Every attribute of every device, by PCI address, through NVIDIA's own Python binding."""
    from cuda.bindings import driver

    def value(result):
        if result[0] != driver.CUresult.CUDA_SUCCESS:
            raise RuntimeError(result[0])
        return result[-1]

    value(driver.cuInit(0))
    for ordinal in range(value(driver.cuDeviceGetCount())):
        device = value(driver.cuDeviceGet(ordinal))
        answers = {name: driver.cuDeviceGetAttribute(code, device)
                   for name, code in driver.CUdevice_attribute.__members__.items() if int(code) <= 148}
        yield {"name": value(driver.cuDeviceGetName(256, device)).split(b"\0")[0].decode(),
               "pci_bus_id": value(driver.cuDeviceGetPCIBusId(32, device)).split(b"\0")[0].decode(),
               "uuid": bytes(value(driver.cuDeviceGetUuid(device)).bytes).hex(),
               "total_mem": value(driver.cuDeviceTotalMem(device)),
               "driver_version": value(driver.cuDriverGetVersion()),
               "attributes": [{"names": [name], "rc": int(code), "value": number}
                              for name, (code, number) in answers.items()]}


def compare_counters(document):
    """On an idle card they stand still."""
    import pynvml

    pynvml.nvmlInit()
    fields = {"pcie_replay_rollovers": 95, "pcie_correctable_errors": 173, "pcie_receiver_errors": 175,
              "pcie_bad_packets": 176, "pcie_nonfatal_errors": 179, "pcie_fatal_errors": 180, "pcie_lane_errors": 183,
              "nvlink_flit_crc_errors": 38, "nvlink_data_crc_errors": 45, "nvlink_replays": 52, "nvlink_recoveries": 59,
              "software_thermal_slowdown_ns": 269, "hardware_thermal_slowdown_ns": 270, "power_brake_ns": 271}
    for device in document["sources"]["nvml"]["devices"]:
        ours = device["attributes"]
        handle = pynvml.nvmlDeviceGetHandleByUUID(ours["uuid"])
        for name, field in zip(fields, pynvml.nvmlDeviceGetFieldValues(handle, list(fields.values()))):
            value = field.value.uiVal if field.valueType == 1 else field.value.ullVal
            yield name, ours.get(name), None if field.nvmlReturn else value
        for counter, name in enumerate(["ecc_correctable_volatile", "ecc_correctable_aggregate"]):
            yield name, ours.get(name), pynvml.nvmlDeviceGetTotalEccErrors(handle, 0, counter)
        banks = pynvml.nvmlDeviceGetRowRemapperHistogram(handle)
        for name, theirs in ("with_all", banks.max), ("with_few", banks.low), ("without", banks.none):
            yield name, ours.get(f"banks_{name}_spare_rows"), theirs


def check_node(document, runs, attached):
    yield "GPUs", len(document["gpus"]), attached
    yield "states", {gpu["state"] for gpu in document["gpus"]}, {"ready"}
    yield "complete", document["complete"], True
    yield "errors", [error for source in document["sources"].values() for error in source["errors"]], []
    yield "findings in any run", [finding for run in runs for finding in run["findings"]], []
    for key in "fingerprint", "digest":
        yield f"{key}s in {len(runs)} runs", len({run[key] for run in runs}), 1


def main(gpuinv):
    runs = [json.loads(output(gpuinv, "--json")) for _ in range(40)]
    document = runs[-1]
    aliases = peers.aliases(json.loads(output(gpuinv, "attributes", "--json")))
    xml = output("nvidia-smi", "-q", "-x")
    with tempfile.TemporaryDirectory() as cache:
        # For a user without a home, PoCL would show clinfo no device.
        clinfo = output("env", f"POCL_CACHE_DIR={cache}", "clinfo", "--raw")
    comparisons = {"clinfo --raw": peers.clinfo(document, clinfo, aliases),
                   "cuda-bindings": peers.cuda(document, read_cuda(), aliases),
                   "nvidia-smi -q -x": peers.nvidia_smi(document, xml),
                   "pynvml": compare_counters(document),
                   "node": check_node(document, runs, xml.count("<gpu id="))}
    failed = False
    for name, pairs in comparisons.items():
        count, different = peers.tally(pairs)
        print(f"{name}: {count} values, {len(different)} differ", *different, sep="\n  ")
        failed |= bool(different) or not count
    print(document["fingerprint"], document["digest"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
