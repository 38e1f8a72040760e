/* Lines of changes on many nodes, gathered so that nodes that changed alike share one. Start with {0}. */
#ifndef GPUINV_HISTORY_CHANGE_GROUPS_H
#define GPUINV_HISTORY_CHANGE_GROUPS_H

#include "base/json/json.h"
#include "base/sink.h"

#include <time.h>

struct change_groups {
    struct change_group **items; /* in the order in which they began */
    size_t count;
    void *index;
};

/* Takes lines as diff_list_lines gives them. Add in the order of time, or with 0 for no time. The node's id
 * must outlast the groups. */
void change_groups_add(struct change_groups *groups, const char *node_id, time_t moment, const cJSON *lines);
/* Prints it, and frees it. */
void change_groups_print(struct change_groups *groups, struct sink *sink);

#endif
