# NVIDIA GPUs that answer and are sick all the same, each beside a healthy twin that looks like it.

recovery-actions:
  about: A reset, a reboot, two kinds of drain, and the flags of an older driver.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {FieldValues 230: 1}}
    "0000:2a:00.0": {nvml: {FieldValues 230: 2}}
    "0000:3a:00.0": {nvml: {FieldValues 230: 3}}
    "0000:5d:00.0": {nvml: {FieldValues 230: 4}}
    "0000:9a:00.0": {nvml: {FieldValues 230: {error: 3}, FieldValues 226: 1, FieldValues 227: {error: 3}}}
    "0000:ab:00.0": {nvml: {FieldValues 230: {error: 2}, FieldValues 227: 1}}
    "0000:ba:00.0": {nvml: {FieldValues 230: 7}}
  same_fingerprint_as: hgx-h100
  other_digest_than: hgx-h100
  expect:
    gpus.*.health.recovery_action:
      [gpu_reset, node_reboot, drain_p2p, drain_and_reset, gpu_reset, drain_and_reset, system_reboot, none]
    findings.#: 7
    findings.6.code: reset_required
    findings.1.message: ~node_reboot

harmless-recovery-actions:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {FieldValues 230: 5}}
    "0000:2a:00.0": {nvml: {FieldValues 230: 99}}
    "0000:3a:00.0": {nvml: {FieldValues 230: {error: 3}}}
    "0000:5d:00.0": {nvml: {FieldValues 230: {error: 3}, FieldValues 226: {error: 3}, FieldValues 227: {error: 3}}}
  expect:
    findings: []
    sources.nvml.errors: []
    gpus.*.health.recovery_action: [recover_imex_domain, "99", none, none, none, none, none]

only-name-and-uuid-answer:
  like: hgx-h100
  gpus:
    "0000:3a:00.0":
      nvml: {Serial: &unknown {error: 999}, BoardPartNumber: *unknown, VbiosVersion: *unknown, MemoryInfo: *unknown,
             InforomImageVersion: *unknown, EccMode: *unknown, PowerManagementLimit: *unknown}
  expect:
    complete: false
    gpus.*.state: [ready, ready, lost, ready, ready, ready, ready, ready]
    gpus.*.links.#: [18, 18, 0, 18, 18, 18, 18, 18]
    findings.*.code: [gpu_lost, source_failed]
    findings.1.message: ~Mend the GPUs

a-few-queries-fail-everywhere:
  like: hgx-h100
  each: {nvml: {Serial: *unknown, BoardPartNumber: *unknown, BoardId: *unknown}}
  expect: {complete: true, findings: [], summary.states.ready: 8}

power-brake:
  like: hgx-h100
  each: {nvml: {CurrentClocksEventReasons: 0x88}}
  other_digest_than: hgx-h100
  expect: {findings.#: 8, findings.7.code: power_brake, findings.7.severity: error}

too-hot-on-an-older-driver:
  like: h100
  nvml: {lacks: [nvmlDeviceGetCurrentClocksEventReasons]}
  devices: {"0000:00:06.0": {nvml: {CurrentClocksThrottleReasons: 0x48}}}
  same_digest_as: h100
  expect: {findings.*.code: [thermal_slowdown], findings.0.severity: warning}

harmless-clock-events:
  about: At work, under the software power cap, changing clocks, and one passing sample of the brake.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {CurrentClocksEventReasons: 0}}
    "0000:2a:00.0": {nvml: {CurrentClocksEventReasons: 0x4, EnforcedPowerLimit: 600000, PcieReplayCounter: 12}}
    "0000:3a:00.0": {nvml: {CurrentClocksEventReasons: 0x8}}
    "0000:5d:00.0": {nvml: {CurrentClocksEventReasons: {do: once, value: 0x88}}}
  same_digest_as: hgx-h100
  expect: {findings: [], gpus.1.settings.enforced_power_limit_milliwatts: 600000, gpus.1.health.pcie_replays: 12}

memory-beyond-repair:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {SramEccErrorStatus: {pack: I92xI4x, values: [0x1000068, 1]}}}
    "0000:2a:00.0": {nvml: {UnrepairableMemoryFlag_v1: 1}}
    "0000:3a:00.0": {nvml: {RepairStatus: [0x100000c, 1, 0]}}
    "0000:5d:00.0": {nvml: {RepairStatus: [0x100000c, 0, 1]}}
  expect:
    findings.*.code: [memory_unrepairable, memory_unrepairable, repair_pending, repair_pending]
    findings.*.severity: [error, error, warning, warning]
    findings.3.message: ~TPC

sram-errors-under-the-threshold:
  like: old-memory-faults
  devices: {"0000:00:06.0": {nvml: {SramEccErrorStatus: {pack: I4x3Q64xI4x, values: [0x1000068, 1, 1, 90, 0]}}}}
  same_digest_as: h100
  expect: {findings: [], gpus.0.health.ecc_uncorrectable_lifetime: 5, gpus.0.health.remapped_rows: 5}

inforom-corrupt:
  like: h100
  devices: {"0000:00:06.0": {nvml: {InforomImageVersion: {error: 14}, InforomVersion 1: {error: 14}}}}
  expect: {findings.*.code: [inforom_corrupt], gpus.0.state: ready}

no-inforom:
  like: h100
  devices: {"0000:00:06.0": {nvml: {InforomImageVersion: {error: 3}, InforomVersion 1: {error: 3}}}}
  expect: {findings: [], gpus.0.health.inforom_corrupt: null}

vgpu-unlicensed:
  about: A feature that is not in use has a licence, and the enabled one has none.
  like: vgpu-guest
  devices:
    "0000:00:06.0":
      nvml: {GridLicensableFeatures_v4: &unlicensed {pack: 2I2I256xI16x2I256xI16x, values: [1, 2, 1, 1, 0, 4, 0, 1]}}
  expect: {findings.*.code: [vgpu_unlicensed], findings.0.severity: error}

vgpu-licensed:
  like: vgpu-guest
  devices: {"0000:00:06.0": {nvml: {GridLicensableFeatures_v4: {pack: 2I2I256xI16x, values: [1, 1, 4, 1, 1]}}}}
  expect: {findings: [], gpus.0.health.licensed: true}

passthrough-needs-no-licence:
  like: h100
  devices: {"0000:00:06.0": {nvml: {GridLicensableFeatures_v4: *unlicensed}}}
  expect: {findings: [], gpus.0.health.licensed: null}

fabric-faults:
  about: A bad route, less bandwidth, a wrong configuration, and the two summaries alone.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 3, 0x9a]}}}
    "0000:2a:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 3, 0xa9]}}}
    "0000:3a:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xIB3x, values: [50331688, 0, 0, 3, 0x2aa, 2]}}}
    "0000:5d:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xIB3x, values: [50331688, 0, 0, 3, 0xaa, 2]}}}
    "0000:9a:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xIB3x, values: [50331688, 0, 0, 3, 0xaa, 3]}}}
  expect:
    findings.*.code: [fabric_unhealthy, fabric_unhealthy, fabric_unhealthy, fabric_degraded, fabric_degraded]
    findings.*.gpu_id: ["0000:18:00.0", "0000:3a:00.0", "0000:5d:00.0", "0000:2a:00.0", "0000:9a:00.0"]
    findings.0.message: ~route_unhealthy
    gpus.2.fabric.faults: [incorrect_system_guid]

healthy-fabric-masks:
  about: The fourth is recovering a route, which ends by itself.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 3, 0x80]}}}
    "0000:2a:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 3, 0xaa]}}}
    "0000:3a:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xIB3x, values: [50331688, 0, 0, 3, 0x1aa, 1]}}}
    "0000:5d:00.0": {nvml: {GpuFabricInfoV: {pack: I16xIIB3xIB3x, values: [50331688, 0, 0, 3, 0x1a6, 2]}}}
  same_digest_as: hgx-h100
  expect: {findings: [], gpus.*.fabric.health: [healthy, healthy, healthy, healthy]}

links-unsupported-on-one-gpu:
  about: The second GPU is in MIG mode, and so should have none.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvlinks: {count: 0}}
    "0000:2a:00.0":
      nvml: {MigMode: [1, 1]}
      nvlinks: {down: &all [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]}
  expect: {findings.*.code: [gpu_isolated], findings.0.message: ~None of its 18}

mig-turns-off-an-a100s-links:
  like: hgx-h100
  each: {nvml: {Name: NVIDIA A100-SXM4-80GB, CudaComputeCapability: [8, 0], GpuFabricInfoV: null}, nvlinks: {count: 12}}
  gpus: {"0000:2a:00.0": {nvml: {MigMode: [1, 1]}, nvlinks: {down: *all}}}
  expect: {findings: []}

hgx-b200:
  about: Its switches are not on the PCI bus.
  like: hgx-h100
  each: {pci: {device: "0x2901"}, nvml: {Name: NVIDIA B200, CudaComputeCapability: [10, 0]}}
  devices: {"0000:05:00.0": null, "0000:06:00.0": null, "0000:07:00.0": null, "0000:08:00.0": null}
  expect: {findings: [], summary.nvswitch_count: 0}

all-nvlinks-down-on-b200:
  like: hgx-b200
  each: {nvlinks: {down: *all}}
  expect: {findings.#: 8, findings.7.code: gpu_isolated}

all-nvlinks-unsupported-on-b200:
  like: hgx-b200
  each: {nvlinks: {count: 0}, nvml: {GpuFabricInfoV: null}}
  expect: {findings.#: 8, findings.7.code: gpu_isolated}

nvlinks-unsupported-in-a-working-fabric:
  about: A GPU joins the fabric over its links, so a driver that shows no link of any GPU proves nothing.
  like: hgx-b200
  each: {nvlinks: {count: 0}}
  expect: {findings: [], gpus.0.links: [], gpus.0.fabric.state: completed}

nvlink-disabled-on-purpose:
  like: all-nvlinks-down
  files: {proc/driver/nvidia/params: "ModifyDeviceFiles: 1\nNvLinkDisable: 1"}
  expect: {findings: [], gpus.0.settings.nvlink_disabled: true}

protected-pcie:
  like: all-nvlinks-down
  nvml: {nvmlSystemGetConfComputeSettings: [0x1000014, 2, 0, 0, 1], nvmlSystemGetConfComputeGpusReadyState: 1}
  expect: {findings: [], gpus.0.settings.protected_pcie: true, gpus.0.health.awaits_attestation: false}

awaits-attestation:
  like: h100
  cuda: {cuInit: {error: 802}}
  nvml: {nvmlSystemGetConfComputeState: [2, 1, 0]}
  expect: {findings.0.code: fabric_not_ready, findings.0.message: ~Complete its attestation}

nvlinks-asleep:
  about: One says so in its state, and one only in the field that is documented to.
  like: hgx-b200
  gpus:
    "0000:18:00.0": {nvml: {NvLinkState 3: 2}}
    "0000:2a:00.0": {nvlinks: {down: [4]}, nvml: {FieldValues 4165: 2}}
  expect: {findings: [], gpus.1.links.4.active: true}

four-of-a-board-in-a-guest:
  like: hgx-h100
  each: {nvml: {VirtualizationMode: 1}, nvlinks: {down: [9, 10, 11, 12, 13, 14, 15, 16, 17]}}
  gpus: {"0000:9a:00.0": null, "0000:ab:00.0": null, "0000:ba:00.0": null, "0000:cb:00.0": null}
  expect: {findings: []}

two-of-a-board-without-links:
  like: four-of-a-board-in-a-guest
  each: {nvlinks: {down: *all}}
  gpus: {"0000:3a:00.0": null, "0000:5d:00.0": null}
  expect: {findings: []}

v100-mesh-in-a-guest:
  like: hgx-b200
  each:
    pci: {device: "0x1db1"}
    nvml: {Name: Tesla V100-SXM2-16GB, CudaComputeCapability: [7, 0], VirtualizationMode: 1, GpuFabricInfoV: null}
    nvlinks: {count: 6, peer_type: 0}
  expect: {findings: []}

v100-mesh-in-a-guest-lacks-a-link:
  like: v100-mesh-in-a-guest
  gpus: {"0000:3a:00.0": {nvlinks: {down: [2]}}}
  expect: {findings.*.code: [nvlink_down], findings.0.message: ~5 of its 6}

bridged-h100-pcie:
  about: Twelve of eighteen links are all that they have.
  like: cpu-only
  each:
    card: h100
    pci: {device: "0x2331"}
    nvml: {Name: NVIDIA H100 PCIe, VirtualizationMode: 0}
    nvlinks: {count: 18, peer_type: 0, down: [4, 5, 10, 11, 16, 17]}
  gpus:
    "0000:17:00.0": {nvlinks: {peers: ["0000:31:00.0"]}}
    "0000:31:00.0": {nvlinks: {peers: ["0000:17:00.0"]}}
    "0000:b1:00.0": {nvlinks: {peers: ["0000:ca:00.0"]}}
    "0000:ca:00.0": {nvlinks: {peers: ["0000:b1:00.0"]}}
  expect: {findings: []}

bridged-pair-without-links:
  about: The node cannot tell this from a pair without a bridge. Its fleet can.
  like: bridged-h100-pcie
  gpus: {"0000:17:00.0": {nvlinks: {down: *all}}, "0000:31:00.0": {nvlinks: {down: *all}}}
  expect: {findings: []}

gb200-just-booted:
  like: gb200
  files: {proc/uptime: 180.52 25000.10}
  each: {nvlinks: {down: *all}, nvml: {GpuFabricInfoV: {pack: I16xIIB3xI, values: [33554468, 0, 0, 2, 0]}}}
  args: [--strict, --source, "pci,nvml"]
  exit: 4
  expect:
    host.uptime_seconds: 180
    findings.*.code: [fabric_starting, fabric_starting, fabric_starting, fabric_starting]
    findings.0.message: The NVLink fabric is still coming up. The node has only just booted, so look again in a few minutes.

gb200-without-links-after-an-hour:
  like: gb200-just-booted
  files: {proc/uptime: 3600.00 500000.10}
  expect: {findings.#: 8, findings.0.code: fabric_not_ready, findings.7.code: gpu_isolated}

just-booted-and-well:
  like: hgx-h100
  files: {proc/uptime: 95.00 9000.00}
  same_digest_as: hgx-h100
  expect: {findings: []}

link-down-in-a-finished-fabric:
  like: just-booted-and-well
  gpus: {"0000:18:00.0": {nvlinks: {down: [4]}}}
  expect: {findings.*.code: [nvlink_down]}

slow-link-among-fast-twins:
  like: hgx-h100
  gpus:
    "0000:3a:00.0":
      pci: {current_link_speed: 8.0 GT/s PCIe, current_link_width: 8}
      nvml: {CurrPcieLinkGeneration: 3, CurrPcieLinkWidth: 8}
  same_digest_as: hgx-h100
  expect: {findings.*.code: [pcie_speed_degraded], findings.0.gpu_id: "0000:3a:00.0"}

slow-link-under-load:
  like: hgx-h100
  each: {pci: {current_link_speed: 5.0 GT/s PCIe}, nvml: {CurrPcieLinkGeneration: 2}}
  gpus: {"0000:3a:00.0": {nvml: {CurrentClocksEventReasons: 0}}}
  expect: {findings.*.gpu_id: ["0000:3a:00.0"], findings.0.code: pcie_speed_degraded, findings.0.message: ~at Gen2}

slow-link-for-a-reason:
  about: Idle, under a light load, woken by the driver after sysfs was read, and in a Gen3 port.
  like: hgx-h100
  gpus:
    "0000:18:00.0": {pci: {current_link_speed: 5.0 GT/s PCIe}, nvml: {CurrPcieLinkGeneration: 2}}
    "0000:2a:00.0":
      pci: {current_link_speed: 5.0 GT/s PCIe}
      nvml: {CurrPcieLinkGeneration: 2, CurrentClocksEventReasons: 0, PerformanceState: 5}
    "0000:3a:00.0": {pci: {current_link_speed: 2.5 GT/s PCIe}, nvml: {CurrentClocksEventReasons: 0}}
    "0000:5d:00.0":
      port: {max_link_speed: 8.0 GT/s PCIe}
      pci: {current_link_speed: 8.0 GT/s PCIe}
      nvml: {CurrPcieLinkGeneration: 3, CurrentClocksEventReasons: 0}
  same_digest_as: hgx-h100
  expect: {findings: []}

cuda-compat-older-than-the-driver:
  like: h100
  cuda: {cuInit: {error: 803}}
  expect:
    findings.0.code: driver_mismatch
    findings.0.message: ~/lib/libcuda.so.1 off the loader's path
    gpus.0.state_reason.cause: foreign_library

rubin:
  about: The second is known only to NVML, and the third to nobody.
  like: cpu-only
  each: {card: h100, cuda: null, opencl: null, nvml: {Architecture: 13}}
  gpus:
    "0000:17:00.0": {nvml: {CudaComputeCapability: [10, 7]}}
    "0000:31:00.0": {nvml: {CudaComputeCapability: [10, 9]}}
    "0000:b1:00.0": {nvml: {CudaComputeCapability: [12, 9], Architecture: 40}}
  expect: {gpus.*.architecture: [Rubin, Rubin], gpus.2.compute_capability: "12.9"}

two-compute-instances:
  like: mig
  devices:
    "0000:00:06.0":
      mig:
        0: {profile: 1c.3g.40gb, units: 16}
        1: {profile: 2c.3g.40gb, memory: 42412802048, units: 32, gpu_instance: 1, uuid: cccccccc-0000-0000-0000-000000000000}
  expect: {gpus.0.partitions.*.gpu_instance_id: [3, 1, 1]}

nothing-known-of-size-or-identity:
  like: h100
  devices:
    "0000:00:06.0":
      uuid: 00000000-0000-0000-0000-000000000000
      cuda: null
      opencl: null
      nvml: {MemoryInfo: {pack: 3Q, values: [0, 0, 0]}}
  expect: {gpus.0.uuid: null, gpus.0.memory_bytes: null, gpus.0.state: ready}

health-queries-fail-on-two-gpus:
  like: hgx-h100
  gpus:
    "0000:18:00.0": {nvml: {TotalEccErrors 10: *unknown, TotalEccErrors 11: *unknown, RemappedRows: *unknown}}
    "0000:3a:00.0": {nvml: {NvLinkState 0: *unknown}}
  expect:
    findings.*.code: [health_unverified, health_unverified]
    findings.*.gpu_id: ["0000:18:00.0", "0000:3a:00.0"]

health-queries-fail-on-every-gpu:
  like: hgx-h100
  each: {nvml: {RemappedRows: *unknown}}
  args: [--strict]
  exit: 4
  expect: {findings.#: 8, findings.7.code: health_unverified, findings.7.message: ~nvmlDeviceGetRemappedRows}

bare-metal-needs-no-licence:
  like: hgx-h100
  expect: {findings: [], gpus.0.settings.virtualization: none, gpus.0.health.licensed: null}
