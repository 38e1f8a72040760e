/* What changed between two states of a fleet, each the newest documents of an archive. */
#ifndef GPUINV_HISTORY_FOLDER_DIFF_H
#define GPUINV_HISTORY_FOLDER_DIFF_H

#include "archive/archive.h"
#include "base/sink.h"

struct folder_diff {
    cJSON *result; /* docs/reference.md describes it */
    cJSON *lines;  /* those of each entry of its nodes */
    bool has_lost_documents;
};

struct folder_diff folder_diff_make(struct archive *old, struct archive *new);
void folder_diff_free(struct folder_diff *diff);
/* One line for the nodes that changed alike. The context is the diff. */
sink_producer folder_diff_print;

#endif
