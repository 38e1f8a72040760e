/* Choosing the server and the document. */
#include "cli/from_folder.h"

#include "history/history.h"
#include "history/keys.h"
#include "past/replay.h"

#include <sys/stat.h>

bool is_folder(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void read_folder(const struct options *options, struct archive *archive)
{
    struct expected_nodes nodes = expected_nodes_start(&options->nodes);
    archive->nodes = nodes.count ? &nodes : NULL;
    archive_read(archive, (char *const *)&options->from, 1);
    cJSON_Delete(expected_nodes_end(&nodes));
    archive->nodes = NULL;
}

cJSON *folder_load_newest(const struct options *options)
{
    struct archive archive = ARCHIVE_EMPTY;
    archive.extent = READ_WHOLE;
    archive.span.from = time(NULL);
    read_folder(options, &archive);
    const struct archived_list *list = archive.servers.count == 1 ? archive.servers.items[0]->data : NULL;
    cJSON *document = list ? replay_load(&archive, list, list->count - 1, READ_WHOLE) : NULL;
    if (!list)
        diagnose("%s has documents of %zu %s", options->from, archive.servers.count,
                 options->nodes.count ? "servers with that name, not of one" : "nodes; name one with --node");
    archive_free(&archive);
    return document;
}

cJSON *folder_load_card(const struct options *options, const char *name, cJSON *story)
{
    struct archive archive = ARCHIVE_EMPTY;
    archive.search = name;
    archive.drops_misdated = true;
    read_folder(options, &archive);
    struct history history = {.archive = &archive};
    history_make(&history);
    const struct card_place *last = NULL;
    for (const struct card_place *place = history.card_places.items;
         place && place < history.card_places.items + history.card_places.count; place++)
        last = identity_is_named(place->card, name) && (!last || place->last >= last->last) ? place : last;
    cJSON *document =
        last ? replay_load(&archive, archive.servers.items[last->server]->data, last->last_entry, READ_BRIEF)
             : NULL;
    if (document) {
        json_set(story, last->kind->finding_key, json_string(last->device_id));
        json_set(story, TIMELINE(sightings), history_describe_card_places(&history));
        cJSON *events = cJSON_AddArrayToObject(story, TIMELINE(events));
        for (cJSON *event; (event = history_next_event(&history));)
            json_append(events, event);
    }
    history_free(&history);
    archive_free(&archive);
    return document;
}
