/* What a queue's folder remembers beside its documents. A note that cannot be written costs a request too
 * many, never one too few. */
#ifndef GPUINV_STATE_QUEUE_NOTES_H
#define GPUINV_STATE_QUEUE_NOTES_H

#include "state/queue.h"

/* Whether nothing waits, and a document with this digest was the last one delivered, less than heartbeat ago,
 * since the boot, in the queue's form, and with a time that cannot be hidden. */
bool queue_is_current(const struct queue *queue, const cJSON *document, int64_t heartbeat);
/* Whether the node's clock has gone back, so that the destination may take an earlier document for newer than
 * the one that was sent. The other document gives the present time. */
bool queue_may_be_hidden(const struct queue *queue, const cJSON *sent, const cJSON *document);
/* Notes what the destination now has. NULL for "not known", which holds also in a folder that cannot be
 * written to. */
void queue_note_delivered(const struct queue *queue, const cJSON *document);
/* Notes that a document goes to the destination past those that wait, until the next delivery is noted. */
void queue_note_bypass(const struct queue *queue);
bool queue_was_bypassed(const struct queue *queue);

/* Waits for earlier runs, and takes queue_lock. A run is not the latest, which is diagnosed, if one that
 * started after it has come first, with a document of the same node that is no older. */
bool queue_begin_run(const struct queue *queue, const cJSON *document, bool *is_latest, struct error *error);

#endif
