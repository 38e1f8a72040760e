/* Telling a forbidden NVIDIA driver from a broken one. */
#include "collect/nvidia.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum problem nvidia_start_problem(const struct job *job)
{
    int control = openat(job->root, "dev/nvidiactl", O_RDWR | O_CLOEXEC);
    if (control < 0)
        return errno == EACCES || errno == EPERM ? PROBLEM_DENIED : PROBLEM_ERROR;
    close(control);
    return PROBLEM_ERROR;
}
