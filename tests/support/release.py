"""Earlier releases: their schemas, and the program 1.0.0 as "make test-compatibility" builds it."""
import functools
import gzip
import json
import os
from pathlib import Path

from machine import BUILD, TESTS
from needs import need
from paths import SCHEMA
from validate import remembering

FOLDER = Path(os.environ.get("RELEASE", BUILD / "release-1.0.0"))


def program():
    need((FOLDER / "build/gpuinv").exists(), "release 1.0.0, which make test-compatibility builds from git's history")
    return FOLDER / "build/gpuinv"


@functools.cache
def validators():
    """For the schema of each earlier release, by its version, unless it is today's."""
    texts = {path.parent.name: gzip.decompress(path.read_bytes())
             for path in TESTS.glob("compatibility/*/gpuinv-1.schema.json.gz")}
    return {version: remembering(json.loads(text)) for version, text in texts.items() if text != SCHEMA.read_bytes()}


def declared(value, schema):
    """The value without the keys that the schema does not declare."""
    if isinstance(value, dict) and "properties" in schema:
        known = schema["properties"]
        kept = {key: declared(item, known[key]) for key, item in value.items() if key in known}
        return {key: item for key, item in kept.items() if item != {} or value[key] == {}}
    if isinstance(value, list) and "items" in schema:
        return [declared(item, schema["items"]) for item in value]
    return value
