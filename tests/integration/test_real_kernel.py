"""gpuinv on a real kernel's sysfs, with emulated cards. The tests share one guest, and break it in turn."""
import json
import os
import re

import pytest

from conftest import cache
from guest import booted
from needs import need_tool
from validate import checked

NEAR, DEEP, FAR, SPARE, NIC = "0000:05:00.0", "0000:06:00.0", "0000:81:00.0", "0000:82:00.0", "0000:07:00.0"
DEVICES = """
    intel-iommu
    pcie-root-port,id=root,chassis=1,addr=2
    x3130-upstream,id=up,bus=root
    xio3130-downstream,id=down0,bus=up,chassis=2,addr=0
    xio3130-downstream,id=down1,bus=up,chassis=3,addr=1
    x3130-upstream,id=inner,bus=down0
    xio3130-downstream,id=inner0,bus=inner,chassis=4,addr=0
    xio3130-downstream,id=inner1,bus=inner,chassis=5,addr=1
    ati-vga,bus=inner0,romfile=
    ati-vga,bus=inner1,romfile=
    virtio-net-pci,id=nic,bus=down1,netdev=hub0,aer=on,romfile=
    pxb-pcie,id=far,bus_nr=128,numa_node=1,bus=pcie.0
    pcie-root-port,id=far0,bus=far,chassis=6,addr=0
    pcie-root-port,id=far1,bus=far,chassis=7,slot=7,addr=1
    ati-vga,bus=far0,romfile=
    ati-vga,bus=far1,romfile=
""".split()
HARDWARE = """
    -machine q35 -cpu qemu64,-hypervisor -smp 2,sockets=2 -m 512
    -smbios type=1,manufacturer=Maker,product=Server,serial=S1
    -object memory-backend-ram,id=m0,size=256M -numa node,memdev=m0,cpus=0
    -object memory-backend-ram,id=m1,size=256M -numa node,memdev=m1,cpus=1
    -global ICH9-LPC.acpi-pci-hotplug-with-bridge-support=off -netdev hubport,id=hub0,hubid=0
""".split() + [word for device in DEVICES for word in ("-device", device)]


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    programs = [os.environ["GPUINV"], need_tool("lspci"), need_tool("setpci")]
    with booted(tmp_path_factory.mktemp("guest"), cache(), programs, HARDWARE) as own:
        for card in NEAR, DEEP, FAR, SPARE:
            own.run(f"echo vfio-pci >/sys/bus/pci/devices/{card}/driver_override")
            own.run(f"echo {card} >/sys/bus/pci/drivers_probe")
        own.run("ip link set eth0 up")
        own.wait_until("grep -q 1 /sys/class/net/eth0/carrier")
        yield own


def take(guest, options=""):
    return checked(guest.run(f"gpuinv --json --compact --timeout 120 {options} 2>/dev/null"))


def findings(guest, options=""):
    return {(finding["code"], finding.get("gpu_id", finding.get("nic_id")))
            for finding in take(guest, options)["findings"]}


def test_it_agrees_with_lspci(guest):
    document = take(guest, "--expect-gpus 4")
    assert (document["findings"], document["summary"]["verdict"]) == ([], "pass")
    assert [device["id"] for device in document["gpus"] + document["nics"]] == [NEAR, DEEP, FAR, SPARE, NIC]
    assert [gpu["pci"]["numa_node"] for gpu in document["gpus"][2:]] == [1, 1]
    for device in document["gpus"] + document["nics"]:
        theirs = dict(re.findall(r"(\w+):\t(.*)", guest.run(f"/bin/lspci -vmmnk -s {device['id']}")))
        pci = device["pci"]
        assert ([pci["vendor_id"], pci["device_id"], device["driver"]["name"], str(pci["iommu_group"])] ==
                [theirs["Vendor"], theirs["Device"], theirs["Driver"], theirs["IOMMUGroup"]]), json.dumps(theirs)
        path = guest.run(f"/bin/lspci -PP -s {device['id']}").split()[0].split("/")
        assert [bridge[5:] for bridge in pci["bridges"]] == path[:-1]


def test_a_lost_link(guest):
    guest.control("set_link nic off")
    guest.wait_until("grep -q down /sys/class/net/eth0/operstate")
    assert findings(guest) == {("nic_degraded", NIC)}
    guest.control("set_link nic on")
    guest.wait_until("grep -q 1 /sys/class/net/eth0/carrier")
    assert findings(guest) == set()


def test_a_nonfatal_error(guest):
    guest.control("pcie_aer_inject_error nic COMP_ABORT")
    guest.wait_until(f"grep -q 'TOTAL_ERR_NONFATAL [1-9]' /sys/bus/pci/devices/{NIC}/aer_dev_nonfatal")
    assert findings(guest) == {("pcie_errors", NIC)}


def test_a_hot_unplug(guest):
    """QEMU cannot unplug its display card, so the kernel is told to drop that one."""
    take(guest, "--state-dir /var/lib/gpuinv")
    guest.control("device_del nic")
    guest.run(f"echo 1 >/sys/bus/pci/devices/{FAR}/remove")
    guest.wait_until(f"test ! -e /sys/bus/pci/devices/{NIC}")
    assert findings(guest) == {("gpu_missing", None), ("nic_missing", NIC)}
    guest.run(f"gpuinv forget {FAR} {NIC}")
    assert findings(guest) == set()


def test_a_dead_card_under_vfio(guest):
    """The slot's power goes off behind the kernel's back, so the card stays listed."""
    guest.run("setpci -s 80:01.0 CAP_EXP+18.w=0700:0700")
    assert ("gpu_lost", SPARE) in findings(guest)


def test_a_fatal_error_at_a_port(guest):
    guest.control("pcie_aer_inject_error inner1 DLP")
    guest.wait_until("grep -q 'TOTAL_ERR_FATAL [1-9]' /sys/bus/pci/devices/0000:04:01.0/aer_dev_fatal")
    found = findings(guest)
    assert ("pcie_errors", DEEP) in found and ("pcie_errors", NEAR) not in found
