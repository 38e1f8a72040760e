"""The node's memory: what the program itself remembers from run to run."""
import json
import random
import signal
import subprocess
import time

import pytest

from changing_node import CARDS, METAL, NIC, Node
from validate import checked

DAY = 86400
START = int(time.time()) - 200 * DAY


@pytest.fixture
def node(machine, tmp_path):
    return Node(machine, tmp_path)


def test_a_card_that_leaves_fails_every_later_run_until_it_is_forgotten(node, gpuinv):
    first = node.take()
    assert "past" not in first
    node.pull(CARDS[1])
    document = checked(json.dumps(node.take()))
    [missing] = document["past"]["missing"]
    assert (missing["gpu_id"], missing["slot"], missing["serial"]) == (CARDS[1], "2", first["gpus"][1]["serial"])
    (node.machine.sysroot / "var/lib").mkdir(parents=True)
    (node.machine.sysroot / "var/lib/gpuinv").symlink_to(node.state)
    unconfigured = node.run("check")
    assert unconfigured.returncode == 1
    assert f"slot 2, AMD Instinct MI300X OAM, serial {missing['serial']}" in unconfigured.stdout
    assert node.run("check", "--expect-gpus", "2").returncode == 0
    assert gpuinv("forget", "--state-dir", node.state, "0000:99:00.0").returncode == 2
    assert node.codes() == ["gpu_missing"]
    assert gpuinv("forget", "--state-dir", node.state, missing["serial"]).returncode == 0
    assert node.codes() == []


@pytest.mark.parametrize("before, after", [
    ({f"{CARDS[0]}/removable": "removable"}, {}),
    ({"sys/class/dmi/id/chassis_type": 10}, {}),
    ({}, {"sys/class/dmi/id/product_serial": "A-CLONE"}),
    ({}, {"proc/cpuinfo": "flags\t: hypervisor", "proc/sys/kernel/random/boot_id": "second"})],
    ids=["removable", "laptop", "cloned image", "resized guest"])
def test_what_is_no_loss(node, before, after):
    for files in before, after:
        if files is after:
            node.take()
            node.pull(CARDS[0])
        for path, value in files.items():
            node.write(path, value)
    assert node.codes() == []


def test_a_guest_loses_a_gpu_within_one_boot_but_never_a_nic(node):
    node.write("proc/cpuinfo", "flags\t: hypervisor")
    node.take()
    node.pull(CARDS[0])
    node.pull(NIC)
    assert node.codes() == ["gpu_missing"]


def test_a_card_can_be_forgotten_before_the_timer_has_missed_it(node, gpuinv):
    node.take()
    node.pull(CARDS[0])
    assert gpuinv("forget", "--state-dir", node.state, CARDS[0], CARDS[1]).returncode == 0
    assert node.codes() == []
    node.pull(CARDS[1])
    assert node.codes() == ["gpu_missing"]


def test_missing_cards_are_ignored_by_name(node):
    serial = node.take()["gpus"][1]["serial"]
    for address in CARDS[0], CARDS[1], NIC:
        node.pull(address)
    for names, status in ([CARDS[0]], 1), ([CARDS[0], serial], 0):
        ignored = [f"--ignore=gpu_missing:{name}" for name in names] + [f"--ignore=nic_missing:{NIC}"]
        assert node.run("check", "--state-dir", node.state, "--fail-on", "nic_missing", *ignored).returncode == status


def test_a_run_without_the_bus_forgets_nothing(node):
    node.take()
    node.pull(CARDS[0])
    assert "gpu_missing" not in node.codes(None, "--source", "amdgpu")
    node.pull(NIC)
    assert node.codes(None, "--source", "pci,amdgpu") == ["gpu_missing"]
    assert node.codes() == ["gpu_missing", "nic_missing"]


def test_a_card_without_its_driver_keeps_its_name(machine, tmp_path, gpuinv):
    first = json.loads(machine("h100").run("--json", "--state-dir", tmp_path / "state").stdout)["gpus"][0]
    down = machine("h100", devices={first["id"]: {"pci": {"driver": None}, "cuda": None, "nvml": None, "opencl": None,
                                                  "procfs": None}})
    saved = down.run("--json", "--state-dir", tmp_path / "state").stdout
    for words in (["--from", "-"], ["--from", "-", "--format", "csv"], ["fleet", "-", "--find", first["serial"]]):
        shown = gpuinv(*words, input=saved).stdout
        assert first["serial"] in shown and first["model"] in shown
    assert "gpu_nvidia_h100_80gb_hbm3" in gpuinv("fleet", "-", "--format", "ansible", input=saved).stdout


@pytest.mark.parametrize("file, steps, code", [
    ("link_downed", [(3600, 1), (7200, 2)], None), ("link_downed", [(3600, 1), (7200, 3)], "link_flapping"),
    ("link_downed", [(2 * DAY, 3)], None), ("link_downed", [(3600, 3), (2 * DAY, 3)], None),
    ("symbol_error", [(1, 119)], None), ("symbol_error", [(1, 120)], "link_errors"),
    ("symbol_error", [(7200, 239)], None), ("symbol_error", [(40000, 1), (43600, 130)], "link_errors")])
def test_growth_at_its_limits(node, file, steps, code):
    for seconds, value in [(0, 0), *steps]:
        node.write(f"{NIC}/infiniband/mlx5_0/ports/1/counters/{file}", value)
        codes = node.codes(START + seconds)
    assert codes == ([code] if code else [])


def test_the_third_episode_is_a_relapse(node):
    seen = []
    for day, errors in enumerate([1, 1, 0, 1, 0, 1, 0]):
        node.write(f"{CARDS[0]}/ras/umc_err_count", f"ue: {errors}\nce: 0")
        seen.append("fault_recurring" in node.codes(START + day * DAY))
    assert seen == [False] * 5 + [True] * 2
    assert node.codes(START + 30 * DAY) == []


@pytest.mark.parametrize("text, is_kept", [("", False), ('{"format": 1, "since": 1, "cards": [7]}', False),
                                           ('{"format": 2}', True)])
def test_a_bad_memory_costs_no_run(node, text, is_kept):
    node.state.mkdir()
    (node.state / "memory.json").write_text(text)
    result = node.run("--json", "--strict", "--state-dir", node.state)
    assert result.returncode == 0 and "memory.json" in result.stderr
    assert ((node.state / "memory.json").read_text() == text) == is_kept


def test_a_folder_that_cannot_be_written_costs_no_run(node):
    result = node.run("check", "--state-dir", "/proc/none")
    assert result.returncode == 0 and "memory is not kept" in result.stderr


def test_every_user_can_read_it_and_it_holds_nothing_of_roots(node):
    subprocess.run([node.machine.command, "--state-dir", node.state], umask=0o077, check=True, capture_output=True)
    assert (node.state / "memory.json").stat().st_mode & 0o777 == 0o644
    assert "SIM-gpu001" not in (node.state / "memory.json").read_text()


def test_kills_and_overlapping_runs_leave_it_whole(node):
    node.take()
    node.pull(CARDS[0])
    chance = random.Random(1)
    for _ in range(8):
        runs = [subprocess.Popen([node.machine.command, "--state-dir", node.state], stdout=subprocess.DEVNULL)
                for _ in range(3)]
        time.sleep(chance.random() / 20)
        runs[0].send_signal(signal.SIGKILL)
        assert [run.wait() for run in runs][1:] == [0, 0]
    assert node.codes() == ["gpu_missing"]


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 9))])
def test_the_memory_and_the_archive_give_the_same_findings(node, gpuinv, tmp_path, seed):
    chance, now, counts, seen = random.Random(seed), START, {"link_downed": 0, "symbol_error": 0}, set()
    gone = {}
    (tmp_path / "archive").mkdir()
    for step in range(45):
        now += chance.choice([1, 600, 3600, 20000, DAY, 4 * DAY])
        for name in counts:
            counts[name] = chance.choice([0, *[counts[name]] * 3, counts[name] + 2, counts[name] + 90])
            if NIC not in gone:
                node.write(f"{NIC}/infiniband/mlx5_0/ports/1/counters/{name}", counts[name])
        node.write(f"{CARDS[0]}/ras/umc_err_count", f"ue: {chance.choice([0, 0, 1])}\nce: {step * 300000}")
        if chance.random() < 0.15:
            node.write("proc/sys/kernel/random/boot_id", step)
        for address in CARDS[1], NIC:
            if address in gone and (chance.random() < 0.5 or step - gone[address] > 3):
                node.push(address)
                del gone[address]
            elif address not in gone and step and chance.random() < 0.12:
                node.pull(address)
                gone[address] = step
        document = node.take(now)
        own = sorted({finding["code"] for finding in document["findings"]})
        document.pop("past", None)
        document["findings"] = []
        (tmp_path / "archive" / time.strftime("%Y%m%dT%H%M%SZ.json", time.gmtime(now))).write_text(json.dumps(document))
        folded = json.loads(gpuinv("fleet", tmp_path / "archive", "--json").stdout)["findings"]
        assert sorted(finding["code"] for finding in folded) == own, step
        seen.update(own)
    assert len(seen) >= 4


@pytest.mark.slow
def test_ten_years_of_the_worst_stay_small(machine, tmp_path):
    for step in range(60):
        count = 10**9 + step * 10**7
        aer = {"aer_dev_correctable": f"TOTAL_ERR_COR {count}"}
        fields = {f"FieldValues {field}": count for field in (173, 163, 162)}
        port = {f"counters/{name}": step for name in ("link_downed", "symbol_error", "port_rcv_errors")}
        nics = {f"0001:{bus:02}:00.0": {"card": "connectx-7", "pci": aer, "rdma": {"port": port}} for bus in range(12)}
        each = {"pci": aer, "nvml": {**fields, "PcieReplayCounter": count, "TotalEccErrors 0": count,
                                     "TotalEccErrors 10": step % 2, "RemappedRows": [step, 0, 0, step % 2]}}
        recent = DAY * step if step < 24 else 23 * DAY + 10000 * step
        at = START + (365 * DAY * (step - 10) if step < 10 else recent)
        node = machine("hgx-h100", each=each, devices=nics, files=METAL, env={"FAKE_TIME": str(at)})
        node.run("--state-dir", tmp_path / "s")
    assert 20000 < (tmp_path / "s/memory.json").stat().st_size < 65536
