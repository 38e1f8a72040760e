"""The lines of fleet --format slurm, read by a real slurmctld and held against slurmd's own detection."""
import collections
import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from cluster import Cluster
from machine import BUILD, Machine
from needs import need, need_tool

# slurmd waits for the device files, so it gets a /dev of its own.
WITH_DEVICES = """mount -t tmpfs none /dev; mknod /dev/null c 1 3
for minor in 0 1 2 3 4 5 6 7; do mknod /dev/nvidia$minor c 195 $minor; done; exec "$@" """


@pytest.fixture
def folder():
    need(os.geteuid() == 0, "root")
    with tempfile.TemporaryDirectory(prefix="gpuinv-slurm-") as name:
        yield Path(name)


def node_lines(gpuinv, machines):
    saved = "".join(machine.run("--json", "--compact", "--node-id", name).stdout for name, machine in machines.items())
    return gpuinv("fleet", "-", "--format", "slurm", input=saved).stdout


def test_slurmctld_takes_the_lines(gpuinv, folder):
    board = Machine({"like": "hgx-h100"}, folder / "board")
    lines = node_lines(gpuinv, {"n1": board, "n2": board, "split": Machine({"like": "mig"}, folder / "mig")})
    cluster = Cluster(folder)
    try:
        cluster.start("GresTypes=gpu\n" + lines.replace("\n", " State=FUTURE\n"))
        for name, wanted in ("n2", "hbm3:8"), ("split", "hbm3_3g.40gb:1"):
            cluster.run("scontrol", "update", f"NodeName={name}", "State=DOWN", "Reason=shown")
            assert re.search(rf"Gres=.*gpu:nvidia_h100_80gb_{wanted}", cluster.run("scontrol", "show", "node", name))
    finally:
        cluster.stop()
        print(cluster.logs())


def test_slurmd_detects_the_same_types_and_counts(gpuinv, folder):
    machine = Machine({"like": "hgx-h100"}, folder / "machine")
    line = node_lines(gpuinv, {"n1": machine})
    plugins = f"{BUILD}/slurm-nvml:{next(Path('/usr/lib').glob('*/slurm-wlm'))}"
    (folder / "slurm.conf").write_text(f"ClusterName=gpuinv\nSlurmctldHost=localhost\nPluginDir={plugins}\n"
                                       "GresTypes=gpu\n"
                                       f"SelectType=select/cons_tres\nSlurmdSpoolDir={folder}\n{line}")
    (folder / "gres.conf").write_text("AutoDetect=nvml\n")
    libraries = [f"LD_LIBRARY_PATH={machine.folder}/lib",
                 f"LD_PRELOAD={machine.folder}/lib/libnvidia-ml.so.1 {BUILD}/fakes/nvml_for_slurm.so"]
    (machine.folder / "lib/libnvidia-ml.so").symlink_to("libnvidia-ml.so.1")
    done = subprocess.run(["unshare", "--mount", "sh", "-ec", WITH_DEVICES, "-", "env", *libraries, need_tool("slurmd"),
                           "-D", "-G", "-N", "n1", "-f", folder / "slurm.conf"], capture_output=True, text=True,
                          timeout=90)
    detected = collections.Counter(re.findall(r"Gres Name=gpu Type=(\S+) Count=1 .*File=/dev/nvidia", done.stderr))
    assert [f"gpu:{kind}:{count}" for kind, count in detected.items()] == re.findall(r"Gres=(\S+)", line), done.stderr
