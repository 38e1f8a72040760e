/* --redact: a document that can go into a public bug report. */
#ifndef GPUINV_DOCUMENT_REDACT_H
#define GPUINV_DOCUMENT_REDACT_H

#include "base/json/json.h"

/* Replaces each value that a table marks as PRIVATE by a stand-in, wherever it stands; likewise the site's
 * own folders in paths, and the words of its baseline. Drops the keys that no table declares. Stand-ins are
 * counted out, not hashed, because a serial number could be guessed from its hash. The fingerprint is left
 * for the caller to make anew. */
void redact(cJSON *document);

#endif
