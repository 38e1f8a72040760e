/* Node names in short, as Slurm and pdsh take them: gpu[001-016,020],login1. */
#ifndef GPUINV_BASE_HOST_LIST_H
#define GPUINV_BASE_HOST_LIST_H

#include "base/json/json.h"

#define HOST_LIST_LONGEST_NAME 255
#define HOST_LIST_LONGEST_NUMBER 18

/* Of the strings at a path in each item of an array ("" for an array of strings). The caller frees it. */
char *host_list(const cJSON *items, const char *path);

/* The same of the names that Slurm, pdsh and a shell would all take for one host, since an id is whatever a
 * node has called itself. The others are added to omitted. */
char *host_list_for_commands(const cJSON *names, cJSON *omitted);

#endif
