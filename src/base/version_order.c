/* Comparing versions, by the rules under "Version sort ordering" in the manual of GNU coreutils. */
#include "base/version_order.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

struct span {
    const char *at;
    const char *end;
};

static bool has_digit(struct span span)
{
    return span.at < span.end && isdigit((unsigned char)*span.at);
}

/* A tilde, then the end of the letters, then letters, then everything else. */
static int rank(struct span span)
{
    if (span.at == span.end || has_digit(span))
        return 0;
    unsigned char character = (unsigned char)*span.at;
    return character == '~' ? -1 : isalpha(character) ? character : character + 256;
}

/* Without its leading zeros. */
static struct span take_number(struct span *span)
{
    while (has_digit(*span) && *span->at == '0')
        span->at++;
    struct span number = {span->at, span->at};
    while (has_digit(*span))
        number.end = ++span->at;
    return number;
}

static int compare_spans(struct span a, struct span b)
{
    while (a.at < a.end || b.at < b.end) {
        for (; rank(a) || rank(b); a.at++, b.at++)
            if (rank(a) != rank(b))
                return rank(a) - rank(b);
        struct span left = take_number(&a);
        struct span right = take_number(&b);
        if (left.end - left.at != right.end - right.at)
            return left.end - left.at < right.end - right.at ? -1 : 1;
        int order = memcmp(left.at, right.at, (size_t)(left.end - left.at));
        if (order)
            return order;
    }
    return 0;
}

/* Without what looks like a file's extensions, such as the .el8 of a kernel. */
static struct span stem_of(const char *text)
{
    const char *end = text + strlen(text);
    for (const char *at = end; at > text + 1;) {
        at--;
        if (*at == '.' && (isalpha((unsigned char)at[1]) || at[1] == '~'))
            end = at;
        else if (!isalnum((unsigned char)*at) && *at != '~')
            break;
    }
    return (struct span){text, end};
}

static int compare_as_sort_does(const char *a, const char *b)
{
    int order = compare_spans(stem_of(a), stem_of(b));
    return order ? order : compare_spans((struct span){a, a + strlen(a)}, (struct span){b, b + strlen(b)});
}

static bool is_in_hexadecimal_pairs(const char *text)
{
    for (; isxdigit((unsigned char)text[0]) && isxdigit((unsigned char)text[1]); text += 3)
        if (text[2] != '.')
            return !text[2];
    return false;
}

int version_compare(const char *a, const char *b)
{
    return is_in_hexadecimal_pairs(a) && is_in_hexadecimal_pairs(b) ? strcasecmp(a, b)
                                                                    : compare_as_sort_does(a, b);
}

int version_compare_any(const char *a, const char *b)
{
    bool are_versions = (isdigit((unsigned char)*a) || is_in_hexadecimal_pairs(a)) &&
                        (isdigit((unsigned char)*b) || is_in_hexadecimal_pairs(b));
    int order = are_versions ? version_compare(a, b) : 0;
    return order ? order : strverscmp(a, b);
}
