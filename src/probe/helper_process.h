/* File work of the main process that could block for ever, as on a dead NFS server, done in a child. */
#ifndef GPUINV_PROBE_HELPER_PROCESS_H
#define GPUINV_PROBE_HELPER_PROCESS_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* Only what it appends to the answer, and what it does to files, reaches the caller. */
typedef void helper_task(const void *argument, struct buffer *answer);

/* False, with the answer empty, when the task did not end within that many milliseconds.
 * Its child is then killed, unless there is an undo: a task that was only slow gets half a minute to end, and
 * to call that with the answer that came too late. Where no child can be had, the task runs in this process.
 */
bool helper_process_run(helper_task *task, helper_task *undo, const void *argument, int64_t patience,
                        struct buffer *answer);

#endif
