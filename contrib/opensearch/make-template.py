#!/usr/bin/env python3
"""Prints the OpenSearch index template for a schema: make-template.py SCHEMA. "make schema" runs it."""
import json
import re
import sys
from typing import Any

Object = dict[str, Any]

# Lists whose items are searched one by one, so that two conditions can be asked of the same item.
NESTED = ("gpus", "nics", "ports", "findings", "models")


def field(key: str, schema: Object) -> Object:
    schema = schema.get("items", schema)
    if "properties" in schema:
        return {**({"type": "nested"} if key in NESTED else {}), "properties": fields(schema)}
    if schema["type"] == "object":
        return {"type": "flat_object"}
    if schema["type"] == "boolean":
        return {"type": "boolean"}
    if schema["type"] == "integer":
        return {"type": "unsigned_long" if key.endswith("_bytes") else "long"}
    if key.endswith("_at"):
        return {"type": "date"}
    return {"type": "text"} if key == "message" else {"type": "keyword", "ignore_above": 1024}


def fields(schema: Object) -> Object:
    return {key: field(key, item) for key, item in schema["properties"].items()}


def template(schema: Object) -> Object:
    # The raw attributes are stored but not indexed: they are most of the document, and are rarely searched.
    statuses = {name: {"properties": {"status": {"type": "keyword"}}}
                for name in schema["properties"]["sources"]["properties"]}
    return {
        "index_patterns": ["gpuinv", "gpuinv-*"],
        "version": 3,
        "_meta": {"description": "gpuinv node documents, schema 1.x. "
                                 "Keys that are not mapped here are stored but not indexed."},
        "template": {
            "settings": {"index.mapping.ignore_malformed": True, "index.default_pipeline": "gpuinv"},
            "mappings": {"dynamic": False, "properties": {**fields(schema), "sources": {"properties": statuses}}},
        },
    }


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        text = json.dumps(template(json.load(file)), indent=2)
    leaf = re.compile(r'{\s+("type": [^{}]*?)\s+}')
    print(leaf.sub(lambda found: "{" + " ".join(str(found[1]).split()) + "}", text))
