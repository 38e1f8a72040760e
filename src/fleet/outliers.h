/* Nodes that differ from their peers: those with the same server product and GPU model. */
#ifndef GPUINV_FLEET_OUTLIERS_H
#define GPUINV_FLEET_OUTLIERS_H

#include "fleet/fleet.h"

/* A value is odd when another is on this many times as many nodes. Halfway through a rollout, none is. */
#define ODDS 2

/* Adds the report's outliers, and its splits: values that differ from the usual one without being rare. */
void outliers_find(struct fleet *fleet, cJSON *report);

#endif
