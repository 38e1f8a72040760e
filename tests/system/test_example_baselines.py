"""Each baseline in contrib/baselines is valid, passes its kind of node, and fails one that is wrong."""
import json

import jsonschema
import pytest
import yaml

from machine import TESTS

EXAMPLES = TESTS.parent / "contrib" / "baselines"
# The machine, its options, and a change that only the baseline objects to.
NODES = {
    "bulletin": ("hgx-h100", [], {"driver_version": "570.86.15"}, "gpus.driver.version"),
    "hgx-h100": ("hgx-h100-with-nics", [], {"driver_version": "570.86.15"}, "gpus.driver.version"),
    "mi300x": ("mi300x", [], {"each": {"pci": {"current_memory_partition": "NPS4"}}}, "gpus.settings.memory_partition"),
    "pcie-server": ("bridged-h100-pcie", ["--label", "pool=pcie"], {"each": {"nvlinks": {"down": list(range(18))}}},
                    "gpus.links"),
}


@pytest.mark.parametrize("file", sorted(EXAMPLES.iterdir()), ids=lambda file: file.stem)
def test_example(machine, file):
    schema = json.loads((TESTS.parent / "schema/baseline-1.schema.json").read_text())
    jsonschema.validate(yaml.safe_load(file.read_text()), schema)
    name, options, change, path = NODES[file.stem]

    def findings(**changes):
        return json.loads(machine(name, **changes).run("check", "--json", "--baseline", file, *options).stdout)

    assert findings() == {"verdict": "pass", "passed": True, "findings": []}
    assert {(item["code"], item["path"]) for item in findings(**change)["findings"]} == {("baseline_mismatch", path)}
