"""A baseline's min and max order versions as GNU sort -V does."""
import json
import random
import re
import subprocess

import pytest

import documents
from baselines import baseline, profile
from needs import need, need_tool

pytest_plugins = ["baselines"]
KNOWN = ["570.86.15", "570.124.06", "570.124", "5.36_0ACUM018", "5.36_0ACUM9", "5.14.0-427.el9.x86_64", "1.0~rc1",
         "1.0", "1.0a", "1.0.a", "U54 v1.40", "99999999999999999999998", "99999999999999999999999"]
PARTS = [*"..........--_~+", "0", "00", "1", "01", "2", "9", "10", "06", "124", "a", "b", "Z", "rc", ".el8", ".x86"]


def sorted_versions(chance):
    """Of versions that differ only by leading zeros, there is one."""
    sort = need_tool("sort")
    need("GNU" in subprocess.run([sort, "--version"], capture_output=True, text=True).stdout, "GNU sort")
    made = [chance.choice("15v") + "".join(chance.choices(PARTS, k=chance.randrange(7))) for _ in range(800)]
    distinct = {re.sub(r"(?<!\d)0+", "", version): version for version in made + KNOWN}
    return subprocess.run([sort, "-V"], input="\n".join(distinct.values()), capture_output=True, text=True, check=True,
                          env={"LC_ALL": "C"}).stdout.splitlines()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("word, wording, sign", [("min", "at least", 1), ("max", "at most", -1)])
def test_the_order_is_that_of_sort(collected, judge, seed, word, wording, sign):
    chance = random.Random(seed)
    versions = sorted_versions(chance)
    places = range(len(versions))
    bounds = [sorted({*places[max(own - 1, 0):own + 2], chance.choice(places)}) for own in places]
    rules = {f"labels.v{own}": [{word: versions[other]} for other in bounds[own]] for own in places}
    document = collected("cpu-only", {"labels": {f"v{own}": versions[own] for own in places}})
    findings = judge(document, baseline(profile(json.dumps(rules)[1:-1])))
    assert {(each["actual"], each["expected"]) for each in findings} == {
        (versions[own], f"{wording} {versions[other]}") for own in places for other in bounds[own]
        if (other - own) * sign > 0}


def test_leading_zeros_do_not_count(collected, judge):
    document = collected("cpu-only", {"labels": {"v": "570.124.06"}})
    assert judge(document, baseline(profile("labels.v: {min: 570.124.6, max: 570.0124.006}"))) == []


def test_fleet_lists_versions_in_the_order_that_where_uses(gpuinv):
    versions = ["96.00.74.00.01", "96.00.99.00.01", "96.00.9F.00.01", "96.00.DA.00.01"]
    nodes = "\n".join(json.dumps(documents.node(f"n{index}", {"gpus.*.vbios_version": version}))
                      for index, version in enumerate(reversed(versions)))
    listed = json.loads(gpuinv("fleet", "-", "--json", input=nodes).stdout)["versions"]["vbios"]
    assert [entry["version"] for entry in listed] == versions
