/* Memory for the parser's large trees, for which malloc would cost more than the parsing. Such a tree is like
 * any other: any thread may change or delete it, in whole or in part. Start with {0}. */
#ifndef GPUINV_BASE_JSON_ARENA_H
#define GPUINV_BASE_JSON_ARENA_H

#include <stddef.h>

struct json_arena {
    struct json_block *block;
    size_t used;
    size_t piece_count; /* in this block */
    size_t total;
};

void *json_arena_take(struct json_arena *arena, size_t size);
/* The pieces live on, until each is freed by cJSON. */
void json_arena_end(struct json_arena *arena);

#endif
