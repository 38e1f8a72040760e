"""The alert rules, under "promtool test rules", on the metrics of simulated machines."""
import json
import re
import subprocess

import yaml

from machine import TESTS

RULES = TESTS.parent / "contrib/prometheus/alerts.yml"
MINUTES = 300


def samples(name, node, *options):
    metrics = node.run("--format", "prometheus", *options).stdout
    return {f'{metric}{{job="node",instance="{name}",{labels}}}': value
            for metric, labels, value in re.findall(r"^(\w+)(?:\{(.*)\})? (\S+)$", metrics, re.M)}


def series(name, node, *options, hours=MINUTES // 60, lasts=MINUTES):
    """A scrape a minute. The node takes its inventory for so many hours, and exports it for so many minutes."""
    yield {"series": f'up{{job="node",instance="{name}"}}', "values": f"1x{MINUTES}"}
    yield {"series": f'node_boot_time_seconds{{job="node",instance="{name}"}}', "values": f"-86400x{MINUTES}"}
    for metric, value in samples(name, node, *options).items():
        values = [minute // 60 * 3600 if minute < hours * 60 else hours * 3600 for minute in range(lasts)]
        yield {"series": metric,
               "values": " ".join(map(str, values)) if "timestamp" in metric else f"{value}x{lasts - 1}"}


def series_after_boot(name, runs):
    """The node boots at minute 0. `runs` has the machine that it is at the minute of each inventory."""
    yield {"series": f'node_boot_time_seconds{{job="node",instance="{name}"}}', "values": "0x120"}
    files = {minute: {metric: str(minute * 60) if "timestamp" in metric else value
                      for metric, value in samples(name, node).items()} for minute, node in runs.items()}
    scrapes = [files[max(run for run in runs if run <= minute)] for minute in range(121)]
    for metric in set().union(*scrapes):
        yield {"series": metric, "values": " ".join(scrape.get(metric, "stale") for scrape in scrapes)}


def check_rules(promtool, folder, **test):
    (folder / "test.json").write_text(json.dumps({"rule_files": [str(RULES)], "tests": [{"interval": "1m", **test}]}))
    result = subprocess.run([promtool, "test", "rules", folder / "test.json"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def firing(minute, *alerts):
    return {"expr": 'count by (alertname, instance) (ALERTS{alertstate="firing"})', "eval_time": f"{minute}m",
            "exp_samples": [{"labels": f'{{alertname="Gpuinv{alert}",instance="{name}"}}', "value": 1}
                            for alert, name in alerts]}


def test_rules_pass_the_linter(promtool):
    result = subprocess.run([promtool, "check", "rules", RULES], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_each_alert_fires_for_its_node_alone(promtool, machine, tmp_path):
    (tmp_path / "other.yaml").write_text(
        "baseline: 1\nprofiles: [{name: other, match: {labels.pool: other}, expect: {summary.gpu_count: 1}}]\n")
    well, sick = machine("h100", "well"), machine("power-brake", "sick")
    inputs = [*series("well", well), *series("sick", sick), *series("ignored", sick, "--ignore", "power_brake"),
              *series("stale", well, hours=0), *series("gone", well, lasts=30),
              *series("blind", machine("user-may-not-open-the-devices", "blind")),
              *series("unread", machine("health-queries-fail-on-every-gpu", "unread")),
              *series("unmatched", well, "--baseline", tmp_path / "other.yaml")]
    early = [("NodeFailing", "sick")]
    later = [*early, ("NodeIncomplete", "blind"), ("BaselineUnchecked", "unmatched"), ("MetricsMissing", "gone"),
             *(("NodeUnverified", name) for name in ("blind", "unread", "unmatched"))]
    [stale] = (rule for rule in yaml.safe_load(RULES.read_text())["groups"][0]["rules"] if "Stale" in rule["alert"])
    check_rules(promtool, tmp_path, input_series=inputs,
                promql_expr_test=[firing(10), firing(70, *early), firing(180, *later),
                                  firing(240, *later, ("NodeStale", "stale"))],
                alert_rule_test=[{"eval_time": "4h", "alertname": "GpuinvNodeStale", "exp_alerts": [{
                    "exp_labels": {"job": "node", "instance": "stale", "severity": "warning"},
                    "exp_annotations": {**stale["annotations"],
                                        "summary": "The GPU inventory of stale is 4h 0m 0s old"}}]}])


def test_a_reboot_raises_an_alert_only_if_the_fault_outlasts_the_start(promtool, machine, tmp_path):
    """On systemd 239 the two runs after boot can be twenty minutes apart. Without the second, the hourly one counts."""
    well, driverless, starting = (machine(like, like) for like in ("h100", "no-driver", "gb200-just-booted"))
    nodes = {"driver-late": {-30: well, 1: driverless, 21: well}, "fabric-late": {-30: well, 1: starting, 21: well},
             "driver-late-hourly": {-30: well, 9: driverless, 70: well},
             "fabric-late-hourly": {-30: well, 1: starting, 70: well},
             "mended": {-30: driverless, 11: well},
             "broken": {-30: well, 1: driverless, 11: driverless}, "paused-and-broken": {-30: driverless}}
    paused = ("NodeFailing", "paused-and-broken")
    check_rules(promtool, tmp_path,
                input_series=[each for name, runs in nodes.items() for each in series_after_boot(name, runs)],
                promql_expr_test=[*(firing(minute) for minute in range(15)),
                                  *(firing(minute, paused) for minute in range(15, 26)),
                                  *(firing(minute, paused, ("NodeFailing", "broken")) for minute in range(26, 75))])
