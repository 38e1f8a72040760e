/* A card, as a scan sees it or as NetBox remembers it. Both are flat objects with the same keys, so that they
 * compare directly. A key is left out when its value is not known, and values are cut to NetBox's limits.
 *
 *   address, slot, chip          where it is, and its PCI ids: kept in the bay's description
 *   serial, uuid, vbios, driver  kept in the module
 *   model                        the name of its module type
 *   state, vendor, part_number, memory (GB), is_named (a driver gave the model)   from a scan only
 *   status                       from NetBox only */
#ifndef GPUINV_DELIVER_NETBOX_CARD_H
#define GPUINV_DELIVER_NETBOX_CARD_H

#include "document/identity.h"

/* A fact about a card that a module has no field for. */
struct netbox_fact {
    const char *key; /* in a card, and in the module's description */
    const char *custom_field;
    const char *path; /* in a document's GPU */
};

/* Both end with a NULL key. */
extern const struct netbox_fact netbox_facts[];
extern const char *const netbox_bay_keys[];

/* The caller owns these. */
cJSON *netbox_cards_seen(const cJSON *document);
cJSON *netbox_card_known(const cJSON *bay, const cJSON *module);
/* "GPU slot 3" or "GPU 0000:18:00.0", which the caller frees; NULL when neither is known. */
char *netbox_card_place(const cJSON *card);

/* Whether both have the key, with one value; and with two. */
bool netbox_cards_agree(const cJSON *a, const cJSON *b, const char *key);
bool netbox_cards_differ(const cJSON *a, const cJSON *b, const char *key);
/* As identity_compare, with the PCI ids that NetBox keeps. */
enum identity netbox_cards_compare(const cJSON *a, const cJSON *b);

#endif
