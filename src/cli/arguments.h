/* The command line. */
#ifndef GPUINV_CLI_ARGUMENTS_H
#define GPUINV_CLI_ARGUMENTS_H

#include "cli/options.h"

/* Fills in started options from the arguments and the config file. Options may stand before or after
 * operands, and are never abbreviated. */
bool arguments_read(int count, char **arguments, struct options *options, struct error *error);

#endif
