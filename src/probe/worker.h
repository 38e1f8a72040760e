/* A process that runs one walker. It is this program started afresh, so it has none of its parent's memory,
 * streams or secrets. */
#ifndef GPUINV_PROBE_WORKER_H
#define GPUINV_PROBE_WORKER_H

#include "probe/protocol.h"
#include "probe/source.h"

#include <sys/types.h>

struct worker {
    pid_t pid;               /* also its process group */
    int pipe;                /* non-blocking; -1 once closed */
    struct mailbox *mailbox; /* may be NULL */
};

/* For gpuinv's own code only. Returns in both processes; in the new one, pid is 0 and the pipe is for
 * writing. False with errno set when the system has no process, descriptor or memory to spare. */
bool worker_fork(struct worker *worker, bool may_outlive_parent);
/* Returns only in this process, and the new one runs the job. scratch is a folder that drivers may write to,
 * or NULL. */
bool worker_start(struct worker *worker, const struct job *job, struct device_range devices,
                  const char *scratch);
/* Whether it has ended, and if so how, in words. It is not reaped, so its id stays its own. */
bool worker_has_ended(const struct worker *worker, struct error *how);
/* Signals it and whatever it started. */
void worker_signal(const struct worker *worker, int number);
/* Releases its pipe and mailbox. One that has answered then ends by itself in a moment. */
void worker_disconnect(struct worker *worker);
/* Kills it, and sets pid to 0 if it can be reaped at once. It never waits: tearing down a GPU client takes
 * the kernel longer than the rest of the run, and a worker stuck in a driver cannot die at all. */
void worker_stop(struct worker *worker);

#endif
