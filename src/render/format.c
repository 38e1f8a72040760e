/* The list of formats. */
#include "render/format.h"

const struct format *const formats[] = {&table_format, &json_format,       &yaml_format, &ndjson_format,
                                        &csv_format,   &prometheus_format, &nfd_format,  NULL};
