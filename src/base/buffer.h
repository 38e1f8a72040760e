/* A growing run of bytes. Start with {0}; after the first append, data is followed by a NUL. */
#ifndef GPUINV_BASE_BUFFER_H
#define GPUINV_BASE_BUFFER_H

#include "base/memory.h"

struct buffer {
    char *data;
    size_t length;
    size_t capacity;
};

void buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
/* The content as a string, "" when empty. It lives until the next change. */
const char *buffer_text(const struct buffer *buffer);
/* Hands the content to the caller, who frees it, and leaves the buffer empty. */
char *buffer_take(struct buffer *buffer) __attribute__((returns_nonnull));
void buffer_free(struct buffer *buffer);

#endif
