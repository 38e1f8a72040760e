/* The JSON or YAML values of a file, one after another. Memory is bounded by the largest, not by the file.
 *
 * After broken text, reading goes on at the next line that starts with a brace. */
#ifndef GPUINV_DOCUMENT_READ_VALUES_H
#define GPUINV_DOCUMENT_READ_VALUES_H

#include "base/json/json.h"

enum read_extent {
    READ_WHOLE,
    READ_BRIEF,     /* as with --brief, and far faster: in JSON the raw lists are only checked for syntax */
    READ_UNORDERED, /* faster still: the same, with the keys in the order of the file */
};

enum value_result {
    VALUE_FOUND,
    VALUE_STRAY,  /* text that does not even start as an object or list does */
    VALUE_BROKEN, /* with the cause */
    VALUE_FAILED, /* the file cannot be read any further, with the cause */
    VALUE_END,
};

struct values;

/* "-" is standard input. A failure shows in the first values_next. */
struct values *values_open(const char *path, enum read_extent extent);
/* The same for a copy of some text. */
struct values *values_open_text(const char *text, enum read_extent extent);
/* The caller owns the value. The line is the one on which the result starts. Errors do not name the file. */
enum value_result values_next(struct values *values, cJSON **value, size_t *line, struct error *error);
bool values_are_yaml(const struct values *values);
/* The file's first few dozen bytes, with one space for each run of white space. */
const struct buffer *values_start(const struct values *values);
void values_close(struct values *values);

#endif
