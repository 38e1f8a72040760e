/* Following cards through a node's documents. */
#include "history/card_places.h"

#include "base/text.h"
#include "document/evidence.h"

#include <stdlib.h>

const char *card_place_identity(const struct card_place *place)
{
    return identity_uuid(place->card) ? identity_uuid(place->card) : identity_serial(place->card);
}

static void follow(struct card_place *place, const cJSON *document, time_t collected)
{
    const cJSON *device = document_find_device(document, place->device_id);
    if (device ? identity_compare(place->card, device) == IDENTITY_OTHER
               : json_get(document, place->kind->list) && evidence_has_pci_list(document)) {
        place->is_open = false;
    } else if (identity_uuid(device) || identity_serial(device)) {
        place->last = collected;
        identity_fill(place->card, device);
    }
}

static bool is_followed(const struct card_places *places, const char *device_id)
{
    for (size_t i = 0; i < places->count; i++)
        if (places->items[i].is_open && text_equal(places->items[i].device_id, device_id))
            return true;
    return false;
}

void card_places_advance(struct card_places *places, const char *node_id, const cJSON *document,
                         time_t collected, const char *search)
{
    for (size_t i = 0; i < places->count; i++)
        if (places->items[i].is_open)
            follow(&places->items[i], document, collected);
    for (const struct device_kind *kind = device_kinds;
         kind < device_kinds + (search ? DEVICE_KINDS : GPUS + 1); kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, kind->list)) {
            const char *id = json_text(device, GPU(id));
            if (is_followed(places, id) || (search ? !identity_mentions(device, search)
                                                   : !identity_uuid(device) && !identity_serial(device)))
                continue;
            places->items = grow(places->items, places->count, sizeof *places->items);
            struct card_place *place = &places->items[places->count++];
            *place = (struct card_place){
                node_id,           kind,           copy_text(id), cJSON_CreateObject(), .first = collected,
                .last = collected, .is_open = true};
            follow(place, document, collected);
        }
    }
}

void card_places_move(struct card_places *from, struct card_places *to)
{
    for (size_t i = 0; i < from->count; i++) {
        to->items = grow(to->items, to->count, sizeof *to->items);
        to->items[to->count++] = from->items[i];
    }
    free(from->items);
    *from = (struct card_places){0};
}

void card_places_free(struct card_places *places)
{
    for (size_t i = 0; i < places->count; i++) {
        free(places->items[i].device_id);
        cJSON_Delete(places->items[i].card);
    }
    free(places->items);
}
