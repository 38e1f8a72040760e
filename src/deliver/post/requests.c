/* Making and sending the requests for a document. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/gzip.h"
#include "base/hash.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "deliver/http/headers.h"
#include "deliver/http/url.h"
#include "deliver/post/endpoint.h"
#include "deliver/post/reply.h"
#include "document/placeholders.h"
#include "render/columns.h"

/* Some servers answer with all that they have stored. */
#define REPLY_LIMIT ((size_t)4 << 20)
/* Milliseconds. jq is stopped a little before the deadline. */
#define LAST_MOMENT 10

/* Takes the value. */
static char *render(const struct post_options *options, cJSON *value)
{
    struct buffer body = {0};
    cJSON *envelope = options->envelope ? cJSON_CreateObject() : NULL;
    if (envelope)
        json_set(envelope, options->envelope, value);
    options->format->render(envelope ? envelope : value, JSON_COMPACT, &body);
    cJSON_Delete(envelope ? envelope : value);
    return buffer_take(&body);
}

static bool make_bodies(const struct endpoint *endpoint, const cJSON *document, struct names *bodies,
                        struct error *error)
{
    if (!endpoint->transform.text) {
        names_add(bodies, render(endpoint->options, json_copy(document)));
        return true;
    }
    struct buffer input = {0};
    struct names values = {0};
    json_print(document, JSON_COMPACT, &input);
    bool is_made = jq_run(&endpoint->transform, &input, endpoint->http->deadline, &values, error);
    for (size_t i = 0; is_made && i < values.count; i++)
        names_add(bodies, render(endpoint->options, cJSON_CreateRaw(values.items[i])));
    names_free(&values);
    buffer_free(&input);
    return is_made;
}

/* A version 8 UUID. */
char *endpoint_derive_key(const char *key, const char *occasion)
{
    char *name = format_text("%s %s", key, occasion);
    char *hash = hash_hex(name, strlen(name));
    char *made = format_text("%.8s-%.4s-8%.3s-8%.3s-%.12s", hash, hash + 8, hash + 12, hash + 15, hash + 18);
    free(hash);
    free(name);
    return made;
}

/* A mended program gets new keys, or a server would answer as it did to the old bodies. */
static char *make_key(const struct endpoint *endpoint, const char *key, size_t index)
{
    if (!endpoint->transform.text)
        return copy_text(key);
    char *occasion = format_text("%zu %s", index, endpoint->transform.text);
    char *made = endpoint_derive_key(key, occasion);
    free(occasion);
    return made;
}

static void set_headers(const struct endpoint *endpoint, const char *key)
{
    struct names *headers = &endpoint->http->headers;
    headers_set(headers, format_text("Content-Type: %s", endpoint->options->format->content_type));
    headers_set(headers, format_text("Idempotency-Key: %s", key));
    if (endpoint->options->gzip)
        headers_set(headers, copy_text("Content-Encoding: gzip"));
    for (size_t i = 0; i < endpoint->headers.count; i++)
        headers_set(headers, copy_text(endpoint->headers.items[i]));
}

static enum endpoint_result judge_failure(const struct http_reply *reply)
{
    long status = reply->status;
    if (status == 400 || status == 413 || status == 422)
        return ENDPOINT_REJECTED;
    if (!status && reply->is_unknown)
        return ENDPOINT_UNANSWERED;
    return !status || status == 429 || status == 503 ? ENDPOINT_UNAVAILABLE : ENDPOINT_REFUSED;
}

static enum endpoint_result judge_success(struct endpoint *endpoint, const struct http_reply *reply,
                                          struct error *error)
{
    if (endpoint->accept.text)
        return reply_is_accepted(&endpoint->accept, endpoint->http, reply, error) ? ENDPOINT_DELIVERED
                                                                                  : ENDPOINT_REFUSED;
    enum reply_meaning meaning = reply_interpret(reply);
    if (meaning == REPLY_TAKEN)
        return ENDPOINT_DELIVERED;
    char *text = http_excerpt(endpoint->http, buffer_text(&reply->body));
    if (meaning != REPLY_DOUBTFUL)
        fail(error, "HTTP %ld with %s (if that is a good answer, say so with --accept): %s", reply->status,
             meaning == REPLY_WEB_PAGE ? "an HTML page, such as a proxy's login" : "an error", text);
    else if (!endpoint->has_warned)
        diagnose(
            "%s answered %ld with what looks like an error; it counts as delivered, unless --accept says "
            "what a good answer is: %s",
            endpoint->shown, reply->status, text);
    endpoint->has_warned |= meaning == REPLY_DOUBTFUL;
    free(text);
    return meaning == REPLY_DOUBTFUL ? ENDPOINT_DELIVERED : ENDPOINT_REFUSED;
}

/* Whether the next body might fare better. Repeating a bad password can lock the account. */
static bool may_concern_body(long status)
{
    return status && status / 100 != 3 && status != 401 && status != 407 && status != 408 && status != 429 &&
           status <= 500;
}

static enum endpoint_result send_body(struct endpoint *endpoint, const char *url, const char *text,
                                      struct http_reply *reply, struct error *error)
{
    struct buffer body = {0};
    buffer_add(&body, text);
    if (endpoint->options->gzip)
        gzip_in_place(&body);
    struct http_request request = {endpoint->options->method, url, &body, REPLY_LIMIT};
    enum endpoint_result result = http_send(endpoint->http, &request, reply, error)
                                      ? judge_success(endpoint, reply, error)
                                      : judge_failure(reply);
    buffer_free(&body);
    buffer_free(&reply->body);
    return result;
}

/* The error is that of the first request that failed. */
static enum endpoint_result send_bodies(struct endpoint *endpoint, const char *url,
                                        const struct names *bodies, const char *key, bool *may_have_arrived,
                                        struct error *error)
{
    enum endpoint_result failure = ENDPOINT_DELIVERED;
    size_t taken = 0;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < bodies->count; i++) {
        char *own_key = make_key(endpoint, key, i);
        set_headers(endpoint, own_key);
        free(own_key);
        struct http_reply reply = {0};
        struct error later;
        enum endpoint_result result =
            send_body(endpoint, url, bodies->items[i], &reply, taken == i ? error : &later);
        /* A server may store a body and then crash, or give an answer that is mistaken for a refusal. */
        *may_have_arrived |= reply.status / 100 == 2 || reply.status == 500 || reply.is_unknown;
        if (result == ENDPOINT_DELIVERED) {
            taken++;
            continue;
        }
        failure = result;
        goes_on = may_concern_body(reply.status);
        if (taken == i && bodies->count > 1) {
            char *body = http_excerpt(endpoint->http, bodies->items[i]);
            fail(error, "request %zu of %zu: %s; its body: %s", i + 1, bodies->count, error->message, body);
            free(body);
        }
    }
    return goes_on && taken && taken < bodies->count ? ENDPOINT_PARTLY_TAKEN : failure;
}

enum endpoint_result endpoint_send(struct endpoint *endpoint, const cJSON *document, const char *key,
                                   bool *may_have_arrived, struct error *error)
{
    struct names bodies = {0};
    /* A document that has waited goes under its own time. */
    char *url = placeholders_fill(endpoint->url, document, FILL_ALL, url_escape, error);
    *may_have_arrived = false;
    enum endpoint_result result = url && make_bodies(endpoint, document, &bodies, error)
                                      ? send_bodies(endpoint, url, &bodies, key, may_have_arrived, error)
                                      : ENDPOINT_REFUSED;
    names_free(&bodies);
    free(url);
    bool is_late = clock_now() + LAST_MOMENT >= endpoint->http->deadline;
    return result == ENDPOINT_REFUSED && is_late ? ENDPOINT_UNANSWERED : result;
}

bool endpoint_plan(const struct endpoint *endpoint, const cJSON *document, struct buffer *plan,
                   struct error *error)
{
    const struct post_options *options = endpoint->options;
    struct names bodies = {0};
    if (!make_bodies(endpoint, document, &bodies, error))
        return false;
    char *form = options->transform
                     ? format_text("%zu %s", bodies.count, bodies.count == 1 ? "request" : "requests")
                     : copy_text(options->format->name);
    print_line(plan, "%s the document as %s to %s%s", options->method, form, endpoint->shown,
               options->if_changed ? ", if it has changed" : "");
    for (size_t i = 0; options->shows_bodies && i < bodies.count; i++)
        for (char *rest = bodies.items[i], *line; rest && *rest && (line = strsep(&rest, "\n"));)
            print_line(plan, "%s", line);
    free(form);
    names_free(&bodies);
    return true;
}
