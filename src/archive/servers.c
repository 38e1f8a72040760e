/* Telling servers apart. Documents first gather by what they say outright, and those parts are then joined.
 */
#include "archive/servers.h"

#include "base/set.h"
#include "base/text.h"
#include "document/keys.h"

#include <stdlib.h>
#include <string.h>

int stamp_compare(const struct stamp *a, const struct stamp *b)
{
    if (a->is_ahead != b->is_ahead)
        return a->is_ahead ? -1 : 1;
    if (a->collected != b->collected)
        return a->collected < b->collected ? -1 : 1;
    return a->file != b->file ? (a->file < b->file ? -1 : 1)
                              : (a->number > b->number) - (a->number < b->number);
}

int server_compare(const void *left, const void *right)
{
    const struct server *a = left;
    const struct server *b = right;
    int order = strcmp(a->id, b->id);
    order = order ? order : text_compare(a->serial, b->serial);
    return order || a->serial ? order : text_compare(a->machine, b->machine);
}

static struct server key_of(const cJSON *document)
{
    const cJSON *host = json_get(document, DOCUMENT(host));
    return (struct server){.id = (char *)json_text(host, HOST(id)),
                           .serial = (char *)json_text(host, HOST(serial)),
                           .machine = (char *)json_text(host, HOST(machine_id_hash))};
}

bool servers_is_newest(struct servers *servers, const cJSON *document, struct stamp stamp)
{
    struct server key = key_of(document);
    pthread_mutex_lock(&servers->lock);
    struct server **known = tfind(&key, &servers->index, server_compare);
    bool is_newest = !known || stamp.is_ahead || stamp_compare(&stamp, &(*known)->newest) > 0;
    pthread_mutex_unlock(&servers->lock);
    return is_newest;
}

static void note_ahead(struct server *server, struct stamp stamp)
{
    if (stamp.is_ahead && (!server->ahead.is_ahead || stamp_compare(&stamp, &server->ahead) > 0))
        server->ahead = stamp;
}

struct server *servers_hold(struct servers *servers, const cJSON *document, struct stamp stamp,
                            bool *is_newest)
{
    struct server key = key_of(document);
    struct names uuids = {0};
    for (const cJSON *gpu = json_get(document, DOCUMENT(gpus))->child; gpu; gpu = gpu->next)
        if (json_text(gpu, GPU(uuid)))
            names_add(&uuids, copy_text(json_text(gpu, GPU(uuid))));
    pthread_mutex_lock(&servers->lock);
    struct server **place = set_add(&servers->index, &key, server_compare);
    *is_newest = *place == &key || stamp_compare(&stamp, &(*place)->newest) > 0;
    if (*place == &key) {
        *place = allocate(1, sizeof **place);
        **place = (struct server){.id = copy_text(key.id), .serial = copy_known(key.serial)};
        servers->items = grow(servers->items, servers->count, sizeof(struct server *));
        servers->items[servers->count++] = *place;
    }
    struct server *server = *place;
    note_ahead(server, stamp);
    names_free(*is_newest ? &server->uuids : &uuids);
    if (*is_newest) {
        free(server->machine);
        server->machine = copy_known(key.machine);
        server->uuids = uuids;
        server->newest = stamp;
    }
    return server;
}

void servers_release(struct servers *servers)
{
    pthread_mutex_unlock(&servers->lock);
}

static void free_server(struct server *server)
{
    free(server->id);
    free(server->serial);
    free(server->machine);
    names_free(&server->uuids);
    free(server);
}

/* Among those of one id: the ones with a serial, and then the newest, first. */
static int compare_for_joining(const void *left, const void *right)
{
    const struct server *a = *(struct server *const *)left;
    const struct server *b = *(struct server *const *)right;
    int order = strverscmp(a->id, b->id);
    order = order ? order : (b->serial != NULL) - (a->serial != NULL);
    return order ? order : stamp_compare(&b->newest, &a->newest);
}

/* A machine id or a UUID, and the first server that has shown it. */
struct clue {
    char *text;
    struct server *server;
};

struct joining {
    void *clues;
    struct server *newest;
    struct server *newest_vague;
};

static int compare_clues(const void *a, const void *b)
{
    return strcmp(((const struct clue *)a)->text, ((const struct clue *)b)->text);
}

static void free_clue(void *clue)
{
    free(((struct clue *)clue)->text);
    free(clue);
}

/* Its UUIDs, which are the better clues because images are cloned with their machine id, and then that id. */
static const char *clue_of(const struct server *part, size_t index)
{
    return index < part->uuids.count    ? part->uuids.items[index]
           : index == part->uuids.count ? part->machine
                                        : NULL;
}

static bool is_vague(const struct server *part)
{
    return !part->machine || !part->uuids.count;
}

static struct server *follow_clue(const struct joining *joining, const char *text)
{
    struct clue **known = tfind(&(struct clue){.text = (char *)text}, &joining->clues, compare_clues);
    return known ? (*known)->server : NULL;
}

/* The server that this part became with a new mainboard: it reports later, from the same system and with most
 * of the same GPUs. */
static struct server *find_successor(const struct joining *joining, const struct server *part)
{
    for (size_t i = 0; part->machine && i < part->uuids.count; i++) {
        struct server *later = follow_clue(joining, part->uuids.items[i]);
        if (!later || !text_equal(later->machine, part->machine) ||
            later->newest.collected - part->newest.collected <= CLOCK_TOLERANCE)
            continue;
        size_t shared = 0;
        for (size_t j = i; j < part->uuids.count; j++)
            shared += follow_clue(joining, part->uuids.items[j]) == later;
        if (2 * shared > part->uuids.count)
            return later;
    }
    return NULL;
}

/* NULL for a part that is a server of its own. */
static struct server *find_owner(const struct joining *joining, const struct server *part)
{
    if (part->serial)
        return find_successor(joining, part);
    for (size_t i = 0; clue_of(part, i); i++) {
        struct server *known = follow_clue(joining, clue_of(part, i));
        if (known)
            return known;
    }
    return is_vague(part) ? joining->newest : joining->newest_vague;
}

static void note_clues(struct joining *joining, const struct server *part, struct server *owner)
{
    for (size_t i = 0; clue_of(part, i); i++) {
        struct clue *clue = allocate(1, sizeof *clue);
        *clue = (struct clue){copy_text(clue_of(part, i)), owner};
        struct clue **kept = set_add(&joining->clues, clue, compare_clues);
        if (*kept != clue)
            free_clue(clue);
    }
    if (!joining->newest)
        joining->newest = owner;
    /* Once it has a part that says more, a server is no longer just anyone's. */
    if (part == owner && is_vague(part) && !joining->newest_vague)
        joining->newest_vague = owner;
    else if (owner == joining->newest_vague && !is_vague(part))
        joining->newest_vague = NULL;
}

/* Moves the servers among the parts of one id to kept, and returns their number. */
static size_t join_parts(struct server **parts, size_t count, struct server **kept, server_merger *merge,
                         void *context)
{
    struct joining joining = {0};
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct server *part = parts[i];
        struct server *owner = find_owner(&joining, part);
        if (count > 1)
            note_clues(&joining, part, owner ? owner : part);
        if (!owner) {
            names_free(&part->uuids);
            kept[kept_count++] = part;
            continue;
        }
        bool is_newer = stamp_compare(&part->newest, &owner->newest) > 0;
        owner->data =
            is_newer ? merge(part->data, owner->data, context) : merge(owner->data, part->data, context);
        owner->newest = is_newer ? part->newest : owner->newest;
        note_ahead(owner, part->ahead);
        free_server(part);
    }
    tdestroy(joining.clues, free_clue);
    return kept_count;
}

static int compare_settled(const void *left, const void *right)
{
    const struct server *a = *(struct server *const *)left;
    const struct server *b = *(struct server *const *)right;
    return server_compare(a, b);
}

void servers_settle(struct servers *servers, server_merger *merge, void *context)
{
    set_forget(servers->index);
    servers->index = NULL;
    struct server **items = servers->items;
    if (servers->count)
        qsort(items, servers->count, sizeof(struct server *), compare_for_joining);
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < servers->count; start = end) {
        while (end < servers->count && strcmp(items[start]->id, items[end]->id) == 0)
            end++;
        size_t count = join_parts(items + start, end - start, items + kept, merge, context);
        qsort(items + kept, count, sizeof(struct server *), compare_settled);
        kept += count;
    }
    servers->count = kept;
}

void servers_drop(struct servers *servers, bool (*is_unwanted)(const struct server *server, void *context),
                  void (*free_data)(void *data, void *context), void *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < servers->count; i++) {
        struct server *server = servers->items[i];
        if (is_unwanted && !is_unwanted(server, context)) {
            servers->items[kept++] = server;
        } else {
            free_data(server->data, context);
            free_server(server);
        }
    }
    servers->count = kept;
}
