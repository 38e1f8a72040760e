/* Walking each server's documents, on all processors. */
#include "history/history.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "base/text.h"
#include "baseline/policy.h"
#include "checks/checks.h"
#include "diff/changes.h"
#include "diff/diff.h"
#include "history/keys.h"
#include "history/node_changes.h"
#include "history/summary.h"
#include "past/replay.h"

#include <stdlib.h>
#include <string.h>

/* What one server adds. */
struct timeline {
    struct event *events;
    size_t event_count;
    struct card_places card_places;
    struct summary summary;
    bool has_lost_documents;
};

struct history_work {
    struct history *history;
    struct timeline *timelines;
};

/* The set is an object whose keys are its members. */
static void add_open_ids(const struct card_places *card_places, cJSON *set)
{
    for (size_t i = 0; i < card_places->count; i++)
        if (card_places->items[i].is_open)
            json_set(set, card_places->items[i].device_id, cJSON_CreateTrue());
}

static void keep_changes_of(cJSON *changes, const cJSON *ids)
{
    for (cJSON *change = changes->child, *next; change; change = next) {
        next = change->next;
        bool is_kept = false;
        const cJSON *id;
        cJSON_ArrayForEach (id, change_ids(change))
            is_kept |= cJSON_GetObjectItemCaseSensitive(ids, id->valuestring) != NULL;
        if (!is_kept)
            cJSON_Delete(cJSON_DetachItemViaPointer(changes, change));
    }
}

static void add_event(const struct history *history, struct timeline *timeline, struct event event,
                      const cJSON *diff)
{
    cJSON *lines = history->is_for_people ? diff_list_lines(diff, false) : NULL;
    event.changes = spool_add_json(&history->archive->spool, lines ? lines : json_get(diff, DIFF(changes)));
    cJSON_Delete(lines);
    timeline->events = grow(timeline->events, timeline->event_count, sizeof *timeline->events);
    timeline->events[timeline->event_count++] = event;
}

/* A node that did not remember enough could not raise these itself. */
static void add_past(cJSON *memory, cJSON *document, time_t collected)
{
    bool is_whole = document_has_whole_past(document, collected);
    replay_fold(memory, document);
    const cJSON *past = json_get(document, DOCUMENT(past));
    if (is_whole || !past ||
        (!json_get(past, PAST(missing))->child && !json_get(past, PAST(growth))->child &&
         !json_get(past, PAST(relapses))->child))
        return;
    cJSON *found = checks_find(
        document, "gpu_missing nic_missing memory_wearing link_errors link_flapping fault_recurring");
    for (const cJSON *finding = found->child; finding; finding = finding->next)
        if (!document_has_finding(document, finding))
            json_append(json_get(document, DOCUMENT(findings)), json_copy(finding));
    cJSON_Delete(found);
}

static void note_entry(struct card_places *places, size_t server, size_t entry)
{
    for (struct card_place *place = places->items; place && place < places->items + places->count; place++) {
        place->server = server;
        place->last_entry = place->is_open ? entry : place->last_entry;
    }
}

static void follow_server(size_t index, void *context)
{
    const struct history_work *work = context;
    const struct history *history = work->history;
    const struct server *server = history->archive->servers.items[index];
    const struct archived_list *list = server->data;
    const char *search = history->archive->search;
    struct timeline *timeline = &work->timelines[index];
    struct node_changes tracker = {.holds_unseen_findings = !history->summary};
    cJSON *memory = cJSON_CreateObject();
    time_t previous = 0;
    timeline->summary = (struct summary){.node_id = server->id, .since = history->since};
    for (const struct archived *entry = list->items; list->is_wanted && entry < list->items + list->count;
         entry++) {
        cJSON *document = archive_load(history->archive, entry, READ_UNORDERED);
        timeline->has_lost_documents |= !document;
        if (!document)
            continue;
        /* The timeline tells what a node reported, but the hours must agree with fleet's verdicts. */
        if (history->summary) {
            replay_fold(memory, document);
            policy_judge_again(&(struct policy){0}, document);
        } else {
            add_past(memory, document, entry->stamp.collected);
        }
        cJSON *ids = search ? cJSON_CreateObject() : NULL;
        if (search)
            add_open_ids(&timeline->card_places, ids);
        if (search || history->is_for_people)
            card_places_advance(&timeline->card_places, server->id, document, entry->stamp.collected, search);
        note_entry(&timeline->card_places, index, (size_t)(entry - list->items));
        cJSON *diff = node_changes_advance(&tracker, document);
        if (history->summary)
            summary_advance(&timeline->summary, tracker.previous, entry->stamp.collected);
        if (diff && search) {
            add_open_ids(&timeline->card_places, ids);
            keep_changes_of(json_get(diff, DIFF(changes)), ids);
        }
        if (diff && !history->summary && json_get(diff, DIFF(changes))->child &&
            entry->stamp.collected >= history->since)
            add_event(history, timeline, (struct event){server->id, entry->stamp, .previous = previous},
                      diff);
        previous = entry->stamp.collected;
        cJSON_Delete(diff);
        cJSON_Delete(ids);
    }
    node_changes_free(&tracker);
    cJSON_Delete(memory);
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left;
    const struct event *b = right;
    int order = a->stamp.collected == b->stamp.collected ? strverscmp(a->node_id, b->node_id) : 0;
    return order ? order : stamp_compare(&a->stamp, &b->stamp);
}

static int compare_card_places(const void *left, const void *right)
{
    const struct card_place *a = left;
    const struct card_place *b = right;
    int order = (a->first > b->first) - (a->first < b->first);
    order = order ? order : strverscmp(a->node_id, b->node_id);
    order = order ? order : strcmp(a->device_id, b->device_id);
    return order ? order : text_compare(card_place_identity(a), card_place_identity(b));
}

void history_make(struct history *history)
{
    size_t count = history->archive->servers.count;
    struct history_work work = {history, allocate(count, sizeof *work.timelines)};
    parallel_run(count, follow_server, &work);
    if (history->summary) {
        cJSON_AddArrayToObject(history->summary, TIMELINE(nodes));
        cJSON_AddArrayToObject(history->summary, TIMELINE(devices));
    }
    for (struct timeline *timeline = work.timelines; timeline < work.timelines + count; timeline++) {
        for (size_t i = 0; i < timeline->event_count; i++) {
            history->events = grow(history->events, history->event_count, sizeof *history->events);
            history->events[history->event_count++] = timeline->events[i];
        }
        free(timeline->events);
        summary_end(&timeline->summary, time(NULL), history->summary);
        card_places_move(&timeline->card_places, &history->card_places);
        history->has_lost_documents |= timeline->has_lost_documents;
    }
    free(work.timelines);
    if (history->summary)
        summary_sort(history->summary);
    if (history->event_count)
        qsort(history->events, history->event_count, sizeof *history->events, compare_events);
    if (history->card_places.count)
        qsort(history->card_places.items, history->card_places.count, sizeof *history->card_places.items,
              compare_card_places);
}

void history_free(struct history *history)
{
    free(history->events);
    card_places_free(&history->card_places);
}

static cJSON *json_time(time_t moment)
{
    return json_take_string(clock_format(moment));
}

cJSON *history_next_event(void *context)
{
    struct history *history = context;
    if (history->next_event == history->event_count)
        return NULL;
    const struct event *event = &history->events[history->next_event++];
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, TIMELINE(node_id), json_string(event->node_id));
    json_set(entry, TIMELINE(collected_at), json_time(event->stamp.collected));
    json_set(entry, TIMELINE(previous_at), json_time(event->previous));
    json_set(entry, TIMELINE(changes), spool_read_json(&history->archive->spool, event->changes));
    return entry;
}

cJSON *history_describe_card_places(const struct history *history)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < history->card_places.count; i++) {
        const struct card_place *place = &history->card_places.items[i];
        if (place->last < history->since)
            continue;
        cJSON *entry = json_add_object(list);
        json_set(entry, TIMELINE(node_id), json_string(place->node_id));
        json_set(entry, place->kind->finding_key, json_string(place->device_id));
        json_set(entry, TIMELINE(serial), json_string(identity_serial(place->card)));
        json_set(entry, TIMELINE(uuid), json_string(identity_uuid(place->card)));
        json_set(entry, TIMELINE(first_at), json_time(place->first));
        json_set(entry, TIMELINE(last_at), json_time(place->last));
    }
    return list;
}
