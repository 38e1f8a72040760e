/* Indexing documents, and loading them again. */
#include "archive/archive.h"

#include "base/clock.h"
#include "document/document.h"

#include <stdlib.h>

static void add_entry(struct archived_list *list, struct archived entry)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = entry;
}

static bool is_asked_for(const struct archive *archive, const cJSON *document)
{
    return !archive->nodes || expected_nodes_answer(archive->nodes, json_text(document, DOCUMENT(host.id)),
                                                    json_text(document, DOCUMENT(host.hostname)));
}

static bool has_card(const cJSON *document, const char *search)
{
    for (size_t kind = 0; kind < DEVICE_KINDS; kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, device_kinds[kind].list))
            if (identity_mentions(device, search))
                return true;
    }
    return false;
}

static void reach_back(const struct archive *archive, struct stamp stamp, bool has_whole_past)
{
    time_t from = archive->history_from ? archive->history_from : stamp.collected;
    if (archive->history_from || !has_whole_past)
        series_plan_reach_back(archive->documents.plan, stamp.file,
                               from > PAST_SECONDS ? from - PAST_SECONDS : 1);
    if (archive->trend_from)
        series_plan_reach_back(archive->documents.plan, stamp.file, archive->trend_from);
}

static void keep(struct archive *archive, cJSON *document, struct archived entry, bool may_be_newest)
{
    const struct reducer *reducer = archive->reducer;
    bool is_wanted = !archive->search || has_card(document, archive->search);
    bool has_whole_past = document_has_whole_past(document, entry.stamp.collected);
    reach_back(archive, entry.stamp, has_whole_past);
    void *reduced =
        reducer && may_be_newest ? reducer->reduce(document, entry.stamp, reducer->context) : NULL;
    bool is_newest;
    struct server *server = servers_hold(&archive->servers, document, entry.stamp, &is_newest);
    struct archived_list *list = server->data = server->data ? server->data : allocate(1, sizeof *list);
    add_entry(list, entry);
    list->is_wanted |= is_wanted;
    void *unneeded = is_newest ? list->reduced : reduced;
    list->reduced = is_newest ? reduced : list->reduced;
    list->has_whole_past = is_newest ? has_whole_past : list->has_whole_past;
    servers_release(&archive->servers);
    if (reducer)
        reducer->release(unneeded);
}

static void take_document(cJSON *document, struct stamp stamp, void *context)
{
    struct archive *archive = context;
    if (!is_asked_for(archive, document) || (archive->span.until && stamp.collected > archive->span.until))
        return;
    archive->document_count++;
    if (archive->reducer && archive->reducer->notice)
        archive->reducer->notice(document, archive->reducer->context);
    bool may_be_newest = servers_is_newest(&archive->servers, document, stamp);
    if (archive->keeps_only_newest && !may_be_newest)
        return;
    struct archived entry = {.stamp = stamp};
    if (archive->drops_misdated && (stamp.collected < CLOCK_EARLIEST || stamp.is_ahead)) {
        pthread_mutex_lock(&archive->servers.lock);
        add_entry(&archive->misdated, entry);
        pthread_mutex_unlock(&archive->servers.lock);
        return;
    }
    if (stamp.number || !archive->documents.files.items[stamp.file].is_regular)
        entry.copy = spool_add_json(&archive->spool, document);
    keep(archive, document, entry, may_be_newest);
}

static void free_list(void *data, void *context)
{
    const struct archive *archive = context;
    struct archived_list *list = data;
    if (archive->reducer)
        archive->reducer->release(list->reduced);
    free(list->items);
    free(list);
}

static void *join_lists(void *newer, void *older, void *context)
{
    struct archived_list *list = newer;
    const struct archived_list *other = older;
    for (size_t i = 0; i < other->count; i++)
        add_entry(list, other->items[i]);
    list->is_wanted |= other->is_wanted;
    free_list(older, context);
    return list;
}

/* One that has since been replaced under the same name, and shows only because its successor's past was read.
 */
static bool is_former(const struct server *server, void *context)
{
    const struct archive *archive = context;
    return !archive->history_from && series_plan_is_background(archive->documents.plan, server->newest.file);
}

static int compare_entries(const void *a, const void *b)
{
    return stamp_compare(&((const struct archived *)a)->stamp, &((const struct archived *)b)->stamp);
}

static void sort_list(struct archived_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_entries);
}

void archive_read(struct archive *archive, char *const *paths, size_t count)
{
    document_set_read(&archive->documents, paths, count, archive->extent, archive->span, take_document,
                      archive);
    servers_settle(&archive->servers, join_lists, archive);
    servers_drop(&archive->servers, is_former, free_list, archive);
    archive->document_count += series_plan_count_unopened(archive->documents.plan);
    document_set_name_ahead(&archive->documents, &archive->servers);
    for (size_t i = 0; i < archive->servers.count; i++)
        sort_list(archive->servers.items[i]->data);
    sort_list(&archive->misdated);
}

cJSON *archive_load(struct archive *archive, const struct archived *entry, enum read_extent extent)
{
    struct error error;
    cJSON *document = NULL;
    if (entry->copy.length)
        return spool_read_json(&archive->spool, entry->copy);
    const char *path = archive->documents.files.items[entry->stamp.file].path;
    struct reader *reader = reader_open(path, extent);
    while (reader_next(reader, &document, &error) == READ_BAD)
        continue;
    reader_close(reader);
    /* A file that is replaced with each run has only moved on in time, and is still this node's. */
    if (!document)
        diagnose("%s: it went away while it was read", path);
    return document;
}

bool archive_check(const struct archive *archive)
{
    struct error error;
    bool is_sound = spool_check(&archive->spool, &error);
    if (!is_sound)
        diagnose("%s", error.message);
    return is_sound;
}

void archive_free(struct archive *archive)
{
    servers_drop(&archive->servers, NULL, free_list, archive);
    free(archive->servers.items);
    document_set_free(&archive->documents);
    spool_free(&archive->spool);
    free(archive->misdated.items);
}
