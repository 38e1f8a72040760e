/* How a remembered card's counters have grown. */
#ifndef GPUINV_PAST_GROWTH_H
#define GPUINV_PAST_GROWTH_H

#include "past/cards.h"

/* The device is NULL for a card that the document does not show. */
void growth_advance(cJSON *card, const cJSON *device, const cJSON *document, struct moment moment);
/* Appends items of past.growth. */
void growth_describe(const cJSON *card, cJSON *list);

#endif
