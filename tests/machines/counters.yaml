# Counters, each fault beside a healthy twin. NVML's fields are those of nvml.h; amdgpu's files follow amdgpu_ras.c of
# Linux 6.12, and gpu_metrics kgd_pp_interface.h.

healthy-counts:
  about: The PCIe counts of a real H100 half a minute after boot, and each limit missed by one.
  like: hgx-h100
  each:
    nvml:
      FieldValues 175: 22
      FieldValues 176: 35
      FieldValues 173: 57
      FieldValues 179: 1
      FieldValues 180: 0
      FieldValues 269: {pack: Q, values: [5000000000]}
      FieldValues 270: {pack: Q, values: [2000000000]}
      FieldValues 163: 3
      FieldValues 1163: 4
      FieldValues 162: 1
      FieldValues 220: 4095
      FieldValues 1220: 268
      FieldValues 183: {error: 999}
      TotalEccErrors 0: 99999999
      RemappedRows: [500, 11, 0, 0]
      RowRemapperHistogram: [2550, 5, 3, 2, 0]
      RetiredPages 0: 62
      RetiredPages 1: 0
  files: {proc/uptime: 86400.00 1.00}
  same_digest_as: hgx-h100
  expect:
    findings: []
    gpus.0.health.pcie_correctable_errors: 57
    gpus.0.health.thermal_slowdown_seconds: 7
    gpus.0.health.nvlink_errors: 7
    gpus.0.health.nvlink_recoveries: 1
    gpus.0.links.0.bit_error_rate: 15e-255
    gpus.0.links.1.bit_error_rate: 1e-12

counts-at-their-limits:
  like: healthy-counts
  gpus:
    "0000:18:00.0": {nvml: {TotalEccErrors 0: 100000000}}
    "0000:2a:00.0": {nvml: {RemappedRows: [500, 12, 0, 0]}}
    "0000:3a:00.0": {nvml: {RowRemapperHistogram: [2550, 5, 3, 1, 1], FieldValues 180: 1}}
    "0000:5d:00.0": {nvml: {RetiredPages 1: 1, FieldValues 1220: 524}}
  expect:
    findings.*.code: [memory_wearing, memory_wearing, memory_wearing, memory_wearing, pcie_errors, link_errors]
    findings.4.message: ~baseboard
    findings.5.message: ~NVLink 1 has a bit error rate of 2e-12

compute-prohibited:
  like: h100
  devices: {"0000:00:06.0": {nvml: {ComputeMode: 2}}}
  expect: {findings.*.code: [compute_prohibited]}

mi300x-healthy-counts:
  about: Retired pages, corrected errors and a link's errors are no fault of the memory.
  like: mi300x
  gpus:
    "0000:05:00.0":
      pci:
        ras/gpu_vram_bad_pages: "0x00012345 : 0x00001000 : R\n0x00012346 : 0x00001000 : R"
        ras/umc_err_count: "ue: 0\nce: 12\nde: 1"
        ras/xgmi_wafl_err_count: "ue: 1\nce: 5"
        gpu_metrics: {hex: "18010107ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffff2900000000000000ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffff0100010001000100010001000100"}
    "0000:27:00.0":
      pci:
        gpu_metrics: {hex: "18010105ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffff0900000000000000ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"}
  expect:
    findings: []
    gpus.0.health: {ecc_uncorrectable: 0, retired_pages: 2, pcie_replays: 41, ecc_correctable: 12, xgmi_links_down: 0,
                    row_remap_failed: false, page_retirement_pending: false}
    gpus.1.health.pcie_replays: 9
    gpus.2.health.pcie_replays: null

mi300x-uncorrectable:
  like: mi300x
  gpus:
    "0000:05:00.0": {pci: {ras/umc_err_count: null, ras/aca_umc: "ue: 2\nce: 0\nde: 0"}}
    "0000:27:00.0": {pci: {ras/gpu_vram_bad_pages: "0x00012346 : 0x00001000 : P"}}
    "0000:47:00.0":
      pci:
        gpu_metrics: {hex: "18010108ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffff0000000000000000ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
          ffffffffffffffffffffffffffffffff0000010001000100010001000100"}
  expect:
    findings.*.code: [ecc_uncorrectable, row_remap_pending, xgmi_down]
    findings.*.gpu_id: ["0000:05:00.0", "0000:27:00.0", "0000:47:00.0"]

mi300x-cannot-count:
  like: mi300x
  gpus: {"0000:05:00.0": {pci: {ras/umc_err_count: Query currently inaccessible}}}
  args: [--strict]
  exit: 4
  expect: {findings.*.code: [health_unverified], gpus.0.health.ecc_uncorrectable: null}

mi300x-in-a-pod:
  about: The device cgroup hides all of KFD, and the health is in sysfs.
  like: mi300x
  unprivileged: true
  each: {kfd: {denied: [0]}, opencl: null}
  args: [--strict, --expect-gpus, "8"]
  expect: {findings: [], summary.states.ready: 8}

jobs-hang-their-gpus:
  about: A job may name itself after a fault, but its name is short.
  like: mi300x
  kernel_log:
    - "amdgpu 0000:85:00.0: amdgpu: ring gfx_0.0.0 timeout, signaled seq=5, emitted seq=7"
    - "amdgpu 0000:85:00.0: amdgpu: Process information: process device lost fro pid 7"
    - "amdgpu 0000:85:00.0: amdgpu: GPU reset(1) succeeded!"
    - "amdgpu 0000:85:00.0: amdgpu: GPU reset(2) succeeded!"
    - {priority: 12, text: "amdgpu 0000:85:00.0: amdgpu: device lost from bus!"}
    - "NVRM: Xid (PCI:0000:3b:00): 154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)"
  expect:
    findings: []
    gpus.4.health.log_events.*.event: [hang, reset]
    gpus.4.health.log_events.1.count: 2
    gpus.4.health.log_events.1.line: ~GPU reset(2) succeeded!

faults-of-nics-and-switches-logged:
  like: hgx-h100-with-nics
  kernel_log:
    - "mlx5_core 0000:19:00.0: mlx5_health_try_recover:335:(pid 9): health recovery failed"
    - "amdgpu 0000:f0:00.0: amdgpu: device lost from bus!"
    - "nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 10006, NVSWITCH Temperature 118C"
  expect:
    findings.*.code: [xid_logged, fault_logged, fault_logged]
    findings.1.nic_id: "0000:19:00.0"
    host.log_events.0.address: "0000:f0:00.0"

port-counters:
  like: hgx-h100-with-nics
  devices:
    "0000:19:00.0": {rdma: {port: {counters/symbol_error: 65534, counters/link_downed: 2}}}
    "0000:2b:00.0": {rdma: {port: {counters/symbol_error: 65535}}}
  expect: {findings.*.code: [link_errors], findings.0.nic_id: "0000:2b:00.0", nics.0.ports.0.link_downs: 2}

nic-in-another-namespace:
  about: Its folders stay, and are empty.
  devices: {"0000:19:00.0": {card: connectx-7, rdma: null, net: null, pci: {net/.keep: ""}}}
  expect: {findings: []}

nic-reads-all-ones:
  devices: {"0000:19:00.0": {card: connectx-7, pci: {config: {hex: ffffffffffffffffffffffffffffffff}}}}
  expect: {findings.*.code: [nic_degraded], nics.0.ports.0.state: null}

slow-above-but-as-fast-as-the-card:
  like: root-port-at-gen1
  bridges:
    0000:c8:01.0: {current_link_speed: 32.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe, aer_dev_correctable: TOTAL_ERR_COR 9}
    0000:c9:00.0: {current_link_speed: 32.0 GT/s PCIe, max_link_speed: 64.0 GT/s PCIe}
  expect: {findings: []}

accelerators:
  about: The ids and drivers are those of aws-neuron-driver, JAX, tt-kmd and public lspci listings.
  devices:
    "0000:10:00.0": {pci: {vendor: "0x1d0f", device: "0x7164", class: "0x088000", driver: neuron-driver}}
    "0000:11:00.0": {pci: {vendor: "0x1ae0", device: "0x0063", class: "0xff0000", driver: vfio-pci}}
    "0000:12:00.0": {pci: {vendor: "0x1d94", device: "0x6210", class: "0x0b4000", driver: hycu}}
    "0000:13:00.0": {pci: {vendor: "0x19e5", device: "0xd802", class: "0x120000", driver: devdrv_device_driver}}
    "0000:14:00.0": {pci: {vendor: "0x1e52", device: "0x401e", class: "0x120000", driver: tenstorrent}}
    "0000:15:00.0": {pci: {vendor: "0x1ed5", device: "0x0201", class: "0x030000", driver: mtgpu}}
    "0000:16:00.0": {pci: {vendor: "0x1de0", device: "0x0000", class: "0x120000", driver: groq}}
    "0000:20:00.0": {pci: {vendor: "0x8086", device: "0x3451", class: "0x088000"}}
    "0000:21:00.0": {pci: {vendor: "0x1d0f", device: "0x0200", class: "0x088000"}}
  args: [--strict, --expect-gpus, "7"]
  expect:
    findings: []
    summary.states.ready: 7
    gpus.*.class: [accelerator, accelerator, accelerator, accelerator, accelerator, gpu, accelerator]

accelerators-without-their-drivers:
  like: accelerators
  devices: {"0000:10:00.0": {pci: {driver: null}}, "0000:14:00.0": {pci: {driver: vfio-pci}}}
  args: []
  expect: {gpus.*.state: [no_driver, ready, ready, ready, passthrough, ready, ready]}

one-radeon-under-two-mesa-drivers:
  about: Clover gives no address.
  devices:
    "0000:03:00.0":
      opencl:
        MesaOpenCL: &radeon {CL_DEVICE_TYPE: 4, CL_DEVICE_VENDOR_ID: 0x1002, CL_DEVICE_NAME: AMD Radeon RX 6600}
        RusticlOpenCL: {<<: *radeon, place: khr, CL_DEVICE_EXTENSIONS: cl_khr_pci_bus_info}
  args: [--source, opencl]
  expect: {gpus.*.id: ["0000:03:00.0"]}
