/* What is wrong with a node, as a function of its document, whether that was just collected or saved. */
#ifndef GPUINV_CHECKS_CHECKS_H
#define GPUINV_CHECKS_CHECKS_H

#include "document/evidence.h"

/* The document's findings, which the caller owns. Where the document is too old to hold what a check needs,
 * or newer than this program, the findings that it was saved with stand. A finding that was ignored or
 * escalated stays so. */
cJSON *checks_run(const cJSON *document);

/* The codes, one for each index from 0 and then NULL. A code may come several times in a row. */
const char *checks_code(size_t index);
enum area checks_area(const char *code);
/* Whether such a finding comes and goes with the load. */
bool checks_depend_on_load(const cJSON *finding);

/* The cause of a gap in brackets, and then what would let gpuinv look. The caller frees it. */
char *checks_explain_gap(const cJSON *document, struct gap gap);

/* Gives the marks of a saved finding to the same one among new findings. */
void checks_pass_marks_on(const cJSON *saved, cJSON *findings);

/* Only what today's checks with these codes find, with spaces between them; NULL for all. The caller owns it.
 */
cJSON *checks_find(const cJSON *document, const char *codes);
/* For a node with gpu_missing, how many its board or its log says are gone. */
size_t checks_count_missing_gpus(const cJSON *document);
/* Appends what is known of an item of past.missing. */
void checks_name_missing(const cJSON *card, struct buffer *out);
/* Whether nic_degraded is about this port. */
bool checks_blame_port(const cJSON *document, const cJSON *nic, const cJSON *port);

#endif
