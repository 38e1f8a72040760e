"""Rough surroundings: whatever happens, no worker lives on and no temporary file stays."""
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from needs import need, need_tool
from validate import checked

HANGING = {"cuda": {"cuInit": {"do": "hang-hard"}}}
LIBRARIES = ("libcuda.so.1", "libnvidia-ml.so.1", "libnvidia-opencl.so.1")


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_no_workers(node):
    workers = [pid for library in LIBRARIES for pid in node.loads(library)]
    assert workers
    assert eventually(lambda: not any(map(is_running, workers)))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "tmp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert eventually(lambda: not os.listdir(folder)), os.listdir(folder)


def assert_whole(text):
    document = checked(text)
    assert document["complete"]
    assert [gpu["seen_by"] for gpu in document["gpus"]] == [["pci", "opencl", "cuda", "nvml"]]
    return document


@pytest.mark.parametrize("prepare", [
    pytest.param(lambda: os.close(0), id="closed input"),
    pytest.param(lambda: (os.close(0), os.close(2)), id="closed input and error"),
    pytest.param(lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN), id="SIGCHLD ignored"),
    pytest.param(lambda: signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()), id="signals blocked"),
    pytest.param(lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (9, 64)), id="few descriptors"),
    pytest.param(lambda: os.set_blocking(1, False), id="non-blocking output"),
])
def test_an_odd_inheritance_changes_nothing(machine, gpuinv, scratch, prepare):
    node = machine("h100")
    # Without the wrapper, whose shell would put some of this right.
    assert_whole(gpuinv("--json", "--sysroot", node.sysroot, env=node.environment, preexec_fn=prepare).stdout)
    assert_no_workers(node)


@pytest.mark.plain
@pytest.mark.parametrize("limit", [4, 5, 6, 7, 8])
def test_too_few_descriptors_never_blame_the_gpu(machine, gpuinv, scratch, limit):
    node = machine("h100")
    result = gpuinv("--json", "--strict", "--sysroot", node.sysroot, env=node.environment,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit)))
    document = checked(result.stdout)
    assert result.returncode in (0, 4), document["findings"]
    assert not document["complete"] or len(document["gpus"][0]["seen_by"]) == 4


@pytest.mark.plain
@pytest.mark.parametrize("code, kind, limit", [(2, resource.RLIMIT_AS, 2**32), (304, resource.RLIMIT_NOFILE, 16)])
def test_a_jobs_ulimit_is_not_a_driver_error(machine, code, kind, limit):
    node = machine("h100", cuda={"cuInit": {"error": code}})
    limited = checked(node.run("--json", preexec_fn=lambda: resource.setrlimit(kind, (limit, limit))).stdout)
    assert (limited["gpus"][0]["state"], limited["sources"]["cuda"]["errors"][0]["kind"]) == ("ready", "denied")
    assert checked(node.run("--json").stdout)["gpus"][0]["state"] == "driver_error"


@pytest.mark.parametrize("name", ["handle-unknown-error", "driver-cannot-start-a-gpu", "cuda-finds-no-device"])
def test_what_fails_for_want_of_descriptors_is_no_fault_of_a_gpu(machine, name):
    node = machine(name)
    result = node.run("--json", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    document = checked(result.stdout)
    assert not document["complete"]
    assert {finding["code"] for finding in document["findings"]} - {"health_unverified"} == {"source_failed"}


@pytest.mark.parametrize("forks, status", [(3, 4), (7, 0)])  # two list the ICDs and look for stuck workers
def test_failing_forks_cost_only_their_sources(machine, scratch, forks, status):
    result = machine("h100", env={"FAKE_FORK_LIMIT": str(forks)}).run("--json", "--strict")
    document = checked(result.stdout)
    assert (result.returncode, document["complete"]) == (status, False)
    assert [gpu["state"] for gpu in document["gpus"]] == ["ready"]


def test_a_crash_is_seen_with_sigchld_ignored(machine, gpuinv):
    node = machine("cuda-crashes-on-load")
    result = gpuinv("--json", "--sysroot", node.sysroot, env=node.environment,
                    preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert "signal 11" in checked(result.stdout)["sources"]["cuda"]["errors"][0]["message"]


def interrupt(node, number, *args):
    with subprocess.Popen([node.command, *args], stdout=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        assert eventually(lambda: node.loads("libcuda.so.1"))
        process.send_signal(number)
        assert process.communicate(timeout=20)[0] == b""
    assert process.returncode == -number
    assert_no_workers(node)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_cleans_up_and_leaves_the_old_file(machine, scratch, tmp_path, number):
    (tmp_path / "node.json").write_text("old")
    interrupt(machine("h100", **HANGING), number, "-o", tmp_path / "node.json")
    assert (tmp_path / "node.json").read_text() == "old"


def test_workers_die_with_a_killed_parent(machine):
    interrupt(machine("h100", **HANGING), signal.SIGKILL, "--source", "cuda")


def test_a_worker_that_ignores_sigterm_is_killed(machine, scratch):
    node = machine("h100", **HANGING)
    assert checked(node.run("--json", "--timeout", "1").stdout)["sources"]["cuda"]["errors"][0]["kind"] == "timeout"
    assert_no_workers(node)


def test_a_drivers_child_does_not_hold_the_output_open(machine):
    node = machine("h100", cuda={"cuInit": {"do": "spawn"}})
    # The child lives for 20 seconds, with every descriptor that the driver had.
    result = subprocess.run(["sh", "-c", f"{node.command} --json | cat"], capture_output=True, text=True, timeout=15)
    assert_whole(result.stdout)


def test_a_library_named_twice_is_loaded_once(machine):
    node = machine("h100", icd_files={"again.icd": "libnvidia-opencl.so.1\r\n"},
                   env={"OCL_ICD_FILENAMES": "libnvidia-opencl.so.1"})
    assert_whole(node.run("--json").stdout)
    assert len(node.loads("libnvidia-opencl.so.1")) == 1


@pytest.mark.parametrize("umask", [0o000, 0o027, 0o077])
def test_drivers_run_with_umask_022_whatever_the_callers_is(machine, umask):
    """NVIDIA's libraries make files in /dev, which other users' jobs must be able to open."""
    node = machine("h100", cuda={"cuInit": {"do": "hang"}})
    with subprocess.Popen([node.command, "--source", "cuda"], stdout=subprocess.DEVNULL, umask=umask) as process:
        try:
            [worker] = eventually(lambda: node.loads("libcuda.so.1"))
            assert "Umask:\t0022\n" in Path(f"/proc/{worker}/status").read_text()
            assert f"Umask:\t{umask:04o}\n" in Path(f"/proc/{process.pid}/status").read_text()
        finally:
            process.terminate()


def test_pci_alone_starts_no_driver(machine):
    node = machine("h100")
    assert node.run("--source", "pci").returncode == 0
    assert [node.loads(library) for library in LIBRARIES] == [[], [], []]


@pytest.mark.parametrize("call", ["mkdtemp", "remove"])
def test_a_slow_file_system_neither_holds_the_run_nor_keeps_its_folder(machine, scratch, tmp_path, call):
    node = machine("h100", env={"FAKE_SLOW": call, "FAKE_SLOW_UNTIL": str(tmp_path / "go")})
    assert_whole(node.run("--json", "--timeout", "600").stdout)
    assert eventually(lambda: os.listdir(scratch))
    (tmp_path / "go").touch()


def test_fifty_runs_at_once(machine, scratch, tmp_path):
    node = machine("h100")
    (tmp_path / "out").mkdir()
    runs = [subprocess.Popen([node.command, "--strict", "--expect-gpus", "1", "-o", tmp_path / "out/node.json"])
            for _ in range(50)]
    assert [run.wait(120) for run in runs] == [0] * 50
    assert os.listdir(tmp_path / "out") == ["node.json"]
    assert_whole((tmp_path / "out/node.json").read_text())
    assert_no_workers(node)


def in_namespace(script):
    unshare = [need_tool("unshare"), "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    need(subprocess.run([*unshare, "true"], capture_output=True).returncode == 0, "a mount namespace")
    return subprocess.run([*unshare, "sh", "-ec", script], capture_output=True, text=True, timeout=120)


def test_a_read_only_root(machine):
    node = machine("h100")
    result = in_namespace(f"""for place in / /tmp /dev/shm; do
                                  if mountpoint -q $place; then mount -o remount,bind,ro $place; fi
                              done
                              if mktemp -d -p /tmp >&2; then exit 9; fi
                              {node.command} --json""")
    assert_whole(result.stdout)


def test_a_full_disk_leaves_the_old_file_whole(machine, tmp_path):
    node = machine("h100")
    (tmp_path / "disk").mkdir()
    result = in_namespace(f"""mount -t tmpfs -o size=8k none {tmp_path}/disk; cd {tmp_path}/disk; echo old >node.json
                              {node.command} -o node.json || echo "exit $?"; ls -A; cat node.json""")
    assert result.stdout == "exit 3\nnode.json\nold\n"
    assert "No space left" in result.stderr
