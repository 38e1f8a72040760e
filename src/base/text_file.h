/* Text files as editors and other systems save them. */
#ifndef GPUINV_BASE_TEXT_FILE_H
#define GPUINV_BASE_TEXT_FILE_H

#include "base/buffer.h"
#include "base/error.h"

#include <iconv.h>

/* Turns a file's bytes, in place, into UTF-8 without byte order marks, in which every line end is "\n". The
 * cause of a failure neither names nor quotes the file. */
bool text_file_decode(struct buffer *file, struct error *error);

/* For a file that is read piece by piece. Sets the encoding that a byte order mark names, or NULL for UTF-8.
 * With an encoding comes a converter to UTF-8, which the caller closes. */
bool text_file_find_encoding(const struct buffer *start, const char **encoding, iconv_t *converter,
                             struct error *error);

#endif
