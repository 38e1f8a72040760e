/* Types of values, as data. The schema, the checks on worker answers and saved documents, the order of
 * keys and the attribute search all read the same shapes. */
#ifndef GPUINV_BASE_SHAPE_H
#define GPUINV_BASE_SHAPE_H

#include "base/json/json.h"

enum shape_kind {
    SHAPE_STRING,
    SHAPE_INTEGER,
    SHAPE_BOOLEAN,
    SHAPE_OBJECT, /* fixed keys */
    SHAPE_ARRAY,
    SHAPE_MAP, /* keys made from data */
};

struct shape {
    enum shape_kind kind;
    const struct shape *item; /* of an array or map */
    const void *rows;         /* of an object: structs that each start with a struct field */
    size_t row_count;
    size_t row_size;
};

/* One key of an object. */
struct field {
    const char *key;
    const struct shape *shape;
    const char *meaning;
    const char *native; /* the type in the API that it comes from */
    const char *unit;
    const char *alias; /* the API's other name for it */
    bool required;
    bool is_volatile; /* changes on a healthy node that nobody touched */
    bool is_private;  /* names a node, a card or a site, so --redact replaces it */
};

#define FIELD(name, type, about) .key = (name), .shape = (type), .meaning = (about)
/* For a table whose rows start with a member called field. */
#define ROW_TYPE(type, native_name) .field.shape = (type), .field.native = (native_name)
#define UNIT(name) .field.unit = (name)
#define ALIAS(name) .field.alias = (name)
#define VOLATILE .field.is_volatile = true
#define PRIVATE .field.is_private = true

#define OBJECT_OF(table)                                                                                     \
    {                                                                                                        \
        .kind = SHAPE_OBJECT, .rows = (table), .row_count = COUNT(table), .row_size = sizeof((table)[0])     \
    }
#define ARRAY_OF(type)                                                                                       \
    {                                                                                                        \
        .kind = SHAPE_ARRAY, .item = (type)                                                                  \
    }

extern const struct shape shape_string, shape_integer, shape_boolean, shape_strings, shape_integers,
    shape_text_map;

const struct field *shape_field(const struct shape *object, size_t index);
/* NULL when the object has no such key. */
const struct field *shape_find(const struct shape *object, const char *key);
/* The number of the row with this key, which the object must have. */
size_t shape_row(const struct shape *object, const char *key);

/* The name of the kind in JSON Schema. */
const char *shape_type_name(const struct shape *shape);
/* Whether the value has this type, with all required keys. Unknown keys pass. The error names the path. */
bool shape_check(const struct shape *shape, const cJSON *value, struct error *error);
/* Puts keys in the shape's order at every depth, with unknown ones last. */
void shape_arrange(const struct shape *shape, cJSON *value);

#endif
