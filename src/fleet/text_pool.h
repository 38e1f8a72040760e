/* One copy of each text, or tree, that the nodes of a fleet have, so that equal ones have equal pointers. Any
 * thread may add. Start with TEXT_POOL_EMPTY. */
#ifndef GPUINV_FLEET_TEXT_POOL_H
#define GPUINV_FLEET_TEXT_POOL_H

#include "base/json/json.h"

#include <pthread.h>

struct text_pool {
    pthread_rwlock_t lock;
    void *index;
};
#define TEXT_POOL_EMPTY                                                                                      \
    {                                                                                                        \
        .lock = PTHREAD_RWLOCK_INITIALIZER                                                                   \
    }

/* NULL for NULL. */
const char *text_pool_keep(struct text_pool *pool, const char *text);
/* Takes the tree. */
const cJSON *text_pool_keep_tree(struct text_pool *pool, cJSON *tree);
void text_pool_free(struct text_pool *pool);

#endif
