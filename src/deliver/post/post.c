/* What is sent when, and what becomes of a document that is not taken. */
#include "deliver/post/post.h"

#include "base/clock.h"
#include "base/json/json.h"
#include "base/random.h"
#include "deliver/post/send_queue.h"
#include "document/document.h"
#include "state/migrations.h"
#include "state/queue.h"
#include "state/queue_notes.h"

#include <stdlib.h>

struct post {
    struct endpoint endpoint;
    struct queue queue;
    const cJSON *document;
    char *key;
};

static bool send_directly(struct post *post)
{
    struct error error;
    bool unused;
    bool sent =
        endpoint_send(&post->endpoint, post->document, post->key, &unused, &error) == ENDPOINT_DELIVERED;
    if (!sent)
        diagnose("cannot deliver to %s: %s", post->endpoint.shown, error.message);
    return sent;
}

static bool is_recent(const cJSON *document, int64_t heartbeat)
{
    time_t then;
    struct timespec uptime;
    return clock_parse(json_text(document, DOCUMENT(collected_at)), &then) &&
           llabs(time(NULL) - then) * 1000 < heartbeat && clock_gettime(CLOCK_BOOTTIME, &uptime) == 0 &&
           time(NULL) - then <= uptime.tv_sec;
}

/* The only document that waits says the same, and may have arrived. It goes again under its own key, and
 * stands for this one. It cannot if another may arrive in between, since the server may ignore the repeat;
 * nor if it may be poisoned. */
static bool is_under_way(const struct post *post)
{
    const struct post_options *options = post->endpoint.options;
    struct names paths;
    struct error unused;
    struct queue_entry only = {0};
    queue_list(&post->queue, false, &paths, &unused);
    if (paths.count == 1 && !queue_was_bypassed(&post->queue))
        queue_read(&post->queue, paths.items[0], &only, &unused);
    bool is_alike = options->if_changed && document_has_same_digest(only.document, post->document) &&
                    is_recent(only.document, options->heartbeat) &&
                    !queue_may_be_hidden(&post->queue, only.document, post->document);
    bool is_same = only.tries.may_have_arrived && only.tries.refusals < REFUSALS_BEFORE_PROBE &&
                   (is_alike || json_equal(only.document, post->document));
    queue_entry_free(&only);
    names_free(&paths);
    return is_same;
}

enum admission {
    ADMISSION_QUEUED,
    ADMISSION_NEEDLESS,
    ADMISSION_FAILED,
};

static enum admission admit(const struct post *post, struct error *error)
{
    const struct post_options *options = post->endpoint.options;
    const struct queue *queue = &post->queue;
    bool is_latest;
    if (!queue_begin_run(queue, post->document, &is_latest, error))
        return ADMISSION_FAILED;
    enum admission admission =
        !is_latest || (options->if_changed && queue_is_current(queue, post->document, options->heartbeat))
            ? ADMISSION_NEEDLESS
        : is_under_way(post) || queue_add(queue, post->document, post->key, error) ? ADMISSION_QUEUED
                                                                                   : ADMISSION_FAILED;
    queue_unlock(queue);
    return admission;
}

static bool send_past_queue(struct post *post)
{
    bool has_waiting = queue_length(&post->queue) > 0;
    queue_note_delivered(&post->queue, NULL);
    if (has_waiting)
        queue_note_bypass(&post->queue);
    bool is_sent = send_directly(post);
    if (is_sent && !has_waiting && post->queue.lock >= 0)
        queue_note_delivered(&post->queue, post->document);
    return is_sent;
}

/* The document goes to the disk before it goes to the network, so that a kill loses nothing. */
static bool send_through_queue(struct post *post)
{
    const struct queue *queue = &post->queue;
    struct error error;
    enum admission admission = admit(post, &error);
    if (admission == ADMISSION_NEEDLESS && !queue_length(queue))
        return true;
    if (admission == ADMISSION_FAILED)
        diagnose("the document cannot be queued, so it is sent now or never: %s", error.message);
    bool has_set_aside;
    bool is_empty = send_queue(queue, &post->endpoint, &has_set_aside, &error);
    size_t length = queue_length(queue);
    if (!is_empty)
        diagnose(
            "cannot deliver to %s: %s; %zu %s queued for the next run; gpuinv queue can list and drop %s",
            post->endpoint.shown, error.message, length, length == 1 ? "document is" : "documents are",
            length == 1 ? "it" : "them");
    if (admission == ADMISSION_FAILED && !send_past_queue(post))
        return false;
    if (!has_set_aside && queue_has_rejected(queue, post->key)) {
        diagnose("another run sent this document, and %s rejected it; it is set aside in %s",
                 post->endpoint.shown, queue->folder);
        return false;
    }
    return is_empty && !has_set_aside;
}

static bool open_queue(struct post *post, struct error *error)
{
    const struct endpoint *endpoint = &post->endpoint;
    if (!migrate_queue(endpoint->options->state_folder, endpoint->identity, endpoint->identity_of_1_0,
                       endpoint->http->deadline, error))
        diagnose("the queue of release 1.0 is not taken over: %s", error->message);
    bool is_open = queue_open(&post->queue, endpoint->options->state_folder, endpoint->identity,
                              endpoint->shown, endpoint->http->deadline, error);
    post->queue.form = endpoint->form;
    return is_open;
}

/* A credential that cannot be read must cost no more than one that has expired. */
static enum status keep_for_later(struct post *post, const struct error *reason)
{
    struct error error;
    bool is_queued = open_queue(post, &error) && admit(post, &error) != ADMISSION_FAILED;
    diagnose("%s; the document %s%s", reason->message,
             is_queued ? "is queued for the next run" : "cannot be queued: ", is_queued ? "" : error.message);
    queue_close(&post->queue);
    return STATUS_OUTPUT;
}

static bool send_with_state(struct post *post)
{
    struct error error;
    bool is_open = open_queue(post, &error);
    if (!is_open)
        diagnose("%s; the document is sent now or never", error.message);
    bool sent = is_open ? send_through_queue(post) : send_past_queue(post);
    queue_close(&post->queue);
    return sent;
}

enum status post_deliver(const struct post_options *options, struct http *http, const cJSON *document,
                         struct buffer *plan)
{
    struct post post = {.document = document, .key = random_uuid()};
    struct error error;
    enum status status = STATUS_OK;
    bool is_ready = endpoint_open(&post.endpoint, options, http, document, &error) &&
                    http_check_files(http->options, &error);
    if (!is_ready && post.endpoint.identity && options->state_folder && !plan) {
        status = keep_for_later(&post, &error);
    } else if (!is_ready) {
        diagnose("%s", error.message);
        status = STATUS_USAGE;
    } else if (plan) {
        if (!endpoint_plan(&post.endpoint, document, plan, &error)) {
            diagnose("%s", error.message);
            status = STATUS_USAGE;
        }
    } else if (!(options->state_folder ? send_with_state(&post) : send_directly(&post))) {
        status = STATUS_OUTPUT;
    }
    endpoint_close(&post.endpoint);
    free(post.key);
    return status;
}
