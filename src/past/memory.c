/* The fold: whose memory it is, what time and which boot it is, and then each card. */
#include "past/memory.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "checks/checks.h"
#include "document/read/check.h"
#include "past/growth.h"
#include "past/relapses.h"

#include <stdlib.h>

#define ROW(name, ...) .key = (name), .shape = (__VA_ARGS__)
#define NEEDED(...) ROW(__VA_ARGS__), .required = true
#define LIST_OF(fields)                                                                                      \
    (&(const struct shape){.kind = SHAPE_ARRAY, .item = &(const struct shape)OBJECT_OF(fields)})

static const struct field counter_fields[] = {
    {NEEDED(MEMORY(name), &shape_string)},
    {ROW(MEMORY(port), &shape_integer)},
    {ROW(MEMORY(steps), &(const struct shape)ARRAY_OF(&shape_integers))},
};
static const struct field fault_fields[] = {{NEEDED(MEMORY(code), &shape_string)},
                                            {NEEDED(MEMORY(starts), &shape_integers)}};
static const struct field card_fields[] = {
    {NEEDED(GPU(id), &shape_string)},
    {ROW(GPU(model), &shape_string)},
    {ROW(GPU(serial), &shape_string)},
    {ROW(GPU(uuid), &shape_string)},
    {NEEDED(GPU(pci), &shape_text_map)},
    {ROW(MEMORY(counters), LIST_OF(counter_fields))},
    {ROW(MEMORY(faults), LIST_OF(fault_fields))},
};
static const struct field memory_fields[] = {
    {NEEDED(MEMORY(format), &shape_integer)},
    {NEEDED(MEMORY(since), &shape_integer)},
    {NEEDED(MEMORY(cards), LIST_OF(card_fields))},
};

bool memory_check(const cJSON *memory, struct error *error)
{
    return shape_check(&(const struct shape)OBJECT_OF(memory_fields), memory, error);
}

static void start_afresh(cJSON *memory, uint64_t now)
{
    while (memory->child)
        cJSON_Delete(cJSON_DetachItemViaPointer(memory, memory->child));
    json_set(memory, MEMORY(format), json_unsigned(MEMORY_FORMAT));
    json_set(memory, MEMORY(since), json_unsigned(now));
    cJSON_AddArrayToObject(memory, MEMORY(cards));
}

static cJSON *hashed(const char *text)
{
    return text ? json_take_string(hash_hex(text, strlen(text))) : NULL;
}

/* Returns whether the memory is this machine's, and makes it so. */
static bool adopt(cJSON *memory, const cJSON *document, uint64_t now)
{
    cJSON *host = cJSON_CreateObject();
    json_set(host, MEMORY(product), json_copy(json_get(document, DOCUMENT(host.product))));
    json_set(host, MEMORY(serial_hash), hashed(json_text(document, DOCUMENT(host.serial))));
    json_set(host, MEMORY(uuid_hash), hashed(json_text(document, DOCUMENT(host.uuid))));
    bool is_own = memory->child;
    for (const cJSON *fact = host->child; fact; fact = fact->next)
        is_own &= !json_get(memory, fact->string) || json_agree(memory, host, fact->string);
    if (!is_own)
        start_afresh(memory, now);
    json_fill(memory, host);
    return is_own;
}

/* Documents before 1.2 have only the uptime. Where nothing tells, the node may have booted. */
static bool note_boot(cJSON *memory, const cJSON *document, uint64_t now)
{
    enum {
        TOLERANCE = 120
    };
    const cJSON *id = json_get(document, DOCUMENT(host.boot_id));
    uint64_t uptime;
    uint64_t booted =
        json_to_unsigned(document, DOCUMENT(host.uptime_seconds), &uptime) && uptime < now ? now - uptime : 0;
    uint64_t before = json_count(memory, MEMORY(booted_at));
    bool is_new = id && json_get(memory, MEMORY(boot_id))
                      ? !json_equal(id, json_get(memory, MEMORY(boot_id)))
                      : !booted || booted > before + TOLERANCE || booted + TOLERANCE < before;
    cJSON_Delete(json_detach(memory, MEMORY(boot_id)));
    json_set(memory, MEMORY(boot_id), json_copy(id));
    json_set(memory, MEMORY(booted_at), json_unsigned(booted));
    return is_new;
}

static void advance(cJSON *memory, cJSON *document, uint64_t now)
{
    struct moment moment = {now, note_boot(memory, document, now)};
    cJSON *cards = json_get(memory, MEMORY(cards));
    cards_advance(cards, &device_kinds[GPUS], document, moment);
    if (json_get(document, DOCUMENT(nics)) && !evidence_node_gap(document, AREA_NICS).source)
        cards_advance(cards, &device_kinds[NICS], document, moment);
    cJSON *findings = checks_find(document, RELAPSING_CODES);
    for (cJSON *card = cards->child; card; card = card->next) {
        const cJSON *device =
            json_get(card, MEMORY(missing)) ? NULL : document_find_device(document, json_text(card, GPU(id)));
        growth_advance(card, device, document, moment);
        if (!json_is_true(card, MEMORY(is_nic)))
            relapses_advance(card, device, document, findings, now);
    }
    cJSON_Delete(findings);
    json_set(memory, MEMORY(at), json_unsigned(now));
    if (json_count(memory, MEMORY(since)) > now)
        json_set(memory, MEMORY(since), json_unsigned(now));
}

static cJSON *time_at(const cJSON *object, const char *key)
{
    return json_get(object, key) ? json_take_string(clock_format((time_t)json_count(object, key))) : NULL;
}

static void describe_missing(const cJSON *card, cJSON *list)
{
    cJSON *item = json_add_object(list);
    json_set(item, json_is_true(card, MEMORY(is_nic)) ? MISSING(nic_id) : MISSING(gpu_id),
             json_copy(json_get(card, GPU(id))));
    json_set(item, MISSING(slot), json_copy(json_get(card, GPU(pci.slot))));
    json_set(item, MISSING(model), json_copy(json_get(card, GPU(model))));
    json_set(item, MISSING(serial), json_string(identity_serial(card)));
    json_set(item, MISSING(uuid), json_string(identity_uuid(card)));
    json_set(item, MISSING(seen_at), time_at(card, MEMORY(seen_at)));
}

static cJSON *describe(const cJSON *memory)
{
    cJSON *past = cJSON_CreateObject();
    json_set(past, PAST(since), time_at(memory, MEMORY(since)));
    json_set(past, PAST(forgotten_at), time_at(memory, MEMORY(forgotten_at)));
    cJSON *missing = cJSON_AddArrayToObject(past, PAST(missing));
    cJSON *growth = cJSON_AddArrayToObject(past, PAST(growth));
    cJSON *relapses = cJSON_AddArrayToObject(past, PAST(relapses));
    for (const cJSON *card = json_get(memory, MEMORY(cards))->child; card; card = card->next) {
        if (json_get(card, MEMORY(missing))) {
            describe_missing(card, missing);
        } else {
            growth_describe(card, growth);
            relapses_describe(card, relapses);
        }
    }
    return past;
}

bool memory_fold(cJSON *memory, cJSON *document)
{
    enum {
        LONGEST_RUN = 600
    };
    time_t collected = 0;
    read_collected_at(document, &collected);
    uint64_t last = json_count(memory, MEMORY(at));
    /* While the clock has lost its battery, no time passes. */
    uint64_t now = collected < CLOCK_EARLIEST ? last : (uint64_t)collected;
    bool has_past = adopt(memory, document, now);
    bool has_list = evidence_has_pci_list(document);
    if (has_list)
        advance(memory, document, now > last || last - now > LONGEST_RUN ? now : last);
    json_set(document, DOCUMENT(past), has_past ? describe(memory) : NULL);
    return has_list && (!has_past || now >= last || last - now > LONGEST_RUN);
}

bool memory_forget(cJSON *memory, const char *name, time_t now)
{
    bool is_found = !name;
    if (!name || !memory->child)
        start_afresh(memory, (uint64_t)now);
    cJSON *cards = json_get(memory, MEMORY(cards));
    for (cJSON *card = cards->child, *next; card; card = next) {
        next = card->next;
        if (!document_device_is_named(NULL, card, name))
            continue;
        is_found = true;
        /* It may have left since the last run. If not, it stays watched, or it would pass for a newcomer that
         * makes up for a loss. */
        json_set(card, MEMORY(is_forgotten), cJSON_CreateTrue());
        cJSON_Delete(json_detach(card, MEMORY(counters)));
        cJSON_Delete(json_detach(card, MEMORY(faults)));
        if (json_get(card, MEMORY(missing)))
            cJSON_Delete(cJSON_DetachItemViaPointer(cards, card));
    }
    json_set(memory, MEMORY(forgotten_at), json_unsigned((uint64_t)now));
    return is_found;
}
