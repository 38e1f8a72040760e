"""Saved documents for tests and benchmarks, made from the frozen one of a simulated 8-GPU node."""
import dataclasses
import datetime
import functools
import gzip
import json
import re
import uuid
from pathlib import Path

import paths

FROZEN = Path(__file__).resolve().parents[1] / "compatibility" / "1.0.0" / "hgx-h100.json.gz"
H100 = "NVIDIA H100 80GB HBM3"


@functools.cache
def frozen_text():
    return gzip.decompress(FROZEN.read_bytes()).decode()


def frozen():
    return json.loads(frozen_text())


def make_brief(document):
    for source in document["sources"].values():
        for key in ("devices", "platforms", "procfs"):
            source.pop(key, None)
    return document


@functools.cache
def brief_text():
    return json.dumps(make_brief(frozen()))


def hours_ago(hours):
    moment = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(hours=hours)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclasses.dataclass
class Unknown:
    """A value for put() whose path, or a key inside it, is meant not to be in the schema."""
    value: object


def check_keys(path, value):
    kinds = {part["type"] for part in paths.check(path)}
    # A value of the wrong type is damage that the test intends.
    if isinstance(value, dict) and "object" in kinds and path != "labels":
        for key, item in value.items():
            check_keys(f"{path}.{key}", item)
    elif isinstance(value, list) and "array" in kinds:
        for item in value:
            check_keys(f"{path}.*", item)


def is_from_the_future(document):
    """Whether it is of a later schema than the committed one, and so may hold any key."""
    theirs, ours = (re.search(r"1\.(\d+)\.\d+", str(text))
                    for text in (document.get("schema_version"), paths.schema()["title"]))
    return bool(theirs) and int(theirs[1]) > int(ours[1])


def assign(tree, path, value):
    key, _, rest = path.partition(".")
    for each in (range(len(tree)) if key == "*" else [int(key) if isinstance(tree, list) else key]):
        if rest:
            assign(tree[each], rest, value)
        elif value is None:
            del tree[each]
        else:
            tree[each] = value


def put(document, path, value):
    """Sets a dotted path of the schema, in which a number is an index and * every item. None removes."""
    if isinstance(value, Unknown):
        value = value.value
    elif not is_from_the_future(document):
        check_keys(path, value)
    assign(document, path, value)


def node(name="gpu001", changes=None, age_hours=0):
    """A brief document with cards of its own, and with changes by path."""
    document = json.loads(brief_text())
    document["collected_at"] = hours_ago(age_hours)
    document["host"].update(id=name, hostname=name, serial=f"SIM-{name}")
    for gpu in document["gpus"]:
        own = uuid.uuid5(uuid.NAMESPACE_OID, name + gpu["id"])
        gpu.update(uuid=f"GPU-{own}", serial=f"165{own.int % 10**10:010}")
    for path, value in (changes or {}).items():
        put(document, path, value)
    return document


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path
