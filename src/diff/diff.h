/* What changed between two documents. docs/reference.md describes the result. */
#ifndef GPUINV_DIFF_DIFF_H
#define GPUINV_DIFF_DIFF_H

#include "base/json/json.h"

/* Both must be valid documents, brief or whole. The caller owns the result. */
cJSON *diff_make(const cJSON *old, const cJSON *new);
/* The result as text for people. */
void diff_print(const cJSON *diff, struct buffer *out);

/* Its lines, each as its text and the facts that this tells, which are equal for nodes that changed alike.
 * The caller owns them. */
cJSON *diff_list_lines(const cJSON *diff, bool with_caveats);

#endif
