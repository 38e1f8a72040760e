/* The getters that take more than one call into NVML, or more than a glance at its result. */
#ifndef GPUINV_SOURCES_NVIDIA_NVML_COMPOSITE_H
#define GPUINV_SOURCES_NVIDIA_NVML_COMPOSITE_H

#include "probe/emit.h"
#include "sources/nvidia/nvml/table.h"

struct nvml_query {
    struct emitter *emitter;
    void *library;
    const struct nvml_getter *getter;
    void *device;
    unsigned argument;
};

/* Returns NVML's code. out is zeroed but for the getter's version, and is aligned for any of NVML's structs.
 */
int nvml_ask_composite(const struct nvml_query *query, void *out);

/* Whether the code says only that the card or the library does not have what was asked for. */
bool nvml_is_unsupported(int code);

#endif
