/* All that opens the state folder of an earlier release. */
#ifndef GPUINV_STATE_MIGRATIONS_H
#define GPUINV_STATE_MIGRATIONS_H

#include "base/error.h"

#include <stdint.h>

/* Release 1.0 hid more of a URL before it named a queue after it. This gives the identity of today the queue
 * that was kept under the old one. */
bool migrate_queue(const char *state_folder, const char *identity, const char *old_identity, int64_t deadline,
                   struct error *error);

#endif
