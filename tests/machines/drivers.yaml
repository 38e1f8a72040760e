# Drivers that misbehave.

misbehaving-base:
  about: An H100, with a second ICD that has a GPU of its own.
  like: h100
  devices: {soc: {card: opencl-gpu}}
  expect: &whole
    complete: true
    findings: []
    gpus.*.id: ["0000:00:06.0", opencl-0]
    gpus.*.state: [ready, ready]
    sources.*.errors.*: []

icd-crashes-on-load:
  like: misbehaving-base
  icds: {fake: {load: {do: crash}}}
  args: [--strict]
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: partial, cuda: ok, nvml: ok}
    sources.*.errors.*.kind: [crashed]
    sources.opencl.errors.0.library: libfake.so.1
    sources.opencl.errors.0.call: dlopen(libfake.so.1)
    gpus.*.state: [ready]
    findings.*.code: [source_failed]

icd-crashes-in-a-query:
  like: misbehaving-base
  devices: {soc: {opencl: {fake: {CL_DEVICE_GLOBAL_MEM_SIZE: {do: crash}}}}}
  args: [--strict]
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: partial, cuda: ok, nvml: ok}
    sources.*.errors.*.kind: [crashed]
    sources.opencl.errors.0.library: libfake.so.1
    sources.opencl.errors.0.call: clGetDeviceInfo(CL_DEVICE_GLOBAL_MEM_SIZE)
    gpus.*.state: [ready, unknown]
    findings.*.code: [source_failed]
    gpus.1.model: Mali-G610

icd-hangs-ignoring-sigterm:
  like: misbehaving-base
  icds: {fake: {clGetPlatformIDs: {do: hang-hard}}}
  args: [--timeout, "3", --strict]
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: partial, cuda: ok, nvml: ok}
    sources.*.errors.*.kind: [timeout]
    sources.opencl.errors.0.library: libfake.so.1
    sources.opencl.errors.0.call: clGetPlatformIDs
    gpus.*.state: [ready]
    findings.*.code: [source_failed]

icd-exits-with-status-0:
  like: misbehaving-base
  icds: {fake: {clGetPlatformIDs: {do: exit}}}
  args: [--strict]
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: partial, cuda: ok, nvml: ok}
    sources.*.errors.*.kind: [crashed]
    sources.opencl.errors.0.library: libfake.so.1
    sources.opencl.errors.0.call: clGetPlatformIDs
    gpus.*.state: [ready]
    findings.*.code: [source_failed]

cuda-crashes-on-load:
  like: misbehaving-base
  cuda: {load: {do: crash}}
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: failed, nvml: ok}
    sources.*.errors.*.kind: [crashed]
    sources.cuda.errors.0.library: libcuda.so.1
    sources.cuda.errors.0.call: dlopen(libcuda.so.1)
    gpus.*.state: [driver_error, ready]
    findings.*.code: [driver_error, source_failed]

cuda-crashes-in-a-query:
  like: misbehaving-base
  devices: {"0000:00:06.0": {cuda: {WARP_SIZE: {do: crash}}}}
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: failed, nvml: ok}
    sources.*.errors.*.kind: [crashed]
    sources.cuda.errors.0.library: libcuda.so.1
    sources.cuda.errors.0.call: cuDeviceGetAttribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE)
    gpus.*.state: [lost, ready]
    findings.*.code: [gpu_lost, source_failed]
    sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: 65536

cuda-hangs-ignoring-sigterm:
  like: misbehaving-base
  cuda: {cuInit: {do: hang-hard}}
  args: [--timeout, "3"]
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: failed, nvml: ok}
    sources.*.errors.*.kind: [timeout]
    sources.cuda.errors.0.library: libcuda.so.1
    sources.cuda.errors.0.call: cuInit
    gpus.*.state: [driver_error, ready]
    findings.*.code: [driver_error, source_failed]

cuda-exits-with-status-0:
  like: misbehaving-base
  cuda: {cuInit: {do: exit}}
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: failed, nvml: ok}
    sources.*.errors.*.kind: [crashed]
    sources.cuda.errors.0.library: libcuda.so.1
    sources.cuda.errors.0.call: cuInit
    gpus.*.state: [driver_error, ready]
    findings.*.code: [driver_error, source_failed]

nvml-crashes-on-load:
  like: misbehaving-base
  nvml: {load: {do: crash}}
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: ok, nvml: failed}
    sources.*.errors.*.kind: [crashed]
    sources.nvml.errors.0.library: libnvidia-ml.so.1
    sources.nvml.errors.0.call: dlopen(libnvidia-ml.so.1)
    gpus.*.state: [driver_error, ready]
    findings.*.code: [driver_error, source_failed]

nvml-crashes-in-a-query:
  like: misbehaving-base
  devices: {"0000:00:06.0": {nvml: {VbiosVersion: {do: crash}}}}
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: ok, nvml: failed}
    sources.*.errors.*.kind: [crashed]
    sources.nvml.errors.0.library: libnvidia-ml.so.1
    sources.nvml.errors.0.call: nvmlDeviceGetVbiosVersion
    gpus.*.state: [lost, ready]
    findings.*.code: [gpu_lost, source_failed]
    gpus.0.serial: "1650000012345"

nvml-hangs-ignoring-sigterm:
  like: misbehaving-base
  nvml: {nvmlInit_v2: {do: hang-hard}}
  args: [--timeout, "3"]
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: ok, nvml: failed}
    sources.*.errors.*.kind: [timeout]
    sources.nvml.errors.0.library: libnvidia-ml.so.1
    sources.nvml.errors.0.call: nvmlInit_v2
    gpus.*.state: [driver_error, ready]
    findings.*.code: [driver_error, source_failed]

nvml-exits-with-status-0:
  like: misbehaving-base
  nvml: {nvmlInit_v2: {do: exit}}
  expect:
    complete: false
    sources.*.status: {pci: ok, opencl: ok, cuda: ok, nvml: failed}
    sources.*.errors.*.kind: [crashed]
    sources.nvml.errors.0.library: libnvidia-ml.so.1
    sources.nvml.errors.0.call: nvmlInit_v2
    gpus.*.state: [driver_error, ready]
    findings.*.code: [driver_error, source_failed]

crashes-at-exit:
  about: A crash after the last answer costs nothing.
  like: misbehaving-base
  cuda: {cuInit: {do: crash-at-exit}}
  nvml: {nvmlInit_v2: {do: crash-at-exit}}
  icds: {fake: {load: {do: crash-at-exit}}}
  expect: *whole

chatter:
  like: misbehaving-base
  cuda: {cuInit: {do: print}}
  nvml: {load: {do: print}}
  icds: {fake: {load: {do: print}}}
  expect: *whole

garbled-pipe:
  about: A driver writes to descriptors that are not its own. The worker runs on until it is stopped, in any call.
  like: misbehaving-base
  icds: {fake: {clGetPlatformIDs: {do: garble}}}
  expect:
    sources.opencl.status: partial
    sources.opencl.errors.0.message: ~garbled
    gpus.*.state: [ready]

icd-device-hangs:
  about: The device after the one that hangs is still asked.
  like: cpu-only
  devices:
    first: {card: opencl-gpu, opencl: {fake: {CL_DEVICE_NAME: A, CL_DEVICE_MAX_COMPUTE_UNITS: {do: hang}}}}
    second: {card: opencl-gpu, opencl: {fake: {CL_DEVICE_NAME: B}}}
  args: [--timeout, "4"]
  expect:
    sources.opencl.status: partial
    sources.opencl.errors.*.device: [A]
    gpus.*.state: [unknown, ready]
    gpus.*.compute.units: [4]

vendor-icd-crashes:
  about: The vendor's own ICD is one of the GPU's libraries.
  like: h100
  icds: {nvidia-opencl: {clGetPlatformIDs: {do: crash}}}
  expect: {gpus.*.state: [driver_error], findings.*.code: [driver_error, source_failed]}

hostile-strings:
  like: cpu-only
  devices:
    soc:
      card: opencl-gpu
      opencl:
        fake:
          CL_DEVICE_NAME: {hex: 41aeff0a1b5b324a2227c29be280ae5a}  # no NUL
          CL_DEVICE_VENDOR: {hex: 2041524d20006a756e6b}  # junk after it
          CL_DRIVER_VERSION: {hex: ""}
          CL_DEVICE_PROFILE: {hex: eda080}  # a surrogate
  expect:
    gpus.0.model: "A\uFFFD\uFFFD\n\e[2J\"'\x9b\u202eZ"
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_VENDOR: ARM
    sources.opencl.platforms.0.devices.0.attributes.CL_DRIVER_VERSION: ""
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_PROFILE: "\uFFFD\uFFFD\uFFFD"

wrong-sizes:
  like: cpu-only
  devices:
    soc:
      card: opencl-gpu
      opencl:
        fake:
          CL_DEVICE_MAX_WORK_ITEM_SIZES: {do: claim-huge}
          CL_DEVICE_SINGLE_FP_CONFIG: {hex: "06000000"}
          CL_DEVICE_ADDRESS_BITS: {hex: "4000000000000000"}
          CL_DEVICE_MAX_SAMPLERS: {hex: 10000000efbeadde}
          CL_DEVICE_MAX_CONSTANT_ARGS: {error: -5}
          CL_DEVICE_PARTITION_TYPE: {hex: ""}
  expect:
    complete: true
    sources.opencl.errors.*.call:
      - clGetDeviceInfo(CL_DEVICE_MAX_WORK_ITEM_SIZES)
      - clGetDeviceInfo(CL_DEVICE_MAX_SAMPLERS)
      - clGetDeviceInfo(CL_DEVICE_MAX_CONSTANT_ARGS)
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_MAX_WORK_ITEM_SIZES: null
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_MAX_SAMPLERS: null
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_SINGLE_FP_CONFIG:
      {raw: 6, flags: [CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST]}
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_ADDRESS_BITS: 64
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_PARTITION_TYPE: []

large-integers:
  like: cpu-only
  devices:
    soc:
      card: opencl-gpu
      opencl:
        fake:
          CL_DEVICE_GLOBAL_MEM_SIZE: 18446744073709551615
          CL_DEVICE_MAX_MEM_ALLOC_SIZE: 9007199254740993
          CL_DEVICE_LOCAL_MEM_SIZE: 5000000000000001
          CL_DEVICE_SINGLE_FP_CONFIG: 0x8000000000000001
          CL_DEVICE_LOCAL_MEM_TYPE: 77
  expect:
    summary.memory_bytes: 18446744073709551615
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_MAX_MEM_ALLOC_SIZE: 9007199254740993
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_LOCAL_MEM_SIZE: 5000000000000001
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_SINGLE_FP_CONFIG:
      {raw: 9223372036854775809, flags: [CL_FP_DENORM]}
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_LOCAL_MEM_TYPE: {raw: 77}

gates:
  about: A query outside the device's version and extensions is never made, and handles never appear.
  like: cpu-only
  devices:
    soc:
      card: opencl-gpu
      opencl:
        fake:
          CL_DEVICE_VERSION: OpenCL 1.1 old
          CL_DEVICE_EXTENSIONS: cl_khr_fp64 cl_khr_fp16_not cl_amd_copy_buffer_p2p
          CL_DEVICE_DOUBLE_FP_CONFIG: 1
          CL_DEVICE_HALF_FP_CONFIG: {do: crash}
          CL_DEVICE_LINKER_AVAILABLE: {do: crash}
          CL_DEVICE_WARP_SIZE_NV: {do: crash}
          CL_DEVICE_NUM_P2P_DEVICES_AMD: 1
          CL_DEVICE_P2P_DEVICES_AMD: {do: crash, value: [0x7f0012345678]}
  expect:
    complete: true
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_DOUBLE_FP_CONFIG.raw: 1
    sources.opencl.platforms.0.devices.0.attributes.CL_DEVICE_NUM_P2P_DEVICES_AMD: 1

icd-names-missing-library:
  about: A leftover file, even NVIDIA's, does not drain the node.
  like: h100
  icds: {nvidia-opencl: false, fake: {}}
  icd_files: {nvidia.icd: "/nowhere/libnvidia-opencl.so.1\n", empty.icd: "", other.icd: libm.so.6, notes.txt: x}
  args: [--strict]
  expect:
    gpus.*.state: [ready]
    sources.opencl.status: partial
    sources.opencl.errors.0.message: ~names no library
    sources.opencl.errors.1.message: ~nvidia.icd names /nowhere/libnvidia-opencl.so.1
    sources.opencl.errors.2.message: ~not an OpenCL driver
    sources.opencl.platforms.*.library: [libfake.so.1]
    findings.*.severity: [warning, warning, warning]

icd-named-many-ways:
  like: misbehaving-base
  icd_files:
    fake.icd: "\uFEFFlibfake.so.1  \r\n"
    again.icd: libfake.so.1
    by-path.icd: "{folder}/lib/../lib/libfake.so.1\n"
  env: {OCL_ICD_FILENAMES: "libfake.so.1::libnvidia-opencl.so.1"}
  expect: {<<: *whole, sources.opencl.platforms.#: 2}

icd-folder-on-a-dead-server:
  like: h100
  env: {FAKE_DEAD: "{folder}/icd"}
  args: [--strict, --timeout, "4"]
  expect:
    gpus.*.seen_by: [[pci, cuda, nvml]]
    gpus.*.state: [ready]
    sources.opencl.status: failed
    sources.opencl.errors.*.kind: [timeout]
    findings.*.severity: [warning]

icd-library-on-a-dead-server:
  like: h100
  icd_files: {one.icd: /dead/libone.so, two.icd: /dead/libtwo.so}
  env: {FAKE_DEAD: /dead}
  args: [--strict, --timeout, "4"]
  expect:
    gpus.*.seen_by: [[pci, opencl, cuda, nvml]]
    sources.opencl.errors.*.kind: [timeout, timeout]

tmpdir-on-a-dead-server:
  like: h100
  env: {FAKE_DEAD: /dead, TMPDIR: /dead/job}
  expect: {complete: true, gpus.*.seen_by: [[pci, opencl, cuda, nvml]]}

icd-only-in-filenames:
  like: h100
  env: {OCL_ICD_VENDORS: /nowhere, OCL_ICD_FILENAMES: libnvidia-opencl.so.1}
  expect: {sources.opencl.status: ok, gpus.0.seen_by: [pci, opencl, cuda, nvml]}

icd-chosen-by-file:
  like: misbehaving-base
  env: {OCL_ICD_VENDORS: "{folder}/icd/fake.icd"}
  expect: {sources.opencl.platforms.*.library: [libfake.so.1]}

libraries-without-hardware:
  about: One image for all nodes. A platform with no device, cuInit 100 and NVML 9 are no errors.
  like: cpu-only
  icds: {fake: {}, nvidia-opencl: {clGetPlatformIDs: {error: -1001}}}
  cuda: {cuInit: {error: 100}}
  nvml: {nvmlInit_v2: {error: 9}}
  expect:
    complete: true
    findings: []
    sources.*.status: {pci: ok, opencl: ok}
    sources.*.errors.*: []
    sources.opencl.platforms.*.devices: [[]]

no-loader:
  like: h100
  env: {FAKE_MISSING: libOpenCL.so.1}
  expect: {complete: true, sources.opencl: {status: absent, errors: [], platforms: []}}

old-cuda-driver:
  like: cpu-only
  cuda_version: 8000
  cuda: {lacks: [cuDeviceGetUuid_v2, cuDeviceGetUuid, cuDeviceGetPCIBusId]}
  devices: {"0000:01:00.0": {card: gtx-965m}}
  expect:
    sources.cuda.status: ok
    sources.cuda.errors: []
    sources.cuda.devices.0.attributes.uuid: null
    sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY: true
    sources.cuda.devices.0.attributes.CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH: null
    gpus.*.seen_by: [[pci, cuda]]
    gpus.0.model: GeForce GTX 965M
    gpus.0.architecture: Maxwell
    gpus.0.driver.cuda_version: "8.0"

old-nvml:
  like: h100
  nvml: {lacks: [nvmlDeviceGetModuleId, nvmlDeviceGetGpuFabricInfoV, nvmlDeviceGetPlatformInfo, nvmlDeviceGetPdi]}
  devices: {"0000:00:06.0": {nvml: {GpuFabricInfo: {pack: 16sIIB3x, values: [abcdefghijklmnop, 0, 5, 3]}}}}
  expect:
    complete: true
    sources.nvml.errors: []
    gpus.0.module_id: null
    gpus.0.fabric: {state: completed, status: 0, clique_id: 5, cluster_uuid: 61626364-6566-6768-696a-6b6c6d6e6f70}

one-attribute-denied:
  about: A single attribute does not lower the status.
  like: h100
  devices: {"0000:00:06.0": {nvml: {Serial: {error: 4}, EccMode: {error: 999}}}}
  expect:
    complete: true
    findings: []
    gpus.0.serial: null
    sources.nvml.errors.*.kind: [denied, error]
    sources.nvml.errors.*.gpu_id: ["0000:00:06.0", "0000:00:06.0"]

device-types:
  like: cpu-only
  devices:
    gpu: {card: opencl-gpu}
    cpu: {card: opencl-gpu, opencl: {fake: {CL_DEVICE_TYPE: 2, CL_DEVICE_NAME: A CPU}}}
    custom: {card: opencl-gpu, opencl: {fake: {CL_DEVICE_TYPE: 16, CL_DEVICE_NAME: Custom}}}
    soft: {card: opencl-gpu, opencl: {fake: {CL_DEVICE_NAME: llvmpipe (LLVM 15)}}}
  expect:
    gpus.*.model: [Mali-G610]
    sources.opencl.platforms.0.devices.*.attributes.CL_DEVICE_NAME: [Mali-G610, A CPU, Custom, llvmpipe (LLVM 15)]
    sources.opencl.platforms.0.devices.*.gpu_id: [opencl-0]

device-types-filtered:
  like: device-types
  args: [--device-type, "cpu,custom"]
  expect:
    complete: false
    sources.opencl.platforms.0.devices.*.attributes.CL_DEVICE_NAME: [A CPU, Custom]

forks-fail:
  about: gpuinv's own trouble is no verdict on the GPU.
  like: h100
  env: {FAKE_FORK_LIMIT: "0"}
  args: [--node-id, n1, --strict]
  exit: 4
  expect:
    complete: false
    host.id: n1
    sources.*.status: {others: failed}
    sources.pci.errors.0.message: ~no worker could be started
