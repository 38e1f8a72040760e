/* The value tree: cJSON, with exact integers.
 *
 * cJSON's numbers are doubles and print wrongly even below 2^53, so a tree here holds no cJSON_Number:
 * every number is a raw item with its digits. Build and read numbers only through this module.
 * Readers take NULL for "not there", and builders ignore a NULL value, which leaves the key out. */
#ifndef GPUINV_BASE_JSON_JSON_H
#define GPUINV_BASE_JSON_JSON_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/key.h"

#include <cjson/cJSON.h>
#include <stdint.h>

#define JSON_DEPTH_LIMIT 64

cJSON *json_unsigned(uint64_t value);
cJSON *json_signed(int64_t value);
/* A cleaned string; NULL for NULL. */
cJSON *json_string(const char *text);
/* The same, and frees the text. */
cJSON *json_take_string(char *text);
/* A cleaned string from bytes that may lack a NUL. */
cJSON *json_bytes(const void *bytes, size_t length);
cJSON *json_copy(const cJSON *value);
/* A copy of the values at these paths, which end with NULL. */
cJSON *json_pick(const cJSON *object, const char *const *paths);

/* Takes the value, and replaces the key's old one. */
void json_set(cJSON *object, const char *key, cJSON *value);
/* The same along a dotted path, making the objects on the way. */
void json_set_path(cJSON *object, const char *path, cJSON *value);
/* Takes the value at a dotted path out of the tree, for the caller to own; NULL when there is none. */
cJSON *json_detach(cJSON *object, const char *path);

/* Takes the value. */
void json_append(cJSON *array, cJSON *value);
/* Appends an empty object, and returns it. */
cJSON *json_add_object(cJSON *array);
/* Moves into object whatever it lacks of other, at any depth, and frees other. */
void json_fill(cJSON *object, cJSON *other);
/* Sorts an array or object in place, keeping the order of equal items. */
void json_sort(cJSON *container, int (*compare)(const cJSON *, const cJSON *));
int json_compare_keys(const cJSON *a, const cJSON *b);

/* The value at a dotted path, such as "pci.link.width"; the value itself for "". */
cJSON *json_get(const cJSON *object, const char *path);
/* NULL unless a string is there. */
const char *json_text(const cJSON *object, const char *path);
/* False unless true is there. */
bool json_is_true(const cJSON *object, const char *path);
/* False unless an integer from 0 to 2^64-1 is there. */
bool json_to_unsigned(const cJSON *object, const char *path, uint64_t *value);
/* The same, with 0 for anything else. */
uint64_t json_count(const cJSON *object, const char *path);
bool json_is_integer(const cJSON *value);
/* Exact, whatever the order of keys. Two NULLs are equal. */
bool json_equal(const cJSON *a, const cJSON *b);
/* The same of their values at a path. */
bool json_agree(const cJSON *a, const cJSON *b, const char *path);

/* Exactly one JSON value in valid UTF-8, or NULL with the cause. */
cJSON *json_parse(const char *text, size_t length, struct error *error);

enum json_layout {
    JSON_INDENTED,
    JSON_COMPACT,
};
/* Appends the value without a final newline. Control characters in strings are always escaped. */
void json_print(const cJSON *value, enum json_layout layout, struct buffer *out);

#endif
