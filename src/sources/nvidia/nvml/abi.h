/* The part of NVML that gpuinv uses, declared here because nvml.h comes only under NVIDIA's licence. */
#ifndef GPUINV_SOURCES_NVIDIA_NVML_ABI_H
#define GPUINV_SOURCES_NVIDIA_NVML_ABI_H

#include <stddef.h>
#include <stdint.h>

#define NVML_LIBRARY "libnvidia-ml.so.1"

/* NVML_ERROR_<name> in nvml.h, its code, and what it means here. */
#define NVML_ERRORS(X)                                                                                       \
    X(UNINITIALIZED, 1, "the library has not started")                                                       \
    X(INVALID_ARGUMENT, 2, "the driver does not know this query")                                            \
    X(NOT_SUPPORTED, 3, "not supported")                                                                     \
    X(NO_PERMISSION, 4, "not permitted")                                                                     \
    X(NOT_FOUND, 6, "not found")                                                                             \
    X(INSUFFICIENT_SIZE, 7, "the answer is too long")                                                        \
    X(INSUFFICIENT_POWER, 8, "a power cable is not attached")                                                \
    X(DRIVER_NOT_LOADED, 9, "the kernel driver is not loaded, or its device files are missing")              \
    X(TIMEOUT, 10, "the GPU did not answer in time")                                                         \
    X(IRQ_ISSUE, 11, "the GPU's interrupts do not arrive")                                                   \
    X(LIBRARY_NOT_FOUND, 12, "a library is missing")                                                         \
    X(FUNCTION_NOT_FOUND, 13, "the library lacks this call")                                                 \
    X(CORRUPTED_INFOROM, 14, "the InfoROM is corrupt")                                                       \
    X(GPU_IS_LOST, 15, "the GPU has fallen off the bus")                                                     \
    X(RESET_REQUIRED, 16, "the GPU needs a reset")                                                           \
    X(OPERATING_SYSTEM, 17, "the operating system blocks access to the GPU")                                 \
    X(LIB_RM_VERSION_MISMATCH, 18, "the library and the kernel driver differ in version")                    \
    X(MEMORY, 20, "out of memory")                                                                           \
    X(VGPU_ECC_NOT_SUPPORTED, 22, "this virtual GPU has no ECC")                                             \
    X(ARGUMENT_VERSION_MISMATCH, 25, "the driver does not know this version of the query")                   \
    X(DEPRECATED, 26, "the driver no longer has this query")                                                 \
    X(NOT_READY, 27, "the system is not ready")                                                              \
    X(GPU_NOT_FOUND, 28, "the driver does not find the GPU")                                                 \
    X(INVALID_STATE, 29, "the GPU is in no state to answer")                                                 \
    X(RESET_TYPE_NOT_SUPPORTED, 30, "that kind of reset is not supported")                                   \
    X(UNKNOWN, 999, "unknown error")

/* NVML_<name> in nvml.h, and its value. */
#define NVML_CONSTANTS(X)                                                                                    \
    X(SUCCESS, 0)                                                                                            \
    X(CLOCK_GRAPHICS, 0)                                                                                     \
    X(CLOCK_SM, 1)                                                                                           \
    X(CLOCK_MEM, 2)                                                                                          \
    X(CLOCK_VIDEO, 3)                                                                                        \
    X(INFOROM_OEM, 0)                                                                                        \
    X(INFOROM_ECC, 1)                                                                                        \
    X(INFOROM_POWER, 2)                                                                                      \
    X(MEMORY_ERROR_TYPE_UNCORRECTED, 1)                                                                      \
    X(VOLATILE_ECC, 0)                                                                                       \
    X(AGGREGATE_ECC, 1)                                                                                      \
    X(PAGE_RETIREMENT_CAUSE_MULTIPLE_SINGLE_BIT_ECC_ERRORS, 0)                                               \
    X(PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR, 1)                                                         \
    X(GPU_VIRTUALIZATION_MODE_VGPU, 2)                                                                       \
    X(GPU_FABRIC_STATE_NOT_STARTED, 1)                                                                       \
    X(GPU_FABRIC_STATE_IN_PROGRESS, 2)                                                                       \
    X(GPU_FABRIC_STATE_COMPLETED, 3)                                                                         \
    X(GPU_FABRIC_HEALTH_SUMMARY_UNHEALTHY, 2)                                                                \
    X(GPU_FABRIC_HEALTH_SUMMARY_LIMITED_CAPACITY, 3)                                                         \
    X(GPU_RECOVERY_ACTION_GPU_RESET, 1)                                                                      \
    X(GPU_RECOVERY_ACTION_DRAIN_AND_RESET, 4)                                                                \
    X(FI_DEV_REMAPPED_COR, 142)                                                                              \
    X(FI_DEV_REMAPPED_UNC, 143)                                                                              \
    X(FI_DEV_REMAPPED_PENDING, 144)                                                                          \
    X(FI_DEV_REMAPPED_FAILURE, 145)                                                                          \
    X(FI_DEV_NVLINK_GET_STATE, 165)                                                                          \
    X(FI_DEV_RESET_STATUS, 226)                                                                              \
    X(FI_DEV_DRAIN_AND_RESET_STATUS, 227)                                                                    \
    X(FI_DEV_GET_GPU_RECOVERY_ACTION, 230)                                                                   \
    X(NVLINK_STATE_SLEEP, 2)                                                                                 \
    X(MEMORY_ERROR_TYPE_CORRECTED, 0)                                                                        \
    X(VALUE_TYPE_UNSIGNED_INT, 1)                                                                            \
    X(PSTATE_2, 2)                                                                                           \
    X(CC_SYSTEM_MULTIGPU_PROTECTED_PCIE, 1)

#define NVML_DECLARE_ERROR(name, code, meaning) NV_##name = (code),
#define NVML_DECLARE_CONSTANT(name, value) NV_##name = (value),
enum {
    NVML_ERRORS(NVML_DECLARE_ERROR) NVML_CONSTANTS(NVML_DECLARE_CONSTANT)
};

/* Bits of the clock event reasons. */
enum {
    NV_REASON_IDLE = 0x1,
    NV_REASON_HARDWARE_THERMAL = 0x40,
    NV_REASON_POWER_BRAKE = 0x80,
};

/* The first member of a versioned struct. */
#define NV_STRUCT_VERSION(type, number) ((uint32_t)sizeof(type) | (uint32_t)(number) << 24)

struct nvml_pci {
    char legacy_bus_id[16];
    uint32_t domain;
    uint32_t bus;
    uint32_t device;
    uint32_t device_id; /* with the vendor's id in its lower half */
    uint32_t subsystem_id;
    char bus_id[32];
};

/* Also the layout of BAR1 memory. */
struct nvml_memory {
    uint64_t total;
    uint64_t free;
    uint64_t used;
};

struct nvml_memory_v2 {
    uint32_t version;
    uint64_t total;
    uint64_t reserved;
    uint64_t free;
    uint64_t used;
};

/* Version 3. Version 2 ends before the summary, and version 1 is the same from cluster_uuid to state. */
struct nvml_fabric {
    uint32_t version;
    uint8_t cluster_uuid[16];
    uint32_t status;
    uint32_t clique_id;
    uint8_t state;
    uint32_t health_mask;
    uint8_t health_summary;
};

#define NV_FABRIC_VERSION_2 ((uint32_t)offsetof(struct nvml_fabric, health_summary) | 2U << 24)

/* Version 2. */
struct nvml_platform {
    uint32_t version;
    uint8_t ib_guid[16];
    char chassis_serial[16];
    uint8_t slot;
    uint8_t tray;
    uint8_t host_id;
    uint8_t peer_type;
    uint8_t module_id;
};

struct nvml_pdi {
    uint32_t version;
    uint64_t value;
};

struct nvml_instance {
    uint32_t multiprocessors;
    uint32_t shared_engines[5];
    uint32_t gpu_slices;
    uint32_t compute_slices;
    uint64_t memory_mib;
};

struct nvml_sram {
    uint32_t version;
    uint64_t counts[11];
    uint32_t threshold_exceeded;
};

struct nvml_repair {
    uint32_t version;
    uint32_t channel_pending;
    uint32_t tpc_pending;
};

struct nvml_field {
    uint32_t id;
    uint32_t scope;
    int64_t times[2];
    uint32_t type;
    uint32_t code;
    union {
        uint32_t word;
        uint64_t wide;
    } value;
};

struct nvml_feature {
    uint32_t code;
    uint32_t is_licensed;
    char texts[2][128];
    uint32_t is_enabled;
    uint32_t expiry[4];
};

struct nvml_licences {
    int32_t is_supported;
    uint32_t count;
    struct nvml_feature features[3];
};

struct nvml_confidential_settings {
    uint32_t version;
    uint32_t state[3];
    uint32_t multi_gpu_mode;
};

struct nvml_confidential {
    uint32_t environment;
    uint32_t feature;
    uint32_t developer_tools;
};

#endif
