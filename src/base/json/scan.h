/* Passing over the indentation and strings that are most of a document. Every x86-64 has SSE2; elsewhere, and
 * near the end of the text, eight bytes go at a time. Define JSON_SCAN_PORTABLE to test that path anywhere.
 */
#ifndef GPUINV_BASE_JSON_SCAN_H
#define GPUINV_BASE_JSON_SCAN_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && !defined(JSON_SCAN_PORTABLE)
#define JSON_SCAN_VECTORS
#include <emmintrin.h>
#endif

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
#ifdef JSON_SCAN_VECTORS
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)at);
        unsigned others = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' '))) ^ 0xFFFF;
        if (others)
            return at + __builtin_ctz(others);
    }
#endif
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
#ifdef JSON_SCAN_VECTORS
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)at);
        /* As signed numbers, the bytes beyond ASCII are below the space too. */
        __m128i marks = _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')),
                                     _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                                  _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
        unsigned found = (unsigned)_mm_movemask_epi8(marks);
        if (found)
            return at + __builtin_ctz(found);
    }
#endif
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
    size_t same = 0;
#ifdef JSON_SCAN_VECTORS
    for (; length - same >= 64; same += 64) {
        __m128i all = _mm_set1_epi8(-1);
#pragma GCC unroll 4
        for (size_t i = 0; i < 64; i += 16)
            all = _mm_and_si128(all, _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(a + same + i)),
                                                    _mm_loadu_si128((const void *)(b + same + i))));
        if (_mm_movemask_epi8(all) != 0xFFFF)
            break;
    }
#endif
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
