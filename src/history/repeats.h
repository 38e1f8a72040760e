/* A fault that comes and goes on one node is told once, with a count. Start with {0}, give repeats_count
 * every event's lines in the order of time, and then repeats_fold the same. */
#ifndef GPUINV_HISTORY_REPEATS_H
#define GPUINV_HISTORY_REPEATS_H

#include "base/json/json.h"

#include <time.h>

struct repeats {
    void *index;
};

void repeats_count(struct repeats *repeats, const char *node_id, time_t moment, const cJSON *lines);
/* Adds the count to the first raising, and removes all that follows but the last clearing. */
void repeats_fold(struct repeats *repeats, const char *node_id, cJSON *lines);
void repeats_free(struct repeats *repeats);

#endif
