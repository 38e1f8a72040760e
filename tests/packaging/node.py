"""A throwaway node under a real systemd, where a test may install packages and change /etc."""
import json
import shutil
import subprocess
import time
from pathlib import Path

from needs import need

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
DOCUMENT = "/var/lib/gpuinv/node.json"
# A baseline that leaves any node unverified.
UNMATCHED = "baseline: 1\nprofiles: [{name: other, match: {labels.pool: other}, expect: {summary.gpu_count: 1}}]\n"


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


def output_of(*command, **options):
    """Standard output of a command that must succeed."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, stdin=subprocess.DEVNULL, **options)
    assert result.returncode == 0, f"{command}: {result.stdout[-3000:]}{result.stderr[-3000:]}"
    return result.stdout


class Node:
    def __init__(self, folder):
        self.folder = folder
        self.boot = subprocess.Popen([HERE / "boot", folder], stdin=subprocess.PIPE)

    def __enter__(self):
        try:
            file = self.folder / "pid"
            self.pid = wait_for(lambda: file.exists() and file.read_text().strip(), "the node's first process", 30)
            # Until then, its root is still the real one.
            wait_for(lambda: Path(f"/proc/{self.pid}/comm").read_text() == "systemd\n", "systemd", 30)
            wait_for(lambda: self.succeeds("systemctl is-active timers.target systemd-journald"), "the boot", 30)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.boot.stdin.close()
        assert self.boot.wait(60) == 0

    def _command(self, script):
        return ["nsenter", "--target", self.pid, "--mount", "--pid", "--net", "--ipc", "--uts",
                "env", "-i", f"PATH={PATH}", "HOME=/root", "LC_ALL=C.UTF-8", "sh", "-ec", script]

    def run(self, script):
        result = self.attempt(script)
        assert result.returncode == 0, (f"{script}: {result.stdout[-3000:]}{result.stderr[-3000:]}"
                                        + self.attempt("journalctl --sync; journalctl --lines 20").stdout)
        return result.stdout

    def attempt(self, script):
        return subprocess.run(self._command(script), capture_output=True, text=True, timeout=300,
                              stdin=subprocess.DEVNULL)

    def succeeds(self, script):
        return self.attempt(script).returncode == 0

    def path(self, name):
        """The node's file as seen from outside. It must not lead through an absolute symbolic link."""
        return Path(f"/proc/{self.pid}/root{name}")

    def write(self, name, text, mode=0o644):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(text)
        self.path(name).chmod(mode)

    def take(self, file):
        """Copies a file in, and gives its name there."""
        shutil.copy(file, self.path("/tmp"))
        return f"/tmp/{file.name}"

    def take_folder(self, folder, name):
        shutil.copytree(folder, self.path(name), symlinks=True)

    def show(self, unit, name):
        return self.run(f"systemctl show --value --property {name} {unit}").strip()

    def drop_in(self, unit, text):
        self.write(f"/etc/systemd/system/{unit}.d/test.conf", text)
        self.run("systemctl daemon-reload")

    def give_kernel_log(self):
        """The real one, to read. Only now, or the node's systemd and journal would write to it."""
        need(self.succeeds("mknod -m 400 /dev/kmsg c 1 11; : </dev/kmsg"), "the right to read the kernel log")

    def listen(self):
        """Starts an endpoint, and gives its URL."""
        self.run(f"/usr/bin/python3 {self.take(HERE / 'receiver.py')} 8080 /tmp/requests >/dev/null 2>&1 &")
        wait_for(self.path("/tmp/requests").exists, "the endpoint")
        return "http://127.0.0.1:8080"

    def requests(self):
        return [json.loads(line) for line in self.path("/tmp/requests").read_text().split("\n")[:-1]]


def opencl_devices(document):
    """The number of devices on each platform, by name."""
    return {platform["attributes"]["CL_PLATFORM_NAME"]: len(platform["devices"])
            for platform in document["sources"]["opencl"]["platforms"]}
