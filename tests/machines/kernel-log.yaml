# Xids and SXids.

quiet-log:
  devices:
    "0000:3b:00.0": {card: h100}
    "0000:5d:00.0": {card: h100}
  kernel_log: ["NVRM: loading NVIDIA UNIX Open Kernel Module for x86_64  580.178.04"]
  files: {proc/stat: btime 1798185600}
  expect: {findings: [], sources.kernel_log.status: ok, gpus.*.health.xids: [[], []], host.xids: null}

xid-79:
  about: Old drivers leave out "PCI:".
  like: quiet-log
  kernel_log:
    - "NVRM: Xid (0000:3b:00): 79, GPU has fallen off the bus."
    - "NVRM: Xid (PCI:0000:3b:00): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus."
  same_fingerprint_as: quiet-log
  other_digest_than: quiet-log
  expect:
    findings.*.code: [xid_logged]
    findings.0.severity: warning
    findings.0.gpu_id: "0000:3b:00.0"
    gpus.*.health.xids.#: [1, 0]
    gpus.0.health.xids.0.count: 2
    gpus.0.health.xids.0.last_at: "2026-12-25T08:00:02Z"
    gpus.0.health.xids.0.line: ~79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus

xids-of-applications:
  like: quiet-log
  kernel_log:
    - "NVRM: Xid (PCI:0000:3b:00): 43, pid=4242, name=python, Ch 00000008"
    - "NVRM: Xid (PCI:0000:3b:00): 13, pid=4242, name=python, Graphics Exception: ESR 0x504648=0x102000e"
    - "NVRM: Xid (PCI:0000:3b:00 GPU-I:05): 31, pid=4242, name=python, Ch 00000008, intr 00000000. MMU Fault"
  same_digest_as: quiet-log
  expect: {findings: [], gpus.0.health.xids.*.code: [13, 31, 43]}

xids-forged:
  about: A job chooses its name, and a user may write to the log, but not as the kernel.
  like: quiet-log
  kernel_log:
    - "NVRM: Xid (PCI:0000:3b:00): 13, pid=4242, name=): 79, pid=1, Graphics Exception"
    - "NVRM: Xid (PCI:0000:3b:00): 145, pid=4242, name=a Fatal b, RLW_RXPIPE Nonfatal XC0 i0 Link 00 (0x04080006)"
    - "Out of memory: Killed process 7 (NVRM: Xid (PCI:0000:5d:00): 79, pid=1)"
    - "evil\\x0a4,9,9,-;NVRM: Xid (PCI:0000:5d:00): 79, pid=1"
    - {priority: 12, text: "NVRM: Xid (PCI:0000:5d:00): 79, pid=1, GPU has fallen off the bus."}
  expect: {findings: [], gpus.0.health.xids.*.code: [13, 145], gpus.1.health.xids: [], host.xids: null}

nvlink-xids-not-fatal:
  like: quiet-log
  kernel_log:
    - "NVRM: Xid (PCI:0000:3b:00): 144, SAW_MVB Nonfatal XC0 i0 Link 01 (0x00000001 0x00000008)"
    - "NVRM: Xid (PCI:0000:3b:00): 150, MSE Degraded Nonfatal XC0 i0 Link 01 (0x00000001 0x00000008)"
  expect: {findings: [], gpus.0.health.xids.*.code: [144, 150], gpus.0.health.xids.*.fatal: [false, false]}

nvlink-xid-fatal:
  about: A later harmless line does not take it back.
  like: quiet-log
  kernel_log:
    - "NVRM: Xid (PCI:0000:3b:00): 149, NETIR_LINK_EVT Fatal XC0 i0 Link 00 (0x026001c6 0x00000000)"
    - "NVRM: Xid (PCI:0000:3b:00): 149, NETIR_LINK_EVT Nonfatal XC0 i0 Link 00 (0x026001c6 0x00000000)"
  expect: {findings.*.code: [xid_logged], findings.0.message: ~Xid 149, gpus.0.health.xids.*.fatal: [true]}

xid-flood:
  about: A job was killed.
  like: quiet-log
  kernel_log: [{times: 5000, text: "NVRM: Xid (PCI:0000:3b:00): 45, pid=4242, name=python, Ch 00000010"}]
  expect: {findings: [], gpus.0.health.xids.*.count: [5000], gpus.0.health.xids.0.last_at: "2026-12-25T09:23:20Z"}

xid-of-a-gpu-that-is-gone:
  like: xid-79
  devices: {"0000:3b:00.0": null}
  expect:
    findings.*.code: [gpu_missing, xid_logged]
    findings.*.gpu_id: []
    host.xids.*.code: [79]
    host.xids.0.kind: xid
    host.xids.0.address: "0000:3b:00.0"

sxid-not-fatal:
  about: The lines of detail are not counted.
  like: quiet-log
  kernel_log:
    - "nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 12028, Non-fatal, Link 32 egress non-posted PRIV error (First)"
    - "nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 12028, Severity 0 Engine instance 32 Sub-engine instance 00"
  expect:
    findings: []
    host.xids.*.count: [1]
    host.xids.0.fatal: false
    host.xids.0.kind: sxid

sxid-fatal:
  like: quiet-log
  kernel_log: ["nvidia-nvswitch3: SXid (PCI:0000:08:00.0): 20034, Fatal, Link 30 LTSSM Fault Up"]
  expect: {findings.*.code: [xid_logged], findings.0.message: "~SXid 20034 on 0000:08:00.0", findings.0.gpu_id: null}

log-restricted:
  about: With kernel.dmesg_restrict, nothing is said, and no list of Xids is claimed.
  like: xid-79
  env: {FAKE_EPERM: dev/kmsg}
  args: [--strict]
  same_digest_as: quiet-log
  expect: {complete: true, findings: [], sources.kernel_log.status: skipped, sources.*.errors.*: [],
           gpus.*.health.xids: []}

log-of-junk:
  about: Without the time of the boot, an Xid has no time.
  like: quiet-log
  kernel_log: ["NVRM: Xid (", "NVRM: Xid (PCI:zz): 79,", "NVRM: Xid (PCI:0000:3b:00): 99999999999999999999,",
               "a\n SUBSYSTEM=pci\n\n4,;", "NVRM: Xid (PCI:0000:3b:00): 13, pid=1"]
  files: {proc/stat: btime soon}
  expect: {findings: [], gpus.0.health.xids.*.count: [1], gpus.0.health.xids.0.last_at: null,
           host.xids: null}
