/* JSON text to a value tree: cJSON's parser, made strict and exact. */
#include "base/json.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct cursor {
    const char *at;
    const char *end;
};

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

/* What cJSON would let through or get wrong: deep nesting, NUL, and raw control characters in strings. */
static bool check_text(const char *text, size_t length, struct error *error)
{
    size_t depth = 0;
    bool quoted = false;
    if (!text_is_utf8(text, length))
        return fail(error, "not valid UTF-8");
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c < 0x20 && (quoted || (c != '\n' && c != '\r' && c != '\t')))
            return fail(error, "a control character on line %zu", line_of(text, text + i));
        if (c == '"') {
            quoted = !quoted;
        } else if (quoted && c == '\\') {
            /* cJSON reads four characters that are not hexadecimal as \u0000, and cuts the string there. */
            char digits[5] = {0};
            if (length - i > 5 && text[i + 1] == 'u')
                memcpy(digits, text + i + 2, 4);
            if (length - i > 5 && text[i + 1] == 'u' &&
                (strspn(digits, "0123456789abcdefABCDEF") != 4 || strcmp(digits, "0000") == 0))
                return fail(error, "a NUL or a bad \\u escape in a string on line %zu",
                            line_of(text, text + i));
            i++;
        } else if (!quoted && (c == '[' || c == '{') && ++depth > JSON_DEPTH_LIMIT) {
            return fail(error, "nested more than %d levels deep", JSON_DEPTH_LIMIT);
        } else if (!quoted && (c == ']' || c == '}') && depth) {
            depth--;
        }
    }
    return (!quoted && !depth) || fail(error, "truncated: the JSON text ends before its last value does");
}

static size_t skip_digits(struct cursor *cursor)
{
    const char *start = cursor->at;
    while (cursor->at < cursor->end && isdigit((unsigned char)*cursor->at))
        cursor->at++;
    return (size_t)(cursor->at - start);
}

static bool skip_one_of(struct cursor *cursor, const char *characters)
{
    bool found = cursor->at < cursor->end && strchr(characters, *cursor->at);
    cursor->at += found;
    return found;
}

/* The next number outside a string, or NULL when it is one that only strtod takes, such as 01 or 1. */
static char *next_number(struct cursor *cursor)
{
    for (bool quoted = false; cursor->at < cursor->end; cursor->at++) {
        char c = *cursor->at;
        if (c == '"')
            quoted = !quoted;
        else if (quoted && c == '\\')
            cursor->at++;
        else if (!quoted && (c == '-' || isdigit((unsigned char)c)))
            break;
    }
    const char *start = cursor->at;
    skip_one_of(cursor, "-");
    const char *whole = cursor->at;
    size_t digits = skip_digits(cursor);
    if (!digits || (digits > 1 && *whole == '0') || (skip_one_of(cursor, ".") && !skip_digits(cursor)))
        return NULL;
    if (skip_one_of(cursor, "eE")) {
        skip_one_of(cursor, "+-");
        skip_digits(cursor);
    }
    size_t length = (size_t)(cursor->at - start);
    return memcpy(allocate(length + 1, 1), start, length);
}

/* The tree's numbers stand in the order of the text's, so each can be given back its digits. */
static bool restore_digits(cJSON *value, struct cursor *cursor)
{
    if (cJSON_IsNumber(value)) {
        value->type = cJSON_Raw;
        value->valuestring = next_number(cursor);
        return value->valuestring != NULL;
    }
    for (cJSON *item = value->child; item; item = item->next)
        if (!restore_digits(item, cursor))
            return false;
    return true;
}

cJSON *json_parse(const char *text, size_t length, struct error *error)
{
    if (!check_text(text, length, error))
        return NULL;
    const char *stop = text;
    struct cursor cursor = {text, text + length};
    cJSON *value = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    while (value && stop < cursor.end && isspace((unsigned char)*stop))
        stop++;
    if (!value)
        fail(error, "not valid JSON on line %zu", line_of(text, stop));
    else if (stop < cursor.end)
        fail(error, "text after the end of the JSON value on line %zu", line_of(text, stop));
    else if (!restore_digits(value, &cursor))
        fail(error, "a malformed number on line %zu", line_of(text, cursor.at));
    else
        return value;
    cJSON_Delete(value);
    return NULL;
}
