/* Whether a tree is a document that every command can rely on. */
#ifndef GPUINV_DOCUMENT_READ_CHECK_H
#define GPUINV_DOCUMENT_READ_CHECK_H

#include "base/json/json.h"

#include <time.h>

/* Whether a value is meant as a document: an object with schema_version and generator. */
bool read_is_document(const cJSON *value);
/* It has this major version, the document's shape, a readable time, and devices with different ids. */
bool read_check(const cJSON *tree, struct error *error);
/* A document's collected_at, in any form that RFC 3339 allows. False when it is in none. */
bool read_collected_at(const cJSON *document, time_t *moment);

#endif
