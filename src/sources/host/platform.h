/* The server around the cards: its firmware, processors, memory and the kernel's settings for DMA. */
#ifndef GPUINV_SOURCES_HOST_PLATFORM_H
#define GPUINV_SOURCES_HOST_PLATFORM_H

#include "base/json/json.h"

/* A watched task, whose argument points to the descriptor of the root. The result has keys of "host". */
cJSON *platform_read(const void *root);

#endif
