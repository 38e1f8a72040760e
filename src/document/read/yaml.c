/* Building a tree from libyaml's events, within limits. */
#include "document/read/yaml.h"

#include "base/json/parse.h"
#include "base/text.h"
#include "document/document.h"
#include "document/read/check.h"

#include <stdlib.h>
#include <string.h>

#define ANCHOR_LIMIT 1000
#define DIRECTIVE_LIMIT 100
/* How far to look for the first value. */
#define PREAMBLE_LIMIT 4096
#define ALIAS_MEBIBYTES 4
/* What a value counts toward that, beside its text. */
#define VALUE_WEIGHT 16

struct anchor {
    char *name;
    const cJSON *value;
};

struct loader {
    yaml_parser_t *parser;
    yaml_event_t event; /* the current one */
    struct error *error;
    struct anchor *anchors;
    size_t anchor_count;
    size_t value_count;
    size_t alias_bytes;
};

static bool refuse(const struct loader *loader, const char *what)
{
    return fail(loader->error, "%s on line %zu", what, loader->event.start_mark.line + 1);
}

bool read_yaml_is_overloaded(const yaml_parser_t *parser)
{
    return parser->tag_directives.top - parser->tag_directives.start > DIRECTIVE_LIMIT;
}

static bool advance(struct loader *loader)
{
    const yaml_parser_t *parser = loader->parser;
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(loader->parser, &loader->event))
        return true;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (read_yaml_is_overloaded(parser))
        return fail(loader->error, "more than %d YAML %%TAG directives", DIRECTIVE_LIMIT);
    if (parser->error == YAML_READER_ERROR)
        return fail(loader->error, "not JSON or YAML text: %s", parser->problem);
    return fail(loader->error, "%s: %s on line %zu",
                parser->eof && parser->unread <= 1 ? "truncated, or not valid YAML"
                                                   : "not valid JSON or YAML",
                parser->problem, parser->problem_mark.line + 1);
}

static bool is_one_of(const char *text, const char *words)
{
    return !strchr(text, ' ') && text_has_word(words, text);
}

static cJSON *resolve_plain(const char *text, const struct shape *shape)
{
    bool wants_boolean = shape && shape->kind == SHAPE_BOOLEAN;
    if (!*text || is_one_of(text, "~ null Null NULL"))
        return cJSON_CreateNull();
    if (shape && shape->kind == SHAPE_STRING)
        return cJSON_CreateString(text);
    if (is_one_of(text, wants_boolean ? "true True TRUE yes Yes YES on On ON" : "true True TRUE"))
        return cJSON_CreateTrue();
    if (is_one_of(text, wants_boolean ? "false False FALSE no No NO off Off OFF" : "false False FALSE"))
        return cJSON_CreateFalse();
    struct error not_a_number;
    cJSON *number = strchr("-0123456789", *text) ? json_parse(text, strlen(text), &not_a_number) : NULL;
    return number ? number : cJSON_CreateString(text);
}

/* Gives types to the scalars below a value. The shape is NULL outside a document and under unknown keys. */
static void resolve_items(cJSON *value, const struct shape *shape, bool is_in_document)
{
    if (!is_in_document && read_is_document(value)) {
        shape = document_shape();
        is_in_document = true;
    }
    for (cJSON *item = value->child; item; item = item->next) {
        const struct field *field = shape && item->string ? shape_find(shape, item->string) : NULL;
        const struct shape *inner = field ? field->shape : shape ? shape->item : NULL;
        if (!yaml_is_unquoted(item)) {
            resolve_items(item, inner, is_in_document);
            continue;
        }
        cJSON *typed = resolve_plain(item->valuestring, inner);
        typed->string = item->string;
        item->string = NULL;
        cJSON_ReplaceItemViaPointer(value, item, typed);
        item = typed;
    }
}

/* NULL when the current scalar is one that no JSON tree can hold. */
static const char *scalar_text(const struct loader *loader)
{
    const char *text = (const char *)loader->event.data.scalar.value;
    size_t length = loader->event.data.scalar.length;
    if (strlen(text) == length && text_is_utf8(text, length))
        return text;
    refuse(loader, "a NUL or a bad escape in a string");
    return NULL;
}

static cJSON *load_scalar(const struct loader *loader)
{
    const char *tag = (const char *)loader->event.data.scalar.tag;
    const char *text = scalar_text(loader);
    if (!text)
        return NULL;
    if (!tag) {
        cJSON *value = cJSON_CreateString(text);
        if (loader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
            value->valueint =
                STYLE_UNQUOTED |
                (loader->event.end_mark.line > loader->event.start_mark.line ? STYLE_JOINED : 0);
        return value;
    }
    if (is_one_of(tag, "! " YAML_STR_TAG " " YAML_TIMESTAMP_TAG))
        return cJSON_CreateString(text);
    if (is_one_of(tag, YAML_INT_TAG " " YAML_FLOAT_TAG " " YAML_BOOL_TAG " " YAML_NULL_TAG))
        return resolve_plain(text, NULL);
    refuse(loader, "a YAML tag that is not one of JSON's types");
    return NULL;
}

/* Counts a value and all below it against the limits, before an alias makes a copy. */
static bool charge_copy(struct loader *loader, const cJSON *value, size_t depth)
{
    loader->alias_bytes += VALUE_WEIGHT + (value->string ? strlen(value->string) : 0) +
                           (value->valuestring ? strlen(value->valuestring) : 0);
    if (loader->alias_bytes > (size_t)ALIAS_MEBIBYTES << 20)
        return fail(loader->error, "YAML aliases expand to more than %d MiB", ALIAS_MEBIBYTES);
    if (depth >= JSON_DEPTH_LIMIT && (cJSON_IsArray(value) || cJSON_IsObject(value)))
        return fail(loader->error, "nested more than %d levels deep", JSON_DEPTH_LIMIT);
    for (const cJSON *item = value->child; item; item = item->next)
        if (!charge_copy(loader, item, depth + 1))
            return false;
    return true;
}

static cJSON *load_alias(struct loader *loader, size_t depth)
{
    for (size_t i = loader->anchor_count; i--;) {
        const struct anchor *anchor = &loader->anchors[i];
        if (!text_equal(anchor->name, (const char *)loader->event.data.alias.anchor))
            continue;
        if (!anchor->value)
            break;
        if (!charge_copy(loader, anchor->value, depth))
            return NULL;
        cJSON *copy = json_copy(anchor->value);
        free(copy->string);
        copy->string = NULL;
        return copy;
    }
    refuse(loader, "a YAML alias to no finished value");
    return NULL;
}

static cJSON *load_value(struct loader *loader, size_t depth);

static bool load_member(struct loader *loader, cJSON *object, size_t depth)
{
    if (loader->event.type != YAML_SCALAR_EVENT)
        return refuse(loader, "a key that is not text");
    const char *text = scalar_text(loader);
    if (!text)
        return false;
    if (text_equal(text, "<<") && loader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        return refuse(loader, "a YAML merge key, which is not supported,");
    char *key = copy_text(text);
    size_t line = loader->event.start_mark.line + 1;
    bool is_quoted = loader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    cJSON *value = advance(loader) ? load_value(loader, depth) : NULL;
    if (value) {
        value->valueint |= is_quoted ? STYLE_QUOTED_KEY : 0;
        value->valuedouble = (double)line;
        cJSON_AddItemToObject(object, key, value);
    }
    free(key);
    return value != NULL;
}

static bool check_keys(const struct loader *loader, const cJSON *object)
{
    const char *repeated = json_repeated_key(object);
    const cJSON *last = NULL;
    for (const cJSON *item = object->child; item && repeated; item = item->next)
        last = text_equal(item->string, repeated) ? item : last;
    return !last || fail(loader->error, "the key '%.80s' is repeated on line %zu", repeated, yaml_line(last));
}

static bool load_items(struct loader *loader, cJSON *container, size_t depth)
{
    if (depth > JSON_DEPTH_LIMIT)
        return fail(loader->error, "nested more than %d levels deep", JSON_DEPTH_LIMIT);
    while (advance(loader)) {
        if (loader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (loader->event.type == YAML_MAPPING_END_EVENT)
            return check_keys(loader, container);
        if (++loader->value_count > JSON_VALUE_LIMIT)
            return fail(loader->error, "more than %d values", JSON_VALUE_LIMIT);
        if (cJSON_IsObject(container) ? !load_member(loader, container, depth)
                                      : !cJSON_AddItemToArray(container, load_value(loader, depth)))
            return false;
    }
    return false;
}

static cJSON *load_container(struct loader *loader, size_t depth)
{
    cJSON *value =
        loader->event.type == YAML_MAPPING_START_EVENT ? cJSON_CreateObject() : cJSON_CreateArray();
    if (cJSON_IsObject(value) && loader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE)
        value->valueint = STYLE_BRACES;
    if (load_items(loader, value, depth + 1))
        return value;
    cJSON_Delete(value);
    return NULL;
}

/* The value that starts with the current event, inside depth containers; NULL on failure. */
static cJSON *load_value(struct loader *loader, size_t depth)
{
    const yaml_event_t *event = &loader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return load_alias(loader, depth);
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    const yaml_char_t *name = is_scalar                                 ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                                        : event->data.sequence_start.anchor;
    size_t index = loader->anchor_count;
    if (name && index == ANCHOR_LIMIT) {
        fail(loader->error, "more than %d YAML anchors", ANCHOR_LIMIT);
        return NULL;
    }
    bool has_anchor = name != NULL;
    if (has_anchor) {
        loader->anchors = grow(loader->anchors, index, sizeof *loader->anchors);
        loader->anchors[loader->anchor_count++].name = copy_text((const char *)name);
    }
    size_t line = event->start_mark.line + 1;
    cJSON *value = is_scalar ? load_scalar(loader) : load_container(loader, depth);
    if (value)
        value->valuedouble = (double)line;
    if (has_anchor)
        loader->anchors[index].value = value;
    return value;
}

/* Stops at the first event of a document's value, or at the stream's end. */
static bool find_document(struct loader *loader)
{
    while (advance(loader)) {
        yaml_event_type_t type = loader->event.type;
        bool is_empty = type == YAML_SCALAR_EVENT && !loader->event.data.scalar.length;
        if (type != YAML_STREAM_START_EVENT && type != YAML_DOCUMENT_START_EVENT &&
            type != YAML_DOCUMENT_END_EVENT && !is_empty)
            return true;
    }
    return false;
}

void read_yaml_start(yaml_parser_t *parser)
{
    if (!yaml_parser_initialize(parser))
        memory_exhausted();
    yaml_parser_set_encoding(parser, YAML_UTF8_ENCODING);
}

bool read_yaml_is_bare_text(const char *text, size_t length)
{
    yaml_parser_t parser;
    struct error ignored;
    struct loader loader = {.parser = &parser, .error = &ignored};
    read_yaml_start(&parser);
    /* A first key that is cut before its colon would pass for text. */
    length = length < PREAMBLE_LIMIT ? length : PREAMBLE_LIMIT;
    const char *newline = memrchr(text, '\n', length);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text,
                                 newline ? (size_t)(newline - text) : length);
    bool is_scalar = find_document(&loader) && loader.event.type == YAML_SCALAR_EVENT;
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&parser);
    return is_scalar;
}

bool read_yaml_as_text(yaml_parser_t *parser, cJSON **tree, struct error *error)
{
    struct loader loader = {.parser = parser, .error = error};
    bool valid = find_document(&loader);
    *tree = NULL;
    if (valid && loader.event.type != YAML_STREAM_END_EVENT && loader.event.type != YAML_NO_EVENT) {
        *tree = load_value(&loader, 0);
        valid = *tree != NULL;
    }

    yaml_event_delete(&loader.event);
    for (size_t i = 0; i < loader.anchor_count; i++)
        free(loader.anchors[i].name);
    free(loader.anchors);
    return valid;
}

bool read_yaml(yaml_parser_t *parser, cJSON **tree, struct error *error)
{
    bool valid = read_yaml_as_text(parser, tree, error);
    if (*tree)
        resolve_items(*tree, NULL, false);
    return valid;
}

/* No value here is a cJSON number, so those members are free. */
size_t yaml_line(const cJSON *value)
{
    return (size_t)value->valuedouble;
}

bool yaml_has_style(const cJSON *value, enum yaml_style style)
{
    return value->valueint & (int)style;
}

bool yaml_is_unquoted(const cJSON *value)
{
    return cJSON_IsString(value) && yaml_has_style(value, STYLE_UNQUOTED);
}
