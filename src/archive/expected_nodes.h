/* Which nodes of a list of names have reported. A node answers to its id or its host name, in any letter
 * case, also where only one of the two sides has a domain. */
#ifndef GPUINV_ARCHIVE_EXPECTED_NODES_H
#define GPUINV_ARCHIVE_EXPECTED_NODES_H

#include "base/files.h"
#include "base/json/json.h"

struct expected_nodes {
    struct call *calls;
    size_t count;
};

/* The names must outlast it. */
struct expected_nodes expected_nodes_start(const struct names *names);
/* From any thread. False for a node that is not on the list. The host name may be NULL. */
bool expected_nodes_answer(const struct expected_nodes *wanted, const char *id, const char *hostname);
/* Frees it, and returns the names that no node answered to, as an array that the caller owns. */
cJSON *expected_nodes_end(struct expected_nodes *wanted);

#endif
