/* Findings that one document has and the other lacks. Their wording does not count. */
#include "diff/changes.h"

#include "base/address.h"
#include "base/text.h"
#include "baseline/baseline.h"

#include <stdlib.h>

struct sighting {
    const cJSON *finding;
    enum side side;
    size_t position;
    const struct device_kind *kind;
    const char *device_id; /* after any move; NULL for the node */
    bool is_hidden;        /* the other side could not have seen it */
};

static int compare_codes(const struct sighting *a, const struct sighting *b)
{
    int order =
        text_compare(json_text(a->finding, FINDING(severity)), json_text(b->finding, FINDING(severity)));
    if (!order)
        order = (int)(a->kind - b->kind);
    if (!order)
        order = text_compare(json_text(a->finding, FINDING(path)), json_text(b->finding, FINDING(path)));
    return order ? order
                 : text_compare(json_text(a->finding, FINDING(code)), json_text(b->finding, FINDING(code)));
}

static int compare_subjects(const struct sighting *a, const struct sighting *b)
{
    int order = compare_codes(a, b);
    if (!order)
        order = address_compare_ids(a->device_id, b->device_id);
    return order ? order : text_compare(a->device_id, b->device_id);
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left;
    const struct sighting *b = right;
    int order = compare_subjects(a, b);
    return order ? order : a->position < b->position ? -1 : 1;
}

/* An idle link is not judged, so its findings come and go with the load. */
static bool is_only_idle(const cJSON *finding, const struct pair *pair)
{
    const char *code = json_text(finding, FINDING(code));
    const char *path = text_equal(code, "pcie_width_degraded")   ? GPU(pci.link.width)
                       : text_equal(code, "pcie_speed_degraded") ? GPU(pci.link.generation)
                                                                 : NULL;
    return path && pair && pair->devices[NEW] && !pair->is_moved && !pair->is_replaced &&
           json_count(pair->devices[NEW], path) <= json_count(pair->devices[OLD], path) &&
           json_count(pair->devices[NEW], GPU(pci.narrowest_link.width)) <=
               json_count(pair->devices[OLD], GPU(pci.narrowest_link.width));
}

/* A finding that is new is told whatever the old document could see: it needs attention now. */
static struct sighting sight(const struct pairing pairings[DEVICE_KINDS], enum side side,
                             const cJSON *finding)
{
    bool is_of_nic = json_get(finding, FINDING(nic_id));
    const struct pairing *pairing = &pairings[is_of_nic ? NICS : GPUS];
    const char *id = finding_subject(finding);
    const struct pair *pair = id ? pairing_find(pairing, side, id) : NULL;
    bool sees_otherwise =
        pairing->sights[OLD].skipped || (pairing->sights[NEW].unseen & ~pairing->sights[OLD].unseen);
    bool is_blind = pairing->sights[NEW].skipped || (pair ? pair->is_blind[NEW] : sees_otherwise) ||
                    is_only_idle(finding, pair);
    if (finding_is_of_baseline(finding) &&
        !json_get(pairing->documents[NEW], DOCUMENT(summary.baseline_profiles)))
        is_blind = true;
    else if (is_of_nic)
        is_blind = pair ? pair->is_blind[NEW] : !document_find_device(pairing->documents[NEW], id);
    else if (text_equal(json_text(finding, FINDING(code)), "xid_logged"))
        is_blind = pairing->sights[NEW].sees_less_around;
    /* That a run left a source out is no change of the node. */
    bool is_chosen =
        text_equal(json_text(finding, FINDING(code)), "health_unverified") && pairing->sights[side].skipped;
    return (struct sighting){.finding = finding,
                             .side = side,
                             .kind = pairing->kind,
                             .device_id = pair ? pair_id(pair) : id,
                             .is_hidden = is_chosen || (side == OLD && is_blind)};
}

static void add_only_on(enum side side, const struct sighting *sightings, size_t count, cJSON *changes)
{
    const struct sighting *told = NULL;
    cJSON *change = NULL;
    for (size_t start = 0, end = 0; start < count; start = end) {
        const struct sighting *first = &sightings[start];
        while (end < count && compare_subjects(first, &sightings[end]) == 0)
            end++;
        if (first->side != side || sightings[end - 1].side != side || first->is_hidden)
            continue;
        if (!told || compare_codes(told, first) || !told->device_id != !first->device_id ||
            !json_agree(told->finding, first->finding, FINDING(message))) {
            change = change_add(changes, side == NEW ? "finding_raised" : "finding_cleared");
            json_set(change, CHANGE(code), json_copy(json_get(first->finding, FINDING(code))));
            json_set(change, CHANGE(field), json_copy(json_get(first->finding, FINDING(path))));
            json_set(change, CHANGE(severity), json_copy(json_get(first->finding, FINDING(severity))));
            json_set(change, CHANGE(message), json_copy(json_get(first->finding, FINDING(message))));
            told = first;
        }
        change_add_device(change, first->kind, first->device_id);
    }
}

void changes_in_findings(const struct pairing pairings[DEVICE_KINDS], cJSON *changes)
{
    struct sighting *sightings = NULL;
    size_t count = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        const cJSON *finding;
        cJSON_ArrayForEach (finding, json_get(pairings->documents[side], DOCUMENT(findings))) {
            sightings = grow(sightings, count, sizeof *sightings);
            sightings[count] = sight(pairings, side, finding);
            sightings[count].position = count;
            count++;
        }
    }
    if (count)
        qsort(sightings, count, sizeof *sightings, compare_sightings);
    add_only_on(NEW, sightings, count, changes);
    add_only_on(OLD, sightings, count, changes);
    free(sightings);
}
