"""contrib/slurm/slurm-check as the HealthCheckProgram, Prolog and Epilog of a real Slurm."""
import os
import re
import tempfile

import pytest

from cluster import NODE, SCRIPT, Cluster, wait_for
from needs import need, need_tool

SICK = "memory-beyond-repair"
OWN_REASON = "[gpuinv] an earlier finding"
# Each is a machine and a config that leave the node unverified.
UNVERIFIED = {"no-source": ("forks-fail", ""), "no-pci-list": ("pci-list-unreadable", ""),
              "no-health": ("health-queries-fail-on-every-gpu", ""), "denied": ("user-may-not-open-the-devices", ""),
              "left-out": (SICK, "source: pci\n"), "fabric": ("gb200-just-booted", "")}
BASELINE = "baseline: 1\nprofiles: [{name: all, expect: {gpus.model: NVIDIA H100*}}]\n"


@pytest.fixture(scope="module")
def running():
    need(os.geteuid() == 0, "root")
    # pytest's folders are too deep for a socket's name.
    with tempfile.TemporaryDirectory(prefix="gpuinv-slurm-") as folder:
        cluster = Cluster(folder)
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
            print(cluster.logs())


@pytest.fixture
def cluster(running):
    yield running
    print(running.logs())
    running.reset()


def first_finding(cluster):
    return "[gpuinv] " + cluster.machine.run("check").stdout.splitlines()[0]


def with_baseline(cluster, text):
    (cluster.folder / "baseline.yaml").write_text(text)
    return "baseline: baseline.yaml\n"


def test_daemons_listen_on_loopback_alone(cluster):
    sockets = cluster.run("ss", "--no-header", "--listening", "--tcp", "--udp", "--numeric", "--processes")
    ours = [line.split()[4] for line in sockets.splitlines() for daemon in cluster.daemons
            if f"pid={daemon.pid}," in line]
    assert [address.split(":")[0] for address in ours] == ["127.0.0.1"] * 2


def test_healthy_node_stays_and_only_the_light_sources_run(cluster, gpuinv):
    cluster.become("hgx-h100")
    assert cluster.health_check() is None
    assert cluster.machine.loads("libnvidia-ml.so.1") and not cluster.machine.loads("libcuda.so.1")
    assert cluster.syslog() == ""
    every = set(re.search(r"^Sources: (.*)", gpuinv("--help").stdout, re.M)[1].split(", "))
    assert set(re.search(r"^health_sources=(.*)", SCRIPT.read_text(), re.M)[1].split(",")) == every - {"cuda", "opencl"}


def test_sick_node_is_drained_and_stays_so(cluster):
    cluster.become(SICK)
    reason = first_finding(cluster)
    assert reason.startswith("[gpuinv] memory_unrepairable 0000:18:00.0: ")
    assert cluster.health_check() == reason
    cluster.become("h100")
    assert cluster.health_check() == reason


def test_gpu_that_the_light_sources_miss_is_no_reason(cluster):
    cluster.become("jetson", config="expect-gpus: 1\n")
    assert cluster.health_check() is None


def test_a_driver_s_text_stays_text(cluster):
    name = '$(touch x) `touch x` "\\n\n State=RESUME * %s \u00e9'
    cluster.become("h100", config=with_baseline(cluster, BASELINE), devices={"0000:00:06.0": {"nvml": {"Name": name}}})
    reason = cluster.health_check()
    assert re.fullmatch(r"\[gpuinv\] baseline_mismatch .*\$\(touch x\) `touch x` '.* State=RESUME \* %s \?\?.*", reason)
    assert reason.isascii() and not list(cluster.folder.rglob("x"))


@pytest.mark.parametrize("state, like", [("DRAIN", SICK), ("DRAIN", "h100"), ("DOWN", SICK)])
def test_a_person_s_drain_is_left_alone(cluster, state, like):
    cluster.become(like, settings="resume=yes")
    cluster.update(f"State={state}", "Reason=gpuinv: trying Reason=[gpuinv] out")
    assert cluster.health_check() == "gpuinv: trying Reason=[gpuinv] out"


def test_own_drain_is_resumed_only_after_a_full_pass(cluster):
    cluster.become(SICK)
    reason = cluster.health_check()
    cluster.become("cuda-fails-alone", settings="resume=yes")
    assert cluster.health_check() == reason
    cluster.become("h100", settings="resume=yes", config=with_baseline(cluster, "baseline: ["))
    assert cluster.health_check() == reason
    cluster.become("h100", settings="resume=yes")
    assert cluster.health_check() is None


def test_node_that_keeps_relapsing_is_not_resumed(cluster):
    for episode in range(3):
        cluster.become("power-brake", settings="resume=yes", forgets=not episode)
        reason = cluster.health_check()
        assert reason.startswith("[gpuinv] power_brake")
        cluster.become("hgx-h100", settings="resume=yes", forgets=False)
        assert (cluster.health_check() is None) == (episode < 2)
    assert "stays drained: fault_recurring" in cluster.syslog()


@pytest.mark.parametrize("like, config", UNVERIFIED.values(), ids=UNVERIFIED)
def test_unverified_node_is_neither_drained_nor_resumed(cluster, like, config):
    cluster.become(like, config=config, settings="resume=yes\n" + ("health-sources=all" if config else ""))
    result = cluster.machine.run("check", "--config", cluster.folder / "config.yaml")
    assert result.returncode == 4
    assert cluster.health_check() is None
    assert f"{NODE} is unverified: {result.stdout.splitlines()[0][:60]}" in cluster.syslog()
    cluster.update("State=DRAIN", f"Reason={OWN_REASON}")
    assert cluster.health_check() == OWN_REASON


def test_light_look_that_cannot_verify_leaves_resuming_to_the_full_one(cluster):
    settings = "resume=yes\nhealth-sources=pci"
    cluster.become("h100", settings=settings)
    assert cluster.health_check() is None
    assert not cluster.machine.loads("libnvidia-ml.so.1")
    cluster.update("State=DRAIN", f"Reason={OWN_REASON}")
    cluster.become("health-queries-fail-on-every-gpu", settings=settings)
    assert cluster.health_check() == OWN_REASON
    cluster.become("h100", settings=settings)
    assert cluster.health_check() is None


@pytest.mark.parametrize("program, reason", [("exit 4", OWN_REASON), ("kill -SEGV $$", OWN_REASON),
                                             ("echo 'gpuinv: a remark' >&2", None)], ids=["mute", "dies", "remark"])
def test_the_exit_status_decides_on_resuming(cluster, program, reason):
    cluster.become("h100", settings="resume=yes")
    cluster.script("bin/gpuinv", program)
    cluster.update("State=DRAIN", f"Reason={OWN_REASON}")
    assert cluster.health_check() == reason


def test_booting_node_is_drained_only_for_a_lasting_fault(cluster):
    cluster.become("no-driver", just_booted=True)
    assert cluster.health_check() is None
    assert "only just booted: no_driver" in cluster.syslog()
    cluster.become(SICK, just_booted=True)
    assert cluster.health_check() == first_finding(cluster)


@pytest.mark.parametrize("config, settings, message", [
    ("baseline: baseline.yaml\n", "", "baseline.yaml:2"), ("timout: 3\n", "", "timout"),
    ("", "resume='\nhealth-sources=nvlm\n", "nvlm")], ids=["baseline", "config", "settings"])
def test_a_mistake_is_logged_and_the_checks_still_run(cluster, config, settings, message):
    with_baseline(cluster, BASELINE.replace("model", "modle"))
    cluster.become("h100", config=config, settings=settings)
    assert cluster.health_check() is None
    assert message in cluster.syslog()
    cluster.become(SICK, config=config, settings=settings)
    assert cluster.health_check() == first_finding(cluster)


def test_broken_config_does_not_drain_for_what_it_ignores(cluster):
    cluster.become("power-brake", config="timout: 3\nignore: [power_brake]\n")
    assert cluster.health_check() is None


@pytest.mark.parametrize("config", ["", "timout: 3\n"], ids=["healthy", "broken-config"])
def test_prolog_lets_a_job_start(cluster, config):
    cluster.become("h100", config=config)
    cluster.submit()
    wait_for((cluster.folder / "ran").exists, "the job")
    assert cluster.reason() is None


@pytest.mark.parametrize("just_booted", [False, True])
def test_prolog_lets_a_job_start_on_an_unverified_node(cluster, just_booted):
    cluster.become("health-queries-fail-on-every-gpu", just_booted=just_booted)
    cluster.submit()
    wait_for((cluster.folder / "ran").exists, "the job")
    assert cluster.reason() is None
    assert "is unverified: health_unverified" in cluster.syslog()


@pytest.mark.parametrize("like, drains", [(SICK, True), ("health-queries-fail-on-every-gpu", False)])
def test_epilog_drains_only_a_node_that_fails(cluster, like, drains):
    cluster.become("h100")
    job = cluster.submit(seconds=300)
    wait_for((cluster.folder / "ran").exists, "the job")
    cluster.become(like)
    assert cluster.epilog(job) == (first_finding(cluster) if drains else None)


def assert_kept_off(cluster, job):
    wait_for(lambda: {"JobState": "PENDING", "Restarts": "1"}.items() <= cluster.job(job).items(), "the requeue")
    assert not (cluster.folder / "ran").exists()


def test_prolog_drains_with_the_finding_and_keeps_the_job_off(cluster):
    cluster.become("cuda-fails-alone")
    assert_kept_off(cluster, cluster.submit())
    assert cluster.reason() == first_finding(cluster)[:249]


def test_failing_prolog_keeps_the_reason_of_a_person_who_drains_meanwhile(cluster):
    cluster.become(SICK)
    cluster.script("bin/gpuinv", f"{need_tool('scontrol')} update NodeName={NODE} State=DRAIN Reason=mine\n"
                                 f'exec {cluster.machine.command} "$@"')
    assert_kept_off(cluster, cluster.submit())
    assert cluster.reason() == "mine"


def test_prolog_on_a_booting_node_requeues_and_does_not_drain(cluster):
    cluster.become("gb200-just-booted", just_booted=True)
    job = cluster.submit("--array=4")
    assert_kept_off(cluster, job)
    assert cluster.reason() is None
    assert f"requeued job {job}_4," in cluster.syslog()
    assert cluster.job(job)["Priority"] != "0", "the job is held"


def test_job_that_cannot_be_requeued_starts_on_a_booting_node(cluster):
    cluster.become("no-driver", just_booted=True)
    cluster.submit("--no-requeue")
    wait_for((cluster.folder / "ran").exists, "the job")
    assert cluster.reason() is None
    assert "cannot be requeued" in cluster.syslog()
