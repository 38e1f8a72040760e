/* --post: a document to its endpoint, through the queue when there is a state folder. */
#ifndef GPUINV_DELIVER_POST_POST_H
#define GPUINV_DELIVER_POST_POST_H

#include "base/status.h"
#include "deliver/post/endpoint.h"

/* Diagnoses its failures. Given a plan, it changes nothing, and describes there what it would do. */
enum status post_deliver(const struct post_options *options, struct http *http, const cJSON *document,
                         struct buffer *plan);

#endif
