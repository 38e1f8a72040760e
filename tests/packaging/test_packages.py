"""The Debian package, the RPM and "make install" each give a working gpuinv that sends nothing by itself."""
import json
import re
import shlex

import pytest

from hardening import missing_protections
from needs import need_tool
from node import DOCUMENT, REPOSITORY, opencl_devices, output_of
from validate import checked

SHIPPED = """/usr/bin/gpuinv /usr/share/gpuinv/gpuinv-1.schema.json
    /usr/share/bash-completion/completions/gpuinv /usr/share/gpuinv/cron/gpuinv /usr/share/doc/gpuinv/install.md
    /usr/share/gpuinv/ansible/roles/gpuinv/tasks/main.yml /lib/systemd/system/gpuinv.service
    /lib/systemd/system/gpuinv.timer /etc/gpuinv/config.yaml /etc/ansible/facts.d/gpuinv.fact
    /usr/share/gpuinv/baseline-1.schema.json /usr/share/gpuinv/baselines/hgx-h100.yaml /usr/libexec/gpuinv/slurm-check
    /usr/share/gpuinv/nginx/gpuinv.conf /usr/share/gpuinv/prometheus/alerts.yml
    /usr/share/gpuinv/ansible/verify.yml""".split()
RELEASE_1_1 = "f523a63fc3375230703a2b35bd98560d471d834a"
DRIVER = re.compile("nvidia|cuda|rocm|amdgpu|opencl|icd|pocl", re.IGNORECASE)


def check_main_job(node):
    assert node.show("gpuinv.timer", "UnitFileState") == "disabled"
    assert node.show("gpuinv.timer", "ActiveState") == "inactive"
    assert not node.path(DOCUMENT).exists()
    checkout = shlex.quote(str(REPOSITORY))
    node.run(f"[ ! -d {checkout} ] || mount -t tmpfs hidden {checkout}")
    assert opencl_devices(checked(node.run("gpuinv --json")))["Portable Computing Language"] == 1
    node.run("systemctl start gpuinv.service")
    assert checked(node.path(DOCUMENT).read_text())["host"]["id"] == "test-node"
    assert json.loads(node.run("/etc/ansible/facts.d/gpuinv.fact"))["host"]["id"] == "test-node"


def test_lintian_finds_no_error(deb):
    output_of(need_tool("lintian"), "--fail-on", "error", deb)


def test_deb_needs_libcurl_and_no_driver(deb):
    depends = output_of("dpkg-deb", "--field", deb, "Depends")
    assert "libcurl4" in depends
    assert not DRIVER.search(depends)


def test_deb_is_hardened(deb, tmp_path):
    output_of("dpkg-deb", "--extract", deb, tmp_path)
    assert missing_protections(tmp_path / "usr/bin/gpuinv") == []


def test_rpm_needs_libcurl_and_no_driver(rpm):
    requires = output_of("rpm", "--query", "--package", "--requires", rpm)
    assert "libcurl.so.4" in requires
    assert not DRIVER.search(requires)


@pytest.mark.parametrize("kind, install, remove", [
    ("deb", "dpkg --install", "dpkg --remove gpuinv"),
    ("rpm", "rpm --force-debian --nodeps --upgrade --replacepkgs", "rpm --force-debian --nodeps --erase gpuinv")],
    ids=["deb", "rpm"])
def test_life_of_a_package(request, node, kind, install, remove):
    install += " " + node.take(request.getfixturevalue(kind))
    node.run(install)
    node.run(install)
    assert [name for name in SHIPPED if not node.path(name).is_file()] == []
    assert list(node.path("/usr/share/man/man1").glob("gpuinv.1*"))
    check_main_job(node)

    node.write("/etc/gpuinv/config.yaml", "node-id: mine\n")
    node.run("systemctl enable --now gpuinv.timer")
    node.run(install)
    assert node.path("/etc/gpuinv/config.yaml").read_text() == "node-id: mine\n"
    assert node.show("gpuinv.timer", "UnitFileState") == "enabled"
    assert node.show("gpuinv.timer", "ActiveState") == "active"

    node.run(remove)
    assert node.show("gpuinv.timer", "ActiveState") == "inactive"
    assert [name for name in SHIPPED if node.path(name).exists() and not name.startswith("/etc")] == []


def test_an_upgrade_from_1_1_keeps_the_queue(node, deb, tmp_path):
    output_of("git", "clone", "--quiet", "--no-checkout", REPOSITORY, tmp_path / "old")
    output_of("git", "-C", tmp_path / "old", "checkout", "--quiet", RELEASE_1_1)
    output_of("make", "-C", tmp_path / "old", "deb", "BUILD=build")
    [old] = (tmp_path / "old/build/deb").glob("gpuinv_1.1.0_*.deb")
    node.run(f"dpkg --install {node.take(old)}")
    config = "post: http://127.0.0.1:8080\nretries: 0\nlabel: {rack: %s}\n"
    for rack in "ab":
        node.write("/etc/gpuinv/config.yaml", config % rack)
        assert not node.succeeds("systemctl start gpuinv.service")
    node.run(f"dpkg --force-confold --install {node.take(deb)}")
    node.listen()
    node.run("systemctl start gpuinv.service")
    sent = [json.loads(request["body"]) for request in node.requests()]
    assert [(each["generator"]["version"] == "1.1.0", each["labels"]["rack"]) for each in sent] == [
        (True, "a"), (True, "b"), (False, "b")]


def test_purge_leaves_nothing(installed):
    installed.run("systemctl enable --now gpuinv.timer; systemctl start gpuinv.service; dpkg --purge gpuinv")
    assert installed.run("find /etc /var/lib/gpuinv* /usr/libexec -name '*gpuinv*' 2>/dev/null || true") == ""


def test_make_install_from_a_fresh_clone(node, tmp_path):
    output_of("git", "-C", REPOSITORY, "bundle", "create", tmp_path / "bundle", "HEAD")
    node.run(f"git clone {node.take(tmp_path / 'bundle')} /tmp/clone; make -C /tmp/clone -j2 install install-etc")
    node.run("rm -rf /tmp/clone; systemctl daemon-reload")
    check_main_job(node)
