/* Telling a forbidden NVIDIA driver from a broken one. */
#include "sources/nvidia/access.h"
#include "probe/driver_root.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

void *nvidia_open(struct emitter *emitter, const struct job *job)
{
    void *library = report_open_driver(emitter, job);
    if (library && emitter->is_starved)
        emit_failure(emitter, PROBLEM_DENIED, NO_CODE, "ulimit -n is too low for it to be sure of its GPUs");
    return library;
}

/* The libraries reserve far more address space than they use. */
static bool has_limited_address_space(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* The errno of opening it, or 0. */
static int try_device(const struct job *job, const char *path)
{
    int device = openat(job->root, path, O_RDWR | O_CLOEXEC);
    if (device < 0)
        return errno;
    close(device);
    return 0;
}

enum problem nvidia_start_problem(const struct job *job, bool lacked_memory)
{
    if (lacked_memory && has_limited_address_space())
        return PROBLEM_DENIED;
    int control = try_device(job, "dev/nvidiactl");
    int refusal = control && control != ENOENT ? control : try_device(job, "dev/nvidia-uvm");
    /* A container sees the host's driver in /proc, also when it was given none of its device files. */
    bool is_withheld = refusal == EACCES || refusal == EPERM ||
                       (control == ENOENT && faccessat(job->root, "dev", F_OK, 0) == 0 &&
                        faccessat(job->root, "proc/driver/nvidia", F_OK, 0) == 0);
    return is_withheld ? PROBLEM_DENIED : PROBLEM_ERROR;
}
