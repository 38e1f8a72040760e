"""Debian's kernel under QEMU, with a shell on its serial port. It has no network beyond QEMU's own hubs."""
import contextlib
import json
import re
import select
import shutil
import socket
import subprocess
import time

from needs import need_tool

MODULES = ("irqbypass vfio vfio_virqfd vfio_iommu_type1 vfio-pci-core vfio-pci virtio_ring virtio "
           "virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci failover net_failover virtio_net").split()
INIT = f"""#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc; mount -t sysfs sysfs /sys; mount -t devtmpfs dev /dev
for name in {" ".join(MODULES)}; do insmod /modules/$name.ko; done
stty -echo; echo "@done"
while read -r command; do eval "$command"; echo; echo "@done"; done
"""


def fetch_kernel(cache):
    folder = cache / "linux"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        depends = subprocess.check_output([need_tool("apt-cache"), "depends", "linux-image-amd64"], text=True)
        subprocess.run(["apt-get", "download", re.search(r"Depends: (linux-image\S+)", depends)[1]], cwd=cache,
                       check=True)
        package, = cache.glob("linux-image*.deb")
        subprocess.run(["dpkg-deb", "-x", package, cache / "linux.partial"], check=True)
        package.unlink()
        (cache / "linux.partial").rename(folder)
    return folder


def pack(root, kernel, programs):
    for name in "bin", "proc", "sys", "dev", "tmp", "modules":
        (root / name).mkdir(parents=True)
    for program in programs:
        shutil.copy(program, root / "bin")
        for library in re.findall(r"(/\S+) \(0x",
                                  subprocess.run(["ldd", program], capture_output=True, text=True).stdout):
            (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, root / library[1:])
    for module in kernel.rglob("*.ko"):
        if module.stem in MODULES:
            shutil.copy(module, root / "modules")
    (root / "init").write_text(INIT)
    (root / "init").chmod(0o755)
    subprocess.run(f"find . | {need_tool('cpio')} --quiet -o -H newc >../initrd", shell=True, cwd=root, check=True)
    return root.parent / "initrd"


class Guest:
    def __init__(self, process, monitor):
        self.process = process
        self.read()
        self.monitor = socket.socket(socket.AF_UNIX)
        self.monitor.connect(str(monitor))
        self.replies = self.monitor.makefile()
        self.ask({"execute": "qmp_capabilities"})

    def read(self):
        text = b""
        while b"@done" not in text:
            assert select.select([self.process.stdout], [], [], 180)[0], text
            text += (part := self.process.stdout.read(65536))
            assert part, text
        return text.decode().replace("\r", "").removesuffix("\n").removesuffix("@done").strip()

    def ask(self, request):
        self.monitor.sendall(json.dumps(request).encode())
        return next(reply for reply in map(json.loads, self.replies) if reply.keys() & {"return", "error"})["return"]

    def control(self, command):
        return self.ask({"execute": "human-monitor-command", "arguments": {"command-line": command}})

    def run(self, command):
        self.process.stdin.write(f"{command}\n".encode())
        return self.read()

    def wait_until(self, command):
        for _ in range(60):
            if self.run(f"{command} && echo yes").endswith("yes"):
                return
            time.sleep(0.5)
        raise TimeoutError(command)


@contextlib.contextmanager
def booted(folder, cache, programs, hardware):
    qemu = need_tool("qemu-system-x86_64")
    kernel = fetch_kernel(cache)
    command = [qemu, "-nodefaults", "-display", "none", "-nic", "none", "-serial", "stdio", "-no-reboot",
               "-qmp", f"unix:{folder}/monitor,server,nowait", "-kernel", next(kernel.glob("boot/vmlinuz*")),
               "-initrd", pack(folder / "root", kernel, [need_tool("busybox"), *programs]),
               "-append", "console=ttyS0 loglevel=0 panic=1 intel_iommu=on pcie_ports=native", *hardware]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Guest(process, folder / "monitor")
        finally:
            process.kill()
