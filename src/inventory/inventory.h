/* Taking this node's inventory. */
#ifndef GPUINV_INVENTORY_INVENTORY_H
#define GPUINV_INVENTORY_INVENTORY_H

#include "baseline/policy.h"
#include "document/document.h"
#include "past/memory_file.h"
#include "probe/collect.h"

#include <time.h>

#define NO_EXPECTATION (-1)

struct inventory_options {
    struct collect_options collect;
    const char *node_id;   /* NULL for the host name */
    cJSON *labels;         /* an object of strings */
    int64_t expected_gpus; /* or NO_EXPECTATION */
    struct policy policy;
    struct memory_place memory;
    bool has_memory; /* without, the document gets no past */
};

/* Always a valid document, which the caller owns.   */
cJSON *inventory_take(const struct inventory_options *options);

/* The same from answers that are already there. It uses up their attributes. */
cJSON *inventory_describe(const struct inventory_options *options, const struct collection *collection,
                          time_t began);

#endif
