/* Handing out a file's valid documents, and saying in few messages what else it holds. */
#include "document/read/reader.h"

#include "base/text.h"
#include "document/document.h"
#include "document/read/check.h"
#include "document/read/unwrap.h"

#include <stdlib.h>
#include <string.h>

/* Of one file. The rest are only counted. */
#define PROBLEM_LIMIT 10

struct problem {
    enum value_result kind; /* VALUE_FOUND for a document that is not valid */
    size_t line;
    bool is_first; /* nothing came before it in the file */
    char *cause;
};

struct reader {
    const char *path;
    enum read_extent extent;
    struct values *values;
    struct unwrapper *unwrapper;
    bool has_ended;
    size_t document_count;
    cJSON *waiting; /* the next document, until the problems before it have been told */

    struct problem problems[PROBLEM_LIMIT + 1]; /* the last place is for a failure of the file itself */
    size_t problem_count;
    size_t told_count;
    size_t untold_count;
};

const char *read_name(const char *path)
{
    return text_equal(path, "-") ? "standard input" : path;
}

struct reader *reader_open(const char *path, enum read_extent extent)
{
    struct reader *reader = allocate(1, sizeof *reader);
    reader->path = path;
    reader->extent = extent;
    reader->values = values_open(path, extent);
    reader->unwrapper = unwrapper_open(reader->values, extent);
    return reader;
}

void reader_close(struct reader *reader)
{
    for (size_t i = 0; i < reader->problem_count; i++)
        free(reader->problems[i].cause);
    cJSON_Delete(reader->waiting);
    unwrapper_close(reader->unwrapper);
    values_close(reader->values);
    free(reader);
}

/* Whether a required key is missing where the text ends. YAML that is cut short is mostly still YAML. */
static bool ends_early(const struct shape *shape, const cJSON *value)
{
    for (size_t i = 0; i < shape->row_count; i++)
        if (shape_field(shape, i)->required && !json_get(value, shape_field(shape, i)->key))
            return true;
    const cJSON *last = cJSON_GetArrayItem(value, cJSON_GetArraySize(value) - 1);
    const struct field *field = last && last->string ? shape_find(shape, last->string) : NULL;
    const struct shape *inner = field ? field->shape : shape->item;
    return last && inner && ends_early(inner, last);
}

static bool check(const struct reader *reader, const cJSON *document, struct place place, struct error *error)
{
    if (unwrap_fact_error(document))
        return fail(error, "the node's Ansible fact holds an error: %s", unwrap_fact_error(document));
    if (read_check(document, error))
        return true;
    if (values_are_yaml(reader->values) && ends_early(document_shape(), document))
        fail(error, "%s; is the file truncated?", error->message);
    if (place.number > 1)
        fail(error, "document %zu: %s", place.number, error->message);
    return false;
}

/* A tool may have sorted the keys. */
static void restore_order(cJSON *document, enum read_extent extent)
{
    if (extent != READ_UNORDERED)
        shape_arrange(document_shape(), document);
    json_sort(json_get(document, DOCUMENT(labels)), json_compare_keys);
}

/* Reads up to the next valid document or the end, and notes the problems on the way. */
static void advance(struct reader *reader)
{
    for (;;) {
        cJSON *document;
        struct place place;
        struct error error;
        enum value_result result = unwrapper_next(reader->unwrapper, &document, &place, &error);
        reader->has_ended = result == VALUE_END;
        if (reader->has_ended)
            return;
        if (result == VALUE_FOUND && check(reader, document, place, &error)) {
            restore_order(document, reader->extent);
            reader->waiting = document;
            reader->document_count++;
            return;
        }
        cJSON_Delete(document);
        if (reader->problem_count >= PROBLEM_LIMIT + (result == VALUE_FAILED)) {
            reader->untold_count++;
            continue;
        }
        bool is_first = !reader->problem_count && !reader->document_count;
        reader->problems[reader->problem_count++] =
            (struct problem){result, place.line, is_first,
                             copy_text(result == VALUE_STRAY ? "not a gpuinv document" : error.message)};
    }
}

static void tell(const struct reader *reader, const struct problem *problem, struct error *error)
{
    if (problem->kind == VALUE_STRAY)
        fail(error, "stray text on line %zu, where a gpuinv document should start", problem->line);
    else
        fail(error, "%s", problem->cause);
    if (problem->is_first || problem->line <= 1)
        fail(error, "%s: %s", read_name(reader->path), error->message);
    else
        fail(error, "%s:%zu: %s", read_name(reader->path), problem->line, error->message);
}

/* The one message for a file without any valid document. */
static void tell_all(const struct reader *reader, struct error *error)
{
    const char *name = read_name(reader->path);
    const struct problem *problem = reader->problems;
    if (!reader->problem_count) {
        fail(error, "%s: empty: it holds no document", name);
        return;
    }
    /* What is wrong with a document says more than the text before it does. */
    for (size_t i = reader->problem_count; i--;)
        if (reader->problems[i].kind == VALUE_FOUND)
            problem = &reader->problems[i];
    if (problem->kind == VALUE_FOUND || problem->kind == VALUE_FAILED) {
        tell(reader, problem, error);
        if (reader->problem_count > 1)
            fail(error, "%s; nothing else in the file is a valid document", error->message);
        return;
    }
    const struct buffer *start = values_start(reader->values);
    bool is_text = strlen(buffer_text(start)) == start->length && text_is_utf8(start->data, start->length);
    char *shown = text_ascii(buffer_text(start), start->length);
    fail(error, "%s: %s; it starts with '%s'", name,
         is_text ? problem->cause : "not UTF-8 text, and no byte order mark names another encoding", shown);
    free(shown);
}

enum read_result reader_next(struct reader *reader, cJSON **document, struct error *error)
{
    *document = NULL;
    if (!reader->waiting && !reader->has_ended) {
        advance(reader);
        if (!reader->document_count) {
            tell_all(reader, error);
            return READ_BAD;
        }
    }
    if (!reader->document_count)
        return READ_END;
    if (reader->told_count < reader->problem_count) {
        tell(reader, &reader->problems[reader->told_count++], error);
        return READ_BAD;
    }
    if (reader->waiting) {
        *document = reader->waiting;
        reader->waiting = NULL;
        return READ_DOCUMENT;
    }
    if (!reader->untold_count)
        return READ_END;
    fail(error, "%s: %zu more skipped, besides those named", read_name(reader->path), reader->untold_count);
    reader->untold_count = 0;
    return READ_BAD;
}

cJSON *read_document(const char *path, enum read_extent extent, struct error *error)
{
    struct reader *reader = reader_open(path, extent);
    cJSON *document;
    cJSON *second = NULL;
    if (reader_next(reader, &document, error) == READ_DOCUMENT &&
        reader_next(reader, &second, error) != READ_END) {
        if (second)
            fail(error, "%s: holds more than one document; gpuinv fleet reads many", read_name(path));
        cJSON_Delete(second);
        cJSON_Delete(document);
        document = NULL;
    }
    reader_close(reader);
    return document;
}
