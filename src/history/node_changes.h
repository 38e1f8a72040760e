/* The changes from each of a node's documents to the next. A card is mostly swapped, and a driver mended,
 * while the node cannot see it. So each document is also compared with earlier ones that saw more, and what
 * only those show is told too. */
#ifndef GPUINV_HISTORY_NODE_CHANGES_H
#define GPUINV_HISTORY_NODE_CHANGES_H

#include "base/json/json.h"

#define MOST_VANTAGES 8

/* The last document before the node lost some of its sight. */
struct vantage {
    cJSON *document;
    cJSON *told; /* the changes since then */
};

/* Start with {0}. */
struct node_changes {
    bool holds_unseen_findings; /* right for a timeline, but they would falsify a later verdict */
    cJSON *previous;
    struct vantage vantages[MOST_VANTAGES]; /* each saw more than the next, and the last more than previous */
    size_t vantage_count;
};

/* Takes the document. Returns a diff that the caller owns, or NULL where nothing can have changed. */
cJSON *node_changes_advance(struct node_changes *tracker, cJSON *document);
void node_changes_free(struct node_changes *tracker);

#endif
