# The health of AMD, Intel and Gaudi cards, and what is no GPU.

mi300x-in-full:
  like: mi300x
  each:
    pci: {fw_version/smc_fw_version: "0x00556f00", fw_version/sos_fw_version: "0x00360054", pcie_replay_count: 3,
          fw_version/vce_fw_version: "0x00000000", hwmon/hwmon0/power1_cap: 750000000}
  same_fingerprint_as: mi300x
  other_digest_than: mi300x
  expect:
    gpus.0.class: gpu
    gpus.0.firmware: {smc: "0x00556f00", sos: "0x00360054"}
    gpus.0.settings.enforced_power_limit_milliwatts: 750000
    gpus.0.health.pcie_replays: 3

mi300x-asleep-in-full:
  like: mi300x-in-full
  each: {pci: {power/runtime_status: suspended, hwmon/hwmon0/power1_cap: {do: hang}, pcie_replay_count: {do: hang},
               ras/umc_err_count: {do: hang}, gpu_metrics: {do: hang}}}
  same_digest_as: mi300x-in-full
  expect: {complete: true, gpus.0.health.pcie_replays: null, gpus.0.health.retired_pages: 0}

power-cap-refused:
  about: Newer kernels refuse it while a card dozes off, with the same error as for a reset.
  like: mi300x-in-full
  env: {FAKE_EPERM: power1_cap}
  expect: {findings: [], sources.amdgpu.errors: []}

marketing-name:
  like: radeon-for-a-user-outside-the-render-group
  devices: {"0000:03:00.0": {pci: {revision: "0xcc"}}}
  files:
    usr/share/libdrm/amdgpu.ids: "# List\n1.0.0\n744C,\tC8,\tAMD Radeon RX 7900 XTX\n744C,\tCC,\tAMD Radeon RX 7900 XT"
  same_fingerprint_as: radeon-named-by-opencl
  expect: {gpus.*.model: [AMD Radeon RX 7900 XT]}

partition-missing:
  like: mi300x-cpx
  gpus: {"0000:27:00.0": {kfd: {missing: [7]}}}
  expect:
    findings.*.code: [partition_missing]
    findings.0.message: ~7 of its 8
    gpus.1.compute.units: 304
    gpus.1.memory_bytes: 206141652992

partitions-known-only-to-kfd:
  about: An MI308X has four dies, so its four partitions are all. The MI300X beside it is left with one of two.
  like: cpu-only
  each: {card: mi300x, pci: {current_compute_partition: null}, opencl: null}
  gpus:
    "0000:05:00.0": {pci: {device: "0x74a2"}, kfd: {partitions: 4, num_xcc: 1}}
    "0000:27:00.0": {kfd: {partitions: 2, num_xcc: 4, missing: [1]}}
  expect: {findings.*.gpu_id: ["0000:27:00.0"], gpus.*.expected_partition_count: [4, 2]}

left-its-hive:
  like: mi300x
  gpus: {"0000:47:00.0": {kfd: {hive_id: 0}, pci: {xgmi_hive_info/xgmi_hive_id: null}}}
  expect: {findings.*.code: [gpu_isolated], findings.0.gpu_id: "0000:47:00.0"}

xgmi-link-down:
  about: Two GPUs now reach each other only through a third.
  like: mi300x
  gpus:
    "0000:05:00.0": {kfd: {weights: {"0000:47:00.0": 30}}}
    "0000:47:00.0": {kfd: {weights: {"0000:05:00.0": 30}}}
  expect:
    findings.*.code: [xgmi_down, xgmi_down]
    findings.0.message: "~6 of its 7 peers, and none to 0000:47:00.0. "
    gpus.*.links.#: [6, 7, 6, 7, 7, 7, 7, 7]

mi250-with-indirect-peers:
  about: Not every GPU of this board has a link to every other.
  like: mi250
  gpus: {"0000:05:00.0": {kfd: {weights: {"0000:47:00.0": 30, "0000:85:00.0": 45}}}}
  expect: {findings: [], gpus.0.links.#: 5}

two-mi300x-in-a-guest:
  like: cpu-only
  each: {card: mi300x, kfd: {hive_id: 0}, pci: {xgmi_hive_info/xgmi_hive_id: null}}
  gpus: {"0000:05:00.0": {}, "0000:27:00.0": {}}
  expect: {findings: [], gpus.*.links: [[], []]}

strix-halo:
  like: amd-apu
  devices:
    "0000:c4:00.0":
      pci: {device: "0x1586", class: "0x038000", mem_info_vram_total: 536870912}
      kfd: {gfx_target_version: 110501, memory: 118111600640}
  expect: {gpus.0.memory_bytes: 118111600640, gpus.0.kind: integrated}

mi300a:
  about: They count also beside a discrete card, and also without a driver.
  like: h100
  each: {card: mi300x, pci: {device: "0x74a0", mem_info_vram_total: 0}, kfd: {memory: 137438953472}, opencl: null}
  gpus: {"0000:02:00.0": {}, "0001:02:00.0": {}, "0002:02:00.0": {pci: {driver: null}, kfd: null}}
  args: [--expect-gpus, "3"]
  expect:
    gpus.*.kind: [discrete, integrated, integrated, integrated]
    gpus.1.memory_bytes: 137438953472
    findings.*.code: [no_driver]
    findings.0.severity: error

amd-virtual-function-ids:
  like: cpu-only
  each: {pci: {vendor: "0x1002", class: "0x038000", driver: vfio-pci}}
  gpus:
    "0000:05:00.0": {pci: {device: "0x738e"}}
    "0000:06:00.0": {pci: {device: "0x7390"}}
    "0000:07:00.0": {pci: {device: "0x74bc"}}
  expect: {gpus.*.kind: [discrete, virtual, virtual]}

rusticl-name:
  like: radeon-named-by-opencl
  devices:
    "0000:03:00.0":
      opencl:
        amdocl64:
          CL_DEVICE_BOARD_NAME_AMD: null
          CL_DEVICE_NAME: AMD Radeon RX 7900 XTX (radeonsi, navi31, LLVM 17.0.6, DRM 3.57, 6.8.0-45-generic)
  expect: {gpus.*.model: [AMD Radeon RX 7900 XTX]}

arc:
  about: One on xe and one on Intel's own i915, without OpenCL.
  like: cpu-only
  each: {pci: {vendor: "0x8086", class: "0x030000", drm/renderD128/dev: "226:128"}}
  gpus:
    "0000:03:00.0":
      pci: {device: "0xe20b", driver: xe, hwmon/hwmon0/power2_max: 55000000,
            xe.mei-gscfi.768/mei/mei0/fw_ver: "0:101.0.10.2177\n0:0.0.0.0\n0:101.0.10.2210"}
    "0000:29:00.0":
      pci: {device: "0x56c0", driver: i915, hwmon/hwmon0/power1_max: 120000000, drm/card0/prelim_csc_unique_id: 5a1b2c3d4e5f,
            i915.mei-gscfi.768/mei/mei0/fw_ver: "0:101.0.10.2209", drm/card0/lmem_total_bytes: 17179869184}
  args: [--strict, --expect-gpus, "2"]
  expect:
    complete: true
    findings: []
    gpus.*.state: [ready, ready]
    gpus.*.firmware_version: [101.0.10.2177, 101.0.10.2209]
    gpus.*.settings.enforced_power_limit_milliwatts: [55000, 120000]
    gpus.*.chip_serial: [5a1b2c3d4e5f]
    sources.*.status: {pci: ok, intel: ok}

arc-asleep:
  like: arc
  each: {pci: {power/runtime_status: suspended, serial_number: {do: hang}}}
  gpus: {"0000:03:00.0": {pci: {hwmon/hwmon0/power2_max: {do: hang}}}}
  same_digest_as: arc
  expect: {complete: true, gpus.*.state: [ready, ready]}

arc-in-survivability-mode:
  like: arc
  gpus: {"0000:03:00.0": {pci: {survivability_mode: Boot}}}
  expect: {gpus.*.state: [driver_error, ready], findings.0.message: ~survivability}

intels-icd-lists-nothing:
  about: The integrated GPU is too old for that ICD, and is not expected there.
  like: arc
  icds: {igdrcl: {clGetPlatformIDs: {error: -1001}}}
  devices: {"0000:00:02.0": {card: hd-graphics-520, opencl: null}}
  files: {dev/dri/renderD128: ""}
  expect: {gpus.*.state: [ready, driver_error, driver_error], findings.0.message: ~libigdrcl}

intels-icd-may-not-open-the-cards:
  like: intels-icd-lists-nothing
  files: {dev/dri/renderD128: null}
  expect: {findings: []}

eight-gaudis:
  about: One is being reset after a job, as is routine. The last has an older driver's folder.
  like: cpu-only
  each:
    pci: {vendor: "0x1da3", device: "0x1020", class: "0x120000", driver: habanalabs, status: Operational,
          device_type: GAUDI2, module_id: "{index}", cpucp_ver: hl-gaudi2-1.19.0-fw-56.1.0, cpld_ver: "0x00000010",
          max_power: 600000, hard_reset_cnt: 0, serial_number: "{unique_id}", eeprom: {do: hang}}
  gpus:
    "0000:19:00.0": {}
    "0000:1a:00.0": {pci: {status: In reset after device release}}
    "0000:43:00.0": {}
    "0000:44:00.0": {}
    "0000:b3:00.0": {}
    "0000:b4:00.0": {}
    "0000:cc:00.0": {}
    "0000:cd:00.0": {pci: {status: null}}
  files:
    sys/class/habanalabs/hl0/pci_addr: "0000:cd:00.0"
    sys/class/habanalabs/hl0/status: operational
    sys/class/habanalabs/hl0/armcp_ver: hl-gaudi-1.1.0-fw-32.3.5
  args: [--strict, --expect-gpus, "8"]
  expect:
    findings: []
    summary.states.ready: 8
    gpus.2.class: accelerator
    gpus.2.module_id: 2
    gpus.2.firmware_version: hl-gaudi2-1.19.0-fw-56.1.0
    gpus.2.firmware: {cpld: "0x00000010"}
    gpus.2.settings.enforced_power_limit_milliwatts: 600000
    gpus.7.firmware_version: hl-gaudi-1.1.0-fw-32.3.5

gaudi-needs-a-reset:
  like: eight-gaudis
  gpus: {"0000:43:00.0": {pci: {status: Needs reset}}, "0000:44:00.0": {pci: {status: Disabled}}}
  expect: {summary.states.ready: 6, findings.*.code: [driver_error, driver_error, reset_required]}

alveo-and-vector-engines:
  about: The last is a cipher engine with the vector engines' class.
  like: cpu-only
  devices:
    "0000:3b:00.0": {pci: {vendor: "0x10ee", device: "0x5004", class: "0x120000", driver: xclmgmt}}
    "0000:3b:00.1": {pci: {vendor: "0x10ee", device: "0x5005", class: "0x120000", driver: xocl}}
    "0000:5e:00.0": &engine {pci: {vendor: "0x1bcf", device: "0x001c", class: "0x0b4000", driver: ve_drv}}
    "0000:5f:00.0": *engine
    "0000:6b:00.0": {pci: {vendor: "0x8086", device: "0x4940", class: "0x0b4000"}}
  expect: {gpus.*.class: [fpga, accelerator, accelerator], gpus.*.vendor: [Xilinx, NEC, NEC], findings: []}

hive-split-in-two:
  like: mi300x
  gpus:
    "0000:05:00.0": &other-hive {kfd: {hive_id: 77}, pci: {xgmi_hive_info/xgmi_hive_id: 77}}
    "0000:27:00.0": *other-hive
    "0000:47:00.0": *other-hive
    "0000:65:00.0": *other-hive
  expect: {findings.#: 8, findings.0.code: xgmi_down, findings.0.message: ~only 3 of its 7}

hive-split-beside-a-missing-module:
  about: The smaller side lacks one peer, and must not name the four of the other side.
  like: hive-split-in-two
  gpus: {"0000:65:00.0": null}
  expect: {findings.*.code: [xgmi_down, xgmi_down, xgmi_down], findings.0.message: "~only 2 of its 3 peers. "}

four-mi300a-without-links:
  like: cpu-only
  each: {card: mi300x, pci: {device: "0x74a0", xgmi_hive_info/xgmi_hive_id: null}, kfd: {hive_id: 0}, opencl: null}
  gpus: {"0000:02:00.0": {}, "0001:02:00.0": {}, "0002:02:00.0": {}, "0003:02:00.0": {}}
  expect: {findings.#: 4, findings.0.code: gpu_isolated}

virtual-function-left-its-hive:
  like: left-its-hive
  each: {pci: {device: "0x74b5"}}
  expect: {findings.*.code: [gpu_isolated]}

virtual-functions-without-links:
  like: mi300x
  each: {pci: {device: "0x74b5", xgmi_hive_info/xgmi_hive_id: null}, kfd: {hive_id: 0}}
  expect: {findings: []}

gaudi-status-is-denied:
  like: eight-gaudis
  unprivileged: true
  gpus: {"0000:43:00.0": {pci: {status: {do: deny}}}}
  expect: {summary.states.ready: 7, summary.states.unknown: 1, findings.*.code: [health_unverified, source_failed]}
