/* Searching values for documents. */
#include "document/read/unwrap.h"

#include "base/text.h"
#include "document/document.h"
#include "document/keys.h"
#include "document/read/check.h"

#include <stdlib.h>
#include <string.h>

/* The file, a string in it, and a string in that. */
#define LEVEL_LIMIT 3

struct level {
    struct values *values;
    cJSON found; /* a list of the documents and promising strings in its current value, not yet handed on */
};

struct unwrapper {
    enum read_extent extent;
    struct level levels[LEVEL_LIMIT];
    size_t depth;
    struct place place;
    cJSON *previous; /* a copy of this value's last document, if more may follow */
};

struct unwrapper *unwrapper_open(struct values *values, enum read_extent extent)
{
    struct unwrapper *unwrapper = allocate(1, sizeof *unwrapper);
    unwrapper->extent = extent;
    unwrapper->levels[0].values = values;
    return unwrapper;
}

void unwrapper_close(struct unwrapper *unwrapper)
{
    for (size_t i = 0; i <= unwrapper->depth; i++) {
        cJSON_Delete(unwrapper->levels[i].found.child);
        if (i)
            values_close(unwrapper->levels[i].values);
    }
    cJSON_Delete(unwrapper->previous);
    free(unwrapper);
}

struct fact_keys {
    char error;
};

const char *unwrap_fact_error(const cJSON *value)
{
    return cJSON_IsFalse(json_get(value, DOCUMENT(complete))) && !read_is_document(value)
               ? json_text(value, KEY_PATH(fact_keys, error))
               : NULL;
}

/* Takes the value apart. */
static void search(cJSON *value, cJSON *found)
{
    if (read_is_document(value) || unwrap_fact_error(value) ||
        text_contains(json_text(value, ""), DOCUMENT(schema_version))) {
        cJSON_free(value->string);
        value->string = NULL;
        json_append(found, value);
        return;
    }
    while (value->child)
        search(cJSON_DetachItemViaPointer(value, value->child), found);
    cJSON_Delete(value);
}

static bool is_repeat(struct unwrapper *unwrapper, const cJSON *document)
{
    if (json_equal(unwrapper->previous, document))
        return true;
    cJSON_Delete(unwrapper->previous);
    unwrapper->previous = unwrapper->depth || unwrapper->levels[0].found.child ? json_copy(document) : NULL;
    return false;
}

/* Prose that merely names the key, or one line of a document, is only a string. */
static bool starts_as_document(const struct values *values)
{
    const char *start = buffer_text(values_start(values));
    return (*start == '{' || values_are_yaml(values)) &&
           text_starts(start + strspn(start, "-{ \""), DOCUMENT(schema_version));
}

/* The next document of the file's current value, a broken one in a string, or the value's end. */
static enum value_result next_in_value(struct unwrapper *unwrapper, cJSON **document, struct error *error)
{
    for (;;) {
        struct level *level = &unwrapper->levels[unwrapper->depth];
        cJSON *item = cJSON_DetachItemViaPointer(&level->found, level->found.child);
        if (item) {
            if (unwrapper->extent != READ_WHOLE)
                document_abridge(item);
            if (!cJSON_IsString(item) && !is_repeat(unwrapper, item)) {
                *document = item;
                return VALUE_FOUND;
            }
            if (cJSON_IsString(item) && unwrapper->depth + 1 < LEVEL_LIMIT)
                unwrapper->levels[++unwrapper->depth].values =
                    values_open_text(item->valuestring, unwrapper->extent);
            cJSON_Delete(item);
            continue;
        }
        if (!unwrapper->depth)
            return VALUE_END;
        size_t line;
        enum value_result result = values_next(level->values, &item, &line, error);
        if (result == VALUE_BROKEN && starts_as_document(level->values))
            return result;
        if (item)
            search(item, &level->found);
        if (result == VALUE_END) {
            values_close(level->values);
            unwrapper->depth--;
        }
    }
}

enum value_result unwrapper_next(struct unwrapper *unwrapper, cJSON **document, struct place *place,
                                 struct error *error)
{
    struct level *file = &unwrapper->levels[0];
    *document = NULL;
    enum value_result result = next_in_value(unwrapper, document, error);
    if (result == VALUE_END) {
        cJSON *value;
        cJSON_Delete(unwrapper->previous);
        unwrapper->previous = NULL;
        unwrapper->place = (struct place){0};
        result = values_next(file->values, &value, &unwrapper->place.line, error);
        if (value) {
            search(value, &file->found);
            result = next_in_value(unwrapper, document, error);
            result = result == VALUE_END ? VALUE_STRAY : result;
        }
    }
    unwrapper->place.number++;
    *place = unwrapper->place;
    return result;
}
