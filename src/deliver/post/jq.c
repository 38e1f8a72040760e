/* jq as a child process. */
#include "deliver/post/jq.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "document/read/input.h"
#include "probe/signals.h"

enum {
    PROGRAM_MEBIBYTES = 1,
    OUTPUT_MEBIBYTES = 64,
    MEMORY_MEBIBYTES = 1024, /* a program that runs away must not take a job's memory */
    VALUE_LIMIT = 1000,
    SECONDS_LIMIT = 30,
    MESSAGE_BYTES = 300,
    /* As a shell has them. jq's own end at 5. */
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

bool jq_load(struct jq_program *program, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool is_read = input_read_all(path, PROGRAM_MEBIBYTES, &text, error);
    char *copy = copy_text(path);
    program->folder = copy_text(dirname(copy));
    program->text = buffer_take(&text);
    free(copy);
    return is_read || fail(error, "%s: cannot use %s: %s", program->option, path, error->message);
}

void jq_free(struct jq_program *program)
{
    free(program->text);
    free(program->folder);
}

/* Files in memory, so that neither side waits for the other, and the program is on no command line. The first
 * three are its standard streams. */
enum stream {
    STREAM_INPUT,
    STREAM_OUTPUT,
    STREAM_MESSAGES,
    STREAM_PROGRAM,
    STREAM_COUNT,
};

static int open_text(const char *text)
{
    int file = memfd_create("gpuinv-jq", MFD_CLOEXEC);
    if (file < 0 || (files_write_all(file, text, strlen(text)) && lseek(file, 0, SEEK_SET) == 0))
        return file;
    close(file);
    return -1;
}

#define MEBIBYTES(count) (&(struct rlimit){(rlim_t)(count) << 20, (rlim_t)(count) << 20})

static _Noreturn void become_jq(const struct jq_program *program, const int files[STREAM_COUNT])
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals_reset();
    signal(SIGXFSZ, SIG_DFL);
    for (enum stream stream = 0; stream < STREAM_COUNT; stream++) {
        dup2(files[stream], (int)stream);
        fcntl((int)stream, F_SETFD, 0);
    }
    setrlimit(RLIMIT_CORE, MEBIBYTES(0));
    setrlimit(RLIMIT_DATA, MEBIBYTES(MEMORY_MEBIBYTES));
    setrlimit(RLIMIT_FSIZE, MEBIBYTES(OUTPUT_MEBIBYTES));
    char *arguments[] = {
        "jq", "-c", "-L", program->folder ? program->folder : "/dev/null", "-f", "/proc/self/fd/3", NULL};
    /* Without HOME, jq would look it up and load that folder's .jq. */
    execvpe("jq", arguments, (char *[]){"HOME=/dev/null", "TZ=UTC", NULL});
    _exit(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static bool await_end(pid_t child, int64_t deadline, int *status, struct error *error)
{
    int64_t own_deadline = clock_now() + INT64_C(1000) * SECONDS_LIMIT;
    while (waitpid(child, status, WNOHANG) == 0) {
        if (clock_pause(2, own_deadline < deadline ? own_deadline : deadline))
            continue;
        kill(-child, SIGKILL);
        kill(child, SIGKILL);
        return fail(error, "jq did not end within %d s, or within --delivery-timeout", SECONDS_LIMIT);
    }
    return true;
}

static bool judge_end(int status, int messages, struct error *error)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ)
        return fail(error, "jq printed more than %d MiB", OUTPUT_MEBIBYTES);
    if (WIFSIGNALED(status))
        return fail(error, "jq was killed by signal %d, as when it needs more than %d MiB", WTERMSIG(status),
                    MEMORY_MEBIBYTES);
    if (WEXITSTATUS(status) == EXIT_NOT_FOUND)
        return fail(error, "jq is not on the PATH; install the package jq");
    if (WEXITSTATUS(status) == EXIT_CANNOT_RUN)
        return fail(error, "jq cannot be run");
    if (!WEXITSTATUS(status))
        return true;
    char said[MESSAGE_BYTES + 1] = {0};
    for (ssize_t i = pread(messages, said, MESSAGE_BYTES, 0); i-- > 0;)
        if (said[i] == '\n')
            said[i] = ' ';
    return fail(error, "%s", *said ? text_trim(said) : "jq failed");
}

static bool take_values(int output, struct names *values, struct error *error)
{
    struct buffer text = {0};
    bool is_read = (lseek(output, 0, SEEK_SET) == 0 && files_read_all(output, SIZE_MAX, &text)) ||
                   fail(error, "cannot read what jq printed: %s", strerror(errno));
    for (char *rest = text.data, *line; is_read && rest && *rest && (line = strsep(&rest, "\n"));) {
        names_add(values, copy_text(line));
        is_read = values->count <= VALUE_LIMIT || fail(error, "jq printed more than %d values", VALUE_LIMIT);
    }
    buffer_free(&text);
    return is_read;
}

/* jq takes a program of nothing but comments for ".", which would send or accept anything. */
static bool is_blank(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text = strchrnul(text, '\n');
    return !*text;
}

bool jq_run(const struct jq_program *program, const struct buffer *input, int64_t deadline,
            struct names *values, struct error *error)
{
    if (is_blank(program->text))
        return fail(error, "%s: the jq program is empty", program->option);
    const char *texts[STREAM_COUNT] = {input ? buffer_text(input) : "", "", "", program->text};
    int files[STREAM_COUNT];
    size_t count = 0;
    while (count < STREAM_COUNT && (files[count] = open_text(texts[count])) >= 0)
        count++;
    /* If gpuinv's caller ignores this signal, no exit status can be read. */
    signal(SIGCHLD, SIG_DFL);
    pid_t child = count == STREAM_COUNT ? fork() : -1;
    if (!child)
        become_jq(program, files);
    int status = 0;
    bool is_done = child < 0 ? fail(error, "cannot start jq: %s", strerror(errno))
                             : await_end(child, deadline, &status, error) &&
                                   judge_end(status, files[STREAM_MESSAGES], error) &&
                                   take_values(files[STREAM_OUTPUT], values, error);
    while (count)
        close(files[--count]);
    return is_done || fail(error, "%s: %s", program->option, error->message);
}
