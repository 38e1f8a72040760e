"""What the report's script is given to draw. tests/page opens it in a browser."""
import json

import pytest

from documents import H100, node

WARNED = {"schema_version": "1.1.0", "gpus.0.health": {"thermal_slowdown": True}}


@pytest.fixture
def report(gpuinv):
    def make(nodes, *words):
        page = gpuinv("fleet", "-", "--format", "html", *words, input="\n".join(map(json.dumps, nodes))).stdout
        *rows, about = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])
        return {**about, "gpus": {row[0]: about["shared"][row[6]] for row in rows}}
    return make


def test_a_warned_node_is_not_shown_as_passing(report):
    legend = report([node("a", WARNED), node("b")])["legend"]
    assert (legend["warning"]["hosts"], legend["passing"]["hosts"]) == ("a", "b")


@pytest.mark.parametrize("ignored, mark", [("thermal_slowdown", "warning"), ("mixed_vbios", "warning"),
                                           ("thermal_slowdown,mixed_vbios", "passing")])
def test_an_ignored_warning_hides_no_other(report, ignored, mark):
    twice = node("a", {**WARNED, "gpus.1.vbios_version": "96.00.00.00.01"})
    assert report([twice], "--ignore", ignored)["legend"][mark]["hosts"] == "a"


def test_a_ready_gpu_with_a_fault_is_not_usable(report):
    data = report([node("a", {"schema_version": "1.1.0", "gpus.2.health": {"ecc_uncorrectable": 1}})])
    assert [index for index, gpu in enumerate(data["gpus"]["a"]) if not gpu["usable"]] == [2]


def test_a_node_that_never_reported_needs_action_beside_later_concerns(report):
    data = report([node("n1", WARNED), node("n2")], "--expect-nodes", "n[1-3]")
    assert (data["action"]["hosts"], data["total"]) == ("n[1,3]", 3)


def test_a_day_of_the_trend_counts_what_was_fresh_on_that_day(report):
    days = report([node("a", age_hours=12 * age) for age in range(12)])["days"]
    counts = [day["usable_gpu_count"] for day in days if day.get("gpu_count")]
    assert len(counts) >= 5 and set(counts) == {8}


def test_a_card_without_a_driver_is_charted_with_its_twins(report):
    down = node("a", {"gpus.0.state": "no_driver", "gpus.0.model": "10de:2330", "gpus.0.seen_by": ["pci"]})
    charts = [chart for chart in report([down])["charts"] if "VBIOS" in chart["title"]]
    assert [(chart["subject"], [bar["count"] for bar in chart["bars"]]) for chart in charts] == [(H100, [8])]
