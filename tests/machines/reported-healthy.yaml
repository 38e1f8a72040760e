# Healthy machines from public reports that a careless check would fail. Identities are made up, and what a report
# does not show is assumed.

gb300-tray:
  about: Each GPU sits behind a NIC's switch, whose uplink is one Gen4 lane by design.
  like: cpu-only
  each_bridge: {vendor: '0x15b3', device: '0x197c', current_link_width: 16, current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0
      GT/s PCIe}
  bridges:
    '0008:00:00.0': {vendor: '0x10de', device: '0x22b1', current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s
        PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0009:00:00.0': {vendor: '0x10de', device: '0x22b1', current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s
        PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0018:00:00.0': {vendor: '0x10de', device: '0x22b1', current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s
        PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0019:00:00.0': {vendor: '0x10de', device: '0x22b1', current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s
        PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0008:01:00.0': {current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0009:01:00.0': {current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0018:01:00.0': {current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0019:01:00.0': {current_link_width: 1, max_link_width: 1, current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0000:01:00.0': {current_link_speed: 32.0 GT/s PCIe, max_link_speed: 32.0 GT/s PCIe}
    '0002:01:00.0': {current_link_speed: 32.0 GT/s PCIe, max_link_speed: 32.0 GT/s PCIe}
    '0010:01:00.0': {current_link_speed: 32.0 GT/s PCIe, max_link_speed: 32.0 GT/s PCIe}
    '0012:01:00.0': {current_link_speed: 32.0 GT/s PCIe, max_link_speed: 32.0 GT/s PCIe}
  each:
    card: h100
    opencl: null
    pci: {device: '0x31c2', numa_node: 0, current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe}
    nvlinks:
      count: 18
      peer_type: 2
      peers: ['ffffffff:ff:ff.0']
    nvml:
      Name: NVIDIA GB300
      Architecture: 10
      CudaComputeCapability: [10, 3]
      VirtualizationMode: 0
      CurrentClocksEventReasons: 0
      CurrPcieLinkGeneration: 6
      MaxPcieLinkGeneration: 6
      GpuMaxPcieLinkGeneration: 6
      GpuFabricInfoV:
        pack: I16sIIB3xI
        values: [33554468, abcdefghijklmnop, 0, 32766, 3, 170]
  gpus:
    '0008:06:00.0':
      bridges: ['0008:00:00.0', '0008:01:00.0', '0008:02:03.0', '0008:04:00.0', '0008:05:00.0']
    '0009:06:00.0':
      bridges: ['0009:00:00.0', '0009:01:00.0', '0009:02:01.0', '0009:04:00.0', '0009:05:00.0']
    '0018:06:00.0':
      bridges: ['0018:00:00.0', '0018:01:00.0', '0018:02:03.0', '0018:04:00.0', '0018:05:00.0']
      pci: {numa_node: 1}
    '0019:06:00.0':
      bridges: ['0019:00:00.0', '0019:01:00.0', '0019:02:01.0', '0019:04:00.0', '0019:05:00.0']
      pci: {numa_node: 1}
  devices:
    '0000:03:00.0':
      card: connectx-7
      bridges: ['0000:00:00.0', '0000:01:00.0', '0000:02:00.0']
      pci: {device: '0x1023', subsystem_device: '0x0208', current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe}
      rdma:
        board_id: MT_0000001513
        fw_ver: 40.47.3576
        port: {rate: 800 Gb/sec (4X XDR)}
    '0002:03:00.0':
      card: connectx-7
      bridges: ['0002:00:00.0', '0002:01:00.0', '0002:02:00.0']
      pci: {device: '0x1023', subsystem_device: '0x0208', current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe}
      rdma:
        board_id: MT_0000001513
        fw_ver: 40.47.3576
        port: {rate: 800 Gb/sec (4X XDR)}
    '0010:03:00.0':
      card: connectx-7
      bridges: ['0010:00:00.0', '0010:01:00.0', '0010:02:00.0']
      pci: {device: '0x1023', subsystem_device: '0x0208', current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe, numa_node: 1}
      rdma:
        board_id: MT_0000001513
        fw_ver: 40.47.3576
        port: {rate: 800 Gb/sec (4X XDR)}
    '0012:03:00.0':
      card: connectx-7
      bridges: ['0012:00:00.0', '0012:01:00.0', '0012:02:00.0']
      pci: {device: '0x1023', subsystem_device: '0x0208', current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe, numa_node: 1}
      rdma:
        board_id: MT_0000001513
        fw_ver: 40.47.3576
        port: {rate: 800 Gb/sec (4X XDR)}
    '0016:01:00.0':
      card: connectx-7
      bridges: ['0016:00:00.0']
      pci: {device: '0xa2dc', class: '0x020000', numa_node: 1}
      rdma:
        board_id: MT_0000001188
        fw_ver: 32.47.3576
        port: {link_layer: Ethernet, lid: '0x0', sm_lid: '0x0'}
      net: {name: 'eth{nic}', type: 1, address: '{mac}', flags: '0x1003', carrier: 1, carrier_up_count: 1, speed: 400000}
    '0016:01:00.1':
      card: connectx-7
      bridges: ['0016:00:00.0']
      pci: {device: '0xa2dc', class: '0x020000', numa_node: 1}
      rdma:
        board_id: MT_0000001188
        fw_ver: 32.47.3576
        port: {link_layer: Ethernet, lid: '0x0', sm_lid: '0x0'}
      net: {name: 'eth{nic}', type: 1, address: '{mac}', flags: '0x1003', carrier: 1, carrier_up_count: 1, speed: 400000}
    '0016:01:00.2':
      bridges: ['0016:00:00.0']
      pci: {vendor: '0x15b3', device: '0xc2d5', class: '0x080100', driver: vfio-pci}
    '0008:03:00.0':
      bridges: ['0008:00:00.0', '0008:01:00.0', '0008:02:00.0']
      pci: {vendor: '0x15b3', device: '0x2100', class: '0x080100', driver: mlx5_ib}
    '0009:03:00.0':
      bridges: ['0009:00:00.0', '0009:01:00.0', '0009:02:00.0']
      pci: {vendor: '0x15b3', device: '0x2100', class: '0x080100', driver: mlx5_ib}
    '0018:03:00.0':
      bridges: ['0018:00:00.0', '0018:01:00.0', '0018:02:00.0']
      pci: {vendor: '0x15b3', device: '0x2100', class: '0x080100', driver: mlx5_ib}
    '0019:03:00.0':
      bridges: ['0019:00:00.0', '0019:01:00.0', '0019:02:00.0']
      pci: {vendor: '0x15b3', device: '0x2100', class: '0x080100', driver: mlx5_ib}
    '0005:07:00.0':
      pci: {vendor: '0x1a03', device: '0x2000', class: '0x030000', driver: ast}
  files: {proc/uptime: 900000.00 1.00, 'sys/devices/pci0000:00/0000:00:00.0/0000:01:00.0/0000:02:00.0/0000:03:00.0/infiniband/smi0/board_id': MT_0000001513,
    'sys/devices/pci0000:00/0000:00:00.0/0000:01:00.0/0000:02:00.0/0000:03:00.0/infiniband/smi0/ports/1/state': '4: ACTIVE', 'sys/devices/pci0000:00/0000:00:00.0/0000:01:00.0/0000:02:00.0/0000:03:00.0/infiniband/smi0/ports/1/phys_state': '5:
      LinkUp', 'sys/devices/pci0000:00/0000:00:00.0/0000:01:00.0/0000:02:00.0/0000:03:00.0/infiniband/smi0/ports/1/rate': 200 Gb/sec
      (1X XDR), 'sys/devices/pci0000:00/0000:00:00.0/0000:01:00.0/0000:02:00.0/0000:03:00.0/infiniband/smi0/ports/1/link_layer': InfiniBand}
  args: [--strict, --expect-gpus, '4']
  expect:
    findings: []
    summary.states.ready: 4
    summary.nic_count: 6
    nics.0.rdma_device: mlx5_0
    nics.0.ports.*.rate_mbps: [800000]

vera-rubin-tray:
  about: Two lanes and 36 NVLinks, by design.
  like: cpu-only
  driver_version: 615.71.09
  each_bridge: {vendor: '0x10de', device: '0x2f98', current_link_width: 2, max_link_width: 2, current_link_speed: 64.0 GT/s PCIe,
    max_link_speed: 64.0 GT/s PCIe}
  each:
    card: h100
    opencl: null
    pci: {device: '0x3041', subsystem_device: '0x221a', current_link_width: 2, current_link_speed: 64.0 GT/s PCIe, max_link_speed: 64.0
        GT/s PCIe}
    nvlinks:
      count: 36
      peer_type: 2
      peers: ['ffffffff:ff:ff.0']
    nvml:
      Name: NVIDIA Graphics Device
      Architecture: 13
      CudaComputeCapability: [10, 7]
      VirtualizationMode: 0
      CurrPcieLinkGeneration: 6
      MaxPcieLinkGeneration: 6
      GpuMaxPcieLinkGeneration: 6
      CurrPcieLinkWidth: 2
      MemoryInfo:
        pack: 3Q
        values: [300442189824, 0, 0]
      GpuFabricInfoV:
        pack: I16sIIB3xI
        values: [33554468, abcdefghijklmnop, 0, 32766, 3, 170]
  gpus:
    0002:81:00.0:
      bridges: ['0002:80:00.0']
    0002:c1:00.0:
      bridges: ['0002:c0:00.0']
    000a:81:00.0:
      bridges: ['000a:80:00.0']
    000a:e1:00.0:
      bridges: ['000a:e0:00.0']
  files: {proc/uptime: 86400.00 1.00}
  args: [--strict, --expect-gpus, '4']
  expect:
    findings: []
    gpus.*.links.#: [36, 36, 36, 36]
    gpus.0.architecture: Rubin

gh200-alone:
  about: No fabric, and one lane.
  like: cpu-only
  devices:
    '0009:01:00.0':
      card: h100
      opencl: null
      bridges: ['0009:00:00.0']
      port: {vendor: '0x10de', max_link_width: 1, max_link_speed: 16.0 GT/s PCIe}
      pci: {device: '0x2342', current_link_width: 1, current_link_speed: 16.0 GT/s PCIe}
      nvml: {Name: NVIDIA GH200 480GB, VirtualizationMode: 0, CurrPcieLinkWidth: 1, CurrPcieLinkGeneration: 4, MaxPcieLinkGeneration: 4}
      nvlinks:
        count: 18
        peer_type: 255
        peers: ['ffffffff:ff:ff.0']
        down: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]
  args: [--strict, --expect-gpus, '1']
  expect:
    findings: []

spark-nics:
  about: A 200 Gb/s port on a narrow link, and a power warning that healthy units log too.
  like: cpu-only
  each_bridge: {max_link_width: 4}
  devices:
    '0000:01:00.0':
      card: connectx-7
      bridges: ['0000:00:00.0']
      pci: {class: '0x020000', current_link_width: 4, max_link_width: 4}
      rdma:
        fw_ver: 28.45.4028
        port: {link_layer: Ethernet, rate: 200 Gb/sec (2X NDR), lid: '0x0', sm_lid: '0x0'}
      net: {name: 'eth{nic}', type: 1, address: '{mac}', flags: '0x1003', carrier: 1, carrier_up_count: 1, speed: 200000}
    '0000:01:00.1':
      card: connectx-7
      bridges: ['0000:00:00.0']
      pci: {class: '0x020000', current_link_width: 4, max_link_width: 4}
      rdma:
        fw_ver: 28.45.4028
        port: {link_layer: Ethernet, state: '1: DOWN', phys_state: '3: Disabled', rate: 40 Gb/sec (4X QDR), lid: '0x0', sm_lid: '0x0'}
      net: {name: 'eth{nic}', type: 1, address: '{mac}', flags: '0x1003', operstate: down, carrier: 0, carrier_up_count: 0, speed: -1}
    '0002:01:00.0':
      card: connectx-7
      bridges: ['0002:00:00.0']
      pci: {class: '0x020000', current_link_width: 4, max_link_width: 4}
      rdma:
        fw_ver: 28.45.4028
        port: {link_layer: Ethernet, rate: 200 Gb/sec (2X NDR), lid: '0x0', sm_lid: '0x0'}
      net: {name: 'eth{nic}', type: 1, address: '{mac}', flags: '0x1003', carrier: 1, carrier_up_count: 1, speed: 200000}
    '0002:01:00.1':
      card: connectx-7
      bridges: ['0002:00:00.0']
      pci: {class: '0x020000', current_link_width: 4, max_link_width: 4}
      rdma:
        fw_ver: 28.45.4028
        port: {link_layer: Ethernet, state: '1: DOWN', phys_state: '3: Disabled', rate: 40 Gb/sec (4X QDR), lid: '0x0', sm_lid: '0x0'}
      net: {name: 'eth{nic}', type: 1, address: '{mac}', flags: '0x1003', operstate: down, carrier: 0, carrier_up_count: 0, speed: -1}
  kernel_log: ['mlx5_core 0000:01:00.0: Detected insufficient power on the PCIe slot (27W).']
  args: [--strict]
  expect:
    findings: []
    summary.nic_count: 4

arc-a770-link:
  about: The card and its second bridge claim Gen1 x1.
  like: cpu-only
  devices:
    '0000:03:00.0':
      bridges: ['0000:00:01.1', '0000:01:00.0', '0000:02:01.0']
      pci: {vendor: '0x8086', device: '0x56a0', class: '0x030000', driver: i915, drm/renderD128/dev: '226:128', current_link_width: 1,
        max_link_width: 1, current_link_speed: 2.5 GT/s PCIe, max_link_speed: 2.5 GT/s PCIe}
  bridges:
    '0000:00:01.1': {vendor: '0x1022', current_link_width: 16, current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0000:01:00.0': {device: '0x4fa0', current_link_width: 16, current_link_speed: 16.0 GT/s PCIe, max_link_speed: 16.0 GT/s PCIe}
    '0000:02:01.0': {device: '0x4fa4', current_link_width: 1, max_link_width: 1, current_link_speed: 2.5 GT/s PCIe, max_link_speed: 2.5
        GT/s PCIe}
  args: [--strict, --expect-gpus, '1']
  expect:
    findings: []
    gpus.0.pci.link.width: 16
    gpus.0.pci.link.generation: 4

h100-with-many-replays:
  about: A count without a time says nothing.
  like: hgx-h100
  each:
    nvml: {PcieReplayCounter: 5000, VirtualizationMode: 1}
  files: {proc/cpuinfo: "processor\t: 0\nflags\t\t: fpu hypervisor"}
  args: [--strict, --expect-gpus, '8']
  expect:
    findings: []

xid-mended-by-a-reset:
  about: The log keeps the line.
  like: hgx-h100
  kernel_log: ['NVRM: Xid (PCI:0000:18:00): 119, pid=1000, name=job, no answer from GSP']
  files: {proc/uptime: 86400.00 1.00}
  args: [--strict, --expect-gpus, '8']
  expect: {summary.passed: true}

wsl2:
  about: The bus shows only a virtual adapter.
  like: cpu-only
  host: {kernel: 5.15.90.1-microsoft-standard-WSL2}
  devices:
    fe50:00:00.0:
      pci: {vendor: '0x1414', device: '0x008e', class: '0x030200', driver: dxgkrnl}
    '0000:01:00.0':
      card: h100
      pci: null
      procfs: null
      opencl: null
      nvml:
        Name: NVIDIA GeForce RTX 3080 Ti
        MinorNumber: {error: 3}
        Serial: {error: 3}
        VirtualizationMode: 0
  files: {dev/dxg: '', proc/cpuinfo: "processor\t: 0\nflags\t\t: fpu hypervisor"}
  args: [--strict, --expect-gpus, '1']
  expect:
    findings: []
    gpus.*.model: [NVIDIA GeForce RTX 3080 Ti]
    gpus.*.state: [ready]

panther-lake-with-npu:
  about: One integrated GPU, beside the NPU of the processor.
  like: cpu-only
  each:
    pci: {vendor: '0x8086', device: '0xb08f', class: '0x030000', driver: xe, physfn: '0000:00:02.0'}
  gpus:
    '0000:00:02.1': {}
    '0000:00:02.2': {}
    '0000:00:02.3': {}
    '0000:00:02.4': {}
    '0000:00:02.5': {}
    '0000:00:02.6': {}
    '0000:00:02.7': {}
  devices:
    '0000:00:02.0':
      pci: {vendor: '0x8086', device: '0xb08f', class: '0x030000', driver: xe, sriov_totalvfs: 7, sriov_numvfs: 7, drm/renderD128/dev: '226:128'}
    0000:00:0b.0:
      pci: {vendor: '0x8086', device: '0xb03e', class: '0x120000', driver: intel_vpu}
  args: [--strict, --expect-gpus, '1']
  expect:
    findings: []
    gpus.0.state: ready
    gpus.0.partitions.#: 7
