/* The counters whose growth is judged. docs/health.md says where each limit comes from. */
#ifndef GPUINV_CHECKS_COUNTERS_H
#define GPUINV_CHECKS_COUNTERS_H

#include "document/document.h"

enum counter_owner {
    COUNTER_OF_GPU = 1 << 0,
    COUNTER_OF_NIC = 1 << 1,
    COUNTER_OF_PORT = 1 << 2,
};

struct counter {
    const char *name;
    const char *path;
    unsigned owners;
    bool is_for_life; /* a boot does not clear it */
    uint64_t limit;   /* an increase of this much within the period is too much */
    uint64_t period;  /* seconds */
    const char *code;
    const char *noun;
};

/* Ends with a NULL name. */
extern const struct counter counters[];
/* NULL for the counter of a later version. */
const struct counter *counter_find(const char *name);
/* The increase as a multiple of the limit. A stretch that is shorter than the period counts as all of it,
 * since two runs a second apart prove no rate. */
double counter_excess(const struct counter *counter, uint64_t increase, uint64_t seconds);

#endif
