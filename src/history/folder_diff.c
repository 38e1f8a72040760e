/* Pairing the servers of two archives, and comparing each pair. */
#include "history/folder_diff.h"

#include "base/parallel.h"
#include "base/text.h"
#include "diff/diff.h"
#include "diff/keys.h"
#include "history/change_groups.h"
#include "history/keys.h"
#include "render/columns.h"

#include <stdlib.h>
#include <string.h>

struct server_pair {
    const struct server *servers[2];
    cJSON *entry; /* NULL when there is nothing to tell */
    cJSON *lines;
    bool is_lost;
};

struct comparison {
    struct archive *archives[2];
    struct server_pair *pairs;
    size_t count;
};

static void compare_pair(size_t index, void *context)
{
    struct comparison *comparison = context;
    struct server_pair *pair = &comparison->pairs[index];
    cJSON *documents[2];
    for (size_t side = 0; side < 2; side++) {
        const struct archived_list *list = pair->servers[side]->data;
        documents[side] =
            archive_load(comparison->archives[side], &list->items[list->count - 1], READ_UNORDERED);
    }
    pair->is_lost = !documents[0] || !documents[1];
    cJSON *diff = pair->is_lost ? NULL : diff_make(documents[0], documents[1]);
    if (diff && (json_get(diff, DIFF(changes))->child || json_get(diff, DIFF(caveats))->child)) {
        pair->lines = diff_list_lines(diff, true);
        pair->entry = cJSON_CreateObject();
        json_set(pair->entry, TIMELINE(node_id), json_string(pair->servers[1]->id));
        json_set(pair->entry, TIMELINE(changes), json_detach(diff, DIFF(changes)));
        json_set(pair->entry, TIMELINE(caveats), json_detach(diff, DIFF(caveats)));
    }
    cJSON_Delete(diff);
    cJSON_Delete(documents[0]);
    cJSON_Delete(documents[1]);
}

static bool is_alone(const struct servers *servers, size_t index)
{
    const char *id = servers->items[index]->id;
    return (!index || !text_equal(servers->items[index - 1]->id, id)) &&
           (index + 1 == servers->count || !text_equal(servers->items[index + 1]->id, id));
}

/* One server under an id on each side is the same node, even with a new mainboard. */
static int compare_places(const struct servers *old, size_t i, const struct servers *new, size_t j)
{
    if (i == old->count || j == new->count)
        return i == old->count ? 1 : -1;
    int order = strverscmp(old->items[i]->id, new->items[j]->id);
    return order || (is_alone(old, i) && is_alone(new, j)) ? order
                                                           : server_compare(old->items[i], new->items[j]);
}

struct folder_diff folder_diff_make(struct archive *old, struct archive *new)
{
    struct comparison comparison = {{old, new}, allocate(old->servers.count, sizeof *comparison.pairs), 0};
    cJSON *added = cJSON_CreateArray();
    cJSON *removed = cJSON_CreateArray();
    for (size_t i = 0, j = 0; i < old->servers.count || j < new->servers.count;) {
        int order = compare_places(&old->servers, i, &new->servers, j);
        if (order < 0)
            json_append(removed, json_string(old->servers.items[i++]->id));
        else if (order > 0)
            json_append(added, json_string(new->servers.items[j++]->id));
        else
            comparison.pairs[comparison.count++] =
                (struct server_pair){.servers = {old->servers.items[i++], new->servers.items[j++]}};
    }
    parallel_run(comparison.count, compare_pair, &comparison);

    struct folder_diff diff = {.result = cJSON_CreateObject(), .lines = cJSON_CreateArray()};
    cJSON *nodes = cJSON_CreateArray();
    bool has_changed = added->child || removed->child;
    for (const struct server_pair *pair = comparison.pairs; pair < comparison.pairs + comparison.count;
         pair++) {
        diff.has_lost_documents |= pair->is_lost;
        has_changed |= cJSON_GetArraySize(json_get(pair->entry, TIMELINE(changes))) > 0;
        json_append(nodes, pair->entry);
        json_append(diff.lines, pair->lines);
    }
    free(comparison.pairs);
    json_set(diff.result, TIMELINE(changed), cJSON_CreateBool(has_changed));
    json_set(diff.result, TIMELINE(added_nodes), added);
    json_set(diff.result, TIMELINE(removed_nodes), removed);
    json_set(diff.result, TIMELINE(nodes), nodes);
    return diff;
}

void folder_diff_free(struct folder_diff *diff)
{
    cJSON_Delete(diff->lines);
    cJSON_Delete(diff->result);
}

static void add_lone_nodes(struct change_groups *groups, const cJSON *ids, const char *text)
{
    cJSON *lines = cJSON_CreateArray();
    json_append(lines, cJSON_CreateObject());
    json_set(lines->child, DIFF_LINE(facts), json_string(ids->string));
    json_set(lines->child, DIFF_LINE(text), json_string(text));
    for (const cJSON *id = ids->child; id; id = id->next)
        change_groups_add(groups, id->valuestring, 0, lines);
    cJSON_Delete(lines);
}

void folder_diff_print(struct sink *sink, void *context)
{
    const struct folder_diff *diff = context;
    struct change_groups groups = {0};
    add_lone_nodes(&groups, json_get(diff->result, TIMELINE(added_nodes)),
                   "added     only the new fleet has a document");
    add_lone_nodes(&groups, json_get(diff->result, TIMELINE(removed_nodes)),
                   "removed   only the old fleet has a document");
    const cJSON *node = json_get(diff->result, TIMELINE(nodes))->child;
    for (const cJSON *lines = diff->lines->child; lines; lines = lines->next, node = node->next)
        change_groups_add(&groups, json_text(node, TIMELINE(node_id)), 0, lines);
    if (!json_is_true(diff->result, TIMELINE(changed)))
        print_line(&sink->text, "No changes%s.", groups.count ? " in what could be compared" : "");
    change_groups_print(&groups, sink);
}
