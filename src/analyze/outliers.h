/* Nodes that differ from their peers: those with the same server product and GPU model. */
#ifndef GPUINV_ANALYZE_OUTLIERS_H
#define GPUINV_ANALYZE_OUTLIERS_H

#include "analyze/fleet.h"

/* The report's list of outliers, for a settled fleet. The caller owns it. */
cJSON *outliers_find(struct fleet *fleet);

#endif
