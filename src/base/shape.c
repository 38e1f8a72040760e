/* Checking and ordering values by their shape. */
#include "base/shape.h"

#include <string.h>

const struct shape shape_string = {.kind = SHAPE_STRING};
const struct shape shape_integer = {.kind = SHAPE_INTEGER};
const struct shape shape_boolean = {.kind = SHAPE_BOOLEAN};
const struct shape shape_strings = ARRAY_OF(&shape_string);
const struct shape shape_text_map = {.kind = SHAPE_MAP, .item = &shape_string};
const struct shape shape_integers = ARRAY_OF(&shape_integer);

const struct field *shape_field(const struct shape *object, size_t index)
{
    return (const void *)((const char *)object->rows + index * object->row_size);
}

/* Keys are too short for strcmp's call to pay. */
static inline bool is_same_key(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

/* Keys mostly come in the table's order, so the search starts after the last hit. */
static inline const struct field *find_from(const struct shape *object, const char *key, size_t *start)
{
    for (size_t i = 0, index = *start; i < object->row_count; i++, index++) {
        index = index < object->row_count ? index : 0;
        if (is_same_key(shape_field(object, index)->key, key)) {
            *start = index + 1;
            return shape_field(object, index);
        }
    }
    return NULL;
}

const struct field *shape_find(const struct shape *object, const char *key)
{
    size_t start = 0;
    return find_from(object, key, &start);
}

size_t shape_row(const struct shape *object, const char *key)
{
    size_t after = 0;
    find_from(object, key, &after);
    return after - 1;
}

const char *shape_type_name(const struct shape *shape)
{
    static const char *const names[] = {
        [SHAPE_STRING] = "string", [SHAPE_INTEGER] = "integer", [SHAPE_BOOLEAN] = "boolean",
        [SHAPE_OBJECT] = "object", [SHAPE_ARRAY] = "array",     [SHAPE_MAP] = "object",
    };
    return names[shape->kind];
}

static inline bool has_kind(enum shape_kind kind, const cJSON *value)
{
    switch (kind) {
    case SHAPE_STRING:
        return (value->type & 0xFF) == cJSON_String;
    case SHAPE_INTEGER:
        return json_is_integer(value);
    case SHAPE_BOOLEAN:
        return value->type & (cJSON_True | cJSON_False);
    case SHAPE_ARRAY:
        return cJSON_IsArray(value);
    default:
        return cJSON_IsObject(value);
    }
}

/* On failure the message starts with the path below this value, built on the way out. */
static bool check(const struct shape *shape, const cJSON *value, struct error *error)
{
    if (!has_kind(shape->kind, value))
        return fail(error, " is not %s %s", strchr("aio", *shape_type_name(shape)) ? "an" : "a",
                    shape_type_name(shape));
    size_t start = 0;
    size_t position = 0;
    uint64_t seen = 0; /* a bit for each of the first rows */
    for (const cJSON *item = value->child; item; item = item->next, position++) {
        const struct field *field =
            shape->kind == SHAPE_OBJECT ? find_from(shape, item->string, &start) : NULL;
        const struct shape *inner = field ? field->shape : shape->item;
        seen |= field && start <= 64 ? UINT64_C(1) << (start - 1) : 0;
        if (!inner || (!item->child && !inner->row_count && has_kind(inner->kind, item)) ||
            check(inner, item, error))
            continue;
        if (shape->kind == SHAPE_ARRAY)
            return fail(error, "[%zu]%s", position, error->message);
        return fail(error, ".%s%s", item->string, error->message);
    }
    for (size_t i = 0; i < shape->row_count; i++) {
        const struct field *field = shape_field(shape, i);
        if (field->required && !(i < 64 && seen >> i & 1) && !json_get(value, field->key))
            return fail(error, ".%s is missing", field->key);
    }
    return true;
}

bool shape_check(const struct shape *shape, const cJSON *value, struct error *error)
{
    if (check(shape, value, error))
        return true;
    return fail(error, "%s%s", error->message[0] == '.' ? "" : "the value",
                error->message + (error->message[0] == '.'));
}

void shape_arrange(const struct shape *shape, cJSON *value)
{
    if (!has_kind(shape->kind, value))
        return;
    if (shape->kind != SHAPE_OBJECT) {
        for (cJSON *item = value->child; item; item = item->next)
            shape_arrange(shape->item, item);
        return;
    }
    cJSON rest = {.type = cJSON_Object, .child = value->child};
    value->child = NULL;
    for (size_t i = 0; i < shape->row_count && rest.child; i++) {
        const struct field *field = shape_field(shape, i);
        cJSON *item = cJSON_DetachItemFromObjectCaseSensitive(&rest, field->key);
        if (!item)
            continue;
        shape_arrange(field->shape, item);
        cJSON_AddItemToArray(value, item);
    }
    while (rest.child)
        cJSON_AddItemToArray(value, cJSON_DetachItemViaPointer(&rest, rest.child));
}
