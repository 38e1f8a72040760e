"""The rules of docs/contributing.md that the compiler cannot enforce."""
import graphlib
import re
from collections import Counter

import pytest

from machine import TESTS

pytestmark = pytest.mark.plain
SOURCE = TESTS.parent / "src"
FILES = {str(path.relative_to(SOURCE)): path.read_text() for path in SOURCE.rglob("*") if path.is_file()}
ARCHITECTURE = (TESTS.parent / "docs/contributing.md").read_text()


def test_a_folder_includes_only_from_those_before_it():
    order = re.findall(r"(?m)^\| `(\w+)` \|", ARCHITECTURE.split("\n## ")[1])
    assert sorted(order) == sorted(path.name for path in SOURCE.iterdir() if path.is_dir())
    assert [(name, included) for name, text in FILES.items() if "/" in name
            for included in re.findall(r'#include "(\w+)/', text)
            if order.index(included) > order.index(name.split("/")[0])] == []


def test_only_its_folder_names_a_source():
    names = "|".join(re.findall(r"(?m)^LISTED\((\w+)\)", FILES["sources/list.def"]))
    assert "nvml" in names
    named = re.compile(rf'#include "sources/|\b({names})_(walker|source|interpreter)\b|source\w*\([^()]*"({names})"')
    assert [name for name, text in FILES.items() if not name.startswith("sources/") and named.search(text)] == []


def test_no_key_path_is_a_bare_string():
    call = re.compile(r'\b(?:json_(?:get|text|is_true|to_unsigned|count|set|set_path|detach)|cJSON_Add\w+ToObject)'
                      r'\((?:[^(),"]|\((?:[^()]|\([^()]*\))*\))+,\s*"\w[\w.]*"')
    # JSON Schema's own words are no keys of gpuinv's, and a validator checks them.
    assert call.search(FILES["render/schema.c"])
    assert [(name, found) for name, text in FILES.items() if not name.endswith("schema.c")
            for found in call.findall(text)] == []
    assert [name for name, text in FILES.items() if name.endswith(".c")
            and re.search(r'"(gpus|nics|summary|host|findings)\.[a-z]', text)] == []


@pytest.mark.parametrize("use", ["CSV", "METRIC", "NFD", "PEERS"])
def test_no_two_keys_share_a_place(use):
    places = Counter(re.findall(rf"\b{use}\((\d+)", FILES["document/keys.def"]))
    assert places and places == Counter(str(place + 1) for place in range(len(places)))


def test_no_modules_include_each_other_in_a_circle():
    graph = {}
    for name, text in FILES.items():
        module = name.rpartition(".")[0]
        graph.setdefault(module, set()).update(set(re.findall(r'#include "(\S+)\.h"', text)) - {module})
    assert graph["main"] and list(graphlib.TopologicalSorter(graph).static_order())


def test_every_check_can_fire():
    minor = int(re.search(r"SCHEMA_MINOR (\d+)", FILES["base/version.h"])[1])
    assert max(map(int, re.findall(r"AREA_\w+, (\d+),", FILES["checks/list.def"]))) <= minor
    assert max(map(int, re.findall(r"SINCE\((\d+)\)", FILES["document/keys.def"]))) <= minor
