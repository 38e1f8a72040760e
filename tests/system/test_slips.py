"""A slip of the keyboard is named, and never passes for a good result."""
import json
import shutil

import pytest

import documents
from delivery_fixtures import complaint, silent
from needs import need_tool

pytest_plugins = ["delivery_fixtures"]
DATED = "archive/{node_id}/{collected_at}.json"


@pytest.fixture
def run(gpuinv, tmp_path):
    documents.save(tmp_path / "nodes/n1.json", documents.node("n1", {"labels.rack": "a01"}))
    (tmp_path / "list").write_text("n1\n")
    return lambda *words: gpuinv(*words, cwd=tmp_path)


@pytest.mark.parametrize("words, status, hint", [
    ("fleet nodes --where labels.rak=a01 --strict", 1, "no node has the label 'rak'"),
    ("fleet nodes --where labels.rack=a1 --strict", 1, "--where picks no node"),
    ("fleet nodes --where gpus.model=H100 --format hostlist", 0, "must match whole"),
    ("fleet nodes --group-by labels.rak", 0, "no node has the label 'rak'"),
    ("fleet nodes --group-by labels.rack,labels.rw", 0, "no node has the label 'rw'"),
    ("fleet nodes --format csv --columns labels.rak", 0, "no node has the label 'rak'"),
    ("fleet nodes --group-by rack", 2, "labels.rack"),
    ("fleet nodes --html", 2, "--format html"),
    ("fleet nodes --expect-nodes list", 0, "write @list"),
    ("fleet nodes -o report.html", 0, "--format html"),
    ("history nodes --since 2999-01-01", 0, "in the future"),
    ("--from nodes/n1.json -o copy.yml", 0, "--format yaml"),
    ("--from nodes/n1.json -o {nodeid}.json", 0, "{nodeid} stays as it is"),
    ("--from nodes/n1.json -o {node_id}-{date}.json", 0, "{date} stays as it is"),
])
def test_it_is_named(run, words, status, hint):
    result = run(*words.split())
    assert result.returncode == status and hint in result.stderr


@pytest.mark.parametrize("words", [
    "fleet nodes --where labels.rack=a01 --group-by labels.rack --strict --expect-nodes @list -o out.json",
    "fleet nodes --format html -o report.html",
    "baseline nodes -o baseline.yaml",
    "--from nodes/n1.json --yaml -o {node_id}-{collected_at}.yaml",
])
def test_what_is_right_gets_no_warning(run, words):
    assert silent(run(*words.split()))


def test_a_time_may_be_copied_from_a_file_s_name(run, tmp_path):
    documents.save(tmp_path / "old.json", {**documents.node(), "collected_at": "2025-03-04T08:00:01Z"})
    assert [run("fleet", "old.json", "--at", f"20250304T08000{second}Z").returncode for second in "01"] == [1, 0]


def test_an_assignment_accepts_nothing(sender, server):
    need_tool("jq")
    server.usual = 200, json.dumps({"status": "error"}).encode()
    assert "write ==" in complaint(sender.run("a", "--accept", '.status = "ok"'), 3)


def test_an_unchanged_node_notices_that_its_archive_has_gone(run, tmp_path):
    words = "--from", "nodes/n1.json", "-o", DATED, "--if-changed", "--state-dir", "state"
    (tmp_path / "archive").mkdir()
    assert silent(run(*words))
    shutil.rmtree(tmp_path / "archive/n1")
    assert silent(run(*words)) and len(list(tmp_path.glob("archive/n1/*.json"))) == 1
    shutil.rmtree(tmp_path / "archive")
    assert "cannot write in archive/" in complaint(run(*words), 3)
