/* The digest: a hash of the fingerprint, the steady facts that came after it, and the findings. */
#ifndef GPUINV_CHECKS_DIGEST_H
#define GPUINV_CHECKS_DIGEST_H

#include "base/json/json.h"

/* Sets it in a document that has its fingerprint. */
void digest_set(cJSON *document);

#endif
