/* What gpuinv fleet says about the nodes that it has picked. docs/reference.md describes the results. */
#ifndef GPUINV_FLEET_ROLL_UP_H
#define GPUINV_FLEET_ROLL_UP_H

#include "base/sink.h"
#include "fleet/fleet.h"

struct roll_up_settings {
    time_t now;
    int64_t stale;                /* the age in milliseconds beyond which a document is stale */
    const struct names *expected; /* the nodes that should report; empty if not known */
    const struct names *asked;    /* the only nodes whose documents were read; empty for all */
};

/* The caller owns the result, which points into the fleet. */
cJSON *roll_up_make(struct fleet *fleet, const struct roll_up_settings *settings);
bool roll_up_is_stale(const struct roll_up_settings *settings, const struct fleet_node *node);
bool roll_up_is_usable(const struct roll_up_settings *settings, const struct fleet_node *node,
                       const struct fleet_gpu *gpu);
/* The same as text for people. */
void roll_up_print(const cJSON *roll_up, struct buffer *out);
void roll_up_print_groups(const cJSON *roll_up, const struct selectors *paths, struct buffer *out);

/* Start with the fleet and zeros. */
struct match_cursor {
    const struct fleet *fleet;
    size_t node;
    size_t gpu;
};

/* The next GPU that the fleet's search has found, which the caller owns; NULL after the last. */
cJSON *roll_up_next_match(void *context);
/* All of them as text for people. The context is the fleet. */
sink_producer roll_up_print_matches;

#endif
