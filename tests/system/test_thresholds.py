"""Rules at their very edge, where a slip by one would pass every other test."""
import json

import pytest

from documents import node


@pytest.fixture
def fleet(gpuinv):
    return lambda nodes, *words: gpuinv("fleet", "-", *words, input="\n".join(map(json.dumps, nodes))).stdout


def test_no_gpu_is_usable_in_a_node_that_fails_as_a_whole(fleet):
    summary = json.loads(fleet([node("a", {"summary.expected_gpu_count": 9}), node("b")], "--json"))["summary"]
    assert (summary["gpu_count"], summary["usable_gpu_count"]) == (16, 8)


@pytest.mark.parametrize("shared, servers", [(1, 2), (4, 2), (5, 1)])
def test_a_mainboard_is_replaced_only_if_most_gpus_stay(fleet, shared, servers):
    old = node("a", age_hours=5)
    new = node("a", {"host.serial": "NEW", **{f"gpus.{index}.uuid": f"GPU-{index}" for index in range(shared, 8)}})
    assert json.loads(fleet([old, new], "--json"))["summary"]["node_count"] == servers


def test_a_switch_means_the_same_in_a_baseline_as_in_the_config(gpuinv, tmp_path):
    (tmp_path / "b").write_text("baseline: 1\nprofiles: [{name: a, expect: {gpus.settings.ecc: y}}]")
    assert gpuinv("check", "--from", "-", "--baseline", tmp_path / "b", input=json.dumps(node())).returncode == 0


@pytest.mark.parametrize("cards, faster, is_slow", [(3, 2, False), (4, 3, True), (4, 2, True), (5, 2, False)])
def test_an_idle_link_is_slow_only_behind_most_of_three_twins(gpuinv, cards, faster, is_slow):
    link = {"max_generation": 5, "port_max_generation": 5}
    document = node("a", {f"gpus.{index}.pci": {
        "address": f"0000:0{index}:00.0", "device_id": "2330" if index < cards else f"{index:04}",
        "link": {**link, "generation": 5 if index < faster or index >= cards else 4}} for index in range(8)})
    document["schema_version"] = "1.1.0"
    said = gpuinv("check", "--from", "-", "--json", input=json.dumps(document)).stdout
    assert ("pcie_speed_degraded" in said) == is_slow


@pytest.mark.parametrize("port, generation, is_narrow", [(4, 4, True), (5, 4, False), (5, 5, True)])
def test_a_link_s_width_is_judged_at_the_speed_that_its_slot_allows(gpuinv, port, generation, is_narrow):
    link = {"width": 8, "max_width": 16, "port_max_width": 16, "max_generation": 5, "port_max_generation": port,
            "generation": generation}
    document = node("a", {"schema_version": "1.1.0", "gpus.0.pci.link": link})
    said = gpuinv("check", "--from", "-", "--json", input=json.dumps(document)).stdout
    assert ("pcie_width_degraded" in said) == is_narrow


@pytest.mark.parametrize("odd, blamed", [(3, 3), (4, 8), (5, 3)])
def test_the_rarer_vbios_is_blamed_and_in_a_tie_both_are(gpuinv, odd, blamed):
    versions = {f"gpus.{index}.vbios_version": "96.00.00.00.01" for index in range(odd)}
    document = node("a", {"schema_version": "1.1.0", **versions})
    said = json.loads(gpuinv("check", "--from", "-", "--json", input=json.dumps(document)).stdout)
    assert [finding["code"] for finding in said["findings"]] == ["mixed_vbios"] * blamed
