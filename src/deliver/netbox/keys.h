/* The keys of NetBox's objects that gpuinv uses, and those of a card as card.h describes it. */
#ifndef GPUINV_DELIVER_NETBOX_KEYS_H
#define GPUINV_DELIVER_NETBOX_KEYS_H

#include "document/document.h"

struct netbox_reference_keys {
    char id, model, value, memory;
    struct {
        char name;
    } manufacturer, profile;
};

struct netbox_keys {
    char exception; /* of a server error */
    char id, name, slug, serial, description, position, enabled, custom_fields, manufacturer, model;
    char part_number, profile, value;
    struct netbox_reference_keys status, module_type, module_bay, attributes, device;
    char results, next; /* of a page */
};

struct card_keys {
    char address, slot, chip, serial, part_number, uuid, vbios, driver, vendor, model, state, status, memory,
        is_named;
};

#define NETBOX(path) KEY_PATH(netbox_keys, path)
#define CARD(path) KEY_PATH(card_keys, path)

#endif
