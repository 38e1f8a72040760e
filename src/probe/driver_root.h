/* Opening a vendor's library that may not be on the loader's path. */
#ifndef GPUINV_PROBE_DRIVER_ROOT_H
#define GPUINV_PROBE_DRIVER_ROOT_H

#include "base/library.h"
#include "probe/emit.h"
#include "probe/source.h"

/* Opens the job's library: under --driver-root, else on the loader's path, else in the usual other places. It
 * reports the file, and gives it as *path for the caller to free. A file that another user could have put in
 * one of those places is LIBRARY_UNSAFE. */
enum library_result driver_open(struct emitter *emitter, const struct job *job, void **library, char **path,
                                struct error *error);

/* The same, and NULL after reporting the library as absent or failed. */
void *report_open_driver(struct emitter *emitter, const struct job *job);

#endif
