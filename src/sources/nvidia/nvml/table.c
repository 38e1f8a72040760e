/* What gpuinv asks NVML: inventory, not monitoring. The InfoROM checksum is left out because it alone takes
 * three times as long as all of these. */
#include "sources/nvidia/nvml/table.h"
#include "sources/nvidia/nvml/abi.h"

#include <stddef.h>

/* clang-format off */
/* A value that came after CUDA 13.2, whose headers the others are checked against. */
#define LATER(value, name) {value, name}

static const struct symbol architectures[] = {
    {2, "NVML_DEVICE_ARCH_KEPLER"}, {3, "NVML_DEVICE_ARCH_MAXWELL"}, {4, "NVML_DEVICE_ARCH_PASCAL"},
    {5, "NVML_DEVICE_ARCH_VOLTA"}, {6, "NVML_DEVICE_ARCH_TURING"}, {7, "NVML_DEVICE_ARCH_AMPERE"},
    {8, "NVML_DEVICE_ARCH_ADA"}, {9, "NVML_DEVICE_ARCH_HOPPER"}, {10, "NVML_DEVICE_ARCH_BLACKWELL"}, LATER(13, "NVML_DEVICE_ARCH_RUBIN"), {0},
};
static const struct symbol brands[] = {
    {0, "NVML_BRAND_UNKNOWN"}, {1, "NVML_BRAND_QUADRO"}, {2, "NVML_BRAND_TESLA"}, {3, "NVML_BRAND_NVS"},
    {4, "NVML_BRAND_GRID"}, {5, "NVML_BRAND_GEFORCE"}, {6, "NVML_BRAND_TITAN"}, {7, "NVML_BRAND_NVIDIA_VAPPS"},
    {8, "NVML_BRAND_NVIDIA_VPC"}, {9, "NVML_BRAND_NVIDIA_VCS"}, {10, "NVML_BRAND_NVIDIA_VWS"},
    {11, "NVML_BRAND_NVIDIA_CLOUD_GAMING"}, {12, "NVML_BRAND_QUADRO_RTX"}, {13, "NVML_BRAND_NVIDIA_RTX"},
    {14, "NVML_BRAND_NVIDIA"}, {15, "NVML_BRAND_GEFORCE_RTX"}, {16, "NVML_BRAND_TITAN_RTX"}, {0},
};
static const struct symbol compute_modes[] = {
    {0, "NVML_COMPUTEMODE_DEFAULT"}, {1, "NVML_COMPUTEMODE_EXCLUSIVE_THREAD"}, {2, "NVML_COMPUTEMODE_PROHIBITED"},
    {3, "NVML_COMPUTEMODE_EXCLUSIVE_PROCESS"}, {0},
};
static const struct symbol virtualization_modes[] = {
    {0, "NVML_GPU_VIRTUALIZATION_MODE_NONE"}, {1, "NVML_GPU_VIRTUALIZATION_MODE_PASSTHROUGH"},
    {2, "NVML_GPU_VIRTUALIZATION_MODE_VGPU"}, {3, "NVML_GPU_VIRTUALIZATION_MODE_HOST_VGPU"},
    {4, "NVML_GPU_VIRTUALIZATION_MODE_HOST_VSGA"}, {0},
};
static const struct symbol fabric_states[] = {
    {1, "NVML_GPU_FABRIC_STATE_NOT_STARTED"}, {2, "NVML_GPU_FABRIC_STATE_IN_PROGRESS"},
    {3, "NVML_GPU_FABRIC_STATE_COMPLETED"}, {0},
};
static const struct symbol recovery_actions[] = {
    {0, "NVML_GPU_RECOVERY_ACTION_NONE"}, {1, "NVML_GPU_RECOVERY_ACTION_GPU_RESET"},
    {2, "NVML_GPU_RECOVERY_ACTION_NODE_REBOOT"}, {3, "NVML_GPU_RECOVERY_ACTION_DRAIN_P2P"},
    {4, "NVML_GPU_RECOVERY_ACTION_DRAIN_AND_RESET"}, LATER(5, "NVML_GPU_RECOVERY_ACTION_RECOVER_IMEX_DOMAIN"),
    LATER(6, "NVML_GPU_RECOVERY_ACTION_BUS_RESET"), LATER(7, "NVML_GPU_RECOVERY_ACTION_SYSTEM_REBOOT"), {0},
};
static const struct symbol clock_reasons[] = {
    {1, "nvmlClocksEventReasonGpuIdle"}, {2, "nvmlClocksEventReasonApplicationsClocksSetting"},
    {4, "nvmlClocksEventReasonSwPowerCap"}, {8, "nvmlClocksThrottleReasonHwSlowdown"},
    {16, "nvmlClocksEventReasonSyncBoost"}, {32, "nvmlClocksEventReasonSwThermalSlowdown"},
    {64, "nvmlClocksThrottleReasonHwThermalSlowdown"}, {128, "nvmlClocksThrottleReasonHwPowerBrakeSlowdown"},
    {256, "nvmlClocksEventReasonDisplayClockSetting"}, {0},
};
static const struct symbol peer_types[] = {
    {0, "NVML_NVLINK_DEVICE_TYPE_GPU"}, {1, "NVML_NVLINK_DEVICE_TYPE_IBMNPU"}, {2, "NVML_NVLINK_DEVICE_TYPE_SWITCH"},
    {255, "NVML_NVLINK_DEVICE_TYPE_UNKNOWN"}, {0},
};

#define DEVICE(name, how) .symbol = "nvmlDeviceGet" name, .signature = (how)
#define DEVICE_WITH(name, how, value) DEVICE(name, how), .argument = (value)
#define SYSTEM(name, how) .symbol = "nvmlSystemGet" name, .signature = (how)
#define AS(shape, native, how, bytes) ROW_TYPE(shape, native), .form = (how), .size = (bytes)
#define TEXT_OF(bytes) AS(&shape_string, "char[]", AS_TEXT, bytes)
#define TEXT TEXT_OF(256)
#define BYTE AS(&shape_integer, "unsigned char", AS_NUMBER, 1)
#define UINT AS(&shape_integer, "unsigned int", AS_NUMBER, 4)
#define ULONG AS(&shape_integer, "unsigned long long", AS_NUMBER, 8)
#define BOOL AS(&shape_boolean, "unsigned int", AS_BOOLEAN, 4)
#define ENUM(native, bytes, names) AS(&shape_enum, native, AS_ENUM, bytes), .symbols = (names)
#define HEX(native, bytes) AS(&shape_string, native, AS_HEX, bytes)
#define ADDRESS AS(&shape_string, "nvmlPciInfo_t", AS_ADDRESS, 32), AT(nvml_pci, bus_id)
#define AT(type, member) .offset = offsetof(struct type, member)
#define WORD(index) .offset = (sizeof(uint32_t) * (index))
#define PCI_INFO DEVICE("PciInfo_v3", CALL_OUT)
#define FABRIC(member) DEVICE("GpuFabricInfoV", CALL_FABRIC), .version = NV_STRUCT_VERSION(struct nvml_fabric, 3), AT(nvml_fabric, member), .needs = offsetof(struct nvml_fabric, state)
#define ROWS(index) DEVICE("RemappedRows", CALL_REMAPPED_ROWS), WORD(index), .needs = offsetof(struct nvml_rows, is_known[index])
#define COUNTER(name, id) DEVICE("FieldValues", CALL_COUNTERS), .field_id = (id), AS(&shape_integer, "NVML_FI_DEV_" #name, AS_COUNTER, 8), VOLATILE
#define SPARES(index) DEVICE("RowRemapperHistogram", CALL_OUT), UINT, WORD(index), VOLATILE
#define REPAIR(member) DEVICE("RepairStatus", CALL_OUT), .version = NV_STRUCT_VERSION(struct nvml_repair, 1), AT(nvml_repair, member)
#define CHASSIS(member) DEVICE("PlatformInfo", CALL_OUT), .version = NV_STRUCT_VERSION(struct nvml_platform, 2), AT(nvml_platform, member), .needs = offsetof(struct nvml_platform, chassis_serial)

#define ATTRIBUTE ATTRIBUTE_ROW

static const struct nvml_getter system_getters[] = {
#include "sources/nvidia/nvml/system.def"
};

static const struct nvml_getter instance_getters[] = {
#include "sources/nvidia/nvml/instance.def"
};

static const struct nvml_getter link_getters[] = {
#include "sources/nvidia/nvml/link.def"
};

const struct shape nvml_instance_table = OBJECT_OF(instance_getters);
const struct shape nvml_link_table = OBJECT_OF(link_getters);
static const struct shape instances = ARRAY_OF(&nvml_instance_table);
static const struct shape links = ARRAY_OF(&nvml_link_table);

static const struct nvml_getter device_getters[] = {
#include "sources/nvidia/nvml/device.def"
};
/* clang-format on */

const struct shape nvml_system_table = OBJECT_OF(system_getters);
const struct shape nvml_device_table = OBJECT_OF(device_getters);
