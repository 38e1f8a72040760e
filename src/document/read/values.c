/* Splitting a file into JSON or YAML values. */
#include "document/read/values.h"

#include "base/json/parse.h"
#include "base/text.h"
#include "document/document.h"
#include "document/read/check.h"
#include "document/read/input.h"
#include "document/read/yaml.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define VALUE_MEBIBYTES 64
#define VALUE_LIMIT ((size_t)VALUE_MEBIBYTES << 20)
#define FIRST_WINDOW ((size_t)1 << 20)
#define START_LENGTH 40

struct values {
    struct input *input;
    bool has_ended;
    bool has_failed; /* then the input has ended too, for this reason: */
    struct error failure;
    struct buffer start;

    char *window;
    size_t capacity;
    bool has_moved;          /* the window no longer holds the start of the file */
    struct json_cursor text; /* the part of the window that is still to be read */
    size_t spent;            /* bytes of this value that are no longer in it */
    bool is_lost;            /* the text starts within something broken */
    bool is_over;

    bool is_yaml;
    yaml_parser_t yaml;
    size_t yaml_count;
};

/* A document's marks come before its sources, whether or not a tool has sorted the keys. */
static bool is_beyond_brief(const cJSON *const *parents, size_t depth, const char *key)
{
    const char *section = depth >= 3 ? parents[depth - 2]->string : NULL;
    return section && *section == 's' && text_equal(section, DOCUMENT(sources)) &&
           document_is_raw_list(key) && read_is_document(parents[depth - 3]);
}

static size_t unread(const struct values *values)
{
    return (size_t)(values->text.end - values->text.at);
}

static bool is_within_limit(struct values *values, size_t size)
{
    if (size <= VALUE_LIMIT)
        return true;
    values->has_ended = values->has_failed = true;
    values->text.at = values->text.end;
    return fail(&values->failure, "larger than %d MiB, the limit for one JSON or YAML value",
                VALUE_MEBIBYTES);
}

/* Keeps what is unread and adds to it, at least doubling it. False when there is no more. */
static bool read_more(struct values *values)
{
    enum {
        SMALLEST_READ = 4
    };
    size_t kept = unread(values);
    size_t length = kept;
    if (!is_within_limit(values, values->spent + kept) || values->has_ended)
        return false;
    values->has_moved |= values->text.at != values->window;
    memmove(values->window, values->text.at, kept);
    if (kept > values->capacity / 2) {
        values->capacity = 2 * (kept < VALUE_LIMIT / 2 ? kept : VALUE_LIMIT / 2 + SMALLEST_READ);
        values->window = reallocate(values->window, values->capacity, 1);
    }
    while (!values->has_ended && values->capacity - length >= SMALLEST_READ) {
        ssize_t count =
            input_read(values->input, values->window + length, values->capacity - length, &values->failure);
        values->has_ended = count <= 0;
        values->has_failed = count < 0;
        length += count > 0 ? (size_t)count : 0;
    }
    values->text.at = values->window;
    values->text.end = values->window + length;
    return length > kept;
}

static bool comes_next(struct values *values, const char *text)
{
    size_t length = strlen(text);
    if (unread(values) < length)
        read_more(values);
    return unread(values) >= length && memcmp(values->text.at, text, length) == 0;
}

static bool skip_mark(struct values *values)
{
    bool found = comes_next(values, BYTE_ORDER_MARK);
    values->text.at += found ? strlen(BYTE_ORDER_MARK) : 0;
    return found;
}

/* YAML in flow style starts with brackets too, but then has a key without quotes. */
static bool starts_as_json(struct json_cursor ahead)
{
    bool has_bracket = false;
    for (json_skip_space(&ahead); ahead.at < ahead.end; json_skip_space(&ahead)) {
        if (*ahead.at != '{' && *ahead.at != '[')
            return has_bracket && !isalpha((unsigned char)*ahead.at);
        has_bracket = true;
        ahead.at++;
    }
    return true;
}

static int feed_yaml(void *data, unsigned char *bytes, size_t size, size_t *count)
{
    struct values *values = data;
    if (!unread(values))
        read_more(values);
    *count = size < unread(values) ? size : unread(values);
    memcpy(bytes, values->text.at, *count);
    values->text.at += *count;
    values->spent += *count;
    return is_within_limit(values, values->spent) && (*count || !values->has_failed) &&
           !read_yaml_is_overloaded(&values->yaml);
}

static void keep_start(struct values *values)
{
    struct json_cursor ahead = values->text;
    for (json_skip_space(&ahead); ahead.at < ahead.end && values->start.length < START_LENGTH;) {
        uint32_t character;
        size_t size = text_decode(ahead.at, (size_t)(ahead.end - ahead.at), &character);
        const char *next = ahead.at + (size ? size : 1);
        buffer_append(&values->start, ahead.at, (size_t)(next - ahead.at));
        ahead.at = next;
        json_skip_space(&ahead);
        if (ahead.at != next && ahead.at < ahead.end)
            buffer_add(&values->start, " ");
    }
}

/* Takes a window with length bytes in it. */
static void begin(struct values *values, size_t length, enum read_extent extent)
{
    values->text = (struct json_cursor){.at = values->window,
                                        .end = values->window + length,
                                        .line = 1,
                                        .leave_out = extent != READ_WHOLE ? is_beyond_brief : NULL};
    skip_mark(values);
    keep_start(values);
    values->is_yaml =
        !starts_as_json(values->text) && !read_yaml_is_bare_text(values->text.at, unread(values));
    if (!values->is_yaml)
        return;
    read_yaml_start(&values->yaml);
    yaml_parser_set_input(&values->yaml, feed_yaml, values);
}

struct values *values_open(const char *path, enum read_extent extent)
{
    struct values *values = allocate(1, sizeof *values);
    values->input = input_open(path, &values->failure);
    values->has_ended = values->has_failed = !values->input;
    values->capacity = FIRST_WINDOW;
    values->window = reallocate(NULL, values->capacity, 1);
    begin(values, 0, extent);
    return values;
}

struct values *values_open_text(const char *text, enum read_extent extent)
{
    struct values *values = allocate(1, sizeof *values);
    values->has_ended = true;
    values->window = copy_text(text);
    begin(values, strlen(text), extent);
    return values;
}

void values_close(struct values *values)
{
    yaml_parser_delete(&values->yaml);
    if (values->input)
        input_close(values->input);
    buffer_free(&values->start);
    free(values->window);
    free(values);
}

bool values_are_yaml(const struct values *values)
{
    return values->is_yaml;
}

const struct buffer *values_start(const struct values *values)
{
    return &values->start;
}

/* Moves to the next line that starts with a brace: a document, whether they are indented or one a line. */
static void skip_broken_text(struct values *values)
{
    struct json_cursor *text = &values->text;
    while (unread(values) || read_more(values)) {
        const char *newline = memchr(text->at, '\n', unread(values));
        const char *next = newline ? newline + 1 : text->end;
        values->spent += (size_t)(next - text->at);
        text->at = next;
        text->line += newline != NULL;
        if (newline && (comes_next(values, "{") || comes_next(values, BYTE_ORDER_MARK "{")))
            break;
    }
    values->spent = 0;
    values->is_lost = false;
}

/* False at the end. Files that were joined end to end may each have begun with a byte order mark. */
static bool skip_gap(struct values *values)
{
    for (;;) {
        const char *start = values->text.at;
        json_skip_space(&values->text);
        values->spent += (size_t)(values->text.at - start);
        if (skip_mark(values))
            values->spent += strlen(BYTE_ORDER_MARK);
        else if (!unread(values) || !strchr(" \t\r\n", *values->text.at ? *values->text.at : '{'))
            return unread(values) > 0;
    }
}

static enum value_result next_json(struct values *values, cJSON **value, size_t *line, struct error *error)
{
    if (values->is_lost)
        skip_broken_text(values);
    if (!skip_gap(values))
        return VALUE_END;
    *line = values->text.line;
    values->is_lost = true;
    if (*values->text.at != '{' && *values->text.at != '[')
        return VALUE_STRAY;
    struct json_cursor cursor;
    do {
        cursor = values->text;
        *value = json_parse_next(&cursor, error);
    } while (!*value && cursor.ran_out && read_more(values));
    if (*value) {
        json_skip_space(&cursor);
        values->text = cursor;
        values->is_lost = false;
    }
    /* The input's own failure is the better reason, and casts doubt on the last value before it. */
    if (!values->has_failed || (!cursor.ran_out && unread(values)))
        return *value ? VALUE_FOUND : VALUE_BROKEN;
    cJSON_Delete(*value);
    *value = NULL;
    return VALUE_END;
}

static enum value_result next_yaml(struct values *values, cJSON **value, size_t *line, struct error *error)
{
    bool is_first = values->yaml_count++ == 0;
    *line = is_first ? 1 : values->yaml.mark.line + 1;
    bool valid = read_yaml(&values->yaml, value, error);
    if (*value)
        return VALUE_FOUND;
    if (valid)
        return VALUE_END;
    if (!is_first || values->has_moved) {
        values->is_over = !values->has_failed;
        return values->has_failed ? VALUE_END : VALUE_BROKEN;
    }
    /* It only began like YAML, as "Last login: today" does, so JSON may follow. */
    values->is_yaml = false;
    values->is_lost = true;
    values->text.at = values->window;
    values->spent = 0;
    return VALUE_BROKEN;
}

enum value_result values_next(struct values *values, cJSON **value, size_t *line, struct error *error)
{
    *value = NULL;
    if (values->is_over)
        return VALUE_END;
    values->spent = 0;
    enum value_result result = (values->is_yaml ? next_yaml : next_json)(values, value, line, error);
    values->is_over |= result == VALUE_END;
    if (result != VALUE_END || !values->has_failed)
        return result;
    *error = values->failure;
    return VALUE_FAILED;
}
