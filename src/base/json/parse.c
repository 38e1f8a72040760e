/* JSON text to a value tree, in one strict pass. cJSON's own parser loses digits, lets bad UTF-8 through,
 * cuts strings at \u0000, and cannot pass over what is not wanted. */
#include "base/json/parse.h"

#include "base/json/arena.h"
#include "base/json/patterns.h"
#include "base/json/scan.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct parser {
    struct json_cursor cursor;
    struct error *error;
    const cJSON *parents[JSON_DEPTH_LIMIT];
    size_t depth;
    size_t value_count;
    struct json_arena arena;
};

static bool run_out(struct parser *parser)
{
    parser->cursor.ran_out = true;
    return fail(parser->error, "truncated: the JSON text ends before its last value does");
}

static bool refuse(struct parser *parser, const char *what)
{
    if (parser->cursor.at >= parser->cursor.end)
        return run_out(parser);
    return fail(parser->error, "%s on line %zu", what, parser->cursor.line);
}

void json_skip_space(struct json_cursor *cursor)
{
    size_t line = cursor->line;
    cursor->at = scan_white_space(cursor->at, cursor->end, &line);
    cursor->line = line;
}

static inline bool accept(struct json_cursor *cursor, char character)
{
    bool found = cursor->at < cursor->end && *cursor->at == character;
    cursor->at += found;
    return found;
}

static bool accept_word(struct json_cursor *cursor, const char *word)
{
    while (*word && accept(cursor, *word))
        word++;
    return !*word;
}

static bool accept_digits(struct json_cursor *cursor)
{
    const char *start = cursor->at;
    while (cursor->at < cursor->end && *cursor->at >= '0' && *cursor->at <= '9')
        cursor->at++;
    return cursor->at > start;
}

static bool accept_code_unit(struct json_cursor *cursor, uint32_t *unit)
{
    static const char digits[] = "0123456789abcdef";
    *unit = 0;
    for (int i = 0; i < 4; i++, cursor->at++) {
        const char *digit =
            cursor->at < cursor->end && *cursor->at >= '0' ? strchr(digits, *cursor->at | 0x20) : NULL;
        if (!digit)
            return false;
        *unit = *unit << 4 | (uint32_t)(digit - digits);
    }
    return true;
}

/* What follows a backslash. False for NUL too, which no C string can hold. */
static bool accept_escape(struct json_cursor *cursor, uint32_t *character)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i]; i++) {
        *character = (uint8_t)meanings[i];
        if (accept(cursor, letters[i]))
            return true;
    }
    if (!accept(cursor, 'u') || !accept_code_unit(cursor, character))
        return false;
    if (*character < 0xD800 || *character > 0xDFFF)
        return *character != 0;
    uint32_t low;
    if (*character > 0xDBFF || !accept_word(cursor, "\\u") || !accept_code_unit(cursor, &low))
        return false;
    *character = 0x10000 + ((*character & 0x3FF) << 10 | (low & 0x3FF));
    return low >= 0xDC00 && low <= 0xDFFF;
}

static char *encode(char *out, uint32_t character)
{
    static const uint8_t first_bytes[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(first_bytes[more] | character >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3F));
    return out;
}

/* Copies text that has been checked, and undoes its escapes. */
static inline char *copy_span(struct parser *parser, const char *start, const char *end)
{
    struct json_cursor span = {.at = start, .end = end};
    char *text = json_arena_take(&parser->arena, (size_t)(end - start) + 1);
    for (char *out = text;;) {
        const char *escape = memchr(span.at, '\\', (size_t)(end - span.at));
        out = mempcpy(out, span.at, (size_t)((escape ? escape : end) - span.at));
        *out = '\0';
        if (!escape)
            return text;
        uint32_t character;
        span.at = escape + 1;
        accept_escape(&span, &character);
        out = encode(out, character);
    }
}

static bool parse_unusual_character(struct parser *parser)
{
    struct json_cursor *cursor = &parser->cursor;
    size_t left = (size_t)(cursor->end - cursor->at);
    uint32_t character;
    if (accept(cursor, '\\'))
        return accept_escape(cursor, &character) || refuse(parser, "a NUL or a bad \\u escape in a string");
    size_t size = text_decode(cursor->at, left, &character);
    if (!size)
        return left < 4 && !memchr(cursor->at, '"', left) ? run_out(parser)
                                                          : refuse(parser, "not valid UTF-8");
    if (character == '\n' || character == '\r')
        return refuse(parser, "truncated, or a control character: a string does not end");
    cursor->at += character < ' ' ? 0 : size;
    return character >= ' ' || refuse(parser, "a control character");
}

/* Here and below, a NULL result means that the text is only checked. */
static inline bool parse_string(struct parser *parser, char **text)
{
    struct json_cursor *cursor = &parser->cursor;
    if (!accept(cursor, '"'))
        return refuse(parser, "not valid JSON");
    const char *start = cursor->at;
    while (cursor->at = scan_plain(cursor->at, cursor->end), !accept(cursor, '"'))
        if (!parse_unusual_character(parser))
            return false;
    if (text)
        *text = copy_span(parser, start, cursor->at - 1);
    return true;
}

static bool parse_number(struct parser *parser, char **text)
{
    struct json_cursor *cursor = &parser->cursor;
    const char *start = cursor->at;
    accept(cursor, '-');
    bool valid = accept(cursor, '0') ? !accept_digits(cursor) : accept_digits(cursor);
    if (valid && accept(cursor, '.'))
        valid = accept_digits(cursor);
    if (valid && (accept(cursor, 'e') || accept(cursor, 'E'))) {
        if (!accept(cursor, '+'))
            accept(cursor, '-');
        valid = accept_digits(cursor);
    }
    if (valid && text)
        *text = copy_span(parser, start, cursor->at);
    return valid || refuse(parser, cursor->at == start ? "not valid JSON" : "a malformed number");
}

static bool parse_value(struct parser *parser, cJSON *value);

/* As cJSON keeps a list, in which the first item's prev is the last. */
static inline cJSON *add_item(struct parser *parser, cJSON *container, char *key)
{
    cJSON *item = json_arena_take(&parser->arena, sizeof *item);
    cJSON *first = container->child;
    *item = (cJSON){.prev = first ? first->prev : item, .type = cJSON_NULL, .string = key};
    if (first) {
        first->prev->next = item;
        first->prev = item;
    } else {
        container->child = item;
    }
    return item;
}

/* Only the outermost value that is left out tries the quick way, so that no byte is passed more than twice.
 */
static bool pass_over(struct parser *parser)
{
    struct json_cursor *cursor = &parser->cursor;
    const char *end =
        json_patterns_skip(cursor->at, cursor->end, JSON_DEPTH_LIMIT - parser->depth, &cursor->line);
    if (end)
        cursor->at = end;
    return end || parse_value(parser, NULL);
}

static bool parse_item(struct parser *parser, cJSON *container, bool has_key)
{
    struct json_cursor *cursor = &parser->cursor;
    char *key = NULL;
    if (has_key && !parse_string(parser, container ? &key : NULL))
        return false;
    cJSON *item = NULL;
    parser->parents[parser->depth - 1] = container;
    if (container && !(key && cursor->leave_out && cursor->leave_out(parser->parents, parser->depth, key))) {
        item = add_item(parser, container, key);
        key = NULL;
    }
    if (key)
        cJSON_free(key);
    if (item && ++parser->value_count > JSON_VALUE_LIMIT)
        return fail(parser->error, "more than %d values", JSON_VALUE_LIMIT);
    json_skip_space(cursor);
    return (!has_key || accept(cursor, ':') || refuse(parser, "not valid JSON")) &&
           (container && !item ? pass_over(parser) : parse_value(parser, item));
}

static bool parse_items(struct parser *parser, cJSON *container, char closer)
{
    struct json_cursor *cursor = &parser->cursor;
    if (++parser->depth > JSON_DEPTH_LIMIT)
        return fail(parser->error, "nested more than %d levels deep", JSON_DEPTH_LIMIT);
    cursor->at++;
    json_skip_space(cursor);
    for (bool more = cursor->at < cursor->end && *cursor->at != closer; more; more = accept(cursor, ',')) {
        json_skip_space(cursor);
        if (!parse_item(parser, container, closer == '}'))
            return false;
        json_skip_space(cursor);
    }
    parser->depth--;
    if (!accept(cursor, closer))
        return refuse(parser, "not valid JSON");
    const char *repeated = container && closer == '}' ? json_repeated_key(container) : NULL;
    return !repeated || fail(parser->error, "the key '%.80s' is repeated in the object that ends on line %zu",
                             repeated, cursor->line);
}

static bool parse_value(struct parser *parser, cJSON *value)
{
    struct json_cursor *cursor = &parser->cursor;
    char **text = value ? &value->valuestring : NULL;
    int unwanted;
    int *type = value ? &value->type : &unwanted;
    json_skip_space(cursor);
    switch (cursor->at < cursor->end ? *cursor->at : '\0') {
    case '{':
        *type = cJSON_Object;
        return parse_items(parser, value, '}');
    case '[':
        *type = cJSON_Array;
        return parse_items(parser, value, ']');
    case '"':
        *type = cJSON_String;
        return parse_string(parser, text);
    case 't':
        *type = cJSON_True;
        return accept_word(cursor, "true") || refuse(parser, "not valid JSON");
    case 'f':
        *type = cJSON_False;
        return accept_word(cursor, "false") || refuse(parser, "not valid JSON");
    case 'n':
        return accept_word(cursor, "null") || refuse(parser, "not valid JSON");
    default:
        *type = cJSON_Raw;
        return parse_number(parser, text);
    }
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *find_repeat_by_sorting(const cJSON *object, size_t count)
{
    const char **keys = allocate(count, sizeof *keys);
    const char *repeated = NULL;
    size_t filled = 0;
    for (const cJSON *item = object->child; item; item = item->next)
        keys[filled++] = item->string;
    qsort(keys, filled, sizeof *keys, compare_keys);
    for (size_t i = 1; i < filled && !repeated; i++)
        repeated = strcmp(keys[i - 1], keys[i]) == 0 ? keys[i] : NULL;
    free(keys);
    return repeated;
}

const char *json_repeated_key(const cJSON *object)
{
    enum {
        MOST_IN_TURN = 48
    };
    uint64_t seen = 0; /* a bit for each kind of key so far, so that most keys need no search */
    size_t count = 0;
    for (const cJSON *item = object->child; item; item = item->next) {
        if (++count > MOST_IN_TURN)
            return find_repeat_by_sorting(object, (size_t)cJSON_GetArraySize(object));
        unsigned kind = 0;
        for (size_t i = 0; i < 7 && item->string[i]; i++)
            kind = kind * 5 + (uint8_t)item->string[i];
        for (const cJSON *earlier = object->child; seen >> kind % 64 & 1 && earlier != item;
             earlier = earlier->next)
            if (*item->string == *earlier->string && strcmp(item->string, earlier->string) == 0)
                return item->string;
        seen |= UINT64_C(1) << kind % 64;
    }
    return NULL;
}

cJSON *json_parse_next(struct json_cursor *cursor, struct error *error)
{
    struct parser parser = {.cursor = *cursor, .error = error};
    cJSON *value = cJSON_CreateNull();
    parser.cursor.ran_out = false;
    bool valid = parse_value(&parser, value);
    *cursor = parser.cursor;
    json_arena_end(&parser.arena);
    if (valid)
        return value;
    cJSON_Delete(value);
    return NULL;
}

cJSON *json_parse(const char *text, size_t length, struct error *error)
{
    struct json_cursor cursor = {.at = text, .end = text + length, .line = 1};
    cJSON *value = json_parse_next(&cursor, error);
    json_skip_space(&cursor);
    if (!value || cursor.at == cursor.end)
        return value;
    fail(error, "text after the end of the JSON value on line %zu", cursor.line);
    cJSON_Delete(value);
    return NULL;
}
