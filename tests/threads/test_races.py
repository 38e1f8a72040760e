"""Every command that reads many documents at once, built with ThreadSanitizer."""
import subprocess

import pytest

import documents
from machine import BUILD, Machine
from needs import need, need_tool

COMMANDS = ["fleet .", "fleet . --format html", "fleet . --format csv --rows nic", "fleet . --format ndjson",
            "fleet . --format slurm", "fleet . --format ansible",
            "fleet . --group-by gpus.attributes.core_count --json",
            "fleet . --baseline .baseline --where gpus.usable=true --format csv", "fleet . --find 16", "history .",
            "history . --summary", "history . --find 16 --json", "diff . .", "baseline .", "check --from . --node n1"]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    for like in "hgx-h100-with-nics", "memory-beyond-repair", "mi300x-in-full":
        node = Machine({"like": like}, tmp_path_factory.mktemp("machine"))
        for number in range(4):
            node.run("--node-id", f"n{number}", "-o", folder / f"{like}-{number}.{['json', 'yaml'][number % 2]}")
    for number in range(40):
        documents.save(folder / f"old{number}.json", documents.node(f"m{number % 10}", age_hours=number))
    (folder / ".baseline").write_text("baseline: 1\nprofiles: [{name: p, expect: {gpus.driver.version: {min: 590}}}]")
    return folder


@pytest.mark.parametrize("command", COMMANDS)
def test_no_race(archive, command):
    program = BUILD / "threads/gpuinv"
    need(program.exists(), "a run through make test-threads")
    # The sanitizer cannot place its tables where a kernel spreads addresses widely.
    done = subprocess.run([need_tool("setarch"), "-R", program, *command.split(), "--no-config"], cwd=archive,
                          capture_output=True, text=True, timeout=120)
    assert "ThreadSanitizer" not in done.stderr and done.returncode in (0, 1), done.stderr
