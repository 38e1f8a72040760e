/* A value tree to JSON text. cJSON's printer indents with tabs, which YAML readers reject, and leaves the
 * control characters beyond ASCII as they are. */
#include "base/json/json.h"
#include "base/json/long_list.h"
#include "base/text.h"

#include <string.h>

/* Most pieces are a few bytes, for which a call costs more than the copy. */
static inline void put(struct buffer *out, const char *bytes, size_t length)
{
    if (out->length + length >= out->capacity) {
        buffer_append(out, bytes, length);
        return;
    }
    memcpy(out->data + out->length, bytes, length);
    out->length += length;
}

static inline void put_text(struct buffer *out, const char *text)
{
    put(out, text, strlen(text));
}

/* Returns the length of the character. */
static size_t print_unusual_character(const char *text, struct buffer *out)
{
    static const char meanings[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *meaning = strchr(meanings, *text);
    uint32_t character;
    size_t size = text_decode(text, strnlen(text, 4), &character);
    if (meaning)
        put(out, (const char[]){'\\', letters[meaning - meanings]}, 2);
    else if (size && !text_is_control(character))
        put(out, text, size);
    else
        buffer_format(out, "\\u%04x", size ? character : 0xFFFD);
    return size ? size : 1;
}

static void print_string(const char *text, struct buffer *out)
{
    put_text(out, "\"");
    while (*text) {
        const char *start = text;
        while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
            text++;
        put(out, start, (size_t)(text - start));
        if (*text)
            text += print_unusual_character(text, out);
    }
    put_text(out, "\"");
}

static void start_line(size_t depth, struct buffer *out)
{
    put_text(out, "\n");
    while (depth--)
        put_text(out, "  ");
}

static void print_value(const cJSON *value, bool is_indented, size_t depth, struct buffer *out);

/* An array stays on its line, but counts as a level for the objects in it. */
static void print_array(const cJSON *array, bool is_indented, size_t depth, struct buffer *out)
{
    put_text(out, "[");
    for (const cJSON *item = array->child; item; item = item->next) {
        print_value(item, is_indented, depth + 1, out);
        if (item->next)
            put(out, ", ", is_indented ? 2 : 1);
    }
    put_text(out, "]");
}

static void print_key(const char *key, bool is_indented, size_t depth, struct buffer *out)
{
    if (is_indented)
        start_line(depth, out);
    print_string(key, out);
    put(out, ": ", is_indented ? 2 : 1);
}

static void print_object(const cJSON *object, bool is_indented, size_t depth, struct buffer *out)
{
    put_text(out, "{");
    for (const cJSON *item = object->child; item; item = item->next) {
        print_key(item->string, is_indented, depth + 1, out);
        print_value(item, is_indented, depth + 1, out);
        if (item->next)
            put_text(out, ",");
    }
    if (is_indented && (object->child || !depth))
        start_line(depth, out);
    put_text(out, "}");
}

static void print_value(const cJSON *value, bool is_indented, size_t depth, struct buffer *out)
{
    switch (value->type & 0xFF) {
    case cJSON_Object:
        print_object(value, is_indented, depth, out);
        break;
    case cJSON_Array:
        print_array(value, is_indented, depth, out);
        break;
    case cJSON_String:
        print_string(value->valuestring, out);
        break;
    case cJSON_Raw:
        put_text(out, value->valuestring);
        break;
    default:
        put_text(out, cJSON_IsTrue(value) ? "true" : cJSON_IsFalse(value) ? "false" : "null");
    }
}

void json_print(const cJSON *value, enum json_layout layout, struct buffer *out)
{
    print_value(value, layout == JSON_INDENTED, 0, out);
    /* put leaves out the NUL that ends a buffer. */
    buffer_add(out, "");
}

void json_write_list(struct sink *sink, void *context)
{
    const struct long_list *list = context;
    struct buffer *out = &sink->text;
    bool is_indented = list->layout == JSON_INDENTED;
    put_text(out, "{");
    print_key(list->key, is_indented, 1, out);
    put_text(out, "[");
    cJSON *item;
    for (size_t count = 0; sink_drain(sink) && (item = list->next(list->context)); count++) {
        if (count)
            put(out, ", ", is_indented ? 2 : 1);
        print_value(item, is_indented, 2, out);
        cJSON_Delete(item);
    }
    put_text(out, "]");
    for (item = list->rest->child; item; item = item->next) {
        put_text(out, ",");
        print_key(item->string, is_indented, 1, out);
        print_value(item, is_indented, 1, out);
    }
    buffer_add(out, is_indented ? "\n}\n" : "}\n");
}
