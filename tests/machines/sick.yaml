# Sick nodes, and healthy ones that look sick.

no-driver:
  like: h100
  cuda: {cuInit: {error: 100}}
  nvml: {nvmlInit_v2: {error: 9}}
  devices: {"0000:00:06.0": {pci: {driver: null}, cuda: null, nvml: null, opencl: null, procfs: null}}
  args: [--strict]
  exit: 1
  other_fingerprint_than: h100
  expect:
    gpus.*.state: [no_driver]
    gpus.0.model: GH100 [H100 SXM5 80GB]
    findings.*.code: [no_driver, source_failed]
    findings.0.severity: error
    findings.0.gpu_id: "0000:00:06.0"

passthrough:
  like: no-driver
  devices: {"0000:00:06.0": {pci: {driver: vfio-pci}}}
  args: [--strict, --expect-gpus, "1"]
  expect: {complete: true, gpus.*.state: [passthrough], findings: []}

pci-ids-missing:
  like: passthrough
  env: {GPUINV_PCI_IDS: /nowhere}
  expect: {gpus.0.model: "10de:2330", gpus.0.vendor: NVIDIA}

pci-ids-too-old:
  about: The id is that of a later vendor's device.
  like: passthrough
  devices: {"0000:00:06.0": {pci: {device: "0x1020"}}}
  expect: {gpus.0.model: "10de:1020"}

nouveau:
  like: no-driver
  devices: {"0000:00:06.0": {pci: {driver: nouveau}}}
  args: [--strict]
  exit: 1
  expect: {gpus.*.state: [driver_error], findings.*.code: [driver_error, source_failed], findings.0.message: ~nouveau}

nouveau-on-purpose:
  about: NVIDIA's libraries are not installed.
  like: nouveau
  cuda: false
  nvml: false
  expect: {gpus.*.state: [unknown], findings: []}

driver-upgraded-without-reboot:
  like: h100
  driver_version: 570.86.15
  nvml: {nvmlInit_v2: {error: 18}}
  cuda: {cuInit: {error: 803}}
  icds: {nvidia-opencl: {clGetPlatformIDs: {error: -1001}}}
  devices: {"0000:00:07.0": {card: h100}}
  expect:
    gpus.*.state: [driver_error, driver_error]
    findings.*.code: [driver_mismatch, driver_mismatch, source_failed, source_failed]
    gpus.0.model: NVIDIA H100 80GB HBM3
    gpus.0.uuid: GPU-3f1c9a52-7be4-5d06-a8c1-90d2e6b47a15
    gpus.0.vbios_version: 96.00.DA.00.0C
    gpus.0.driver.version: 570.86.15
    sources.nvml.errors.0.code: 18

no-nvml:
  like: h100
  nvml: false
  devices: {"0000:00:07.0": {card: h100, procfs: {Video BIOS: "??.??.??.??.??", GPU UUID: "GPU-????????-????"}}}
  expect:
    complete: true
    sources.nvml.status: absent
    gpus.*.state: [ready, ready]
    gpus.*.vbios_version: [96.00.DA.00.0C]
    gpus.0.seen_by: [pci, opencl, cuda]
    gpus.0.memory_bytes: 85017493504

fabric-manager-down:
  like: hgx-h100
  cuda: {cuInit: {error: 802}}
  each: {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 2, 0]}}}
  expect:
    summary.states.driver_error: 8
    findings.#: 9
    findings.7.code: fabric_not_ready
    findings.7.message: ~Fabric Manager

fabric-refused:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 23, 0, 3, 0]}}}}
  expect: {findings.*.code: [fabric_not_ready], findings.0.gpu_id: "0000:3a:00.0"}

cuda-fails-alone:
  like: h100
  cuda: {cuInit: {error: 999}}
  expect: {gpus.*.state: [driver_error], findings.0.code: driver_error, findings.0.message: ~nvidia_uvm}

handle-lost:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {nvml: {HandleByIndex_v2: {error: 15}}}}
  other_fingerprint_than: hgx-h100
  expect: &third-is-lost
    gpus.*.state: [ready, ready, lost, ready, ready, ready, ready, ready]
    gpus.*.module_id: [1, 2, 4, 5, 6, 7, 8]
    gpus.*.links.#: [18, 18, 0, 18, 18, 18, 18, 18]
    gpus.2.uuid: ~GPU-
    findings.*.code: [gpu_lost, source_failed]
    findings.0.gpu_id: "0000:3a:00.0"
    sources.nvml.status: partial
    sources.nvml.errors.*.gpu_id: ["0000:3a:00.0"]

handle-unknown-error:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {nvml: {HandleByIndex_v2: {error: 999}}, cuda: null, opencl: null}}
  expect: *third-is-lost

handle-crashes:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {nvml: {HandleByIndex_v2: {do: crash}}}}
  expect: *third-is-lost

handle-hangs:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {nvml: {HandleByIndex_v2: {do: hang-hard}}}}
  args: [--timeout, "4"]
  expect: *third-is-lost

getter-finds-it-lost:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {nvml: {Serial: {error: 15}}}}
  expect: *third-is-lost

three-faults-at-once:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {HandleByIndex_v2: {do: hang}}}
    "0000:2a:00.0": {nvml: {Serial: {do: hang}}}
    "0000:9a:00.0": {cuda: {cuDeviceGet: {do: crash}}}
  args: [--timeout, "4"]
  expect:
    gpus.*.state: [lost, lost, ready, ready, lost, ready, ready, ready]
    gpus.*.module_id: [3, 4, 5, 6, 7, 8]

slow-gpus:
  about: Slow is not lost. In turn these would take longer than the timeout.
  like: hgx-h100
  each: {nvml: {HandleByIndex_v2: {do: slow}, ModuleId: null, Brand: {do: slow, value: 14}}}
  args: [--timeout, "5"]
  same_fingerprint_as: hgx-h100
  expect: {complete: true, findings: []}

lost-handle-among-hidden-gpus:
  about: Two cards are unaccounted for and one handle failed, so neither is blamed.
  like: hgx-h100
  gpus:
    "0000:3a:00.0": {nvml: {HandleByIndex_v2: {error: 15}}, cuda: null, opencl: null}
    "0000:5d:00.0": {nvml: null, cuda: null, opencl: null}
  expect:
    gpus.*.state: [ready, ready, unknown, unknown, ready, ready, ready, ready]
    findings.*.code: [gpu_lost, health_unverified, health_unverified, source_failed]
    findings.0.gpu_id: null

fell-off-the-bus:
  like: no-driver
  devices: {"0000:00:06.0": {pci: {config: {hex: ffffffffffffffffffffffffffffffff}, current_link_width: 63}}}
  expect: {gpus.*.state: [lost], gpus.0.pci.link: null, findings.0.code: gpu_lost}

sysfs-hangs:
  like: mi300x
  gpus:
    "0000:27:00.0": {pci: {config: {do: hang}}}
    "0000:47:00.0": {pci: {current_compute_partition: {do: hang}}}
  args: [--timeout, "4"]
  expect:
    gpus.*.state: [ready, lost, lost, ready, ready, ready, ready, ready]
    sources.*.status: {pci: partial, opencl: ok, amdgpu: partial}

amd-reset-under-way:
  like: mi300x
  env: {FAKE_EPERM: "0000:27:00.0/unique_id"}
  expect:
    summary.verdict: unverified
    findings.*.code: [health_unverified]
    findings.0.message: ~being reset

amd-hidden-by-cgroup:
  like: mi300x
  unprivileged: true
  gpus: {"0000:27:00.0": {kfd: {denied: [0]}, opencl: null}}
  args: [--strict]
  expect:
    findings: []
    summary.states.ready: 8
    sources.amdgpu.errors.*.kind: [denied]

pci-list-unreadable:
  about: Could not look is not the same as no GPUs.
  pci_bus: false
  expect: {complete: false, gpus: [], sources.pci.status: failed, findings.*.code: [health_unverified, source_failed]}

gb10:
  like: h100
  devices: {"0000:00:06.0": {nvml: {MemoryInfo: {error: 3}, MemoryInfo_v2: {error: 3}}, cuda: {INTEGRATED: 1}}}
  expect: {sources.*.errors.*: [], gpus.*.memory_bytes: [85017493504], summary.memory_bytes: 85017493504}

vgpu-guest:
  like: h100
  devices:
    "0000:00:06.0":
      nvml: {Serial: "0000000000000", VbiosVersion: 00.00.00.00.00, VirtualizationMode: 2, BoardPartNumber: N/A}
      procfs: {Video BIOS: 00.00.00.00.00}
  expect:
    findings: []
    gpus.0.kind: virtual
    gpus.0.serial: null
    gpus.0.vbios_version: null
    gpus.0.part_number: null
    sources.nvml.devices.0.attributes.serial: "0000000000000"

narrow-link:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {pci: {current_link_width: 8}}}
  args: [--strict]
  same_fingerprint_as: hgx-h100
  expect: {findings.*.code: [pcie_width_degraded], findings.0.severity: warning, findings.0.gpu_id: "0000:3a:00.0"}

narrow-for-a-reason:
  about: An x8 port, no visible port, an idle link, and QEMU's port.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {pci: {current_link_width: 8}, port: {max_link_width: 8}}
    "0000:2a:00.0": {pci: {current_link_width: 8}, port: null}
    "0000:3a:00.0": {pci: {current_link_width: 4, current_link_speed: 2.5 GT/s PCIe}}
    "0000:5d:00.0": {pci: {current_link_width: 8}, port: {vendor: "0x1b36", max_link_width: 32}}
  same_fingerprint_as: hgx-h100
  expect: {findings: [], gpus.*.pci.link.width: [8, 8, 4, 8, 16, 16, 16, 16]}

narrow-in-a-guest:
  like: narrow-link
  files: {proc/cpuinfo: "processor\t: 0\nflags\t\t: fpu hypervisor lahf_lm"}
  expect: {findings: []}

narrow-before-the-cards-own-switch:
  like: cpu-only
  devices:
    "0000:05:00.0":
      card: mi300x
      slot: PCIE3
      pci: {current_link_width: 16, max_link_width: 16}
      port: {}
      card_switch:
        - {vendor: "0x1002", device: "0x1478", current_link_width: 4, current_link_speed: 32.0 GT/s PCIe}
        - {vendor: "0x1002", device: "0x1479"}
  expect: {findings.*.code: [pcie_width_degraded], gpus.0.pci.link.width: 4, gpus.0.pci.slot: PCIE3}

user-may-not-open-the-devices:
  like: h100
  env: {FAKE_EPERM: dev/nvidiactl}
  nvml: {nvmlInit_v2: {error: 4}}
  cuda: {cuInit: {error: 304}}
  icds: {nvidia-opencl: {clGetPlatformIDs: {error: -1001}}}
  args: [--strict]
  exit: 4
  expect: &shut-out {gpus.*.state: [unknown], complete: false, findings.0.code: health_unverified}

cgroup-denies-the-devices:
  about: Both libraries then say only "unknown error".
  like: user-may-not-open-the-devices
  nvml: {nvmlInit_v2: {error: 999}}
  cuda: {cuInit: {error: 999}}
  args: [--strict]
  exit: 4
  expect: {<<: *shut-out, sources.*.errors.*.kind: [denied, denied]}

only-cuda-is-denied:
  about: CUDA needs a device file that NVML does without.
  like: h100
  cuda: {cuInit: {error: 999}}
  icds: {nvidia-opencl: {clGetPlatformIDs: {error: -1001}}}
  env: {FAKE_EPERM: dev/nvidia-uvm}
  args: [--strict]
  expect: {gpus.*.state: [ready], sources.cuda.errors.*.kind: [denied], summary.verdict: pass}

container-without-device-files:
  like: user-may-not-open-the-devices
  nvml: {nvmlInit_v2: {error: 9}}
  args: [--strict]
  exit: 4
  expect: *shut-out

job-sees-some-gpus:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: null, cuda: null, opencl: null}
    "0000:2a:00.0": {nvml: {HandleByIndex_v2: {error: 4}}, cuda: null, opencl: null}
  args: [--strict]
  exit: 4
  expect: {gpus.*.state: [unknown, unknown, ready, ready, ready, ready, ready, ready]}

job-sees-no-gpu:
  about: NVML starts and counts none, which must not pass for a complete answer.
  like: h100
  unprivileged: true
  files: {dev/nvidiactl: "", dev/nvidia0: {do: deny}}
  devices: {"0000:00:06.0": {nvml: null, cuda: null, opencl: null}}
  nvml: {}
  cuda: {cuInit: {error: 100}}
  args: [--strict]
  exit: 4
  expect: {<<: *shut-out, sources.nvml.errors.*.kind: [denied], sources.nvml.errors.*.gpu_id: ["0000:00:06.0"]}

pci-alone:
  like: h100
  args: [--source, pci, --strict]
  exit: 4
  expect:
    complete: false
    findings.*.code: [health_unverified]
    gpus.*.state: [unknown]
    sources.*.status: {pci: ok, others: skipped}

root-only-files:
  like: h100
  unprivileged: true
  files: {sys/class/dmi/id/product_serial: {do: deny}}
  same_fingerprint_as: h100
  expect: {complete: true, host.serial: null}

suspended:
  about: Opening any of these files would wake the card, and here hangs.
  like: h100
  devices:
    "0000:00:06.0":
      port: {max_link_width: {do: hang}, max_link_speed: {do: hang}}
      pci: &asleep {power/runtime_status: suspended, config: {do: hang}, current_link_speed: {do: hang},
                    current_link_width: {do: hang}, max_link_width: {do: hang}, max_link_speed: {do: hang}}
  same_fingerprint_as: h100
  expect: {complete: true, sources.pci.devices.0.attributes.link_width: null}

suspended-amd:
  like: mi300x
  each: {pci: {<<: *asleep, current_compute_partition: {do: hang}, current_memory_partition: {do: hang}}}
  same_fingerprint_as: mi300x
  expect: {complete: true, gpus.0.pci.link: null}

seven-of-eight:
  like: hgx-h100
  gpus: {"0000:3a:00.0": null}
  args: [--expect-gpus, "8", --strict]
  exit: 1
  expect: {findings.*.code: [gpu_missing, gpu_count_mismatch], findings.1.message: "~7, expected: 8"}

memory-faults:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {TotalEccErrors 10: [2, 0]}}
    "0000:2a:00.0": {nvml: {RemappedRows: [0, 9, 0, 1]}}
    "0000:3a:00.0": {nvml: {RemappedRows: [0, 1, 1, 0]}}
    "0000:5d:00.0": {nvml: {RetiredPagesPendingStatus: 1, RetiredPages 1: 3}}
  other_fingerprint_than: hgx-h100
  expect:
    findings.*.code: [ecc_uncorrectable, row_remap_failed, row_remap_pending, row_remap_pending]
    findings.*.severity: [error, error, warning, warning]
    findings.*.gpu_id: ["0000:18:00.0", "0000:2a:00.0", "0000:3a:00.0", "0000:5d:00.0"]
    sources.nvml.devices.*.attributes.retired_pages_double_bit: [3]

old-memory-faults:
  about: They have been dealt with.
  like: h100
  devices: {"0000:00:06.0": {nvml: {TotalEccErrors 11: [5, 0], RemappedRows: [2, 3, 0, 0]}}}
  same_fingerprint_as: h100
  expect: {findings: [], sources.nvml.devices.0.attributes.ecc_uncorrectable_aggregate: 5}

pending-modes:
  like: hgx-h100
  gpus: {"0000:18:00.0": {nvml: {EccMode: [1, 0]}}, "0000:2a:00.0": {nvml: {MigMode: [0, 1]}}}
  expect: {findings.*.code: [reboot_pending, reboot_pending], findings.0.message: ~ECC, findings.1.message: ~MIG}

one-odd-vbios:
  like: hgx-h100
  gpus: {"0000:5d:00.0": {nvml: {VbiosVersion: 96.00.74.00.01}}}
  other_fingerprint_than: hgx-h100
  expect: {findings.*.code: [mixed_vbios], findings.0.gpu_id: "0000:5d:00.0"}

vbios-of-other-parts:
  about: Another part number, and the two halves of one board.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {VbiosVersion: 96.00.74.00.01, BoardPartNumber: 692-2G520-0200-000}}
    "0000:2a:00.0": {nvml: {VbiosVersion: 80.21.1F.00.01, BoardPartNumber: K80, MultiGpuBoard: 1}}
    "0000:3a:00.0": {nvml: {VbiosVersion: 80.21.1F.00.02, BoardPartNumber: K80, MultiGpuBoard: 1}}
  expect: {findings: []}

nvlinks-down:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvlinks: {down: [4]}}
    "0000:2a:00.0": {nvlinks: {down: &all [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]}}
  expect:
    findings.*.code: [gpu_isolated, nvlink_down]
    findings.1.message: ~17 of its 18
    gpus.0.links.4: {kind: nvlink, index: 4, active: false}

nvlinks-of-an-h800:
  like: hgx-h100
  each: {nvml: {Name: NVIDIA H800}, nvlinks: {down: [8, 9, 10, 11, 12, 13, 14, 15, 16, 17]}}
  gpus: {"0000:2a:00.0": {nvlinks: {down: [7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]}}}
  expect: {findings.*.gpu_id: ["0000:2a:00.0"]}

nvlink-bridges:
  about: Two PCIe cards are bridged with some of their links, and a third has no bridge.
  like: cpu-only
  each:
    card: h100
    pci: {device: "0x2331"}
    nvml: {Name: NVIDIA H100 PCIe, VirtualizationMode: 0}
    nvlinks: {count: 18, peer_type: 0, down: [12, 13, 14, 15, 16, 17]}
  gpus:
    "0000:17:00.0": {nvlinks: {peers: ["0000:65:00.0"]}}
    "0000:65:00.0": {nvlinks: {peers: ["0000:17:00.0"]}}
    "0000:ca:00.0": {nvlinks: {peers: ["0000:00:00.0"], down: *all}}
  expect: {findings: [], gpus.0.links.0.peer_address: "0000:65:00.0"}

nvlink-down-in-a-mesh:
  like: nvlink-bridges
  gpus: {"0000:17:00.0": {nvlinks: {down: [3, 12, 13, 14, 15, 16, 17]}}}
  expect: {findings.*.code: [nvlink_down], findings.0.gpu_id: "0000:17:00.0"}

card-swapped:
  like: h100
  devices: {"0000:00:06.0": {uuid: 11111111-7be4-5d06-a8c1-90d2e6b47a15}}
  other_fingerprint_than: h100
  expect: {gpus.0.uuid: GPU-11111111-7be4-5d06-a8c1-90d2e6b47a15}

driver-cannot-start-a-gpu:
  about: As after "RmInitAdapter failed". The second card is only withheld from this run, and the third excluded.
  like: hgx-h100
  files: {dev/nvidiactl: "", dev/nvidia0: "", dev/nvidia1: {do: deny}, dev/nvidia2: ""}
  unprivileged: true
  gpus:
    "0000:18:00.0": &unlisted {nvml: null, cuda: null, opencl: null}
    "0000:2a:00.0": *unlisted
    "0000:3a:00.0": {<<: *unlisted, procfs: {GPU Excluded: "Yes"}}
  expect:
    gpus.*.state: [lost, unknown, unknown, ready, ready, ready, ready, ready]
    findings.*.code: [gpu_lost, health_unverified, health_unverified, source_failed]
    sources.nvml.errors.*.gpu_id: ["0000:2a:00.0"]
    findings.0.message: ~NVML does not list it

cuda-finds-no-device:
  like: h100
  cuda: {cuInit: {error: 100}}
  expect: {gpus.*.state: [driver_error], findings.*.code: [driver_error], findings.0.message: ~CUDA does not}

cuda-misses-one:
  like: hgx-h100
  gpus: {"0000:3a:00.0": {cuda: null, opencl: null}}
  expect: {findings.*.gpu_id: ["0000:3a:00.0"]}

mig-hides-the-others-from-cuda:
  like: cuda-misses-one
  gpus: {"0000:18:00.0": {nvml: {MigMode: [1, 1]}}}
  expect: {findings: []}

vgpu-host:
  like: cuda-finds-no-device
  devices: {"0000:00:06.0": {nvml: {VirtualizationMode: 3}}}
  expect: {gpus.*.state: [ready], findings: []}

kfd-misses-one:
  about: The second card without a node is a chip that KFD may not take at all.
  like: mi300x
  gpus:
    "0000:27:00.0": {kfd: null, opencl: null}
    "0000:47:00.0": {kfd: null, opencl: null, pci: {device: "0x6611", class: "0x030000"}}
  expect: {findings.*.code: [driver_error], findings.0.gpu_id: "0000:27:00.0"}

kfd-misses-all:
  like: mi300x
  each: {kfd: null, opencl: null}
  icds: {amdocl64: {}}
  args: [--strict]
  exit: 1
  expect: {summary.states.driver_error: 8, findings.0.message: ~KFD}

job-has-one-partition:
  like: mi300x-cpx
  unprivileged: true
  gpus: {"0000:05:00.0": {kfd: {denied: [1, 2, 3, 4, 5, 6, 7]}}}
  args: [--strict]
  expect: {findings: [], gpus.0.compute.units: null, sources.amdgpu.errors.0.kind: denied}

narrow-before-a-vega-switch:
  like: narrow-before-the-cards-own-switch
  devices:
    "0000:05:00.0":
      card_switch:
        - {vendor: "0x1022", device: "0x1470", current_link_width: 4, current_link_speed: 32.0 GT/s PCIe}
        - {vendor: "0x1022", device: "0x1471"}
  expect: {findings.*.code: [pcie_width_degraded], gpus.0.pci.slot: PCIE3}

all-nvlinks-down:
  like: hgx-h100
  each: {nvlinks: {down: *all}}
  args: [--strict]
  exit: 1
  expect: {findings.#: 8, findings.7.code: gpu_isolated}

part-of-a-mesh-in-a-guest:
  like: nvlink-down-in-a-mesh
  each: {nvml: {VirtualizationMode: 1}}
  expect: {findings: []}

unbound-integrated-gpu:
  like: integrated-beside-discrete
  devices: {"0000:00:02.0": {pci: {driver: null}, opencl: null}}
  args: [--strict]
  expect: {findings.*.code: [no_driver], findings.0.severity: warning}

stub-library-on-the-path:
  like: h100
  cuda: {cuInit: {error: 34}}
  args: [--strict]
  expect: {gpus.*.state: [ready], findings.*.code: [source_failed], findings.0.message: ~stub library}

container-with-cuda-alone:
  like: container-without-device-files
  files: {dev/null: ""}
  args: [--strict, --source, "pci,cuda"]
  exit: 4
  expect: *shut-out

mismatch-is-never-a-lack-of-permission:
  like: container-without-device-files
  files: {dev/null: ""}
  cuda: {cuInit: {error: 803}}
  expect: {gpus.*.state: [driver_error], findings.0.code: driver_mismatch}

reset-required:
  like: h100
  devices: {"0000:00:06.0": {nvml: {PowerManagementLimit: {error: 16}, RemappedRows: [0, 9, 0, 1]}}}
  expect: {findings.*.code: [gpu_lost, row_remap_failed, source_failed], findings.0.message: ~needs a reset}

unbound-radeon-in-the-processor:
  about: Only its PCI id tells that it is integrated.
  like: h100
  devices: {"0000:0e:00.0": {pci: {vendor: "0x1002", device: "0x164e", class: "0x030000"}}}
  args: [--strict, --expect-gpus, "1"]
  expect: {gpus.*.kind: [discrete, integrated], findings.*.code: [no_driver], findings.*.severity: [warning]}

unbound-integrated-gpu-alone:
  like: cpu-only
  devices: {"0000:00:02.0": {pci: {vendor: "0x8086", device: "0x4c9a", class: "0x038000"}}}
  args: [--strict]
  expect: {findings.*.code: [no_driver], findings.*.severity: [warning]}

two-gpu-board-in-a-guest:
  like: cpu-only
  each: {card: h100, serial: "0320000000001", nvml: {Name: Tesla K80, MultiGpuBoard: 0, VirtualizationMode: 1}}
  gpus:
    "0001:00:00.0": {nvml: {VbiosVersion: 80.21.1F.00.05}}
    "0002:00:00.0": {nvml: {VbiosVersion: 80.21.1F.00.06}}
  expect: {findings: []}

radeon-named-by-opencl:
  like: cpu-only
  devices:
    "0000:03:00.0":
      card: mi300x
      pci: {product_name: null, device: "0x744c", class: "0x030000"}
      opencl: {amdocl64: {CL_DEVICE_BOARD_NAME_AMD: Radeon RX 7900 XTX}}
  expect: {gpus.*.model: [Radeon RX 7900 XTX]}

radeon-for-a-user-outside-the-render-group:
  like: radeon-named-by-opencl
  icds: {amdocl64: {}}
  devices: {"0000:03:00.0": {opencl: null}}
  same_fingerprint_as: radeon-named-by-opencl
  expect: {gpus.*.model: ["1002:744c"], gpus.*.state: [ready]}
