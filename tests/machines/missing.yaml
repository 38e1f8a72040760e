# GPUs that should be there and are not, each beside a node that rightly has fewer.

board-with-seven:
  like: hgx-h100
  gpus: {"0000:3a:00.0": null}
  expect:
    findings.*.code: [gpu_missing]
    findings.0.severity: error
    findings.0.message: "~places for 8 GPUs, but 7"

board-with-seven-on-purpose:
  like: board-with-seven
  args: [--expect-gpus, "7"]
  expect: {findings: []}

board-with-none:
  like: hgx-h100
  gpus: {"0000:18:00.0": null, "0000:2a:00.0": null, "0000:3a:00.0": null, "0000:5d:00.0": null,
         "0000:9a:00.0": null, "0000:ab:00.0": null, "0000:ba:00.0": null, "0000:cb:00.0": null}
  files: &metal {proc/cpuinfo: "flags\t\t: fpu sse2"}
  expect: {findings.*.code: [gpu_missing], findings.0.message: ~but 0}

board-with-none-on-arm:
  like: board-with-none
  files: {proc/cpuinfo: "Features\t: fp asimd", sys/class/dmi/id/sys_vendor: Supermicro}
  expect: {findings.*.code: [gpu_missing]}

switches-where-nothing-proves-bare-metal:
  like: board-with-none
  files: {proc/cpuinfo: "Features\t: fp asimd"}
  expect: {findings: []}

guest-with-the-switches-alone:
  about: Fabric Manager's service machine.
  like: board-with-none
  files: {proc/cpuinfo: "flags\t\t: fpu hypervisor"}
  expect: {findings: []}

guest-that-hides-its-flag:
  like: board-with-seven
  each: {nvml: {VirtualizationMode: 1}}
  files: *metal
  expect: {findings: []}

board-with-two-switches:
  about: The switches do not tell the number of GPUs.
  like: hgx-h100
  devices: {"0000:07:00.0": null, "0000:08:00.0": null}
  expect: {findings: []}

board-beside-a-display-card:
  like: hgx-h100
  devices: {"0000:e1:00.0": {card: h100, pci: {device: "0x1fb2"}, nvml: {Name: NVIDIA T400, VirtualizationMode: 0}}}
  expect: {findings: []}

nforce-is-no-switch:
  devices: {"0000:00:08.0": {pci: {vendor: "0x10de", device: "0x0373", class: "0x068000", driver: forcedeth}}}
  files: *metal
  expect: {findings: [], summary.nvswitch_count: 0}

b200-with-four:
  like: hgx-b200
  gpus: {"0000:9a:00.0": null, "0000:ab:00.0": null, "0000:ba:00.0": null, "0000:cb:00.0": null}
  expect: {findings.*.code: [gpu_missing], findings.0.message: "~places for 8 GPUs, but 4"}

four-gpu-board-with-three:
  like: four-gpu-board
  each: {nvlinks: {down: [0, 1, 2, 3, 4, 5]}}
  gpus: {"0000:5d:00.0": null}
  expect: {findings.0.code: gpu_missing, findings.0.message: "~places for 4 GPUs, but 3"}

three-modules-on-adapters:
  like: four-gpu-board-without-links
  gpus: {"0000:5d:00.0": null}
  expect: {findings: []}

mi300x-with-seven:
  like: mi300x
  gpus: {"0000:47:00.0": null}
  files: *metal
  expect: {findings.*.code: [gpu_missing]}

integrated-gpu-stands-in-for-no-card:
  like: integrated-beside-discrete
  devices: {"0000:00:06.0": null}
  kernel_log: ["NVRM: Xid (PCI:0000:00:06): 79, pid=1, GPU has fallen off the bus."]
  args: [--expect-gpus, "1"]
  expect: {findings.*.code: [gpu_missing, xid_logged], findings.0.message: "~0000:00:06.0"}

other-xid-of-a-gpu-that-was-unplugged:
  like: quiet-log
  devices: {"0000:3b:00.0": null}
  kernel_log: ["NVRM: Xid (PCI:0000:3b:00): 119, pid=1, no answer from GSP"]
  expect: {findings.*.code: [xid_logged], summary.verdict: pass}

asleep-under-vfio:
  devices:
    "0000:3b:00.0":
      port: {current_link_width: 16, power_state: D0}
      pci: {vendor: "0x10de", device: "0x2331", class: "0x030200", driver: vfio-pci, power/runtime_status: suspended,
            power_state: D3hot}
  expect: {findings: [], gpus.*.state: [passthrough]}

switched-off-with-its-port-under-vfio:
  like: asleep-under-vfio
  devices:
    "0000:3b:00.0":
      port: {current_link_width: 0, power_state: D3cold, power/runtime_status: suspended}
      pci: {power_state: D3cold}
  expect: {findings: [], gpus.*.state: [passthrough]}

link-lost-under-vfio:
  like: asleep-under-vfio
  devices: {"0000:3b:00.0": {port: {current_link_width: 0}}}
  expect: {findings.*.code: [gpu_lost], gpus.*.state: [lost]}

dead-under-vfio:
  about: Linux's pci_set_low_power_state calls a device D3cold when it does not answer.
  like: asleep-under-vfio
  devices:
    "0000:3b:00.0": {port: {power_state: D3hot, power/runtime_status: suspended}, pci: {power_state: D3cold}}
  expect: {findings.*.code: [gpu_lost], gpus.*.state: [lost]}
