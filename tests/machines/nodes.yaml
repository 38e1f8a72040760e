# Healthy nodes, which other cases start from. README.md describes the format.

cpu-only:
  about: No GPU, no driver library, no ICD.
  devices:
    "0000:00:1f.0": {pci: {vendor: "0x8086", device: "0x1bca", class: "0x060100"}}
  expect:
    complete: true
    gpus: []
    findings: []
    sources.*.status: {pci: ok}
    sources.*.errors.*: []
    host: {id: gpu001, hostname: gpu001, os: Simulated Linux 1.0, kernel: 6.8.0-simulated, architecture: x86_64,
           machine_id_hash: 5722d90e58643ea523610c80c0dc8a68d183d27250d3b58b2e160516f41ca748,
           vendor: Simulated, product: Simulated server, serial: SIM-gpu001}

h100:
  about: The recorded H100 in its virtual machine, seen by PCI, OpenCL, CUDA and NVML.
  devices:
    "0000:00:06.0": {card: h100, uuid: 3f1c9a52-7be4-5d06-a8c1-90d2e6b47a15, serial: "1650000012345"}
  expect:
    complete: true
    findings: []
    sources.*.errors.*: []
    gpus:
      - id: "0000:00:06.0"
        kind: discrete
        class: gpu
        state: ready
        usable: true
        seen_by: [pci, opencl, cuda, nvml]
        vendor: NVIDIA
        model: NVIDIA H100 80GB HBM3
        architecture: Hopper
        compute_capability: "9.0"
        uuid: GPU-3f1c9a52-7be4-5d06-a8c1-90d2e6b47a15
        serial: "1650000012345"
        part_number: 692-2G520-0200-502
        multi_gpu_board: false
        module_id: 7
        minor_number: 0
        vbios_version: 96.00.DA.00.0C
        inforom_version: G520.0200.00.05
        gsp_version: 580.178.04
        memory_bytes: 85520809984
        compute: {units: 132, warps_per_unit: 64, lanes_per_warp: 32}
        driver: {name: nvidia, version: 580.178.04, cuda_version: "13.0", opencl_version: 580.178.04}
        settings: {ecc: true, ecc_pending: true, mig: false, mig_pending: false, persistence: true,
                   compute_mode: default, power_limit_milliwatts: 700000, virtualization: passthrough,
                   confidential_computing: false, enforced_power_limit_milliwatts: 700000, protected_pcie: false}
        health: {recovery_action: none, ecc_uncorrectable: 0, ecc_uncorrectable_lifetime: 0, remapped_rows: 0,
                 pcie_replays: 0, row_remap_pending: false, row_remap_failed: false, channel_repair_pending: false,
                 tpc_repair_pending: false, sram_threshold_exceeded: false, memory_unrepairable: false,
                 power_brake: false, thermal_slowdown: false, ecc_correctable: 0, ecc_correctable_lifetime: 0,
                 banks_without_spare_rows: 0}
        pci: {address: "0000:00:06.0", vendor_id: 10de, device_id: "2330", subsystem_vendor_id: 10de,
              subsystem_device_id: 16c1, revision: a1, local_cpus: 0-15,
              link: {width: 16, max_width: 16, generation: 5, max_generation: 5},
              root_complex: "0000:00", bridges: []}
        partitions: []
        links: []
    sources.cuda.attributes: {driver_version: {raw: 13000, version: "13.0"}}
    sources.cuda.devices.0.attributes.#: 152
    sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_NUMA_ID: -1
    sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_ECC_ENABLED: true
    sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES:
      {raw: 9, flags: [CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CU_MEM_HANDLE_TYPE_FABRIC]}
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_LUID_KHR: null
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_NUMERIC_VERSION: {raw: 12582912, version: 3.0.0}

hgx-h100:
  about: Eight H100s behind four NVSwitches, with a BMC. Simulated from the one recorded card.
  host: {product: Simulated HGX H100}
  each:
    card: h100
    port: {}
    pci: {numa_node: 0, local_cpulist: 0-47}
    nvml:
      VirtualizationMode: 0
      GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 3, 0]}
    nvlinks: {count: 18, peer_type: 2, peers: ["0000:05:00.0", "0000:06:00.0", "0000:07:00.0", "0000:08:00.0"]}
  gpus:
    "0000:18:00.0": {slot: 1, iommu_group: 21, nvml: {ModuleId: 1}}
    "0000:2a:00.0": {slot: 2, iommu_group: 22, nvml: {ModuleId: 2}}
    "0000:3a:00.0": {slot: 3, iommu_group: 23, nvml: {ModuleId: 3}}
    "0000:5d:00.0": {slot: 4, iommu_group: 24, nvml: {ModuleId: 4}}
    "0000:9a:00.0": {slot: 5, iommu_group: 25, nvml: {ModuleId: 5}, pci: &far {numa_node: 1, local_cpulist: 48-95}}
    "0000:ab:00.0": {slot: 6, iommu_group: 26, nvml: {ModuleId: 6}, pci: *far}
    "0000:ba:00.0": {slot: 7, iommu_group: 27, nvml: {ModuleId: 7}, pci: *far}
    "0000:cb:00.0": {slot: 8, iommu_group: 28, nvml: {ModuleId: 8}, pci: *far}
  devices:
    "0000:03:00.0": {pci: {vendor: "0x1a03", device: "0x2000", class: "0x030000", driver: ast}}
    "0000:05:00.0": &switch {pci: {vendor: "0x10de", device: "0x22a3", class: "0x068000", driver: nvidia-nvswitch}}
    "0000:06:00.0": *switch
    "0000:07:00.0": *switch
    "0000:08:00.0": *switch
  args: [--expect-gpus, "8", --strict]
  expect:
    complete: true
    findings: []
    summary:
      gpu_count: 8
      expected_gpu_count: 8
      memory_bytes: 684166479872
      states: {ready: 8, no_driver: 0, passthrough: 0, lost: 0, driver_error: 0, unknown: 0}
      models: [{model: NVIDIA H100 80GB HBM3, count: 8}]
      model: NVIDIA H100 80GB HBM3
      driver_version: 580.178.04
      nic_count: 0
      nvswitch_count: 4
      verdict: pass
      passed: true
    gpus.*.pci.slot: ["1", "2", "3", "4", "5", "6", "7", "8"]
    gpus.*.pci.numa_node: [0, 0, 0, 0, 1, 1, 1, 1]
    gpus.7.id: "0000:cb:00.0"
    gpus.7.seen_by: [pci, opencl, cuda, nvml]
    gpus.7.pci.iommu_group: 28
    gpus.7.pci.link.port_max_width: 16
    gpus.7.fabric: {state: completed, status: 0, clique_id: 0}
    gpus.7.links.#: 18
    gpus.7.links.1: {kind: nvlink, index: 1, active: true, peer_kind: switch, peer_address: "0000:06:00.0"}
    sources.pci.devices.#: 13
    sources.pci.devices.0.gpu_id: null
    sources.pci.devices.1.gpu_id: null

hgx-h100-with-nics:
  about: The same with its surroundings. Each GPU shares a PCIe switch with a ConnectX-7; four more NICs serve storage
    and Ethernet, one of them without a cable. Simulated.
  like: hgx-h100
  each_bridge: {acs: false, current_link_width: 16}
  gpus:
    "0000:18:00.0": {bridges: ["0000:15:01.0", "0000:16:00.0", "0000:17:00.0"]}
    "0000:2a:00.0": {bridges: ["0000:27:01.0", "0000:28:00.0", "0000:29:00.0"]}
    "0000:3a:00.0": {bridges: ["0000:37:01.0", "0000:38:00.0", "0000:39:00.0"]}
    "0000:5d:00.0": {bridges: ["0000:5a:01.0", "0000:5b:00.0", "0000:5c:00.0"]}
    "0000:9a:00.0": {bridges: ["0000:97:01.0", "0000:98:00.0", "0000:99:00.0"]}
    "0000:ab:00.0": {bridges: ["0000:a8:01.0", "0000:a9:00.0", "0000:aa:00.0"]}
    "0000:ba:00.0": {bridges: ["0000:b7:01.0", "0000:b8:00.0", "0000:b9:00.0"]}
    "0000:cb:00.0": {bridges: ["0000:c8:01.0", "0000:c9:00.0", "0000:ca:00.0"]}
  devices:
    "0000:19:00.0": {card: connectx-7, bridges: ["0000:15:01.0", "0000:16:00.0", "0000:17:01.0"]}
    "0000:2b:00.0": {card: connectx-7, bridges: ["0000:27:01.0", "0000:28:00.0", "0000:29:01.0"]}
    "0000:3b:00.0": {card: connectx-7, bridges: ["0000:37:01.0", "0000:38:00.0", "0000:39:01.0"]}
    "0000:5e:00.0": {card: connectx-7, bridges: ["0000:5a:01.0", "0000:5b:00.0", "0000:5c:01.0"]}
    "0000:9b:00.0": {card: connectx-7, bridges: ["0000:97:01.0", "0000:98:00.0", "0000:99:01.0"], pci: *far}
    "0000:ac:00.0": {card: connectx-7, bridges: ["0000:a8:01.0", "0000:a9:00.0", "0000:aa:01.0"], pci: *far}
    "0000:bb:00.0": {card: connectx-7, bridges: ["0000:b7:01.0", "0000:b8:00.0", "0000:b9:01.0"], pci: *far}
    "0000:cc:00.0": {card: connectx-7, bridges: ["0000:c8:01.0", "0000:c9:00.0", "0000:ca:01.0"], pci: *far}
    "0000:1c:00.0": &storage
      card: connectx-7
      bridges: ["0000:15:02.0"]
      rdma: {board_id: MT_0000000834, port: {rate: 200 Gb/sec (4X HDR)}}
    "0000:9e:00.0": {<<: *storage, bridges: ["0000:97:02.0"], pci: *far}
    "0000:41:00.0": {card: ethernet, bridges: ["0000:40:01.0"], net: {name: eth0}}
    "0000:41:00.1":
      card: ethernet
      bridges: ["0000:40:01.0"]
      net: {name: eth1, operstate: down, carrier: 0, carrier_up_count: 0, speed: -1}
  iommu_type: identity
  kernel_log: []
  files:
    proc/cpuinfo: "processor\t: 0\nmodel name\t: Intel(R) Xeon(R) Platinum 8468\nflags\t\t: fpu vme sse2 avx512f"
    proc/meminfo: "MemTotal:       2113450320 kB\nMemFree:        2000000000 kB"
    proc/stat: "cpu  1 2 3 4\nbtime 1798185600"
    sys/class/dmi/id/bios_version: 2.4.4
    sys/class/dmi/id/bios_date: 09/27/2024
    sys/devices/platform/ipmi_bmc.0/firmware_revision: "7.10"
    sys/devices/system/cpu/online: 0-95
    sys/module/gdrdrv/refcnt: 0
    sys/module/nvidia_peermem/refcnt: 0
  args: [--expect-gpus, "8", --strict]
  expect:
    complete: true
    findings: []
    sources.*.status: {pci: ok, opencl: ok, cuda: ok, nvml: ok, nic: ok, kernel_log: ok}
    sources.*.errors.*: []
    summary.nic_count: 12
    summary.nvswitch_count: 4
    host.virtual_machine: false
    host.bios_version: 2.4.4
    host.bios_date: "2024-09-27"
    host.bmc_version: "7.10"
    host.cpu_model: Intel(R) Xeon(R) Platinum 8468
    host.cpu_count: 96
    host.memory_bytes: 2164173127680
    host.iommu: passthrough
    host.gpudirect_modules: [gdrdrv, nvidia_peermem]
    host.xids: null
    gpus.0.health.xids: []
    gpus.0.pci.root_complex: "0000:15"
    gpus.0.pci.bridges: ["0000:15:01.0", "0000:16:00.0", "0000:17:00.0"]
    gpus.0.pci.narrowest_link: {bridge: "0000:16:00.0", width: 16, max_width: 16}
    gpus.0.pci.acs_redirect: false
    gpus.0.nearest_nics: [{id: "0000:19:00.0", pcie: pix}]
    gpus.7.nearest_nics: [{id: "0000:cc:00.0", pcie: pix}]
    nics.0.id: "0000:19:00.0"
    nics.0.vendor: Mellanox Technologies
    nics.0.model: MT2910 Family [ConnectX-7]
    nics.0.board_id: MT_0000000838
    nics.0.firmware_version: 28.39.1002
    nics.0.driver: {name: mlx5_core}
    nics.0.rdma_device: mlx5_0
    nics.0.interfaces: [ib0]
    nics.0.mac_address: null
    nics.0.pci.bridges: ["0000:15:01.0", "0000:16:00.0", "0000:17:01.0"]
    nics.0.ports: [{index: 1, link_layer: infiniband, state: active, physical_state: link_up, rate_mbps: 400000}]
    nics.4.ports: [{index: 1, link_layer: ethernet, state: active, physical_state: link_up, rate_mbps: 25000}]
    nics.5.ports: [{index: 1, link_layer: ethernet, state: down, physical_state: polling}]

mi300x:
  about: Eight MI300Xs in one XGMI hive. Simulated.
  host: {product: Simulated MI300X platform}
  each: {card: mi300x}
  gpus:
    "0000:05:00.0": {}
    "0000:27:00.0": {}
    "0000:47:00.0": {}
    "0000:65:00.0": {}
    "0000:85:00.0": {}
    "0000:a7:00.0": {}
    "0000:c1:00.0": {serial: "692400000001", uuid: 00ab0000-0000-0001-0000-000000000000}
    "0000:e5:00.0": {}
  expect:
    complete: true
    findings: []
    summary.states.ready: 8
    summary.gpu_count: 8
    gpus.6.id: "0000:c1:00.0"
    gpus.6.seen_by: [pci, opencl, amdgpu]
    gpus.6.vendor: AMD
    gpus.6.model: AMD Instinct MI300X OAM
    gpus.6.architecture: gfx942
    gpus.6.uuid: GPU-00ab000000000001
    gpus.6.serial: "692400000001"
    gpus.6.part_number: 102-G30211-00
    gpus.6.vbios_version: 113-M3000100-102
    gpus.6.memory_bytes: 206141652992
    gpus.6.compute: {units: 304, warps_per_unit: 32, lanes_per_warp: 64}
    gpus.6.settings: {compute_partition: SPX, memory_partition: NPS1}
    gpus.6.fabric: {hive_id: "15000000000000000001"}
    gpus.6.partitions: []
    gpus.6.links.#: 7
    gpus.6.links.6: {kind: xgmi, index: 6, active: true, peer_kind: gpu, peer_address: "0000:e5:00.0"}
    sources.opencl.platforms.0.devices.6.attributes.CL_DEVICE_TOPOLOGY_AMD.bus: 193
