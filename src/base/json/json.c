/* Building and reading value trees. */
#include "base/json/json.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cJSON *json_unsigned(uint64_t value)
{
    return cJSON_CreateRaw(text_from_unsigned(value).text);
}

cJSON *json_signed(int64_t value)
{
    if (value >= 0)
        return json_unsigned((uint64_t)value);
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    return cJSON_CreateRaw(digits);
}

cJSON *json_bytes(const void *bytes, size_t length)
{
    char *text = text_clean(bytes, length);
    cJSON *value = cJSON_CreateString(text);
    free(text);
    return value;
}

cJSON *json_string(const char *text)
{
    return text ? json_bytes(text, strlen(text)) : NULL;
}

cJSON *json_take_string(char *text)
{
    cJSON *value = json_string(text);
    free(text);
    return value;
}

cJSON *json_copy(const cJSON *value)
{
    return value ? cJSON_Duplicate(value, true) : NULL;
}

static inline cJSON *member(const cJSON *object, const char *key, size_t length)
{
    if (!object || (object->type & 0xFF) != cJSON_Object)
        return NULL;
    for (cJSON *item = object->child; item; item = item->next) {
        if (*item->string != *key && length)
            continue;
        size_t same = 0;
        while (same < length && item->string[same] == key[same])
            same++;
        if (same == length && !item->string[length])
            return item;
    }
    return NULL;
}

void json_set(cJSON *object, const char *key, cJSON *value)
{
    if (!value)
        return;
    if (member(object, key, strlen(key)))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

void json_set_path(cJSON *object, const char *path, cJSON *value)
{
    if (!value)
        return;
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        cJSON *inner = member(object, path, (size_t)(dot - path));
        if (!cJSON_IsObject(inner)) {
            char *key = format_text("%.*s", (int)(dot - path), path);
            inner = cJSON_CreateObject();
            json_set(object, key, inner);
            free(key);
        }
        object = inner;
    }
    json_set(object, path, value);
}

cJSON *json_detach(cJSON *object, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        object = member(object, path, (size_t)(dot - path));
    return cJSON_DetachItemViaPointer(object, member(object, path, strlen(path)));
}

void json_append(cJSON *array, cJSON *value)
{
    if (value)
        cJSON_AddItemToArray(array, value);
}

void json_fill(cJSON *object, cJSON *other)
{
    while (other && other->child) {
        cJSON *item = cJSON_DetachItemViaPointer(other, other->child);
        cJSON *present = member(object, item->string, strlen(item->string));
        if (!present)
            cJSON_AddItemToArray(object, item); /* the item keeps its key */
        else if (cJSON_IsObject(present) && cJSON_IsObject(item))
            json_fill(present, item);
        else
            cJSON_Delete(item);
    }
    cJSON_Delete(other);
}

struct ranked {
    cJSON *item;
    size_t position;
    int (*compare)(const cJSON *, const cJSON *);
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    int order = a->compare(a->item, b->item);
    return order ? order : a->position < b->position ? -1 : 1;
}

void json_sort(cJSON *container, int (*compare)(const cJSON *, const cJSON *))
{
    size_t count = (size_t)cJSON_GetArraySize(container);
    struct ranked *items = allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (struct ranked){cJSON_DetachItemViaPointer(container, container->child), i, compare};
    qsort(items, count, sizeof *items, compare_ranked);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(container, items[i].item);
    free(items);
}

int json_compare_keys(const cJSON *a, const cJSON *b)
{
    return strcmp(a->string, b->string);
}

cJSON *json_get(const cJSON *object, const char *path)
{
    cJSON *value = (cJSON *)object;
    while (value && *path) {
        size_t length = 0;
        while (path[length] && path[length] != '.')
            length++;
        value = member(value, path, length);
        path += length + (path[length] == '.');
    }
    return value;
}

const char *json_text(const cJSON *object, const char *path)
{
    const cJSON *value = json_get(object, path);
    return value && cJSON_IsString(value) ? value->valuestring : NULL;
}

bool json_is_true(const cJSON *object, const char *path)
{
    return cJSON_IsTrue(json_get(object, path));
}

bool json_to_unsigned(const cJSON *object, const char *path, uint64_t *value)
{
    const cJSON *item = json_get(object, path);
    return item && cJSON_IsRaw(item) && text_to_unsigned(item->valuestring, 10, value);
}

uint64_t json_count(const cJSON *object, const char *path)
{
    uint64_t value;
    return json_to_unsigned(object, path, &value) ? value : 0;
}

bool json_is_integer(const cJSON *value)
{
    enum {
        ALWAYS_FITS = 18
    };
    if (!value || (value->type & 0xFF) != cJSON_Raw)
        return false;
    bool negative = value->valuestring[0] == '-';
    const char *digits = value->valuestring + negative;
    size_t length = 0;
    while (digits[length] >= '0' && digits[length] <= '9')
        length++;
    if (length <= ALWAYS_FITS)
        return length && !digits[length];
    uint64_t size;
    return text_to_unsigned(value->valuestring + negative, 10, &size) && (!negative || size <= 1ULL << 63);
}

bool json_equal(const cJSON *a, const cJSON *b)
{
    /* cJSON compares raw items as text, which is exact for integers. */
    if (!a || !b)
        return a == b;
    if ((a->type & 0xFF) != (b->type & 0xFF))
        return false;
    if (!cJSON_IsObject(a) && !cJSON_IsArray(a))
        return cJSON_Compare(a, b, true);
    /* Its own walk compares each member twice, which doubles the cost at every level. */
    const cJSON *left = a->child;
    const cJSON *right = b->child;
    for (; left && right; left = left->next, right = right->next) {
        bool aligned = cJSON_IsArray(a) || strcmp(left->string, right->string) == 0;
        if (!json_equal(left, aligned ? right : member(b, left->string, strlen(left->string))))
            return false;
    }
    return !left && !right;
}

cJSON *json_pick(const cJSON *object, const char *const *paths)
{
    cJSON *picked = cJSON_CreateObject();
    for (; *paths; paths++)
        json_set_path(picked, *paths, json_copy(json_get(object, *paths)));
    return picked;
}

bool json_agree(const cJSON *a, const cJSON *b, const char *path)
{
    return json_equal(json_get(a, path), json_get(b, path));
}

cJSON *json_add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    json_append(array, object);
    return object;
}
