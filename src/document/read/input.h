/* A file as a stream of UTF-8 text: gzipped or not, and in the encoding that its byte order mark names. */
#ifndef GPUINV_DOCUMENT_READ_INPUT_H
#define GPUINV_DOCUMENT_READ_INPUT_H

#include "base/buffer.h"
#include "base/error.h"

#include <sys/types.h>

struct input;

/* "-" is standard input. NULL with the cause, which does not name the file. */
struct input *input_open(const char *path, struct error *error);
/* Up to size bytes, which must be at least 4; 0 at the end; -1 with the cause. A byte order mark stays. */
ssize_t input_read(struct input *input, char *bytes, size_t size, struct error *error);
void input_close(struct input *input);

/* A whole file, as text_file_decode leaves it. */
bool input_read_all(const char *path, size_t most_mebibytes, struct buffer *text, struct error *error);

#endif
