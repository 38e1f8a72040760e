/* The formats that have one line for each GPU, so that the lines of many nodes can follow each other. */
#ifndef GPUINV_RENDER_ROWS_H
#define GPUINV_RENDER_ROWS_H

#include "base/json/json.h"
#include "document/keys.h"

/* Appends the line of one of the document's GPUs. ndjson_row and csv_add_cell also take a NIC, or NULL for
 * the node. */
typedef void row_function(const cJSON *document, const cJSON *gpu, struct buffer *out);

row_function ndjson_row, csv_row;
void csv_heading(struct buffer *out);
/* One cell of a column of keys_for(USE_CSV), and one of any text. */
void csv_add_cell(struct buffer *out, const struct key_path *column, const cJSON *document, const cJSON *gpu);
void csv_add_text(struct buffer *out, const char *value);
/* Whether a finding is about this device or about its whole node. */
bool row_has_finding(const cJSON *gpu, const cJSON *finding);

#endif
