/* Compression. */
#ifndef GPUINV_BASE_GZIP_H
#define GPUINV_BASE_GZIP_H

#include "base/buffer.h"

#include <stdbool.h>

/* Whether a file of this name is to be compressed. */
bool gzip_is_named(const char *path);
void gzip_in_place(struct buffer *text);

#endif
