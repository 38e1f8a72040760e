"""Decisions of fleet, history and the report that only their edges show."""
import json

import pytest

import documents

FIRST, SECOND = "0000:18:00.0", "0000:2a:00.0"
NO_BUS = {"complete": False, "sources.pci.status": "failed"}


@pytest.fixture
def ask(gpuinv):
    return lambda command, nodes, *words: gpuinv(command, "-", *words, input="\n".join(map(json.dumps, nodes)))


def peers(usual, odd):
    return [documents.node(f"n{index}", {"schema_version": "1.1.0", **usual, **({} if index else odd)})
            for index in range(9)]


def outliers(ask, nodes, *words):
    return [each["field"] for each in json.loads(ask("fleet", nodes, "--json", *words).stdout)["outliers"]]


def test_a_rule_for_nic_firmware_takes_the_place_of_the_vote(ask, tmp_path):
    nic = {"id": "0000:01:00.0", "model": "NIC", "board_id": "B", "firmware_version": "2.0", "ports": []}
    nodes = peers({"nics": [nic]}, {"nics": [{**nic, "firmware_version": "3.0"}]})
    (tmp_path / "b").write_text("baseline: 1\nprofiles: [{name: p, expect: {nics.firmware_version: {min: 2}}}]")
    assert (outliers(ask, nodes), outliers(ask, nodes, "--baseline", tmp_path / "b")) == (["nics.firmware_version"], [])


def test_a_gpu_in_mig_mode_is_not_odd_for_its_links(ask):
    links = documents.node()["gpus"][0]["links"]
    assert "links" in outliers(ask, peers({}, {"gpus.0.links": links[:2]}))
    assert "links" not in outliers(ask, peers({}, {"gpus.0.links": links[:2], "gpus.0.settings.mig": True}))


def test_group_by_takes_four_paths_and_no_more(ask):
    paths = "gpus.model,gpus.state,host.product,host.os"
    assert [ask("fleet", [documents.node()], "--group-by", each).returncode
            for each in (paths, paths + ",host.kernel")] == [0, 2]


def test_a_steady_rollout_of_weeks_is_one_line(ask):
    nodes = [documents.node(f"n{index}", changes, hours) for index in range(6)
             for changes, hours in (({}, 999), ({"gpus.*.driver.version": "590.1"}, 1 + 100 * index))]
    assert ask("history", nodes).stdout.count("driver.version") == 1


def test_a_card_has_one_stay_through_a_blind_run_and_before_since(ask):
    nodes = [documents.node("a", changes, hours)
             for changes, hours in (({}, 90), ({**NO_BUS, "gpus": []}, 50), ({}, 1))]
    found = ask("history", nodes, "--json", "--find", nodes[0]["gpus"][0]["serial"], "--since", "10h")
    assert [(stay["first_at"], stay["last_at"]) for stay in json.loads(found.stdout)["sightings"]] == [
        (nodes[0]["collected_at"], nodes[2]["collected_at"])]


def test_doubt_about_one_gpu_does_not_hide_that_another_is_well_again(ask):
    fault = {"code": "ecc_uncorrectable", "severity": "error", "gpu_id": FIRST, "message": "Errors."}
    doubt = {"code": "health_unverified", "severity": "warning", "gpu_id": SECOND, "message": "Unseen."}
    nodes = [documents.node("a", {"findings": [finding]}, hours) for finding, hours in ((fault, 9), (doubt, 1))]
    [event] = json.loads(ask("history", nodes, "--json").stdout)["events"]
    assert [change["code"] for change in event["changes"] if change["kind"] == "finding_cleared"] == [fault["code"]]


def test_node_leaves_the_others_out_of_what_is_missing(ask):
    told = ask("fleet", [documents.node("n1"), documents.node("n2")], "--json", "--expect-nodes", "n[1-4]", "--node",
               "n[1,3]")
    assert json.loads(told.stdout)["missing_nodes"] == ["n3"]


def test_the_reports_marks_order_and_totals(ask, tmp_path):
    (tmp_path / "b").write_text("baseline: 1\nprofiles: [{name: p, match: {host.id: '*'}, expect: "
                                "{labels.rack: {not: z, severity: warning}}}]")
    faults = [{"gpus.0.health": {"ecc_uncorrectable": 1}}, *[{"gpus.0.health": {"power_brake": True}}] * 2,
              {"gpus.0.state": "unknown", "gpus.0.driver": {"name": "other"}, "gpus.0.firmware_version": "7.7"},
              {"labels.rack": "z"}]
    nodes = [documents.node(f"n{index}", {"schema_version": "1.2.0", **fault}) for index, fault in enumerate(faults)]
    page = ask("fleet", nodes, "--format", "html", "--baseline", tmp_path / "b", "--expect-nodes", "n[0-5]").stdout
    *rows, about = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])
    cases = {concern["key"]: [case["title"] for case in concern["cases"]] for concern in about["concerns"]}
    assert cases["failing"] == ["power_brake", "ecc_uncorrectable"] and "warnings" not in cases
    assert rows[3][2] == "warning" and about["shared"][rows[3][6]][0]["firmware_version"] == "7.7"
    assert (about["action"]["hosts"], about["action"]["count"]) == ("n[0-5]", 6)
