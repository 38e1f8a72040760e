/* A quick way past a JSON value that is not wanted. */
#ifndef GPUINV_BASE_JSON_SKIP_H
#define GPUINV_BASE_JSON_SKIP_H

#include <stddef.h>
#include <stdint.h>

/* The end of the value that starts here, with its lines added; or NULL, with nothing added, unless the value
 * is certainly valid and nests at most so deep. It knows only what documents mostly hold: after NULL, the
 * parser decides, and says what is wrong. */
const char *json_skip_value(const char *at, const char *end, size_t most_depth, size_t *line);

/* A valid list or object. It stays valid with any other scalars in place of its own. */
struct json_pattern {
    char *text;
    size_t length;
    size_t line_count;
    size_t most_depth;
    uint32_t *scalars; /* where each starts */
    size_t scalar_count;
};

/* From a list or object of under 4 GiB that json_skip_value has passed with this depth. */
struct json_pattern json_pattern_make(const char *at, const char *end, size_t most_depth);
/* As json_skip_value, for a value that differs from the pattern only in its scalars. */
const char *json_pattern_skip(const struct json_pattern *pattern, const char *at, const char *end,
                              size_t most_depth, size_t *line);
void json_pattern_free(struct json_pattern *pattern);

#endif
