/* A first baseline, drafted from the nodes that pass. Start with empty servers. */
#ifndef GPUINV_BASELINE_DRAFT_DRAFT_H
#define GPUINV_BASELINE_DRAFT_DRAFT_H

#include "archive/document_set.h"
#include "document/verdict.h"

struct draft {
    struct document_set documents;
    struct servers servers;
    struct draft_node **nodes; /* while it is written */
    size_t node_count;
};

/* Keeps what the newest document of each node says, and nothing that points into it. Any thread may add. */
void draft_add(cJSON *document, struct stamp stamp, void *draft);
/* Appends the YAML, with a profile for each kind of node that passes; nothing if there is none. Diagnoses the
 * nodes that it leaves out, and returns their worst verdict. */
enum verdict draft_write(struct draft *draft, struct buffer *out);
void draft_free(struct draft *draft);

#endif
