"""Saved documents for tests and benchmarks, made from the frozen one of a simulated 8-GPU node."""
import datetime
import functools
import gzip
import json
import uuid
from pathlib import Path

FROZEN = Path(__file__).resolve().parents[1] / "compatibility" / "1.0.0" / "hgx-h100.json.gz"
H100 = "NVIDIA H100 80GB HBM3"


@functools.cache
def frozen_text():
    return gzip.decompress(FROZEN.read_bytes()).decode()


def frozen():
    return json.loads(frozen_text())


@functools.cache
def brief_text():
    document = frozen()
    for source in document["sources"].values():
        for key in ("devices", "platforms", "procfs"):
            source.pop(key, None)
    return json.dumps(document)


def hours_ago(hours):
    moment = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(hours=hours)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def put(tree, path, value):
    """Sets a dotted path, in which a number is an index and * every item. None removes."""
    key, _, rest = path.partition(".")
    for each in (range(len(tree)) if key == "*" else [int(key) if isinstance(tree, list) else key]):
        if rest:
            put(tree[each], rest, value)
        elif value is None:
            del tree[each]
        else:
            tree[each] = value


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
