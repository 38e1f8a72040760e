/* Starting, isolating and stopping a worker process. */
#include "probe/worker.h"

#include "base/files.h"
#include "base/text.h"
#include "probe/environment.h"
#include "probe/signals.h"
#include "probe/worker_main.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_from(int first)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
#endif
    /* Before Linux 5.9. The first close makes room for the listing. */
    struct names open_now;
    close(first);
    files_list(AT_FDCWD, "/proc/self/fd", &open_now);
    for (size_t i = 0; i < open_now.count; i++) {
        uint64_t descriptor;
        if (text_to_unsigned(open_now.items[i], 10, &descriptor) && descriptor >= (uint64_t)first)
            close((int)descriptor);
    }
    names_free(&open_now);
}

/* Whoever reads gpuinv's output must see its end even if a driver, or a child of one, lives on. */
static void keep_only(int pipe, int mailbox_file)
{
    if (mailbox_file >= 0)
        dup2(mailbox_file, WORKER_MAILBOX);
    dup2(pipe, WORKER_PIPE);
    fcntl(WORKER_PIPE, F_SETFD, 0);
    close_from(WORKER_PIPE + 1);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (stream != WORKER_MAILBOX || mailbox_file < 0)
            worker_silence(stream);
}

static void die_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

static void isolate(int pipe, int mailbox_file)
{
    setpgid(0, 0);
    signals_reset();
    /* A driver that crashes every hour must not fill the disk. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    keep_only(pipe, mailbox_file);
}

/* -1 where a job's limits leave no room for one. The worker then loses only what it had not yet sent. */
static int open_mailbox(struct mailbox **mailbox)
{
    int file = memfd_create("gpuinv-mailbox", MFD_CLOEXEC);
    void *memory = file >= 0 && ftruncate(file, sizeof **mailbox) == 0
                       ? mmap(NULL, sizeof **mailbox, PROT_READ, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    *mailbox = memory == MAP_FAILED ? NULL : memory;
    if (*mailbox)
        return file;
    if (file >= 0)
        close(file);
    return -1;
}

static bool fork_child(struct worker *worker, bool wants_mailbox, bool may_outlive_parent)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    struct mailbox *mailbox = NULL;
    int mailbox_file = wants_mailbox ? open_mailbox(&mailbox) : -1;
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        if (!may_outlive_parent)
            die_with(parent);
        isolate(ends[1], mailbox_file);
        *worker = (struct worker){0, WORKER_PIPE, NULL};
        return true;
    }
    int reason = errno;
    close(ends[1]);
    if (mailbox_file >= 0)
        close(mailbox_file);
    *worker = (struct worker){pid < 0 ? 0 : pid, ends[0], mailbox};
    if (pid < 0) {
        worker_disconnect(worker);
        errno = reason;
        return false;
    }
    setpgid(pid, pid);
    fcntl(worker->pipe, F_SETFL, O_NONBLOCK);
    return true;
}

bool worker_fork(struct worker *worker, bool may_outlive_parent)
{
    return fork_child(worker, false, may_outlive_parent);
}

/* /proc/self/exe is still this program after an upgrade has replaced its file. */
static _Noreturn void run_this_program(char **arguments, char **environment)
{
    /* Started as "ld.so gpuinv", the process is the dynamic loader, which is then told the program again. */
    bool is_loader = getauxval(AT_BASE) == 0;
    execve("/proc/self/exe", is_loader ? arguments : arguments + 1, environment);
    /* A chroot may have no /proc. NOLINTNEXTLINE(performance-no-int-to-ptr) */
    execve((const char *)getauxval(AT_EXECFN), arguments + 1, environment);
    _exit(EXIT_FAILURE);
}

bool worker_start(struct worker *worker, const struct job *job, struct device_range devices,
                  const char *scratch)
{
    if (!fork_child(worker, true, false))
        return false;
    if (worker->pid)
        return true;
    /* NVIDIA's libraries make /dev/nvidia-caps, which other users' jobs must be able to enter. */
    umask(022);
    run_this_program(worker_arguments(job, devices), environment_for(job->walker, scratch));
}

bool worker_has_ended(const struct worker *worker, struct error *how)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)worker->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return false;
    if (info.si_code == CLD_EXITED)
        fail(how, "the worker exited with status %d before it had answered", info.si_status);
    else
        fail(how, "the worker was killed by signal %d (%s)", info.si_status, strsignal(info.si_status));
    return true;
}

void worker_signal(const struct worker *worker, int number)
{
    kill(-worker->pid, number);
    kill(worker->pid, number); /* in case a driver moved it to another group */
}

void worker_stop(struct worker *worker)
{
    worker_signal(worker, SIGKILL);
    if (waitpid(worker->pid, NULL, WNOHANG) != 0)
        worker->pid = 0;
}

void worker_disconnect(struct worker *worker)
{
    if (worker->pipe >= 0)
        close(worker->pipe);
    if (worker->mailbox)
        munmap(worker->mailbox, sizeof *worker->mailbox);
    worker->pipe = -1;
    worker->mailbox = NULL;
}
