"""Which nodes gpuinv baseline learns from, and what it makes of those that differ."""
import json

import pytest

from baselines import MISMATCH, UNMATCHED, baseline, codes, of_baseline, profile

pytest_plugins = ["baselines"]
# A guest may have a part of a board, so that no check objects to a card or a link that it lacks.
GUEST = {"summary.expected_gpu_count": None,
         "host.virtual_machine": True, "gpus.*.settings.virtualization": "passthrough"}
ONE_LEFT = {"gpus.1": None, "summary.gpu_count": 1}
TWO_CHIPS = {"summary.expected_gpu_count": None, "gpus.0.pci.device_id": "aaaa"}
NO_GPUS = {"gpus": [], "summary.gpu_count": 0}


def gpus(count):
    return {**{f"gpus.{index}": None for index in range(7, count - 1, -1)}, "summary.gpu_count": count}


@pytest.fixture
def nodes(collected):
    def make(count, changes=None, prefix="odd"):
        return [collected(changes={**GUEST, "host.id": f"{prefix}{index}", **(changes or {})})
                for index in range(count)]
    return make


@pytest.fixture
def drafting(gpuinv):
    return lambda documents, *flags: gpuinv("baseline", "-", *flags, input="\n".join(map(json.dumps, documents)))


@pytest.mark.parametrize("changes, path", [
    (gpus(7), "summary.gpu_count"), ({"gpus.3.links.5.active": False}, "gpus.links"),
    ({"host.cpu_count": 2}, "host.cpu_count"), ({"host.memory_bytes": 1 << 36}, "host.memory_bytes"),
    ({"summary.nvswitch_count": 3}, "summary.nvswitch_count"), ({"summary.nic_count": 11}, "summary.nic_count"),
    ({"nics.0.ports.0.state": "down"}, "nics"), ({"nics.0.ports.0.rate_mbps": 100000}, "nics"),
    ({"nics.0.firmware_version": "1.0"}, "nics.firmware_version"),
    ({"host.gpudirect_modules": ["gdrdrv"]}, "host.gpudirect_modules"),
    ({"gpus.*.driver.version": "99.1"}, "gpus.driver.version"),
    ({"gpus.2.vbios_version": "96.00.99.00.01"}, "gpus.vbios_version"),
    ({"gpus.2.settings.ecc": False}, "gpus.settings.ecc"), ({"gpus.2.memory_bytes": 1}, "gpus.memory_bytes"),
    ({"gpus.2.settings.power_limit_milliwatts": 200000}, "gpus.settings.power_limit_milliwatts"),
    ({"gpus.2.nearest_nics.*.pcie": "sys"}, "gpus.nearest_nics.pcie")], ids=lambda value: str(value)[:30])
def test_one_odd_node_does_not_loosen_the_draft(nodes, drafting, judge, changes, path):
    good, (odd,) = nodes(10, prefix="good"), nodes(1, changes)
    result = drafting([*good, odd])
    assert (result.returncode, result.stderr) == (
        0, "gpuinv: these nodes differ from most of their kind, and the draft does not allow that: odd0\n")
    assert judge(good[0], result.stdout) == []
    assert {(each["code"], each["path"]) for each in judge(odd, result.stdout)} == {(MISMATCH, path)}


@pytest.mark.parametrize("counts, rule", [
    ({8: 1, 7: 1}, "8  # nodes differ: 7 on 1, 8 on 1"), ({8: 3, 7: 2}, "8  #"), ({8: 1, 4: 3}, "{one_of: [4, 8]}  #")])
def test_a_count_gives_way_to_a_higher_one_and_is_never_a_range(nodes, draft, counts, rule):
    documents = [each for count, many in counts.items() for each in nodes(many, gpus(count), f"with{count}-")]
    assert f"summary.gpu_count: {rule}" in draft(*documents)


@pytest.mark.parametrize("count, changes", [
    (1, {"gpus.*.driver.version": "1000.1"}), (1, {"gpus.*.vbios_version": "96.00.E0.00.01"}),
    (3, {"gpus.*.driver.version": "99.1"}), (3, {"host.gpudirect_modules": []}), (3, {"nics.*.board_id": "OTHER"}),
    (3, {"gpus.*.settings.mig": True, "gpus.*.links": []}), (3, {"gpus.0.settings.mig": True, "gpus.0.links": []})],
    ids=lambda value: str(value)[:30])
def test_an_upgrade_or_a_common_variant_is_allowed(nodes, drafting, judge, count, changes):
    usual, others = nodes(4, prefix="usual"), nodes(count, changes)
    result = drafting([*usual, *others])
    assert (result.returncode, result.stderr) == (0, "")
    assert judge(usual[0], result.stdout) == judge(others[0], result.stdout) == []
    cut, = nodes(1, {"gpus.3.links.5.active": False})
    assert [each["path"] for each in judge(cut, result.stdout)] == ["gpus.links"]


def test_it_learns_only_from_nodes_that_pass_todays_checks(nodes, draft, drafting):
    good = nodes(1, prefix="good")
    failing = nodes(3, {**gpus(7), "gpus.0.health.row_remap_failed": True}, "failing")
    unverified = nodes(3, {**gpus(6), "sources.pci.status": "failed", "complete": False}, "blind")
    result = drafting([*good, *failing, *unverified])
    assert (result.returncode, result.stdout.replace("  # From 1 node.\n", "")) == (0, draft(*good))
    assert [line.split(": ")[-1] for line in result.stderr.splitlines()] == ["blind[0-2]", "failing[0-2]"]


@pytest.mark.parametrize("case, flags, status", [("handle-lost", [], 1), ("h100", ["--source", "pci"], 4)])
def test_without_a_node_that_passes_it_writes_nothing(machine, written, case, flags, status):
    path = written("kept")
    result = machine(case).run("baseline", *flags, "-o", path)
    assert (result.returncode, path.read_text()) == (status, "kept") and "learns nothing" in result.stderr


@pytest.mark.parametrize("text, status", [
    (baseline(profile("", "labels.a: b")), 0), (baseline(profile("gpus.firmware_version: 1")), 0),
    (baseline(profile("summary.gpu_count: 2")), 1)])
def test_an_earlier_baseline_counts_only_where_it_failed_the_node(machine, drafting, written, text, status):
    document = json.loads(machine("h100").run("--json", "--baseline", written(text)).stdout)
    assert of_baseline(document["findings"]) and drafting([document]).returncode == status


@pytest.mark.parametrize("product", ["One product", None])
def test_kinds_with_one_product_are_told_apart_by_their_gpus(gpuinv, collected, draft, written, product):
    cases = [("h100", {}), ("mi300x", {}), ("hgx-h100", {"host.product": "Another"}), ("arc", TWO_CHIPS),
             ("arc", {**TWO_CHIPS, "gpus.0": None})]
    documents = [collected(case, {"host.id": f"n{index}", "host.product": product, **changes})
                 for index, (case, changes) in enumerate(cases)]
    documents += [collected("cpu-only", {"host.id": f"cpu{index}", "host.product": product}) for index in range(3)]
    path = written(draft(*documents))
    marked = [json.loads(gpuinv("--json", "--from", "-", "--baseline", path, input=json.dumps(document)).stdout)
              for document in documents]
    fitting = [tuple(document["summary"]["baseline_profiles"]) for document in marked]
    assert len(set(fitting)) == 6 and {len(names) for names in fitting} == {1}
    assert [of_baseline(document["findings"]) for document in marked] == [[]] * len(documents)


@pytest.mark.parametrize("product", ["One product", None])
@pytest.mark.parametrize("case, build, loss, other", [
    ("h100", {}, NO_GPUS, NO_GPUS), ("h100", {}, NO_GPUS, {"gpus.0.pci.device_id": "aaaa"}),
    ("arc", TWO_CHIPS, ONE_LEFT, ONE_LEFT), ("integrated-beside-discrete", {}, ONE_LEFT, ONE_LEFT)])
def test_a_node_that_loses_cards_fits_no_other_kind(collected, draft, judge, product, case, build, loss, other):
    def node(name, changes):
        return collected(case, {"host.id": name, "host.product": product, **build, **changes})
    text = draft(node("whole", {}), node("other", other))
    assert judge(node("whole", {}), text) == judge(node("other", other), text) == []
    assert codes(judge(node("whole", loss), text)) == [UNMATCHED]


def test_a_few_nodes_without_gpus_get_no_profile(nodes, drafting, judge):
    bare, = nodes(1, {**NO_GPUS, "summary.nvswitch_count": 0})
    result = drafting([*nodes(2, prefix="good"), bare])
    assert result.stderr.endswith("does not allow that: odd0\n") and codes(judge(bare, result.stdout)) == [UNMATCHED]


def test_only_the_newest_document_of_a_node_counts(collected, draft):
    old = collected(changes={"collected_at": "2020-01-01T00:00:00Z", "gpus.*.vbios_version": "96.00.01.00.01"})
    assert draft(old, collected()) == draft(collected(), old) == draft(collected())
