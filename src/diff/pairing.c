/* Matching the devices of two documents: by identity first, then by position. */
#include "diff/pairing.h"

#include "base/address.h"
#include "base/text.h"
#include "document/document.h"
#include "document/evidence.h"

#include <stdlib.h>

static void judge_nic(const struct pairing *pairing, struct pair *pair)
{
    for (enum side side = OLD; side < SIDES; side++)
        pair->is_blind[side] = !pair->devices[side] && pairing->sights[side].sees_less_around &&
                               !json_is_true(pairing->documents[side], DOCUMENT(complete));
    pair->is_moved = pair->devices[OLD] && pair->devices[NEW] &&
                     !json_agree(pair->devices[OLD], pair->devices[NEW], NIC(id));
    pair->is_replaced = identity_compare(pair->devices[OLD], pair->devices[NEW]) == IDENTITY_OTHER;
}

static void judge_gpu(const struct pairing *pairing, struct pair *pair)
{
    const cJSON *old = pair->devices[OLD];
    const cJSON *new = pair->devices[NEW];
    if (!old || !new) {
        pair->is_blind[old ? NEW : OLD] = sight_may_miss(&pairing->sights[old ? NEW : OLD], old ? old : new);
        return;
    }
    pair->is_moved = !json_agree(old, new, GPU(id)) && sight_has_firm_id(pairing->sights, old) &&
                     sight_has_firm_id(pairing->sights, new);
    pair->is_replaced = identity_compare(old, new) == IDENTITY_OTHER;
    pair->is_blind[OLD] = sight_may_miss_values(&pairing->sights[OLD], old, new);
    pair->is_blind[NEW] = sight_may_miss_values(&pairing->sights[NEW], new, old);
    pair->has_same_source = (!pair->is_blind[OLD] && !pair->is_blind[NEW]) ||
                            (document_gpu_is_ready(old) && document_gpu_is_ready(new) &&
                             text_equal(evidence_best_source(old), evidence_best_source(new)));
    for (enum side side = OLD; side < SIDES; side++) {
        pair->has_own_error[side] =
            sight_has_own_error(&pairing->sights[side], pair->devices[side], pair->devices[OTHER(side)]);
        pair->has_gap[side] =
            pair->has_own_error[side] || evidence_lacks_peers(pairing->documents[side], pair->devices[side]);
        pair->is_blind[side] |= pair->has_gap[side];
    }
}

const char *pair_id(const struct pair *pair)
{
    return json_text(pair->devices[pair->devices[NEW] ? NEW : OLD], GPU(id));
}

const struct pair *pairing_find(const struct pairing *pairing, enum side side, const char *id)
{
    for (size_t i = 0; i < pairing->count; i++)
        if (text_equal(json_text(pairing->pairs[i].devices[side], GPU(id)), id))
            return &pairing->pairs[i];
    return NULL;
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    int order = address_compare_ids(pair_id(a), pair_id(b));
    return order ? order : (a->devices[NEW] != NULL) - (b->devices[NEW] != NULL);
}

/* Gives each new GPU that is still alone the first old one that is alone too and fits. */
static void match_by(struct pairing *pairing, const cJSON **alone, size_t count, bool by_identity,
                     bool by_place)
{
    for (size_t j = 0; j < count; j++) {
        for (size_t i = 0; i < pairing->count && alone[j]; i++) {
            struct pair *pair = &pairing->pairs[i];
            if (!pair->devices[NEW] && (!by_place || json_agree(pair->devices[OLD], alone[j], GPU(id))) &&
                (!by_identity || identity_is_certain(pair->devices[OLD], alone[j]))) {
                pair->devices[NEW] = alone[j];
                alone[j] = NULL;
            }
        }
    }
}

struct pairing pairing_make(const struct device_kind *kind, const cJSON *old, const cJSON *new)
{
    struct pairing pairing = {.kind = kind, .documents = {old, new}};
    sight_compare(old, new, pairing.sights);
    if (!json_get(old, kind->list) || !json_get(new, kind->list)) {
        pairing.pairs = allocate(0, sizeof *pairing.pairs);
        return pairing;
    }

    size_t most = (size_t)cJSON_GetArraySize(json_get(old, kind->list)) +
                  (size_t)cJSON_GetArraySize(json_get(new, kind->list));
    const cJSON **alone = allocate(most, sizeof(cJSON *));
    size_t count = 0;
    const cJSON *gpu;
    pairing.pairs = allocate(most, sizeof *pairing.pairs);
    cJSON_ArrayForEach (gpu, json_get(old, kind->list))
        pairing.pairs[pairing.count++].devices[OLD] = gpu;
    cJSON_ArrayForEach (gpu, json_get(new, kind->list))
        alone[count++] = gpu;
    /* Cards that stayed go first, in case a faulty driver gives several the same UUID. */
    match_by(&pairing, alone, count, true, true);
    match_by(&pairing, alone, count, true, false);
    match_by(&pairing, alone, count, false, true);
    for (size_t j = 0; j < count; j++)
        if (alone[j])
            pairing.pairs[pairing.count++].devices[NEW] = alone[j];
    free(alone);

    for (size_t i = 0; i < pairing.count; i++)
        (kind == &device_kinds[NICS] ? judge_nic : judge_gpu)(&pairing, &pairing.pairs[i]);
    qsort(pairing.pairs, pairing.count, sizeof *pairing.pairs, compare_pairs);
    return pairing;
}
