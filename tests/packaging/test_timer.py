"""The packaged timer and service under a real systemd."""
import json
import re

import pytest

import examples
from node import DOCUMENT, UNMATCHED, opencl_devices, wait_for
from validate import checked

START = "systemctl start gpuinv.service"


def kept(node):
    return checked(node.path(DOCUMENT).read_text())


def test_timer_delivers_pocl_s_device(installed):
    installed.write("/etc/gpuinv/token", "sesame\n", 0o600)
    installed.write("/etc/gpuinv/config.yaml",
                    f"post: {installed.listen()}/nodes/{{node_id}}\ntoken-file: /etc/gpuinv/token\n")
    # Only the wait is shortened.
    installed.drop_in("gpuinv.timer", "[Timer]\nOnBootSec=1s\nRandomizedDelaySec=0\n")
    installed.run("systemctl enable --now gpuinv.timer")
    request = wait_for(installed.requests, "a delivery")[0]
    assert (request["path"], request["authorization"]) == ("/nodes/test-node", "Bearer sesame")
    assert opencl_devices(checked(request["body"]))["Portable Computing Language"] == 1
    wait_for(lambda: installed.show("gpuinv.timer", "SubState") == "waiting", "the next hour's turn")
    assert installed.show("gpuinv.service", "Result") == "success"
    assert kept(installed)["fingerprint"] == checked(request["body"])["fingerprint"]


def test_timer_runs_again_after_the_first_ten_minutes(installed):
    """Its minutes are seconds here, and count from its own start, since the node has been up for some."""
    minutes = re.findall(r"(?m)^OnBootSec=(\d+)min$", installed.run("systemctl cat gpuinv.timer"))
    assert [int(each) > 10 for each in minutes] == [False, True]
    installed.drop_in("gpuinv.timer", "[Timer]\nOnCalendar=\nRandomizedDelaySec=0\n"
                      + "".join(f"OnActiveSec={each}s\n" for each in minutes))
    installed.drop_in("gpuinv.service",
                      "[Service]\nExecStart=\nExecStart=/bin/sh -c 'echo run >>/var/lib/gpuinv/runs'\n")
    installed.run("systemctl start gpuinv.timer")
    wait_for(lambda: installed.show("gpuinv.timer", "SubState") == "elapsed", "the last run")
    assert installed.path("/var/lib/gpuinv/runs").read_text().split() == ["run", "run"]


def test_documented_daily_timer_keeps_the_runs_after_boot(installed):
    def times():
        return sorted(re.findall(r"On\w+=\w+", installed.show("gpuinv.timer", "TimersMonotonic")))
    before = times()
    installed.drop_in("gpuinv.timer", examples.block("install.md", "OnCalendar=daily"))
    assert times() == before and len(before) == 2


def test_unverified_node_does_not_fail_the_unit_but_a_failing_one_does(installed):
    installed.write("/etc/gpuinv/baseline.yaml", UNMATCHED)
    installed.write("/etc/gpuinv/config.yaml", "strict: true\nbaseline: baseline.yaml\n")
    installed.run("mkdir -p /var/lib/prometheus/node-exporter")
    installed.drop_in("gpuinv.service", examples.block("install.md", "ExecStopPost="))
    assert installed.attempt("gpuinv push -o /tmp/node.json").returncode == 4
    installed.run(START)
    assert 'gpuinv_verdict{verdict="unverified"} 1' in installed.run("cat /var/lib/prometheus/*/gpuinv.prom")
    installed.write("/etc/gpuinv/config.yaml", "strict: true\nexpect-gpus: 99\n")
    assert not installed.succeeds(START)


def test_service_reads_the_kernel_log_but_cannot_consume_or_clear_it(installed):
    installed.give_kernel_log()
    installed.run(START)
    assert kept(installed)["sources"]["kernel_log"]["status"] == "ok"
    # This dmesg only reads, but through the system call that could also clear the log.
    installed.run("dmesg --syslog >/dev/null; test -r /proc/kmsg")
    installed.drop_in("gpuinv.service", "[Service]\nExecStart=\n"
                      "ExecStart=/bin/sh -c '! dmesg --syslog >/dev/null && test ! -r /proc/kmsg'\n")
    installed.run(START)


def test_sandbox_hides_nothing_and_says_nothing(installed):
    installed.run(START)
    outside, inside = checked(installed.run("gpuinv --json")), kept(installed)
    assert opencl_devices(inside) == opencl_devices(outside)
    assert inside["host"].pop("uptime_seconds") <= outside["host"].pop("uptime_seconds")
    for key in ("host", "gpus", "findings", "complete", "fingerprint"):
        assert inside[key] == outside[key]
    assert installed.run("journalctl --sync; journalctl --quiet --identifier gpuinv") == ""
    assert not installed.succeeds(f"setpriv --reuid nobody --regid nogroup --clear-groups cat {DOCUMENT}")


def test_system_calls_that_systemd_239_does_not_list_cost_no_device(installed):
    installed.drop_in("gpuinv.service", "[Service]\nSystemCallFilter=~clone3 close_range faccessat2 rseq\n")
    installed.run(START)
    assert opencl_devices(kept(installed))["Portable Computing Language"] == 1


def test_sandbox_opens_device_files_and_writes_only_its_own(installed):
    installed.run("mknod -m 660 /dev/nvidia0 c 1 3")
    installed.drop_in("gpuinv.service", "[Service]\nExecStart=\n"
                      "ExecStart=/bin/sh -ec ': <>/dev/nvidia0; test -d /proc/driver; test ! -w /etc -a ! -w /var'\n")
    installed.run(START)
    # That file has the numbers of /dev/null, which every policy allows.
    assert installed.show("gpuinv.service", "DevicePolicy") == "auto"
    assert installed.show("gpuinv.service", "DeviceAllow") == ""


def test_eight_simulated_gpus_are_ready_in_the_sandbox(installed, machine):
    installed.take_folder(machine("hgx-h100").folder, "/opt/machine")
    installed.write("/etc/gpuinv/config.yaml", "sysroot: /opt/machine/sysroot\n")
    installed.drop_in("gpuinv.service",
                      "[Service]\nEnvironment=LD_LIBRARY_PATH=/opt/machine/lib OCL_ICD_VENDORS=/opt/machine/icd\n")
    installed.run(START)
    assert [gpu["seen_by"] for gpu in kept(installed)["gpus"]] == [["pci", "opencl", "cuda", "nvml"]] * 8


def test_token_as_a_credential(installed):
    installed.write("/root/token", "from-systemd\n", 0o600)
    installed.write("/etc/gpuinv/config.yaml", f"post: {installed.listen()}\ntoken-file: token\n")
    installed.drop_in("gpuinv.service", "[Service]\nLoadCredential=token:/root/token\n")
    installed.run(START)
    assert [request["authorization"] for request in installed.requests()] == ["Bearer from-systemd"]


def test_outage_fails_the_unit_and_the_next_run_makes_up_for_it(installed):
    config = "post: http://127.0.0.1:8080\nretries: 0\nlabel: {rack: %s}\n"
    installed.write("/etc/gpuinv/config.yaml", config % "old")
    assert not installed.succeeds(START)
    assert installed.show("gpuinv.service", "ExecMainStatus") == "3"
    assert kept(installed)["labels"] == {"rack": "old"}
    installed.listen()
    installed.write("/etc/gpuinv/config.yaml", config % "new")
    installed.run(START)
    assert [json.loads(request["body"])["labels"]["rack"] for request in installed.requests()] == ["old", "new"]


def test_pause_file_stops_the_service_and_the_fact_s_drivers(installed):
    installed.write("/etc/gpuinv/pause", "")
    installed.run(START)
    assert not installed.path(DOCUMENT).exists()
    fact = checked(installed.run("/etc/ansible/facts.d/gpuinv.fact"))
    assert [name for name, source in fact["sources"].items() if source["status"] != "skipped"] == ["pci"]
    installed.run(f"rm /etc/gpuinv/pause; {START}")
    assert kept(installed)["sources"]["opencl"]["status"] == "ok"


@pytest.mark.parametrize("daemon", ["nvidia-persistenced", "nvidia-fabricmanager"])
def test_service_waits_for(installed, daemon):
    installed.write(f"/etc/systemd/system/{daemon}.service",
                    f"[Service]\nType=oneshot\nExecStart=/bin/sh -c 'sleep 3; test ! -e {DOCUMENT}'\n")
    installed.run(f"systemctl daemon-reload; systemctl start --no-block {daemon}; {START}")
    assert installed.show(daemon, "ActiveState") == "inactive"
    assert installed.path(DOCUMENT).exists()


def test_missing_device_files_are_made_outside_the_sandbox_and_open_to_all(installed):
    installed.run("mount -t tmpfs tmpfs /proc/driver; mount -t tmpfs tmpfs /sys/module")
    for address, minor in (("0000:18:00.0", 3), ("0000:2a:00.0", 0)):
        installed.write(f"/proc/driver/nvidia/gpus/{address}/information", f"IRQ: \t 16\nDevice Minor: \t {minor}\n")
    capabilities = [f"/proc/driver/nvidia/capabilities/{name}"
                    for name in ("mig/monitor", "gpu0/mig/gi1/access", "gpu0/mig/gi1/ci0/access")]
    for minor, name in enumerate(capabilities):
        installed.write(name, f"DeviceFileMinor: {minor}\nDeviceFileMode: 292\n")
    # Making a device file and writing to /etc both take what the sandbox denies.
    installed.write("/usr/bin/nvidia-modprobe",
                    '#!/bin/sh\nmkdir -p /dev/nvidia-caps; mknod /dev/made$$ c 1 3 && echo "$*" >>/etc/calls\n', 0o755)
    installed.run(START)
    assert installed.path("/etc/calls").read_text().splitlines() == [
        "", "-c 255", "-u -c 0", "-c 3 -c 0 -f " + " -f ".join(capabilities)]
    assert installed.run("stat -c %a /dev/nvidia-caps") == "755\n"

    installed.run("rm /etc/calls; mkdir /sys/module/nvidia /sys/module/nvidia_uvm; cd /dev; "
                  f"touch nvidiactl nvidia-uvm nvidia3 nvidia-caps/nvidia-cap0 nvidia-caps/nvidia-cap1; {START}")
    assert installed.path("/etc/calls").read_text() == f"-c 0 -f {capabilities[2]}\n"


def test_hung_module_load_does_not_cost_the_inventory(installed):
    installed.write("/usr/bin/nvidia-modprobe", "#!/bin/sh\ntrap '' TERM\nexec sleep 1000\n", 0o755)
    installed.run(f"sed -i 's/KILL 45/KILL 1/' /usr/libexec/gpuinv/prepare-devices; {START}")
    assert kept(installed)["host"]["id"] == "test-node"


def test_documented_drop_in_lets_the_service_keep_a_history(installed):
    installed.write("/etc/gpuinv/config.yaml", examples.block("fleet.md", "output:"))
    installed.drop_in("gpuinv.service", examples.block("fleet.md", "ReadWritePaths="))
    assert not installed.succeeds(START), "the share is missing"
    assert kept(installed)["host"]["id"] == "test-node"
    installed.run("groupadd gpuadmin\n" + examples.block("fleet.md", "sudo install").removeprefix("sudo "))
    # Runs in one second would share a name. The files are the one that waited and the next; the last run is unchanged.
    installed.run(f"sleep 1; {START}; sleep 1; {START}")
    installed.run("setpriv --reuid nobody --regid gpuadmin --clear-groups gpuinv history /shared/gpuinv")
    assert len(installed.run("ls /shared/gpuinv/test-node").split()) == 2
    installed.drop_in("gpuinv.service", "")
    installed.run("rm -r /var/lib/gpuinv/*")
    assert not installed.succeeds(START), "the sandbox lets it write without the drop-in"
