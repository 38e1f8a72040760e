# MIG, NVLink and the fabric. In NVIDIA's driver 595, common_nvlinkapi.c hides the links of a GPU in MIG mode, and
# kernel_mig_manager.c suspends its fabric probe.

one-gpu-in-mig-links-inactive:
  about: The driver shows no NVLinks for a GPU in MIG mode, whatever its architecture.
  like: hgx-h100
  gpus:
    0000:2a:00.0:
      nvml:
        MigMode: [1, 1]
      nvlinks:
        down: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]
  expect:
    findings: []

one-gpu-in-mig-links-unsupported:
  about: The same, as public dumps of an H100 and an H200 show it.
  like: hgx-h100
  gpus:
    0000:2a:00.0:
      nvml:
        MigMode: [1, 1]
      nvlinks: {count: 0}
  expect:
    findings: []

mig-suspends-the-fabric-probe:
  about: Entering MIG suspends the probe, so the state may stay in progress. That is no fault of the fabric.
  like: hgx-h100
  each:
    cuda: null
    opencl: null
    nvml:
      MigMode: [1, 1]
      GpuFabricInfoV:
        pack: I16xIIB3xI
        values: [33554468, 0, 0, 2, 0]
  files: {proc/uptime: 90000.00 1.00}
  expect:
    findings: []

failed-remap-under-mig:
  about: The call for remapped rows is unsupported under MIG, so the fields are asked.
  like: hgx-h100
  gpus:
    0000:2a:00.0:
      nvml:
        MigMode: [1, 1]
        RemappedRows: {error: 3}
        FieldValues 145: 1
  expect:
    findings.*.code: [row_remap_failed]

lone-guest-gpu-outside-the-fabric:
  about: It needs no fabric, and the verdict is the same with CUDA left out.
  like: h100
  devices:
    '0000:00:06.0':
      nvml:
        GpuFabricInfoV:
          pack: I16xIIB3xI
          values: [33554468, 0, 0, 2, 0]
  files: {proc/uptime: 86400.00 1.00, proc/cpuinfo: "processor\t: 0\nflags\t\t: fpu hypervisor"}
  args: [--strict, --expect-gpus, '1', --source, 'pci,nvml,amdgpu,intel,gaudi,nic,kernel_log']
  expect: {summary.passed: true}

vgpu-host-waits-for-a-partition:
  about: Its GPUs join a fabric only when a guest starts.
  like: hgx-h100
  each:
    cuda: null
    opencl: null
    pci: {device: '0x2335'}
    nvml:
      Name: NVIDIA H200
      VirtualizationMode: 3
      GpuFabricInfoV:
        pack: I16xIIB3xI
        values: [33554468, 0, 0, 2, 0]
  files: {proc/uptime: 86400.00 1.00}
  args: [--strict, --expect-gpus, '8']
  expect: {summary.passed: true}

whole-board-never-joins:
  about: CUDA works, but NVLink carries nothing.
  like: hgx-b200
  each:
    pci: {device: '0x3182'}
    nvml:
      Name: NVIDIA B300 SXM6 AC
      VirtualizationMode: 1
      GpuFabricInfoV:
        pack: I16xIIB3xI
        values: [33554468, 0, 0, 2, 0]
  files: {proc/uptime: 86400.00 1.00, proc/cpuinfo: "processor\t: 0\nflags\t\t: fpu hypervisor"}
  args: [--strict, --expect-gpus, '8']
  exit: 1
  expect: {summary.passed: false}

fabric-not-started:
  about: A day after boot, with CUDA left out.
  like: hgx-h100
  each:
    nvml:
      GpuFabricInfoV:
        pack: I16xIIB3xI
        values: [33554468, 0, 0, 1, 0]
  cuda:
    cuInit: {error: 802}
  files: {proc/uptime: 86400.00 1.00}
  args: [--strict, --expect-gpus, '8', --source, 'pci,nvml,amdgpu,intel,gaudi,nic,kernel_log']
  exit: 1
  expect: {summary.passed: false}

nvml-without-the-link-query:
  like: hgx-h100
  nvml: {lacks: [nvmlDeviceGetNvLinkState]}
  each: {nvml: {GpuFabricInfoV: null}}
  expect: {findings: [], summary.verdict: pass}

four-gpu-board:
  about: Four H100s that are linked to each other, without switches.
  like: hgx-h100
  each: {nvml: {GpuFabricInfoV: null}, nvlinks: {peer_type: 0, peers: ["0000:18:00.0"]}}
  gpus: {"0000:9a:00.0": null, "0000:ab:00.0": null, "0000:ba:00.0": null, "0000:cb:00.0": null}
  devices: {"0000:05:00.0": null, "0000:06:00.0": null, "0000:07:00.0": null, "0000:08:00.0": null}
  expect: {findings: []}

four-gpu-board-without-links:
  like: four-gpu-board
  each: {nvlinks: {down: &all [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]}}
  expect: {findings.*.code: [gpu_isolated, gpu_isolated, gpu_isolated, gpu_isolated]}

three-peers-in-mig:
  like: four-gpu-board-without-links
  gpus: {"0000:2a:00.0": &mig {nvml: {MigMode: [1, 1]}}, "0000:3a:00.0": *mig, "0000:5d:00.0": *mig}
  expect: {findings: []}

one-peer-in-mig:
  like: four-gpu-board
  each: {nvlinks: {down: [0, 1, 2, 3, 4, 5]}}
  gpus: {"0000:2a:00.0": {<<: *mig, nvlinks: {down: *all}}}
  expect: {findings: []}

two-peers-in-mig-and-no-link-between-the-others:
  like: four-gpu-board-without-links
  gpus: {"0000:3a:00.0": *mig, "0000:5d:00.0": *mig}
  expect: {findings.*.gpu_id: ["0000:18:00.0", "0000:2a:00.0"], findings.0.message: ~None of its 6}

three-peers-given-to-guests:
  like: four-gpu-board-without-links
  gpus:
    "0000:2a:00.0": &for-guests {pci: {driver: vfio-pci}, cuda: null, nvml: null, opencl: null, procfs: null}
    "0000:3a:00.0": *for-guests
    "0000:5d:00.0": *for-guests
  expect: {findings: []}

two-of-a-board-outside-the-fabric:
  like: two-of-a-board-without-links
  each: &joining {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 2, 0]}}}
  args: [--source, "pci,nvml"]
  expect: {findings: []}

two-of-a-board-refused-by-cuda:
  like: two-of-a-board-outside-the-fabric
  cuda: {cuInit: {error: 802}}
  expect: {findings.*.code: [fabric_not_ready, fabric_not_ready, source_failed]}

nvlink-off-and-outside-the-fabric:
  like: nvlink-disabled-on-purpose
  each: *joining
  args: [--source, "pci,nvml"]
  expect: {findings: []}

ordinary-reboot:
  about: Fabric Manager has not started yet, so CUDA refuses.
  like: fabric-manager-down
  files: {proc/uptime: 130.00 9000.00}
  args: [--expect-gpus, "8", --fail-on, warning]
  exit: 4
  expect: {summary.verdict: unverified, summary.passed: null, findings.0.code: fabric_starting}

ordinary-reboot-before-hopper:
  like: ordinary-reboot
  each: {nvml: {Name: NVIDIA A100-SXM4-80GB, GpuFabricInfoV: null}, nvlinks: {count: 12, down: *all}}
  args: [--expect-gpus, "8", --strict]
  exit: 4
  expect: {findings.0.code: fabric_starting}

refused-by-the-fabric-just-after-boot:
  like: fabric-refused
  cuda: {cuInit: {error: 802}}
  files: {proc/uptime: 130.00 9000.00}
  expect: {summary.verdict: fail, findings.0.code: fabric_not_ready, findings.0.gpu_id: "0000:3a:00.0"}
