"""The DaemonSet's pod on a simulated machine. bubblewrap stands for the runtime, and takes the manifest's mounts."""
import json
import os
import signal
import subprocess
from pathlib import Path

import manifest
from machine import BUILD
from needs import need, need_tool
from validate import checked

NODE_NAME = "kube-node-7"


def project(folder, files, mode):
    """As the kubelet does: each name is a link into a hidden folder, and one link there changes them all at once."""
    version = folder / f"..version-{len(list(folder.iterdir()))}"
    version.mkdir()
    for name, text in files.items():
        (version / name).write_text(text)
        (version / name).chmod(mode)
    (folder / "..next").symlink_to(version.name)
    (folder / "..next").rename(folder / "..data")
    for name in files:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")


class Pod:
    def __init__(self, folder):
        need(os.geteuid() == 0, "root")
        self.bubblewrap = need_tool("bwrap")
        self.process = None
        self.log = folder / "log"
        self.volumes = {volume["name"]: volume for volume in manifest.POD["volumes"]}
        self.folder = folder
        for name, volume in self.volumes.items():
            (folder / name).mkdir(parents=True)
            (folder / name).chmod(0o755 if "hostPath" in volume else 0o777)
        self.uptime = folder / "uptime"
        self.uptime.write_text("86400.00 1.00\n")
        self.state = folder / "state"
        self.labels_file = folder / "features/gpuinv"
        self.configure(manifest.OBJECTS["ConfigMap"]["data"])

    def configure(self, files):
        project(self.folder / "config", files, 0o644)

    def give_secret(self, files):
        project(self.folder / "secrets", files, self.volumes["secrets"]["secret"]["defaultMode"])

    def _mounts(self, machine):
        for mount in manifest.CONTAINER["volumeMounts"]:
            host = self.volumes[mount["name"]].get("hostPath", {})
            is_the_nodes = host.get("type") in ("File", "Directory")
            source = machine.sysroot / host["path"].lstrip("/") if is_the_nodes else self.folder / mount["name"]
            yield "--ro-bind" if mount.get("readOnly") else "--bind", source, mount["mountPath"]

    def _image(self):
        for name in ("/usr", "/etc/alternatives", "/etc/ld.so.cache"):
            yield "--ro-bind", name, name
        for name in ("/bin", "/lib", "/lib64"):
            yield ("--symlink", os.readlink(name), name) if os.path.islink(name) else ("--ro-bind-try", name, name)
        yield "--tmpfs", "/usr/local"
        for program in (BUILD / "gpuinv", manifest.FOLDER / "gpuinv-loop"):
            yield "--ro-bind", program, f"/usr/local/bin/{program.name}"
        yield "--remount-ro", "/usr/local"

    def _runtime(self, machine):
        """What the runtime adds. Of the pod's own /sys, only the parts that are the same as the node's are there."""
        yield "--proc", "/proc", "--dev", "/dev", "--ro-bind", self.uptime, "/proc/uptime"
        for name in ("sys/kernel", "sys/module", "proc/driver", "proc/cpuinfo", "proc/meminfo"):
            yield "--ro-bind-try", machine.sysroot / name, f"/{name}"
        for device in (machine.sysroot / "dev").glob("nvidia*"):
            yield "--bind", device, f"/dev/{device.name}"
        # It is writable because the fake drivers note each load there.
        yield "--bind", machine.folder / "lib", "/driver", "--setenv", "LD_LIBRARY_PATH", "/driver"

    def start(self, machine, **variables):
        environment = {each["name"]: each.get("value", NODE_NAME) for each in manifest.CONTAINER["env"]}
        environment |= {"PATH": "/usr/local/bin:/usr/bin:/bin", "RECHECK_SECONDS": "1", **variables}
        words = [word for group in (*self._image(), *self._runtime(machine), *self._mounts(machine)) for word in group]
        reader, writer = os.pipe()
        with open(self.log, "a") as log, open(reader) as info:
            self.process = subprocess.Popen(
                [self.bubblewrap, "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--hostname", "gpuinv-x7k2p",
                 "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL", "--info-fd", str(writer), *words,
                 "--remount-ro", "/", "gpuinv-loop"],
                env=environment, pass_fds=[writer], stdin=subprocess.DEVNULL, stdout=log, stderr=log, umask=0o077)
            os.close(writer)
            self.pid = json.load(info)["child-pid"]

    def stop(self):
        """Its exit status. The kubelet would wait for 30 seconds."""
        os.kill(self.pid, signal.SIGTERM)
        return self.process.wait(5)

    def remove(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            print(self.log.read_text())

    def is_sleeping_for(self, seconds):
        try:
            children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
            return [Path(f"/proc/{pid}/cmdline").read_text() for pid in children] == [f"sleep\0{seconds}\0"]
        except (FileNotFoundError, ProcessLookupError):
            assert self.process.poll() is None, "the pod has ended"
            return False

    def labels(self):
        lines = self.labels_file.read_text().splitlines() if self.labels_file.exists() else []
        return dict(line.rpartition("/")[2].split("=") for line in lines)

    def document(self):
        return checked((self.state / "node.json").read_text())
