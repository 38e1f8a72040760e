/* What an archive adds to the page: the usable GPUs of each day, and the week's changes. */
#ifndef GPUINV_REPORT_TRENDS_H
#define GPUINV_REPORT_TRENDS_H

#include "fleet/roll_up.h"

/* Sets the keys days, changes and has_more_changes, if any node has more than one document. */
void trends_describe(struct fleet *fleet, const struct roll_up_settings *settings, cJSON *data);

#endif
