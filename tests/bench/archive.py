"""Times gpuinv fleet on a year's archive and on one of 36 days, beside find and DuckDB."""
import gzip
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from machine import BUILD, Machine
from timing import GPUINV, judge, measure

NODES, DAY, NOW = 200, 86400, int(time.time())
FLEET = [GPUINV, "fleet", "--json", "."]
NEWEST = ["sh", "-c", "find . -type f | sort -r | sort -s -u -t/ -k2,2 | xargs zcat"]
DUCKDB = [os.environ["DUCKDB"], "-c", """SET threads = 2; SELECT host.id, max(collected_at)
    FROM read_json('*/*.json.gz', columns = {host: 'STRUCT(id VARCHAR)', collected_at: 'VARCHAR'}) GROUP BY 1"""]


def stamp(moment, form="%Y-%m-%dT%H:%M:%SZ"):
    return time.strftime(form, time.gmtime(moment))


def race(document, days, others):
    """On an archive with a brief gzipped document a day from each node."""
    text = json.dumps(document, separators=(",", ":"))
    with tempfile.TemporaryDirectory(dir=BUILD, prefix="bench-archive-") as scratch:
        for index in range(NODES):
            own = text.replace("gpu001", f"gpu{index:03}").replace('"GPU-', f'"GPU-{index}')
            Path(scratch, f"gpu{index:03}").mkdir()
            for moment in range(NOW - 60, NOW - 60 - days * DAY, -DAY):
                saved = gzip.compress(own.replace(document["collected_at"], stamp(moment)).encode(), 1)
                Path(scratch, f"gpu{index:03}", stamp(moment, "%Y%m%dT%H%M%SZ.json.gz")).write_bytes(saved)
        os.sync()
        print(f"{NODES} nodes, {days} days, {'with' if 'past' in document else 'without'} a past of their own")
        summary = json.loads(subprocess.check_output(FLEET, cwd=scratch))["summary"]
        assert (summary["node_count"], summary["usable_gpu_count"]) == (NODES, 8 * NODES)
        return measure({"gpuinv fleet --json": FLEET, **others}, folder=scratch, runs=3)


def main(folder):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    plain = json.loads(Machine({"like": "hgx-h100"}, folder).run("--json", "--brief").stdout)
    remembering = {**plain, "past": {"since": stamp(NOW - 999 * DAY), "missing": [], "growth": [], "relapses": []}}
    [month], [year] = race(plain, 36, {}), race(plain, 365, {})
    judge("times as long for a year", year.exited / month.exited, lambda ratio: ratio <= 1.5, "at most 1.5")
    ours, listing, _ = race(remembering, 365, {"find, and zcat of the newest": NEWEST, "DuckDB, dates only": DUCKDB})
    judge("times as long as the listing", ours.exited / listing.exited, lambda ratio: ratio <= 5, "at most 5")
    judge("MB", ours.megabytes, lambda megabytes: megabytes < 100, "under 100")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as machine_folder:
        main(Path(machine_folder))
