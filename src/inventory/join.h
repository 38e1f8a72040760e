/* From what each source saw to one card for each physical GPU. */
#ifndef GPUINV_INVENTORY_JOIN_H
#define GPUINV_INVENTORY_JOIN_H

#include "inventory/card.h"

/* The collection must outlive the node. */
void join(const struct collection *collection, struct node *node);
void node_free(struct node *node);

#endif
