/* Devices and findings in full, for people. The layout is not an interface. */
#ifndef GPUINV_RENDER_DETAILS_H
#define GPUINV_RENDER_DETAILS_H

#include "base/json/json.h"

/* Each device of a document, or of a part of one, and then the findings. */
void details_print(const cJSON *document, struct buffer *out);

/* Eight GPUs with one problem make one entry. */
void details_print_findings(const cJSON *findings, struct buffer *out);

#endif
