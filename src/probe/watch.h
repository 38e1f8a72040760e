/* Reading sysfs in a worker, so that a file that hangs costs only its own value. */
#ifndef GPUINV_PROBE_WATCH_H
#define GPUINV_PROBE_WATCH_H

#include "base/json/json.h"
#include "probe/emit.h"

/* It reads through base/files.h, by paths that tell its files apart, and changes nothing but its result. */
typedef cJSON *watched_task(const void *argument);

/* The task's result. The task runs on a thread of its own. When a read takes too long, that thread is left
 * behind and the task starts again, with that read failing at once. Each file that hung or failed is reported
 * as the error of one attribute. */
cJSON *watch_run(struct emitter *emitter, watched_task *task, const void *argument);

#endif
