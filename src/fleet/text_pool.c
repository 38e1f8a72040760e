/* A search tree that many threads read, and few add to. */
#include "fleet/text_pool.h"

#include "base/memory.h"
#include "base/set.h"

#include <stdlib.h>
#include <string.h>

struct kept {
    char *text;
    cJSON *tree; /* which the text is the JSON of, or NULL */
};

static int compare_kept(const void *left, const void *right)
{
    const struct kept *a = left;
    const struct kept *b = right;
    return !a->tree != !b->tree ? !a->tree - !b->tree : strcmp(a->text, b->text);
}

static const struct kept *keep(struct text_pool *pool, struct kept wanted)
{
    pthread_rwlock_rdlock(&pool->lock);
    struct kept **place = tfind(&wanted, &pool->index, compare_kept);
    struct kept *kept = place ? *place : NULL;
    pthread_rwlock_unlock(&pool->lock);
    if (kept)
        return kept;
    pthread_rwlock_wrlock(&pool->lock);
    place = set_add(&pool->index, &wanted, compare_kept);
    if (*place == &wanted) {
        *place = allocate(1, sizeof wanted);
        **place = (struct kept){copy_text(wanted.text), wanted.tree};
    }
    kept = *place;
    pthread_rwlock_unlock(&pool->lock);
    return kept;
}

const char *text_pool_keep(struct text_pool *pool, const char *text)
{
    return text ? keep(pool, (struct kept){(char *)text, NULL})->text : NULL;
}

const cJSON *text_pool_keep_tree(struct text_pool *pool, cJSON *tree)
{
    struct buffer text = {0};
    json_print(tree, JSON_COMPACT, &text);
    const cJSON *kept = keep(pool, (struct kept){text.data, tree})->tree;
    if (kept != tree)
        cJSON_Delete(tree);
    buffer_free(&text);
    return kept;
}

static void free_kept(void *item)
{
    struct kept *kept = item;
    free(kept->text);
    cJSON_Delete(kept->tree);
    free(kept);
}

void text_pool_free(struct text_pool *pool)
{
    tdestroy(pool->index, free_kept);
}
