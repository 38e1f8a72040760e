"""A misspelt key in a test fails it, and so does a wrong value."""
import jsonschema
import pytest
import yaml

import documents
from expectations import USUAL, unmet
from machine import MACHINES
from paths import Misspelt
from validate import checked, validator

GPU = "0000:00:06.0"


@pytest.mark.parametrize("text, typo", [
    ("expect: {gpus.0.seriall: null}", "seriall"),
    ("expect: {gpu.*.id: []}", "gpu"),
    ("expect: {gpus.serial: null}", "serial"),
    ("expect: {gpus.0.pci.lnk.width: null}", "lnk"),
    ("expect: {gpus.0.serial.text: null}", "text"),
    ("expect: {gpus.0.model.#: null}", "#"),
    ("expect: {sources.*.error.*: []}", "error"),
    ("expect: {sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_WRAP_SIZE: null}", "WRAP_SIZE"),
    ("expect: {sources.pci.platforms: null}", "platforms"),
    ("expect: {sources.*.status: {nvlm: absent}}", "nvlm"),
    ("same_fingerprint: h100", "same_fingerprint"),
    ("same_fingerprint_as: h10", "h10"),
    ("host: {hostname: a}", "hostname"),
    ("env: {FAKE_MISING: a}", "FAKE_MISING"),
    ("files: {dev/nvidia0: {do: crash}}", "crash"),
    ("cuda: {cuinit: {error: 1}}", "cuinit"),
    ("cuda: {cuInit: {eror: 1}}", "eror"),
    ("cuda: {cuInit: {do: hang_hard}}", "hang_hard"),
    ("cuda: {lacks: [cuDeviceGetUUID]}", "cuDeviceGetUUID"),
    ("nvml: {nvmlInit: {error: 9}}", "nvmlInit"),
    ("nvml: {lacks: [ModuleId]}", "ModuleId"),
    ("icds: {fake: {clGetPlatformIds: {do: crash}}}", "clGetPlatformIds"),
    ("each: {nvlink: {count: 1}}", "nvlink"),
    ("devices: {'0000:00:60.0': null}", "0000:00:60.0"),
    ("devices: {GPU: {proc: null}}", "proc"),
    ("devices: {GPU: {nvml: {SerialNumber: {error: 3}}}}", "SerialNumber"),
    ("devices: {GPU: {nvml: {TotalEccError 10: [1, 0]}}}", "TotalEccError 10"),
    ("devices: {GPU: {cuda: {WRAP_SIZE: null}}}", "WRAP_SIZE"),
    ("devices: {GPU: {opencl: {nvidia-opencl: {DEVICE_NAME: a}}}}", "DEVICE_NAME"),
    ("devices: {GPU: {pci: {curent_link_width: 8}}}", "curent_link_width"),
    ("devices: {GPU: {card_switch: [{max_width: 8}]}}", "max_width"),
    ("devices: {GPU: {rdma: {firmware: a}}}", "firmware"),
    ("devices: {GPU: {rdma: {ports: {2: {phys: a}}}}}", "phys"),
    ("devices: {GPU: {other_nets: [{sped: 1}]}}", "sped"),
    ("bridges: {'0000:15:01.0': {acs: true}}", "0000:15:01.0"),
    ("each_bridge: {asc: true}", "asc"),
    ("kernel_log: [{line: a}]", "line"),
    ("devices: {GPU: {procfs: {VBIOS: a}}}", "VBIOS"),
    ("devices: {GPU: {kfd: {partition: 8}}}", "partition"),
    ("devices: {GPU: {nvlinks: {count: 0, dwon: [1]}}}", "dwon"),
    ("devices: {GPU: {mig: {0: {uid: a}}}}", "uid"),
])
def test_a_typo_in_a_description_fails(machine, text, typo):
    with pytest.raises(Misspelt, match=f"unknown '\\w*{typo}'"):
        machine("h100", **yaml.safe_load(text.replace("GPU", f"'{GPU}'")))


def repeated_keys(node):
    if isinstance(node, yaml.MappingNode):
        names = [key.value for key, _ in node.value]
        yield from (name for name in set(names) if names.count(name) > 1)
        for _, item in node.value:
            yield from repeated_keys(item)


def test_no_key_hides_an_earlier_one():
    def tree(path):
        return yaml.compose(path.read_text(), yaml.CSafeLoader)
    all_cases = yaml.MappingNode("", [pair for path in MACHINES.glob("*.yaml") for pair in tree(path).value])
    assert [key for node in (all_cases, *map(tree, MACHINES.glob("cards/*.yaml"))) for key in repeated_keys(node)] == []


@pytest.mark.parametrize("path, right, wrong", [
    ("complete", True, [1, False, None]),
    ("host.uuid", None, ["", "~", []]),
    ("gpus.0.model", "~H100", ["~A100", "H100", None]),
    ("gpus.#", 8, [7, "8"]),
    ("gpus.*.module_id", [1, 2, 3, 4, 5, 6, 7, 8], [[8, 7, 6, 5, 4, 3, 2, 1], [], None]),
    ("findings.*.code", [], [None, ["no_driver"]]),
    ("gpus.0.fabric", {"clique_id": 0, "state": "completed"}, [{"state": "completed"}]),
])
def test_a_wrong_value_fails(path, right, wrong):
    document = documents.node()
    assert unmet(document, {path: right}) == []
    assert [value for value in wrong if not unmet(document, {path: value})] == []


def test_sources_that_are_not_named_must_be_absent(machine):
    document = checked(machine("cpu-only").run("--json", "--source", "pci").stdout)
    assert unmet(document, {"sources.*.status": {"pci": "ok", "others": "skipped"}}) == []
    wrong = unmet(document, {"sources.*.status": {"pci": "ok"}})
    assert len(wrong) == len(document["sources"].keys() - {"pci", *USUAL})


@pytest.mark.parametrize("changes", [{"gpus.0.seriall": "1"}, {"gpus.*.settings": {"ec": True}},
                                     {"findings": [{"code": "gpu_lost", "gpu": GPU}]}])
def test_a_saved_document_gets_an_unknown_key_only_on_purpose(changes):
    with pytest.raises(Misspelt):
        documents.node(changes=changes)
    meant = documents.node(changes={path: documents.Unknown(value) for path, value in changes.items()})
    assert meant["gpus"] != documents.node()["gpus"] or meant["findings"]


def test_the_validator_remembers_only_what_passed():
    validator().validate(documents.node())
    for changes in [{"gpus.7.settings.ecc": 1}, {"gpus.7.settings.eec": documents.Unknown(True)}] * 2:
        with pytest.raises(jsonschema.ValidationError):
            validator().validate(documents.node(changes=changes))
