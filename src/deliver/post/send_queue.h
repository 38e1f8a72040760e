/* Sending what waits in a queue, in its order, and getting past a document that the server will not take. */
#ifndef GPUINV_DELIVER_POST_SEND_QUEUE_H
#define GPUINV_DELIVER_POST_SEND_QUEUE_H

#include "deliver/post/endpoint.h"
#include "state/queue.h"

/* How often the oldest document must fail before later ones are tried. Silence is more often an outage. */
#define REFUSALS_BEFORE_PROBE 3
#define SILENCES_BEFORE_PROBE 6

/* True when the queue is empty. Diagnoses each document that it sets aside, and sets has_set_aside. */
bool send_queue(const struct queue *queue, struct endpoint *endpoint, bool *has_set_aside,
                struct error *error);

#endif
