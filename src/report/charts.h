/* The spread of versions: a chart for each vendor, model or board, with the unknown as a bar of its own. */
#ifndef GPUINV_REPORT_CHARTS_H
#define GPUINV_REPORT_CHARTS_H

#include "fleet/fleet.h"

/* Sets the keys charts and version_order. */
void charts_describe(const struct fleet *fleet, cJSON *data);

#endif
