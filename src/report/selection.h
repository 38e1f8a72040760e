/* Some nodes, as the page counts, lists and copies them. Start with {0}. */
#ifndef GPUINV_REPORT_SELECTION_H
#define GPUINV_REPORT_SELECTION_H

#include "fleet/fleet.h"
#include "fleet/tally.h"

struct selection {
    size_t *places; /* in the fleet's nodes */
    size_t count;
    const cJSON *absent; /* the names of nodes without a document, or NULL */
};

struct selection selection_of(struct group group);
void selection_add(struct selection *selection, const struct fleet_node *node);
/* Adds every picked server of each id. The items are ids, or have a node_id. */
void selection_add_ids(struct selection *selection, const struct fleet *fleet, const cJSON *items);
void selection_join(struct selection *selection, const struct selection *other);
/* As page/fleet.js describes it. The caller owns the result, and the selection is freed. */
cJSON *selection_end(struct selection *selection, const struct fleet *fleet);

#endif
