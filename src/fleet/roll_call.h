/* Which nodes of a list of names have reported. A node answers to its id or its host name, in any letter
 * case, also where only one of the two sides has a domain. */
#ifndef GPUINV_FLEET_ROLL_CALL_H
#define GPUINV_FLEET_ROLL_CALL_H

#include "base/files.h"
#include "base/json.h"

struct roll_call {
    struct call *calls;
    size_t count;
};

/* The names must outlast it. */
struct roll_call roll_call_start(const struct names *names);
/* From any thread. False for a node that is not on the list. The host name may be NULL. */
bool roll_call_answer(const struct roll_call *roll_call, const char *id, const char *hostname);
/* Frees it, and returns the names that no node answered to, as an array that the caller owns. */
cJSON *roll_call_end(struct roll_call *roll_call);

#endif
