/* Text that a forked worker must not keep: vendor code runs there, and may dump core or write logs. */
#ifndef GPUINV_BASE_SECRET_H
#define GPUINV_BASE_SECRET_H

#include <stdbool.h>
#include <stddef.h>

/* Marks a string that lives until the last worker has been forked. Make no copy of it before then. */
void secret_mark(char *text);
/* Clears what looking at a secret has left on the stack, below the caller's frame, and in registers. */
void secret_clear_traces(void);
/* For a worker: overwrites the marked strings, and the environment variables that may hold credentials. */
void secret_wipe(void);
/* Whether a header or query parameter of this name usually holds a credential. */
bool secret_is_named(const char *name, size_t length);

#endif
