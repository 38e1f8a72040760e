"""What gpuinv says of saved documents, word for word. The clock stands still.

After a change that is meant, "make transcripts" rewrites the .txt files here. Read their diff before you commit it.
"""
import json
import os
import re
import shlex
from pathlib import Path

import pytest

import archives
import oddities
from machine import BUILD

HERE = Path(__file__).parent
FLEET = "fleet fleet cut.json --expect-nodes 'gpu[1-19],card[1-7],twin1'"
COMMANDS = {
    "fleet": [
        FLEET, f"{FLEET} --json", f"{FLEET} --baseline baseline.yaml --where labels.rack=a",
        f"{FLEET} --baseline baseline.yaml --node 'gpu[3-4],gpu19' --json",
        "fleet same", "fleet fleet --where host.id=nobody",
        "fleet fleet --node gpu1,gpu7,gpu14,card8 --group-by labels.rack,gpus.model",
        "fleet fleet --node 'gpu[6-7],login' --group-by gpus.state --json",
        "fleet fleet --format ansible --where labels.rack=a", "fleet fleet --format slurm",
        "fleet short --format slurm",
        "fleet fleet --find moved", "fleet fleet --find moved --json", "fleet fleet --find nothing",
        "fleet fleet --format csv --rows node --node gpu4,gpu14,card6",
        "fleet fleet --format csv --rows node --node 'card[6-7]' --columns node_id,gpus.model,gpus.minor_number",
        "fleet fleet --format csv --rows nic --where findings.code=nic_degraded",
        "fleet fleet --format csv --rows nic --where nics.ports.state=init --columns node_id,nics.id,gpus.state",
        "fleet fleet --format csv --rows nic --find NIC-0 --columns node_id,nics.interfaces",
        "fleet fleet --format csv --where findings.code=thermal_slowdown,gpu_missing --columns node_id,gpus.id",
        *[f"fleet fleet --format hostlist --where '{condition}'" for condition in (
            "findings.code!=ecc_uncorrectable", "findings.code=health_unverified", "findings.severity=error",
            "findings.code=baseline_drift", "findings.code=baseline_drift,gpu_missing",
            "findings.code=gpu_missing,gpu_lsot", "gpus.state!=ready, no_driver", "summary.verdict=fail,unverified",
            "gpus.model=*L4*", "gpus.model=Intel*", "gpus.state=unknown", "gpus.usable=true",
            "gpus.driver.version<570.86.15", "gpus.driver.version<=570.86.15", "gpus.driver.version>570.86.15",
            "host.bios_version>=2.4.4", "labels.rack!=*", "labels.nothing=1", "gpus.attributes.extensions=cl_khr_fp64",
            "rack=a", "gpus.pci=1", "labels=a", "complete>true", "host.id<a*", "host.id!a", "host.id=<a", "host.id= ")],
        "fleet fleet --format hostlist --where 'labels.rack=a,c' --where 'findings.code=ecc_*'",
        "fleet fleet --format hostlist --where 'gpus.state>a,b'", "fleet fleet --where gpus.nothing=1",
        "fleet same --group-by node_id",
        "fleet same --group-by host.id,host.os,gpus.model,gpus.state", "fleet same --group-by gpus.attributes.name",
        "fleet same --format csv --columns gpus.attributes.name", "fleet mixtures",
        "fleet fleet --node card7 --where gpus.model=*L4 --format csv --columns gpus.id",
        "fleet archive --at 2026-06-25 --format csv --rows node --columns node_id,findings",
    ],
    "history": [
        "history archive", "history archive --since 7d", "history archive --node 'swap1,blind[1-2],gone1' --json",
        "history archive --find wanderer", "history archive --find wanderer --since 6d --json",
        "history archive --find new-nic", "history archive --find gone1-card7", "history archive --node new1",
        "history archive --where gpus.state=lost", "history archive --where gpus.model=*PCIe",
        "history fleet --node card7 --where gpus.model=Intel*", "history archive --find only-serial",
        "history archive --summary", "history archive --summary --since 5d", "history same --summary",
        "history archive --summary --node roll1", "history archive --summary --node swap2 --since 132h --format csv",
        "history archive --summary --node gone1 --since 3d --format csv",
        "diff old new", "diff old new --json", "diff new old", "diff same same", "diff same unseen", "diff same old",
    ],
    "report": [
        f"{FLEET} --format html", f"{FLEET} --baseline baseline.yaml --where labels.rack=a --stale 71h --format html",
        "fleet fleet --baseline baseline.yaml --node gpu9,card8 --format html",
        "fleet archive --where host.id!=roll* --format html", "fleet mixtures --format html",
        "fleet archive --node 'gone1,new1' --format html",
    ],
}


def compare(name, lines):
    path, text = HERE / f"{name}.txt", "".join(line.rstrip() + "\n" for line in lines)
    if os.environ.get("REWRITE_TRANSCRIPTS"):
        path.write_text(text)
    assert text.splitlines() == path.read_text().splitlines()


def test_checks(gpuinv):
    """Each oddity has the lines of check --verbose that a healthy node lacks."""
    def check(changes):
        said = gpuinv("check", "--verbose", "--from", "-", input=json.dumps(oddities.node("gpu1", changes)))
        assert said.stderr == ""
        return [re.sub("  +", "  ", line) for line in said.stdout.splitlines()]

    healthy = check({})
    lines = list(healthy)
    for name, changes in oddities.ODDITIES.items():
        lines += ["", f"# {name}", *[line for line in check(changes) if line not in healthy]]
    compare("checks", lines)


def unfold(value, path=""):
    """A line for each item of a list of trees, so that a diff shows which one has changed."""
    if isinstance(value, dict) and any(isinstance(item, (dict, list)) for item in value.values()) and "[" not in path:
        return [line for key, item in value.items() for line in unfold(item, f"{path}.{key}")]
    if isinstance(value, list) and value and isinstance(value[0], (dict, list)) and "[" not in path:
        return [line for item in value for line in unfold(item, f"{path}[]")]
    return [f"{path} {json.dumps(value, separators=(',', ':'))}"]


def read_page(page):
    *rows, about = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])
    del about["version"]
    if len(rows) > 2:
        del about["shared"]
        rows = [row[:3] for row in rows]
    plain = page.partition("<pre>")[2].partition("</pre>")[0]
    return {"nodes": rows, **about, "escapes": re.findall(r"&\w+;", plain)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("saved")
    archives.write_all(place)
    return place


@pytest.mark.parametrize("name", COMMANDS)
def test_commands(gpuinv, folder, name):
    clock = {"FAKE_TIME": str(archives.NOW), "LD_PRELOAD": str(BUILD / "fakes" / "system.so")}
    lines = []
    for command in COMMANDS[name]:
        said = gpuinv(*shlex.split(command), env=clock, cwd=folder)
        text = (unfold(read_page(said.stdout)) if name == "report" else
                unfold(json.loads(said.stdout)) if said.stdout.startswith("{") else said.stdout.splitlines())
        lines += [f"$ gpuinv {command}", *text, *said.stderr.splitlines(), f"[exit {said.returncode}]", ""]
    compare(name, lines)
