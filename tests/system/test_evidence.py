"""On every machine all commands give one verdict, and less evidence turns no failure into a pass or the reverse."""
import json
import os
import random
import re

import pytest

from machine import Machine, card, cases, chosen_cases, list_devices, merge, resolved

pytestmark = [pytest.mark.slow, pytest.mark.plain]
SEED = os.environ.get("SEED", "1")
STATUSES = {"pass": 0, "fail": 1, "unverified": 4}
HEALTH_SOURCES = {"nvml", "amdgpu", "intel", "gaudi"}
SOURCES = sorted({"pci", "opencl", "cuda", "nic", "kernel_log", *HEALTH_SOURCES})
HEALTH_QUERY = re.compile("FieldValues|EccError|RemappedRows|RetiredPages|Repair|Unrepairable|Reasons|Licensable|"
                          "Fabric|NvLinkState|MigMode|VirtualizationMode")
DENIED_FILES = ["dev/kmsg", "sys/bus/pci/devices", "sys/class/kfd/kfd/topology/nodes", "proc/driver/nvidia/gpus",
                "proc/cpuinfo", "proc/uptime", "proc/driver/nvidia/params", "dev/nvidiactl"]
NO_PERMISSION, UNKNOWN_ERROR, CUDA_DENIED = 4, 999, 304

# Machines whose verdict may flip without their health source, and why.
EXCEPTIONS = {
    "nouveau": "nouveau is a fault only on a node that has NVML installed, and has no health source of its own",
    "guest-that-hides-its-flag": "the CPU and the firmware both claim bare metal, and only NVML knows better",
}


def without_sources(arguments, left_out):
    """The arguments, with --source narrowed."""
    at = arguments.index("--source") if "--source" in arguments else len(arguments)
    asked = arguments[at + 1].split(",") if arguments[at:] else SOURCES
    kept = [source for source in asked if source not in left_out]
    return [*arguments[:at], *arguments[at + 2:], "--source", ",".join(kept or ["kernel_log"])]


def answering(name, query, code, places):
    """Changes that make this query fail on these devices."""
    described = resolved(name)
    return {group: {place: {"nvml": {query: {"error": code}}} for place in places
                    if described.get(group, {}).get(place) is not None} for group in ("gpus", "devices")}


def losses(name, chance):
    """(what is lost, changes to the machine, sources left out, whether it shows health, whether it is a denial)"""
    described = merge({"host": {"name": "gpu001"}}, resolved(name))
    places = [place for group in ("gpus", "devices") for place, item in described.get(group, {}).items()
              if item is not None]
    of_nvml = {place: device["nvml"] for place, device in zip(places, list_devices(described)) if "nvml" in device}
    yield "the health sources", {}, HEALTH_SOURCES, True, True
    some = set(chance.sample(SOURCES, chance.randint(1, 3)))
    yield f"the sources {some}", {}, some, False, True
    path = chance.choice(DENIED_FILES)
    if "FAKE_EPERM" not in described.get("env", {}):
        yield f"the right to {path}", {"env": {"FAKE_EPERM": path}}, set(), False, True
    if not of_nvml:
        return
    yield chance.choice([
        ("NVML", {"nvml": False}, set(), True, True),
        ("the right to the GPUs", {"nvml": {"nvmlInit_v2": {"error": NO_PERMISSION}},
                                   "cuda": {"cuInit": {"error": CUDA_DENIED}}, "env": {"FAKE_EPERM": "dev/nvidiactl"}},
         set(), True, True)])
    # A query whose answer is not the recorded one is likely to hold the machine's fault, or its excuse.
    usual = card("h100")["nvml"]
    asked = sorted({query for answers in of_nvml.values() for query in answers if HEALTH_QUERY.search(query)})
    telling = [query for query in asked if any(own.get(query) != usual.get(query) for own in of_nvml.values())]
    for query in chance.sample(telling, min(2, len(telling))) or [chance.choice([*asked, "NvLinkState 0"])]:
        code = chance.choice([NO_PERMISSION, UNKNOWN_ERROR])
        hit = chance.choice([list(of_nvml), [chance.choice(list(of_nvml))]])
        yield f"{query} on {hit}", answering(name, query, code, hit), set(), True, code == NO_PERMISSION


def check(node, arguments):
    result = node.run("check", "--json", *(word for word in arguments if word not in ("--strict", "--brief")))
    answer = json.loads(result.stdout)
    assert result.returncode == STATUSES[answer["verdict"]]
    return answer


@pytest.mark.parametrize("name", chosen_cases())
def test_machine(name, tmp_path, gpuinv):
    arguments = cases()[name].get("args", [])
    node = Machine(cases()[name], tmp_path)
    strict = node.run("--json", "--strict", *arguments)
    verdict = json.loads(strict.stdout)["summary"]["verdict"]

    def saved(*words):
        return gpuinv(*words, input=strict.stdout)

    assert check(node, arguments)["verdict"] == verdict
    assert {strict.returncode, saved("check", "--from", "-").returncode, saved("--strict", "--from", "-").returncode,
            saved("fleet", "--strict", "-").returncode} == {STATUSES[verdict]}
    metrics, labels = (saved("--from", "-", "--format", form).stdout for form in ("prometheus", "nfd"))
    assert re.findall(r'(?m)^gpuinv_verdict\{.*verdict="(\w+)".*\} 1$', metrics) == [verdict]
    assert re.findall(r"(?m)/verdict=(\w+)$", labels) == [verdict]
    assert re.findall(r"(?m)^gpuinv_passed\S* (\d)$", metrics) == {"pass": ["1"], "fail": ["0"]}.get(verdict, [])
    assert re.findall(r"(?m)/passed=(\w+)$", labels) == {"pass": ["true"], "fail": ["false"]}.get(verdict, [])

    for what, changes, left_out, shows_health, is_denial in losses(name, random.Random(SEED + name)):
        must_not_pass = verdict == "fail" and shows_health and name not in EXCEPTIONS
        must_not_fail = verdict != "fail" and is_denial and name not in EXCEPTIONS
        if must_not_pass or must_not_fail:
            poorer = check(Machine({"like": name, **changes}, tmp_path), without_sources(arguments, left_out))
            assert poorer["verdict"] != ("pass" if must_not_pass else "fail"), (what, poorer["findings"][:1])
