/* Filling in placeholders from a document. */
#include "document/placeholders.h"

#include "base/text.h"
#include "document/keys.h"
#include "document/read/check.h"

#include <stdlib.h>
#include <string.h>

static const struct placeholder {
    const char *name;
    const char *path;
} placeholders[] = {{"{node_id}", DOCUMENT(host.id)},
                    {"{hostname}", DOCUMENT(host.hostname)},
                    {PLACEHOLDER_TIME, DOCUMENT(collected_at)}};

static const struct placeholder *placeholder_at(const char *text)
{
    for (size_t i = 0; i < COUNT(placeholders); i++)
        if (text_starts(text, placeholders[i].name))
            return &placeholders[i];
    return NULL;
}

size_t placeholder_length(const char *text)
{
    return placeholder_at(text) ? strlen(placeholder_at(text)->name) : 0;
}

const char *placeholder_find(const char *text)
{
    while (text && *text && !placeholder_at(text))
        text++;
    return text && *text ? text : NULL;
}

/* Without colons, which some file systems refuse. */
static char *format_time(const cJSON *document)
{
    time_t moment = 0;
    struct tm parts;
    char text[64];
    bool is_time = read_collected_at(document, &moment) && gmtime_r(&moment, &parts) &&
                   strftime(text, sizeof text, "%Y%m%dT%H%M%SZ", &parts);
    return is_time ? copy_text(text) : NULL;
}

static int number_at(const char *digits, size_t length)
{
    int number = 0;
    for (size_t i = 0; i < length; i++)
        number = number * 10 + digits[i] - '0';
    return number;
}

const char *placeholder_find_time(const char *path, time_t *moment)
{
    for (const char *end = strchr(path, '\0');
         (end = memrchr(path, 'Z', (size_t)(end - path))) && end - path >= PLACEHOLDER_TIME_LENGTH - 1;) {
        const char *at = end - (PLACEHOLDER_TIME_LENGTH - 1);
        if (strspn(at, "0123456789") != 8 || at[8] != 'T' || strspn(at + 9, "0123456789") != 6)
            continue;
        *moment = timegm(&(struct tm){.tm_year = number_at(at, 4) - 1900,
                                      .tm_mon = number_at(at + 4, 2) - 1,
                                      .tm_mday = number_at(at + 6, 2),
                                      .tm_hour = number_at(at + 9, 2),
                                      .tm_min = number_at(at + 11, 2),
                                      .tm_sec = number_at(at + 13, 2)});
        return at;
    }
    return NULL;
}

char *placeholders_fill(const char *pattern, const cJSON *document, enum placeholder_extent extent,
                        char *(*escape)(const char *text), struct error *error)
{
    struct buffer out = {0};
    while (*pattern) {
        const struct placeholder *placeholder = placeholder_at(pattern);
        bool is_time = text_starts(pattern, PLACEHOLDER_TIME);
        if (!placeholder || (is_time && extent == FILL_NODE)) {
            buffer_append(&out, pattern++, 1);
            continue;
        }
        const char *value = json_text(document, placeholder->path);
        char *filled = !value || !*value ? NULL : is_time ? format_time(document) : escape(value);
        if (!filled) {
            fail(error, "the document has no %s for %s", placeholder->path, placeholder->name);
            buffer_free(&out);
            return NULL;
        }
        buffer_add(&out, filled);
        free(filled);
        pattern += strlen(placeholder->name);
    }
    return buffer_take(&out);
}
