/* Comparing a document with the one before it, and across those that could not see. */
#include "history/node_changes.h"

#include "base/text.h"
#include "baseline/baseline.h"
#include "checks/checks.h"
#include "diff/changes.h"
#include "diff/diff.h"
#include "document/document.h"

#include <stdlib.h>

/* Most documents are heartbeats, and this is much quicker than a diff. */
static bool differs_only_in_time(const cJSON *old, const cJSON *new)
{
    const cJSON *a = old->child;
    const cJSON *b = new->child;
    for (; a && b && text_equal(a->string, b->string); a = a->next, b = b->next) {
        if (text_equal(a->string, DOCUMENT(host))
                ? !differs_only_in_time(a, b)
                : !text_has_word("collected_at uptime_seconds", a->string) && !json_equal(a, b))
            return false;
    }
    return !a && !b;
}

static bool sees_well(const cJSON *document)
{
    for (const cJSON *gpu = json_get(document, DOCUMENT(gpus))->child; gpu; gpu = gpu->next)
        if (!document_gpu_is_ready(gpu))
            return false;
    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources)))
        if (cJSON_GetArraySize(json_get(source, SOURCE(errors))))
            return false;
    return json_is_true(document, DOCUMENT(complete));
}

static size_t count_ready(const cJSON *document)
{
    size_t count = 0;
    for (const cJSON *gpu = json_get(document, DOCUMENT(gpus))->child; gpu; gpu = gpu->next)
        count += document_gpu_is_ready(gpu);
    return count;
}

static bool sees_less(const cJSON *document, const cJSON *other)
{
    return !sees_well(document) && (sees_well(other) || count_ready(document) < count_ready(other));
}

/* A card that has come, gone or moved is one matter, whichever of those it is called. */
static char *name_change(const cJSON *change, const char *id)
{
    const char *field = json_text(change, CHANGE(field));
    const char *value = json_text(change, CHANGE(new));
    return format_text("%s\n%s\n%s", id, field ? field : "", value ? value : "");
}

/* A node without sight still shows its states, and hold_faults keeps its findings, so the diffs in between
 * have told them all. */
static bool may_be_hidden(const cJSON *change)
{
    const char *kind = json_text(change, CHANGE(kind));
    return (text_starts(kind, "gpu_") || text_starts(kind, "nic_")) &&
           !text_equal(json_text(change, CHANGE(field)), GPU(state));
}

static void note_told(const struct node_changes *tracker, const cJSON *change)
{
    for (const cJSON *id = change_ids(change)->child; id; id = id->next) {
        char *name = name_change(change, id->valuestring);
        for (size_t i = 0; i < tracker->vantage_count; i++)
            json_set(tracker->vantages[i].told, name, cJSON_CreateTrue());
        free(name);
    }
}

/* Takes out of the change the devices for which it was told before. */
static void drop_told(const cJSON *told, cJSON *change)
{
    cJSON *ids = change_ids(change);
    for (cJSON *id = ids->child, *next; id; id = next) {
        next = id->next;
        char *name = name_change(change, id->valuestring);
        if (cJSON_GetObjectItemCaseSensitive(told, name))
            cJSON_Delete(cJSON_DetachItemViaPointer(ids, id));
        free(name);
    }
}

static void move_items(cJSON *from, cJSON *to)
{
    while (from->child)
        json_append(to, cJSON_DetachItemViaPointer(from, from->child));
}

/* A card that has failed often hides its serial number, which is what its return needs. */
static void recall_old_card(const struct node_changes *tracker, cJSON *change)
{
    cJSON *old = json_get(change, CHANGE(old_gpu));
    for (size_t i = tracker->vantage_count; old && i-- && !json_get(old, GPU(serial));) {
        const cJSON *card = document_find_device(tracker->vantages[i].document, json_text(old, GPU(id)));
        const char *uuid = json_text(card, GPU(uuid));
        if (!json_get(old, GPU(uuid)))
            json_set(old, GPU(uuid), json_string(uuid));
        if (uuid && text_equal(uuid, json_text(old, GPU(uuid))))
            json_set(old, GPU(serial), json_string(json_text(card, GPU(serial))));
    }
}

static void add_hidden_changes(const struct node_changes *tracker, const struct vantage *vantage,
                               cJSON *changes)
{
    cJSON *diff = diff_make(vantage->document, tracker->previous);
    cJSON *found = json_get(diff, DIFF(changes));
    for (cJSON *change = found->child, *next; change; change = next) {
        next = change->next;
        if (may_be_hidden(change))
            drop_told(vantage->told, change);
        if (may_be_hidden(change) && change_ids(change)->child)
            note_told(tracker, change);
        else
            cJSON_Delete(cJSON_DetachItemViaPointer(found, change));
    }
    /* They go first. cJSON_InsertItemInArray fails for any place but 0 in Debian 12's cJSON 1.7.15. */
    move_items(changes, found);
    move_items(found, changes);
    cJSON_Delete(diff);
}

/* Whether two findings have the same value, or one of them has none. */
static bool overlap(const char *a, const char *b)
{
    return !a || !b || text_equal(a, b);
}

static bool hides(const cJSON *finding, const cJSON *fault)
{
    return finding_verdict(finding) == VERDICT_UNVERIFIED &&
           finding_is_of_baseline(finding) == finding_is_of_baseline(fault) &&
           overlap(finding_subject(finding), finding_subject(fault)) &&
           overlap(json_text(finding, FINDING(path)), json_text(fault, FINDING(path)));
}

static bool is_about_another_card(const cJSON *previous, const cJSON *document, const cJSON *finding)
{
    const cJSON *before = document_find_device(previous, finding_subject(finding));
    const cJSON *now = document_find_device(document, finding_subject(finding));
    return before && now && identity_compare(before, now) == IDENTITY_OTHER;
}

static void hold(const cJSON *previous, cJSON *document, const cJSON *finding)
{
    if (!document_has_finding(document, finding) && !is_about_another_card(previous, document, finding))
        json_append(json_get(document, DOCUMENT(findings)), json_copy(finding));
}

/* A fault stands until a document could have shown it and does not. Today's checks say what the document
 * could not show, since an older gpuinv did not record that. */
static void hold_faults(const cJSON *previous, cJSON *document)
{
    if (document_verdict(previous) != VERDICT_FAIL)
        return;
    cJSON *todays = checks_run(document);
    const cJSON *fault;
    cJSON_ArrayForEach (fault, json_get(previous, DOCUMENT(findings))) {
        const cJSON *doubt = finding_fails(fault) ? todays->child : NULL;
        while (doubt && !hides(doubt, fault))
            doubt = doubt->next;
        if (doubt)
            hold(previous, document, fault);
    }
    cJSON_Delete(todays);
}

static bool could_not_show(const cJSON *document, const cJSON *finding)
{
    enum area area = checks_area(json_text(finding, FINDING(code)));
    if (finding_is_of_baseline(finding) || finding_verdict(finding) == VERDICT_UNVERIFIED)
        return false;
    if (area == AREA_LOG)
        return evidence_node_gap(document, area).source;
    if (json_get(finding, FINDING(nic_id)))
        return !json_get(document, DOCUMENT(nics));
    const char *id = json_text(finding, FINDING(gpu_id));
    if (!id || area > AREA_PCIE)
        return false;
    const cJSON *gpu = document_find_device(document, id);
    if (!gpu)
        return !evidence_rules_out(document, id);
    /* A GPU that is not ready shows why, and nothing else. */
    return document_gpu_is_ready(gpu) ? evidence_gpu_gap(document, gpu, area).source != NULL
                                      : !text_has_word("gpu_lost no_driver driver_mismatch driver_error",
                                                       json_text(finding, FINDING(code)));
}

/* So that each is told as cleared when a document shows that, and is not raised anew after a gap. */
static void hold_unseen_findings(const cJSON *previous, cJSON *document)
{
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(previous, DOCUMENT(findings)))
        if (could_not_show(document, finding))
            hold(previous, document, finding);
}

static void drop_vantage(struct node_changes *tracker)
{
    struct vantage *last = &tracker->vantages[--tracker->vantage_count];
    cJSON_Delete(last->document);
    cJSON_Delete(last->told);
}

/* Any other document is left with the findings that it holds over. */
static bool is_heartbeat(const struct node_changes *tracker, cJSON *document)
{
    if (differs_only_in_time(tracker->previous, document))
        return true;
    hold_faults(tracker->previous, document);
    if (tracker->holds_unseen_findings)
        hold_unseen_findings(tracker->previous, document);
    return differs_only_in_time(tracker->previous, document);
}

cJSON *node_changes_advance(struct node_changes *tracker, cJSON *document)
{
    cJSON *previous = tracker->previous;
    if (previous && is_heartbeat(tracker, document)) {
        cJSON_Delete(document);
        return NULL;
    }
    tracker->previous = document;
    if (!previous)
        return NULL;
    cJSON *diff = diff_make(previous, document);
    cJSON *changes = json_get(diff, DIFF(changes));
    size_t earlier = tracker->vantage_count;
    if (earlier < MOST_VANTAGES && sees_less(document, previous))
        tracker->vantages[tracker->vantage_count++] = (struct vantage){previous, cJSON_CreateObject()};
    else
        cJSON_Delete(previous);
    for (cJSON *change = changes->child; change && tracker->vantage_count; change = change->next) {
        recall_old_card(tracker, change);
        if (may_be_hidden(change))
            note_told(tracker, change);
    }
    /* The latest goes first, because it knows best what a value was before. */
    while (earlier)
        add_hidden_changes(tracker, &tracker->vantages[--earlier], changes);
    while (tracker->vantage_count &&
           !sees_less(document, tracker->vantages[tracker->vantage_count - 1].document))
        drop_vantage(tracker);
    return diff;
}

void node_changes_free(struct node_changes *tracker)
{
    while (tracker->vantage_count)
        drop_vantage(tracker);
    cJSON_Delete(tracker->previous);
    tracker->previous = NULL;
}
