"""`make machine`: from a redacted document to a simulated machine that gives it again."""
import json
import os
import re
import subprocess
import sys

import pytest

from expectations import unmet
from machine import TESTS, Machine, cases, load

SPREAD = ["h100", "mig", "nvlinks-down", "fabric-faults", "a-few-queries-fail-everywhere", "handle-crashes",
          "handle-hangs", "driver-upgraded-without-reboot", "mi300x-cpx", "xgmi-link-down", "amd-reset-under-way",
          "arc", "arc-in-survivability-mode", "gaudi-needs-a-reset", "dead-rail", "narrow-uplink", "acs-on",
          "not-root", "nic-probe-failed", "aer-uncorrectable", "roce-bond-on-one-leg", "other-fabrics", "connectx-8",
          "guest-nics", "two-ports-on-one-function", "slot-on-a-switch-port", "xid-79", "nvlink-xid-fatal",
          "sxid-fatal"]
PLATFORM = ("virtual_machine", "bios_version", "bios_date", "bmc_version", "cpu_model", "cpu_count", "memory_bytes",
            "iommu", "rocm_version", "xids")


@pytest.fixture
def convert(tmp_path):
    """Runs what `make machine` runs, on that text. The machine goes to out.yaml."""
    def run(text, name="reported"):
        (tmp_path / "report.json").write_text(text)
        return subprocess.run(
            [sys.executable, "-m", "from_report", tmp_path / "report.json", name, tmp_path / "out.yaml"],
            capture_output=True, text=True, timeout=120, env={**os.environ, "PYTHONPATH": str(TESTS / "support")})
    return run


@pytest.mark.slow
@pytest.mark.parametrize("name", SPREAD)
def test_round_trip(name, machine, convert, tmp_path):
    text = machine(name).run("--json", "--redact", *cases()[name].get("args", [])).stdout
    result = convert(text)
    assert (result.returncode, result.stderr) == (0, "")
    assert "reproduces every value" in result.stdout
    assert "Correct them to the right answer" in (tmp_path / "out.yaml").read_text()

    case = load(tmp_path / "out.yaml")["reported"]
    replayed = Machine(case, tmp_path / "machine").run("--json", *case.get("args", []))
    report, replay = (json.loads(re.sub(r',\s*"line": ".*"', "", re.sub(r"(/[\w.-]+)+/lib", "lib", each)))
                      for each in (text, replayed.stdout))
    assert replayed.returncode == case.get("exit", 0)
    assert replay["gpus"] == report["gpus"]
    assert replay["nics"] == report["nics"]
    assert [replay["host"].get(key) for key in PLATFORM] == [report["host"].get(key) for key in PLATFORM]
    assert replay["host"].get("gpudirect_modules", []) == report["host"].get("gpudirect_modules", [])
    assert replay["findings"] == report["findings"]
    assert not unmet(replay, case["expect"])


def test_tells_what_is_not_reproduced(machine, convert):
    report = json.loads(machine("h100").run("--json", "--redact").stdout)
    report["gpus"][0]["model"] = "Another"
    report["findings"].append({"code": "gpu_lost", "severity": "error", "message": "It is lost."})
    told = convert(json.dumps(report)).stdout
    assert 'gpus.0.model: the report has "Another", the replay "NVIDIA H100 80GB HBM3"' in told
    assert "only the report has the error gpu_lost" in told


@pytest.mark.parametrize("args, message", [(["--json"], "is not redacted"),
                                           (["--json", "--redact", "--brief"], "is a brief document"),
                                           ([], "as JSON")])
def test_refuses(args, message, machine, convert, tmp_path):
    result = convert(machine("h100").run(*args).stdout)
    assert result.returncode == 1
    assert message in result.stderr
    assert not (tmp_path / "out.yaml").exists()


def test_refuses_one_serial_number_among_the_raw_answers(machine, convert):
    report = json.loads(machine("h100").run("--json", "--redact").stdout)
    report["sources"]["nvml"]["devices"][0]["attributes"]["serial"] = "1650000012345"
    assert "is not redacted: sources.nvml.devices.0.attributes.serial" in convert(json.dumps(report)).stderr


def test_replaces_nothing(convert, tmp_path):
    assert "a machine called h100 already" in convert("", name="h100").stderr
    (tmp_path / "out.yaml").write_text("mine")
    assert "exists already" in convert("").stderr
    assert (tmp_path / "out.yaml").read_text() == "mine"
