"""The schema types every value, the tables are whole, and YAML loads to the same tree."""
import json
import struct

import jsonschema
import pytest
import ruamel.yaml
import yaml

from drivers import CUDA_CODES, QUERIES
from validate import SCHEMA, checked

WANTED = {name: row for name, row in QUERIES.items()
          if row["c_type"].removesuffix("[]") not in ("?", "cl_device_id", "cl_platform_id")
          and "REFERENCE_COUNT" not in name}
STRUCTS = {"cl_name_version[]": {"names": [["a", 1 << 22]]}, "const char*[]": {"hex": "00" * 16},
           "cl_uchar[CL_UUID_SIZE]": {"hex": "ab" * 16}, "cl_uchar[CL_LUID_SIZE]": {"hex": "cd" * 8},
           "cl_device_pci_bus_info_khr": {"pack": "4I", "values": [0, 1, 2, 3]},
           "cl_device_topology_amd": {"pack": "I17x3B", "values": [1, 1, 2, 3]},
           "cl_device_integer_dot_product_acceleration_properties": {"pack": "6I", "values": [1, 0, 1, 0, 0, 1]},
           "cl_queue_family_properties_intel[]": {"hex": struct.pack("<QQI64s4x", 2, 1, 4, b"ccs").hex() * 2}}


def answers(scope, version, extensions):
    values = {name: STRUCTS.get(row["c_type"], "a b" if row["c_type"] == "char[]" else
                                [1, 2] if row["c_type"].endswith("[]") else 1)
              for name, row in WANTED.items() if row["scope"] == scope}
    return {**values, f"CL_{scope.upper()}_VERSION": f"OpenCL {version}",
            f"CL_{scope.upper()}_EXTENSIONS": " ".join(["cl_khr_icd", *extensions])}


def all_answering(machine, version, extensions):
    """A driver that answers every query, whether or not it may be asked."""
    node = machine("cpu-only", icds={"all": answers("platform", version, extensions)},
                   devices={"soc": {"opencl": {"all": answers("device", version, extensions)}}})
    return checked(node.run("--json").stdout)


def attributes_of(document):
    platform = document["sources"]["opencl"]["platforms"][0]
    return {**platform["attributes"], **platform["devices"][0]["attributes"]}


EXTENSIONS = sorted({name for row in WANTED.values() for name in row["extensions"].split(",")} - {"-"})


@pytest.mark.parametrize("version, extensions", [("1.0", []), ("1.2", []), ("2.1", []), ("3.0", []), ("3.1", []),
                                                 ("1.1", EXTENSIONS[::2]), ("1.1", EXTENSIONS[1::2]),
                                                 ("3.1", EXTENSIONS)])
def test_exactly_the_queries_inside_their_gate_are_asked(machine, version, extensions):
    expected = {row["key"] for row in WANTED.values()
                if "-" != row["since"] <= version or {"cl_khr_icd", *extensions} & set(row["extensions"].split(","))}
    document = all_answering(machine, version, extensions)
    assert set(attributes_of(document)) == expected
    assert document["sources"]["opencl"]["errors"] == []


def test_structs_are_decoded(machine):
    found = attributes_of(all_answering(machine, "3.1", EXTENSIONS))
    assert found["CL_DEVICE_SPIRV_EXTENSIONS_KHR"] == ["SPV_first", "SPV_second"]
    assert found["CL_DEVICE_LUID_KHR"] == "cd" * 8
    assert found["CL_DEVICE_ILS_WITH_VERSION"] == [{"name": "a", "raw": 1 << 22, "version": "1.0.0"}]
    assert list(found["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR"].values()) == [
        True, False, True, False, False, True]
    assert found["CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"][1] == {
        "properties": {"raw": 2, "flags": ["CL_QUEUE_PROFILING_ENABLE"]}, "count": 4, "name": "ccs",
        "capabilities": {"raw": 1, "flags": ["CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL"]}}


def test_every_name_and_alias_is_known(gpuinv):
    listed = json.loads(gpuinv("attributes", "--json").stdout)["attributes"]
    known = {item.get(key) for item in listed for key in ("name", "alias")}
    assert {name for name in known if name and name.startswith("CL_")} == set(WANTED)
    assert {name for name in known if name and name.startswith("CU_")} == {
        f"CU_DEVICE_ATTRIBUTE_{name}" for name in CUDA_CODES}


def places(value, path=()):
    yield path, value
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []:
        yield from places(item, (*path, key))


def alone(path, value):
    for key in reversed(path):
        value = [value] if isinstance(key, int) else {key: value}
    return value


@pytest.mark.plain
@pytest.mark.slow
def test_any_value_of_the_wrong_type_fails_validation(machine):
    published = json.loads(SCHEMA.read_text())
    jsonschema.Draft202012Validator.check_schema(published)
    validator = jsonschema.Draft202012Validator(published)
    documents = [all_answering(machine, "3.1", EXTENSIONS)] + [
        checked(machine(name).run("--json", "--label", "a=b").stdout)
        for name in ("handle-lost", "mig", "gb200", "mi300x-cpx", "memory-faults", "virtual-function-on-its-host")]
    samples = {tuple(0 if isinstance(key, int) else key for key in path): value
               for document in documents for path, value in places(document)}
    assert len(samples) > 900
    for path, right in samples.items():
        for wrong in ("1", 1, 1.5, True, None, [], {}):
            # Only the path to the value is kept, which is quick; so keys are missing, and only types count.
            failed = [tuple(error.absolute_path) for error in validator.iter_errors(alone(path, wrong))
                      if error.validator == "type"]
            assert failed == ([] if type(wrong) is type(right) else [path]), (path, wrong)


def test_every_key_is_described():
    described = [schema for path, schema in places(json.loads(SCHEMA.read_text())) if path[-2:-1] == ("properties",)
                 and isinstance(schema, dict) and path[-3:-2] != ("properties",)]
    assert len(described) > 900
    assert all(schema["description"] and schema["type"] and schema["x-native-type"] for schema in described)


AMBIGUOUS = ["no", "y", "~", "null", "<<", "1e3", "0324017045603", "580.10", "0000:17:00.0", "2026-12-25", "a: b #c",
             "*x", "'", "\\", "\u0085x\u2028y\ufeff\ufffe\u202e\U0001f600", "x" * 300 + " y"]


@pytest.mark.parametrize("name", ["h100", "mi300x", "hostile-strings", "large-integers", "cuda-fails-alone"])
def test_yaml_loads_to_the_same_values_in_1_1_and_1_2(machine, name):
    node = machine(name)
    labels = [f"--label={text}={text}" for text in AMBIGUOUS]
    expected = checked(node.run("--json", *labels).stdout)
    assert expected["labels"] == {text: text for text in AMBIGUOUS}
    text = node.run("--yaml", *labels).stdout
    for loaded in (yaml.load(text, yaml.SafeLoader), ruamel.yaml.YAML(typ="safe", pure=True).load(text)):
        assert json.dumps({**loaded, "collected_at": ""}) == json.dumps({**expected, "collected_at": ""})
