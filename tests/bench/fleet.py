"""Times gpuinv fleet beside DuckDB and a bare read of the same files, and checks the answers at that size."""
import json
import os
import random
import re
import subprocess
import tempfile
import uuid
from pathlib import Path

import documents
from machine import BUILD, Machine
from timing import GPUINV, judge, measure

FLEET = [GPUINV, "fleet", "--json", "."]
COUNT_MODELS = """SET threads = 2; SELECT model, count(*) AS gpu_count FROM (SELECT unnest(gpus).model AS model
    FROM read_json('*.json', columns = {gpus: 'STRUCT(model VARCHAR)[]'}%s)) GROUP BY model"""
DUCKDB = [os.environ["DUCKDB"], "-json", "-c", COUNT_MODELS % ""]
# It works only because these documents are compact.
DUCKDB_BY_LINES = [os.environ["DUCKDB"], "-json", "-c", COUNT_MODELS % ", format = 'newline_delimited'"]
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


def make_template(text, is_other, oddity):
    document = json.loads(text)
    for path, value in [*(OTHER_PRODUCT.items() if is_other else []), *([ODDITIES[oddity]] if oddity else [])]:
        documents.put(document, path, value)
    document["summary"]["gpu_count"] = len(document["gpus"])
    return json.dumps(document, separators=(",", ":")) + "\n"


def generate(folder, text, count):
    """Writes that many nodes like the one in the text, and returns the planted (node, field) pairs."""
    chance = random.Random(count)
    odd = dict(zip(chance.sample(range(count), count // 100), list(ODDITIES) * count))
    original = json.loads(text)
    name, gpus = original["host"]["id"], original["gpus"]
    uuids, serials = [gpu["uuid"][4:] for gpu in gpus], [gpu["serial"] for gpu in gpus]
    identities = re.compile("(" + "|".join([name, *uuids, *serials]) + ")")
    templates = {(is_other, oddity): identities.split(make_template(text, is_other, oddity))
                 for is_other in (False, True) for oddity in (None, *ODDITIES)}
    for index in range(count):
        own = {name: f"gpu{index:05}", **{old: str(uuid.UUID(int=chance.getrandbits(128))) for old in uuids},
               **{old: f"165{index * 8 + slot:010}" for slot, old in enumerate(serials)}}
        parts = list(templates[index % 4 == 3, odd.get(index)])
        parts[1::2] = [own[old] for old in parts[1::2]]
        (folder / f"gpu{index:05}.json").write_text("".join(parts))
    os.sync()
    return {(f"gpu{index:05}", field) for index, field in odd.items()}


def race(kind, text, count, runs):
    """The Timings of gpuinv and DuckDB."""
    with tempfile.TemporaryDirectory(dir=BUILD, prefix="bench-fleet-") as scratch:
        folder = Path(scratch)
        planted = generate(folder, text, count)
        print(f"{count} {kind} documents, {sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f} MB")
        report, models = (json.loads(subprocess.check_output(command, cwd=folder)) for command in (FLEET, DUCKDB))
        assert {(node["node_id"], each["field"]) for each in report["outliers"] for node in each["nodes"]} == planted
        assert report["summary"]["node_count"] == count and not report["duplicate_uuids"]
        assert models == [{key: entry[key] for key in ("model", "gpu_count")} for entry in report["models"]]
        return measure({"gpuinv fleet --json": FLEET, "DuckDB, models only": DUCKDB,
                        "DuckDB, models only, by lines": DUCKDB_BY_LINES, "bare read": [BUILD / "bench/read"]},
                       folder=folder, runs=runs)[:2]


def main(folder):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print("On two cores, with DuckDB", subprocess.check_output([DUCKDB[0], "--version"], text=True).strip())
    node = Machine({"like": "hgx-h100"}, folder)
    full, brief = node.run("--json").stdout, node.run("--json", "--brief").stdout
    ours, theirs = race("full", full, 3000, 11)
    judge("times faster than DuckDB", theirs.exited / ours.exited, lambda ratio: ratio >= 2, "2")
    ours, theirs = race("brief", brief, 3000, 21)
    judge("times faster than DuckDB", theirs.exited / ours.exited, lambda ratio: ratio >= 1, "1")
    ours, _ = race("full", full, 10000, 3)
    judge("MB for 10,000 nodes", ours.megabytes, lambda megabytes: megabytes < 100, "under 100")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as machine_folder:
        main(Path(machine_folder))
