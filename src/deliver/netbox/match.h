/* Which card belongs in which of a device's module bays. Nothing here talks to NetBox. */
#ifndef GPUINV_DELIVER_NETBOX_MATCH_H
#define GPUINV_DELIVER_NETBOX_MATCH_H

#include "deliver/netbox/card.h"

/* A bay is gpuinv's when this is the first word of its description. An empty bay without a description is
 * free to become so, since NetBox does not copy a template's description to its bays. */
#define NETBOX_MARK "gpuinv"

struct netbox_place {
    const cJSON *bay;    /* NULL when it has yet to be made */
    const cJSON *module; /* or NULL */
    cJSON *known;        /* the card that these two describe */
    const cJSON *card;   /* the one that the scan found here, or NULL */
    /* A bay in which a person has entered this card too, or, without one of our own, may have; or NULL. */
    const cJSON *rival;
    bool is_ours;
};

struct netbox_places {
    struct netbox_place *items;
    size_t count;
};

/* One place for each bay, and one for each card that needs a new bay. A card that is recorded in someone
 * else's bay has that place. A card may have none, when the scan is too poor to tell it from one that NetBox
 * has. The arguments must outlive the result. */
struct netbox_places netbox_match(const cJSON *document, const cJSON *cards, const cJSON *bays,
                                  const cJSON *modules);
/* Whether the scan would replace or miss a recorded card, and has none that is surely a recorded one. */
bool netbox_places_are_foreign(const struct netbox_places *places);
void netbox_places_free(struct netbox_places *places);

#endif
