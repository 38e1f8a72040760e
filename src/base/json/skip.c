/* Checking JSON's syntax in one loop, with a bit for each open container. */
#include "base/json/skip.h"

#include "base/json/scan.h"
#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

/* These take the start of their token, and return its end or NULL. */
static inline const char *skip_string(const char *at, const char *end)
{
    for (at++;; at += 2) {
        at = scan_plain(at, end);
        if (at < end && *at == '"')
            return at + 1;
        if (end - at < 2 || *at != '\\' || !at[1] || !strchr("\"\\/bfnrt", at[1]))
            return NULL;
    }
}

static inline const char *skip_integer(const char *at, const char *end)
{
    at += *at == '-';
    const char *first = at;
    while (at < end && (uint8_t)(*at - '0') <= 9)
        at++;
    return at == first || (*first == '0' && at - first > 1) || at == end || *at == '.' || (*at | 0x20) == 'e'
               ? NULL
               : at;
}

static inline const char *skip_word(const char *at, const char *end, const char *word, size_t length)
{
    return (size_t)(end - at) >= length && memcmp(at, word, length) == 0 ? at + length : NULL;
}

static inline const char *skip_scalar(const char *at, const char *end)
{
    switch (*at) {
    case '"':
        return skip_string(at, end);
    case 't':
        return skip_word(at, end, "true", strlen("true"));
    case 'f':
        return skip_word(at, end, "false", strlen("false"));
    case 'n':
        return skip_word(at, end, "null", strlen("null"));
    default:
        return skip_integer(at, end);
    }
}

/* With its colon. */
static inline const char *skip_key(const char *at, const char *end, size_t *line)
{
    at = scan_white_space(at, end, line);
    at = at < end && *at == '"' ? skip_string(at, end) : NULL;
    return at && at < end && *at == ':' ? at + 1 : NULL;
}

struct nesting {
    uint64_t is_object; /* the lowest bit is the innermost container's */
    size_t depth;
};

/* After a value: past the containers that end, and the comma if any is still open. */
static inline const char *skip_ends(const char *at, const char *end, struct nesting *nesting, size_t *line)
{
    for (; nesting->depth; nesting->depth--, nesting->is_object >>= 1) {
        at = scan_white_space(at, end, line);
        if (at < end && *at == ',')
            return at + 1;
        if (at == end || *at++ != (nesting->is_object & 1 ? '}' : ']'))
            return NULL;
    }
    return at;
}

/* With a pattern, which must hold the text, it also notes the scalars. */
static inline __attribute__((always_inline)) const char *
skip_value(const char *at, const char *end, size_t most_depth, size_t *line, struct json_pattern *pattern)
{
    struct nesting nesting = {0};
    size_t own_line = *line;
    while (at && (at = scan_white_space(at, end, &own_line)) < end) {
        bool is_finished = true;
        if (*at == '{' || *at == '[') {
            if (nesting.depth == most_depth || nesting.depth == 64)
                return NULL;
            nesting = (struct nesting){nesting.is_object << 1 | (*at == '{'), nesting.depth + 1};
            at = scan_white_space(at + 1, end, &own_line);
            is_finished = at < end && (*at == '}' || *at == ']');
        } else {
            if (pattern) {
                pattern->scalars = grow(pattern->scalars, pattern->scalar_count, sizeof *pattern->scalars);
                pattern->scalars[pattern->scalar_count++] = (uint32_t)(at - pattern->text);
            }
            at = skip_scalar(at, end);
        }
        if (at && is_finished)
            at = skip_ends(at, end, &nesting, &own_line);
        if (at && !nesting.depth) {
            *line = own_line;
            return at;
        }
        if (at && nesting.is_object & 1)
            at = skip_key(at, end, &own_line);
    }
    return NULL;
}

const char *json_skip_value(const char *at, const char *end, size_t most_depth, size_t *line)
{
    return skip_value(at, end, most_depth, line, NULL);
}

struct json_pattern json_pattern_make(const char *at, const char *end, size_t most_depth)
{
    struct json_pattern pattern = {.length = (size_t)(end - at), .most_depth = most_depth};
    pattern.text = memcpy(reallocate(NULL, pattern.length, 1), at, pattern.length);
    skip_value(pattern.text, pattern.text + pattern.length, most_depth, &pattern.line_count, &pattern);
    return pattern;
}

/* How many scalars start at or before the place, given that the first so many do. */
static size_t count_scalars(const struct json_pattern *pattern, size_t place, size_t count)
{
    for (size_t most = pattern->scalar_count; count < most;) {
        size_t middle = count + (most - count) / 2;
        if (pattern->scalars[middle] <= place)
            count = middle + 1;
        else
            most = middle;
    }
    return count;
}

const char *json_pattern_skip(const struct json_pattern *pattern, const char *at, const char *end,
                              size_t most_depth, size_t *line)
{
    const char *own = pattern->text;
    const char *own_end = own + pattern->length;
    for (size_t passed = 0; at && most_depth >= pattern->most_depth;) {
        size_t same = scan_same(own, at, (size_t)(own_end - own < end - at ? own_end - own : end - at));
        if (own + same == own_end) {
            *line += pattern->line_count;
            return at + same;
        }
        size_t count = count_scalars(pattern, (size_t)(own + same - pattern->text), passed);
        if (count == passed || at + same == end)
            return NULL;
        /* If the difference lies beyond this scalar, the next round meets it again, and ends. */
        const char *scalar = pattern->text + pattern->scalars[count - 1];
        at = skip_scalar(at + (scalar - own), end);
        own = skip_scalar(scalar, own_end);
        passed = count;
    }
    return NULL;
}

void json_pattern_free(struct json_pattern *pattern)
{
    free(pattern->text);
    free(pattern->scalars);
}
