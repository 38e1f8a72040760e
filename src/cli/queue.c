/* gpuinv queue: list, retry or drop the documents that were not delivered. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "document/keys.h"
#include "render/columns.h"
#include "state/folder.h"
#include "state/queue_notes.h"

enum {
    SHORT_ID = 8,
    PATIENCE = 10 * 1000, /* milliseconds, for a run that is sending */
};

struct listing_keys {
    char documents;
    char id, state, node_id, destination, collected_at, file, refusals, error;
};
#define LISTING(path) KEY_PATH(listing_keys, path)

enum action {
    ACTION_LIST,
    ACTION_RETRY,
    ACTION_DROP,
};

struct visit {
    enum action action;
    char *const *ids;
    size_t id_count;
    cJSON *documents; /* those that were listed, or acted on */
};

static bool names_entry(const char *id, const struct queue_entry *entry)
{
    return text_equal(id, "all") || text_equal(id, entry->is_set_aside ? "set_aside" : "waiting") ||
           (strlen(id) >= SHORT_ID && strncasecmp(entry->key, id, strlen(id)) == 0);
}

static bool is_named(const struct visit *visit, const struct queue_entry *entry)
{
    for (size_t i = 0; i < visit->id_count; i++)
        if (names_entry(visit->ids[i], entry))
            return true;
    return !visit->id_count;
}

static cJSON *describe(const struct queue *queue, const struct queue_entry *entry, enum action action)
{
    cJSON *item = cJSON_CreateObject();
    json_set(item, LISTING(id), json_string(entry->key));
    json_set(item, LISTING(state),
             json_string(action == ACTION_DROP ? "dropped"
                         : entry->is_set_aside ? "set_aside"
                                               : "waiting"));
    json_set(item, LISTING(node_id), json_copy(json_get(entry->document, DOCUMENT(host.id))));
    json_set(item, LISTING(destination), json_take_string(queue_label(queue)));
    json_set(item, LISTING(collected_at), json_copy(json_get(entry->document, DOCUMENT(collected_at))));
    json_set(item, LISTING(file), json_string(entry->path));
    json_set(item, LISTING(refusals), json_unsigned(entry->tries.refusals));
    json_set(item, LISTING(error), json_string(entry->tries.error));
    return item;
}

static bool act(const struct queue *queue, struct queue_entry *entry, enum action action, struct error *error)
{
    if (action == ACTION_LIST)
        return true;
    /* Whatever the server now has, the next run tells it the node's present state. */
    queue_note_delivered(queue, NULL);
    return action == ACTION_DROP ? queue_remove(queue, entry, error) : queue_put_back(queue, entry, error);
}

static bool visit_entries(const struct queue *queue, const struct names *paths, struct visit *visit,
                          struct error *error)
{
    bool is_done = true;
    for (size_t i = 0; is_done && i < paths->count; i++) {
        struct queue_entry entry;
        queue_read(queue, paths->items[i], &entry, error);
        bool is_gone = access(entry.path, F_OK) != 0 && errno == ENOENT;
        if (!is_gone && is_named(visit, &entry) && (is_done = act(queue, &entry, visit->action, error)))
            json_append(visit->documents, describe(queue, &entry, visit->action));
        queue_entry_free(&entry);
    }
    return is_done;
}

static bool visit_queue(const char *folder, struct visit *visit, struct error *error)
{
    struct queue queue;
    struct names set_aside = {0};
    struct names waiting = {0};
    bool is_done =
        (visit->action == ACTION_LIST ? queue_view_folder(&queue, folder, error)
                                      : queue_open_folder(&queue, folder, clock_now() + PATIENCE, error) &&
                                            queue_claim(&queue, error) && queue_lock(&queue, error)) &&
        queue_list(&queue, true, &set_aside, error) && queue_list(&queue, false, &waiting, error) &&
        visit_entries(&queue, &set_aside, visit, error) && visit_entries(&queue, &waiting, visit, error);
    names_free(&set_aside);
    names_free(&waiting);
    queue_close(&queue);
    return is_done;
}

static void print_listing(const cJSON *listing, struct buffer *out)
{
    const cJSON *documents = json_get(listing, LISTING(documents));
    if (!documents->child)
        return;
    struct columns columns = {.width = 6};
    columns_add_heading(&columns, "ID STATE COLLECTED DESTINATION NODE ERROR");
    for (const cJSON *item = documents->child; item; item = item->next) {
        columns_take(&columns, format_text("%.*s", SHORT_ID, json_text(item, LISTING(id))));
        columns_add(&columns, json_text(item, LISTING(state)));
        columns_add(&columns, json_text(item, LISTING(collected_at)));
        columns_add(&columns, json_text(item, LISTING(destination)));
        columns_add(&columns, json_text(item, LISTING(node_id)));
        columns_add(&columns, json_text(item, LISTING(error)));
    }
    columns_print(&columns, out);
}

static bool read_action(const struct options *options, struct visit *visit)
{
    const char *word = options->operand_count ? options->operands[0] : "list";
    visit->action = text_equal(word, "retry")  ? ACTION_RETRY
                    : text_equal(word, "drop") ? ACTION_DROP
                                               : ACTION_LIST;
    visit->ids = options->operands + 1;
    visit->id_count = options->operand_count ? options->operand_count - 1 : 0;
    bool is_valid = visit->action == ACTION_LIST ? text_equal(word, "list") : visit->id_count > 0;
    if (!is_valid)
        diagnose("usage: gpuinv queue [list|retry|drop] ID...; an ID is one from the list, or waiting, "
                 "set_aside or all");
    return is_valid;
}

static enum status judge_ids(const struct visit *visit)
{
    enum status status = STATUS_OK;
    for (size_t i = 0; i < visit->id_count; i++) {
        bool is_found = text_has_word("all waiting set_aside", visit->ids[i]);
        for (const cJSON *item = visit->documents->child; item; item = item->next)
            is_found |= names_entry(visit->ids[i],
                                    &(struct queue_entry){.key = json_get(item, LISTING(id))->valuestring});
        if (is_found)
            continue;
        diagnose("no document has the id '%s'; gpuinv queue lists them", visit->ids[i]);
        status = STATUS_NO;
    }
    return status;
}

static enum status run_queue(const struct options *options)
{
    struct visit visit;
    if (!read_action(options, &visit))
        return STATUS_USAGE;
    const char *state_folder =
        options->delivery.post.state_folder ? options->delivery.post.state_folder : USUAL_STATE_FOLDER;
    struct names folders;
    if (!queue_list_folders(state_folder, &folders) && (errno != ENOENT || access(state_folder, F_OK) != 0)) {
        diagnose(
            "cannot read the state folder %s: %s; run this as its owner, or name another with --state-dir",
            state_folder, strerror(errno));
        return STATUS_USAGE;
    }
    cJSON *listing = cJSON_CreateObject();
    visit.documents = cJSON_AddArrayToObject(listing, LISTING(documents));
    enum status status = STATUS_OK;
    for (size_t i = 0; i < folders.count; i++) {
        struct error error;
        if (visit_queue(folders.items[i], &visit, &error))
            continue;
        diagnose("%s", error.message);
        status = STATUS_OUTPUT;
    }
    status =
        status_worst(status ? status : judge_ids(&visit), output_result(options, listing, print_listing));
    if (visit.action == ACTION_RETRY && visit.documents->child)
        diagnose("the next run sends what waits; systemctl start gpuinv starts one now");
    cJSON_Delete(listing);
    names_free(&folders);
    return status;
}

const struct command queue_command = {.name = "queue",
                                      .operands = "[ACTION ID...]",
                                      .most_operands = SIZE_MAX,
                                      .groups = GROUP_FORMAT | GROUP_STATE_FOLDER,
                                      .help = "list, retry or drop undelivered documents",
                                      .run = run_queue,
                                      .formats = RESULT_FORMATS,
                                      .example = "queue retry set_aside"};
