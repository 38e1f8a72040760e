/* Pairing remembered cards with a document's devices. A false loss drains a node, so any newcomer makes up
 * for one. */
#include "past/cards.h"

#include "base/clock.h"
#include "base/text.h"
#include "document/evidence.h"

#include <stdlib.h>

struct pairing {
    cJSON **cards; /* NULL once it is accounted for */
    size_t card_count;
    cJSON **devices; /* likewise */
    size_t device_count;
};

typedef bool pair_test(const cJSON *card, const cJSON *device);

static bool has_its_chip(const cJSON *card, const cJSON *device)
{
    return json_agree(card, device, GPU(pci.vendor_id)) && json_agree(card, device, GPU(pci.device_id));
}

static bool has_its_slot(const cJSON *card, const cJSON *device)
{
    return json_get(card, GPU(pci.slot)) && json_agree(card, device, GPU(pci.slot));
}

static bool has_its_address(const cJSON *card, const cJSON *device)
{
    return json_agree(card, device, GPU(id));
}

static bool stays_at_its_address(const cJSON *card, const cJSON *device)
{
    return has_its_address(card, device) && identity_compare(card, device) != IDENTITY_OTHER &&
           (has_its_slot(card, device) || !json_get(card, GPU(pci.slot)) || !json_get(device, GPU(pci.slot)));
}

static bool stays_in_its_slot(const cJSON *card, const cJSON *device)
{
    return has_its_slot(card, device) && identity_compare(card, device) != IDENTITY_OTHER;
}

static bool is_any(const cJSON *card, const cJSON *device)
{
    return card && device;
}

/* Takes a card that passes with this device out of the pairing. */
static cJSON *claim(const struct pairing *pairing, const cJSON *device, pair_test *passes)
{
    for (size_t i = 0; device && i < pairing->card_count; i++) {
        cJSON *card = pairing->cards[i];
        if (card && passes(card, device)) {
            pairing->cards[i] = NULL;
            return card;
        }
    }
    return NULL;
}

/* The file is open to every user, so it takes nothing that only root can read. */
static void learn_identity(cJSON *card, const cJSON *device, uint64_t now)
{
    static const char *const paths[] = {GPU(model), GPU(serial), GPU(uuid), NIC(guid), NIC(mac_address)};
    for (size_t i = 0; i < COUNT(paths); i++)
        if (json_get(device, paths[i]) && !json_agree(card, device, paths[i]))
            json_set(card, paths[i], json_copy(json_get(device, paths[i])));
    json_set(card, MEMORY(known_at), now ? json_unsigned(now) : NULL);
}

static void recall(const cJSON *card, cJSON *gpu)
{
    cJSON *known = json_pick(card, (const char *const[]){GPU(model), GPU(serial), GPU(uuid), NULL});
    json_set(gpu, GPU(last_known), known);
    json_set_path(gpu, GPU(last_known.seen_at),
                  json_take_string(clock_format((time_t)json_count(card, MEMORY(known_at)))));
}

static void follow(cJSON *card, cJSON *device, const cJSON *document, uint64_t now)
{
    static const char *const places[] = {GPU(id), GPU(pci.vendor_id), GPU(pci.device_id), GPU(pci.slot)};
    for (size_t i = 0; i < COUNT(places); i++)
        if (!json_agree(card, device, places[i]))
            json_set_path(card, places[i], json_copy(json_get(device, places[i])));
    json_set(card, MEMORY(seen_at), json_unsigned(now));
    cJSON_Delete(json_detach(card, MEMORY(missing)));
    bool is_nic = json_is_true(card, MEMORY(is_nic));
    bool is_known = json_get(card, MEMORY(known_at));
    if (is_nic || evidence_is_first_hand(document, device))
        learn_identity(card, device, now);
    else if (!is_known)
        learn_identity(card, device, 0);
    else if (!document_gpu_is_ready(device))
        recall(card, device);
    if (json_is_true(device, GPU(pci.removable)) || json_is_true(document, DOCUMENT(host.laptop)) ||
        (!is_nic && (document_gpu_is_minor(device) || text_equal(json_text(device, GPU(kind)), "virtual"))))
        json_set(card, MEMORY(may_leave), cJSON_CreateTrue());
    cJSON_Delete(json_detach(card, MEMORY(is_forgotten)));
}

static struct pairing start_pairing(cJSON *cards, const struct device_kind *kind, const cJSON *devices)
{
    struct pairing pairing = {allocate((size_t)cJSON_GetArraySize(cards), sizeof(cJSON *)), 0,
                              allocate((size_t)cJSON_GetArraySize(devices), sizeof(cJSON *)), 0};
    for (cJSON *card = cards->child; card; card = card->next)
        if (json_is_true(card, MEMORY(is_nic)) == (kind == &device_kinds[NICS]))
            pairing.cards[pairing.card_count++] = card;
    for (cJSON *device = devices->child; device; device = device->next)
        if (json_get(device, GPU(pci.device_id)))
            pairing.devices[pairing.device_count++] = device;
    return pairing;
}

static bool holds_chip(const cJSON *list, const cJSON *other)
{
    for (const cJSON *item = list->child; item; item = item->next)
        if (has_its_chip(item, other))
            return true;
    return false;
}

/* A guest may be resized between boots, and gains and loses NICs at any time. */
static bool can_be_lost(const struct device_kind *kind, const cJSON *document, struct moment moment)
{
    uint64_t expected;
    if (kind == &device_kinds[NICS])
        return evidence_of_bare_metal(document);
    if (json_to_unsigned(document, DOCUMENT(summary.expected_gpu_count), &expected) &&
        expected == document_count_cards(json_get(document, kind->list)))
        return false;
    return !moment.is_new_boot || evidence_of_bare_metal(document);
}

void cards_advance(cJSON *cards, const struct device_kind *kind, cJSON *document, struct moment moment)
{
    static pair_test *const sameness[] = {identity_is_certain, stays_at_its_address, stays_in_its_slot};
    static pair_test *const succession[] = {has_its_slot, has_its_address, has_its_chip, is_any};
    const cJSON *devices = json_get(document, kind->list);
    struct pairing pairing = start_pairing(cards, kind, devices);
    for (size_t test = 0; test < COUNT(sameness); test++) {
        for (size_t i = 0; i < pairing.device_count; i++) {
            cJSON *card = claim(&pairing, pairing.devices[i], sameness[test]);
            if (card)
                follow(card, pairing.devices[i], document, moment.now);
            pairing.devices[i] = card ? NULL : pairing.devices[i];
        }
    }
    bool has_new_model = false;
    for (size_t i = 0; i < pairing.device_count; i++)
        has_new_model |= pairing.devices[i] && !holds_chip(cards, pairing.devices[i]);
    for (size_t i = 0; i < pairing.device_count; i++) {
        if (!pairing.devices[i])
            continue;
        cJSON *card = json_add_object(cards);
        json_set(card, MEMORY(is_nic), kind == &device_kinds[NICS] ? cJSON_CreateTrue() : NULL);
        follow(card, pairing.devices[i], document, moment.now);
        pairing.devices[i] = json_get(card, MEMORY(may_leave)) ? NULL : pairing.devices[i];
    }
    for (size_t test = 0; test < COUNT(succession); test++) {
        for (size_t i = 0; i < pairing.device_count; i++) {
            cJSON *card = claim(&pairing, pairing.devices[i], succession[test]);
            pairing.devices[i] = card ? NULL : pairing.devices[i];
            cJSON_Delete(cJSON_DetachItemViaPointer(cards, card));
        }
    }
    for (size_t i = 0; i < pairing.card_count; i++) {
        cJSON *card = pairing.cards[i];
        if (card && (json_get(card, MEMORY(may_leave)) || json_get(card, MEMORY(is_forgotten)) ||
                     (has_new_model && !holds_chip(devices, card)) || !can_be_lost(kind, document, moment)))
            cJSON_Delete(cJSON_DetachItemViaPointer(cards, card));
        else if (card)
            json_set(card, MEMORY(missing), cJSON_CreateTrue());
    }
    free(pairing.cards);
    free(pairing.devices);
}
