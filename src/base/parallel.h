/* Work on all the processors that this process may use. */
#ifndef GPUINV_BASE_PARALLEL_H
#define GPUINV_BASE_PARALLEL_H

#include <stddef.h>

typedef void parallel_task(size_t index, void *context);

/* Runs the task once for each index below the count, on this thread and others, and returns when all are
 * done. */
void parallel_run(size_t count, parallel_task *task, void *context);

#endif
