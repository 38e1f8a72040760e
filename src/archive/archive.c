/* Indexing documents, and loading them again. */
#include "archive/archive.h"

#include "document/document.h"

#include <stdlib.h>

/* The start of 2015. A clock that has lost its battery restarts well before it. */
#define EARLIEST 1420070400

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

static void take_document(cJSON *document, struct stamp stamp, void *context)
{
    struct archive *archive = context;
    if (!is_asked_for(archive, document) ||
        (archive->keeps_only_newest && !servers_is_newest(&archive->servers, document, stamp)))
        return;
    struct archived entry = {.stamp = stamp};
    if (archive->drops_misdated && (stamp.collected < EARLIEST || stamp.is_ahead)) {
        pthread_mutex_lock(&archive->servers.lock);
        add_entry(&archive->misdated, entry);
        pthread_mutex_unlock(&archive->servers.lock);
        return;
    }
    if (stamp.number || !archive->documents.files.items[stamp.file].is_regular)
        entry.copy = spool_add_json(&archive->spool, document);
    bool is_wanted = !archive->search || has_card(document, archive->search);
    bool is_newest;
    struct server *server = servers_hold(&archive->servers, document, stamp, &is_newest);
    struct archived_list *list = server->data = server->data ? server->data : allocate(1, sizeof *list);
    add_entry(list, entry);
    list->is_wanted |= is_wanted;
    servers_release(&archive->servers);
}

static void free_list(void *data)
{
    free(((struct archived_list *)data)->items);
    free(data);
}

static void *join_lists(void *newer, void *older)
{
    struct archived_list *list = newer;
    const struct archived_list *other = older;
    for (size_t i = 0; i < other->count; i++)
        add_entry(list, other->items[i]);
    list->is_wanted |= other->is_wanted;
    free_list(older);
    return list;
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
    document_set_read(&archive->documents, paths, count, READ_UNORDERED, take_document, archive);
    servers_settle(&archive->servers, join_lists);
    document_set_name_ahead(&archive->documents, &archive->servers);
    for (size_t i = 0; i < archive->servers.count; i++)
        sort_list(archive->servers.items[i]->data);
    sort_list(&archive->misdated);
}

cJSON *archive_load(struct archive *archive, const struct archived *entry)
{
    struct error error;
    cJSON *document = NULL;
    if (entry->copy.length)
        return spool_read_json(&archive->spool, entry->copy);
    const char *path = archive->documents.files.items[entry->stamp.file].path;
    struct reader *reader = reader_open(path, READ_UNORDERED);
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
    servers_free(&archive->servers, free_list);
    document_set_free(&archive->documents);
    spool_free(&archive->spool);
    free(archive->misdated.items);
}
