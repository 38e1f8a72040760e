# The bridges above GPUs and NICs, and the links between them.

slot-on-a-switch-port:
  about: As on Dell's servers. The second slot has two GPUs behind it, and so names neither.
  each: {card: h100}
  gpus:
    "0000:1b:00.0": {bridges: ["0000:15:01.0", "0000:16:00.0", "0000:17:00.0", "0000:18:00.0", "0000:19:00.0"]}
    "0000:2b:00.0": {bridges: ["0000:25:01.0", "0000:26:00.0", "0000:27:00.0", "0000:28:00.0", "0000:29:00.0"]}
    "0000:2c:00.0": {bridges: ["0000:25:01.0", "0000:26:00.0", "0000:27:00.0", "0000:28:00.0", "0000:29:01.0"]}
  bridges: {"0000:18:00.0": {slot: 28}, "0000:28:00.0": {slot: 24}}
  expect: {findings: [], gpus.0.pci.slot: "28", gpus.*.pci.slot: ["28"]}

slot-of-a-gpu-and-a-nic:
  about: Only another GPU keeps a GPU from having the slot, but the NIC does not get it.
  like: hgx-h100-with-nics
  gpus: {"0000:18:00.0": {slot: null}}
  bridges: {"0000:16:00.0": {slot: 28}}
  expect: {gpus.0.pci.slot: "28", nics.0.pci.slot: null}

narrow-uplink:
  about: The switch's uplink trained at x4, which starves both its GPU and its NIC.
  like: hgx-h100-with-nics
  bridges: {"0000:28:00.0": {current_link_width: 4}}
  same_fingerprint_as: hgx-h100-with-nics
  expect:
    findings.*.code: [pcie_width_degraded, pcie_width_degraded]
    findings.0.gpu_id: "0000:2a:00.0"
    findings.0.message: ~bridge 0000:28:00.0 runs at x4
    findings.1.nic_id: "0000:2b:00.0"
    gpus.1.pci.link.width: 16
    gpus.1.pci.narrowest_link: {bridge: "0000:28:00.0", width: 4, max_width: 16}

uplink-narrow-by-design:
  like: narrow-uplink
  bridges: {"0000:27:01.0": {max_link_width: 4}}
  expect: {findings: [], gpus.1.pci.narrowest_link: {bridge: "0000:28:00.0", width: 4, max_width: 4}}

nic-link-narrow:
  like: one-nic
  devices: {"0000:19:00.0": {pci: {current_link_width: 8}}}
  expect: {findings.*.code: [pcie_width_degraded], findings.0.nic_id: "0000:19:00.0"}

nic-link-narrow-but-enough:
  like: nic-link-narrow
  devices: {"0000:19:00.0": {rdma: {port: {rate: 200 Gb/sec (4X HDR)}}}}
  expect: {findings: [], nics.0.pci.link.width: 8}

nic-link-slow:
  like: one-nic
  devices: {"0000:19:00.0": {pci: {current_link_speed: 16.0 GT/s PCIe}}}
  expect: {findings.*.code: [pcie_speed_degraded], findings.0.nic_id: "0000:19:00.0", findings.0.message: ~Gen4}

gen5-nic-in-a-gen4-port:
  like: nic-link-slow
  devices: {"0000:19:00.0": {port: {max_link_speed: 16.0 GT/s PCIe}}}
  expect: {findings: [], nics.0.pci.link.generation: 4, nics.0.pci.link.max_generation: 5}

aer-quiet:
  like: h100
  devices:
    "0000:00:06.0":
      pci: &quiet {aer_dev_correctable: "RxErr 0\nTOTAL_ERR_COR 0", aer_dev_nonfatal: "DLP 0\nTOTAL_ERR_NONFATAL 0",
                   aer_dev_fatal: "DLP 0\nTOTAL_ERR_FATAL 0"}
    "0000:19:00.0": {card: connectx-7, pci: *quiet}
    "0000:41:00.0": {card: ethernet}
  expect:
    findings: []
    gpus.0.pci.errors: {correctable: 0, nonfatal: 0, fatal: 0}
    nics.0.pci.errors: {correctable: 0, nonfatal: 0, fatal: 0}
    nics.1.pci.errors: null

aer-correctable:
  like: aer-quiet
  devices:
    "0000:00:06.0": &corrected {pci: {aer_dev_correctable: "RxErr 7\nBadTLP 5\nTOTAL_ERR_COR 12"}}
    "0000:19:00.0": *corrected
  same_digest_as: aer-quiet
  expect: {findings: [], gpus.0.pci.errors.correctable: 12, nics.0.pci.errors.correctable: 12}

aer-uncorrectable:
  like: aer-quiet
  devices:
    "0000:00:06.0": {pci: {aer_dev_fatal: "DLP 1\nTOTAL_ERR_FATAL 1"}}
    "0000:19:00.0": {pci: {aer_dev_nonfatal: "CmpltTO 2\nTOTAL_ERR_NONFATAL 2"}}
  same_fingerprint_as: aer-quiet
  other_digest_than: aer-quiet
  expect:
    findings.*.code: [pcie_errors, pcie_errors]
    findings.0.gpu_id: "0000:00:06.0"
    findings.1.nic_id: "0000:19:00.0"

acs-on:
  about: On a root port for the first GPU and its NIC, and on a switch port for the second GPU alone.
  like: hgx-h100-with-nics
  bridges: {"0000:15:01.0": {acs: true}, "0000:29:00.0": {acs: true}}
  expect:
    findings: []
    gpus.*.pci.acs_redirect: [true, true, false, false, false, false, false, false]
    nics.0.pci.acs_redirect: true
    nics.2.pci.acs_redirect: false

not-root:
  about: A user sees 64 bytes of config space, and may not open the log.
  like: hgx-h100-with-nics
  each_bridge: {acs: null}
  files: {dev/kmsg: {do: deny}}
  unprivileged: true
  same_digest_as: hgx-h100-with-nics
  expect:
    complete: true
    findings: []
    sources.kernel_log.status: skipped
    sources.*.errors.*: []
    gpus.*.pci.acs_redirect: []
    nics.*.pci.acs_redirect: []
    gpus.*.health.xids: []

tree-files-hang:
  like: hgx-h100-with-nics
  gpus: {"0000:18:00.0": {pci: {aer_dev_fatal: {do: hang}, aer_dev_correctable: TOTAL_ERR_COR 3}}}
  bridges: {"0000:16:00.0": {config: {do: hang}}}
  same_fingerprint_as: hgx-h100-with-nics
  expect:
    complete: true
    findings: []
    summary.states.ready: 8
    gpus.0.pci.acs_redirect: null
    gpus.0.pci.errors: {correctable: 3}
    gpus.0.pci.narrowest_link.width: 16
    nics.0.pci.acs_redirect: null
    nics.0.ports.0.state: active

flat-guest:
  about: All on one bus, and no NUMA nodes. No path is invented.
  like: h100
  devices:
    "0000:00:07.0": {card: h100}
    "0000:00:08.0": {card: connectx-7, pci: {numa_node: -1}}
  expect: {findings: [], summary.nic_count: 1, gpus.*.nearest_nics: [], gpus.*.pci.bridges: [[], []]}
