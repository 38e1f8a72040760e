/* A block is aligned to its size, and is freed with its last piece. A piece lies at an odd multiple of 8, as
 * nothing from malloc does. */
#include "base/json/arena.h"

#include "base/memory.h"

#include <cjson/cJSON.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#define BLOCK_SIZE ((size_t)32 << 10)
#define STEP 16
#define MARK 8
_Static_assert(_Alignof(max_align_t) >= STEP, "malloc's results must differ from pieces");

struct json_block {
    atomic_size_t live_count; /* BLOCK_SIZE stands for all pieces while more may be taken */
};

static void release(struct json_block *block, size_t count)
{
    if (block && atomic_fetch_sub(&block->live_count, count) == count)
        free(block);
}

void json_arena_end(struct json_arena *arena)
{
    release(arena->block, BLOCK_SIZE - arena->piece_count);
}

void *json_arena_take(struct json_arena *arena, size_t size)
{
    size = (size + STEP - 1) & ~(size_t)(STEP - 1);
    arena->total += size;
    /* A small tree would keep a whole block to itself. */
    if (size > BLOCK_SIZE / 8 || arena->total < BLOCK_SIZE / 8)
        return reallocate(NULL, size, 1);
    if (!arena->block || size > BLOCK_SIZE - arena->used) {
        json_arena_end(arena);
        *arena = (struct json_arena){aligned_alloc(BLOCK_SIZE, BLOCK_SIZE), MARK, 0, arena->total};
        if (!arena->block)
            memory_exhausted();
        atomic_init(&arena->block->live_count, BLOCK_SIZE);
    }
    arena->piece_count++;
    arena->used += size;
    return (char *)arena->block + arena->used - size;
}

static void json_free(void *memory)
{
    if ((uintptr_t)memory % STEP == MARK)
        release((struct json_block *)((char *)memory - (uintptr_t)memory % BLOCK_SIZE), 1);
    else
        free(memory);
}

static void *allocate_for_json(size_t size)
{
    return reallocate(NULL, size, 1);
}

/* Puts cJSON under the one out-of-memory policy, so that its constructors need no checks. */
__attribute__((constructor)) static void hook_json(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate_for_json, .free_fn = json_free});
}
