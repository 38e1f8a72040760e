"""The packaged Ansible role, run on the node itself."""
import json
import re

import pytest

SECRET = "Zk3-sesame"
LIKE_DATA = '{"key":"a\\/b",  "ttl":1.50}'


def play(ansible, node, *flags, **variables):
    node.write("/tmp/variables.json", json.dumps({"ansible_python_interpreter": "/usr/bin/python3", **variables}))
    return node.attempt(f"{ansible.folder}/ansible-playbook -i localhost, -c local -e @/tmp/variables.json "
                        f"/usr/share/gpuinv/ansible/deploy.yml {' '.join(flags)}")


def changes(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return int(re.search(r"changed=(\d+)", result.stdout)[1])


def test_role_sets_up_delivery_and_a_second_run_changes_nothing(ansible, installed):
    installed.run("rm -r /etc/ansible /etc/gpuinv")
    config = {"post": installed.listen() + "/{node_id}", "token-file": "token", "if-changed": True,
              "label": {"rack": "012", "hot": "yes"}, "expect-gpus": 8}
    secrets = {"token": SECRET, "plain": LIKE_DATA, "templated": "{{ vault_key | string }}"}
    variables = {"gpuinv_config": config, "gpuinv_secrets": secrets, "vault_key": LIKE_DATA}
    assert changes(play(ansible, installed, "--check", **variables)) > 0
    assert not installed.path("/etc/ansible").exists()
    first = play(ansible, installed, "--diff", "-v", **variables)
    assert changes(first) > 0
    assert SECRET not in first.stdout + first.stderr
    assert installed.path("/etc/gpuinv/token").stat().st_mode & 0o777 == 0o600
    assert [installed.path(f"/etc/gpuinv/{name}").read_text() for name in ("plain", "templated")] == [
        LIKE_DATA + "\n"] * 2
    assert installed.show("gpuinv.timer", "UnitFileState") == "enabled"
    assert installed.show("gpuinv.timer", "ActiveState") == "active"
    assert changes(play(ansible, installed, **variables)) == 0

    assert json.loads(installed.run("/etc/ansible/facts.d/gpuinv.fact"))["labels"] == config["label"]
    installed.run("systemctl start gpuinv.service")
    assert [(request["path"], request["authorization"]) for request in installed.requests()] == [
        ("/test-node", f"Bearer {SECRET}")]


def test_cron_replaces_the_timer_and_back(ansible, installed):
    installed.run("systemctl enable --now gpuinv.timer")
    assert changes(play(ansible, installed, "--check", gpuinv_scheduler="cron")) > 0
    assert not installed.path("/etc/cron.d/gpuinv").exists()
    assert changes(play(ansible, installed, gpuinv_scheduler="cron", gpuinv_fact=False)) > 0
    assert installed.show("gpuinv.timer", "ActiveState") == "inactive"
    assert "/usr/libexec/gpuinv/cron-job" in installed.path("/etc/cron.d/gpuinv").read_text()
    assert not installed.path("/etc/ansible/facts.d/gpuinv.fact").exists()
    assert changes(play(ansible, installed, gpuinv_scheduler="cron", gpuinv_fact=False)) == 0
    assert changes(play(ansible, installed)) > 0
    assert installed.show("gpuinv.timer", "ActiveState") == "active"
    assert not installed.path("/etc/cron.d/gpuinv").exists()


@pytest.mark.parametrize("variables, message", [
    ({"gpuinv_config": {"expect-gpu": 8}}, "expect-gpus"),
    ({"gpuinv_scheduler": "at"}, "none of systemd"),
    ({"gpuinv_secrets": {"token": {"key": SECRET}}}, "The secret token is not text"),
    ({"gpuinv_prefixes": ["/nowhere"]}, "install its package first")],
    ids=["key", "scheduler", "secret", "not-installed"])
def test_mistake_changes_nothing(ansible, installed, variables, message):
    before = installed.path("/etc/gpuinv/config.yaml").read_text()
    result = play(ansible, installed, **variables)
    assert result.returncode != 0
    assert message in result.stdout and SECRET not in result.stdout + result.stderr
    assert installed.path("/etc/gpuinv/config.yaml").read_text() == before
    assert installed.show("gpuinv.timer", "ActiveState") == "inactive"
