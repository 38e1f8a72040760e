/* Which of the values that the nodes of one kind have a drafted rule allows. A node can pass every check and
 * still lack a GPU, a cable or a setting, so a few such nodes must not loosen the rule for all. */
#ifndef GPUINV_BASELINE_DRAFT_VOTE_H
#define GPUINV_BASELINE_DRAFT_VOTE_H

#include "baseline/draft/pins.h"

/* Nodes with the same server product and the same GPU chips. */
struct node_kind {
    struct draft_node **nodes;
    size_t count;
};

/* Each is an object from a value to the count of its nodes, in rising order. */
struct vote {
    cJSON *spread;
    cJSON *allowed; /* empty only if the spread is */
};

/* There is a set of values for each node, or NULL. Marks the nodes that have a value which is not allowed. */
struct vote vote_hold(struct node_kind kind, cJSON *const *sets, enum pin_form form);
void vote_free(struct vote *vote);
/* The minimum that a rule of the form PIN_ROUGH_MINIMUM asks for, in GiB. */
uint64_t vote_least_size(const cJSON *spread);

#endif
