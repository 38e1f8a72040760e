/* The list of commands. */
#include "cli/command.h"

const struct command *const commands[] = {
    &inventory_command,  &push_command,     &queue_command,  &check_command,
    &show_command,       &topology_command, &get_command,    &compare_command,
    &attributes_command, &schema_command,   &diff_command,   &fleet_command,
    &history_command,    &baseline_command, &forget_command, NULL};
