# One record for each physical GPU.

two-platforms-disagree:
  like: h100
  devices:
    "0000:00:06.0":
      opencl:
        RusticlOpenCL: {place: khr, CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x10de, CL_DEVICE_NAME: zink,
                        CL_DEVICE_EXTENSIONS: cl_khr_pci_bus_info, CL_DEVICE_GLOBAL_MEM_SIZE: 1024, CL_DRIVER_VERSION: "24.0"}
  expect:
    gpus.*.memory_bytes: [85520809984]
    gpus.0.driver.opencl_version: 580.178.04
    sources.opencl.platforms.*.devices.*.gpu_id: ["0000:00:06.0", "0000:00:06.0"]
    sources.opencl.platforms.*.devices.*.attributes.CL_DEVICE_GLOBAL_MEM_SIZE: [1024, 85017493504]

domains:
  like: cpu-only
  each: {card: h100}
  gpus: {"10001:80:05.0": {}, "2000:00:00.0": {}, "0002:00:00.0": {}, "0001:00:00.0": {}}
  expect:
    gpus.*.id: ["0001:00:00.0", "0002:00:00.0", "2000:00:00.0", "10001:80:05.0"]
    gpus.*.seen_by.#: [4, 4, 4, 4]
    gpus.*.minor_number: [3, 2, 1, 0]

cuda-order-differs:
  like: hgx-h100
  cuda: {reversed: true}
  gpus: {"0000:2a:00.0": {cuda: {MULTIPROCESSOR_COUNT: 114}}}
  same_fingerprint_as: hgx-h100
  expect:
    gpus.*.compute.units: [132, 114, 132, 132, 132, 132, 132, 132]
    sources.cuda.devices.0.gpu_id: "0000:18:00.0"

one-visible-device:
  like: hgx-h100
  env: {CUDA_VISIBLE_DEVICES: "1"}
  same_fingerprint_as: hgx-h100
  expect: &all-visible {sources.cuda.devices.#: 8, sources.opencl.platforms.0.devices.#: 8}

no-visible-device:
  like: hgx-h100
  env: {CUDA_VISIBLE_DEVICES: ""}
  same_fingerprint_as: hgx-h100
  expect: *all-visible

not-gpus:
  like: h100
  devices:
    "0000:00:02.0": {pci: {vendor: "0x1af4", device: "0x1050", class: "0x030000"}}
    "0000:00:06.1": {pci: {vendor: "0x10de", device: "0x22ba", class: "0x040300"}}
    "0000:00:1f.3": {pci: {vendor: "0x8086", device: "0xa170", class: "0x040300"}}
    "0000:03:00.0": {pci: {vendor: "0x102b", device: "0x0536", class: "0x030000"}}
  expect:
    gpus.*.id: ["0000:00:06.0"]
    findings: []
    sources.pci.devices.*.attributes.address: ["0000:00:02.0", "0000:00:06.0", "0000:00:06.1", "0000:03:00.0"]
    sources.pci.devices.*.gpu_id: ["0000:00:06.0"]

display-card-beside-a100s:
  like: cpu-only
  each:
    card: h100
    pci: {device: "0x20b2"}
    nvml: {Name: NVIDIA A100-SXM4-80GB, MemoryInfo: {pack: Q16x, values: [85899345920]}, CudaComputeCapability: [8, 0]}
  gpus:
    "0000:01:00.0": {}
    "0000:47:00.0": {}
    "0000:81:00.0": {}
    "0000:c1:00.0":
      pci: {class: "0x030000", device: "0x1fb0"}
      nvml: {Name: NVIDIA DGX Display, MemoryInfo: {pack: Q16x, values: [4294967296]}, VbiosVersion: 90.17.4A.00.01}
    "0000:c2:00.0": {}
  expect:
    findings: []
    summary.models: [{model: NVIDIA A100-SXM4-80GB, count: 4}, {model: NVIDIA DGX Display, count: 1}]
    gpus.*.memory_bytes: [85899345920, 85899345920, 85899345920, 4294967296, 85899345920]
    gpus.0.architecture: Ampere

gaudi:
  like: cpu-only
  devices: {"0000:19:00.0": {pci: {vendor: "0x1da3", device: "0x1020", class: "0x120000", driver: habanalabs}}}
  expect:
    findings.*.code: [health_unverified]
    gpus.*.model: [Gaudi2 AI Training Accelerator]
    gpus.0.vendor: Habana Labs
    gpus.0.state: unknown

geforce-and-radeon:
  about: Neither platform has a PCI query.
  like: cpu-only
  devices:
    "0000:01:00.0":
      pci: {vendor: "0x10de", device: "0x1b80", class: "0x030000", driver: nvidia}
      opencl: {green: {CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x10de, CL_DEVICE_NAME: GeForce GTX 1080}}
    "0000:02:00.0": &radeon
      pci: {vendor: "0x1002", device: "0x67b1", class: "0x030000", driver: radeon}
      opencl: {red: {CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x1002, CL_DEVICE_NAME: Hawaii}}
  expect: {gpus.*.model: [GeForce GTX 1080, Hawaii], gpus.*.state: [ready, ready]}

two-radeons-without-pci-query:
  about: Either device could be either card, so they are neither joined nor counted again.
  like: geforce-and-radeon
  devices: {"0000:03:00.0": *radeon}
  expect:
    gpus.*.state: [ready, unknown, unknown]
    sources.opencl.platforms.1.devices.#: 2
    sources.opencl.platforms.1.devices.*.gpu_id: []

radeon-beside-cards-for-guests:
  about: Whichever driver holds the others for a guest, only one card can be meant.
  like: geforce-and-radeon
  devices:
    "0000:03:00.0": {pci: {vendor: "0x1002", device: "0x67b1", class: "0x030000", driver: vfio-pci}}
    "0000:04:00.0": {pci: {vendor: "0x1002", device: "0x67b1", class: "0x030000", driver: pci-stub}}
    "0000:05:00.0": {pci: {vendor: "0x1002", device: "0x67b1", class: "0x030000", driver: pciback}}
  expect: {gpus.*.state: [ready, ready, passthrough, passthrough, passthrough], gpus.1.model: Hawaii}

nvidia-slot-query:
  about: Old drivers lack the domain, and the slot is read in whichever way names a card.
  like: cpu-only
  each:
    pci: {vendor: "0x10de", device: "0x102d", class: "0x030200", driver: nvidia}
    opencl: {nvidia-opencl: {CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x10de, CL_DEVICE_EXTENSIONS: cl_nv_device_attribute_query}}
  gpus:
    "0003:00:06.0": {opencl: {nvidia-opencl: {CL_DEVICE_NAME: plain, CL_DEVICE_PCI_BUS_ID_NV: 0, CL_DEVICE_PCI_SLOT_ID_NV: 6}}}
    "0003:00:07.0": {opencl: {nvidia-opencl: {CL_DEVICE_NAME: packed, CL_DEVICE_PCI_BUS_ID_NV: 0, CL_DEVICE_PCI_SLOT_ID_NV: 56}}}
  expect: {gpus.*.model: [plain, packed], gpus.*.id: ["0003:00:06.0", "0003:00:07.0"]}

jetson:
  like: cpu-only
  host: {kernel: 4.9.337-tegra}
  devices: {soc: {card: jetson-nano}}
  args: [--expect-gpus, "1"]
  expect: &jetson
    complete: true
    findings: []
    gpus.*.id: [cuda-0]
    gpus.0.state: ready
    gpus.0.kind: integrated
    gpus.0.pci: null
    gpus.0.compute: {units: 1, warps_per_unit: 64, lanes_per_warp: 32}

jetson-without-pci-bus:
  like: jetson
  pci_bus: false
  devices: {"0000:00:1f.0": null}
  files: {sys/bus/platform/uevent: ""}
  expect: {<<: *jetson, sources.pci.status: absent}

mali-on-two-platforms:
  like: cpu-only
  devices:
    soc: {card: opencl-gpu, opencl: {mesa: {CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x13b5, CL_DEVICE_NAME: Panfrost}}}
  expect: {gpus.*.id: [opencl-0], gpus.0.vendor: Arm, sources.opencl.platforms.*.devices.*.gpu_id: [opencl-0, opencl-0]}

integrated-alone:
  like: cpu-only
  devices: {"0000:00:02.0": {card: hd-graphics-520}}
  expect:
    gpus.*.model: [Intel(R) HD Graphics 520]
    gpus.0.seen_by: [pci, opencl, intel]
    gpus.0.kind: integrated
    gpus.0.compute.units: 24
    summary.memory_bytes: 1561123226

integrated-beside-discrete:
  like: h100
  devices: {"0000:00:02.0": {card: hd-graphics-520}}
  args: [--expect-gpus, "1"]
  expect: {gpus.*.kind: [integrated, discrete], summary.memory_bytes: 85520809984, findings: []}

gb200:
  about: Four GPUs on two boards, in a rack whose switches have no PCI address here.
  like: cpu-only
  each:
    card: h100
    nvlinks: {count: 18, peer_type: 2, peers: ["ffffffff:ff:ff.0"]}
    nvml:
      Name: NVIDIA GB200
      CudaComputeCapability: [10, 0]
      PlatformInfo: {pack: I16x16s5B3x, values: [33554476, "1820000000001", 9, 8, 1, 1, 2]}
      GpuFabricInfoV: {pack: I16sIIB3xI, values: [33554468, abcdefghijklmnop, 0, 32766, 3, 0]}
  gpus:
    "0008:01:00.0": {serial: "1640000000001"}
    "0009:01:00.0": {serial: "1640000000001"}
    "0018:01:00.0": {serial: "1640000000002"}
    "0019:01:00.0": {serial: "1640000000002"}
  expect:
    findings: []
    gpus.*.serial: ["1640000000001", "1640000000001", "1640000000002", "1640000000002"]
    gpus.0.architecture: Blackwell
    gpus.0.chassis: {serial: "1820000000001", slot: 9, tray: 8}
    gpus.0.fabric: {state: completed, status: 0, clique_id: 32766, cluster_uuid: 61626364-6566-6768-696a-6b6c6d6e6f70}
    gpus.0.links.0: {kind: nvlink, index: 0, active: true, peer_kind: switch}

mi250:
  about: Eight devices on four boards.
  like: mi300x
  each: {pci: {class: "0x038000", device: "0x740c"}, kfd: {gfx_target_version: 90010}}
  gpus:
    "0000:05:00.0": {serial: A1}
    "0000:27:00.0": {serial: A1}
    "0000:47:00.0": {serial: B2}
    "0000:65:00.0": {serial: B2}
    "0000:85:00.0": {serial: C3}
    "0000:a7:00.0": {serial: C3}
    "0000:c1:00.0": {serial: D4}
    "0000:e5:00.0": {serial: D4}
  expect: {gpus.*.serial: [A1, A1, B2, B2, C3, C3, D4, D4], gpus.0.architecture: gfx90a}

mig:
  about: CUDA and OpenCL show one instance. Instance numbers have gaps.
  like: h100
  devices:
    "0000:00:06.0":
      nvml: {MigMode: [1, 1]}
      nvlinks: {count: 18, peer_type: 2, peers: ["0000:05:00.0"], down: [0, 1]}
      mig:
        0: {profile: 3g.40gb, memory: 42412802048, units: 60, uuid: bbbbbbbb-0000-0000-0000-000000000000}
        2: {profile: 1g.10gb, memory: 10468982784, units: 16, uuid: aaaaaaaa-0000-0000-0000-000000000000}
      cuda:
        cuDeviceGetName: NVIDIA H100 80GB HBM3 MIG 1g.10gb
        cuDeviceGetUuid_v2: {hex: aaaaaaaa-0000-0000-0000-000000000000}
        cuDeviceTotalMem_v2: {pack: Q, values: [10468982784]}
        MULTIPROCESSOR_COUNT: 16
      opencl: {nvidia-opencl: {CL_DEVICE_MAX_COMPUTE_UNITS: 16, CL_DEVICE_GLOBAL_MEM_SIZE: 10468982784}}
  other_fingerprint_than: h100
  expect:
    findings: []
    gpus.*.state: [ready]
    gpus.0.model: NVIDIA H100 80GB HBM3
    gpus.0.memory_bytes: 85520809984
    gpus.0.compute.units: null
    gpus.0.partitions:
      - {kind: mig, uuid: MIG-aaaaaaaa-0000-0000-0000-000000000000, profile: 1g.10gb,
                memory_bytes: 10468982784, compute_units: 16, gpu_instance_id: 3}
      - {kind: mig, uuid: MIG-bbbbbbbb-0000-0000-0000-000000000000, profile: 3g.40gb,
         memory_bytes: 42412802048, compute_units: 60, gpu_instance_id: 1}

mig-without-nvml:
  about: An instance's size is not the card's.
  like: mig
  args: [--source, "pci,cuda,opencl"]
  expect:
    gpus.*.uuid: [GPU-3f1c9a52-7be4-5d06-a8c1-90d2e6b47a15]
    gpus.0.memory_bytes: null
    gpus.0.partitions: [{kind: mig, uuid: MIG-aaaaaaaa-0000-0000-0000-000000000000, profile: 1g.10gb,
                         memory_bytes: 10468982784, compute_units: 16}]

mig-without-instances:
  like: h100
  cuda: {cuInit: {error: 100}}
  devices: {"0000:00:06.0": {nvml: {MigMode: [1, 1]}, mig: {}, cuda: null, opencl: null}}
  expect: {complete: true, findings: [], gpus.*.state: [ready], gpus.0.memory_bytes: 85520809984, gpus.0.partitions: []}

mi300x-cpx:
  like: mi300x
  each:
    pci: {current_compute_partition: CPX, current_memory_partition: NPS4}
    kfd: {partitions: 8}
    opencl: {amdocl64: {CL_DEVICE_MAX_COMPUTE_UNITS: 38, CL_DEVICE_GLOBAL_MEM_SIZE: 25767706624}}
  gpus: {"0000:27:00.0": {pci: {mem_info_vram_total: null}}}
  other_fingerprint_than: mi300x
  expect:
    findings: []
    summary.gpu_count: 8
    summary.memory_bytes: 1649133223936
    gpus.*.partitions.#: [8, 8, 8, 8, 8, 8, 8, 8]
    gpus.*.links.#: [7, 7, 7, 7, 7, 7, 7, 7]
    gpus.0.compute.units: 304
    gpus.0.partitions.7: {kind: xcp, address: "0000:05:00.7", memory_bytes: 25767706624, compute_units: 38}
    sources.opencl.platforms.0.devices.#: 64
    sources.opencl.platforms.0.devices.15.gpu_id: "0000:27:00.0"

mi300x-cpx-by-opencl:
  like: mi300x-cpx
  args: [--source, "pci,opencl"]
  expect: {summary.gpu_count: 8, gpus.*.memory_bytes: []}

virtual-function-on-its-host:
  like: cpu-only
  devices:
    "0000:05:00.0": {pci: {vendor: "0x1002", device: "0x74a1", class: "0x120000", driver: gim, sriov_totalvfs: 8, sriov_numvfs: 1}}
    "0000:05:02.0":
      pci: {vendor: "0x1002", device: "0x74b5", class: "0x120000", physfn: "0000:05:00.0",
            config: {hex: ffffffff000010000000001200000000}}
  expect:
    findings: []
    gpus.*.state: [passthrough]
    gpus.0.kind: discrete
    gpus.0.pci.sriov_total_functions: 8
    gpus.0.partitions: [{kind: sriov, address: "0000:05:02.0"}]
    sources.pci.devices.*.gpu_id: ["0000:05:00.0", "0000:05:00.0"]

virtual-function-in-a-guest:
  like: cpu-only
  devices: {"0000:05:00.0": {card: mi300x, pci: {device: "0x74b5", serial_number: ""}}}
  expect: {gpus.*.kind: [virtual], gpus.0.state: ready, gpus.0.serial: null, findings: []}

amd-apu:
  like: cpu-only
  devices: {"0000:c4:00.0": {card: mi300x, kfd: {gfx_target_version: 110500}, pci: {product_name: null}}}
  expect: {gpus.*.kind: [integrated], gpus.0.architecture: gfx1150, gpus.0.model: AMD Instinct MI300X}

jetson-with-nvml:
  about: Its NVML has no PCI address, and no prefix on the UUID.
  like: jetson
  devices: {soc: {nvml: {Name: Orin (nvgpu), UUID: "{uuid}", PciInfo_v3: {error: 3}}}}
  expect: {<<: *jetson, gpus.0.seen_by: [cuda, nvml]}

cuda-decides-the-kind:
  like: two-platforms-disagree
  devices: {"0000:00:06.0": {opencl: {RusticlOpenCL: {CL_DEVICE_VERSION: OpenCL 3.0, CL_DEVICE_HOST_UNIFIED_MEMORY: 1}}}}
  expect: {gpus.*.kind: [discrete]}

mi300x-cpx-by-opencl-alone:
  about: AMD's query has no domain, so without the PCI list the cards have no address.
  like: mi300x-cpx
  args: [--source, opencl]
  expect: {summary.gpu_count: 8, gpus.7.id: opencl-7}

kunpeng-offload-engines:
  like: h100
  devices:
    "0000:75:00.0": {pci: {vendor: "0x19e5", device: "0xa250", class: "0x120000"}}
    "0000:76:00.0": {pci: {vendor: "0x19e5", device: "0xd802", class: "0x120000", driver: devdrv_device_driver}}
  expect: {gpus.*.id: ["0000:00:06.0", "0000:76:00.0"], findings: []}

intel-stacks-in-a-job:
  about: Whatever hierarchy the job has chosen, the driver is asked for whole cards.
  like: cpu-only
  env: {ZE_FLAT_DEVICE_HIERARCHY: FLAT}
  devices:
    "0000:18:00.0":
      pci: {vendor: "0x8086", device: "0x0bd5", class: "0x038000", driver: i915}
      opencl: {igdrcl: {CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x8086, CL_DEVICE_NAME: Max 1550}}
  expect: {sources.opencl.platforms.0.devices.*.gpu_id: ["0000:18:00.0"]}

partitions-in-several-domains-by-opencl-alone:
  about: AMD's query has no domain, so a partition could be of either card. It is not one more GPU.
  like: cpu-only
  each: {card: mi300x, pci: {current_compute_partition: CPX}, kfd: {partitions: 6}}
  gpus: {"0000:02:00.0": {}, "0001:02:00.0": {}}
  args: [--source, opencl]
  expect: {summary.gpu_count: 2}
