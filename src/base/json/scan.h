/* Passing over the indentation and strings that are most of a document, eight bytes at a time. */
#ifndef GPUINV_BASE_JSON_SCAN_H
#define GPUINV_BASE_JSON_SCAN_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline uint64_t scan_load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* The next byte that is no space. */
static inline const char *scan_spaces(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t others = scan_load_word(at) ^ EACH_BYTE(' ');
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* The next byte that is no white space. Adds the lines that it passes. */
static inline const char *scan_white_space(const char *at, const char *end, size_t *line)
{
    while (at < end && (uint8_t)*at <= ' ') {
        if (*at == '\n') {
            ++*line;
            at = scan_spaces(at + 1, end);
        } else if (*at == ' ' || *at == '\r' || *at == '\t') {
            at++;
        } else {
            break;
        }
    }
    return at;
}

/* The next quote, backslash, control character or byte beyond ASCII. */
static inline const char *scan_plain(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t word = scan_load_word(at);
        uint64_t marks = (word | (word - EACH_BYTE(' ')) | ((word ^ EACH_BYTE('"')) - EACH_BYTE(1)) |
                          ((word ^ EACH_BYTE('\\')) - EACH_BYTE(1))) &
                         EACH_BYTE(0x80);
        if (marks)
            return at + __builtin_ctzll(marks) / 8;
    }
    while (at < end && (uint8_t)*at >= ' ' && (uint8_t)*at < 0x80 && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* How many bytes at the start are the same. */
static inline size_t scan_same(const char *a, const char *b, size_t length)
{
    const size_t stride = 256;
    size_t same = 0;
    while (length - same >= stride && memcmp(a + same, b + same, stride) == 0)
        same += stride;
    for (; length - same >= 8; same += 8) {
        uint64_t others = scan_load_word(a + same) ^ scan_load_word(b + same);
        if (others)
            return same + (size_t)__builtin_ctzll(others) / 8;
    }
    while (same < length && a[same] == b[same])
        same++;
    return same;
}

#endif
