/* The formats that have one line for each GPU, so that the lines of many nodes can follow each other. */
#ifndef GPUINV_RENDER_ROWS_H
#define GPUINV_RENDER_ROWS_H

#include "base/json.h"

/* Appends the line of one of the document's GPUs. */
typedef void row_function(const cJSON *document, const cJSON *gpu, struct buffer *out);

row_function ndjson_row, csv_row;
void csv_heading(struct buffer *out);
/* Whether a finding is about this GPU or about its whole node. */
bool row_has_finding(const cJSON *gpu, const cJSON *finding);

#endif
