"""Times collection beside its peers and the floor: in one sitting, in turn, by medians, with a pause between runs."""
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from machine import BUILD, Machine
from timing import GPUINV, RUNS, judge, measure, turns

FLOOR = str(BUILD / "bench/floor")
LIGHT_SOURCES = "pci,nvml,amdgpu,intel,gaudi,nic,kernel_log"


def stalls(commands):
    """What each command, until all of it is gone, does to a job on the same GPU."""
    samples = {name: [] for name in commands}
    with subprocess.Popen([BUILD / "bench/job"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as job:
        def lap():
            print(file=job.stdin, flush=True)
            return [float(word) for word in job.stdout.readline().split()]
        for name, command in turns(commands, RUNS):
            time.sleep(0.2)
            lap()
            subprocess.run([BUILD / "bench/measure", *command], check=True, stdout=subprocess.DEVNULL)
            samples[name].append(lap())
    for name, runs in samples.items():
        shortest, longest, lost = zip(*runs)
        print(f"  {name:32} longest stall {statistics.median(longest):6.1f} ms (at worst {max(longest):6.1f}), "
              f"all stalls {statistics.median(lost):6.1f} ms, shortest round {statistics.median(shortest):.2f} ms")


def real_gpu():
    if not shutil.which("nvidia-smi") or subprocess.run([FLOOR], capture_output=True).returncode:
        print("NVIDIA GPU: skipped, there is none")
        return
    platforms = json.loads(subprocess.check_output([GPUINV, "--json"]))["sources"]["opencl"]["platforms"]
    drivers = sorted({platform["library"] for platform in platforms})
    print(f"NVIDIA GPU, with the OpenCL drivers {' '.join(drivers)}")
    commands = {"gpuinv --json": [GPUINV, "--json"],
                "floor": [FLOOR, *drivers],
                "gpuinv check, light sources": [GPUINV, "check", "--source", LIGHT_SOURCES],
                "nvidia-smi -q -x": ["nvidia-smi", "-q", "-x"]}
    # For seconds after clinfo has made a context, CUDA starts in two thirds of its time. So clinfo goes last, alone.
    last = {"clinfo --json": ["clinfo", "--json"]}
    full, floor, light, smi, clinfo = (timing.exited for timing in measure(commands, 0.4) + measure(last, 0.4))
    judge("times the floor", full / floor, lambda ratio: ratio <= 1.10, "at most 1.10")
    judge("times faster than clinfo", clinfo / full, lambda ratio: ratio >= 2, "2")
    judge("light sources: times faster than nvidia-smi", smi / light, lambda ratio: ratio >= 2, "2")
    print("Beside a job that allocates and frees GPU memory in a loop")
    stalls({"nothing, for 0.3 s": ["sleep", "0.3"], **commands, **last})


def pocl():
    icd = Path("/etc/OpenCL/vendors/pocl.icd")
    if not icd.exists() or shutil.which("nvidia-smi"):
        print("PoCL alone: skipped, it needs PoCL and no GPU")
        return
    print("PoCL alone")
    ours, clinfo = measure({"gpuinv --json": [GPUINV, "--json"], "clinfo --json": ["clinfo", "--json"]}, 0.1,
                           {"OCL_ICD_VENDORS": icd.read_text().strip(), "OCL_ICD_FILENAMES": ""})
    judge("times faster than clinfo", clinfo.exited / ours.exited, lambda ratio: ratio >= 1.5, "1.5")


def simulated(folder, gpus, functions):
    others = {f"0001:{n // 32:02x}:{n % 32:02x}.0": {"pci": {"vendor": "0x8086", "device": "0x1", "class": "0x088000"}}
              for n in range(functions - 2 * gpus)}
    node = Machine({"each": {"card": "h100", "port": {}}, "devices": others,
                    "gpus": {f"0000:{2 * n + 2:02x}:00.0": {"slot": n} for n in range(gpus)}}, folder)
    assert json.loads(node.run("--json").stdout)["summary"]["states"]["ready"] == gpus
    return measure({f"{gpus} GPUs, {functions} PCI functions": [GPUINV, "--json", "--sysroot", str(node.sysroot)]},
                   0.05, node.environment)[0]


def scale():
    print("Simulated node, all sources; the fake drivers' time is included")
    with tempfile.TemporaryDirectory() as folder:
        small, large, larger = (simulated(folder, gpus, gpus * 1000 // 64) for gpus in (32, 64, 96))
    judge("milliseconds for 64 GPUs", large.exited, lambda ms: ms < 50, "under 50")
    judge("MB for 64 GPUs", large.megabytes, lambda mb: mb < 20, "under 20")
    judge("time for 96 GPUs over that for 32", larger.exited / small.exited, lambda ratio: ratio <= 3.3, "linear, 3")


if __name__ == "__main__":
    real_gpu()
    pocl()
    scale()
