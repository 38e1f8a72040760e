"""A healthy machine passes the baseline drafted from it, and one change to a pinned value fails just that rule."""
import copy
import json
import random

import pytest
import yaml

from baselines import DRIFT, MISMATCH, STATUSES
from machine import cases

pytest_plugins = ["baselines"]
SPREAD = ["cpu-only", "h100", "hgx-h100-with-nics", "hgx-b200-nics", "mi300x-in-full", "mi300x-cpx", "eight-gaudis",
          "arc", "jetson", "mig", "geforce-and-radeon", "integrated-beside-discrete", "no-driver", "handle-lost",
          "one-odd-vbios", "nvlinks-down", "hostile-strings", "nic-files-hang", "nic-files-vanish",
          "two-ports-on-one-function"]
OTHERS = [pytest.param(name, marks=[pytest.mark.slow, pytest.mark.plain]) for name in cases() if name not in SPREAD]


def places(tree, path):
    """Each mapping and key at the end of a path through lists."""
    if isinstance(tree, list):
        return [place for item in tree for place in places(item, path)]
    key, _, rest = path.partition(".")
    return [] if key not in tree else places(tree[key], rest) if rest else [(tree, key)]


def counted_part(document):
    """Shares its values with the document, but has no integrated GPU beside others."""
    others = [gpu for gpu in document["gpus"] if gpu["kind"] != "integrated"]
    return {**document, "gpus": others or document["gpus"]}


def bounds(count):
    return (min(count["one_of"]), max(count["one_of"])) if isinstance(count, dict) else (count, count)


def other_value(value, test, chance):
    if isinstance(test, dict) and "min" in test:
        least = test["min"]
        if isinstance(value, int):
            return (int(least.removesuffix(" GiB")) << 30) - chance.choice([1, 1 << 20])
        return least + "~rc1" if least[0] in "0123456789" and chance.random() < 0.5 else "0~"
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        allowed = test["one_of"] if isinstance(test, dict) else [test]
        return max(allowed) + chance.choice([1, 1000]) if max(allowed) < 1 << 63 else min(allowed) - 1
    return chance.choice([value + "0", "x" + value, "other"])


def break_value(document, path, test, chance):
    parent, key = chance.choice(places(counted_part(document), path))
    parent[key] = other_value(parent[key], test, chance)


def break_links(document, test, chance):
    gpu = chance.choice([gpu for gpu in counted_part(document)["gpus"] if gpu["links"]
                         and not gpu.get("settings", {}).get("mig")])
    least, most = bounds(test["count"])
    active = chance.choice([count for count in (least - 1, most + 1) if count >= 0])
    gpu["links"] = [{**gpu["links"][0], "index": index, "active": index < active} for index in range(most + 1)]


def pick_nic(document, test, chance):
    return chance.choice([nic for nic in document["nics"] if all(
        value in [parent[key] for parent, key in places(nic, path)] for path, value in test["where"].items())])


def break_nic_count(document, test, chance):
    nic = pick_nic(document, test, chance)
    if "board_id" in test["where"]:
        nic["board_id"] = "other"
    for port in nic["ports"]:
        if "rate_mbps" in port and port["rate_mbps"] == test["where"].get("ports.rate_mbps"):
            port["rate_mbps"] += 1


def changes(document, rules, chance):
    """For each rule: a document that breaks it, and the code, path and a part of `expected` of the finding."""
    for path, tests in rules.items():
        for test in tests if isinstance(tests, list) else [tests]:
            changed = copy.deepcopy(document)
            words = test if isinstance(test, dict) else {}
            part = ""
            if path == "nics":
                break_nic_count(changed, test, chance)
                part = f" is {list(test['where'].values())[-1]}"
            elif path in ("gpus.links", "gpus"):
                break_links(changed, words.pop("expect", {"links": test})["links"], chance)
                path = "gpus.links"
            elif "where" in words:
                changed["host"][path.removeprefix("host.")].remove(part := test["where"])
            elif words.get("one_of") == [False, True]:
                continue
            else:
                break_value(changed, path, test, chance)
            yield changed, DRIFT if words.get("severity") == "warning" else MISMATCH, path, part
            for inner, wanted in words.get("expect", {}).items():
                changed = copy.deepcopy(document)
                nic = pick_nic(changed, test, chance)
                nic[inner] = other_value(nic[inner], wanted, chance)
                yield changed, MISMATCH, f"{path}.{inner}", ""


@pytest.mark.parametrize("name", SPREAD + OTHERS)
def test_a_machine_passes_its_baseline_and_each_change_fails_its_rule(name, gpuinv, collected, judge):
    document = collected(name, brief=False)
    result = gpuinv("baseline", "-", input=json.dumps(document))
    text, verdict = result.stdout, document["summary"]["verdict"]
    assert (result.returncode, bool(text)) == (STATUSES[verdict], verdict == "pass")
    if not text:
        return
    assert judge(document, text) == []
    only, = yaml.safe_load(text)["profiles"]
    for changed, code, path, part in changes(document, only["expect"], random.Random(name)):
        # A GPU in MIG mode shows no links.
        findings = [each for each in judge(changed, text)
                    if (path, each["path"]) != ("gpus.settings.mig", "gpus.links")]
        assert [(each["code"], each["profile"], each["path"]) for each in findings] == [(code, only["name"], path)]
        assert findings[0]["expected"].endswith(part) and "actual" in findings[0]


def test_the_baseline_pins_what_an_operator_would(collected, draft):
    only, = yaml.safe_load(draft(collected()))["profiles"]
    assert only["match"] == {"host.product": "Simulated HGX H100"}
    assert set(only["expect"]) >= {
        "summary.gpu_count", "gpus.model", "gpus.memory_bytes", "gpus.links", "gpus.driver.version",
        "gpus.vbios_version", "gpus.settings.ecc", "gpus.settings.mig", "host.bios_version", "host.memory_bytes",
        "host.gpudirect_modules", "nics", "gpus.nearest_nics.pcie"}
    assert len(list(changes(collected(), only["expect"], random.Random(0)))) >= 28


def test_a_value_above_a_minimum_passes(collected, draft, judge):
    document = collected()
    assert judge(collected(changes={"gpus.*.driver.version": "1000.1", "host.memory_bytes": 1 << 42}),
                 draft(document)) == []


def test_live_saved_and_brief_give_one_baseline(machine, collected, draft, written):
    node = machine("hgx-h100-with-nics")
    text = node.run("baseline").stdout
    assert text == draft(collected()) == draft(collected(brief=False))
    assert json.loads(node.run("check", "--json", "--baseline", written(text)).stdout) == {
        "verdict": "pass", "passed": True, "findings": []}


def leaves(tree, path=""):
    if isinstance(tree, (dict, list)):
        for key, item in tree.items() if isinstance(tree, dict) else (("", item) for item in tree):
            yield from leaves(item, f"{path}.{key}".strip("."))
    else:
        yield path, tree


def pin_everything(document):
    """A profile for each value of the hardware. Which sources saw it is the evidence itself."""
    values = {}
    counted = counted_part(document)
    for path, value in leaves({key: counted.get(key, []) for key in ("host", "summary", "gpus", "nics")}):
        if path not in ("gpus.seen_by", "summary.verdict", "summary.passed"):
            values.setdefault(path, {})[value] = None
    return [{"name": path, "expect": {path: {"one_of": list(each)}}} for path, each in values.items()]


@pytest.mark.parametrize("name", ["h100", "hgx-h100-with-nics", "mi300x-in-full", "mi300x-cpx", "eight-gaudis", "arc",
                                  "mig", "integrated-beside-discrete"])
@pytest.mark.slow
def test_less_evidence_breaks_no_rule(name, machine, written):
    node = machine(name)
    document = json.loads(node.run("--json").stdout)
    rules = yaml.safe_load(node.run("baseline").stdout)
    rules["profiles"] += pin_everything(document)
    path = written(json.dumps(rules))
    sources = [source for source, entry in document["sources"].items() if entry["status"] == "ok"]
    broken = {}
    for some in [sources, *([source] for source in sources), *(set(sources) - {source} for source in sources)]:
        result = node.run("check", "--json", "--baseline", path, "--source", ",".join(some))
        for finding in json.loads(result.stdout)["findings"]:
            if finding["code"] in (MISMATCH, DRIFT):
                broken.setdefault(finding["path"], []).append((finding["actual"], ",".join(some)))
    assert broken == {}
