/* Following cards through a node's documents. */
#include "fleet/sightings.h"

#include "base/text.h"
#include "document/evidence.h"

#include <stdlib.h>

static const char *uuid_of(const cJSON *device)
{
    return json_text(device, json_get(device, GPU(uuid))   ? GPU(uuid)
                             : json_get(device, NIC(guid)) ? NIC(guid)
                                                           : NIC(mac_address));
}

static const char *serial_of(const cJSON *device)
{
    return json_text(device, json_get(device, GPU(serial)) ? GPU(serial) : GPU(chip_serial));
}

const char *sighting_identity(const struct sighting *sighting)
{
    return sighting->uuid ? sighting->uuid : sighting->serial;
}

static bool is_another_card(const struct sighting *sighting, const cJSON *device)
{
    if (sighting->uuid && uuid_of(device))
        return !text_equal(sighting->uuid, uuid_of(device));
    return sighting->serial && serial_of(device) && !text_equal(sighting->serial, serial_of(device));
}

static void fill_in(char **known, const char *text)
{
    if (!*known && text)
        *known = copy_text(text);
}

static void follow(struct sighting *sighting, const cJSON *document, time_t collected)
{
    const cJSON *device = document_find_device(document, sighting->device_id);
    if (device ? is_another_card(sighting, device)
               : json_get(document, sighting->kind->list) && evidence_has_pci_list(document)) {
        sighting->is_open = false;
    } else if (uuid_of(device) || serial_of(device)) {
        sighting->last = collected;
        fill_in(&sighting->uuid, uuid_of(device));
        fill_in(&sighting->serial, serial_of(device));
    }
}

bool sightings_have(const struct sightings *sightings, const char *device_id)
{
    for (size_t i = 0; i < sightings->count; i++)
        if (sightings->items[i].is_open && text_equal(sightings->items[i].device_id, device_id))
            return true;
    return false;
}

void sightings_advance(struct sightings *sightings, const char *node_id, const cJSON *document,
                       time_t collected, const char *search)
{
    for (size_t i = 0; i < sightings->count; i++)
        if (sightings->items[i].is_open)
            follow(&sightings->items[i], document, collected);
    for (const struct device_kind *kind = device_kinds;
         kind < device_kinds + (search ? DEVICE_KINDS : GPUS + 1); kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, kind->list)) {
            const char *id = json_text(device, GPU(id));
            if (sightings_have(sightings, id) ||
                (search ? !document_device_mentions(device, search) : !uuid_of(device) && !serial_of(device)))
                continue;
            sightings->items = grow(sightings->items, sightings->count, sizeof *sightings->items);
            struct sighting *sighting = &sightings->items[sightings->count++];
            *sighting = (struct sighting){
                node_id, kind, copy_text(id), .first = collected, .last = collected, .is_open = true};
            follow(sighting, document, collected);
        }
    }
}

void sightings_move(struct sightings *from, struct sightings *to)
{
    for (size_t i = 0; i < from->count; i++) {
        to->items = grow(to->items, to->count, sizeof *to->items);
        to->items[to->count++] = from->items[i];
    }
    free(from->items);
    *from = (struct sightings){0};
}

void sightings_free(struct sightings *sightings)
{
    for (size_t i = 0; i < sightings->count; i++) {
        free(sightings->items[i].device_id);
        free(sightings->items[i].serial);
        free(sightings->items[i].uuid);
    }
    free(sightings->items);
}
