"""The man page and the bash completion say what the program says of itself."""
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from machine import BUILD
from needs import need_tool

pytestmark = pytest.mark.plain
REPOSITORY = Path(__file__).resolve().parents[2]
MANUAL = REPOSITORY / "docs/gpuinv.1"
LISTS = ["--format", "--source", "--device-type"]


def options_in(help):
    """As in "-o, --output FILE"."""
    return re.findall(r"(?m)^ {2,6}((?:-\w, )?--[a-z-]+(?: \S+)?)", help)


def names_in(help):
    return sorted(re.search(r"--\S+", option)[0] for option in options_in(help))


def commands_in(help):
    return re.findall(r"(?m)^  (gpuinv(?: \S+)+)", help)


def values_of(gpuinv, option):
    return gpuinv(option, "?").stderr.partition("is none of ")[2].strip().split(", ")


@pytest.fixture
def help(gpuinv):
    """That of all commands together, with each line once."""
    text = gpuinv("--help").stdout
    for command in commands_in(text)[1:]:
        own = gpuinv(command.split()[1], "--help").stdout
        assert f"Example:\n    $ gpuinv {command.split()[1]}" in own
        text += "".join(line for line in own.splitlines(True) if set(names_in(line)) - set(names_in(text)))
    assert "-o, --output FILE" in options_in(text) and "gpuinv push" in commands_in(text)
    return text


def entries(section):
    """Tag and text of each tagged paragraph in a section of the man page."""
    source = MANUAL.read_text().partition(f"\n.SH {section}\n")[2].partition("\n.SH ")[0]
    plain = re.sub(r'(?m)^\.[BIR]{1,2} |"|\\f[BIRP]', "", source).replace("\\-", "-")
    found = (paragraph.partition("\n") for paragraph in re.split(r"(?m)^\.TP\n", plain)[1:])
    return {" ".join(tag.split()): text for tag, _, text in found}


def test_manual_has_exactly_the_commands_and_options(help):
    assert sorted(entries("COMMANDS")) == sorted(commands_in(help))
    assert sorted(entries("OPTIONS")) == sorted(options_in(help))


@pytest.mark.parametrize("option", LISTS)
def test_manual_and_completion_have_the_values(gpuinv, option):
    values = values_of(gpuinv, option)
    assert set(values) < set(re.findall(r"\w+", MANUAL.read_text()))
    assert complete(option, "") == sorted(values)


def test_manual_has_the_version_and_the_environment(gpuinv):
    manual = MANUAL.read_text()
    assert '"gpuinv %s"' % gpuinv("--version").stdout.split()[1] in manual
    code = "".join(file.read_text() for file in (REPOSITORY / "src").rglob("*.c"))
    names = set(re.findall(r'\b(?:getenv|setting)\("(\w+)"', code))
    assert "TMPDIR" in names
    assert names - set(re.findall(r"\w+", manual.partition(".SH ENVIRONMENT")[2])) == set()


def test_manual_renders_without_a_warning():
    result = subprocess.run([need_tool("groff"), "-man", "-ww", "-z", "-Tutf8", MANUAL], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def complete(*words, cwd=None):
    """What bash offers for the last word."""
    line = shlex.join([str(BUILD / "gpuinv"), *words])
    script = (f'. "$1"; COMP_WORDS=({line}); COMP_CWORD={len(words)}; _gpuinv "${{COMP_WORDS[0]}}"; '
              'for word in "${COMPREPLY[@]}"; do echo "$word"; done')
    result = subprocess.run(["bash", "-c", script, "bash", REPOSITORY / "contrib/bash-completion/gpuinv"],
                            capture_output=True, text=True, cwd=cwd)
    assert result.stderr == ""
    return sorted(result.stdout.splitlines())


def test_completion_has_each_command_and_its_options(gpuinv, help):
    commands = sorted(command.split()[1] for command in commands_in(help) if "OPTIONS" not in command.split()[1])
    assert complete("") == commands
    assert complete("--") == names_in(gpuinv("push", "--help").stdout)
    for command in commands:
        assert complete(command, "--") == names_in(gpuinv(command, "--help").stdout)


@pytest.mark.parametrize("words, offered", [
    (["--json", "sch"], ["schema"]),
    (["--source", "pci,nv"], ["pci,nvml"]),
    (["--format", "=", "y"], ["yaml"]),
    (["fleet", "--format", "h"], ["hostlist", "html"]),
    (["history", "a fi"], ["a file.json"]),
    (["--method", "="], ["PATCH", "POST", "PUT"]),
    (["-o", "a"], ["a file.json", "a folder"]),
    (["--sysroot", "a"], ["a folder"]),
    (["--timeout", ""], []),
    (["diff", "a fi"], ["a file.json"]),
    (["get", "CL_DEVICE_GLOBAL_MEM_SI"], ["CL_DEVICE_GLOBAL_MEM_SIZE"]),
    (["schema", ""], [])])
def test_completion_of_values(tmp_path, words, offered):
    (tmp_path / "a folder").mkdir()
    (tmp_path / "a file.json").touch()
    assert complete(*words, cwd=tmp_path) == offered
