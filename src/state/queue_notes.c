/* The notes in a queue's folder. */
#include "state/queue_notes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "document/document.h"
#include "document/read/check.h"
#include "state/folder.h"
#include "state/run_order.h"

#define SETBACKS_KEPT 32
#define DAY (24 * (time_t)3600)

/* The fingerprint, the digest and the time of collection stand under the document's own keys. */
struct note_keys {
    char delivered_at, boot_id, form;                     /* in "delivered" */
    char started_at_microseconds, node_id, set_back_from; /* in "last-run" */
};
#define NOTE(path) KEY_PATH(note_keys, path)

static char *read_boot_id(void)
{
    return files_read_text(AT_FDCWD, "/proc/sys/kernel/random/boot_id");
}

/* An empty folder in memory says that the queue's folder is behind the destination. The timer's sandbox can
 * write there, and shares it with runs by hand. A boot wipes it, which is why a note holds for one boot only.
 */
static char *outdated_mark(const struct queue *queue)
{
    /* Another user cannot look below the state folder, and must come to the same name. */
    const char *id = strrchr(queue->folder, '/');
    const char *layout = memrchr(queue->folder, '/', (size_t)(id - queue->folder));
    char *given = format_text("%.*s", (int)(layout - queue->folder), queue->folder);
    char *real = realpath(given, NULL);
    char *name = format_text("%s%s", real ? real : given, layout);
    char *hash = hash_hex(name, strlen(name));
    char *mark = format_text("/dev/shm/gpuinv-outdated-%.16s", hash);
    free(hash);
    free(name);
    free(real);
    free(given);
    return mark;
}

void queue_note_bypass(const struct queue *queue)
{
    char *mark = outdated_mark(queue);
    if (mkdir(mark, 0700) != 0 && errno != EEXIST)
        diagnose("%s/delivered is outdated, so --if-changed may skip a change; remove it", queue->folder);
    free(mark);
}

bool queue_was_bypassed(const struct queue *queue)
{
    char *mark = outdated_mark(queue);
    bool is_marked = access(mark, F_OK) == 0;
    free(mark);
    return is_marked;
}

/* Readers leave out a document from the far future, so it hides nothing until its day comes. */
bool queue_may_be_hidden(const struct queue *queue, const cJSON *sent, const cJSON *document)
{
    cJSON *last = state_recall(queue->folder, "last-run");
    time_t then;
    time_t now;
    bool is_dated = read_collected_at(sent, &then) && read_collected_at(document, &now);
    bool is_hidden = false;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(last, NOTE(set_back_from))) {
        time_t ahead;
        is_hidden |= !is_dated || (clock_parse_any(cJSON_GetStringValue(item), &ahead) && then <= ahead &&
                                   (ahead < now + DAY || now < then));
    }
    cJSON_Delete(last);
    return is_hidden;
}

/* A sender notes a delivery before it removes the entry, so the note is up to date once nothing waits. */
bool queue_is_current(const struct queue *queue, const cJSON *document, int64_t heartbeat)
{
    if (queue_length(queue))
        return false;
    cJSON *note = state_recall(queue->folder, "delivered");
    char *boot_id = read_boot_id();
    time_t then;
    time_t now = time(NULL);
    bool is_current =
        document_has_same_digest(note, document) && clock_parse(json_text(note, NOTE(delivered_at)), &then) &&
        then <= now && (int64_t)(now - then) * 1000 < heartbeat &&
        (!json_get(note, NOTE(boot_id)) || text_equal(json_text(note, NOTE(boot_id)), boot_id)) &&
        (!json_get(note, NOTE(form)) || text_equal(json_text(note, NOTE(form)), queue->form)) &&
        !queue_was_bypassed(queue) && !queue_may_be_hidden(queue, note, document);
    free(boot_id);
    cJSON_Delete(note);
    return is_current;
}

void queue_note_delivered(const struct queue *queue, const cJSON *document)
{
    cJSON *note = document ? cJSON_CreateObject() : NULL;
    if (note) {
        json_set(note, DOCUMENT(fingerprint), json_copy(json_get(document, DOCUMENT(fingerprint))));
        json_set(note, DOCUMENT(digest), json_copy(json_get(document, DOCUMENT(digest))));
        json_set(note, DOCUMENT(collected_at), json_copy(json_get(document, DOCUMENT(collected_at))));
        json_set(note, NOTE(form), json_string(queue->form));
        json_set(note, NOTE(delivered_at), json_take_string(clock_format(time(NULL))));
        json_set(note, NOTE(boot_id), json_take_string(read_boot_id()));
    }
    char *mark = outdated_mark(queue);
    if (state_keep(queue->folder, "delivered", note))
        rmdir(mark);
    else
        queue_note_bypass(queue);
    free(mark);
}

/* The times from which the clock has gone back, up to this document. NULL if it never has. */
static cJSON *list_setbacks(const cJSON *last, bool has_gone_back)
{
    const cJSON *known = json_get(last, NOTE(set_back_from));
    cJSON *times = cJSON_IsArray(known) ? json_copy(known) : has_gone_back ? cJSON_CreateArray() : NULL;
    if (has_gone_back)
        json_append(times, json_copy(json_get(last, DOCUMENT(collected_at))));
    if (cJSON_GetArraySize(times) > SETBACKS_KEPT)
        cJSON_DeleteItemFromArray(times, 0);
    return times;
}

static bool note_run(const struct queue *queue, int64_t started, const cJSON *document)
{
    cJSON *last = state_recall(queue->folder, "last-run");
    int64_t then = (int64_t)json_count(last, NOTE(started_at_microseconds));
    time_t collected;
    time_t last_collected;
    bool is_comparable = text_equal(json_text(document, DOCUMENT(host.id)), json_text(last, NOTE(node_id))) &&
                         read_collected_at(document, &collected) && read_collected_at(last, &last_collected);
    /* A start in the future is that of a clock that has since been set back. */
    if (is_comparable && started < then && then <= clock_wall() && collected <= last_collected) {
        cJSON_Delete(last);
        diagnose("a run that began later has handed in its document, so this older one is dropped");
        return false;
    }
    cJSON *note = cJSON_CreateObject();
    json_set(note, NOTE(set_back_from), list_setbacks(last, is_comparable && collected < last_collected));
    cJSON_Delete(last);
    json_set(note, NOTE(started_at_microseconds), json_signed(started));
    json_set(note, NOTE(node_id), json_copy(json_get(document, DOCUMENT(host.id))));
    json_set(note, DOCUMENT(collected_at), json_copy(json_get(document, DOCUMENT(collected_at))));
    state_keep(queue->folder, "last-run", note);
    return true;
}

bool queue_begin_run(const struct queue *queue, const cJSON *document, bool *is_latest, struct error *error)
{
    int64_t started = run_order_await(queue->deadline);
    bool is_locked = queue_lock(queue, error);
    run_order_end();
    if (is_locked)
        queue_sweep(queue);
    *is_latest = is_locked && note_run(queue, started, document);
    return is_locked;
}
