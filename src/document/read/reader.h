/* Reading saved documents: JSON or YAML, gzipped or not, in UTF-8 or UTF-16, one or many to a file, and bare
 * or inside other JSON or YAML.
 *
 * What comes out has passed read_check, and has its keys in the order in which gpuinv writes them. Unknown
 * keys are kept. Memory is bounded by the largest JSON or YAML value, not by the file. Errors name the file.
 */
#ifndef GPUINV_DOCUMENT_READ_READER_H
#define GPUINV_DOCUMENT_READ_READER_H

#include "document/read/values.h"

enum read_result {
    READ_DOCUMENT,
    READ_BAD, /* the next call goes on after it, where that is possible */
    READ_END,
};

struct reader;

/* "-" is standard input. The path must outlast the reader. A failure shows in the first reader_next. */
struct reader *reader_open(const char *path, enum read_extent extent);
/* The caller owns the document. A file without any valid one is READ_BAD exactly once. In other files the
 * first ten problems are READ_BAD each, and the rest once together. */
enum read_result reader_next(struct reader *reader, cJSON **document, struct error *error);
void reader_close(struct reader *reader);

/* The document of a file that holds exactly one, or NULL. */
cJSON *read_document(const char *path, enum read_extent extent, struct error *error);
/* What messages call a path. */
const char *read_name(const char *path);

#endif
