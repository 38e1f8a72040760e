/* libFuzzer target: passing over a value with the patterns of earlier texts, against the parser. The input is
 * a text and then edits of it, with the byte 0x01 before each. An edit is a place, a length to cut, and text
 * to put there. */
#include "base/json/patterns.h"
#include "base/json/parse.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The text is copied, so that reading past it is caught. Only a repeated key may get past the patterns. */
static void compare(const struct buffer *text)
{
    char *start = memcpy(reallocate(NULL, text->length, 1), buffer_text(text), text->length);
    struct json_cursor cursor = {start, start + text->length, 1, NULL, false};
    size_t line = 1;
    const char *end = json_patterns_skip(start, cursor.end, JSON_DEPTH_LIMIT, &line);
    struct error error;
    cJSON *value = json_parse_next(&cursor, &error);
    if (end && (value ? end != cursor.at || line != cursor.line : !strstr(error.message, "is repeated")))
        abort();
    cJSON_Delete(value);
    free(start);
}

static struct buffer edited(const struct buffer *text, const uint8_t *edit, size_t length)
{
    size_t place = length < 3 ? 0 : (size_t)(edit[0] << 8 | edit[1]) % (text->length + 1);
    size_t rest = length < 3 ? 0 : place + edit[2];
    struct buffer result = {0};
    buffer_append(&result, buffer_text(text), place);
    if (length > 3)
        buffer_append(&result, edit + 3, length - 3);
    if (rest < text->length)
        buffer_append(&result, text->data + rest, text->length - rest);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer texts[8] = {0};
    size_t count = 0;
    for (size_t start = 0, end = 0; start < size && count < COUNT(texts); start = ++end, count++) {
        while (end < size && data[end] != 1)
            end++;
        if (count)
            texts[count] = edited(&texts[count - 1], data + start, end - start);
        else
            buffer_append(&texts[0], data, end);
        compare(&texts[count]);
    }
    for (size_t i = 0; i < count; i++)
        buffer_free(&texts[i]);
    return 0;
}
