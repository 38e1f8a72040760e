/* Putting the changes together, with what could not be compared. */
#include "diff/diff.h"

#include "diff/changes.h"
#include "document/document.h"
#include "render/columns.h"

#include <stdlib.h>
#include <string.h>

static const char *const side_names[SIDES] = {"old", "new"};

static void add_difference(cJSON *changes, const char *kind, const char *field, const cJSON *old,
                           const cJSON *new)
{
    if (json_equal(old, new))
        return;
    cJSON *change = change_add(changes, kind);
    json_set(change, CHANGE(field), cJSON_CreateString(field));
    json_set(change, CHANGE(old), json_take_string(show_value(old)));
    json_set(change, CHANGE(new), json_take_string(show_value(new)));
}

static bool are_close(const cJSON *old, const cJSON *new)
{
    uint64_t a = json_count(old, "");
    uint64_t b = json_count(new, "");
    return (a > b ? a - b : b - a) < a / 100;
}

/* Only root can read some of these, so outside the fingerprint a missing one is no change. */
static void compare_hosts(const cJSON *old, const cJSON *new, cJSON *changes)
{
    const struct key *keys = host_shape.rows;
    for (const struct key *key = keys; key < keys + host_shape.row_count; key++) {
        const cJSON *before = json_get(json_get(old, DOCUMENT(host)), key->field.key);
        const cJSON *after = json_get(json_get(new, DOCUMENT(host)), key->field.key);
        bool is_known = (before && after) || (key->uses[USE_FINGERPRINT].place &&
                                              json_is_true(before ? new : old, DOCUMENT(complete)));
        if (is_known && !key->field.is_volatile && !(key->traits & IS_ROUGH && are_close(before, after)))
            add_difference(changes, "host_changed", key->field.key, before, after);
    }
}

/* Every document has its labels in the order of their keys. */
static void compare_labels(const cJSON *old, const cJSON *new, cJSON *changes)
{
    const cJSON *before = json_get(old, DOCUMENT(labels))->child;
    const cJSON *after = json_get(new, DOCUMENT(labels))->child;
    while (before || after) {
        int order = !before ? 1 : !after ? -1 : json_compare_keys(before, after);
        add_difference(changes, "label_changed", (order <= 0 ? before : after)->string,
                       order <= 0 ? before : NULL, order >= 0 ? after : NULL);
        before = order <= 0 ? before->next : before;
        after = order >= 0 ? after->next : after;
    }
}

/* A source that fails raises a finding. One that was installed or removed would go untold. */
static void compare_sources(const cJSON *old, const cJSON *new, cJSON *changes)
{
    const cJSON *after;
    cJSON_ArrayForEach (after, json_get(new, DOCUMENT(sources))) {
        const cJSON *before = document_source(old, after->string);
        if (status_is_sound(json_text(before, SOURCE(status))) &&
            status_is_sound(json_text(after, SOURCE(status))))
            add_difference(changes, "source_changed", after->string, json_get(before, SOURCE(status)),
                           json_get(after, SOURCE(status)));
    }
}

static cJSON *identify(const cJSON *gpu)
{
    static const char *const keys[] = {GPU(id),     GPU(model), GPU(uuid),
                                       GPU(serial), NIC(guid),  NIC(mac_address)};
    cJSON *identity = gpu ? cJSON_CreateObject() : NULL;
    for (size_t i = 0; gpu && i < COUNT(keys); i++)
        json_set(identity, keys[i], json_copy(json_get(gpu, keys[i])));
    return identity;
}

static const char *kind_of(const struct pair *pair)
{
    if (!pair->devices[OLD])
        return pair->is_blind[OLD] ? NULL : "added";
    if (!pair->devices[NEW])
        return pair->is_blind[NEW] ? NULL : "removed";
    return pair->is_replaced ? "replaced" : pair->is_moved ? "moved" : NULL;
}

static void compare_cards(const struct pairing *pairing, cJSON *changes)
{
    for (const struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        if (!kind_of(pair))
            continue;
        cJSON *change = change_add_for(changes, pairing->kind, kind_of(pair));
        change_add_device(change, pairing->kind, pair_id(pair));
        bool is_nic = pairing->kind == &device_kinds[NICS];
        json_set(change, is_nic ? CHANGE(old_nic) : CHANGE(old_gpu), identify(pair->devices[OLD]));
        json_set(change, is_nic ? CHANGE(new_nic) : CHANGE(new_gpu), identify(pair->devices[NEW]));
    }
}

/* A failed query leaves a document complete, and so has to account for what it did to the fingerprint. */
static void compare_queries(const struct pairing *pairing, enum side side, cJSON *changes)
{
    cJSON *change = NULL;
    for (const struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        if (!pair->has_own_error[side])
            continue;
        if (!change)
            change = change_add(changes, side == NEW ? "query_failed" : "query_recovered");
        change_add_device(change, pairing->kind, pair_id(pair));
    }
}

/* Takes the message. */
static cJSON *add_caveat(cJSON *caveats, const char *kind, const char *side, char *message)
{
    cJSON *caveat = change_add(caveats, kind);
    json_set(caveat, CHANGE(side), json_string(side));
    json_set(caveat, CHANGE(message), json_take_string(message));
    return caveat;
}

static void tell_of_sources(const struct pairing *pairing, enum side side, cJSON *caveats)
{
    const cJSON *document = pairing->documents[side];
    bool is_explained = json_is_true(document, DOCUMENT(complete));
    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources))) {
        const char *name = source->string;
        const char *status = json_text(source, SOURCE(status));
        if (!status_lowers_complete(name, status))
            continue;
        cJSON *caveat = add_caveat(caveats, "source_unseen", side_names[side],
                                   format_text("In the %s document the %s source has the status %s",
                                               side_names[side], name, status));
        json_set(caveat, CHANGE(source), json_string(name));
        json_set(caveat, CHANGE(status), json_string(status));
        is_explained = true;
    }
    if (!is_explained)
        add_caveat(caveats, "incomplete", side_names[side],
                   format_text("The %s document is incomplete, as after --device-type", side_names[side]));
}

static void tell_of_gpus(const struct pairing *pairing, enum side side, bool is_listed, cJSON *caveats)
{
    cJSON *caveat = NULL;
    for (const struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        if (!pair->is_blind[side] || (pair->devices[side] != NULL) != is_listed)
            continue;
        if (!caveat)
            caveat = add_caveat(
                caveats, is_listed ? "values_unseen" : "gpu_unseen", side_names[side],
                format_text(is_listed ? "Not compared: what the %s document could not see"
                                      : "Not compared: what the %s document lacks but could not look for",
                            side_names[side]));
        change_add_device(caveat, pairing->kind, pair_id(pair));
    }
}

static cJSON *describe_side(const cJSON *document)
{
    cJSON *side = cJSON_CreateObject();
    json_set(side, DIFF_SIDE(node_id), json_copy(json_get(document, DOCUMENT(host.id))));
    json_set(side, DIFF_SIDE(collected_at), json_copy(json_get(document, DOCUMENT(collected_at))));
    json_set(side, DIFF_SIDE(fingerprint), json_copy(json_get(document, DOCUMENT(fingerprint))));
    json_set(side, DIFF_SIDE(complete), json_copy(json_get(document, DOCUMENT(complete))));
    json_set(side, DIFF_SIDE(gpu_count), json_signed(cJSON_GetArraySize(json_get(document, DOCUMENT(gpus)))));
    return side;
}

cJSON *diff_make(const cJSON *old, const cJSON *new)
{
    struct pairing pairings[DEVICE_KINDS];
    cJSON *changes = cJSON_CreateArray();
    compare_hosts(old, new, changes);
    compare_labels(old, new, changes);
    compare_sources(old, new, changes);
    for (size_t kind = 0; kind < DEVICE_KINDS; kind++) {
        pairings[kind] = pairing_make(&device_kinds[kind], old, new);
        compare_cards(&pairings[kind], changes);
        changes_in_values(&pairings[kind], changes);
    }
    changes_in_findings(pairings, changes);
    bool has_other_fingerprint = !json_agree(old, new, DOCUMENT(fingerprint));
    for (enum side side = OLD; side < SIDES && has_other_fingerprint; side++)
        if (json_is_true(old, DOCUMENT(complete)) && json_is_true(new, DOCUMENT(complete)))
            compare_queries(&pairings[GPUS], side, changes);

    cJSON *caveats = cJSON_CreateArray();
    for (enum side side = OLD; side < SIDES; side++) {
        tell_of_sources(&pairings[GPUS], side, caveats);
        tell_of_gpus(&pairings[GPUS], side, false, caveats);
        tell_of_gpus(&pairings[GPUS], side, true, caveats);
    }
    if (!changes->child && !caveats->child && has_other_fingerprint)
        add_caveat(
            caveats, "fingerprint_unexplained", NULL,
            copy_text("The fingerprints differ although none of their facts does: a document was edited"));
    for (size_t kind = 0; kind < DEVICE_KINDS; kind++)
        free(pairings[kind].pairs);

    cJSON *diff = cJSON_CreateObject();
    json_set(diff, DIFF(changed), cJSON_CreateBool(changes->child != NULL));
    json_set(diff, DIFF(old), describe_side(old));
    json_set(diff, DIFF(new), describe_side(new));
    json_set(diff, DIFF(changes), changes);
    json_set(diff, DIFF(caveats), caveats);
    return diff;
}
