# NICs whose functions share a card, a link or an RDMA device.

switchdev-ports:
  about: mlx5 shows a port for each virtual function. Together they would overfill the link.
  devices:
    "0000:19:00.0":
      card: connectx-7
      bridges: ["0000:18:01.0"]
      pci: {class: "0x020000", current_link_width: 8}
      rdma: {port: {link_layer: Ethernet, rate: 100 Gb/sec (2X HDR)}}
  files:
    sys/bus/pci/devices/0000:19:00.0/infiniband/mlx5_0/ports/2/state: "4: ACTIVE"
    sys/bus/pci/devices/0000:19:00.0/infiniband/mlx5_0/ports/2/rate: 400 Gb/sec (4X NDR)
  expect: {findings: [], nics.0.rdma_device: mlx5_0, nics.0.ports.*.rate_mbps: [100000]}

two-functions-overfill-a-narrow-link:
  devices:
    "0000:19:00.0": &half
      card: connectx-7
      bridges: ["0000:18:01.0"]
      pci: {current_link_width: 8}
      rdma: {port: {rate: 200 Gb/sec (4X HDR)}}
    "0000:19:00.1": *half
  expect: {findings.*.code: [pcie_width_degraded, pcie_width_degraded]}

switch-manager-on-two-lanes:
  like: hgx-b200-nics
  devices: {"0000:4b:00.0": {pci: {max_link_width: 16}}}
  expect: {findings: []}

nic-fell-off-the-bus:
  like: one-nic
  devices: {"0000:19:00.0": {pci: {config: {hex: ffffffffffffffffffffffffffffffff}}}}
  expect: {nics.0.lost: true, findings.*.code: [nic_degraded], findings.0.message: ~all ones}

nearest-nic-is-a-bonds-second-leg:
  like: roce-bond-on-one-leg
  devices:
    "0000:19:00.0": &near {pci: {numa_node: 0}}
    "0000:19:00.1": *near
    "0000:1a:00.0": {card: h100, pci: {numa_node: 0}}
    "0000:99:00.0": {card: connectx-7, bridges: ["0000:98:01.0"], pci: {numa_node: 1}}
  expect: {gpus.0.nearest_nics.*.id: ["0000:19:00.1"]}

guest-with-a-root-bus-for-each-numa-node:
  devices:
    "0000:10:1c.0": {card: h100, bridges: [], root_bus: "0000:10", pci: {numa_node: 0}}
    "0000:10:1b.0": {card: connectx-7, bridges: [], root_bus: "0000:10", pci: {numa_node: 0}}
    "0000:20:1b.0": {card: connectx-7, bridges: [], root_bus: "0000:20", pci: {numa_node: 0}}
  files: {proc/cpuinfo: "flags : fpu hypervisor"}
  expect: {gpus.0.nearest_nics: [{id: "0000:10:1b.0", pcie: phb}]}
