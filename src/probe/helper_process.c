/* Running a task in a child, and giving up on it. */
#include "probe/helper_process.h"

#include "base/clock.h"
#include "base/files.h"
#include "probe/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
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
    }
    task(argument, &answer);
    bool is_sent = files_write_all(pipe, (const char *)&answer.length, sizeof answer.length) &&
                   files_write_all(pipe, answer.data, answer.length);
    if (!is_sent && undo)
        undo(buffer_text(&answer), NULL);
    _exit(EXIT_SUCCESS);
}

/* Its length tells a whole answer. The end of the pipe cannot, since a process closes its files last, which
 * on a busy node is seconds later. */
static bool unwrap(const struct buffer *received, struct buffer *answer)
{
    size_t length;
    if (received->length < sizeof length)
        return false;
    memcpy(&length, received->data, sizeof length);
    if (length != received->length - sizeof length)
        return false;
    buffer_append(answer, received->data + sizeof length, length);
    return true;
}

bool helper_process_run(helper_task *task, helper_task *undo, const void *argument, int64_t patience,
                        struct buffer *answer)
{
    struct worker child;
    *answer = (struct buffer){0};
    if (!worker_fork(&child, undo != NULL)) {
        task(argument, answer);
        return true;
    }
    if (!child.pid)
        serve(task, undo, argument, child.pipe);
    struct buffer received = {0};
    bool has_ended = files_read_until(child.pipe, SIZE_MAX, clock_now() + patience, &received);
    worker_disconnect(&child);
    if (has_ended)
        waitpid(child.pid, NULL, 0);
    else if (!undo)
        worker_stop(&child);
    bool is_whole = unwrap(&received, answer);
    buffer_free(&received);
    return is_whole;
}
