/* What the walkers of NVIDIA's two libraries share. */
#ifndef GPUINV_SOURCES_NVIDIA_ACCESS_H
#define GPUINV_SOURCES_NVIDIA_ACCESS_H

#include "probe/emit.h"

#define NVIDIA_DRIVER "nvidia"

/* The variables that the libraries read, for struct walker. */
#define NVIDIA_VARIABLES "CUDA* NV* __NV* __GL* TEGRA*"

/* As report_open_driver. With too few descriptors either library leaves GPUs out in silence, so that is
 * reported as a failure, and the walk goes on. */
void *nvidia_open(struct emitter *emitter, const struct job *job);
/* Why a library would not start. Under a device cgroup or a job's ulimit both fail as they do for a
 * broken driver, so this looks at the limits and asks the control device itself. */
enum problem nvidia_start_problem(const struct job *job, bool lacked_memory);

#endif
