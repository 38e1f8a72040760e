"""The past of saved documents: a year of a fleet, long archives, and history's summary."""
import csv
import io
import json
import random
import time

import pytest

import documents

DAY = 86400
NOW = int(time.time())
PAST_CODES = {"gpu_missing", "memory_wearing", "link_errors", "fault_recurring"}


def stamp(moment, form="%Y-%m-%dT%H:%M:%SZ"):
    return time.strftime(form, time.gmtime(moment))


def card(name, number, bus, device="20b5"):
    address = f"0000:{bus:02x}:00.0"
    return {"id": address, "kind": "discrete", "state": "ready", "seen_by": ["pci", "nvml"], "model": "PCIe card",
            "uuid": f"GPU-{name}-{number}", "serial": f"serial-{name}-{number}", "driver": {"name": "nvidia"},
            "health": {"remapped_rows": 1, "pcie_replays": 2, "ecc_uncorrectable": 0},
            "pci": {"address": address, "vendor_id": "10de", "device_id": device}, "partitions": [], "links": []}


def server(name):
    document = documents.node(name, {"schema_version": "1.2.0", "host.virtual_machine": False, "host.boot_id": "0",
                                     "host.uptime_seconds": 9000})
    return {**document, "gpus": [card(name, number, number + 1) for number in range(4)]}


def without_driver(gpu):
    return {**{key: gpu[key] for key in ("id", "kind", "pci", "partitions", "links")}, "state": "no_driver",
            "seen_by": ["pci"]}


def save(folder, document, moment):
    document = {**document, "collected_at": stamp(moment)}
    return documents.save(folder / document["host"]["id"] / stamp(moment, "%Y%m%dT%H%M%SZ.json"), document)


def live_harmlessly(chance, document, step):
    """Returns what the node shows this once."""
    host, gpus, name = document["host"], document["gpus"], document["host"]["id"]
    for gpu in gpus:
        gpu["health"]["pcie_replays"] += chance.randrange(50)
    event = chance.choice(["reboot", "reload", "swap", "renumber", "upgrade", "clone", "resize", "guest", "blind",
                           *[""] * 20])
    if event in ("reboot", "swap", "renumber", "upgrade", "clone", "resize"):
        host["boot_id"] = str(step)
    if event == "reboot":
        gpus[0]["health"]["pcie_replays"] += 10**7
    elif event == "reload":
        return {**document, "gpus": [without_driver(gpu) for gpu in gpus]}
    elif event == "swap":
        gpus[0] = card(name, 100 + step, int(gpus[0]["id"][5:7], 16), gpus[0]["pci"]["device_id"])
        gpus[0]["health"]["remapped_rows"] = 40
    elif event == "renumber":
        for gpu in gpus:
            gpu["id"] = gpu["pci"]["address"] = f"0000:{int(gpu['id'][5:7], 16) + 1:02x}:00.0"
    elif event == "upgrade":
        document["gpus"] = [card(name, 1000 * step + number, number + 1, f"{step:04}")
                            for number in range(chance.choice([2, 4]))]
    elif event == "clone":
        host["uuid"] = f"uuid-{step}"
        document["gpus"] = gpus[:max(2, len(gpus) - 1)]
    elif event == "resize" and host["virtual_machine"]:
        document["gpus"] = gpus[:2]
    elif event == "guest":
        return {**document, "gpus": [{**without_driver(gpu), "state": "passthrough"} for gpu in gpus]}
    elif event == "blind":
        sources = {**document["sources"], "pci": {"status": "skipped", "errors": []}}
        return {**document, "gpus": gpus[:1], "complete": False, "sources": sources}
    return document


def fall_ill(code, document, day):
    health = document["gpus"][-1]["health"]
    if code == "gpu_missing" and day == 3:
        del document["gpus"][-1]
    health["remapped_rows"] += code == "memory_wearing"
    health["pcie_replays"] += 10800 * (code == "link_errors")
    health["ecc_uncorrectable"] = day % 2 * (code == "fault_recurring")


@pytest.mark.parametrize("node_count", [24, pytest.param(300, marks=pytest.mark.slow)])
def test_in_a_year_every_planted_fault_is_found_and_no_other(gpuinv, tmp_path, node_count):
    planted = set()
    for index in range(node_count):
        chance, document = random.Random(index), server(f"n{index}")
        document["host"].update(virtual_machine=index % 5 == 4, uuid="uuid-0")
        for step in range(1, 51):
            shown, moment = live_harmlessly(chance, document, step), NOW - (372 - 7 * step) * DAY
            if index % 7 == 0:
                shown = {**shown, "past": {"since": stamp(moment - 60), "missing": [], "growth": [], "relapses": []}}
            if chance.random() > 0.1:
                save(tmp_path, shown, chance.choice([*[moment] * 20, 10**9 + step, NOW + 999 * DAY + step]))
        code = sorted(PAST_CODES)[index // 3 % 4] if index % 3 == 0 else None
        for day in range(8):
            fall_ill(code, document, day)
            save(tmp_path, document, NOW - (8 - day) * DAY)
        planted |= {(f"n{index}", code)} if code else set()
    events = json.loads(gpuinv("history", tmp_path, "--json").stdout)["events"]
    assert {(event["node_id"], change["code"]) for event in events for change in event["changes"]
            if change["kind"] == "finding_raised" and change["code"] in PAST_CODES} == planted
    findings = json.loads(gpuinv("fleet", tmp_path, "--json").stdout)["findings"]
    assert {(name, each["code"]) for each in findings
            for name in each["node_ids"] if each["code"] in PAST_CODES} == planted


def test_the_fold_does_not_look_behind_what_was_forgotten(gpuinv, tmp_path):
    document = server("a")
    save(tmp_path, document, NOW - 3 * DAY)
    del document["gpus"][0]
    save(tmp_path, document, NOW - 2 * DAY)
    assert gpuinv("check", "--from", tmp_path).stdout.startswith("gpu_missing")
    past = {"since": stamp(NOW - DAY), "forgotten_at": stamp(NOW - DAY), "missing": [], "growth": [], "relapses": []}
    save(tmp_path, {**document, "past": past}, NOW - DAY)
    save(tmp_path, document, NOW)
    assert gpuinv("check", "--from", tmp_path).returncode == 0


@pytest.mark.parametrize("own_days, words, oldest_opened", [
    (99, ["fleet"], 1), (0, ["fleet"], 32), (99, ["fleet", "--stale", "132h"], 5), (99, ["fleet", "--at", "228h"], 11),
    (0, ["history", "--since", "108h"], 35), (0, ["history", "--node", "b"], 1), (0, ["history"], 59)])
def test_only_the_files_that_the_question_needs_are_opened(gpuinv, tmp_path, own_days, words, oldest_opened):
    past = {"past": {"since": stamp(NOW - 99 * DAY), "missing": [], "growth": [], "relapses": []}} if own_days else {}
    files = [save(tmp_path, {**server("a"), **past}, NOW - days * DAY - 60) for days in range(60)]
    for days, is_opened in (oldest_opened + 1, False), (oldest_opened, True):
        if days < len(files):
            files[days].write_text("{")
            assert (files[days].name in gpuinv(words[0], tmp_path, *words[1:]).stderr) == is_opened


def test_a_series_that_several_nodes_write_to_is_read_whole(gpuinv, tmp_path):
    for days, name in enumerate("abcd", 10):
        documents.save(tmp_path / stamp(NOW - days * DAY, "%Y%m%dT%H%M%SZ.json"),
                       documents.node(name, age_hours=24 * days))
    assert gpuinv("fleet", tmp_path, "--format", "hostlist").stdout == "a,b,c,d\n"


@pytest.fixture
def relapsing(tmp_path):
    document = server("a")
    for day, errors in enumerate([0, 1, 1, 0, 1, 0, 1, 0]):
        document["gpus"][1]["health"].update(ecc_uncorrectable=errors, remapped_rows=1 + day // 7)
        finding = {"code": "ecc_uncorrectable", "severity": "error", "gpu_id": "0000:02:00.0", "message": "Errors."}
        save(tmp_path, {**document, "findings": [finding] * errors}, NOW - (10 - day) * DAY)
    save(tmp_path, {**server("cpu"), "gpus": []}, NOW)
    return tmp_path


def test_the_summary(gpuinv, relapsing):
    summary = json.loads(gpuinv("history", relapsing, "--summary", "--json").stdout)
    assert [[node[key] for key in ("node_id", "episodes", "hours_failing", "hours_silent")]
            for node in summary["nodes"]] == [["a", 3, 96, 24], ["cpu", 0, 0, 0]]
    worst = summary["devices"][0]
    assert [worst[key] for key in ("serial", "episodes", "hours_unusable")] == ["serial-a-1", 3, 96]
    assert worst["counters"][0] == {"name": "remapped_rows", "first": 1, "last": 2}
    rows = list(csv.DictReader(io.StringIO(gpuinv("history", relapsing, "--summary", "--format", "csv").stdout)))
    assert [row["kind"] for row in rows] == ["node"] * 2 + ["gpu"] * 4 and rows[2]["first_at"] == stamp(NOW - 10 * DAY)
    assert "remapped_rows 1 to 2" in gpuinv("history", relapsing, "--summary").stdout
    picked = gpuinv("history", relapsing, "--summary", "--json", "--where", "summary.model=PCIe*").stdout
    assert [node["node_id"] for node in json.loads(picked)["nodes"]] == ["a"]


@pytest.mark.parametrize("state, saved, hours", [("lost", [], 24), ("ready", ["gpu_isolated"], 0)])
def test_the_summary_judges_as_fleet_does(gpuinv, tmp_path, state, saved, hours):
    document = server("a")
    document["gpus"][0]["state"] = state
    document["findings"] = [{"code": code, "severity": "error", "gpu_id": document["gpus"][0]["id"], "message": "x"}
                            for code in saved]
    save(tmp_path, document, NOW - DAY)
    [node] = json.loads(gpuinv("history", tmp_path, "--summary", "--json").stdout)["nodes"]
    assert (node["hours_failing"], gpuinv("fleet", tmp_path, "--strict").returncode) == (hours, int(hours > 0))


def test_a_fault_that_comes_and_goes_is_one_line(gpuinv, relapsing):
    lines = [line for line in gpuinv("history", relapsing).stdout.splitlines() if "error ecc_uncorrectable" in line]
    assert [line.split()[2] for line in lines] == ["raised", "cleared"] and "(3 times" in lines[0]


def test_a_repeated_fault_is_dated_by_its_last_rise(gpuinv, tmp_path):
    for days in range(6, 0, -1):
        document = server("a")
        if days in (5, 3):
            document["gpus"][0]["health"]["ecc_uncorrectable"] = 1
            document["findings"] = [{"code": "ecc_uncorrectable", "severity": "error", "gpu_id": "0000:01:00.0",
                                     "message": "Bad."}]
        save(tmp_path, document, NOW - days * DAY)
    assert f"(2 times, the last at {stamp(NOW - 3 * DAY)})" in gpuinv("history", tmp_path).stdout


def test_silent_hours_add_up(gpuinv, tmp_path):
    for days in 12, 7, 3, 2, 1:
        save(tmp_path, server("a"), NOW - days * DAY)
    [node] = json.loads(gpuinv("history", tmp_path, "--summary", "--json").stdout)["nodes"]
    assert node["hours_silent"] == (5 * 24 - 48) + (4 * 24 - 48)


def test_small_rises_within_one_day_add_up(gpuinv, tmp_path):
    document = server("a")
    for minutes in range(50, -1, -10):
        document["gpus"][0]["health"]["remapped_rows"] += 1
        save(tmp_path, document, NOW - 60 * minutes)
    assert "memory_wearing" in gpuinv("fleet", tmp_path, "--json").stdout


def test_a_card_is_shown_for_its_return(gpuinv, tmp_path):
    document = server("a")
    save(tmp_path, document, NOW - 9 * DAY)
    document["gpus"][1]["health"]["row_remap_failed"] = True
    document["findings"] = [{"code": "row_remap_failed", "severity": "error", "gpu_id": "0000:02:00.0",
                             "message": "Bad."}]
    for days in 8, 7:
        save(tmp_path, document, NOW - days * DAY)
    save(tmp_path, {**server("a"), "gpus": [card("a", 9, 2)]}, NOW - DAY)
    save(tmp_path, server("b"), NOW)
    story = json.loads(gpuinv("show", "serial-a-1", "--from", tmp_path, "--json").stdout)
    assert (story["host"]["id"], story["findings"][0]["first_at"]) == ("a", stamp(NOW - 8 * DAY))
    assert "replaced" in gpuinv("show", "serial-a-1", "--from", tmp_path).stdout
    assert gpuinv("show", "serial-a-7", "--from", tmp_path).returncode == 1
    assert "--node" in gpuinv("check", "--from", tmp_path).stderr
    assert gpuinv("check", "--from", tmp_path, "--node", "b").returncode == 0


def test_each_card_keeps_its_own_message_in_the_history(gpuinv, tmp_path):
    save(tmp_path, server("a"), NOW - DAY)
    findings = [{"code": "x", "severity": "error", "gpu_id": f"0000:0{bus}:00.0", "message": f"Of {bus}."}
                for bus in (1, 2)]
    save(tmp_path, {**server("a"), "findings": findings}, NOW)
    said = gpuinv("history", tmp_path, "--find", "serial-a-1").stdout
    assert "Of 2." in said and "Of 1." not in said
