/* Whether a 2xx answer says that the server took the request. */
#ifndef GPUINV_DELIVER_POST_REPLY_H
#define GPUINV_DELIVER_POST_REPLY_H

#include "deliver/http/http.h"
#include "deliver/post/jq.h"

/* Whether the filter of --accept is true of the answer's body. */
bool reply_is_accepted(const struct jq_program *filter, const struct http *http,
                       const struct http_reply *reply, struct error *error);

enum reply_meaning {
    REPLY_TAKEN,
    REPLY_DOUBTFUL,
    REPLY_ERROR,
    REPLY_WEB_PAGE,
};

/* Without a filter: what the answer says, in the ways that APIs commonly say it. */
enum reply_meaning reply_interpret(const struct http_reply *reply);

#endif
