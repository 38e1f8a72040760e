---
schema_version: "1.0.0"
generator:
  name: "gpuinv"
  version: "1.0.0"
collected_at: "2026-12-25T10:34:16Z"
fingerprint: "sha256:ac7d8c0b402f8f7d7ee67062d4c6de963a513755eb1a2235d631610f2b83ddc9"
complete: true
host:
  id: "gpu001"
  hostname: "gpu001"
  machine_id_hash: "5722d90e58643ea523610c80c0dc8a68d183d27250d3b58b2e160516f41ca748"
  os: "Simulated Linux 1.0"
  kernel: "6.8.0-simulated"
  architecture: "x86_64"
  vendor: "Simulated"
  product: "Simulated server"
  serial: "SIM-gpu001"
labels:
  rack: "b12"
summary:
  gpu_count: 1
  memory_bytes: 0
  states:
    ready: 1
    no_driver: 0
    passthrough: 0
    lost: 0
    driver_error: 0
    unknown: 0
  models:
  - model: "NVIDIA Tegra X1"
    count: 1
gpus:
- id: "cuda-0"
  kind: "integrated"
  state: "ready"
  seen_by:
  - "cuda"
  vendor: "NVIDIA"
  model: "NVIDIA Tegra X1"
  architecture: "Maxwell"
  compute_capability: "5.3"
  uuid: "GPU-40d9fd7a-cd0b-5d30-8177-088297a825a6"
  compute:
    units: 1
    warps_per_unit: 64
    lanes_per_warp: 32
  driver:
    cuda_version: "13.0"
  partitions: []
  links: []
findings: []
sources:
  pci:
    status: "ok"
    errors: &none []
  opencl:
    status: "absent"
    errors: *none
  cuda:
    status: "ok"
    errors: *none
    attributes:
      driver_version:
        raw: 13000
        version: "13.0"
  nvml:
    status: "absent"
    errors: *none
  amdgpu:
    status: "absent"
    errors: *none
