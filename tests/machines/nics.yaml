# NICs and their ports. In hgx-h100-with-nics, nics.2 is the rail 0000:2b:00.0.

one-nic:
  about: A server with one ConnectX-7 and no GPU.
  devices:
    "0000:19:00.0": {card: connectx-7, bridges: ["0000:18:01.0"], guid: "a088:c203:0012:3456"}
  expect:
    complete: true
    findings: []
    gpus: []
    sources.*.status: {pci: ok, nic: ok}
    nics.*.guid: ["a088:c203:0012:3456"]

slow-rail:
  like: hgx-h100-with-nics
  devices: {"0000:2b:00.0": {rdma: {port: {rate: 200 Gb/sec (2X NDR)}}}}
  args: [--strict]
  same_fingerprint_as: hgx-h100-with-nics
  other_digest_than: hgx-h100-with-nics
  expect:
    findings.*.code: [nic_degraded]
    findings.0.severity: warning
    findings.0.nic_id: "0000:2b:00.0"
    findings.0.gpu_id: null
    findings.0.message: ~at 200 Gb/s, where the node's other ports of this kind run at 400

one-board-on-two-networks:
  about: The storage NICs are the rails' board, but run Ethernet.
  like: hgx-h100-with-nics
  devices:
    "0000:1c:00.0": &roce {rdma: {board_id: MT_0000000838, port: {link_layer: Ethernet}}}
    "0000:9e:00.0": *roce
  expect: {findings: [], nics.1.board_id: MT_0000000838, nics.1.ports.0.rate_mbps: 200000}

two-nics-at-two-rates:
  about: Neither rate is the usual one.
  like: one-nic
  devices: {"0000:29:00.0": {card: connectx-7, rdma: {port: {rate: 200 Gb/sec (4X HDR)}}}}
  expect: {findings: [], nics.*.ports.0.rate_mbps: [400000, 200000]}

rail-without-subnet-manager:
  like: hgx-h100-with-nics
  devices: {"0000:2b:00.0": {rdma: {port: {state: "2: INIT", lid: "0xffff", sm_lid: "0x0"}}}}
  files: {proc/uptime: 86400.00 1.00}
  expect:
    findings.*.code: [nic_degraded]
    findings.0.nic_id: "0000:2b:00.0"
    findings.0.message: ~subnet manager
    nics.2.ports: [{index: 1, link_layer: infiniband, state: init, physical_state: link_up, rate_mbps: 400000}]

rail-just-after-boot:
  like: rail-without-subnet-manager
  files: {proc/uptime: 90.00 1.00}
  expect: {findings: [], nics.2.ports.0.state: init}

hgx-b200-nics:
  about: One chip on three boards at three rates. Four functions manage the NVSwitches.
  like: hgx-h100-with-nics
  devices:
    "0000:4b:00.0": &internal
      card: connectx-7
      bridges: ["0000:4a:01.0"]
      pci: {current_link_width: 2, max_link_width: 2, current_link_speed: 8.0 GT/s PCIe}
      port: {max_link_speed: 8.0 GT/s PCIe}
      rdma: {board_id: MT_0000001121, port: {rate: 100 Gb/sec (2X HDR)}}
    "0000:4b:00.1": *internal
    "0000:4b:00.2": *internal
    "0000:4b:00.3": *internal
  expect: {findings: [], summary.nic_count: 16, nics.6.board_id: MT_0000001121, nics.6.ports.0.rate_mbps: 100000}

uncabled-ports:
  like: hgx-h100-with-nics
  devices:
    "0000:1c:00.0":
      rdma: {port: {state: "1: DOWN", phys_state: "3: Disabled", rate: 10 Gb/sec (4X SDR), lid: "0xffff", sm_lid: "0x0"}}
    "0000:2b:00.0":
      rdma: {port: {state: "1: DOWN", phys_state: "2: Polling", rate: 10 Gb/sec (4X SDR), lid: "0x0", sm_lid: "0x0"}}
  expect:
    findings: []
    nics.1.ports: [{index: 1, link_layer: infiniband, state: down, physical_state: disabled}]
    nics.2.ports: [{index: 1, link_layer: infiniband, state: down, physical_state: polling}]

dead-rail:
  about: Its link has gone down since boot. Its GPU has to go further for a NIC.
  like: hgx-h100-with-nics
  devices: {"0000:2b:00.0": {rdma: {port: {state: "1: DOWN", phys_state: "2: Polling", rate: 10 Gb/sec (4X SDR),
                                           counters/link_downed: 1}}}}
  same_fingerprint_as: hgx-h100-with-nics
  other_digest_than: hgx-h100-with-nics
  expect:
    findings.*.code: [nic_degraded]
    findings.0.nic_id: "0000:2b:00.0"
    nics.2.ports: [{index: 1, link_layer: infiniband, state: down, physical_state: polling, lost_link: true, link_downs: 1}]
    gpus.1.nearest_nics.*.id: ["0000:19:00.0", "0000:3b:00.0", "0000:5e:00.0", "0000:1c:00.0"]
    gpus.1.nearest_nics.0.pcie: node

ethernet-link-lost:
  devices: {"0000:41:00.0": {card: ethernet, net: {operstate: down, carrier: 0, speed: -1}}}
  expect: {findings.*.code: [nic_degraded], nics.0.ports.0.lost_link: true}

ethernet-switched-off:
  like: ethernet-link-lost
  devices: {"0000:41:00.0": {net: {flags: "0x1002"}}}
  expect: {findings: [], nics.0.ports: [{index: 1, link_layer: ethernet, state: down, physical_state: disabled}]}

nic-probe-failed:
  like: hgx-h100-with-nics
  devices: {"0000:2b:00.0": &unbound {pci: {driver: null}, rdma: null, net: null}}
  expect:
    findings.*.code: [nic_degraded]
    findings.0.nic_id: "0000:2b:00.0"
    findings.0.message: ~No driver
    summary.nic_count: 12
    nics.2.model: MT2910 Family [ConnectX-7]
    nics.2.driver: null
    nics.2.ports: []

unused-nic-without-driver:
  about: Both functions of the Ethernet card lack a driver, and a rail is lent to a guest.
  like: hgx-h100-with-nics
  devices:
    "0000:41:00.0": *unbound
    "0000:41:00.1": *unbound
    "0000:2b:00.0": {<<: *unbound, pci: {driver: vfio-pci}}
  expect: {findings: [], summary.nic_count: 12, nics.4.driver: null, nics.2.driver.name: vfio-pci}

connectx-8:
  like: one-nic
  devices:
    "0000:19:00.0":
      pci: {device: "0x1023"}
      rdma:
        port: {state: "1: DOWN", phys_state: "3: Disabled", rate: 200 Gb/sec (1X XDR), lid: "0xffff", sm_lid: "0x0"}
        ports: {1: {}, 2: {}, 3: &live {state: "4: ACTIVE", phys_state: "5: LinkUp"}, 4: {}, 5: {}, 6: *live,
                7: {}, 8: {}, 9: *live, 10: {}, 11: {}, 12: *live}
  expect:
    findings: []
    nics.0.model: 15b3:1023
    nics.0.ports.*.index: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
    nics.0.ports.*.state: [down, down, active, down, down, active, down, down, active, down, down, active]
    nics.0.ports.*.rate_mbps: [200000, 200000, 200000, 200000]

rates:
  devices:
    "0000:11:00.0": {card: connectx-7, rdma: {board_id: A, port: {rate: 2.5 Gb/sec (1X SDR)}}}
    "0000:12:00.0": {card: connectx-7}
    "0000:13:00.0": {card: ethernet, net: {speed: -1}}
    "0000:14:00.0": {card: ethernet}
    "0000:15:00.0": {card: ethernet, net: {speed: 4294967295}}
    "0000:16:00.0": {card: ethernet, net: {speed: 65535}}
  env: {FAKE_EINVAL: eth3/speed}
  expect:
    sources.nic.errors: []
    complete: true
    findings: []
    nics.*.ports.0.state: [active, active, active, active, active, active]
    nics.*.ports.0.rate_mbps: [2500, 400000]

roce-bond:
  about: The bond's RDMA device lies under the first function, tells of both, and gives both its address.
  devices:
    "0000:19:00.0":
      card: connectx-7
      pci: {class: "0x020000"}
      rdma: {name: mlx5_bond_0, port: {link_layer: Ethernet, lid: "0x0", sm_lid: "0x0"}}
      net: &member {name: ens1f0, type: 1, flags: "0x1803", carrier_up_count: 1, speed: 200000, addr_assign_type: 3,
                    address: "02:00:00:00:00:99", bonding_slave/perm_hwaddr: "02:00:00:00:00:01"}
    "0000:19:00.1":
      card: connectx-7
      pci: {class: "0x020000"}
      rdma: null
      net: {<<: *member, name: ens1f1, bonding_slave/perm_hwaddr: "02:00:00:00:00:02"}
  files: {sys/class/net/bond0/type: 1}
  expect:
    findings: []
    nics.*.rdma_device: [mlx5_bond_0]
    nics.*.interfaces: [[ens1f0], [ens1f1]]
    nics.*.mac_address: ["02:00:00:00:00:01", "02:00:00:00:00:02"]
    nics.*.ports.*.rate_mbps: [200000, 200000]

roce-bond-on-one-leg:
  about: The bond is still active.
  like: roce-bond
  devices: {"0000:19:00.0": {net: {operstate: down, speed: -1}}}
  expect: {findings.*.nic_id: ["0000:19:00.0"], nics.*.ports.*.state: [down, active]}

other-fabrics:
  about: EFA, Omni-Path and Slingshot.
  devices:
    "0000:11:00.0":
      card: connectx-7
      pci: {vendor: "0x1d0f", device: "0xefa1", class: "0x020000", driver: efa}
      rdma: {name: rdmap17s0, board_id: null, fw_ver: 0.0.0.0, node_guid: "0000:0000:0000:0000",
             port: {link_layer: Unknown, rate: 100 Gb/sec (4X EDR), lid: "0x0", sm_lid: "0x0"}}
      net: null
    "0000:12:00.0":
      card: connectx-7
      pci: {vendor: "0x8086", device: "0x24f0", class: "0x020800", driver: hfi1}
      rdma: {name: hfi1_0, board_id: Omni-Path HFI 100, fw_ver: 1.27.0, port: {rate: 100 Gb/sec (4X EDR)}}
    "0000:13:00.0":
      card: ethernet
      pci: {vendor: "0x17db", device: "0x0501", driver: cxi_ss1, current_link_width: 16, max_link_width: 16,
            current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe, cxi/cxi0/dev: "234:0",
            fru/part_number: P43012-005, fru/serial_number: SIM0000001, uc/qspi_blob_version: 1.5.53}
      net: {name: hsn0, speed: 200000}
  expect:
    findings: []
    nics.*.rdma_device: [rdmap17s0, hfi1_0, cxi0]
    nics.*.interfaces: [[], [ib1], [hsn0]]
    nics.*.ports.*.link_layer: [efa, infiniband, slingshot]
    nics.*.ports.*.rate_mbps: [100000, 100000, 200000]
    nics.0.guid: null
    nics.2.board_id: P43012-005
    nics.2.serial: SIM0000001
    nics.2.firmware_version: 1.5.53

many-virtual-devices:
  about: Virtual functions, their representors, veth devices and the BMC's USB NIC are no NICs.
  devices:
    "0000:19:00.0": {card: connectx-7, bridges: ["0000:18:01.0"], vfs: 128}
    "0000:41:00.0":
      card: ethernet
      bridges: ["0000:40:01.0"]
      vfs: 128
      net: {phys_port_name: p0}
      other_nets: [{name: eth1_0, phys_port_name: pf0vf0, operstate: down}, {name: eth1_1, phys_port_name: c1pf0vf1}]
    "0000:00:14.0":
      pci: {vendor: "0x8086", device: "0x1bcd", class: "0x0c0330", driver: xhci_hcd}
      net: {name: enx02fc00000001, under: "usb1/1-1/1-1:1.0", type: 1, operstate: up}
  veths: 500
  expect: {findings: [], nics.*.id: ["0000:19:00.0", "0000:41:00.0"], nics.*.interfaces: [[ib0], [eth1]]}

guest-nics:
  about: A virtio NIC, and a virtual function whose parent is the host's.
  like: h100
  devices:
    "0000:00:03.0":
      card: ethernet
      pci: {vendor: "0x1af4", device: "0x1041", driver: virtio-pci, numa_node: -1}
      net: {under: virtio1, operstate: unknown, speed: -1}
    "0000:00:04.0": {card: connectx-7, pci: {device: "0x101e", numa_node: -1}}
  files: {proc/cpuinfo: "flags\t\t: fpu hypervisor"}
  expect:
    findings: []
    host.virtual_machine: true
    nics.*.interfaces: [[eth0], [ib1]]
    nics.0.ports: [{index: 1, link_layer: ethernet, state: active, physical_state: link_up}]
    gpus.0.nearest_nics: null

two-ports-on-one-function:
  devices: {"0000:41:00.0": {card: ethernet, other_nets: [{name: eth0d1, dev_port: 1, speed: 10000}]}}
  expect: {findings: [], nics.0.ports.*.index: [1, 2], nics.0.ports.*.rate_mbps: [25000, 10000]}

wireless:
  about: A laptop that has left its network is not sick.
  like: ethernet-link-lost
  devices: {"0000:41:00.0": {pci: {class: "0x028000", ieee80211/phy0/index: 0}, net: {name: wlan0}}}
  expect: {findings: [], nics.0.interfaces: [wlan0], nics.0.ports: []}

nic-names-swapped:
  like: hgx-h100-with-nics
  devices:
    "0000:19:00.0": {rdma: {name: mlx5_1}, net: {name: ib1}}
    "0000:2b:00.0": {rdma: {name: mlx5_0}, net: {name: ib0}}
    "0000:41:00.0": {net: {name: eth1}}
    "0000:41:00.1": {net: {name: eth0}}
  same_fingerprint_as: hgx-h100-with-nics
  expect: {findings: [], nics.0.rdma_device: mlx5_1, nics.4.interfaces: [eth1]}

nic-files-hang:
  like: one-nic
  devices:
    "0000:19:00.0": {rdma: {fw_ver: {do: hang}, port: {rate: {do: hang}}}}
    "0000:29:00.0": {card: connectx-7}
  expect:
    complete: true
    findings: []
    sources.nic.status: ok
    sources.nic.errors.*.kind: [timeout, timeout]
    sources.nic.errors.0.call: ~fw_ver
    nics.0.firmware_version: null
    nics.0.guid: "a088:c203:0012:3456"
    nics.0.ports: [{index: 1, link_layer: infiniband, state: active, physical_state: link_up}]
    nics.1.firmware_version: 28.39.1002

nic-files-vanish:
  like: one-nic
  devices: {"0000:19:00.0": {rdma: {board_id: null, port: {state: null}}, net: {type: null}, pci: {numa_node: null}}}
  expect:
    complete: true
    findings: []
    sources.nic.errors: []
    nics.0.board_id: null
    nics.0.firmware_version: 28.39.1002
    nics.0.ports: [{index: 1, link_layer: infiniband, physical_state: link_up, rate_mbps: 400000}]

nic-files-hold-junk:
  like: one-nic
  devices:
    "0000:19:00.0":
      pci: {current_link_width: wide, aer_dev_fatal: TOTAL_ERR_FATAL many}
      rdma: {fw_ver: {hex: fffe1b5b324a}, node_guid: no guid, port: {rate: 1e999 Gb/sec, phys_state: "99: Odd"}}
    "0000:41:00.0": {card: ethernet, net: {address: "this is not a MAC", speed: fast, dev_port: -1}}
  expect:
    complete: true
    findings: []
    nics.0.firmware_version: null
    nics.0.guid: null
    nics.0.board_id: MT_0000000838
    nics.0.pci.link.width: null
    nics.0.pci.errors: null
    nics.0.ports: [{index: 1, link_layer: infiniband, state: active}]
    nics.1.mac_address: null
    nics.1.ports: [{index: 1, link_layer: ethernet, state: active, physical_state: link_up}]

platform-files-hang-or-hold-junk:
  like: hgx-h100-with-nics
  files:
    sys/devices/platform/ipmi_bmc.0/firmware_revision: {do: hang}
    sys/class/dmi/id/bios_date: yesterday
    sys/devices/system/cpu/online: 9-1
    proc/meminfo: "MemTotal: 99999999999999999999999 kB"
    proc/cpuinfo: null
    opt/rocm/.info/version: 6.4.1-83
  iommu_type: DMA-FQ
  same_fingerprint_as: hgx-h100-with-nics
  expect:
    complete: true
    findings: []
    host.bmc_version: null
    host.bios_date: null
    host.cpu_count: null
    host.memory_bytes: null
    host.cpu_model: null
    host.bios_version: 2.4.4
    host.rocm_version: 6.4.1
    host.iommu: translated
