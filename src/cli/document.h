/* The document that a command works on. */
#ifndef GPUINV_CLI_DOCUMENT_H
#define GPUINV_CLI_DOCUMENT_H

#include "cli/options.h"

/* This node's, from those of its sources that are also in the given SOURCE_BITs. The caller owns it.
 * NULL, after a diagnostic, for bad input. */
cJSON *document_obtain(const struct options *options, unsigned sources);

#endif
