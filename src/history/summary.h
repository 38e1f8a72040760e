/* Episodes, hours lost and counters, by node and card. */
#ifndef GPUINV_HISTORY_SUMMARY_H
#define GPUINV_HISTORY_SUMMARY_H

#include "document/document.h"

/* How long something was unfit. */
struct downtime {
    uint64_t episodes;
    int64_t seconds;
    bool is_down;
};

/* One server's account. Start with its id, since and zeros. */
struct summary {
    const char *node_id;
    time_t since; /* the time before is not counted */
    cJSON *host;
    time_t first;
    time_t last;
    struct downtime failing;
    int64_t silent_seconds;
    struct summary_card *cards;
    size_t card_count;
};

void summary_advance(struct summary *summary, const cJSON *document, time_t collected);
/* Appends its items to the result's nodes and devices, and frees it. */
void summary_end(struct summary *summary, time_t now, cJSON *result);
/* Puts the worst first. */
void summary_sort(cJSON *result);

#endif
