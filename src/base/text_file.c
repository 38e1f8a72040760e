/* Undoing encodings, byte order marks and line ends. */
#include "base/text_file.h"

#include "base/text.h"

#include <stdlib.h>

bool text_file_find_encoding(const struct buffer *start, const char **encoding, iconv_t *converter,
                             struct error *error)
{
    static const struct {
        const char *mark;
        size_t length;
        const char *name;
    } encodings[] = {
        {"\xFF\xFE\0\0", 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, "UTF-32BE"},
        {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},
    };
    *encoding = NULL;
    for (size_t i = 0; i < COUNT(encodings) && !*encoding; i++) {
        if (start->length < encodings[i].length ||
            memcmp(start->data, encodings[i].mark, encodings[i].length) != 0)
            continue;
        *converter = iconv_open("UTF-8", encodings[i].name);
        if ((intptr_t)*converter == -1)
            return fail(error, "this system cannot convert %s; save the file as UTF-8", encodings[i].name);
        *encoding = encodings[i].name;
    }
    return true;
}

static bool convert(struct buffer *file, struct error *error)
{
    const char *encoding;
    iconv_t converter;
    if (!text_file_find_encoding(file, &encoding, &converter, error))
        return false;
    if (!encoding)
        return true;
    size_t left = file->length;
    size_t room = 2 * left;
    char *bytes = buffer_take(file);
    char *text = allocate(room, 1);
    char *from = bytes;
    char *to = text;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    buffer_append(file, text, (size_t)(to - text));
    free(text);
    free(bytes);
    return !left || fail(error, "it is not valid %s; save it as UTF-8", encoding);
}

bool text_file_decode(struct buffer *file, struct error *error)
{
    if (!convert(file, error))
        return false;
    if (strlen(buffer_text(file)) != file->length)
        return fail(error, "it is not plain text; save it as UTF-8");
    char *text = buffer_take(file);
    for (const char *at = text; *at;) {
        /* Files that were joined end to end may each have begun with a mark. */
        while (text_starts(at, BYTE_ORDER_MARK))
            at += strlen(BYTE_ORDER_MARK);
        size_t length = strcspn(at, "\r\n");
        buffer_append(file, at, length);
        at += length;
        buffer_add(file, *at ? "\n" : "");
        at += text_starts(at, "\r\n") ? 2 : *at != '\0';
    }
    free(text);
    return true;
}
