/* Comparing the records of GPUs or NICs, key by key of their shape. */
#include "diff/changes.h"

#include "base/text.h"
#include "document/document.h"
#include "document/evidence.h"
#include "render/columns.h"

#include <stdlib.h>
#include <string.h>

struct comparison {
    const struct pairing *pairing;
    cJSON *of_field; /* those of the key in hand */
};

/* Frees the texts. */
static void record(struct comparison *comparison, const struct pair *pair, const char *path, char *old,
                   char *new)
{
    cJSON *change = comparison->of_field->child;
    while (change && !(text_equal(json_text(change, CHANGE(field)), path) &&
                       !text_compare(json_text(change, CHANGE(old)), old) &&
                       !text_compare(json_text(change, CHANGE(new)), new)))
        change = change->next;
    if (!change) {
        change = change_add_for(comparison->of_field, comparison->pairing->kind, "changed");
        json_set(change, CHANGE(field), json_string(path));
        json_set(change, CHANGE(old), old ? cJSON_CreateString(old) : NULL);
        json_set(change, CHANGE(new), new ? cJSON_CreateString(new) : NULL);
    }
    change_add_device(change, comparison->pairing->kind, pair_id(pair));
    free(old);
    free(new);
}

/* Frees the texts. */
static bool record_if_different(struct comparison *comparison, const struct pair *pair, const char *path,
                                char *old, char *new)
{
    bool differs = text_compare(old, new) != 0;
    if (differs) {
        record(comparison, pair, path, old, new);
    } else {
        free(old);
        free(new);
    }
    return differs;
}

/* Such as "2 x 3g.40gb, 1 x 1g.10gb". */
static char *summarize_partitions(const cJSON *partitions)
{
    struct buffer text = {0};
    size_t run = 0;
    for (const cJSON *item = partitions->child; item; item = item->next) {
        const char *key = json_text(item, PARTITION(profile)) ? PARTITION(profile) : PARTITION(kind);
        run++;
        if (text_equal(json_text(item, key), json_text(item->next, key)))
            continue;
        buffer_format(&text, "%s%zu x %s", text.length ? ", " : "", run, json_text(item, key));
        run = 0;
    }
    return text.data;
}

static char *list_values(const cJSON *partitions, const char *path)
{
    struct buffer text = {0};
    for (const cJSON *item = partitions->child; item; item = item->next) {
        char *value = show_value(json_get(item, path));
        buffer_format(&text, "%s%s", value ? value : "-", item->next ? " " : "");
        free(value);
    }
    return text.data;
}

static bool lists_agree(const cJSON *old, const cJSON *new, const char *path)
{
    for (old = old->child, new = new->child; old &&new; old = old->next, new = new->next)
        if (!json_agree(old, new, path))
            return false;
    return old == new;
}

static void compare_partitions(struct comparison *comparison, const struct pair *pair)
{
    const cJSON *old = json_get(pair->devices[OLD], GPU(partitions));
    const cJSON *new = json_get(pair->devices[NEW], GPU(partitions));
    /* Only the PCI list shows SR-IOV functions, which come last. */
    for (enum side side = OLD; side < SIDES; side++) {
        const cJSON *first = (side == OLD ? old : new)->child;
        if (first && text_equal(json_text(first->prev, PARTITION(kind)), "sriov") &&
            comparison->pairing->sights[OTHER(side)].unseen & sources_in_role(ROLE_BUS))
            return;
    }
    if (record_if_different(comparison, pair, GPU(partitions), summarize_partitions(old),
                            summarize_partitions(new)))
        return;
    bool are_comparable = !pair->is_replaced && !pair->has_gap[OLD] && !pair->has_gap[NEW];
    for (const struct key_path *key = keys_for(USE_FINGERPRINT); key->path && are_comparable; key++) {
        if (key->owner != OF_PARTITION || lists_agree(old, new, key->path))
            continue;
        char *path = format_text("%s.%s", GPU(partitions), key->path);
        record(comparison, pair, path, list_values(old, key->path), list_values(new, key->path));
        free(path);
    }
}

/* An entry that only one side has may be one that its driver does not show. */
static void compare_maps(struct comparison *comparison, const struct pair *pair, const char *path)
{
    const cJSON *old;
    cJSON_ArrayForEach (old, json_get(pair->devices[OLD], path)) {
        const cJSON *new = cJSON_GetObjectItemCaseSensitive(json_get(pair->devices[NEW], path), old->string);
        char *field = format_text("%s.%s", path, old->string);
        if (new)
            record_if_different(comparison, pair, field, show_value(old), show_value(new));
        free(field);
    }
}

static void compare_items(struct comparison *comparison, const struct pair *pair, const struct key_path *key)
{
    cJSON *found = changes_in_items(key, json_get(pair->devices[OLD], key->path),
                                    json_get(pair->devices[NEW], key->path));
    for (const cJSON *item = found->child; item; item = item->next)
        record(comparison, pair, json_text(item, CHANGE(field)), show_value(json_get(item, CHANGE(old))),
               show_value(json_get(item, CHANGE(new))));
    cJSON_Delete(found);
}

static char *summarize_links(const cJSON *gpu)
{
    const cJSON *links = json_get(gpu, GPU(links));
    return format_text("%zu of %d active", document_count_active(links), cJSON_GetArraySize(links));
}

/* Without the source that would show it, a sick GPU looks well and a healthy one looks unknown. */
static bool state_is_in_doubt(const struct pairing *pairing, const struct pair *pair, enum side side)
{
    const char *own = json_text(pair->devices[side], GPU(state));
    const char *other = json_text(pair->devices[OTHER(side)], GPU(state));
    if (text_equal(own, state_name(STATE_UNKNOWN)))
        return !json_is_true(pairing->documents[side], DOCUMENT(complete)) &&
               (pairing->sights[side].skipped || text_equal(other, state_name(STATE_READY)));
    return pairing->sights[side].skipped && text_equal(own, state_name(STATE_READY)) &&
           (text_equal(other, state_name(STATE_LOST)) || text_equal(other, state_name(STATE_DRIVER_ERROR)));
}

/* Outside the fingerprint are values that come and go with privileges, sleep or gpuinv's own version. */
static bool is_known_on(const struct pairing *pairing, const struct pair *pair, enum side side,
                        const struct key_path *key)
{
    if (text_equal(key->path, GPU(state)))
        return !state_is_in_doubt(pairing, pair, side);
    /* A NIC shows its ports only through its driver. */
    if (key->owner == OF_NIC && text_equal(key->path, NIC(ports)))
        return json_get(pair->devices[side], NIC(driver.name));
    if (key->owner == OF_NIC)
        return json_get(pair->devices[side], key->path) || text_equal(key->path, NIC(driver.name));
    if (pair->has_gap[side] && key->key->traits & VARIES_BY_SOURCE)
        return key->key->field.shape->kind == SHAPE_ARRAY &&
               evidence_get(pairing->documents[side], pair->devices[side], key->path);
    return json_get(pair->devices[side], key->path) ||
           (!pair->is_blind[side] && key->key->uses[USE_FINGERPRINT].place);
}

static bool is_left_out(const struct pair *pair, unsigned traits)
{
    const cJSON *old_id = json_get(pair->devices[OLD], GPU(pci.device_id));
    bool is_other_product = !json_equal(old_id, json_get(pair->devices[NEW], GPU(pci.device_id)));
    return traits & NOT_COMPARED || (old_id && !is_other_product && traits & NAMES_THE_IDS) ||
           (pair->is_moved && traits & OF_THE_SLOT) ||
           (pair->is_replaced && (is_other_product || traits & IDENTIFIES_THE_CARD)) ||
           (!pair->has_same_source && traits & VARIES_BY_SOURCE);
}

static void compare_value(struct comparison *comparison, const struct pair *pair, const struct key_path *key)
{
    const cJSON *old = pair->devices[OLD];
    const cJSON *new = pair->devices[NEW];
    if (!old || !new || is_left_out(pair, key->key->traits) ||
        !is_known_on(comparison->pairing, pair, OLD, key) ||
        !is_known_on(comparison->pairing, pair, NEW, key))
        return;
    if (text_equal(key->path, GPU(links)))
        record_if_different(comparison, pair, key->path, summarize_links(old), summarize_links(new));
    if (text_equal(key->path, GPU(partitions)))
        compare_partitions(comparison, pair);
    else if (text_equal(key->path, GPU(links)) || text_equal(key->path, NIC(ports)))
        compare_items(comparison, pair, key);
    else if (key->key->field.shape->kind == SHAPE_MAP)
        compare_maps(comparison, pair, key->path);
    else
        record_if_different(comparison, pair, key->path, show_value(json_get(old, key->path)),
                            show_value(json_get(new, key->path)));
}

void changes_in_values(const struct pairing *pairing, cJSON *changes)
{
    struct comparison comparison = {pairing, cJSON_CreateArray()};
    cJSON *found = comparison.of_field;
    for (const struct key_path *key = keys_of(pairing->kind->owner); key->path; key++) {
        for (size_t i = 0; i < pairing->count && !key->is_volatile; i++)
            compare_value(&comparison, &pairing->pairs[i], key);
        while (found->child)
            json_append(changes, cJSON_DetachItemViaPointer(found, found->child));
    }
    cJSON_Delete(found);
}
