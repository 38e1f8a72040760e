/* Nodes that differ from their peers: those with the same server product and GPU model. */
#ifndef GPUINV_FLEET_OUTLIERS_H
#define GPUINV_FLEET_OUTLIERS_H

#include "fleet/fleet.h"

/* Adds the roll-up's outliers, and its splits: values that differ from the usual one without being rare. */
void outliers_find(struct fleet *fleet, cJSON *roll_up);

#endif
