/* The rows of keys.def as shapes, and as lists of paths. */
#include "document/keys.h"

#include "base/text.h"
#include "document/source_shapes.h"
#include "probe/answer.h"

#include <stdlib.h>

static struct shape sources_shape;

#define OBJECT(object) static const struct key object##_rows[] = {
#define END(object)                                                                                          \
    }                                                                                                        \
    ;                                                                                                        \
    const struct shape object##_shape = OBJECT_OF(object##_rows);
#define OTHER(name, type, about, ...)                                                                        \
    {.field.key = #name, .field.shape = (type), .field.meaning = (about), __VA_ARGS__},
#define TEXT(name, ...) OTHER(name, &shape_string, __VA_ARGS__)
#define TEXTS(name, ...) OTHER(name, &shape_strings, __VA_ARGS__)
#define NUMBER(name, ...) OTHER(name, &shape_integer, __VA_ARGS__)
#define FLAG(name, ...) OTHER(name, &shape_boolean, __VA_ARGS__)
#define NESTED(name, object, ...) OTHER(name, &object##_shape, __VA_ARGS__)
#define LIST(name, object, ...) OTHER(name, &(const struct shape)ARRAY_OF(&object##_shape), __VA_ARGS__)

#define REQUIRED .field.required = true
#define SINCE(minor) .since = (minor)
#define WORDS(list) .words = (list)
#define FINGERPRINT(place) .uses[USE_FINGERPRINT] = {place, NULL, NULL}
#define CSV(place, column) .uses[USE_CSV] = {place, column, NULL}
#define METRIC(place, name, help) .uses[USE_METRIC] = {place, name, help}
#define INFO_LABEL(place, name) .uses[USE_INFO_LABEL] = {place, name, NULL}
#define NFD(place, name) .uses[USE_NFD] = {place, name, NULL}
#define PEERS(place) .uses[USE_PEERS] = {place, NULL, NULL}

#include "document/keys.def"

const struct shape *document_shape(void)
{
    if (!sources_shape.rows)
        sources_shape = source_shapes_build();
    return &root_shape;
}

static const struct shape *const owner_shapes[] = {
    [OF_NODE] = &root_shape, [OF_GPU] = &gpu_shape, [OF_PARTITION] = &partition_shape, [OF_NIC] = &nic_shape};

struct path_list {
    struct key_path *items;
    size_t count;
};

static void add(struct path_list *list, struct key_path item)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = item;
}

static void add_keys(struct path_list *list, const struct shape *object, struct key_path parent)
{
    for (const struct key *key = object->rows; key < (const struct key *)object->rows + object->row_count;
         key++) {
        char *path = format_text("%s%s%s", parent.path, *parent.path ? "." : "", key->field.key);
        struct key_path own = {path, key, parent.owner, key->since > parent.since ? key->since : parent.since,
                               key->field.is_volatile || parent.is_volatile};
        if (key->field.shape->kind != SHAPE_OBJECT || key->field.shape == &sources_shape) {
            add(list, own);
            continue;
        }
        add_keys(list, key->field.shape, own);
        free(path);
    }
}

const struct key_path *keys_of(enum key_owner owner)
{
    static struct path_list lists[COUNT(owner_shapes)];
    if (!lists[owner].items) {
        add_keys(&lists[owner], owner_shapes[owner], (struct key_path){.path = "", .owner = owner});
        add(&lists[owner], (struct key_path){0});
    }
    return lists[owner].items;
}

static int compare_places(const void *left, const void *right, void *use)
{
    const struct key_path *a = left;
    const struct key_path *b = right;
    int order = (int)a->key->uses[*(enum key_use *)use].place - (int)b->key->uses[*(enum key_use *)use].place;
    return order ? order : (int)a->owner - (int)b->owner;
}

const struct key_path *keys_for(enum key_use use)
{
    static struct path_list lists[USE_COUNT];
    struct path_list *list = &lists[use];
    if (list->items)
        return list->items;
    for (enum key_owner owner = 0; owner <= OF_PARTITION; owner++)
        for (const struct key_path *key = keys_of(owner); key->path; key++)
            if (key->key->uses[use].place)
                add(list, *key);
    add(list, (struct key_path){0});
    qsort_r(list->items, list->count - 1, sizeof *list->items, compare_places, &use);
    return list->items;
}

const struct key_path *keys_identifying(void)
{
    static struct path_list list;
    if (list.items)
        return list.items;
    for (enum key_owner owner = 0; owner < COUNT(owner_shapes); owner++)
        for (const struct key_path *key = keys_of(owner); key->path; key++)
            if (key->key->traits & IDENTIFIES_THE_CARD)
                add(&list, *key);
    add(&list, (struct key_path){0});
    return list.items;
}

const struct key_path *keys_find(enum key_owner owner, const char *path)
{
    for (const struct key_path *key = keys_of(owner); key->path; key++)
        if (text_equal(key->path, path))
            return key;
    return NULL;
}

void keys_prepare(void)
{
    document_shape();
    keys_identifying();
    for (enum key_use use = 0; use < USE_COUNT; use++)
        keys_for(use);
}
