/* Which of the remembered cards are still in the node. */
#ifndef GPUINV_PAST_CARDS_H
#define GPUINV_PAST_CARDS_H

#include "past/keys.h"

/* What one document tells of time. */
struct moment {
    uint64_t now;
    bool is_new_boot;
};

/* Brings the memory's GPUs or NICs up to date with the document's list of them, and gives a GPU that is not
 * ready its last_known. Afterwards each card that is not missing has the id of its device. */
void cards_advance(cJSON *cards, const struct device_kind *kind, cJSON *document, struct moment moment);

#endif
