/* history's summary as a table, which has only what had trouble, and as CSV, which has everything. */
#ifndef GPUINV_HISTORY_SUMMARY_TEXT_H
#define GPUINV_HISTORY_SUMMARY_TEXT_H

#include "base/json/json.h"

void summary_print(const cJSON *result, struct buffer *out);
void summary_print_csv(const cJSON *result, struct buffer *out);

#endif
