/* The fingerprint: a hash of the keys that keys.def marks for it, the labels, and some codes of findings.
 * These must not change within a major version of the document, or upgrading gpuinv would make every node
 * look changed. */
#ifndef GPUINV_DOCUMENT_FINGERPRINT_H
#define GPUINV_DOCUMENT_FINGERPRINT_H

#include "base/json/json.h"

/* "sha256:" and 64 digits, which the caller frees. */
char *fingerprint_make(const cJSON *document);

#endif
