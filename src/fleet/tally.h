/* Grouping a fleet's nodes and GPUs by a few keys. Start with {0}, add marks, and walk the groups:
 *
 *     for (struct group group = {0}; group_next(tally_sort(&tally), 2, &group);)
 *
 * A group can be walked in turn, by more keys. Within equal keys, marks keep the order they were added in. */
#ifndef GPUINV_FLEET_TALLY_H
#define GPUINV_FLEET_TALLY_H

#include "fleet/node.h"

#define TALLY_KEYS GROUP_PATH_LIMIT

struct mark {
    const char *keys[TALLY_KEYS]; /* the fleet's own strings, or NULL */
    const struct fleet_node *node;
    const struct fleet_gpu *gpu; /* or NULL */
    const struct fleet_nic *nic; /* likewise */
    const cJSON *value;          /* likewise */
    size_t position;
};

struct group {
    const struct mark *marks;
    size_t count;
};

struct tally {
    struct mark *marks; /* free() it */
    size_t count;
    bool is_sorted;
};

/* Add the marks of one node together, and all before the first sort. */
void tally_add(struct tally *tally, struct mark mark);
/* All marks, in the natural order of their keys. */
struct group tally_sort(struct tally *tally);
/* Moves part to the next run of marks in whole that agree in their first keys. False after the last. */
bool group_next(struct group whole, size_t key_count, struct group *part);
/* These two are for a group whose marks agree in all keys. */
size_t group_node_count(struct group group);
/* The result points into the fleet. */
cJSON *group_node_ids(struct group group);

/* Of marks that agree in two keys, those with the third key that is on the most nodes. NULL does not count.
 */
struct group group_commonest(struct group peers);

#endif
