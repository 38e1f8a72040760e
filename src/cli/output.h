/* Where a command's result goes: standard output, or the file of -o. */
#ifndef GPUINV_CLI_OUTPUT_H
#define GPUINV_CLI_OUTPUT_H

#include "base/json/long_list.h"
#include "base/status.h"
#include "cli/options.h"

/* The format that was named; else JSON with -o or --compact; else the table. */
const struct format *output_format(const struct options *options);
/* Writes and frees the text. Diagnoses a failure. */
enum status output_write(const struct options *options, struct buffer *text);
/* Renders a value in the format, and writes it. */
enum status output_render(const struct options *options, const struct format *format, const cJSON *value);
/* Writes a result that is not a node's document: as it is in JSON or YAML, or through print for the table. */
#define RESULT_FORMATS "table, json or yaml"
enum status output_result(const struct options *options, const cJSON *result,
                          void (*print)(const cJSON *result, struct buffer *out));

/* Writes a result that comes in pieces. */
enum status output_stream(const struct options *options, sink_producer *produce, void *context);
/* The same for one with a long list, as JSON or YAML. */
enum status output_list(const struct options *options, struct long_list list);

#endif
