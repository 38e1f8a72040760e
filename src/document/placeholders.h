/* {node_id}, {hostname} and {collected_at}, in a URL or in the name of a file. */
#ifndef GPUINV_DOCUMENT_PLACEHOLDERS_H
#define GPUINV_DOCUMENT_PLACEHOLDERS_H

#include "base/json/json.h"

#include <time.h>

#define PLACEHOLDER_TIME "{collected_at}"
#define PLACEHOLDER_NAMES "{node_id}, {hostname} and " PLACEHOLDER_TIME

/* The length of the placeholder that the text starts with, or 0. */
size_t placeholder_length(const char *text);
/* The first placeholder in the text, or NULL. */
const char *placeholder_find(const char *text);

#define PLACEHOLDER_TIME_LENGTH 16
/* The last place in a path where the time was filled in, or NULL. */
const char *placeholder_find_time(const char *path, time_t *moment);

enum placeholder_extent {
    FILL_NODE, /* the time stays as it is, so the result names all of a node's documents */
    FILL_ALL,
};

/* Each value goes through escape. The caller frees the result. NULL when the document lacks a value. */
char *placeholders_fill(const char *pattern, const cJSON *document, enum placeholder_extent extent,
                        char *(*escape)(const char *text), struct error *error);

#endif
