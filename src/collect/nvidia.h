/* What the walkers of NVIDIA's two libraries share. */
#ifndef GPUINV_COLLECT_NVIDIA_H
#define GPUINV_COLLECT_NVIDIA_H

#include "collect/report.h"

/* Why a library would not start. Under a device cgroup or a job's ulimit both fail as they do for a
 * broken driver, so this looks at the limits and asks the control device itself. */
enum problem nvidia_start_problem(const struct job *job, bool lacked_memory);

#endif
