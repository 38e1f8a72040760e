/* The formats that a document can be written in. */
#ifndef GPUINV_RENDER_FORMAT_H
#define GPUINV_RENDER_FORMAT_H

#include "base/json/json.h"
#include "base/json/long_list.h"

struct format {
    const char *name;
    const char *content_type;
    /* Appends whole lines. JSON and YAML take any value; the others take a node's document. */
    void (*render)(const cJSON *document, enum json_layout layout, struct buffer *out);
};

extern const struct format table_format, json_format, yaml_format, ndjson_format, csv_format,
    prometheus_format, nfd_format;
/* All of them, ending with NULL. */
extern const struct format *const formats[];

/* As json_write_list. */
sink_producer yaml_write_list;

#endif
