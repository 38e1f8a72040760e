"""A real munged, slurmctld and slurmd on loopback, with one simulated node and all their files in one folder."""
import os
import re
import socket
import subprocess
import time
from pathlib import Path

from machine import TESTS, Machine
from needs import need_tool

SCRIPT = TESTS.parent / "contrib/slurm/slurm-check"
# Not the host's name, so the script has to take it from slurmd.
NODE = "sim7"
CONFIG = """
ClusterName=gpuinv
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MessageTimeout=30
BatchStartTimeout=60
HealthCheckProgram={folder}/health-check
HealthCheckInterval=1
Prolog={folder}/run-script
Epilog={folder}/epilog
NodeName={node} NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes={node} Default=YES
"""


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.daemons = []
        self.environment = {"PATH": os.defpath, "SLURM_CONF": str(self.folder / "slurm.conf")}

    def start(self, more_config=""):
        folder = self.folder
        folder.chmod(0o755)
        for name in "state", "spool", "bin":
            (folder / name).mkdir()
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        (folder / "slurm.conf").write_text(CONFIG.format(folder=folder, node=NODE, ports=free_ports()) + more_config)
        self.script("bin/logger", f'printf "%s\\n" "$*" >>{folder}/syslog')
        self.script("run-script", f"GPUINV_SLURM_SETTINGS={folder}/settings exec {SCRIPT}")
        # Only the runs that a test asks for, so that none straddles a change of the node.
        for name in "health-check", "epilog":
            self.script(name, f"rm {folder}/{name}-asked 2>/dev/null || exit 0\n"
                              f"{folder}/run-script\necho $? >{folder}/done")
        self.become("h100")
        self.spawn("munged", "--foreground", "--force", *(f"--{option}={folder}/munge.{name}" for option, name in (
            ("socket", "socket"), ("key-file", "key"), ("pid-file", "pid"), ("seed-file", "seed"))))
        wait_for((folder / "munge.socket").exists, "munged")
        self.spawn("slurmctld", "-D", "-i")
        self.spawn("slurmd", "-D", "-N", NODE)
        wait_for(lambda: "State=IDLE " in self.attempt("scontrol", "show", "node", NODE).stdout, "the node")

    def spawn(self, name, *args):
        """Slurm binds to the address of the host's name, so each daemon has localhost for a name."""
        command = ["unshare", "--uts", "sh", "-ec", 'hostname localhost; exec "$@"', "-", need_tool(name), *args]
        with open(self.folder / f"{name}.log", "w") as log:
            self.daemons.append(subprocess.Popen(command, cwd=self.folder, env=self.environment,
                                                 stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT))

    def stop(self):
        for daemon in reversed(self.daemons):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()

    def logs(self):
        return "".join(f"{file.name}:\n{file.read_text()[-2500:]}\n" for file in self.folder.glob("*log"))

    def script(self, name, text):
        (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.folder / name).chmod(0o755)

    def become(self, like, settings="", config="", just_booted=False, forgets=True, **changes):
        """Makes the node that simulated machine."""
        self.machine = Machine({"like": like, **changes}, self.folder / "machine")
        (self.folder / "config.yaml").write_text(config)
        (self.folder / "syslog").write_text("")
        uptime = int(float(Path("/proc/uptime").read_text().split()[0]))
        settings += f"\nstate-dir={self.folder}/memory"
        if forgets:
            (self.folder / "memory/memory.json").unlink(missing_ok=True)
        (self.folder / "settings").write_text(
            f"# For one test.\n\npath={self.folder}/bin:{self.machine.folder}\nslurm-conf={self.folder}/slurm.conf\n"
            f"config={self.folder}/config.yaml\nboot-seconds = {uptime + 600 if just_booted else uptime}\n{settings}")

    def attempt(self, tool, *args):
        return subprocess.run([need_tool(tool), *args], cwd=self.folder, env=self.environment, capture_output=True,
                              text=True, stdin=subprocess.DEVNULL, timeout=60)

    def run(self, tool, *args):
        result = self.attempt(tool, *args)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def update(self, *settings):
        self.run("scontrol", "update", f"NodeName={NODE}", *settings)

    def reason(self):
        """Why the node is out of service, or None if it is in service."""
        record = self.run("scontrol", "show", "node", NODE)
        if not re.search(r"^ +State=\S*(DRAIN|DOWN)", record, re.M):
            return None
        return re.search(r"^ +Reason=(.*) \[\w+@\S+\]$", record, re.M)[1]

    def syslog(self):
        return (self.folder / "syslog").read_text()

    def _run_script_as(self, name, trigger=lambda: None):
        done = self.folder / "done"
        done.write_text("")
        (self.folder / f"{name}-asked").touch()
        trigger()
        assert wait_for(done.read_text, f"slurmd's {name}") == "0\n"
        return self.reason()

    def health_check(self):
        """Has slurmd run the script once, and returns the reason afterwards."""
        return self._run_script_as("health-check")

    def epilog(self, job):
        """The same, by ending that job."""
        return self._run_script_as("epilog", lambda: self.run("scancel", job))

    def submit(self, *options, seconds=0):
        """A job that leaves the file `ran`, and then lasts so long."""
        return self.run("sbatch", "--parsable", "--output=/dev/null", *options,
                        "--wrap", f"touch ran; exec sleep {seconds}").strip()

    def job(self, job):
        return dict(re.findall(r"(\w+)=(\S*)", self.run("scontrol", "show", "job", job)))

    def reset(self):
        self.run("scancel", "--partition=all")
        wait_for(lambda: not self.run("squeue", "--noheader"), "the jobs to end")
        if self.reason():
            self.update("State=RESUME")
        for name in "ran", "bin/gpuinv":
            (self.folder / name).unlink(missing_ok=True)
