/* The commands. Each has a file of its own, prints its own diagnostics, and returns the exit status. */
#ifndef GPUINV_CLI_COMMAND_H
#define GPUINV_CLI_COMMAND_H

#include "base/status.h"
#include "cli/options.h"

struct command {
    const char *name;     /* NULL for plain gpuinv */
    const char *operands; /* as --help shows them */
    size_t fewest_operands;
    size_t most_operands;
    unsigned groups; /* the option_groups that it takes */
    const char *help;
    enum status (*run)(const struct options *options);
    const char *formats; /* those that it writes, in words and the default first; NULL for all */
    const char *example;
};

extern const struct command inventory_command, push_command, check_command, show_command, topology_command,
    get_command, attributes_command, schema_command, diff_command, fleet_command, history_command,
    baseline_command, queue_command;
/* All of them, with plain gpuinv first and NULL last. */
extern const struct command *const commands[];

#endif
