/* Running a task in a child, and giving up on it. */
#include "probe/helper_process.h"

#include "base/clock.h"
#include "base/files.h"
#include "probe/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_LIFE_SECONDS = 30
};

static _Noreturn void serve(helper_task *task, helper_task *undo, const void *argument, int pipe)
{
    struct buffer answer = {0};
    if (undo) {
        signal(SIGPIPE, SIG_IGN);
        signal(SIGALRM, SIG_DFL);
        alarm(LONGEST_LIFE_SECONDS);
        prctl(PR_SET_PDEATHSIG, 0);
    }
    task(argument, &answer);
    /* The last byte tells a whole answer from that of a child that was killed. */
    buffer_append(&answer, "", 1);
    if (!files_write_all(pipe, answer.data, answer.length) && undo)
        undo(answer.data, NULL);
    /* An ending process closes its files last, which on a busy node is seconds later. */
    close(pipe);
    _exit(EXIT_SUCCESS);
}

bool helper_process_run(helper_task *task, helper_task *undo, const void *argument, int64_t patience,
                        struct buffer *answer)
{
    struct worker child;
    *answer = (struct buffer){0};
    if (!worker_fork(&child)) {
        task(argument, answer);
        return true;
    }
    if (!child.pid)
        serve(task, undo, argument, child.pipe);
    bool has_ended = files_read_until(child.pipe, SIZE_MAX, clock_now() + patience, answer);
    worker_disconnect(&child);
    if (has_ended)
        waitpid(child.pid, NULL, 0);
    else if (!undo)
        worker_stop(&child);
    if (has_ended && answer->length && answer->data[--answer->length] == '\0')
        return true;
    buffer_free(answer);
    return false;
}
