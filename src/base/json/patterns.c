/* A few patterns for each thread, which give way to newer ones. */
#include "base/json/patterns.h"

#include "base/json/skip.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PATTERNS = 16,
    SHORTEST_PATTERN = 256,
    LONGEST_PATTERN = 256 << 10,
};

static pthread_key_t owner;

static void free_patterns(void *patterns)
{
    for (size_t i = 0; i < MOST_PATTERNS; i++)
        json_pattern_free((struct json_pattern *)patterns + i);
    free(patterns);
}

static void make_owner(void)
{
    if (pthread_key_create(&owner, free_patterns) != 0)
        memory_exhausted();
}

/* The most recently used first. */
static struct json_pattern *own_patterns(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_owner);
    if (!pthread_getspecific(owner) &&
        pthread_setspecific(owner, allocate(MOST_PATTERNS, sizeof(struct json_pattern))) != 0)
        memory_exhausted();
    return pthread_getspecific(owner);
}

/* In place of the one with that index. */
static void put_first(struct json_pattern *patterns, struct json_pattern pattern, size_t index)
{
    memmove(patterns + 1, patterns, index * sizeof pattern);
    patterns[0] = pattern;
}

const char *json_patterns_skip(const char *at, const char *end, size_t most_depth, size_t *line)
{
    struct json_pattern *patterns = own_patterns();
    for (size_t i = 0; i < MOST_PATTERNS && patterns[i].text; i++) {
        const char *after = json_pattern_skip(&patterns[i], at, end, most_depth, line);
        if (after) {
            put_first(patterns, patterns[i], i);
            return after;
        }
    }
    const char *after = json_skip_value(at, end, most_depth, line);
    if (after && after - at >= SHORTEST_PATTERN && after - at <= LONGEST_PATTERN &&
        (after[-1] == ']' || after[-1] == '}')) {
        json_pattern_free(&patterns[MOST_PATTERNS - 1]);
        put_first(patterns, json_pattern_make(at, after, most_depth), MOST_PATTERNS - 1);
    }
    return after;
}
