"""history and fleet --at on a generated year of swaps, moves, rollouts, outages and wrong clocks."""
import collections
import json
import os

import pytest

from year import ROLLOUTS, Year, moment

FOLLOWERS = ("gsp_version", "driver.opencl_version")


@pytest.fixture(scope="module", params=[1, pytest.param(2, marks=pytest.mark.slow)])
def year(request, tmp_path_factory):
    return Year(request.param, tmp_path_factory.mktemp("year"))


def what_of(change):
    if change["kind"] == "gpu_replaced":
        return f"{change['old_gpu']['uuid']} {change['new_gpu']['uuid']}"
    return change.get("code") or f"{change.get('field')} {change.get('old')} {change.get('new')}"


def flatten(events):
    return collections.Counter(
        (event["node_id"], event["collected_at"], event["previous_at"], change["kind"], what_of(change), gpu)
        for event in events for change in event["changes"] if change.get("field") not in FOLLOWERS
        for gpu in change["gpu_ids"] or [None])


def test_history_finds_every_planted_event_and_no_other(gpuinv, year):
    result = gpuinv("history", year.folder, "--json")
    answer = json.loads(result.stdout)
    found, planted = flatten(answer["events"]), collections.Counter(year.events)
    assert {"gpu_replaced", "gpu_changed", "source_changed", "finding_raised"} <= {event[3] for event in planted}
    assert (result.returncode, list(found - planted), list(planted - found)) == (0, [], [])
    times = [event["collected_at"] for event in answer["events"]]
    assert times == sorted(times)
    assert sorted(entry["file"] for entry in answer["misdated"]) == sorted(map(str, year.misdated)) != []


def test_since_and_node_only_pick_among_the_events(gpuinv, year):
    result = gpuinv("history", year.folder, "--json", "--since", moment(200)[:10], "--node", "node[03-07]")
    assert flatten(json.loads(result.stdout)["events"]) == collections.Counter(
        event for event in year.events if event[1] >= moment(200) and "node03" <= event[0] <= "node07")


def test_every_card_is_sighted_where_it_was(gpuinv, year):
    sightings = json.loads(gpuinv("history", year.folder, "--json", "--find", "GPU-").stdout)["sightings"]
    assert len(sightings) == len(year.places)
    assert {(each["serial"], each["node_id"], each["gpu_id"]): [each["first_at"], each["last_at"]]
            for each in sightings} == year.places


def test_each_card_that_moved_has_one_story(gpuinv, year):
    stories = [line.split()[3].rstrip(",") for line in gpuinv("history", year.folder).stdout.splitlines()
               if line.endswith("has been in:")]
    counts = collections.Counter(serial for serial, _, _ in year.places)
    assert sorted(stories) == sorted(serial for serial in counts if counts[serial] > 1) != []


@pytest.mark.parametrize("day", [0, min(ROLLOUTS) + 1, 150, 290, 364])
@pytest.mark.slow
def test_fleet_at_a_day_is_fleet_on_the_files_until_then(gpuinv, year, tmp_path, day):
    for path in [path for written, _, path in year.files if written <= day]:
        (tmp_path / path.parent.name).mkdir(exist_ok=True)
        os.link(path, tmp_path / path.parent.name / path.name)
    for options in (["--json", "--group-by", "gpus.driver.version"], ["--format", "csv"], []):
        then, copy = (gpuinv("fleet", ".", "--stale", "999d", *options, *more, cwd=folder) for folder, more in (
            (year.folder, ["--at", moment(day)[:10]]), (tmp_path, [])))
        assert (then.returncode, then.stderr) == (0, copy.stderr)
        assert [line for line in then.stdout.splitlines() if "document_count" not in line] == [
            line for line in copy.stdout.splitlines() if "document_count" not in line] != []


@pytest.mark.parametrize("command", [
    "history . bad", "history . --json", "history . --find 17 --yaml", "fleet . bad --json --group-by gpus.state",
    "fleet . --at 200d", "fleet . --format csv", "fleet . --format ndjson", "fleet . --find 17",
    "diff node01 . --json"])
@pytest.mark.slow
def test_one_processor_gives_the_same_output_as_all(gpuinv, year, command):
    first = min(os.sched_getaffinity(0))
    alone, shared = (gpuinv(*command.split(), cwd=year.folder, preexec_fn=start)
                     for start in (lambda: os.sched_setaffinity(0, {first}), None))
    assert alone.stdout and (alone.returncode, alone.stdout, alone.stderr) == (
        shared.returncode, shared.stdout, shared.stderr)
