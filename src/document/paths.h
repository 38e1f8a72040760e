/* The paths between a node's GPUs and NICs, from any document. */
#ifndef GPUINV_DOCUMENT_PATHS_H
#define GPUINV_DOCUMENT_PATHS_H

#include "base/json/json.h"

/* As nvidia-smi topo has them, shortest first. */
enum pcie_path {
    PATH_PIX,  /* through one switch at most */
    PATH_PXB,  /* through several, but not the processor */
    PATH_PHB,  /* through one root complex */
    PATH_NODE, /* between root complexes of one NUMA node */
    PATH_SYS,  /* between NUMA nodes */
    PATH_UNKNOWN,
};

/* NULL for PATH_UNKNOWN. */
const char *pcie_path_name(enum pcie_path path);
enum pcie_path paths_find_pcie(const cJSON *document, const cJSON *from, const cJSON *to);
/* The active NVLinks or XGMI links between two GPUs, direct or through switches. */
size_t paths_count_links(const cJSON *from, const cJSON *to);
/* Sets nearest_nics in each GPU for which it can be told. */
void paths_set_nearest_nics(cJSON *document);

#endif
