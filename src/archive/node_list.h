/* Reading a list of nodes, such as gpu[001-016,020],login1. */
#ifndef GPUINV_ARCHIVE_NODE_LIST_H
#define GPUINV_ARCHIVE_NODE_LIST_H

#include "base/error.h"
#include "base/files.h"

/* Adds the names of the list, or of the file of @FILE. Commas, spaces and line ends part its entries, and
 * in a file # starts a comment. False also for a list without any name. */
bool node_list_read(const char *list, struct names *names, struct error *error);
/* The same without a file, and with one's own limit on the number of names. */
bool node_list_expand(const char *list, size_t limit, struct names *names, struct error *error);

#endif
