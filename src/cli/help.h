/* --help and --version. */
#ifndef GPUINV_CLI_HELP_H
#define GPUINV_CLI_HELP_H

#include "base/status.h"
#include "cli/options.h"

/* Prints whichever the options ask for. After a command, the help has only that command's options. */
enum status help_print(const struct options *options);

#endif
