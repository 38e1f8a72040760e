/* Search trees of <search.h>, under the policy of memory.h. */
#ifndef GPUINV_BASE_SET_H
#define GPUINV_BASE_SET_H

#include <search.h>

typedef int set_order(const void *a, const void *b);

/* The place of the item that equals this one, which is added if there is none. */
void *set_add(void **set, const void *item, set_order *compare);
/* Frees the tree, and not its items. */
void set_forget(void *set);
/* For items that are strings. */
set_order set_compare_texts;

#endif
