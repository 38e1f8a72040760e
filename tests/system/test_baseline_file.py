"""The baseline's file: its mistakes, its limits, its JSON Schema, and text that must stay text."""
import json
import re

import jsonschema
import pytest
import yaml

from baselines import MISMATCH, baseline, codes, profile
from delivery_fixtures import complaint, silent
from machine import TESTS
from validate import checked

pytest_plugins = ["baselines"]
SCHEMA = TESTS.parent / "schema/baseline-1.schema.json"
HEAD = "baseline: 1\nprofiles:\n  - name: p\n"
GOOD = HEAD + "    expect:\n      summary.gpu_count: 1\n"


@pytest.fixture
def refusal(gpuinv, written):
    def run(text):
        return complaint(gpuinv("baseline", "--validate", written(text)), 2)
    return run


def line_of(message):
    return int(re.search(r"(?:baseline\.yaml:|on line )(\d+)", message)[1])


@pytest.mark.parametrize("rule, cause", [
    ("gpus.setings.ecc: true", "the nearest is gpus.settings.ecc"), ("ecc: true", "the nearest is gpus.settings.ecc"),
    ("driver.version: 1", "the nearest is gpus.driver.version"), ("gpus.model.: x", "no path"),
    ("gpus.0.model: x", "no path"), ("gpus[0].model: x", "no path"), ('"": x', "the path is empty"),
    ("sources.nvml.devices.attributes.core_cuont: 1", "attributes.core_count"),
    ("nics: {count: 1, where: {port.state: active}}", "nics have no path 'port.state'; the nearest is ports.state"),
    ("gpus: 8", "write {count: N}"), ("labels: x", "such as labels.NAME"),
    ("host: {product: x}", "write a path on one line, as in host.product"),
    ("gpus.model:", "the value is missing"), ("gpus.model: null", "the value is missing"),
    ("gpus.model: [a, b]", "write {one_of: [a, b]}"), ("gpus.model: {one_of: a}", "one_of takes a list"),
    ("gpus.model: {one_of: []}", "is empty"), ("gpus.model: {not: []}", "is empty"),
    ("gpus.model: {not: {min: 1}}", "one value is expected"), ("gpus.model: {minimum: 1}", "unknown key 'minimum'"),
    ("gpus.model: {min max: 1}", "unknown key"), ("gpus.model: {}", "has no test"),
    ("gpus.model: {severity: warning}", "has no test"), ("gpus.model: {min: 1, severity: fatal}", "not 'fatal'"),
    ("gpus.model: {count: 1}", "is no list"), ("gpus.model: {same: false}", "same can only be true"),
    ("gpus.model: {same: maybe}", "neither true nor false"), ("gpus: {same: true}", "a plain value"),
    ('gpus.driver.version: {min: "570.*"}', "min cannot hold a *"),
    ("gpus.driver.version: {min: 570.124, max: 570.86}", "min is above max"),
    ("gpus.settings.ecc: enabled", "neither true nor false"), ("gpus.settings.ecc: {min: true}", "has no min"),
    ("summary.nic_count: 8.0", "not a whole number"), ("summary.nic_count: 8 GiB", "not a whole number"),
    ("summary.nic_count: 18446744073709551616", "not a whole number"), ("gpus.memory_bytes: 80 GB", "GiB or TiB"),
    ("gpus.memory_bytes: 16777216 TiB", "not a whole number"),
    ("gpus.settings.power_limit_milliwatts: 700 W", "of milliwatts"), ("gpus: {count: -1}", "not a whole number"),
    ("gpus: {count: [1, 2]}", "one value is expected"), ("gpus: {count: {}}", "count is empty"),
    ("gpus: {count: {same: true}}", "unknown key 'same'"), ("gpus: {where: {model: x}}", "needs a count or an expect"),
    ("gpus: {count: 1, where: x}", "takes lines of 'path: value'"),
    ("gpus: {count: 1, where: {model: {same: true}}}", "unknown key 'same'"),
    ("gpus.state: {not: lots}", "its values are: ready no_driver"), ("gpus.state: ready no_driver", "is never"),
    ("gpus.driver.version: {max: R570}", "must start with a digit"), ("host.kernel: {same: true}", "through a list"),
    ('gpus.driver.version: ">= 570"', "{min: A}"), ("gpus.model: {not: 'a', min: [1]}", "one value is expected"),
    ("gpus.model: \u201cH100\u201d", "U+201C"), ("gpus.model: NVIDIA\u00a0H100", "U+00A0"),
    ("gpus.model: *H100*", "quote a value that starts with *"), ("gpus.model: a: b", "not YAML"),
    ('gpus.model: "open', "not YAML"), ("gpus.model x", "not YAML"), ("\tgpus.model: x", "indent with spaces"),
    ("summary.gpu_count: 2", "is repeated"), ("gpus.model: *nowhere", "alias"), ("<<: {a: b}", "merge key"),
    ('gpus.model: "a\\0"', "NUL"), ("gpus.model: !!python/name:os.system x", "tag")])
def test_a_mistake_in_a_rule(refusal, rule, cause):
    message = refusal(f"{GOOD}      {rule}\n      host.cpu_count: 1\n")
    assert (cause in message, line_of(message)) == (True, 6), message


@pytest.mark.parametrize("text, line, cause", [
    ("# a comment\nprofiles: []\n", 2, "no line 'baseline: 1'"), ("text\n", 1, "not a baseline"),
    ("\nbaseline: 2\n", 2, "reads only 'baseline: 1'"), ("baseline: 1\n", 1, "profiles must be a list"),
    ("baseline: 1\nprofiles: []\n", 2, "profiles must be a list"),
    ("baseline: 1\nprofiles:\n  name: p\n", 2, "profiles must be a list"),
    ("baseline: 1\nprofile: []\n", 2, "unknown key 'profile'"), (GOOD + "  - q\n", 6, "must be a mapping"),
    (HEAD, 3, "has no expect"), (GOOD + "  - expect: {}\n", 6, "has no name"),
    (GOOD + "  - expect: {}\n    name:\n", 7, "the value is missing"),
    (GOOD + "  - expect: {}\n    name: p\n", 7, "already named 'p'"), (GOOD + "    when: {}\n", 6, "unknown key"),
    (HEAD + "    expect:\n      - gpus.model: x\n", 4, "without dashes"),
    (GOOD + "    match:\n", 6, "match takes lines"),
    (GOOD + "    match:\n      gpus.model: {min: 1, severity: warning}\n", 7, "unknown key 'severity'"),
    (GOOD + "      gpus.settings.ecc:\n        one_of:\n          - true\n          - perhaps\n", 9, "'perhaps'"),
    (GOOD + "---\n" + GOOD, 7, "a second YAML document"),
    ("\ufeff" + GOOD.replace("\n", "\r\n") + "      nope: 1\r\n", 6, "no path 'nope'")])
def test_a_mistake_in_the_frame(refusal, text, line, cause):
    message = refusal(text)
    assert (cause in message, line_of(message)) == (True, line), message


def laughs():
    return "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))


@pytest.mark.parametrize("make, cause", [
    (lambda: "", "it is empty"), (lambda: "# only this\n", "it is empty"), (lambda: b"\xff\x00\x01", "baseline.yaml"),
    (lambda: GOOD + "#" * (1 << 20), "larger than 1 MiB"), (lambda: "[" * 500000, "levels deep"),
    (lambda: GOOD + "      gpus: " + "{expect: {links: " * 5000, "levels deep"), (laughs, "aliases expand"),
    (lambda: "a: &a [*a]\n", "alias"), (lambda: "".join(f"- &a{n} x\n" for n in range(1001)), "1000 YAML anchors"),
    (lambda: "".join(f"%TAG !t{n}! x\n" for n in range(50000)) + "---\n", "directives"),
    (lambda: baseline(*(profile("", name=n) for n in range(1001))), "more than 1000 profiles")])
def test_limits(refusal, make, cause):
    assert cause in refusal(make())


def test_a_file_without_end_and_a_folder_are_refused(gpuinv, tmp_path):
    for path in "/dev/zero", tmp_path, tmp_path / "missing":
        assert f"cannot read the baseline {path}: " in complaint(gpuinv("baseline", "--validate", path), 2)


def test_aliases_and_json_are_baselines_too(gpuinv, collected, judge, written):
    shared = HEAD + "    expect: &all {summary.gpu_count: 1}\n  - {name: q, expect: *all}\n"
    for text in shared, json.dumps(yaml.safe_load(shared)):
        assert silent(gpuinv("baseline", "--validate", written(text)))
        assert [each["profile"] for each in judge(collected(), text)] == ["p", "q"]


@pytest.mark.parametrize("command", [["check"], ["--json"], ["--strict"]])
def test_a_mistake_stops_the_run_before_any_driver_is_loaded(machine, written, command):
    node = machine("h100")
    assert line_of(complaint(node.run(*command, "--baseline", written(GOOD + "      nope: 1\n")), 2)) == 6
    assert list((node.folder / "lib").glob("*.loads")) == []
    assert node.run(*command, "--baseline", written(GOOD)).returncode == 0
    assert list((node.folder / "lib").glob("*.loads"))


def test_the_committed_schema_is_current(gpuinv):
    assert gpuinv("baseline", "--schema").stdout == SCHEMA.read_text(), "run make schema"
    jsonschema.Draft7Validator.check_schema(json.loads(SCHEMA.read_text()))


def fits_schema(text):
    return jsonschema.Draft7Validator(json.loads(SCHEMA.read_text())).is_valid(yaml.safe_load(text))


def test_the_schema_accepts_what_gpuinv_writes_and_reads(collected, draft, gpuinv, written):
    cases = ["hgx-h100-with-nics", "mi300x-in-full", "eight-gaudis", "cpu-only", "one-odd-vbios", "mig"]
    texts = [draft(collected(case)) for case in cases]
    texts.append(draft(*(collected(case, {"host.id": case, "host.product": "One"}) for case in cases)))
    texts += [path.read_text() for path in (TESTS / "fuzz/seeds/baseline").iterdir()]
    for text in texts:
        assert fits_schema(text) and silent(gpuinv("baseline", "--validate", written(text))), text


@pytest.mark.parametrize("rule", ["gpus.setings.ecc: true", "gpus.model: {minimum: 1}", "gpus: {count: -1}",
                                  "gpus.model: {min: 1, severity: fatal}", "host: {product: x}"])
def test_the_schema_rejects_a_mistake(rule):
    assert fits_schema(GOOD) and not fits_schema(f"{GOOD}      {rule}\n")


HOSTILE = ['a"b\\', "x\n      summary.nic_count: 99", "a # b", "{a: [b]}", "&a !b", "null", "1e3", "%s%n", "$(id)`id`",
           "a\x1b[2J\x07b", "a\x7f\x85\x9bb", "a\u2028b: c", "a\ufeff\ufffeb", "\u201c\U0001f600\u201d", "Plain name"]


@pytest.mark.parametrize("text", HOSTILE)
def test_text_from_a_node_stays_text_in_a_draft(collected, draft, judge, text):
    changes = {"host.product": text, "gpus.*.model": text, "nics.0.board_id": text, "nics.0.firmware_version": text}
    node = collected(changes=changes)
    drafted = draft(node, collected(changes={**changes, "host.id": "other", "gpus.*.model": "Another model"}))
    only, = yaml.safe_load(drafted)["profiles"]
    assert only["match"] == {"host.product": text} and text in only["expect"]["gpus.model"]["one_of"]
    assert list(only["expect"]) == list(yaml.safe_load(draft(collected()))["profiles"][0]["expect"])
    assert re.fullmatch("[a-z0-9-]+", only["name"]) and judge(node, drafted) == []


@pytest.mark.parametrize("text", HOSTILE)
def test_text_from_a_baseline_stays_text_in_each_output(gpuinv, collected, written, refusal, text):
    quoted = yaml.safe_dump(text, default_style='"', width=999).strip()
    given = ["--baseline", written(baseline(profile(f"host.product: {quoted}", name=quoted)))]
    saved = json.dumps(collected("cpu-only"))
    findings = checked(gpuinv("--from", "-", "--json", *given, input=saved).stdout)["findings"]
    assert (codes(findings), findings[0]["profile"], findings[0]["expected"]) == ([MISMATCH], text, text)
    line = gpuinv("check", "--from", "-", *given, input=saved).stdout
    assert line.count("\n") == 1
    tables = [gpuinv(*command, "-", *given, input=saved).stdout for command in (["--from"], ["fleet"])]
    assert all(MISMATCH in table for table in tables)
    for output in line, *tables, refusal(baseline(profile(f"{quoted}: 1"))):
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", output)


def test_values_with_a_comma_under_not_are_ambiguous_without_quotes(refusal, collected, judge):
    assert "write several values as [a, b]" in refusal(f"{GOOD}      gpus.model:\n        not: a, b\n")
    assert judge(collected(), baseline(profile('gpus.model: {not: "a, b"}'))) == []
