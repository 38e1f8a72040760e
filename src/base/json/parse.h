/* Parsing a stream of JSON values, for readers that need more than json_parse. */
#ifndef GPUINV_BASE_JSON_PARSE_H
#define GPUINV_BASE_JSON_PARSE_H

#include "base/json/json.h"

/* A tree takes some 130 bytes for a value, however short its text, so the text's size alone bounds little. */
#define JSON_VALUE_LIMIT 1000000

struct json_cursor {
    const char *at;
    const char *end;
    size_t line; /* of at, for messages */
    /* Optional. A member for which it is true is checked for syntax, but costs no memory and little time.
     * The parents are the containers around the member, outermost first, as far as they have been read. */
    bool (*leave_out)(const cJSON *const *parents, size_t depth, const char *key);
    bool ran_out; /* the last failure was at the end, so more text may mend it */
};

/* The next value, with the cursor moved past it; or NULL with the cause. Refuses repeated keys. */
cJSON *json_parse_next(struct json_cursor *cursor, struct error *error);
/* Moves past white space. */
void json_skip_space(struct json_cursor *cursor);
/* A key that the object has twice, or NULL. */
const char *json_repeated_key(const cJSON *object);

#endif
