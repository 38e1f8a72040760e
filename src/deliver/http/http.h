/* The HTTP client. It always verifies TLS, follows no redirect, ends by its deadline, and keeps the secrets
 * that it was told of out of its errors. */
#ifndef GPUINV_DELIVER_HTTP_HTTP_H
#define GPUINV_DELIVER_HTTP_HTTP_H

#include "base/files.h"
#include "base/json/json.h"

/* Times are in milliseconds. */
struct http_options {
    const char *cacert;
    const char *cert;
    const char *key;
    bool allow_http_token;
    int64_t retries;
    int64_t connect_timeout;
};

/* Requests to one server, over one connection where it can. */
struct http {
    const struct http_options *options;
    int64_t deadline;     /* on clock_now's clock */
    struct names headers; /* of every request; change them with headers_set */
    bool has_credentials;
    cJSON *secrets;
    void *handle;
};

struct http_request {
    const char *method;
    const char *url;           /* checked */
    const struct buffer *body; /* or NULL */
    size_t reply_limit;        /* reading stops here, and the status alone counts */
};

/* Start with {0}. Each request replaces the last one's; free the body in the end. */
struct http_reply {
    long status; /* 0 when no usable answer came */
    struct buffer body;
    bool is_cut;         /* at reply_limit */
    bool is_passing;     /* the failure may be gone on another try */
    bool is_unknown;     /* one of the tries went out and got no answer, so the server may have taken it */
    int64_t retry_after; /* what the server asked for, or 0 */
};

/* Whether the TLS files can be read. Safe before workers are forked, as is the next. */
bool http_check_files(const struct http_options *options, struct error *error);
/* Whether credentials may be sent to this URL. */
bool http_check_privacy(const struct http_options *options, const char *url, struct error *error);

/* Loads and sends nothing yet. */
void http_start(struct http *http, const struct http_options *options, int64_t deadline);
void http_free(struct http *http);
/* Notes that requests carry this secret, so that no error shows it even if the server repeats it. */
void http_hide(struct http *http, const char *secret);

/* The start of someone else's text, on one line and without secrets. The caller frees it. */
char *http_excerpt(const struct http *http, const char *text);

/* One try. True for a 2xx; otherwise the error has the cause, or the status and the start of the body. */
bool http_try(struct http *http, const struct http_request *request, struct http_reply *reply,
              struct error *error);
/* After so many failed tries, sleeps before the next. False at once when the failure is for good, or when no
 * retry or no time is left; the error then gains the count of tries. */
bool http_back_off(const struct http *http, int64_t tries, const struct http_reply *reply,
                   struct error *error);
/* Tries and backs off until one of them says stop. Only for a request that is safe to repeat. */
bool http_send(struct http *http, const struct http_request *request, struct http_reply *reply,
               struct error *error);

#endif
