source: [pci, opencl, cuda, nvml, amdgpu]
device-type: all
timeout: 60
node_id: gpu001
label:
  rack: b12
brief: yes
post: http://cmdb.invalid/nodes/{node_id}
method: PUT
header:
  - "X-Site: north"
envelope: event
gzip: true
state-dir: state
if-changed: true
heartbeat: 24h
retries: 0
connect-timeout: 10s
delivery-timeout: 3m
