/* NVML's getters as tables. Each row names a call, how to make it, and where its result holds the value. */
#ifndef GPUINV_SOURCES_NVIDIA_NVML_TABLE_H
#define GPUINV_SOURCES_NVIDIA_NVML_TABLE_H

#include "probe/values.h"

/* The arguments of a getter. Those of the system lack the device. */
enum nvml_signature {
    CALL_OUT,           /* (device, &out) */
    CALL_TEXT,          /* (device, text, room) */
    CALL_ARGUMENT_OUT,  /* (device, argument, &out) */
    CALL_ARGUMENT_TEXT, /* (device, argument, text, room) */
    CALL_TWO_OUT,       /* (device, &word, &word) */
    CALL_UNCORRECTED,   /* (device, uncorrected, argument, &count) */
    CALL_CORRECTED,     /* (device, corrected, argument, &count) */
    CALL_RETIRED,       /* (device, argument, &count, addresses) */
    CALL_SYSTEM_OUT,
    CALL_SYSTEM_TEXT,
    /* These take more than one call, or more than a glance at the result; see composite.c. */
    CALL_FABRIC,
    CALL_CLOCK_REASONS,
    CALL_RECOVERY_ACTION,
    CALL_LICENCE,
    CALL_REMAPPED_ROWS,
    CALL_LINK_STATE,
    CALL_COUNTERS, /* one call for a run of rows, which must not be the last of their table */

    CALL_INSTANCES, /* many calls, for an array */
    CALL_LINKS,
};

enum nvml_form {
    AS_TEXT,
    AS_NUMBER,
    AS_BOOLEAN,
    AS_ENUM,
    AS_FLAGS,
    AS_HEX,
    AS_UUID,
    AS_ADDRESS,
    AS_CUDA_VERSION,
    AS_CAPABILITY,
    AS_COUNTER,
    AS_ARRAY,
};

/* The result of CALL_REMAPPED_ROWS. */
struct nvml_rows {
    uint32_t words[4];
    uint8_t is_known[4];
};

/* The result of CALL_COUNTERS: those that the GPU has. */
struct nvml_counters {
    struct {
        uint32_t id;
        uint64_t value;
    } items[24];
    size_t count;
};

struct nvml_getter {
    struct field field;
    const char *symbol;
    enum nvml_signature signature;
    unsigned argument;
    uint32_t field_id;
    uint32_t version; /* for the first member of a versioned struct, or 0 */
    enum nvml_form form;
    size_t offset;
    size_t size;
    size_t needs; /* when not 0: the offset of a byte that is 0 where the value means nothing */
    const struct symbol *symbols;
};

#define ATTRIBUTE ATTRIBUTE_KEY
struct nvml_system_keys {
#include "sources/nvidia/nvml/system.def"
};
struct nvml_keys {
#include "sources/nvidia/nvml/device.def"
};
struct nvml_instance_keys {
#include "sources/nvidia/nvml/instance.def"
};
struct nvml_link_keys {
#include "sources/nvidia/nvml/link.def"
};
struct procfs_keys {
#include "sources/nvidia/nvml/procfs.def"
};
#undef ATTRIBUTE

#define NVML_SYSTEM(path) KEY_PATH(nvml_system_keys, path)
#define NVML(path) KEY_PATH(nvml_keys, path)
#define NVML_INSTANCE(path) KEY_PATH(nvml_instance_keys, path)
#define NVML_LINK(path) KEY_PATH(nvml_link_keys, path)
#define PROCFS(path) KEY_PATH(procfs_keys, path)

extern const struct shape nvml_system_table, nvml_device_table, nvml_instance_table, nvml_link_table;

#endif
