/* The list of formats. */
#include "render/format.h"

const struct format *const formats[] = {&table_format, &json_format, &yaml_format, NULL};
