/* Cards from a document, and from NetBox's objects. */
#include "deliver/netbox/card.h"

#include "base/text.h"
#include "deliver/netbox/keys.h"
#include "deliver/netbox/text.h"
#include "document/evidence.h"

#include <stdlib.h>
#include <strings.h>

/* Three such words fit a description. */
#define FACT_LIMIT 58
#define ADDRESS_LIMIT 40
#define GIGABYTE ((uint64_t)1 << 30)

const struct netbox_fact netbox_facts[] = {
    {CARD(uuid), "gpu_uuid", GPU(uuid)},
    {CARD(vbios), "gpu_vbios", GPU(vbios_version)},
    {CARD(driver), "gpu_driver", GPU(driver.version)},
    {0},
};
const char *const netbox_bay_keys[] = {CARD(address), CARD(chip), CARD(slot), NULL};

static void put(cJSON *card, const char *key, char *value)
{
    json_set(card, key, json_take_string(value));
}

static void put_name(cJSON *card, const char *key, const cJSON *gpu)
{
    char *name = netbox_fit(json_text(gpu, key), NETBOX_NAME_LIMIT);
    put(card, key, name ? name : copy_text("Unknown"));
}

static cJSON *card_seen(const cJSON *document, const cJSON *gpu)
{
    cJSON *card = cJSON_CreateObject();
    char *address = netbox_fit_word(json_text(gpu, GPU(id)), ADDRESS_LIMIT);
    put(card, CARD(address), address ? address : copy_text("unknown"));
    put(card, CARD(slot), netbox_fit_word(json_text(gpu, GPU(pci.slot)), NETBOX_POSITION_LIMIT));
    if (json_text(gpu, GPU(pci.vendor_id)) && json_text(gpu, GPU(pci.device_id))) {
        char *chip =
            format_text("%s:%s", json_text(gpu, GPU(pci.vendor_id)), json_text(gpu, GPU(pci.device_id)));
        put(card, CARD(chip), netbox_fit_word(chip, ADDRESS_LIMIT));
        free(chip);
    }
    put(card, CARD(serial), netbox_fit(json_text(gpu, GPU(serial)), NETBOX_SERIAL_LIMIT));
    put(card, CARD(part_number), netbox_fit(json_text(gpu, GPU(part_number)), NETBOX_SERIAL_LIMIT));
    for (const struct netbox_fact *fact = netbox_facts; fact->key; fact++)
        put(card, fact->key, netbox_fit_word(json_text(gpu, fact->path), FACT_LIMIT));
    put_name(card, CARD(vendor), gpu);
    put_name(card, CARD(model), gpu);
    json_set(card, CARD(state), json_copy(json_get(gpu, GPU(state))));
    json_set(card, CARD(is_named), cJSON_CreateBool(evidence_is_first_hand(document, gpu)));
    /* Drivers keep some back: an 80 GB card has 79.6. */
    uint64_t bytes = json_count(gpu, GPU(memory_bytes));
    json_set(card, CARD(memory), bytes ? json_unsigned((bytes - 1) / GIGABYTE + 1) : NULL);
    return card;
}

cJSON *netbox_cards_seen(const cJSON *document)
{
    cJSON *cards = cJSON_CreateArray();
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus)))
        json_append(cards, card_seen(document, gpu));
    return cards;
}

cJSON *netbox_card_known(const cJSON *bay, const cJSON *module)
{
    cJSON *card = cJSON_CreateObject();
    for (const char *const *key = netbox_bay_keys; *key; key++)
        put(card, *key, netbox_word(json_text(bay, NETBOX(description)), *key));
    for (const struct netbox_fact *fact = netbox_facts; fact->key; fact++) {
        put(card, fact->key, netbox_word(json_text(module, NETBOX(description)), fact->key));
        put(card, fact->key,
            netbox_fit_word(json_text(json_get(module, NETBOX(custom_fields)), fact->custom_field),
                            FACT_LIMIT));
    }
    put(card, CARD(serial), netbox_fit(json_text(module, NETBOX(serial)), NETBOX_SERIAL_LIMIT));
    json_set(card, CARD(model), json_string(json_text(module, NETBOX(module_type.model))));
    json_set(card, CARD(status), json_string(json_text(module, NETBOX(status.value))));
    return card;
}

char *netbox_card_place(const cJSON *card)
{
    const char *slot = json_text(card, CARD(slot));
    const char *address = json_text(card, CARD(address));
    return slot ? format_text("GPU slot %s", slot) : address ? format_text("GPU %s", address) : NULL;
}

bool netbox_cards_agree(const cJSON *a, const cJSON *b, const char *key)
{
    /* People type these in either case. */
    if (text_has_word("serial uuid", key) && json_text(a, key) && json_text(b, key))
        return strcasecmp(json_text(a, key), json_text(b, key)) == 0;
    return json_get(a, key) && json_agree(a, b, key);
}

bool netbox_cards_differ(const cJSON *a, const cJSON *b, const char *key)
{
    return json_get(a, key) && json_get(b, key) && !netbox_cards_agree(a, b, key);
}

enum identity netbox_cards_compare(const cJSON *a, const cJSON *b)
{
    enum identity identity = identity_compare(a, b);
    return identity == IDENTITY_UNSURE && netbox_cards_differ(a, b, CARD(chip)) ? IDENTITY_OTHER : identity;
}
