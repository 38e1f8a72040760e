/* What follows for one card from all its views. */
#ifndef GPUINV_INVENTORY_CARD_H
#define GPUINV_INVENTORY_CARD_H

#include "inventory/join.h"

/* Sets its state, and the failure behind it. */
void card_judge(struct card *card);
/* Its entry in gpus[], which the caller owns. Call card_judge first. It uses up the views' facts. */
cJSON *card_describe(struct card *card);

#endif
