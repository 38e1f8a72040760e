# Machines from public reports and from the drivers' source. Identities are made up, and what a report does not show
# is assumed.

gb10-has-no-real-link:
  about: Its link is a placeholder, and there is no card to reseat.
  like: cpu-only
  driver_version: 580.173.02
  devices:
    000f:01:00.0:
      card: h100
      opencl: null
      bridges: ['000f:00:00.0']
      port: {vendor: '0x10de', device: '0x22d1', current_link_width: 0, current_link_speed: Unknown, max_link_width: 16, max_link_speed: 2.5
          GT/s PCIe}
      pci: {device: '0x2e12', class: '0x030000', current_link_width: 1, current_link_speed: 2.5 GT/s PCIe, max_link_speed: 2.5
          GT/s PCIe}
      nvml:
        Name: NVIDIA GB10
        MemoryInfo: {error: 3}
        MemoryInfo_v2: {error: 3}
        VirtualizationMode: 0
        CurrPcieLinkGeneration: 1
        CurrPcieLinkWidth: 1
        MaxPcieLinkGeneration: 1
        CurrentClocksEventReasons: 0
      cuda: {INTEGRATED: 1}
  args: [--strict, --expect-gpus, '1']
  expect:
    findings: []
    gpus.0.pci.link.width: null

root-port-at-gen1:
  about: The link above a switch has trained at Gen1, where both ends can do Gen5.
  like: hgx-h100-with-nics
  each_bridge: {current_link_speed: 32.0 GT/s PCIe}
  bridges:
    0000:c8:01.0: {current_link_speed: 2.5 GT/s PCIe}
    0000:c9:00.0: {current_link_speed: 2.5 GT/s PCIe}
  args: [--expect-gpus, '8']
  expect: {findings.0.code: pcie_speed_degraded}

fatal-error-at-the-port:
  about: Linux 6.12 counts a fatal error at the port, and leaves the card at 0.
  like: hgx-h100-with-nics
  gpus:
    '0000:18:00.0':
      pci: {aer_dev_correctable: TOTAL_ERR_COR 0, aer_dev_nonfatal: TOTAL_ERR_NONFATAL 0, aer_dev_fatal: TOTAL_ERR_FATAL 0}
  bridges:
    '0000:17:00.0': {aer_dev_fatal: 'SDES 1

        TOTAL_ERR_FATAL 1'}
  kernel_log: ['nvidia 0000:18:00.0: AER: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Inaccessible, (Unregistered Agent
      ID)']
  expect:
    findings.*.code: [pcie_errors]

storm-of-corrected-errors:
  about: One GPU of four has corrected 9.6 billion errors since boot, and its twins none.
  like: gb200
  driver_version: 580.126.20
  each:
    pci: {device: '0x2941'}
    nvml:
      VirtualizationMode: 0
      TotalEccErrors 0: [0, 0]
      TotalEccErrors 1: [0, 0]
  gpus:
    '0009:01:00.0':
      nvml:
        TotalEccErrors 0:
          pack: Q
          values: [9600000000]
        TotalEccErrors 1:
          pack: Q
          values: [54731746511]
        RemappedRows: [8, 0, 0, 0]
  args: [--expect-gpus, '4']
  expect:
    findings.*.gpu_id: ['0009:01:00.0']

newer-xids:
  about: Each of these alone is a finding. The texts of 151, 169 and 173 are made up.
  like: quiet-log
  kernel_log: ['NVRM: Xid (PCI:0000:3b:00): 175, pid=4242, name=python, Timeout after 6s of waiting for RPC response from GPU0
      GSP!', 'NVRM: Xid (PCI:0000:3b:00): 173, C2C link failure', 'NVRM: Xid (PCI:0000:3b:00): 169, SEC2 halted', 'NVRM: Xid (PCI:0000:3b:00):
      151, key rotation failed', 'NVRM: Xid (PCI:0000:3b:00): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot
      Required)']
  expect:
    findings.*.code: [xid_logged]

mi300x-bad-pages:
  about: One page could not be retired, and one waits.
  like: mi300x
  files: {'sys/bus/pci/devices/0000:05:00.0/ras/gpu_vram_bad_pages': '0x00012345 : 0x00001000 : F

      0x00012346 : 0x00001000 : P', 'sys/bus/pci/devices/0000:05:00.0/ras/gfx_err_count': 'ue: 4

      ce: 0', 'sys/bus/pci/devices/0000:05:00.0/ras/event_state': 'current seqno: 3

      Fatal Error: count:1, last_seqno:3'}
  args: [--strict]
  exit: 1
  expect:
    findings.*.code: [ecc_uncorrectable, row_remap_failed, row_remap_pending]

mi300x-logs-a-hardware-error:
  about: The hang on 85:00.0 alone could be the fault of a job.
  like: mi300x
  kernel_log:
  - {priority: 3, text: 'amdgpu 0000:85:00.0: amdgpu: qcm fence wait loop timeout expired'}
  - {priority: 6, text: 'amdgpu 0000:85:00.0: amdgpu: GPU reset begin!'}
  - {priority: 6, text: 'amdgpu 0000:e5:00.0: {1}uncorrectable hardware error(ERREVENT_ATHUB_INTERRUPT) detected!'}
  args: [--expect-gpus, '8']
  expect: {findings.0.gpu_id: '~0000:'}

xgmi-no-route:
  about: The kernel writes weight 182 where it found no route, and never removes a link.
  like: mi300x
  gpus:
    '0000:05:00.0':
      kfd:
        weights: {'0000:47:00.0': 182}
    '0000:47:00.0':
      kfd:
        weights: {'0000:05:00.0': 182}
  expect:
    findings.*.code: [xgmi_down, xgmi_down]

xe-wedged:
  about: A wedged card keeps all its sysfs files.
  like: arc
  kernel_log: ['xe 0000:03:00.0: [drm] *ERROR* CRITICAL: Xe has declared device 0000:03:00.0 as wedged.']
  expect:
    findings.*.code: [fault_logged]

i915-will-not-reset:
  about: The hang alone could be the fault of a job. The failed reset is not.
  like: cpu-only
  each:
    pci: {vendor: '0x8086', device: '0x56c1', class: '0x038000', driver: i915, drm/renderD128/dev: '226:128', drm/card0/lmem_total_bytes: 6442450944}
  gpus:
    '0000:33:00.0': {}
    '0000:36:00.0': {}
  kernel_log:
  - {priority: 6, text: 'i915 0000:33:00.0: GPU HANG: ecode 12:0:00000000'}
  - {priority: 3, text: 'i915 0000:33:00.0: [drm] *ERROR* GT0 [ENGINE OTHER] rcs0 reset request timed out'}
  args: [--expect-gpus, '2']
  expect: {findings.0.gpu_id: '0000:33:00.0'}

nic-firmware-dead:
  about: After a failed recovery mlx5_core stays bound, and the RDMA device and interface are gone.
  like: hgx-h100-with-nics
  devices:
    '0000:19:00.0': null
    0000:1a:00.0:
      bridges: ['0000:15:01.0', '0000:16:00.0', '0000:17:01.0']
      pci: {vendor: '0x15b3', device: '0x1021', subsystem_vendor: '0x15b3', subsystem_device: '0x0041', class: '0x020700', driver: mlx5_core}
  expect:
    findings.*.code: [nic_degraded]

infiniband-module-not-loaded:
  about: Without mlx5_ib, nothing takes the device that mlx5_core offers (mlx5/core/dev.c in Linux). The NIC is healthy.
  like: nic-firmware-dead
  files: {sys/module/mlx5_core/initstate: live}
  expect: {findings: []}

nic-firmware-dead-with-its-modules:
  about: With mlx5_ib loaded, the same NIC has lost its RDMA device.
  like: infiniband-module-not-loaded
  files: {sys/module/mlx5_ib/initstate: live}
  expect:
    findings.*.code: [nic_degraded]

ethernet-nic-firmware-dead:
  about: An Ethernet function has its interface without mlx5_ib.
  like: infiniband-module-not-loaded
  devices:
    0000:1a:00.0: {pci: {class: '0x020000'}}
  expect:
    findings.*.code: [nic_degraded]

port-down-over-a-live-link:
  about: The second half of a Socket Direct card that the subnet manager does not bring up.
  like: hgx-h100-with-nics
  devices:
    '0000:19:00.0':
      rdma:
        port: {state: '1: DOWN', phys_state: '5: LinkUp', lid: '0xffff', sm_lid: '0x1'}
  expect:
    findings.*.code: [nic_degraded]
