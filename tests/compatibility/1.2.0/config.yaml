# Frozen with release 1.2.0, like every file beside it. Never edit any of them.
source: [pci, opencl, cuda, nvml, amdgpu, intel, gaudi, nic, kernel_log]
node-id: gpu001
label:
  rack: b12
  pool: train
brief: true
expect-gpus: 1
baseline: baseline.yaml
fail-on: [nvlink_down, fault_recurring, link_flapping]
ignore: [thermal_slowdown, "gpu_missing:0000:3a:00.0"]
post: http://cmdb.invalid/nodes/{node_id}?keyspace=prod
method: PATCH
header:
  - "X-Partition-Key: north"
transform: rows.jq
accept: .status == "ok"
state-dir: state
if-changed: true
heartbeat: 24h
retries: 0
