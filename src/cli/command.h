/* The commands. Each has a file of its own, prints its own diagnostics, and returns the exit status. */
#ifndef GPUINV_CLI_COMMAND_H
#define GPUINV_CLI_COMMAND_H

#include "cli/options.h"

extern const struct command inventory_command, push_command, check_command, show_command, topology_command,
    get_command, attributes_command, schema_command, diff_command, fleet_command, history_command,
    baseline_command, queue_command, forget_command, compare_command;
/* All of them, with plain gpuinv first and NULL last. */
extern const struct command *const commands[];

#endif
