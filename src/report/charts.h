/* The spread of versions, as bars. */
#ifndef GPUINV_REPORT_CHARTS_H
#define GPUINV_REPORT_CHARTS_H

#include "report/concerns.h"

/* Sets the keys charts and version_order. */
void charts_describe(const struct page *page, cJSON *data);

#endif
