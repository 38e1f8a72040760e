/* Emptying a queue. An outage and a poisoned document look alike, until the server takes a later document. */
#include "deliver/post/send_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "state/queue_notes.h"

enum place {
    PLACE_FIRST,
    PLACE_SECOND,
    PLACE_LAST,
};

struct sender {
    const struct queue *queue;
    struct endpoint *endpoint;
    char *ahead;         /* the path of a later document that the server has taken out of turn; or NULL */
    bool is_overwritten; /* and it must go again, as when an older one may have arrived since */
    bool has_set_aside;
};

static bool may_be_poison(enum endpoint_result result)
{
    return result != ENDPOINT_DELIVERED && result != ENDPOINT_UNAVAILABLE;
}

/* The entry's path is NULL if there is none. It is marked before the lock is given up, so that no other run
 * replaces it, and a kill leaves it marked. */
static bool take(const struct sender *sender, enum place place, struct queue_entry *entry,
                 struct error *error)
{
    *entry = (struct queue_entry){0};
    struct names paths;
    if (!queue_lock(sender->queue, error))
        return false;
    bool is_listed = queue_list(sender->queue, false, &paths, error);
    if (paths.count > place) {
        queue_read(sender->queue, paths.items[place == PLACE_LAST ? paths.count - 1 : place], entry, error);
        queue_note_tries(sender->queue, entry->key,
                         &(struct tries){true, entry->tries.refusals, entry->tries.error});
    }
    names_free(&paths);
    queue_unlock(sender->queue);
    return is_listed;
}

static bool is_suspect(const struct queue_entry *entry, enum endpoint_result result)
{
    return result == ENDPOINT_REJECTED ||
           (result == ENDPOINT_REFUSED && entry->tries.refusals >= REFUSALS_BEFORE_PROBE) ||
           (result == ENDPOINT_UNANSWERED && entry->tries.refusals >= SILENCES_BEFORE_PROBE);
}

/* For a damaged entry, the error comes in with the damage. */
static enum endpoint_result send_entry(struct sender *sender, struct queue_entry *entry, const char *key,
                                       bool *may_have_arrived, struct error *error)
{
    *may_have_arrived = false;
    enum endpoint_result result =
        entry->document ? endpoint_send(sender->endpoint, entry->document, key, may_have_arrived, error)
                        : ENDPOINT_REJECTED;
    sender->is_overwritten |= *may_have_arrived;
    if (*may_have_arrived)
        queue_note_delivered(sender->queue, NULL);
    if (result == ENDPOINT_DELIVERED)
        return result;
    entry->tries.may_have_arrived |= *may_have_arrived;
    entry->tries.refusals += may_be_poison(result);
    free(entry->tries.error);
    entry->tries.error = copy_text(error->message);
    queue_note_tries(sender->queue, entry->key, &entry->tries);
    return result;
}

/* A document that makes the server hang must leave time for those after it. Returns the old deadline. */
static int64_t halve_time(const struct sender *sender)
{
    struct http *http = sender->endpoint->http;
    int64_t deadline = http->deadline;
    http->deadline -= (deadline - clock_now()) / 2;
    return deadline;
}

/* A document that goes out of turn stays queued, and does not use up its own key: if older ones still arrive,
 * it must be sent after them, and not be taken for a repeat. One that makes no request proves nothing. */
static bool probe(struct sender *sender, const struct queue_entry *suspect, enum place place)
{
    struct queue_entry entry;
    struct error unused;
    if (take(sender, place, &entry, &unused) && entry.path) {
        char *key = endpoint_derive_key(entry.key, suspect->key);
        int64_t deadline = halve_time(sender);
        bool has_arrived;
        enum endpoint_result result = send_entry(sender, &entry, key, &has_arrived, &unused);
        if ((result == ENDPOINT_DELIVERED && has_arrived) || result == ENDPOINT_PARTLY_TAKEN) {
            sender->ahead = copy_text(entry.path);
            sender->is_overwritten = suspect->tries.may_have_arrived || result == ENDPOINT_PARTLY_TAKEN;
        }
        sender->endpoint->http->deadline = deadline;
        free(key);
    }
    queue_entry_free(&entry);
    return sender->ahead != NULL;
}

static bool set_aside(struct sender *sender, struct queue_entry *entry, struct error *error)
{
    if (!queue_set_aside(sender->queue, entry, error))
        return false;
    sender->has_set_aside = true;
    diagnose("%s %s: %s; it is set aside as %s, and gpuinv queue can retry or drop it",
             entry->document ? "a document was rejected by" : "a damaged document was queued for",
             sender->endpoint->shown, error->message, entry->path);
    return true;
}

static void forget_ahead(struct sender *sender)
{
    free(sender->ahead);
    sender->ahead = NULL;
}

static enum endpoint_result give_turn(struct sender *sender, struct queue_entry *entry, struct error *error)
{
    struct http *http = sender->endpoint->http;
    bool may_hang = entry->tries.refusals >= SILENCES_BEFORE_PROBE && queue_length(sender->queue) > 1;
    int64_t deadline = may_hang ? halve_time(sender) : http->deadline;
    bool unused;
    enum endpoint_result result = send_entry(sender, entry, entry->key, &unused, error);
    http->deadline = deadline;
    return result;
}

enum fate {
    FATE_DELIVERED,
    FATE_WAITS,
    FATE_SET_ASIDE,
};

/* A document is given up only when the server has shown that it takes something else. */
static enum fate send_in_turn(struct sender *sender, struct queue_entry *entry, struct error *error)
{
    /* Paths sort by age. Another run may have put a newer document in place of the one that went ahead. */
    if (sender->ahead && strcmp(entry->path, sender->ahead) >= 0) {
        bool is_there = text_equal(entry->path, sender->ahead) && !sender->is_overwritten;
        forget_ahead(sender);
        if (is_there)
            return FATE_DELIVERED;
    }
    enum endpoint_result result = give_turn(sender, entry, error);
    if (!entry->document)
        return FATE_SET_ASIDE;
    bool holds_back = result == ENDPOINT_PARTLY_TAKEN && queue_length(sender->queue) > 1;
    /* The server may have come back or gone down just now, so the document gets one more turn. */
    if (holds_back || (is_suspect(entry, result) && !sender->ahead &&
                       (probe(sender, entry, PLACE_SECOND) || probe(sender, entry, PLACE_LAST)))) {
        result = give_turn(sender, entry, error);
        if (result == ENDPOINT_DELIVERED)
            forget_ahead(sender);
    }
    /* One silence proves nothing: the run's time may be up. */
    bool is_at_fault = result == ENDPOINT_PARTLY_TAKEN
                           ? holds_back || sender->ahead
                           : sender->ahead && (result == ENDPOINT_REFUSED || is_suspect(entry, result));
    return result == ENDPOINT_DELIVERED ? FATE_DELIVERED : is_at_fault ? FATE_SET_ASIDE : FATE_WAITS;
}

/* True when the entry has left the queue. */
static bool settle(struct sender *sender, struct queue_entry *entry, struct error *error)
{
    enum fate fate = send_in_turn(sender, entry, error);
    if (fate == FATE_WAITS || !queue_lock(sender->queue, error))
        return false;
    if (fate == FATE_DELIVERED)
        queue_note_delivered(sender->queue, entry->document);
    bool has_left =
        fate == FATE_DELIVERED ? queue_remove(sender->queue, entry, error) : set_aside(sender, entry, error);
    queue_unlock(sender->queue);
    return has_left;
}

bool send_queue(const struct queue *queue, struct endpoint *endpoint, bool *has_set_aside,
                struct error *error)
{
    struct sender sender = {.queue = queue, .endpoint = endpoint};
    bool is_empty = false;
    for (bool going = queue_claim(queue, error); going;) {
        struct queue_entry entry;
        going = take(&sender, PLACE_FIRST, &entry, error);
        is_empty = going && !entry.path;
        going = going && entry.path && settle(&sender, &entry, error);
        queue_entry_free(&entry);
    }
    free(sender.ahead);
    *has_set_aside = sender.has_set_aside;
    return is_empty;
}
