/* Pairing cards with bays, surest evidence first. */
#include "deliver/netbox/match.h"

#include "base/address.h"
#include "base/text.h"
#include "deliver/netbox/keys.h"
#include "document/evidence.h"

#include <stdlib.h>
#include <string.h>

struct match {
    const cJSON *cards;
    struct netbox_places places;
};

#define RULE(name)                                                                                           \
    static bool name(const struct match *match, const cJSON *card, const struct netbox_place *place)
typedef bool (*rule)(const struct match *match, const cJSON *card, const struct netbox_place *place);

static bool is_placed(const struct match *match, const cJSON *card)
{
    for (size_t i = 0; i < match->places.count; i++)
        if (match->places.items[i].card == card)
            return true;
    return false;
}

/* GPUs on one board share a serial, which then tells the board but not the GPU. */
RULE(holds_this_card)
{
    const cJSON *other;
    if (netbox_cards_agree(card, place->known, CARD(uuid)))
        return true;
    cJSON_ArrayForEach (other, match->cards)
        if (other != card && netbox_cards_agree(card, other, CARD(serial)))
            return false;
    return netbox_cards_compare(card, place->known) == IDENTITY_SAME;
}

RULE(is_its_slot)
{
    (void)match;
    return netbox_cards_agree(card, place->known, CARD(slot));
}

RULE(is_its_slot_if_any)
{
    return !json_get(card, CARD(slot)) || is_its_slot(match, card, place);
}

RULE(has_its_address)
{
    (void)match;
    return netbox_cards_agree(card, place->known, CARD(address));
}

RULE(is_its_address)
{
    return has_its_address(match, card, place) && !netbox_cards_differ(card, place->known, CARD(slot));
}

/* A board with several GPUs has several bays for one slot. */
RULE(is_its_slot_and_card)
{
    return is_its_slot(match, card, place) && holds_this_card(match, card, place);
}

RULE(holds_this_slotless_card)
{
    return !json_get(card, CARD(slot)) && holds_this_card(match, card, place);
}

RULE(is_its_slot_and_address)
{
    return is_its_slot(match, card, place) && is_its_address(match, card, place);
}

/* A bay that a person or a template made for gpuinv has no address yet. */
RULE(has_its_name)
{
    (void)match;
    char *name = netbox_card_place(card);
    bool has_it =
        !json_get(place->known, CARD(address)) && text_equal(json_text(place->bay, NETBOX(name)), name);
    free(name);
    return has_it;
}

static void apply(struct match *match, rule fits)
{
    const cJSON *card;
    cJSON_ArrayForEach (card, match->cards) {
        bool is_free = !is_placed(match, card);
        for (size_t i = 0; is_free && i < match->places.count; i++) {
            struct netbox_place *place = &match->places.items[i];
            is_free = !place->is_ours || place->card || !fits(match, card, place);
            if (!is_free)
                place->card = card;
        }
    }
}

/* Whether a card was in this bay when it was last heard of, and has not been found yet. */
static bool is_awaited(const struct netbox_place *place)
{
    return place->is_ours && place->module && !place->card &&
           !text_equal(json_text(place->known, CARD(status)), "offline");
}

/* Whether some card that is still to be placed fits no free bay. */
static bool has_stranger(const struct match *match, rule fits)
{
    const cJSON *card;
    cJSON_ArrayForEach (card, match->cards) {
        bool is_known = is_placed(match, card);
        for (size_t i = 0; i < match->places.count; i++)
            is_known =
                is_known || (!match->places.items[i].card && fits(match, card, &match->places.items[i]));
        if (!is_known)
            return true;
    }
    return false;
}

/* Cards that are passed through, or have no driver, show no identity. When firmware renumbers the bus they
 * keep their order, so as many cards as before, of the same kinds in the same order, are the same cards. */
static bool pair_in_order(struct match *match, bool for_real)
{
    struct netbox_place *place = match->places.items;
    const struct netbox_place *end = place + match->places.count;
    for (const cJSON *card = match->cards->child;; card = card->next, place++) {
        while (card && is_placed(match, card))
            card = card->next;
        while (place < end && !is_awaited(place))
            place++;
        if (!card || place == end)
            return !card && place == end;
        if (!netbox_cards_agree(card, place->known, CARD(chip)) ||
            netbox_cards_differ(card, place->known, CARD(slot)) ||
            netbox_cards_compare(card, place->known) == IDENTITY_OTHER)
            return false;
        if (for_real)
            place->card = card;
    }
}

static void follow_renumbering(struct match *match, bool has_whole_bus)
{
    if (has_whole_bus && has_stranger(match, is_its_address) && pair_in_order(match, false))
        pair_in_order(match, true);
}

/* An address is trusted only once a renumbering is ruled out, both within a slot and without one. */
static void pair(struct match *match, bool has_whole_bus)
{
    apply(match, is_its_slot_and_card);
    apply(match, holds_this_slotless_card);
    follow_renumbering(match, has_whole_bus);
    apply(match, is_its_slot_and_address);
    /* New slots at old addresses: it is the slots that were renumbered. */
    if (has_stranger(match, is_its_slot_if_any) && !has_stranger(match, has_its_address))
        apply(match, has_its_address);
    apply(match, is_its_slot);
    apply(match, holds_this_card);
    apply(match, has_its_name);
    follow_renumbering(match, has_whole_bus);
    apply(match, is_its_address);
}

/* Whether a person entered a GPU here that only its serial could tell from the card, which shows none. */
static bool may_hold(const struct match *match, const cJSON *card, const struct netbox_place *place)
{
    if (json_get(card, CARD(serial)) || json_get(card, CARD(uuid)) || place->card ||
        json_get(place->known, CARD(address)) || !json_get(place->known, CARD(serial)))
        return false;
    const cJSON *other;
    cJSON_ArrayForEach (other, match->cards)
        if (netbox_cards_agree(other, place->known, CARD(serial)))
            return false;
    const char *profile = json_text(place->module, NETBOX(module_type.profile.name));
    const char *maker = json_text(place->module, NETBOX(module_type.manufacturer.name));
    return profile ? text_equal(profile, "GPU") : maker && strcasestr(maker, json_text(card, CARD(vendor)));
}

static void leave_to_people(struct match *match, const cJSON *card)
{
    struct netbox_place *own = NULL;
    const struct netbox_place *theirs = NULL;
    const struct netbox_place *doubtful = NULL;
    for (size_t i = 0; i < match->places.count; i++) {
        struct netbox_place *place = &match->places.items[i];
        if (place->card == card)
            own = place;
        else if (!place->is_ours && netbox_cards_compare(card, place->known) == IDENTITY_SAME)
            theirs = place;
        else if (may_hold(match, card, place))
            doubtful = place;
    }
    if (own && own->module) {
        own->rival = theirs ? theirs->bay : NULL;
        return;
    }
    if (!theirs && !doubtful)
        return;
    if (own)
        own->card = NULL;
    struct netbox_place place =
        theirs ? (struct netbox_place){theirs->bay, theirs->module, json_copy(theirs->known), .card = card}
               : (struct netbox_place){.card = card, .rival = doubtful->bay};
    match->places.items[match->places.count++] = place;
}

/* After a poor scan, a card that cannot be told from one that is awaited elsewhere would be doubled. */
static bool may_be_awaited(const struct match *match, const cJSON *card)
{
    for (size_t i = 0; i < match->places.count; i++) {
        const struct netbox_place *place = &match->places.items[i];
        if (is_awaited(place) && !netbox_cards_differ(card, place->known, CARD(slot)) &&
            netbox_cards_compare(card, place->known) != IDENTITY_OTHER)
            return true;
    }
    return false;
}

/* Two runs at once can make a bay twice. Every run then chooses the same one: the filled, else the older. */
static int compare_places(const void *first, const void *second)
{
    const struct netbox_place *a = first;
    const struct netbox_place *b = second;
    const char *address_a = json_text(a->known, CARD(address));
    const char *address_b = json_text(b->known, CARD(address));
    int order = !a->module - !b->module;
    order = order ? order : address_compare_ids(address_a ? address_a : "", address_b ? address_b : "");
    return order ? order : json_count(a->bay, NETBOX(id)) < json_count(b->bay, NETBOX(id)) ? -1 : 1;
}

static struct netbox_place place_of(const cJSON *bay, const cJSON *modules)
{
    const char *description = json_text(bay, NETBOX(description));
    struct netbox_place place = {.bay = bay,
                                 .is_ours = text_equal(description, NETBOX_MARK) ||
                                            text_starts(description, NETBOX_MARK " ")};
    const cJSON *module;
    cJSON_ArrayForEach (module, modules)
        if (json_count(module, NETBOX(module_bay.id)) == json_count(bay, NETBOX(id)))
            place.module = module;
    place.is_ours |= !place.module && text_equal(description, "");
    place.known = netbox_card_known(bay, place.module);
    return place;
}

struct netbox_places netbox_match(const cJSON *document, const cJSON *cards, const cJSON *bays,
                                  const cJSON *modules)
{
    size_t most = (size_t)cJSON_GetArraySize(bays) + (size_t)cJSON_GetArraySize(cards);
    struct match match = {cards, {allocate(most + 1, sizeof *match.places.items), 0}};
    struct netbox_places *places = &match.places;
    const cJSON *item;
    cJSON_ArrayForEach (item, bays)
        places->items[places->count++] = place_of(item, modules);
    qsort(places->items, places->count, sizeof *places->items, compare_places);

    pair(&match, evidence_has_pci_list(document));
    cJSON_ArrayForEach (item, cards) {
        leave_to_people(&match, item);
        if (!is_placed(&match, item) &&
            (json_is_true(document, DOCUMENT(complete)) || !may_be_awaited(&match, item)))
            places->items[places->count++] =
                (struct netbox_place){.known = cJSON_CreateObject(), .card = item, .is_ours = true};
    }
    return *places;
}

bool netbox_places_are_foreign(const struct netbox_places *places)
{
    bool has_other = false;
    for (const struct netbox_place *place = places->items; place < places->items + places->count; place++) {
        bool is_paired = place->module && place->card;
        if (is_paired && netbox_cards_compare(place->card, place->known) == IDENTITY_SAME)
            return false;
        has_other |=
            is_paired ? netbox_cards_compare(place->card, place->known) == IDENTITY_OTHER : is_awaited(place);
    }
    return has_other;
}

void netbox_places_free(struct netbox_places *places)
{
    for (size_t i = 0; i < places->count; i++)
        cJSON_Delete(places->items[i].known);
    free(places->items);
}
