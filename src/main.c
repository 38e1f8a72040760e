/* gpuinv: the inventory of a node's GPUs. */
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/help.h"
#include "probe/worker_main.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A closed standard stream would give its number to the next file or pipe that is opened. A folder takes
 * its place, which fails every read and write as the closed stream would have. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH);
}

int main(int count, char **arguments)
{
    fill_closed_streams();
    /* Both then come back as a failed write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    worker_main(count, arguments);

    struct options options;
    struct error error;
    enum status status = STATUS_USAGE;
    options_start(&options);
    if (!arguments_read(count, arguments, &options, &error))
        diagnose("%s", error.message);
    else
        status = options.help || options.version ? help_print(&options) : options.command->run(&options);
    options_free(&options);
    return (int)status;
}
