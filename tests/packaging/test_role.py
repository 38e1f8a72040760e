"""The packaged Ansible role, run on the node itself."""
import json
import re

import pytest

from needs import need_tool

SECRET = "Zk3-sesame"


def play(node, *flags, **variables):
    need_tool("ansible-playbook")
    node.write("/tmp/variables.json", json.dumps({"ansible_python_interpreter": "/usr/bin/python3", **variables}))
    return node.attempt("ansible-playbook -i localhost, -c local -e @/tmp/variables.json "
                        f"/usr/share/gpuinv/ansible/deploy.yml {' '.join(flags)}")


def changes(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return int(re.search(r"changed=(\d+)", result.stdout)[1])


def test_role_sets_up_delivery_and_a_second_run_changes_nothing(installed):
    installed.run("rm -r /etc/ansible /etc/gpuinv")
    config = {"post": installed.listen() + "/{node_id}", "token-file": "token", "if-changed": True,
              "label": {"rack": "012", "hot": "yes"}, "expect-gpus": 8}
    variables = {"gpuinv_config": config, "gpuinv_secrets": {"token": SECRET}}
    first = play(installed, "--diff", "-v", **variables)
    assert changes(first) > 0
    assert SECRET not in first.stdout + first.stderr
    assert installed.path("/etc/gpuinv/token").stat().st_mode & 0o777 == 0o600
    assert installed.show("gpuinv.timer", "UnitFileState") == "enabled"
    assert installed.show("gpuinv.timer", "ActiveState") == "active"
    assert changes(play(installed, **variables)) == 0

    assert json.loads(installed.run("/etc/ansible/facts.d/gpuinv.fact"))["labels"] == config["label"]
    installed.run("systemctl start gpuinv.service")
    assert [(request["path"], request["authorization"]) for request in installed.requests()] == [
        ("/test-node", f"Bearer {SECRET}")]


def test_cron_replaces_the_timer_and_back(installed):
    installed.run("systemctl enable --now gpuinv.timer")
    assert changes(play(installed, "--check", gpuinv_scheduler="cron")) > 0
    assert not installed.path("/etc/cron.d/gpuinv").exists()
    assert changes(play(installed, gpuinv_scheduler="cron", gpuinv_fact=False)) > 0
    assert installed.show("gpuinv.timer", "ActiveState") == "inactive"
    assert "/usr/libexec/gpuinv/cron-job" in installed.path("/etc/cron.d/gpuinv").read_text()
    assert not installed.path("/etc/ansible/facts.d/gpuinv.fact").exists()
    assert changes(play(installed, gpuinv_scheduler="cron", gpuinv_fact=False)) == 0
    assert changes(play(installed)) > 0
    assert installed.show("gpuinv.timer", "ActiveState") == "active"
    assert not installed.path("/etc/cron.d/gpuinv").exists()


@pytest.mark.parametrize("variables, message", [
    ({"gpuinv_config": {"expect-gpu": 8}}, "expect-gpus"),
    ({"gpuinv_scheduler": "at"}, "none of systemd"),
    ({"gpuinv_prefixes": ["/nowhere"]}, "install its package first")], ids=["key", "scheduler", "not-installed"])
def test_mistake_changes_nothing(installed, variables, message):
    before = installed.path("/etc/gpuinv/config.yaml").read_text()
    result = play(installed, **variables)
    assert result.returncode != 0
    assert message in result.stdout
    assert installed.path("/etc/gpuinv/config.yaml").read_text() == before
    assert installed.show("gpuinv.timer", "ActiveState") == "inactive"
