"""The tarball needs nothing but glibc 2.28, and works where it is unpacked."""
import json
import re
import tarfile

import pytest

from hardening import missing_protections
from node import REPOSITORY, output_of
from test_packages import check_main_job
from test_role import changes, play
from validate import checked


@pytest.fixture(scope="session")
def tree(tarball, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    output_of("tar", "-x", "-f", tarball, "-C", folder, "--strip-components=1")
    return folder


def test_the_program_asks_only_for_glibc_2_28(tree):
    text = output_of("readelf", "--wide", "--dynamic", "--version-info", tree / "bin/gpuinv")
    assert set(re.findall(r"Shared library: \[(.*)]", text)) == {"libc.so.6", "libdl.so.2", "libpthread.so.0"}
    assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", text)) <= 28
    assert "RPATH" not in text and "RUNPATH" not in text
    assert missing_protections(tree / "bin/gpuinv") == []


def test_it_runs_on_the_loader_and_library_of_glibc_2_28(tarball, tree, machine, gpuinv, tmp_path):
    libraries = tarball.parent / "tools/sysroot/lib64"
    assert "version 2.28" in output_of(libraries / "ld-2.28.so", libraries / "libc.so.6")

    def old(*arguments):
        return output_of(libraries / "ld-2.28.so", tree / "bin/gpuinv", *arguments, env={"LD_LIBRARY_PATH": libraries})
    looking = "--json", "--no-config", "--source", "pci,nic", "--sysroot", machine("hgx-h100-with-nics").sysroot
    (tmp_path / "node.json").write_text(old(*looking))
    document = checked((tmp_path / "node.json").read_text())
    assert (len(document["gpus"]), len(document["nics"])) == (8, 12)
    assert document["digest"] == checked(gpuinv(*looking).stdout)["digest"]
    saved = REPOSITORY / "tests/compatibility/1.0.0/hgx-h100.json.gz"
    assert json.loads(old("fleet", "--json", saved))["summary"]["gpu_count"] == 8


def test_it_carries_its_units_manual_schema_and_notices(tarball, tree):
    for name in ("lib/systemd/system/gpuinv.timer", "share/man/man1/gpuinv.1", "share/gpuinv/gpuinv-1.schema.json"):
        assert (tree / name).is_file()
    notices = (tree / "share/doc/gpuinv/NOTICES").read_text()
    assert re.findall(r"(?m)^======== (\S+) \d", notices) == ["cjson", "libyaml", "libmd", "zlib1g"]
    with tarfile.open(tarball) as archive:
        assert {(member.uid, member.mode) for member in archive} == {(0, 0o755), (0, 0o644)}


def test_unpacked_as_the_manual_says(node, tarball):
    node.run(f"tar -x -f {node.take(tarball)} -C /usr/local --strip-components=1 --no-overwrite-dir")
    node.run("systemctl daemon-reload; install -D -t /etc/ansible/facts.d /usr/local/share/gpuinv/ansible/gpuinv.fact")
    check_main_job(node)


def test_the_role_installs_it_once(ansible, node, tarball):
    node.take_folder(REPOSITORY / "contrib/ansible", "/usr/share/gpuinv/ansible")
    variables = {"gpuinv_tarball": node.take(tarball)}
    assert changes(play(ansible, node, "--check", **variables)) > 0
    assert not node.path("/usr/local/bin/gpuinv").exists()
    assert changes(play(ansible, node, **variables)) > 0
    assert node.show("gpuinv.timer", "ActiveState") == "active"
    assert json.loads(node.run("/etc/ansible/facts.d/gpuinv.fact"))["host"]["id"] == "test-node"
    assert changes(play(ansible, node, **variables)) == 0
