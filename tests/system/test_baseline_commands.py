"""The baseline's verdict on its way through the commands: live, in the config, under the timer and saved."""
import json
import re

import pytest

from baselines import DRIFT, GPU_IDS, MISMATCH, UNMATCHED, UNVERIFIED, baseline, codes, profile
from delivery_fixtures import complaint, silent
from documents import save
from validate import checked

pytest_plugins = ["baselines", "delivery_fixtures"]
PASSING = baseline(profile("gpus.settings.ecc: true"))
FAILING = baseline(profile("gpus.settings.ecc: false"))
BROKEN = baseline(profile("gpus.settings.ec: true"))


@pytest.fixture
def marked(gpuinv, collected, written):
    """marked(text) is the document of eight H100s, checked against that baseline."""
    def run(text, *flags, changes=None):
        return checked(gpuinv("--from", "-", "--json", "--baseline", written(text, "marking.yaml"), *flags,
                              input=json.dumps(collected("hgx-h100", changes))).stdout)
    return run


def test_gpus_with_one_fault_share_a_line(gpuinv, collected, written):
    document = collected("hgx-h100", {"gpus.1.driver.version": "1", "gpus.2.driver.version": "2",
                                      "gpus.5.driver.version": "1"})
    path = written(baseline(profile("gpus.settings.ecc: false, gpus.driver.version: {min: 3}")))
    result = gpuinv("check", "--from", "-", "--baseline", path, input=json.dumps(document))
    assert (result.returncode, result.stdout.splitlines()) == (1, [
        f"{MISMATCH} all: gpus.settings.ecc is true; the profile p expects false.",
        f"{MISMATCH} {GPU_IDS[1]},{GPU_IDS[5]}: gpus.driver.version is 1; the profile p expects at least 3.",
        f"{MISMATCH} {GPU_IDS[2]}: gpus.driver.version is 2; the profile p expects at least 3."])


def test_a_fault_comes_before_the_rule_that_it_breaks(machine, written):
    result = machine("handle-lost").run("check", "--baseline", written(baseline(profile("gpus.state: ready"))))
    assert re.findall(r"(?m)^\w+", result.stdout) == ["gpu_lost", MISMATCH]


@pytest.mark.parametrize("text, code", [
    (baseline(profile("gpus.firmware_version: 1")), UNVERIFIED), (baseline(profile("", "labels.a: b")), UNMATCHED)])
def test_what_was_not_checked_is_unverified_and_can_fail_the_node(machine, written, text, code):
    node, given = machine("h100"), ["--baseline", written(text)]
    result = node.run("check", *given)
    assert result.returncode == 4 and code in result.stdout
    assert silent(node.run("check", *given, "--ignore", code))
    result = node.run("check", *given, "--fail-on", code)
    assert result.returncode == 1 and result.stdout.startswith(code)


def test_the_config_key_and_none(machine, written):
    node = machine("h100")
    written(FAILING, "fleet.yaml")
    config = ["--config", written("baseline: fleet.yaml\n", "config.yaml")]
    fact = node.run("--json", *config)
    assert (fact.returncode, codes(checked(fact.stdout)["findings"])) == (0, [MISMATCH])
    assert checked(fact.stdout)["summary"]["baseline_profiles"] == ["p"]
    assert node.run("check", *config).returncode == node.run("--strict", *config).returncode == 1
    assert silent(node.run("check", *config, "--baseline", written(PASSING)))
    written(BROKEN, "fleet.yaml")
    assert "fleet.yaml:4:" in complaint(node.run("check", *config), 2)
    plain = checked(node.run("--json", *config, "--baseline", "none").stdout)
    assert plain["findings"] == [] and "baseline_profiles" not in plain["summary"]
    assert node.run("baseline", *config).returncode == 0


@pytest.mark.parametrize("name, cause", [("baseline.yaml", "baseline.yaml:4:"), ("missing.yaml", "No such file")])
def test_push_with_a_broken_baseline_still_writes_and_delivers(machine, server, written, tmp_path, name, cause):
    written(BROKEN)
    config = written(f"baseline: {name}\npost: {server.url}\n", "config.yaml")
    result = machine("h100").run("push", "--config", config, "-o", tmp_path / "node.json",
                                 "--state-dir", tmp_path / "state")
    assert cause in complaint(result, 2)
    document = checked((tmp_path / "node.json").read_text())
    assert server.accepted() == [document]
    finding, = document["findings"]
    assert finding["code"] == UNVERIFIED and cause in finding["message"]
    assert document["summary"]["gpu_count"] == 1 and "baseline_profiles" not in document["summary"]


def test_saved_verdicts_stand_until_a_baseline_is_given(gpuinv, marked, written):
    saved = json.dumps(marked(FAILING))
    for flags, wanted in (([], ["gpus.settings.ecc"]), (["--baseline", written(PASSING, "passing.yaml")], []),
                          (["--baseline", written(baseline(profile("summary.gpu_count: 1")))], ["summary.gpu_count"])):
        result = gpuinv("check", "--from", "-", "--json", *flags, input=saved)
        assert result.returncode == bool(wanted)
        assert sorted({each["path"] for each in json.loads(result.stdout)["findings"]}) == wanted
        report = json.loads(gpuinv("fleet", "-", "--json", *flags, input=saved).stdout)
        assert [entry["path"] for entry in report["baseline"]] == wanted


def test_the_digest_moves_and_the_fingerprint_does_not(machine, gpuinv, written):
    node = machine("h100")
    plain = node.run("--json").stdout
    live = []
    for text in PASSING, FAILING, baseline(profile("gpus.settings.mig: true")):
        live.append(checked(node.run("--json", "--baseline", written(text)).stdout))
        saved = checked(gpuinv("--from", "-", "--json", "--baseline", written(text), input=plain).stdout)
        assert (saved["digest"], saved["findings"]) == (live[-1]["digest"], live[-1]["findings"])
    assert {document["fingerprint"] for document in live} == {checked(plain)["fingerprint"]}
    assert len({document["digest"] for document in [*live, checked(plain)]}) == 4


@pytest.mark.parametrize("flags, failing", [
    ([], [MISMATCH]), (["--ignore", MISMATCH], []), (["--ignore", f"{MISMATCH}:{GPU_IDS[2]}"], []),
    (["--ignore", f"{MISMATCH}:{GPU_IDS[0]}"], [MISMATCH]), (["--fail-on", DRIFT], [MISMATCH, DRIFT]),
    (["--fail-on", "warning", "--ignore", MISMATCH], [DRIFT])])
def test_ignore_and_fail_on_are_saved_with_the_verdict(gpuinv, marked, written, flags, failing):
    text = baseline(profile("gpus.settings.ecc: true, summary.gpu_count: {max: 1, severity: warning}"))
    saved = json.dumps(marked(text, *flags, changes={"gpus.2.settings.ecc": False,
                                                     "gpus.2.settings.ecc_pending": False}))
    for again in [], ["--baseline", written(text)]:
        result = gpuinv("check", "--from", "-", *again, input=saved)
        assert (result.returncode, re.findall(r"(?m)^\w+", result.stdout)) == (bool(failing), failing)


def test_an_ignored_mismatch_does_not_excuse_another_rule(marked, judge):
    findings = judge(marked(FAILING, "--ignore", MISMATCH), baseline(profile("gpus.settings.mig: true")))
    assert [each.get("ignored") for each in findings] == [None] * 8


def test_diff_tells_rules_apart(gpuinv, marked, collected, tmp_path):
    def changes(old, new):
        result = gpuinv("diff", "--json", save(tmp_path / "old.json", old), save(tmp_path / "new.json", new))
        return sorted((each["kind"], each["code"], each["field"]) for each in json.loads(result.stdout)["changes"])
    ecc, mig = marked(FAILING), marked(baseline(profile("gpus.settings.mig: true")))
    raised, cleared = (("finding_raised", MISMATCH, "gpus.settings.mig"),
                       ("finding_cleared", MISMATCH, "gpus.settings.ecc"))
    assert changes(ecc, mig) == [cleared, raised]
    assert f"{MISMATCH} in gpus.settings.mig" in gpuinv("diff", tmp_path / "old.json", tmp_path / "new.json").stdout
    assert changes(ecc, marked(PASSING)) == [cleared]
    assert changes(ecc, ecc) == changes(ecc, collected("hgx-h100")) == []


def test_diff_against_this_node_uses_the_configs_baseline(machine, written, tmp_path):
    node, config = machine("h100"), ["--config", written("baseline: baseline.yaml\n", "config.yaml")]
    written(PASSING)
    node.run("--json", "-o", tmp_path / "old.json", *config)
    written(FAILING)
    result = node.run("diff", tmp_path / "old.json", *config)
    assert result.returncode == 1 and f"{MISMATCH} in gpus.settings.ecc" in result.stdout


def test_redact_covers_what_a_rule_found_and_expected(machine, written):
    node = machine("hgx-h100-with-nics")
    plain = checked(node.run("--json").stdout)
    host, gpus = plain["host"], plain["gpus"]
    path = written(baseline(profile(f"host.serial: {{not: {host['serial']}}}, host.hostname: other, labels.site: x, "
                                    f"gpus.uuid: {{same: true}}, gpus.serial: {gpus[0]['serial']}, nics.guid: x")))
    text = node.run("--json", "--redact", "--baseline", path, "--label", "site=secret-site").stdout
    assert len({each["path"] for each in checked(text)["findings"] if each["code"] == MISMATCH}) == 6
    private = [host["serial"], host["hostname"], "secret-site", plain["nics"][0]["guid"],
               *(gpu[key] for gpu in gpus for key in ("uuid", "serial"))]
    assert [value for value in private if value in text] == []


@pytest.mark.parametrize("text, verdict", [
    (PASSING, "pass"), (FAILING, "fail"), (baseline(profile("gpus.firmware_version: 1")), "unverified"),
    (baseline(profile("gpus.settings.ecc: {not: true, severity: warning}")), "pass")])
def test_the_label_and_the_metric_have_its_verdict(machine, written, text, verdict):
    node, given = machine("h100"), ["--baseline", written(text)]
    assert f"/verdict={verdict}\n" in node.run("--format", "nfd", *given).stdout
    assert f'\ngpuinv_verdict{{verdict="{verdict}"}} 1\n' in node.run("--format", "prometheus", *given).stdout


def test_a_broken_baseline_in_the_config_stops_only_a_verdict(machine, written):
    node = machine("h100")
    written(BROKEN)
    config = ["--config", written("baseline: baseline.yaml\n", "config.yaml")]
    fact = node.run("--json", *config)
    assert (fact.returncode, codes(checked(fact.stdout)["findings"])) == (0, [UNVERIFIED])
    assert "baseline.yaml:4:" in fact.stderr
    assert [node.run(word, *config).returncode for word in ("check", "--strict")] == [2, 2]
    assert silent(node.run("check", "--config", written("baseline: none\n", "config.yaml")))


def test_redact_covers_a_short_label_that_a_rule_quotes(machine, written):
    result = machine("h100").run("--json", "--redact", "--label", "rack=r7",
                                 "--baseline", written(baseline(profile("labels.rack: x"))))
    assert codes(checked(result.stdout)["findings"]) == [MISMATCH] and not re.search(r"\br7\b", result.stdout)


def test_csv_names_a_code_once_however_many_rules_break(machine, written):
    path = written(baseline(profile("gpus.settings.ecc: false, gpus.model: x")))
    assert machine("h100").run("--format", "csv", "--baseline", path).stdout.count(MISMATCH) == 1


def test_a_gpu_with_an_ignored_finding_is_usable_to_a_rule(machine, written):
    node = machine("power-brake")
    check = ["check", "--baseline", written(baseline(profile("gpus.usable: true")))]
    assert MISMATCH in node.run(*check).stdout
    assert node.run(*check, "--ignore", "power_brake").returncode == 0
