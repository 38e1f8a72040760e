"""What people type and save is understood, or refused with the cause. It never quietly means something else."""
import json
import os
import subprocess

import pytest

from baselines import MISMATCH, baseline, codes, profile
from delivery_fixtures import complaint, silent
from documents import node as saved
from machine import TESTS
from validate import checked

pytest_plugins = ["baselines", "delivery_fixtures"]
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "joined": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(True)),
}
FLEET = [saved("n1"), saved("n2", {"gpus.*.driver.version": "570.86.15", "labels.rack": "c1"}),
         saved("n3", {"gpus.*.driver.version": "57.1", "gpus.*.pci.device_id": "20b0", "labels.rack": "d1",
                      "gpus.*.compute_capability": "8.0", "collected_at": "2026-03-01T08:00:00Z"})]


@pytest.fixture(params=SAVED_AS)
def save(request, written):
    return lambda name, text: written(SAVED_AS[request.param](text), name)


@pytest.fixture
def fleet(gpuinv):
    return lambda *words, nodes=FLEET: gpuinv("fleet", "-", *words, input="\n".join(map(json.dumps, nodes)))


def test_files_for_sending(node, server, save):
    silent(node.run("push", "--config", save("config.yaml", "# ours\nlabel:\n  rack: b12\n"), "--post", server.url,
                    "--token-file", save("token", "s3cret\n"),
                    "--header", f"@{save('headers', '# ours' + chr(10) + 'X-Site: fra' + chr(10))}"))
    request, = server.requests
    assert (request.headers["Authorization"], request.headers["X-Site"]) == ("Bearer s3cret", "fra")
    assert json.loads(request.body)["labels"] == {"rack": "b12"}


def test_files_for_the_fleet(fleet, save):
    report = json.loads(fleet("--json", "--expect-nodes", f"@{save('hosts', '# ours' + chr(10) + 'n[1-4]')}",
                              "--baseline", save("b.yaml", "# ours\n" + baseline(profile("labels.rack: b12")))).stdout)
    assert report["missing_nodes"] == ["n4"]
    assert [entry["node_ids"] for entry in report["baseline"]] == [["n2"], ["n3"]]


def run_slurm_check(folder, settings):
    """What it gives gpuinv, and what it logs."""
    for name, text in (("gpuinv", f'echo "$*" >>{folder}/calls'), ("logger", ":"), ("scontrol", ":")):
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)
    result = subprocess.run(["sh", TESTS.parent / "contrib/slurm/slurm-check"], capture_output=True, text=True,
                            env={**os.environ, "GPUINV_SLURM_SETTINGS": settings, "SLURMD_NODENAME": "n1"})
    return (folder / "calls").read_text().partition(" --state-dir /var/lib/gpuinv ")[2], result.stderr


def test_the_settings_of_slurm_check(tmp_path, save):
    settings = save("conf", f"# ours\npath={tmp_path}\nconfig=/a b/c.yaml\nhealth-sources=pci\nresume=yes\n")
    assert run_slurm_check(tmp_path, settings) == ("--config /a b/c.yaml --source pci\n", "")


@pytest.mark.parametrize("line", ["  config = /c  ", 'config="/c"', "config='/c' # ours", "CONFIG=/c", "config: /c"])
def test_the_settings_of_slurm_check_as_people_type_them(tmp_path, written, line):
    settings = written(f"path={tmp_path}\n{line}\nHealth_Sources=all\nresume=True")
    assert run_slurm_check(tmp_path, settings) == ("--config /c\n", "")


@pytest.mark.parametrize("text, line, cause", [
    ("label:\n  rack: a\n  expect-gpus: 8\n", 3, "expect-gpus is a key of the config file"),
    ("labels:\n  rack: a\n  fail_on:\n  - nvlink_down\n", 3, "fail_on is a key"),
    ("label:\n- rack: a\n  timeout: 30\n", 3, "timeout is a key"),
    ("header:\n  X-Site: a\n  gzip: true\n", 3, "gzip is a key"),
    ("label: {rack:b12}\n", 1, "space after the colon"), ("label: {rack: a, b}\n", 1, "'b' has no value"),
    ("label:\n  rack=a\n  row=b\n", 1, "joins these lines")])
def test_a_slip_in_the_config_is_no_label(node, written, text, line, cause):
    message = complaint(node.run("--config", written(text, "c.yaml")), 2)
    assert f"c.yaml:{line}: " in message and cause in message


def test_a_label_may_be_named_like_a_key(node, written):
    config = written("label:\n  source: leased\n  'timeout': 30\nheader:\n  accept: application/json\n")
    assert json.loads(node.run("--json", "--config", config).stdout)["labels"] == {"source": "leased", "timeout": "30"}


@pytest.mark.parametrize("condition, picked", [
    ("gpus.driver.version<=570", "n[2-3]"), ("gpus.driver.version>570", "n1"), ("gpus.driver.version=570", "n2"),
    ("gpus.driver.version=57", "n3"), ("gpus.driver.version!=570", "n[1,3]"), ("gpus.driver.version<570", "n3"),
    ("gpus.compute_capability>=9", "n[1-2]"), ("gpus.compute_capability=8", "n3"), ("gpus.pci.device_id=0x20B0", "n3"),
    ("labels.rack=c1,d1", "n[2-3]"), ("labels.rack!=c1, d1", "n1"), ("gpus.model=*h100*", "n[1-3]"),
    ("gpus.driver.version=580.178.4", "n1"),
    ("gpus.id=0000:3A:00.0", "n[1-3]"), ("collected_at<=2026-03-01", "n3"), ("collected_at=2026-03-01", "n3")])
def test_where_understands(fleet, condition, picked):
    assert fleet("--format", "hostlist", "--where", condition).stdout == picked + "\n"


@pytest.mark.parametrize("condition, cause", [
    ("gpus.driver.version<R570", "start with a digit"), ("gpus.driver.version=570.x", "such as 570"),
    ("gpus.driver.cuda_version>=12,8", "12.8"), ("gpus.compute_capability>=sm_90", "such as 9.0"),
    ("gpus.compute_capability>=90", "such as 9.0"), ("gpus.pci.device_id!=10de:2330", "four hexadecimal digits"),
    ("gpus.driver.version!=570-580", "one version"), ("gpus.driver.version!=570+", "one version"),
    ("gpus.id!=3a:00.0", "PCI address"), ("host.bios_date<03/01/2024", "2026-03-01"),
    ("gpus.architecture>=Hopper", "no order"), ("gpus.state<ready", "no order")])
def test_where_refuses(fleet, condition, cause):
    assert cause in complaint(fleet("--where", condition), 2)


@pytest.mark.parametrize("rule, holds", [
    ("gpus.pci.device_id: {not: 0x2330}", False), ("gpus.pci.device_id: 0x2330", True),
    ('gpus.vbios_version: {not: "1.2, 96.00.DA.00.0C"}', False), ('labels.rack: {not: "a1, b12"}', False),
    ("gpus.driver.version: {not: 580}", False), ("gpus.driver.version: {min: 580.100, max: 580}", True)])
def test_a_rule_understands(judge, rule, holds):
    assert codes(judge(saved(), baseline(profile(rule)))) == ([] if holds else [MISMATCH])


def test_a_rule_refuses_two_versions_in_one(gpuinv, written):
    path = written(baseline(profile('gpus.driver.version: {not: "575.51.03, 580.178.04"}')))
    assert "one version" in complaint(gpuinv("baseline", "--validate", path), 2)


@pytest.mark.parametrize("name, expected, missing", [
    ("n1", "N[1-2]", ["N2"]), ("n1", "n[9-10].a.org,N1.A.org", ["n9.a.org", "n10.a.org"]), ("N1.a.org", "n1", []),
    ("n1.a.org", "n1.b.org", ["n1.b.org"]), ("n1", "n1.a.org,n1.b.org", ["n1.a.org", "n1.b.org"])])
def test_expected_nodes_in_any_case_and_with_a_domain(fleet, name, expected, missing):
    assert json.loads(fleet("--json", "--expect-nodes", expected,
                            nodes=[saved(name)]).stdout)["missing_nodes"] == missing


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("changes", [{}, {"host.serial": None}])
def test_a_document_from_the_future_hides_nothing(fleet, order, changes):
    lost = saved("n1", {"findings": [{"code": "gpu_lost", "severity": "error", "message": ""}], "gpus.0.state": "lost"})
    result = fleet("--strict", nodes=[saved("n1", changes, age_hours=-8760), lost][::order])
    assert result.returncode == 1 and "Failing (1): n1" in result.stdout
    assert "a document of n1 is left out, because it is dated" in result.stderr


def test_a_node_with_only_such_documents_is_not_passed(fleet):
    assert fleet("--strict", nodes=[saved("n1", age_hours=-8760)]).returncode == 4


def test_diff_of_folders_leaves_it_out_too(gpuinv, tmp_path):
    for path, document in (("a/1", saved()), ("b/1", saved(age_hours=-8760)),
                           ("b/2", saved(changes={"labels.rack": "z9"}))):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(json.dumps(document))
    result = gpuinv("diff", tmp_path / "a", tmp_path / "b")
    assert "z9" in result.stdout and "b/1: a document of gpu001 is left out" in result.stderr


def test_the_error_of_an_ansible_fact_is_shown(fleet):
    fact = subprocess.run(["sh", TESTS.parent / "contrib/ansible/gpuinv.fact"], capture_output=True,
                          env={"GPUINV_FACT_TIMEOUT": "soon"}).stdout
    wrapped = {"ansible_facts": {"ansible_local": {"gpuinv": json.loads(fact)}}}
    for nodes in [wrapped], [saved(), wrapped]:
        result = fleet(nodes=nodes)
        assert result.returncode == 2 and "fact holds an error: GPUINV_FACT_TIMEOUT is not" in result.stderr


def redacted(gpuinv, document, *words):
    return checked(gpuinv("--from", "-", "--json", "--redact", *words, input=json.dumps(document)).stdout)


def test_redact_replaces_the_folders_of_a_site(gpuinv, collected):
    document = collected("h100", brief=False)
    library = "/home/Alice Smith/n7/cuda-12.8/lib64/libcuda.so.1"
    document["sources"]["cuda"]["errors"] = [{"kind": "error", "scope": "source", "library": library, "message":
                                              f"{library}: needs /scratch/bob/libx.so and /dev/nvidia0."}]
    error, = redacted(gpuinv, document)["sources"]["cuda"]["errors"]
    assert [word for word in ("Alice", "Smith", "n7", "bob") if word in json.dumps(error)] == []
    assert error["library"].endswith("/cuda-12.8/lib64/libcuda.so.1") and error["library"] in error["message"]
    assert "/dev/nvidia0" in error["message"]


def test_redact_replaces_the_words_of_a_baseline(gpuinv, written):
    rules = "host.id: {one_of: [vault1, vault2]}, labels.rack: moonshot, summary.gpu_count: 9"
    document = redacted(gpuinv, saved("n7"), "--baseline", written(baseline(profile(rules, name="acme"))))
    findings = json.dumps(document["findings"])
    assert [word for word in ("vault", "moonshot", "acme", "n7", "b12") if word in findings] == []
    assert "acme" not in json.dumps(document)
    assert ("summary.gpu_count", "8") in [(each.get("path"), each.get("actual")) for each in document["findings"]]
