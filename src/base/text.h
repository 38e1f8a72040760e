/* Text from drivers, files, users and servers: cleaning, comparing and reading numbers from it.
 * Functions that return char * return a new string, which the caller frees. */
#ifndef GPUINV_BASE_TEXT_H
#define GPUINV_BASE_TEXT_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TEXT_ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The length of the well-formed UTF-8 character at text, or 0 when there is none. */
size_t text_decode(const char *text, size_t length, uint32_t *character);
bool text_is_utf8(const char *text, size_t length);
/* True for a character that moves the cursor, steers a terminal or reverses the text after it. */
bool text_is_control(uint32_t character);

/* The bytes before the first NUL, trimmed, with U+FFFD for each byte that is not UTF-8. */
char *text_clean(const void *bytes, size_t length);
/* Valid UTF-8 on one line, with control characters spelt out as \xNN or \uNNNN. */
char *text_printable(const char *text);
/* Printable ASCII, with every other character spelt out as \uNNNN, or \xNN for a control or a stray byte. */
char *text_ascii(const char *text, size_t length);
/* Its letters and digits in lower case, with one underscore for each run of other characters between them. */
char *text_fold(const char *text);
/* Terminal columns, counting one for each character. */
size_t text_width(const char *text);
/* The first character beyond ASCII that is no letter or digit, or 0. Text from a web page or a word processor
 * has some that look like YAML's spaces, quotes and dashes, but mean nothing to it. */
uint32_t text_find_unusual(const char *text, size_t length);
/* The same on one line of a file, counting from 1. */
uint32_t text_find_unusual_on_line(const char *text, size_t length, size_t line);
/* Trims in place and returns the new start. */
char *text_trim(char *text);
/* Sixteen bytes as 8-4-4-4-12 lower-case hexadecimal digits. */
char *text_uuid(const uint8_t bytes[16]);
char *text_hex(const uint8_t *bytes, size_t length);

/* In these four a NULL text matches nothing. */
static inline bool text_equal(const char *text, const char *other)
{
    return text && other && *text == *other && strcmp(text, other) == 0;
}
bool text_starts(const char *text, const char *prefix);
bool text_contains(const char *text, const char *part);
/* Whether a list separated by white space holds the word. */
bool text_has_word(const char *text, const char *word);
/* strcmp with NULL first. */
int text_compare(const char *a, const char *b);
/* Edits, swaps included, between two short names, with case ignored and '-' equal to '_'. */
size_t text_distance(const char *a, const char *b);
/* True for what firmware gives in place of a serial or version: empty, all zeros, "N/A" and the like. */
bool text_is_placeholder(const char *text);

/* Returned by value, like address_text. It is several times quicker than snprintf. */
struct digits {
    char text[21];
};
struct digits text_from_unsigned(uint64_t value);
/* The whole text as a number in base 10, or in base 16 with an optional 0x. No sign, no spaces. */
bool text_to_unsigned(const char *text, int base, uint64_t *value);
/* true, yes, on, y or 1, and their opposites, in any letter case. False for anything else, and for NULL. */
bool text_to_flag(const char *text, bool *flag);

#endif
