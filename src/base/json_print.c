/* A value tree to JSON text: cJSON's printer, with spaces for its tabs and no raw control characters. */
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void json_print(const cJSON *value, enum json_layout layout, struct buffer *out)
{
    char *text = cJSON_PrintBuffered(value, 256, layout == JSON_INDENTED);
    if (!text)
        memory_exhausted();
    const char *end = text + strlen(text);
    const char *kept = text;
    /* cJSON escapes tabs and newlines in strings, so those that remain are layout. */
    for (const char *at = text; at < end;) {
        if (*at != '\t' && *at != '{' && (uint8_t)*at < 0x7F) {
            at++;
            continue;
        }
        buffer_append(out, kept, (size_t)(at - kept));
        uint32_t character;
        size_t size = text_decode(at, (size_t)(end - at), &character);
        if (*at == '\t') {
            buffer_append(out, "  ", at[-1] == ':' ? 1 : 2);
        } else if (*at == '{') {
            size_t blank = strspn(at + 1, "\n\t");
            buffer_append(out, "{", 1);
            size += at[1 + blank] == '}' ? blank : 0;
        } else if (!size || text_is_control(character)) {
            buffer_format(out, "\\u%04x", size ? character : 0xFFFD);
        } else {
            buffer_append(out, at, size);
        }
        at += size ? size : 1;
        kept = at;
    }
    buffer_append(out, kept, (size_t)(end - kept));
    free(text);
}
