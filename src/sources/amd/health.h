/* What amdgpu knows of a card's memory and links. Each function takes the card's folder, and returns NULL
 * where the kernel gives no value, with errno set if a file is why. */
#ifndef GPUINV_SOURCES_AMD_HEALTH_H
#define GPUINV_SOURCES_AMD_HEALTH_H

#include "base/shape.h"

struct ras_keys {
    char retired, pending, failed, block, uncorrectable, correctable, deferred;
};
#define RAS(path) KEY_PATH(ras_keys, path)

extern const struct shape bad_pages_shape, ras_counts_shape;

cJSON *amdgpu_read_bad_pages(int folder);
/* Fails with EBUSY while the driver cannot count. */
cJSON *amdgpu_read_ras_counts(int folder);
/* These two are in gpu_metrics, in its formats 1.4 to 1.8. */
cJSON *amdgpu_read_replays(int folder);
cJSON *amdgpu_read_links_down(int folder);

#endif
