/* Output that is written piece by piece, so that a long result is never held whole. */
#ifndef GPUINV_BASE_SINK_H
#define GPUINV_BASE_SINK_H

#include "base/buffer.h"
#include <stdbool.h>

struct sink {
    struct buffer text; /* append here, and then call sink_drain */
    int descriptor;     /* or -1, to gather no more than the first piece */
    int reason;         /* the errno of the first failure, or 0 */
};

typedef void sink_producer(struct sink *sink, void *context);

/* Writes the text once enough has gathered. False after a failure, when there is no use in making more. */
bool sink_drain(struct sink *sink);
/* Writes all that the producer makes. Returns 0 or an errno. */
int sink_run(int descriptor, sink_producer *produce, void *context);
/* A producer whose context is a buffer. */
void sink_copy(struct sink *sink, void *buffer);

#endif
