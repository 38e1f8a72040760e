/* Runs a command with its output discarded. Prints the milliseconds until it exits, the milliseconds until
 * all that it started is gone too, and the largest resident size of any of them in KiB. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int count, char **arguments)
{
    if (count < 2 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return 2;
    double start = milliseconds();
    pid_t command = fork();
    if (command == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(arguments[1], arguments + 1);
        _exit(127);
    }
    int status = 1;
    waitpid(command, &status, 0);
    double exited = milliseconds();
    while (wait(NULL) > 0)
        continue;
    double gone = milliseconds();
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.2f %.2f %ld\n", exited - start, gone - start, usage.ru_maxrss);
    return status != 0;
}
