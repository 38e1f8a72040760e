/* SHA-256. */
#ifndef GPUINV_BASE_HASH_H
#define GPUINV_BASE_HASH_H

#include <stddef.h>

/* 64 lower-case hexadecimal digits, which the caller frees. */
char *hash_hex(const void *bytes, size_t length);

#endif
