"""The reader behind --from, diff and fleet."""
import codecs
import gzip
import json
import os
import random
import subprocess
import time

import pytest
import ruamel.yaml
import yaml

import documents
from machine import BUILD
from needs import need_tool

FORMATS = ("table", "json", "yaml", "ndjson", "csv", "prometheus", "nfd")
HOSTILE = ["", " ", "no", "null", "~", "true", "1e04", "0o17", "0324017045603", "580.10", "0000:17:00.0", "<<", "=",
           "2026-12-25", "- a", "a: b", "#x", "&a", "*a", "!!str", "'", '"', "\\", "\\u0000", "{", "}\n{", "---", "...",
           "\t", "\r\n", "\x1b[2J", "\x7f", "\x85", "\xa0", "\u2028", "\u202e", "\ufeff", "\ufffe", "é", "\U0001f600",
           "a.b", "x" * 300]
EXTREMES = [0, -1, 2**31, 2**53 + 1, 5000000000000001, 2**63 - 1, 2**63, 2**64 - 1, -2**63]


@pytest.fixture
def convert(gpuinv):
    def run(data, to="json"):
        result = gpuinv("--from", "-", "--format", to, input=data, text=False)
        assert (result.returncode, result.stderr) == (0, b"")
        return result.stdout
    return run


def dump_yaml_1_2(document):
    writer, chunks = ruamel.yaml.YAML(typ="safe", pure=True), ruamel.yaml.compat.StringIO()
    writer.dump(document, chunks)
    return chunks.getvalue()


def with_aliases(document):
    for source in document["sources"].values():
        source["errors"] = document["findings"]
    text = yaml.dump(document, Dumper=yaml.CSafeDumper)
    assert "*id001" in text
    return text


SAVED_AS = {
    "compact": lambda text: json.dumps(json.loads(text), separators=(",", ":")).encode(),
    "tabs, keys sorted": lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
    "jq": lambda text: subprocess.check_output([need_tool("jq"), "-S", "."], input=text.encode()),
    "blank lines": lambda text: f"\n\n{text}\n \n".encode(),
    "BOM and CRLF": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "PowerShell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "two gzip members": lambda text: gzip.compress(text[:999].encode()) + gzip.compress(text[999:].encode()),
    "YAML 1.1": lambda text: yaml.dump(json.loads(text), Dumper=yaml.CSafeDumper).encode(),
    "YAML 1.2": lambda text: dump_yaml_1_2(json.loads(text)).encode(),
    "YAML in flow style": lambda text: yaml.dump(json.loads(text), Dumper=yaml.CSafeDumper,
                                                 default_flow_style=True).encode(),
    "YAML with aliases and comments": lambda text: f"# saved\n---\n{with_aliases(json.loads(text))}---\n".encode(),
    "YAML below long comments": lambda text: b"#" * 4090 + b"\n" + SAVED_AS["YAML 1.1"](text),
    "gzipped YAML in UTF-16": lambda text: gzip.compress(
        yaml.dump(json.loads(text), Dumper=yaml.CSafeDumper).replace("\n", "\r\n").encode("utf-16")),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_document_reads_the_same_however_it_was_saved(convert, gpuinv, how):
    data = SAVED_AS[how](documents.frozen_text())
    assert convert(data) == convert(documents.frozen_text().encode())
    assert gpuinv("fleet", "-", input=data, text=False).stdout.startswith(b"1 node, 8 GPUs")


def test_every_command_opens_a_frozen_document(gpuinv):
    for path in sorted(documents.FROZEN.parents[1].glob("*/hgx*.gz")):
        saved = json.loads(gzip.decompress(path.read_bytes()))
        assert json.loads(gpuinv("--from", path, "--json").stdout) == saved
        for command in (*(["--from", path, "--format", name] for name in FORMATS), ["get", "--from", path, "name"],
                        ["fleet", path]):
            result = gpuinv(*command)
            assert (result.returncode, result.stderr) == (0, "")
            assert saved["gpus"][0]["model"].split()[1] in result.stdout
        assert gpuinv("diff", path, path).stdout == "No changes.\n"


@pytest.mark.parametrize("name", ["hgx-h100", "mi300x-cpx", "mig", "jetson", "hostile-strings", "large-integers",
                                  "driver-upgraded-without-reboot"])
def test_saved_and_collected_documents_give_the_same_bytes(machine, convert, name):
    text = machine(name).run("--json", "--label", "b=1", "--label", "a=2").stdout.encode()
    assert convert(text) == text
    assert convert(convert(text, "yaml")) == text


def scramble(value, chance, key=""):
    if isinstance(value, dict):
        return {name: scramble(item, chance, name) for name, item in value.items()}
    if isinstance(value, list):
        return [scramble(item, chance) for item in value[:3]]
    if isinstance(value, str) and key not in ("schema_version", "collected_at", "id"):
        return "".join(chance.choices(HOSTILE, k=chance.choice((1, 1, 3))))
    return chance.choice(EXTREMES) if type(value) is int else value


@pytest.mark.parametrize("seed", range(25))
def test_json_to_yaml_and_back_is_the_identity(convert, gpuinv, tmp_path, seed):
    chance = random.Random(seed)
    document = scramble(documents.frozen(), chance)
    document["labels"] = {key: chance.choice(HOSTILE) for key in chance.sample(HOSTILE, 12)}
    document["newer"] = {key: chance.choice([*HOSTILE, *EXTREMES, None, True, 1.5, 1e300, [], {}, [[{}]]])
                         for key in chance.sample(HOSTILE, 12)}
    as_json = convert(json.dumps(document, ensure_ascii=seed % 2 == 0).encode())
    as_yaml = convert(as_json, "yaml")
    assert json.loads(as_json) == document == yaml.load(as_yaml, yaml.CSafeLoader)
    assert convert(as_yaml) == as_json
    (tmp_path / "saved").write_bytes(as_json)
    result = gpuinv("diff", "--json", tmp_path / "saved", "-", input=as_yaml, text=False)
    assert (result.returncode, json.loads(result.stdout)["changes"]) == (0, [])


def test_a_newer_document_keeps_its_unknown_keys_and_values(convert):
    document = documents.node(changes={"schema_version": "1.42.0", "gpus.0.state": "asleep", "gpus.0.host": 1,
                                       "sources.level_zero": {"status": "new", "errors": []}, "sources.odd": [1]})
    data = json.dumps(document).encode()
    assert json.loads(convert(data)) == document
    assert b'gpuinv_gpus{state="asleep"} 1' in convert(data, "prometheus")
    assert json.loads(convert(data, "ndjson").splitlines()[0])["host"]["id"] == "gpu001"


def test_yaml_without_quotes_stays_text_where_text_belongs(convert):
    text = convert(json.dumps(documents.node()).encode(), "yaml")
    for old, new in ((b'"2330"', b"1e04"), (b'"580.178.04"', b"580.10"), (b'"b12"', b"no"),
                     (b"ecc: true", b"ecc: off")):
        text = text.replace(old, new)
    document = json.loads(convert(text))
    gpu = document["gpus"][0]
    assert [gpu["pci"]["device_id"], gpu["driver"]["version"], document["labels"]["rack"], gpu["settings"]["ecc"]] == [
        "1e04", "580.10", "no", False]


def captured(text):
    """What ansible --tree keeps of a command."""
    return {"changed": True, "cmd": ["gpuinv"], "rc": 0, "stdout": text, "stdout_lines": text.splitlines()}


def hits(*nodes):
    return {"took": 3, "hits": {"total": {"value": len(nodes)},
                                "hits": [{"_index": "gpuinv", "_source": node} for node in nodes]}}


def dump_yaml(value):
    return yaml.dump(value, Dumper=yaml.CSafeDumper)


WRAPPED = {
    "envelope": lambda node: {"event": node},
    "fact cache": lambda node: {"ansible_hostname": "n1", "ansible_local": {"gpuinv": node}},
    "hits": hits,
    "list": lambda node: [node],
    "wrapper with a version": lambda node: {"schema_version": 3, "data": node},
    "wrapper with sources": lambda node: {"sources": {"site": {"devices": node}}},
    "captured JSON": lambda node: captured(json.dumps(node, indent=2)),
    "captured line": lambda node: captured(json.dumps(node)),
    "captured YAML": lambda node: captured(dump_yaml(node)),
    "captured with a banner": lambda node: captured("Welcome!\n" + json.dumps(node)),
    "string in a string": lambda node: {"payload": json.dumps(captured(json.dumps(node)))},
    "text beside its value": lambda node: {"message": json.dumps(node), "parsed": node},
}


@pytest.mark.parametrize("dump", [json.dumps, dump_yaml])
@pytest.mark.parametrize("how", WRAPPED)
def test_a_document_is_taken_from_what_wraps_it(convert, gpuinv, how, dump):
    text = dump(WRAPPED[how](documents.frozen()))
    assert convert(text.encode()).decode() == documents.frozen_text()
    assert gpuinv("diff", documents.FROZEN, "-", input=text).stdout == "No changes.\n"
    result = gpuinv("fleet", "--json", "-", input=text)
    assert (result.returncode, json.loads(result.stdout)["summary"]["document_count"]) == (0, 1)


def test_one_value_may_hold_many_documents(gpuinv):
    text = json.dumps(hits(documents.node("n1"), documents.node("n2", {"host.id": None}), documents.node("n3")))
    result = gpuinv("fleet", "-", input=text)
    assert result.stdout.startswith("2 nodes") and "n[1,3]" in result.stdout
    assert result.stderr == "gpuinv: standard input: document 2: not a valid document: host.id is missing\n"
    text = json.dumps([documents.node("n1"), documents.node("n2")])
    assert "holds more than one document" in gpuinv("--from", "-", input=text).stderr


def test_a_cut_document_in_a_string_is_not_passed_over(gpuinv):
    whole = documents.frozen_text()
    play = {"n1": {"stdout": whole, "cmd": "jq .schema_version {"}, "n2": {"stdout": whole[:5000]}}
    result = gpuinv("fleet", "-", input=json.dumps(play))
    assert (result.returncode, result.stdout[:6], result.stderr.count("\n")) == (2, "1 node", 1)
    assert "truncated" in result.stderr


@pytest.mark.slow
def test_fleet_keeps_no_raw_list_of_a_wrapped_document(gpuinv):
    """Kept, this one would pass the limit on values."""
    text = json.dumps(hits(documents.node(changes={"sources.cuda.devices": [0] * 1000001})))
    assert gpuinv("fleet", "-", input=text).stdout.startswith("1 node, 8 GPUs")


def test_wrapped_yaml_takes_its_types_from_the_document(convert):
    text = dump_yaml({"facts": [documents.node(changes={"labels.rack": "RACK", "gpus.0.settings.ecc": "ECC"})]})
    document = json.loads(convert(text.replace(": RACK", ": 580.10").replace(": ECC", ": off").encode()))
    assert (document["labels"]["rack"], document["gpus"][0]["settings"]["ecc"]) == ("580.10", False)


def changed(path, value):
    return lambda: json.dumps(documents.node(changes={path: value})).encode()


def edited(old, new):
    return lambda: documents.frozen_text().encode().replace(old, new, 1)


def laughs():
    return b"a0: &a0 [x]\n" + b"".join(b"a%d: &a%d [%s]\n" % (i, i, b"*a%d," % (i - 1) * 9) for i in range(1, 30))


def damaged_gzip():
    data = bytearray(documents.FROZEN.read_bytes())
    data[-6] ^= 1
    return data


BAD = {
    "empty: it holds no document": lambda: b" \n",
    "truncated: the JSON text ends": lambda: documents.frozen_text().encode()[:-3],
    "truncated: the gzip data ends": lambda: documents.FROZEN.read_bytes()[:-2],
    "truncated: the UTF-16LE text ends": lambda: documents.frozen_text().encode("utf-16")[:-1],
    "is the file truncated?": lambda: yaml.safe_dump(documents.node(), sort_keys=False).split("  cuda:")[0].encode(),
    "damaged gzip data": damaged_gzip,
    "not valid UTF-16": lambda: codecs.BOM_UTF16_LE + b"{\0\0\xdc}\0",
    "not UTF-8 text, and no byte order mark": lambda: documents.frozen_text().encode("utf-16-le"),
    "it starts with '\\x7fELF\\x02\\x01\\x01\\x00'": lambda: b"\x7fELF\2\1\1\0",
    "not a gpuinv document; it starts with '{ \"name\": \"else\" }'": lambda: b'{\n  "name": "else"\n}\n',
    "not a gpuinv document; it starts with '[{}]'": lambda: b"[{}]",
    "not a gpuinv document; it starts with '<html> <h1>502 \\u2013": lambda: "<html>\n<h1>502 \u2013\n{\n{".encode(),
    "not a gpuinv document; it starts with 'a: 1 --- a: 1": lambda: b"a: 1\n---\n" * 50,
    "it starts with '{\"schema_version\": 1} {": lambda: b'{"schema_version": 1}\n' * 50,
    "is missing; nothing else in the file": lambda: b'{"schema_version": "1.0", "generator": {}}\n' * 50,
    "more than 100 YAML %TAG directives": lambda: b"".join(b"%%TAG !t%d! x\n" % i for i in range(300000)) + b"---\n",
    "schema version 2.0.0, but this gpuinv reads 1.x": changed("schema_version", "2.0.0"),
    "schema_version is not a version": changed("schema_version", 1),
    "gpus[2].memory_bytes is not an integer": changed("gpus.2.memory_bytes", "80 GB"),
    "gpus[0].memory_bytes is not an integer": changed("gpus.0.memory_bytes", 2**64),
    "gpus[1].links[0].active is not a boolean": changed("gpus.1.links.0.active", 1),
    "labels.rack is not a string": changed("labels.rack", 12),
    "host.id is missing": changed("host.id", None),
    "collected_at is not a time": changed("collected_at", "yesterday"),
    "two GPUs have the id": changed("gpus.1.id", "0000:18:00.0"),
    "the key 'complete' is repeated": edited(b'"complete"', b'"complete": false, "complete"'),
    # These are within the raw lists, which fleet does not keep.
    "not valid UTF-8 on line": edited(b"NVIDIA CUDA", b"NVIDIA \xff"),
    "a NUL or a bad": edited(b"NVIDIA CUDA", b"\\ud800"),
    "a malformed number on line": edited(b'"CL_DEVICE_ADDRESS_BITS": ', b'"CL_DEVICE_ADDRESS_BITS": 0'),
    "not valid JSON on line": edited(b'"CL_DEVICE_ADDRESS_BITS":', b'"CL_DEVICE_ADDRESS_BITS"'),
    "a control character on line": edited(b"NVIDIA CUDA", b"\0\0\0"),
    "nested more than 64 levels": lambda: b'{"a":' * 100000,
    "nested more than 64": lambda: b"a: " + b"[" * 100000,
    "more than 1000000 values": lambda: b'{"a":[' + b"0," * 2000000,
    "more than 1024 GPUs": lambda: json.dumps({**documents.node(), "gpus": [
        {"id": str(i), "kind": "", "state": "", "seen_by": [], "partitions": [], "links": []} for i in range(1025)
    ]}).encode(),
    "larger than 64 MiB": lambda: gzip.compress(b'{"a": "') + gzip.compress(b"x" * 2**24) * 64,
    "larger than 64 MiB,": lambda: gzip.compress(b"\n" * 2**24) * 64,
    "YAML aliases expand to more than 4 MiB": laughs,
    "more than 1000 YAML anchors": lambda: b"".join(b"k%d: &a x\n" % i for i in range(1001)),
    "alias to no finished value": lambda: b"a: &a [*a]",
    "a YAML merge key": lambda: b"a: &a {b: 1}\n<<: *a",
    "a YAML tag": lambda: b"a: !!binary AA==",
    "the key 'a' is repeated": lambda: b"a: 1\na: 2",
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(gpuinv, tmp_path, cause):
    path, kept = tmp_path / "bad", tmp_path / "kept"
    path.write_bytes(BAD[cause]())
    kept.write_text("as before")
    for command in (["--from", path], ["diff", documents.FROZEN, path], ["fleet", path]):
        result = gpuinv(*command, "-o", kept)
        assert (result.returncode, result.stdout, kept.read_text()) == (2, "", "as before")
        assert result.stderr.startswith(f"gpuinv: {path}: ") and result.stderr.count("\n") == 1
        assert cause in result.stderr


def test_no_cut_of_a_json_document_is_accepted(gpuinv, tmp_path):
    text = documents.frozen_text().rstrip()
    cuts = [*random.Random(1).sample(range(len(text) - 200), 100), *range(len(text) - 200, len(text))]
    for cut in cuts:
        (tmp_path / str(cut)).write_text(text[:cut])
    report = json.loads(gpuinv("fleet", "--json", tmp_path).stdout)
    assert report["summary"]["node_count"] == 0
    assert ["truncated" in bad["message"] for bad in report["bad_files"]] == [True] * len(cuts)


def test_documents_may_straddle_the_readers_window(gpuinv):
    """The first MiB ends at each byte of an escape, a character, a number and a word in turn."""
    tail = '"\\ud83d\\ude00\U0001f600",-1.5e+3,false]'.encode()
    rest = json.dumps(documents.node()).encode()[1:]
    for inside in range(len(tail) + 1):
        data = b'{"x":['.ljust(2**20 - inside) + tail + b"," + rest
        result = gpuinv("--from", "-", "--json", input=data, text=False)
        assert json.loads(result.stdout)["x"] == ["\U0001f600" * 2, -1500, False]


def test_standard_input_may_be_slow_and_non_blocking():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([BUILD / "gpuinv", "--from", "-"], stdin=reading, stdout=subprocess.PIPE) as process:
        data = documents.FROZEN.read_bytes()
        for piece in (data[:1], data[1:3], data[3:]):
            time.sleep(0.1)
            os.write(writing, piece)
        os.close(writing)
        assert process.stdout.read().startswith(b"gpu001: 8 GPUs")
    assert not os.get_blocking(reading)
    os.close(reading)


def test_from_takes_one_document_as_it_is(gpuinv, tmp_path):
    for arguments, data, cause in (
            (["--from", "-"], documents.frozen_text() * 2, "standard input: holds more than one document"),
            (["--from", "-"], documents.frozen_text() + "done\n", "stray text on line"),
            (["--from", "-"], "Welcome!\n" + documents.frozen_text(), "stray text on line 1,"),
            (["--from", documents.FROZEN, "--label", "a=b"], "", "do not go with --from"),
            (["--from", tmp_path / "missing"], "", "missing: No such file"),
            (["--from", tmp_path], "", "Is a directory")):
        result = gpuinv(*arguments, input=data)
        assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr
