"""Prometheus's own parser and linter accept the metrics."""
import subprocess

import pytest

HOSTILE = ["--label", 'a"b\\=line\nbreak\x1b[2J', "--label", "\\x01=1", "--label", "\x01=1", "--label", "empty="]


@pytest.mark.parametrize("name", ["hgx-h100", "mi300x", "cpu-only", "mig", "jetson", "fabric-manager-down",
                                  "driver-upgraded-without-reboot", "hostile-strings", "large-integers"])
def test_metrics_pass_the_check(promtool, machine, name):
    metrics = machine(name).run("--format", "prometheus", *HOSTILE).stdout
    assert "gpuinv_gpus{" in metrics
    result = subprocess.run([promtool, "check", "metrics"], input=metrics, text=True, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
