# AMD Instinct MI300X. Simulated: the files follow the kernel's formats, the values are plausible.
pci:
  vendor: "0x1002"
  device: "0x74a1"
  subsystem_vendor: "0x1002"
  subsystem_device: "0x74a1"
  class: "0x120000"
  numa_node: 0
  driver: amdgpu
  product_name: AMD Instinct MI300X OAM
  product_number: 102-G30211-00
  serial_number: "{serial}"
  unique_id: "{unique_id}"
  vbios_version: 113-M3000100-102
  mem_info_vram_total: 206141652992
  xgmi_hive_info/xgmi_hive_id: 15000000000000000001
  current_compute_partition: SPX
  current_memory_partition: NPS1
  ras/umc_err_count: "ue: 0\nce: 0\nde: 0"
  ras/gpu_vram_bad_pages: {hex: ""}
  pcie_replay_count: 0
  # Reading any of these disturbs the card.
  xgmi_error: {do: hang}
  pcie_bw: {do: hang}
  pp_dpm_sclk: {do: hang}
  rom: {do: hang}
  vpd: {do: hang}
kfd:
  partitions: 1
  memory: 206141652992
  simd_count: 1216
  simd_per_cu: 4
  max_waves_per_simd: 8
  wave_front_size: 64
  gfx_target_version: 90402
  max_engine_clk_fcompute: 2100
  hive_id: 15000000000000000001
opencl:
  amdocl64:
    place: amd
    CL_DEVICE_TYPE: 4
    CL_DEVICE_VENDOR_ID: 0x1002
    CL_DEVICE_VENDOR: Advanced Micro Devices, Inc.
    CL_DEVICE_NAME: gfx942:sramecc+:xnack-
    CL_DEVICE_BOARD_NAME_AMD: AMD Instinct MI300X
    CL_DEVICE_VERSION: OpenCL 2.0
    CL_DRIVER_VERSION: 3635.0 (HSA1.1,LC)
    CL_DEVICE_EXTENSIONS: cl_amd_device_attribute_query cl_amd_copy_buffer_p2p
    CL_DEVICE_MAX_COMPUTE_UNITS: 304
    CL_DEVICE_GLOBAL_MEM_SIZE: 206141652992
    CL_DEVICE_WAVEFRONT_WIDTH_AMD: 64
