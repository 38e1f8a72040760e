/* When is a value the usual one? */
#ifndef GPUINV_BASE_MAJORITY_H
#define GPUINV_BASE_MAJORITY_H

/* A value is odd when another is on this many times as many nodes. Halfway through a rollout, none is. */
#define ODDS 2

#endif
