/* The fleet as one HTML page, from the files in page/ and the data that page/fleet.js describes. */
#ifndef GPUINV_REPORT_PAGE_H
#define GPUINV_REPORT_PAGE_H

#include "report/concerns.h"

/* The context is a page. */
sink_producer page_write;
node_describer page_describe_node;

#endif
