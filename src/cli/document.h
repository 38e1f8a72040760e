/* The document that a command works on. */
#ifndef GPUINV_CLI_DOCUMENT_H
#define GPUINV_CLI_DOCUMENT_H

#include "cli/options.h"
#include "document/read/reader.h"

/* That of --from; or else this node's, from those of its sources that are also wanted.
 * Its findings have the marks of --fail-on and --ignore. The caller owns it. NULL, after a diagnostic, for
 * bad input. */
cJSON *document_obtain(const struct options *options, source_set wanted);
/* The same for a saved document. */
cJSON *document_load(const char *path, enum read_extent extent);
/* Judges a saved document afresh if the command shows a verdict, and returns it. Takes NULL. */
cJSON *document_judge(const struct options *options, cJSON *document);
/* For --redact. */
void document_redact(cJSON *document);

/* False, after a diagnostic, when the command line has collection options although nothing is collected. */
bool document_check_uncollected(const struct options *options, const char *because);

#endif
