/* A value tree to JSON text: cJSON's printer, with spaces for its tabs and no raw control characters. */
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static size_t skip_layout(const char *text)
{
    size_t length = 0;
    while (text[length] == '\n' || text[length] == '\t')
        length++;
    return length;
}

/* Appends what stands for the tab, brace or wide character at the start, and returns the bytes used. */
static size_t translate(const char *at, const char *end, struct buffer *out)
{
    static const char spaces[] = "                                ";
    if (*at == '\t') {
        size_t tabs = 1;
        while (at[tabs] == '\t' && 2 * tabs < sizeof spaces - 1)
            tabs++;
        buffer_append(out, spaces, at[-1] == ':' ? 1 : 2 * tabs);
        return tabs;
    }
    if (*at == '{') {
        size_t blank = skip_layout(at + 1);
        buffer_append(out, at, 1);
        return 1 + (at[1 + blank] == '}' ? blank : 0);
    }
    uint32_t character;
    size_t size = text_decode(at, (size_t)(end - at), &character);
    if (size && !text_is_control(character))
        buffer_append(out, at, size);
    else
        buffer_format(out, "\\u%04x", size ? character : 0xFFFD);
    return size ? size : 1;
}

void json_print(const cJSON *value, enum json_layout layout, struct buffer *out)
{
    if (cJSON_IsRaw(value)) {
        buffer_add(out, value->valuestring);
        return;
    }
    char *text = cJSON_PrintBuffered(value, 256, layout == JSON_INDENTED);
    if (!text)
        memory_exhausted();
    const char *end = text + strlen(text);
    /* cJSON escapes tabs and newlines in strings, so those that remain are layout. */
    for (const char *at = text; at < end;) {
        const char *start = at;
        while (*at && *at != '\t' && *at != '{' && (uint8_t)*at < 0x7F)
            at++;
        buffer_append(out, start, (size_t)(at - start));
        if (at < end)
            at += translate(at, end, out);
    }
    free(text);
}
