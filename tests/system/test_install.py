"""What "make install" and "make dist" give, and what the program asks of the system that it runs on."""
import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest

import documents
from hardening import missing_protections
from machine import BUILD
from needs import need, need_tool
from validate import checked

pytestmark = pytest.mark.plain
REPOSITORY = Path(__file__).resolve().parents[2]


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def make(*args, source=REPOSITORY, build=BUILD):
    run("make", "-C", source, f"BUILD={build}", *args)


def files(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def test_installed_program_runs_elsewhere(prefix):
    assert checked(run(prefix / "bin/gpuinv", "--json", "--source", "pci", cwd="/"))["generator"]["name"] == "gpuinv"
    assert run(prefix / "bin/gpuinv", "schema") == (prefix / "share/gpuinv/gpuinv-1.schema.json").read_text()


@pytest.mark.parametrize("name", ["lib/systemd/system/gpuinv.service", "libexec/gpuinv/cron-job",
                                  "share/gpuinv/cron/gpuinv", "share/gpuinv/ansible/gpuinv.fact"])
def test_installed_file_names_the_prefix(prefix, name):
    text = (prefix / name).read_text()
    paths = re.findall(re.escape(str(prefix)) + r"[\w/-]*", text)
    assert paths and all(os.access(path, os.X_OK) for path in paths)
    assert "/usr/local" not in re.sub("(?m)^PATH=/.*", "", text)


@pytest.mark.parametrize("name", ["rows", "servicenow", "glpi", "splunk"])
def test_installed_recipe_finds_its_program(prefix, tmp_path, name):
    need_tool("jq")
    recipe = (prefix / f"share/gpuinv/cmdb/{name}.yaml").read_text()
    [program] = re.findall(r"(?m)^transform: (.*)", recipe)
    assert program == f"{prefix}/share/gpuinv/cmdb/{name}.jq"
    saved = documents.save(tmp_path / "saved.json", {**documents.frozen(), "labels": {"glpi-deviceid": "id"}})
    assert "gpu001" in run(prefix / "bin/gpuinv", "--from", saved, "--post", "http://127.0.0.1:1",
                           "--transform", program, "--dry-run", "--show-bodies")


def test_units_pass_systemd_s_checks(prefix):
    analyze = need_tool("systemd-analyze")
    need(int(run(analyze, "--version").split()[1]) >= 250, "systemd 250")
    service, timer = (prefix / "lib/systemd/system" / name for name in ("gpuinv.service", "gpuinv.timer"))
    assert "gpuinv" not in run(analyze, "verify", "--recursive-errors=no", "--man=no", service, timer)
    report = run(analyze, "security", "--offline=true", service)
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", report)[1]) <= 2.8


def test_uninstall_removes_all_but_the_config(tmp_path):
    stage = tmp_path / "a stage"
    config = stage / "etc/gpuinv/config.yaml"
    make("install", f"DESTDIR={stage}")
    assert files(stage) == files(stage / "usr/local") != []
    make("install-etc", f"DESTDIR={stage}")
    config.write_text("node-id: mine\n")
    make("install-etc", f"DESTDIR={stage}")
    make("uninstall", f"DESTDIR={stage}")
    assert sorted(files(stage)) == [stage / "etc/ansible/facts.d/gpuinv.fact", config]
    assert config.read_text() == "node-id: mine\n"


def test_example_config_sets_nothing_and_its_examples_are_valid(gpuinv, tmp_path):
    example = REPOSITORY / "contrib/config.yaml"
    assert all(line.startswith("#") for line in example.read_text().splitlines() if line)
    (tmp_path / "config.yaml").write_text(re.sub(r"(?m)^#(?=[a-z]|  )", "", example.read_text())
                                          .replace("/run/nvidia/driver", str(tmp_path)))
    result = gpuinv("--config", tmp_path / "config.yaml", "--source", "pci", "--json")
    assert (result.returncode, result.stderr) == (0, "")
    assert checked(result.stdout)["labels"] == {"site": "east", "rack": "b12"}


def test_release_archive_is_whole_and_makes_itself_again(gpuinv, tmp_path):
    version = gpuinv("--version").stdout.split()[1]
    name = f"gpuinv-{version}"
    make("dist", build=tmp_path / "first")
    archive = tmp_path / "first" / f"{name}.tar.gz"
    with tarfile.open(archive) as content:
        sources = {f"{name}/{path.relative_to(REPOSITORY)}" for path in REPOSITORY.glob("src/**/*.[ch]")}
        assert sources < set(content.getnames())
    run("tar", "-x", "-f", archive, "-C", tmp_path)
    make("dist", source=tmp_path / name, build=tmp_path / "second")
    assert archive.read_bytes() == (tmp_path / "second" / archive.name).read_bytes()
    assert re.search(r"(?m)^Version: +(.*)", (tmp_path / name / "contrib/rpm/gpuinv.spec").read_text())[1] == version


def test_default_build_is_hardened():
    assert missing_protections(BUILD / "gpuinv") == []
    assert len(missing_protections(BUILD / "fakes/system.so")) >= 2


def test_no_call_is_newer_than_rhel_8_s_glibc():
    """A function that glibc 2.28 had still carries a version of that age in today's glibc."""
    libc = re.search(r"libc\.so\.6 => (\S+)", run("ldd", BUILD / "gpuinv"))[1]
    old = {name for name, minor in re.findall(r" (\w+)@@?GLIBC_2\.(\d+)", run("readelf", "-W", "--dyn-syms", libc))
           if int(minor) <= 28}
    # These were macros then.
    old |= {"stat64", "fstat64", "lstat64", "fstatat64"}
    used = re.findall(r" UND (?:__isoc23_)?(\w+)@GLIBC_2\.(\d+)", run("readelf", "-W", "--dyn-syms", BUILD / "gpuinv"))
    assert len(used) > 50
    assert [name for name, minor in used if int(minor) > 28 and not {name, f"__isoc99_{name}"} & old] == []
