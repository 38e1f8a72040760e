"""The packaged role deploys a baseline, and the packaged Slurm script runs with its defaults."""
import json

from test_role import changes, play

BASELINE = "# Ours.\nbaseline: 1\nprofiles:\n  - name: all\n    expect:\n      host.bios_version: {not: 1.10}\n" \
           "      summary.gpu_count: 99\n"
VERIFY = "ansible-playbook -i localhost, -c local -e @/tmp/variables.json /usr/share/gpuinv/ansible/verify.yml"


def test_role_deploys_a_baseline_and_keeps_it_over_a_broken_one(ansible, installed):
    variables = {"gpuinv_baseline": "/tmp/ours.yaml", "gpuinv_config": {"label": {"rack": "012"}}}
    installed.write("/tmp/ours.yaml", BASELINE)
    assert changes(play(ansible, installed, **variables)) > 0
    assert changes(play(ansible, installed, **variables)) == 0
    fact = json.loads(installed.run("/etc/ansible/facts.d/gpuinv.fact"))
    assert fact["labels"] == {"rack": "012"}
    assert "summary.gpu_count" in [item["path"] for item in fact["findings"] if item["code"] == "baseline_mismatch"]
    result = installed.attempt(VERIFY)
    assert result.returncode == 2 and "baseline_mismatch" in result.stdout

    installed.write("/tmp/ours.yaml", BASELINE.replace("gpu_count", "gpu_cuont"))
    result = play(ansible, installed, **variables)
    assert result.returncode != 0 and ":7:" in result.stdout
    assert installed.path("/etc/gpuinv/baseline.yaml").read_text() == BASELINE

    assert changes(play(ansible, installed)) > 0
    assert "baseline" not in installed.path("/etc/gpuinv/config.yaml").read_text()
    installed.run("touch /etc/gpuinv/pause")
    assert "is paused" in installed.attempt(VERIFY).stdout


def test_slurm_script_with_its_defaults(installed):
    """Slurm is a stand-in here, in the place where Slurm installs itself. tests/integration has the real one."""
    installed.run("rm -f /usr/bin/scontrol")
    installed.write("/usr/local/bin/scontrol", '#!/bin/sh\necho "$*" >>/tmp/calls\necho "   State=IDLE"\n', 0o755)
    installed.write("/etc/gpuinv/config.yaml", "expect-gpus: 99\n")

    def drains(uptime):
        installed.write("/tmp/uptime", f"{uptime}.00 1.00\n")
        installed.run(": >/tmp/calls; unshare --mount sh -c 'mount --bind /tmp/uptime /proc/uptime && "
                      "env -i SLURMD_NODENAME=n1 /usr/libexec/gpuinv/slurm-check'")
        return "NodeName=n1 State=DRAIN Reason=[gpuinv] gpu_count_mismatch" in installed.path("/tmp/calls").read_text()

    assert not drains(599)
    assert drains(600)
    assert "State=DRAIN" in installed.run("journalctl --sync; journalctl --identifier gpuinv-slurm")
    installed.run("touch /etc/gpuinv/pause")
    assert not drains(600)
