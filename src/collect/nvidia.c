/* Telling a forbidden NVIDIA driver from a broken one. */
#include "collect/nvidia.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

static bool is_limited(int resource, rlim_t needed)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < needed;
}

enum problem nvidia_start_problem(const struct job *job, bool lacked_memory)
{
    /* The libraries open several files for each GPU, and reserve far more address space than they use. */
    if (is_limited(RLIMIT_NOFILE, 64) || (lacked_memory && is_limited(RLIMIT_AS, RLIM_INFINITY)))
        return PROBLEM_DENIED;
    int control = openat(job->root, "dev/nvidiactl", O_RDWR | O_CLOEXEC);
    if (control < 0)
        return errno == EACCES || errno == EPERM ? PROBLEM_DENIED : PROBLEM_ERROR;
    close(control);
    return PROBLEM_ERROR;
}
