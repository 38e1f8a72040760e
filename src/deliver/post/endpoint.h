/* The endpoint of --post: its URL and headers, and the request for one document. */
#ifndef GPUINV_DELIVER_POST_ENDPOINT_H
#define GPUINV_DELIVER_POST_ENDPOINT_H

#include "deliver/http/http.h"
#include "deliver/post/jq.h"
#include "render/format.h"

struct post_options {
    const char *url; /* checked, or @FILE; NULL for no endpoint */
    const char *method;
    const struct format *format;
    const char **headers; /* checked lines or @FILE; a later one replaces an earlier one of its name */
    size_t header_count;
    const char *token_file;
    size_t headers_before_token; /* the token's place in that order */
    const char *envelope;
    const char *transform; /* the file of a jq program, or NULL */
    const char *accept;    /* a jq filter, or NULL */
    bool shows_bodies;
    bool gzip;
    const char *state_folder;
    bool if_changed;
    int64_t heartbeat; /* milliseconds */
};

struct endpoint {
    const struct post_options *options;
    struct http *http;
    char *url;      /* with the time still to be filled in */
    char *shown;    /* the URL for messages */
    char *identity; /* the URL as it names a queue; NULL until it is known to be valid */
    char *identity_of_1_0;
    struct names headers;
    struct jq_program transform; /* these two have no text unless the options name them */
    struct jq_program accept;
    char *form; /* a hash of all that shapes the requests */
    bool has_warned;
};

enum endpoint_result {
    ENDPOINT_DELIVERED,
    ENDPOINT_PARTLY_TAKEN, /* the server answered every request, and refused some */
    ENDPOINT_REJECTED,     /* it blames the document */
    ENDPOINT_REFUSED,      /* it did not take it, and that may be the fault of the document */
    ENDPOINT_UNANSWERED,   /* the request went out, and no answer came; or the time ran out */
    ENDPOINT_UNAVAILABLE,  /* it can take nothing now */
};

/* Whether the options go together, and whether their files are there. These two read no secret. */
bool endpoint_check(const struct post_options *options, const struct http_options *http, struct error *error);
bool endpoint_check_files(const struct post_options *options, struct error *error);
/* Reads the secrets, and fills in the URL from the document. Close it also after a failure. */
bool endpoint_open(struct endpoint *endpoint, const struct post_options *options, struct http *http,
                   const cJSON *document, struct error *error);
void endpoint_close(struct endpoint *endpoint);

/* Sends one document, with retries, under this Idempotency-Key or keys made from it. A refused request holds
 * back no other. may_have_arrived is set unless the server is known to have taken none. */
enum endpoint_result endpoint_send(struct endpoint *endpoint, const cJSON *document, const char *key,
                                   bool *may_have_arrived, struct error *error);
/* An Idempotency-Key that is the same whenever these two are. The caller frees it. */
char *endpoint_derive_key(const char *key, const char *occasion);
/* Describes the requests that the document would make. */
bool endpoint_plan(const struct endpoint *endpoint, const cJSON *document, struct buffer *plan,
                   struct error *error);

#endif
