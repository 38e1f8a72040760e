/* The paths between all of a document's GPUs and NICs. */
#ifndef GPUINV_RENDER_TOPOLOGY_H
#define GPUINV_RENDER_TOPOLOGY_H

#include "base/json/long_list.h"

/* {"paths": [...]}, with each pair once. The document must outlast it. */
struct long_list topology_open(const cJSON *document);
void topology_close(struct long_list paths);
/* The matrix of a document, for people. The layout is not an interface. */
sink_producer topology_print;

#endif
