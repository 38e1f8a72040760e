"""Times gpuinv fleet against a jq program that only counts models, and checks its answers at that size.

Exits 1 when a goal is missed. The documents are full and indented, as "gpuinv -o FILE" writes them, and are read
from the page cache. Peak memory is an upper bound: the kernel counts this script's own until the program starts.
"""
import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import documents

BUILD = Path(os.environ["BUILD"])
COUNT_MODELS = "reduce (inputs | .gpus[].model) as $model ({}; .[$model] += 1)"
# The field that fleet must name, and what makes a node odd in it.
ODDITIES = {
    "gpu_count": ("gpus.7", None),
    "vbios_version": ("gpus.3.vbios_version", "96.00.74.00.01"),
    "driver.version": ("gpus.*.driver.version", "570.86.15"),
    "settings.ecc": ("gpus.5.settings.ecc", False),
    "settings.mig": ("gpus.0.settings.mig", True),
    "settings.power_limit_milliwatts": ("gpus.*.settings.power_limit_milliwatts", 500000),
}
# Every fourth node is another product, whose values are rare in the fleet but usual among its peers.
OTHER_PRODUCT = {"host.product": "Simulated air-cooled H100", "gpus.*.vbios_version": "96.00.99.00.0D",
                 "gpus.*.settings.power_limit_milliwatts": 600000}


def make_template(is_other, oddity):
    document = documents.frozen()
    document["collected_at"] = documents.hours_ago(0)
    for path, value in [*(OTHER_PRODUCT.items() if is_other else []), *([ODDITIES[oddity]] if oddity else [])]:
        documents.put(document, path, value)
    document["summary"]["gpu_count"] = len(document["gpus"])
    return json.dumps(document, indent=2) + "\n"


def generate(folder, count):
    """Writes the nodes, and returns the planted (node, field) pairs."""
    chance = random.Random(count)
    odd = dict(zip(chance.sample(range(count), max(count // 100, len(ODDITIES))), list(ODDITIES) * count))
    gpus = documents.frozen()["gpus"]
    uuids, serials = [gpu["uuid"][4:] for gpu in gpus], [gpu["serial"] for gpu in gpus]
    identities = re.compile("(" + "|".join(["gpu001", *uuids, *serials]) + ")")
    templates = {(is_other, oddity): identities.split(make_template(is_other, oddity))
                 for is_other in (False, True) for oddity in (None, *ODDITIES)}
    folder.mkdir()
    for index in range(count):
        own = {"gpu001": f"gpu{index:05}", **{text: str(uuid.UUID(int=chance.getrandbits(128))) for text in uuids},
               **{text: f"165{index * 8 + slot:010}" for slot, text in enumerate(serials)}}
        parts = list(templates[index % 4 == 3, odd.get(index)])
        parts[1::2] = [own[text] for text in parts[1::2]]
        (folder / f"gpu{index:05}.json").write_text("".join(parts))
    return {(f"gpu{index:05}", field) for index, field in odd.items()}


def measure(command, folder, runs):
    """The median time in seconds, the largest peak memory in MB, and the output."""
    times, peaks = [], []
    for _ in range(runs):
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
            times.append(time.perf_counter() - start)
            peaks.append(usage.ru_maxrss * 1024 / 1e6)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                sys.exit(f"{command[0]} ended with status {process.returncode}")
            output.seek(0)
            text = output.read()
    return statistics.median(times), max(peaks), json.loads(text)


def run_fleet(folder, count, runs):
    """Its time, memory and report, and whether it found exactly what was planted."""
    planted = generate(folder, count)
    os.sync()
    seconds, megabytes, report = measure([BUILD / "gpuinv", "fleet", "--json", "."], folder, runs)
    found = {(node["node_id"], outlier["field"]) for outlier in report["outliers"] for node in outlier["nodes"]}
    size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    print(f"fleet  {count:6} nodes  {size:5.0f} MB  {seconds:6.2f} s  peak {megabytes:3.0f} MB  outliers: "
          f"{len(planted)} planted, {len(planted - found)} missed, {len(found - planted)} false", flush=True)
    is_exact = found == planted and report["summary"]["node_count"] == count and not report["duplicate_uuids"]
    return seconds, megabytes, report, is_exact


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=10000)
    parser.add_argument("--runs", type=int, default=3, help="of fleet, whose median counts; jq runs once")
    options = parser.parse_args()
    if not shutil.which("jq"):
        sys.exit("this benchmark needs jq")
    with tempfile.TemporaryDirectory(dir=BUILD, prefix="bench-fleet-") as scratch:
        small, large = Path(scratch) / "small", Path(scratch) / "large"
        small_seconds, _, _, small_is_exact = run_fleet(small, options.nodes // 10, options.runs)
        seconds, megabytes, report, is_exact = run_fleet(large, options.nodes, options.runs)
        jq_seconds, _, models = measure(["jq", "-n", COUNT_MODELS, *sorted(os.listdir(large))], large, 1)
    version = subprocess.check_output(["jq", "--version"], text=True).strip()
    print(f"{version} {options.nodes:6} nodes  {'':8}  {jq_seconds:6.2f} s")
    goals = {
        f"at least 5 times as fast as jq: {jq_seconds / seconds:.1f}": seconds * 5 <= jq_seconds,
        f"under 150 MB: {megabytes:.0f}": megabytes < 150,
        f"10 times the nodes in at most 13 times the time: {seconds / small_seconds:.1f}":
            seconds <= 13 * small_seconds,
        "every planted outlier and no other": is_exact and small_is_exact,
        "the same count of models as jq": models == {entry["model"]: entry["gpu_count"] for entry in report["models"]},
    }
    for goal, is_met in goals.items():
        print("met   " if is_met else "MISSED", goal)
    return 0 if all(goals.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
