/* Expanding ranges into names. */
#include "archive/node_list.h"
#include "base/host_list.h"
#include "base/text.h"
#include "document/read/input.h"
#include "document/read/reader.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t\r\n"
#define MOST_NAMES 1000000
#define FILE_MEBIBYTES 32

static bool take_number(const char **at, unsigned long long *number, int *digits)
{
    size_t length = strspn(*at, "0123456789");
    *number = strtoull(*at, NULL, 10);
    *digits = (int)length;
    *at += length;
    return length && length <= HOST_LIST_LONGEST_NUMBER;
}

/* Adds each name that is the start so far, followed by the entry's rest. */
static bool expand(struct buffer *start, const char *rest, size_t limit, struct names *names,
                   struct error *error)
{
    size_t plain = strcspn(rest, "[]");
    buffer_append(start, rest, plain);
    if (start->length > HOST_LIST_LONGEST_NAME)
        return fail(error, "a name is longer than %d bytes", HOST_LIST_LONGEST_NAME);
    if (!rest[plain]) {
        names_add(names, copy_text(start->data));
        return names->count <= limit || fail(error, "more than %zu names", limit);
    }
    if (rest[plain] == ']')
        return fail(error, "a ] has no [ before it");
    const char *close = strchr(rest + plain, ']');
    size_t length = start->length;
    for (const char *at = rest + plain; at != close;) {
        unsigned long long first;
        int width;
        int unused;
        at += 1 + strspn(at + 1, " ");
        bool valid = close && take_number(&at, &first, &width);
        unsigned long long last = valid ? first : 0;
        if (valid && *at == '-') {
            at++;
            valid = take_number(&at, &last, &unused) && last >= first;
        }
        if (!valid || (*at != ',' && at != close))
            return fail(error, "brackets must hold rising ranges of numbers, as in gpu[001-016,020]");
        for (unsigned long long number = first; number <= last; number++) {
            start->length = length;
            buffer_format(start, "%0*llu", width, number);
            size_t before = names->count;
            if (!expand(start, close + 1, limit, names, error))
                return false;
            /* Each further number adds as many names as this one. */
            size_t added = names->count - before;
            if (added && last - number > (limit - names->count) / added)
                return fail(error, "more than %zu names", limit);
        }
    }
    return true;
}

static size_t entry_length(const char *text)
{
    size_t length = 0;
    while (text[length] && !strchr(SEPARATORS, text[length]))
        length += text[length] == '[' ? strcspn(text + length, "]\n") : 1;
    return length;
}

bool node_list_expand(const char *list, size_t limit, struct names *names, struct error *error)
{
    bool valid = true;
    for (const char *at = list + strspn(list, SEPARATORS); valid && *at; at += strspn(at, SEPARATORS)) {
        char *entry = format_text("%.*s", (int)entry_length(at), at);
        struct buffer start = {0};
        valid =
            expand(&start, entry, limit, names, error) || fail(error, "'%.80s': %s", entry, error->message);
        at += strlen(entry);
        buffer_free(&start);
        free(entry);
    }
    return valid;
}

static bool read_file(const char *path, struct names *names, struct error *error)
{
    struct buffer text = {0};
    bool valid = input_read_all(path, FILE_MEBIBYTES, &text, error);
    size_t number = 0;
    for (char *rest = text.data, *line; valid && (line = strsep(&rest, "\n"));) {
        number++;
        line[strcspn(line, "#")] = '\0';
        valid = node_list_expand(line, MOST_NAMES, names, error) ||
                fail(error, "line %zu: %s", number, error->message);
    }
    buffer_free(&text);
    return valid || fail(error, "%s: %s", read_name(path), error->message);
}

bool node_list_read(const char *list, struct names *names, struct error *error)
{
    size_t before = names->count;
    return (*list == '@' ? read_file(list + 1, names, error)
                         : node_list_expand(list, MOST_NAMES, names, error)) &&
           (names->count > before || fail(error, "'%s' names no node", list));
}
