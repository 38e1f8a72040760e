/* A value tree to JSON text: cJSON's printer, with spaces for its tabs and no raw control characters. */
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* cJSON escapes tabs and newlines in strings, so those that remain are layout. */
static void append_with_spaces(const char *text, struct buffer *out)
{
    static const char spaces[] = "                                ";
    for (const char *at = text; *at;) {
        const char *tab = strchrnul(at, '\t');
        size_t tabs = 0;
        while (tab[tabs] == '\t' && 2 * tabs < sizeof spaces - 1)
            tabs++;
        bool is_empty_object = tab - at >= 2 && tab[-2] == '{' && tab[-1] == '\n' && tab[tabs] == '}';
        buffer_append(out, at, (size_t)(tab - at) - is_empty_object);
        if (tabs && !is_empty_object)
            buffer_append(out, spaces, tab[-1] == ':' ? 1 : 2 * tabs);
        at = tab + tabs;
    }
}

void json_print(const cJSON *value, enum json_layout layout, struct buffer *out)
{
    if (cJSON_IsRaw(value)) {
        buffer_add(out, value->valuestring);
        return;
    }
    /* cJSON copies its text each time it outgrows the room. Room that is never touched costs nothing. */
    char *text = cJSON_PrintBuffered(value, layout == JSON_INDENTED ? 4 << 20 : 256, layout == JSON_INDENTED);
    if (!text)
        memory_exhausted();
    size_t start = out->length;
    append_with_spaces(text, out);
    text_escape_controls(out, start);
    free(text);
}
