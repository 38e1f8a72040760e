/* What the walkers of NVIDIA's two libraries share. */
#ifndef GPUINV_COLLECT_NVIDIA_H
#define GPUINV_COLLECT_NVIDIA_H

#include "collect/report.h"

/* Why a library would not start. Under a device cgroup both give "unknown error", as they do for a broken
 * driver, so this asks the control device itself. */
enum problem nvidia_start_problem(const struct job *job);

#endif
