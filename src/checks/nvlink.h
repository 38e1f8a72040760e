/* What the checks of the fabric need to know of a GPU's NVLinks. */
#ifndef GPUINV_CHECKS_NVLINK_H
#define GPUINV_CHECKS_NVLINK_H

#include "checks/check.h"

/* Whether the GPU is known to be in a mode that uses NVLinks, if it has any. */
bool nvlinks_are_wanted(const struct subject *subject, const cJSON *gpu);
/* Whether a GPU has fewer NVLinks than it should, but only because its fabric is still coming up. */
bool nvlinks_are_starting(const struct subject *subject);

#endif
