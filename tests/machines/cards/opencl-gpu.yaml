# The least that an OpenCL GPU says, with no PCI function behind it.
opencl:
  fake:
    CL_DEVICE_TYPE: 4
    CL_DEVICE_VENDOR_ID: 0x13b5
    CL_DEVICE_VENDOR: ARM
    CL_DEVICE_NAME: Mali-G610
    CL_DEVICE_VERSION: OpenCL 3.0
    CL_DEVICE_EXTENSIONS: cl_khr_icd
    CL_DEVICE_MAX_COMPUTE_UNITS: 4
    CL_DEVICE_GLOBAL_MEM_SIZE: 8589934592
