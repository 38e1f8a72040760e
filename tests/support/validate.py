"""Checks documents with an independent JSON Schema validator, and allows no undeclared key.

    validate.py FILE...
"""
import functools
import json
import sys
from pathlib import Path

import jsonschema

SCHEMA = Path(__file__).resolve().parents[2] / "schema" / "gpuinv-1.schema.json"


def refuse(text):
    raise ValueError(f"not allowed in a document: {text}")


def unique(pairs):
    return dict(pairs) if len(dict(pairs)) == len(pairs) else refuse("a repeated key")


def parse(text):
    """Stricter than json.loads: no repeated keys, fractions or exponents."""
    return json.loads(text, object_pairs_hook=unique, parse_float=refuse, parse_constant=refuse)


@functools.cache
def validator():
    def close(schema):
        return {**schema, "additionalProperties": False} if "properties" in schema else schema
    return jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text(), object_hook=close))


def checked(text):
    """The document in the text, which must be valid."""
    document = parse(text)
    validator().validate(document)
    return document


if __name__ == "__main__":
    for name in sys.argv[1:]:
        checked(Path(name).read_bytes().decode())
