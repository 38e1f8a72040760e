"""The packaged cron job."""
import json

import pytest

from needs import need_tool
from node import DOCUMENT, UNMATCHED, opencl_devices, wait_for
from validate import checked

JOB = "/usr/libexec/gpuinv/cron-job"


@pytest.fixture
def hasty(installed):
    """A node whose sleep only notes what it was asked for."""
    installed.write("/usr/bin/sleep", '#!/bin/sh\necho "$1" >>/tmp/sleeps\n', 0o755)
    return installed


def sleeps(node):
    return [int(line) for line in node.path("/tmp/sleeps").read_text().split()]


def test_real_cron_delivers_after_boot_and_again_after_ten_minutes(hasty):
    need_tool("cron")
    hasty.write("/etc/gpuinv/config.yaml", f"post: {hasty.listen()}\n")
    hasty.run("cp /usr/share/gpuinv/cron/gpuinv /etc/cron.d/; cron")
    request = wait_for(hasty.requests, "a delivery")[0]
    assert opencl_devices(checked(request["body"]))["Portable Computing Language"] == 1
    wait_for(lambda: {60, 660} <= set(sleeps(hasty)), "both jobs")


def test_it_reads_the_kernel_log_and_takes_unverified_for_success(hasty):
    hasty.give_kernel_log()
    hasty.write("/etc/gpuinv/baseline.yaml", UNMATCHED)
    hasty.write("/etc/gpuinv/config.yaml", "strict: true\nbaseline: baseline.yaml\n")
    result = hasty.attempt(JOB)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert "baseline_unmatched" in hasty.run("journalctl --sync; journalctl --identifier gpuinv")
    document = checked(hasty.path(DOCUMENT).read_text())
    assert (document["summary"]["verdict"], document["sources"]["kernel_log"]["status"]) == ("unverified", "ok")
    hasty.write("/etc/gpuinv/config.yaml", "strict: true\nexpect-gpus: 99\n")
    assert hasty.attempt(JOB).returncode == 1


def test_silent_on_success_and_loud_on_failure(hasty):
    result = hasty.attempt(JOB)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert checked(hasty.path(DOCUMENT).read_text())["host"]["id"] == "test-node"
    assert hasty.path(DOCUMENT).stat().st_mode & 0o007 == 0
    hasty.write("/etc/gpuinv/config.yaml", "post: http://127.0.0.1:8080\nretries: 0\n")
    result = hasty.attempt(JOB)
    assert result.returncode == 3
    assert "127.0.0.1" in result.stderr


def test_each_node_keeps_its_own_delay_and_heeds_the_pause(hasty):
    hasty.write("/etc/gpuinv/pause", "")
    hasty.run(f"for name in $(seq 20) $(seq 20); do hostname gpu$name; {JOB}; done")
    delays = sleeps(hasty)
    assert delays[:20] == delays[20:]
    assert len(set(delays)) > 15 and max(delays) < 600
    assert not hasty.path(DOCUMENT).exists()


def test_real_cron_finds_a_tool_in_usr_local(hasty):
    need_tool("cron")
    need_tool("jq")
    hasty.write("/etc/gpuinv/id.jq", "{id: .host.id}\n")
    hasty.write("/etc/gpuinv/config.yaml", f"post: {hasty.listen()}\ntransform: /etc/gpuinv/id.jq\n")
    hasty.run("mv /usr/bin/jq /usr/local/bin/; cp /usr/share/gpuinv/cron/gpuinv /etc/cron.d/; cron")
    assert json.loads(wait_for(hasty.requests, "a delivery")[0]["body"]) == {"id": "test-node"}
