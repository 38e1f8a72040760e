/* The past of saved documents: the node's own fold, run over its archive. */
#ifndef GPUINV_PAST_REPLAY_H
#define GPUINV_PAST_REPLAY_H

#include "archive/archive.h"

/* As memory_fold, but a document that has a past of its own keeps it, and gains only what that is too short
 * for. */
void replay_fold(cJSON *memory, cJSON *document);
/* A server's document with its past. The caller owns it. NULL if its file has gone. */
cJSON *replay_load(struct archive *archive, const struct archived_list *list, size_t index,
                   enum read_extent extent);

#endif
