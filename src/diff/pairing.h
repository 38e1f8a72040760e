/* Which GPU or NIC of one document is which of another, and what each document was in a position to see. */
#ifndef GPUINV_DIFF_PAIRING_H
#define GPUINV_DIFF_PAIRING_H

#include "document/sight.h"

enum side {
    OLD,
    NEW,
    SIDES,
};

#define OTHER(side) ((side) == OLD ? NEW : OLD)

struct pair {
    const cJSON *devices[SIDES]; /* one may be NULL */
    bool is_moved;               /* the same card at another address */
    bool is_replaced;            /* another card at the same address */
    /* That side may lack the GPU, or some of its values, merely because it could not look. */
    bool is_blind[SIDES];
    bool has_own_error[SIDES]; /* it is ready, but a query failed for it on that side alone */
    bool has_gap[SIDES];       /* that, or its peers could not be read; a lesser source may have filled in */
    /* Its description comes from the same source on both sides. Sources differ on a card's name and size. */
    bool has_same_source;
};

struct pairing {
    const struct device_kind *kind;
    const cJSON *documents[SIDES];
    struct sight sights[SIDES];
    struct pair *pairs; /* in the order of their ids; free() it */
    size_t count;
};

/* The result points into the documents. It has no pairs unless both have the list. */
struct pairing pairing_make(const struct device_kind *kind, const cJSON *old, const cJSON *new);
/* The GPU's id in the new document, or else in the old one. */
const char *pair_id(const struct pair *pair);
/* The pair whose GPU has this id on that side, or NULL. */
const struct pair *pairing_find(const struct pairing *pairing, enum side side, const char *id);
#endif
