/* gpuinv forget: tell a node that a card was taken out on purpose, or that its counts may start again. */
#include "cli/command.h"
#include "state/folder.h"

static enum status run_forget(const struct options *options)
{
    struct error error;
    const char *folder = options->delivery.post.state_folder;
    if (memory_file_forget(folder ? folder : USUAL_STATE_FOLDER,
                           &(struct names){options->operands, options->operand_count}, &error))
        return STATUS_OK;
    diagnose("%s", error.message);
    return STATUS_USAGE;
}

const struct command forget_command = {.name = "forget",
                                       .operands = "[ID...]",
                                       .most_operands = SIZE_MAX,
                                       .groups = GROUP_STATE_FOLDER,
                                       .help = "forget these cards' past, or all of the node's",
                                       .run = run_forget,
                                       .example = "forget 0000:3a:00.0"};
