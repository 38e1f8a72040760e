/* The one place that cleans text. */
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wctype.h>

#define REPLACEMENT "\xEF\xBF\xBD"

size_t text_decode(const char *text, size_t length, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (length == 0)
        return 0;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || size > length)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *character = value;
    return size;
}

bool text_is_utf8(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t character;
        size_t size = (uint8_t)text[at] < 0x80 ? 1 : text_decode(text + at, length - at, &character);
        if (!size)
            return false;
        at += size;
    }
    return true;
}

bool text_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069) ||
           character == 0xFFFE || character == 0xFFFF;
}

static char *repair(const char *text, size_t length, bool spell_controls)
{
    struct buffer out = {0};
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character;
        if (text[at] >= ' ' && text[at] <= '~') {
            at++;
            continue;
        }
        size_t size = text_decode(text + at, length - at, &character);
        if (size && !(spell_controls && text_is_control(character))) {
            at += size;
            continue;
        }
        buffer_append(&out, text + kept, at - kept);
        if (!size)
            buffer_add(&out, REPLACEMENT);
        else
            buffer_format(&out, character < 0x80 ? "\\x%02x" : "\\u%04x", character);
        at += size ? size : 1;
        kept = at;
    }
    buffer_append(&out, text + kept, length - kept);
    return buffer_take(&out);
}

char *text_clean(const void *bytes, size_t length)
{
    const char *text = length ? bytes : "";
    length = strnlen(text, length);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    return repair(text, length, false);
}

char *text_printable(const char *text)
{
    return repair(text, strlen(text), true);
}

char *text_ascii(const char *text, size_t length)
{
    struct buffer out = {0};
    for (size_t at = 0; at < length;) {
        uint32_t character;
        size_t size = text_decode(text + at, length - at, &character);
        if (size > 1)
            buffer_format(&out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", character);
        else
            buffer_format(&out, text[at] >= ' ' && text[at] <= '~' ? "%c" : "\\x%02x", (uint8_t)text[at]);
        at += size ? size : 1;
    }
    return buffer_take(&out);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((uint8_t)*text & 0xC0) != 0x80;
    return width;
}

uint32_t text_find_unusual(const char *text, size_t length)
{
    uint32_t found = 0;
    locale_t unicode = (locale_t)0;
    for (size_t at = 0; at < length && !found; at++) {
        uint32_t character;
        if (text_decode(text + at, length - at, &character) < 2)
            continue;
        unicode = unicode ? unicode : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
        found = unicode && iswalnum_l(character, unicode) ? 0 : character;
    }
    if (unicode)
        freelocale(unicode);
    return found;
}

uint32_t text_find_unusual_on_line(const char *text, size_t length, size_t line)
{
    size_t at = 0;
    for (; line > 1 && at < length; at++)
        line -= text[at] == '\n';
    const char *end = memchr(text + at, '\n', length - at);
    return text_find_unusual(text + at, end ? (size_t)(end - text) - at : length - at);
}

char *text_trim(char *text)
{
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

char *text_hex(const uint8_t *bytes, size_t length)
{
    static const char digits[] = "0123456789abcdef";
    char *text = allocate(length + 1, 2);
    for (size_t i = 0; i < length; i++) {
        text[2 * i] = digits[bytes[i] >> 4];
        text[2 * i + 1] = digits[bytes[i] & 15];
    }
    return text;
}

char *text_uuid(const uint8_t bytes[16])
{
    char *hex = text_hex(bytes, 16);
    char *text = format_text("%.8s-%.4s-%.4s-%.4s-%.12s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
    free(hex);
    return text;
}

bool text_starts(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_contains(const char *text, const char *part)
{
    return text && strstr(text, part);
}

bool text_has_word(const char *text, const char *word)
{
    size_t length = word ? strlen(word) : 0;
    if (!text || !length)
        return false;
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
        if ((at == text || isspace((unsigned char)at[-1])) &&
            (!at[length] || isspace((unsigned char)at[length])))
            return true;
    return false;
}

int text_compare(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)(a == '-' ? '_' : a)) == tolower((unsigned char)(b == '-' ? '_' : b));
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t text_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 127
    };
    size_t rows[3][LONGEST + 1] = {{0}};
    size_t height = strnlen(a, LONGEST);
    size_t width = strnlen(b, LONGEST);
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= width; j++) {
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

bool text_is_placeholder(const char *text)
{
    static const char *const fillers[] = {
        "N/A",
        "[N/A]",
        "None",
        "Unknown",
        "Not Specified",
        "Not Applicable",
        "Not Available",
        "Default string",
        "To Be Filled By O.E.M.",
        "System Serial Number",
        "0123456789",
        "1234567890",
        "03000200-0400-0500-0006-000700080009",
    };
    if (!text || !text[strspn(text, "0?.-: ")])
        return true;
    for (size_t i = 0; i < COUNT(fillers); i++)
        if (strcasecmp(text, fillers[i]) == 0)
            return true;
    return false;
}

struct digits text_from_unsigned(uint64_t value)
{
    struct digits digits = {{0}};
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    for (; length; value /= 10)
        digits.text[--length] = (char)('0' + value % 10);
    return digits;
}

bool text_to_unsigned(const char *text, int base, uint64_t *value)
{
    if (!text || !isxdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    unsigned long long number = strtoull(text, &end, base);
    if (errno || *end)
        return false;
    *value = number;
    return true;
}

bool text_to_flag(const char *text, bool *flag)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "n", "y", "0", "1"};
    for (size_t i = 0; text && i < COUNT(words); i++) {
        *flag = i % 2;
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}

char *text_fold(const char *text)
{
    struct buffer name = {0};
    while (*(text += strcspn(text, TEXT_ALPHANUMERIC))) {
        buffer_add(&name, name.length ? "_" : "");
        for (; *text && strchr(TEXT_ALPHANUMERIC, *text); text++)
            buffer_format(&name, "%c", tolower((unsigned char)*text));
    }
    return buffer_take(&name);
}
