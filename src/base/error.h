/* The one error type, and the one way to standard error. */
#ifndef GPUINV_BASE_ERROR_H
#define GPUINV_BASE_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

/* One line: what failed, why, and what to try. */
struct error {
    char message[1024];
};

/* Sets the message and returns false. The old message may be among the arguments. */
bool fail(struct error *error, const char *format, ...) PRINTF_LIKE(2);
/* Prints "gpuinv: ..." as one line, with nothing in it that steers a terminal. */
void diagnose(const char *format, ...) PRINTF_LIKE(1);

#endif
