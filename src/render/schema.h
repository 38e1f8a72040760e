/* The document's shape as a JSON Schema. */
#ifndef GPUINV_RENDER_SCHEMA_H
#define GPUINV_RENDER_SCHEMA_H

#include "base/json/json.h"

/* The caller owns it. */
cJSON *schema_make(void);

#endif
