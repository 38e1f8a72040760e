/* Reading the body of a 2xx answer. */
#include "deliver/post/reply.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/json/json.h"
#include "base/key.h"
#include "base/memory.h"
#include "base/text.h"
#include "document/keys.h"

/* Where APIs commonly say that a request failed. */
struct reply_keys {
    char status, error, errors, success, ok, result;
};
#define REPLY(path) KEY_PATH(reply_keys, path)

static const char *text_of(const struct http_reply *reply)
{
    const char *text = buffer_text(&reply->body);
    text += text_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return text + strspn(text, " \t\r\n");
}

/* Such a body would be judged by only its start. */
static bool has_nul(const struct http_reply *reply)
{
    return strlen(buffer_text(&reply->body)) < reply->body.length;
}

/* As leniently as jq reads it. NULL for a body that is not JSON. */
static cJSON *parse(const struct http_reply *reply)
{
    return cJSON_ParseWithOpts(text_of(reply), NULL, true);
}

bool reply_is_accepted(const struct jq_program *filter, const struct http *http,
                       const struct http_reply *reply, struct error *error)
{
    struct buffer input = {0};
    struct names verdicts = {0};
    cJSON *value = parse(reply);
    if (value)
        buffer_add(&input, text_of(reply));
    else
        json_print(value = json_string(text_of(reply)), JSON_COMPACT, &input);
    bool has_run = (!reply->is_cut || fail(error, "the answer is too long for --accept")) &&
                   (!has_nul(reply) || fail(error, "the answer is not text, which --accept needs")) &&
                   jq_run(filter, &input, http->deadline, &verdicts, error);
    bool is_true = has_run && verdicts.count;
    const char *fault = "--accept is not true of it";
    for (size_t i = 0; i < verdicts.count; i++) {
        /* An assignment gives the whole answer back, which jq takes for true. */
        bool is_object = *verdicts.items[i] == '{';
        fault = is_object ? "--accept gives an object, not a verdict; to compare, write ==" : fault;
        is_true &= !is_object && !text_has_word("false null", verdicts.items[i]);
    }
    if (!is_true) {
        char *cause = http_excerpt(http, has_run ? fault : error->message);
        char *body = http_excerpt(http, text_of(reply));
        fail(error, "HTTP %ld, but %s; the answer %s%s", reply->status, cause,
             *body ? "was: " : "had no body", body);
        free(cause);
        free(body);
    }
    cJSON_Delete(value);
    names_free(&verdicts);
    buffer_free(&input);
    return is_true;
}

static bool is_web_page(const char *text)
{
    static const char *const starts[] = {"<!doctype html", "<head>", "<body", "<form ", "<meta ", "<script"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (strncasecmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return *text == '<' && strcasestr(text, "<html");
}

static bool has_content(const cJSON *value)
{
    return value && (cJSON_IsTrue(value) || value->child);
}

static bool denies_success(const cJSON *value)
{
    return cJSON_IsFalse(json_get(value, REPLY(success))) || cJSON_IsFalse(json_get(value, REPLY(ok)));
}

static bool has_error_status(const cJSON *value)
{
    const char *status = json_text(value, REPLY(status));
    return status && strcasecmp(status, "error") == 0;
}

static bool any_item(const cJSON *list, bool (*holds)(const cJSON *item))
{
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item; item = item->next)
        if (holds(item))
            return true;
    return false;
}

static bool is_error(const cJSON *value)
{
    /* A server may answer with the document that it has stored, whose errors are the node's. */
    bool is_echo = json_get(value, DOCUMENT(fingerprint)) != NULL;
    return denies_success(value) || any_item(value, denies_success) || has_error_status(value) ||
           any_item(json_get(value, REPLY(result)), has_error_status) ||
           has_content(json_get(value, REPLY(error))) ||
           (!is_echo && has_content(json_get(value, REPLY(errors))));
}

/* Each of these may also be a column of a record that the server echoes. */
static bool is_doubtful(const cJSON *value)
{
    for (const cJSON *item = cJSON_IsObject(value) ? value->child : NULL; item; item = item->next) {
        const char *key = item->string;
        const char *text = cJSON_IsString(item) ? item->valuestring : "";
        bool is_about_errors = text_has_word("error errors", key);
        if ((is_about_errors && *text) ||
            (text_equal(key, REPLY(status)) &&
             (!strncasecmp(text, "fail", 4) || !strncasecmp(text, "err", 3))) ||
            (cJSON_IsNumber(item) && item->valuedouble > 0 &&
             (is_about_errors || strcasestr(key, "rejected") || strcasestr(key, "failed"))))
            return true;
    }
    return false;
}

enum reply_meaning reply_interpret(const struct http_reply *reply)
{
    /* Apache answers a PUT with 201 and a page. */
    if (reply->status == 200 && is_web_page(text_of(reply)))
        return REPLY_WEB_PAGE;
    cJSON *value = parse(reply);
    enum reply_meaning meaning = is_error(value)                              ? REPLY_ERROR
                                 : reply->status == 207 || is_doubtful(value) ? REPLY_DOUBTFUL
                                                                              : REPLY_TAKEN;
    cJSON_Delete(value);
    return meaning;
}
