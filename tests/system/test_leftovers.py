"""What a killed run leaves on disk goes away, and nothing else does."""
import os
import subprocess
import time

import pytest

from delivery_fixtures import silent
from server import wait_for

pytest_plugins = ["delivery_fixtures"]
KEY = "3f47e7f4-75c4-451f-8921-1b2534d2c2f5"
TEMPORARIES = [f".gpuinv-{KEY}"]


def age(path, hours):
    os.utime(path, (time.time() - 3600 * hours,) * 2)


def leave(folder, names, hours):
    for name in names:
        (folder / name).write_text("half a file")
        age(folder / name, hours)


def test_the_next_run_cleans_the_queue_even_if_it_sends_nothing(sender):
    assert silent(sender.run("a", "--if-changed"))
    leave(sender.files("destination")[0].parent, [*TEMPORARIES, f"{KEY}.tries"], 0)
    assert silent(sender.run("a", "--if-changed"))
    assert [path.name for path in sender.files("*")] == ["delivered", "destination", "last-run"]


@pytest.mark.parametrize("output", ["gpu001/node.json", "{node_id}/node.json", "link.json"])
def test_old_temporary_files_beside_the_output_go(node, tmp_path, output):
    folder = tmp_path / "gpu001"
    folder.mkdir()
    (tmp_path / "link.json").symlink_to("gpu001/node.json")
    others, in_use = [".gpuinv-config", ".gpuinv-my.env", ".gpuinv-settings", "gpuinv-aB3xZ9"], [f".gpuinv-0{KEY[1:]}"]
    leave(folder, TEMPORARIES + others, 2)
    leave(folder, in_use, 0.5)
    assert silent(node.run("-o", output, cwd=tmp_path))
    assert sorted(os.listdir(folder)) == sorted(["node.json", *others, *in_use])


def test_the_scratch_folder_of_a_killed_run_goes(machine, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = {**os.environ, "TMPDIR": str(scratch)}
    stuck = machine("h100", folder="stuck", cuda={"load": {"do": "hang"}})
    with subprocess.Popen([stuck.command, "--json"], env=environment) as run:
        wait_for(lambda: stuck.loads("libcuda.so.1"))
        run.kill()
    left, = scratch.iterdir()
    node = machine("h100")
    assert node.run("--json", env=environment).returncode == 0 and list(scratch.iterdir()) == [left]
    (left / "cache").mkdir()
    leave(left / "cache", ["kernel.bin"], 0)
    age(left, 2)
    assert node.run("--json", env=environment).returncode == 0 and not list(scratch.iterdir())
