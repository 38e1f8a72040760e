/* Passing over JSON that is much like what the thread has seen before, as the nodes of a fleet are. Comparing
 * text is many times faster than parsing it. What is remembered never changes a result. */
#ifndef GPUINV_BASE_JSON_PATTERNS_H
#define GPUINV_BASE_JSON_PATTERNS_H

#include <stddef.h>

/* As json_skip_value, but faster if the value differs from an earlier one only in its scalars. */
const char *json_patterns_skip(const char *at, const char *end, size_t most_depth, size_t *line);

#endif
