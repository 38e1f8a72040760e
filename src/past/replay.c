/* Folding saved documents, and joining the result with what the node itself remembered. */
#include "past/replay.h"

#include "base/clock.h"
#include "checks/counters.h"
#include "document/read/check.h"
#include "past/memory.h"

static bool tells_the_same(const cJSON *a, const cJSON *b)
{
    static const char *const keys[] = {GROWTH(gpu_id), GROWTH(nic_id), GROWTH(port), GROWTH(counter),
                                       RELAPSE(code)};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (!json_agree(a, b, keys[i]))
            return false;
    return true;
}

static double weigh(const cJSON *item)
{
    const struct counter *counter = counter_find(json_text(item, GROWTH(counter)));
    return counter ? counter_excess(counter, json_count(item, GROWTH(increase)),
                                    json_count(item, GROWTH(seconds)))
                   : (double)json_count(item, RELAPSE(count));
}

/* Both may tell of one event, so of two items the graver counts, and never their sum. */
static void join_lists(cJSON *own, const cJSON *folded)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, folded) {
        cJSON *same = own->child;
        while (same && !tells_the_same(same, item))
            same = same->next;
        if (!same)
            json_append(own, json_copy(item));
        else if (weigh(item) > weigh(same))
            cJSON_ReplaceItemViaPointer(own, same, json_copy(item));
    }
}

void replay_fold(cJSON *memory, cJSON *document)
{
    time_t collected = 0;
    time_t forgotten;
    read_collected_at(document, &collected);
    if (clock_parse(json_text(document, DOCUMENT(past.forgotten_at)), &forgotten) &&
        (uint64_t)forgotten != json_count(memory, MEMORY(forgotten_at)))
        memory_forget(memory, NULL, forgotten);
    bool is_whole = document_has_whole_past(document, collected);
    cJSON *own = json_detach(document, DOCUMENT(past));
    memory_fold(memory, document);
    const cJSON *folded = json_get(document, DOCUMENT(past));
    if (own && folded && !is_whole) {
        join_lists(json_get(own, PAST(missing)), json_get(folded, PAST(missing)));
        join_lists(json_get(own, PAST(growth)), json_get(folded, PAST(growth)));
        join_lists(json_get(own, PAST(relapses)), json_get(folded, PAST(relapses)));
    }
    json_set(document, DOCUMENT(past), own);
}

static bool is_well_dated(struct stamp stamp)
{
    return !stamp.is_ahead && stamp.collected >= CLOCK_EARLIEST;
}

/* It starts with the last document before the 30 days, which tells how they began. */
cJSON *replay_load(struct archive *archive, const struct archived_list *list, size_t index,
                   enum read_extent extent)
{
    const struct archived *last = &list->items[index];
    const struct archived *entry = last;
    cJSON *document = archive_load(archive, last, extent);
    if (!document || document_has_whole_past(document, last->stamp.collected))
        return document;
    while (entry > list->items && entry->stamp.collected >= last->stamp.collected - PAST_SECONDS &&
           is_well_dated(entry[-1].stamp))
        entry--;
    cJSON *memory = cJSON_CreateObject();
    for (; entry < last; entry++) {
        cJSON *older = archive_load(archive, entry, READ_UNORDERED);
        if (older)
            replay_fold(memory, older);
        cJSON_Delete(older);
    }
    replay_fold(memory, document);
    cJSON_Delete(memory);
    return document;
}
