/* The shape of "sources", which follows from the sources' descriptors. */
#ifndef GPUINV_DOCUMENT_SOURCE_SHAPES_H
#define GPUINV_DOCUMENT_SOURCE_SHAPES_H

#include "base/shape.h"

/* What the result points to lasts for ever. */
struct shape source_shapes_build(void);
/* An entry of "sources", a platform in one, and a device in either. Their shapes follow from the walkers. */
struct source_keys {
    char status, errors, attributes;
};
struct group_keys {
    char library, attributes, devices;
};
struct device_keys {
    char gpu_id, attributes;
};
#define SOURCE(path) KEY_PATH(source_keys, path)
#define GROUP(path) KEY_PATH(group_keys, path)
#define DEVICE(path) KEY_PATH(device_keys, path)

#endif
