/* Many nodes at once: the newest document of each, judged by today's checks and reduced to the facts that the
 * roll_up needs.
 *
 * Start with FLEET_EMPTY and the settings, call fleet_read, and then read the nodes. */
#ifndef GPUINV_FLEET_FLEET_H
#define GPUINV_FLEET_FLEET_H

#include "archive/archive.h"
#include "archive/document_set.h"
#include "fleet/node.h"

struct fleet {
    struct node_maker maker;
    struct archive archive; /* its nodes and span are settings too */

    struct reducer reducer;
    struct fleet_node **all; /* the node of each of the archive's servers */
    size_t all_count;
    struct fleet_node **nodes; /* those that are picked, by id */
    size_t node_count;
    cJSON *doubtful;         /* the ids of nodes that are not picked only because a value could not be read */
    cJSON *unused_profiles;  /* the names of the baseline's profiles that fit no node, picked or not */
    struct names labels;     /* that the questions ask about */
    _Atomic bool *has_label; /* for each, whether any document has it */
};
#define FLEET_EMPTY                                                                                          \
    ((struct fleet){.maker = {.spool = SPOOL_EMPTY, .texts = TEXT_POOL_EMPTY}, .archive = ARCHIVE_EMPTY})

/* Reads the paths, and picks the nodes. */
void fleet_read(struct fleet *fleet, char *const *paths, size_t count);
void fleet_free(struct fleet *fleet);

#endif
