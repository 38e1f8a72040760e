/* What is remembered of a node, and the one fold that keeps it. It is a JSON object, which is also its file's
 * format. */
#ifndef GPUINV_PAST_MEMORY_H
#define GPUINV_PAST_MEMORY_H

#include "past/keys.h"

/* False, with the cause, for a value that the fold cannot go on from. */
bool memory_check(const cJSON *memory, struct error *error);
/* Goes on to the node's next document, and gives that its past and last_known. An empty object has nothing to
 * remember from. Returns whether the memory is now worth keeping: a run that could not list the bus, or was
 * overtaken by a later one, has nothing to add. */
bool memory_fold(cJSON *memory, cJSON *document);
/* Forgets the cards that go by this name, or for NULL everything. False if there is no such card. */
bool memory_forget(cJSON *memory, const char *name, time_t now);

#endif
