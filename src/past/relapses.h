/* The episodes of a remembered GPU's faults. */
#ifndef GPUINV_PAST_RELAPSES_H
#define GPUINV_PAST_RELAPSES_H

#include "past/cards.h"

#define RELAPSING_CODES                                                                                      \
    "gpu_lost reset_required power_brake ecc_uncorrectable row_remap_failed memory_unrepairable"

/* The findings are the document's with those codes. The GPU is NULL for a card that is missing, which counts
 * as lost. */
void relapses_advance(cJSON *card, const cJSON *gpu, const cJSON *document, const cJSON *findings,
                      uint64_t now);
/* Appends items of past.relapses. */
void relapses_describe(const cJSON *card, cJSON *list);

#endif
