/* What needs action in a fleet: concerns, each with the cases in which nodes have it. */
#ifndef GPUINV_REPORT_CONCERNS_H
#define GPUINV_REPORT_CONCERNS_H

#include "fleet/roll_up.h"

struct page {
    struct fleet *fleet; /* one whose nodes page_describe_node has described */
    const struct roll_up_settings *settings;
    const cJSON *roll_up;
};

/* What a node's details hold. */
enum {
    DETAIL_HOST,
    DETAIL_NICS,
    DETAIL_CARDS,
    DETAIL_FINDINGS,
};

/* failing, stale, unverified, warning or passing. */
const char *concerns_mark_node(const struct page *page, const struct fleet_node *node);
/* failing, warning or notice. */
const char *concerns_mark_finding(const cJSON *finding);
/* Sets the keys concerns, action, total and legend. */
void concerns_describe(const struct page *page, cJSON *data);

#endif
