/* For LD_PRELOAD: faults of the system that no file or library can stand for.
 *   FAKE_MISSING     libraries that are not installed, with spaces between them
 *   FAKE_ABSENT      a file that is not there
 *   FAKE_EPERM       a part of the paths whose opening is not permitted
 *   FAKE_EINVAL      a part of the paths that fail as sysfs does for a value that the hardware lacks
 *   FAKE_DEAD        the start of the paths that block for ever, as on a dead NFS server
 *   FAKE_SLOW        mkdtemp or remove: the call that waits in TMPDIR, as on a busy node
 *   FAKE_SLOW_UNTIL  the file that it waits for
 *   FAKE_RUN         a folder that stands for /run when a path is resolved
 *   FAKE_TIME        the seconds since 1970 that time() gives
 *   FAKE_FORK_LIMIT  how many forks succeed
 *   FAKE_EMULATOR    the command, with spaces between its words, that runs a program for another processor
 * Workers get a clean environment, so these are handed on to them here. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static char reason[512];

static void block_if_dead(const char *path)
{
    const char *dead = getenv("FAKE_DEAD");
    while (dead && strncmp(path, dead, strlen(dead)) == 0)
        pause();
}

void *dlopen(const char *file, int mode)
{
    const char *missing = getenv("FAKE_MISSING");
    if (file)
        block_if_dead(file);
    if (!file || !missing || !strstr(missing, file))
        return ((void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen"))(file, mode);
    snprintf(reason, sizeof reason, "%s: cannot open shared object file: %s", file, strerror(ENOENT));
    return NULL;
}

static char *(*real_dlerror)(void);

/* dlsym clears the pending error, so it cannot wait until there is one. */
__attribute__((constructor)) static void start(void)
{
    real_dlerror = (char *(*)(void))dlsym(RTLD_NEXT, "dlerror");
}

char *dlerror(void)
{
    static char told[sizeof reason];
    if (!*reason)
        return real_dlerror ? real_dlerror() : NULL;
    memcpy(told, reason, sizeof told);
    *reason = '\0';
    return told;
}

int stat(const char *path, struct stat *status)
{
    block_if_dead(path);
    return fstatat(AT_FDCWD, path, status, 0);
}

char *realpath(const char *path, char *resolved)
{
    char moved[4096];
    const char *run = getenv("FAKE_RUN");
    bool is_moved = run && strncmp(path, "/run/", strlen("/run/")) == 0;
    snprintf(moved, sizeof moved, "%s%s", is_moved ? run : "", path + (is_moved ? strlen("/run") : 0));
    /* The oldest version of the symbol, which dlsym may give, cannot allocate. */
    char found[4096];
    if (!((char *(*)(const char *, char *))dlsym(RTLD_NEXT, "realpath"))(moved, found))
        return NULL;
    return resolved ? memcpy(resolved, found, strlen(found) + 1) : strdup(found);
}

static void wait_if_slow(const char *call, const char *path)
{
    const char *slow = getenv("FAKE_SLOW");
    const char *place = getenv("TMPDIR");
    const char *until = getenv("FAKE_SLOW_UNTIL");
    while (slow && place && until && strcmp(slow, call) == 0 && strncmp(path, place, strlen(place)) == 0 &&
           access(until, F_OK) != 0)
        usleep(20000);
}

char *mkdtemp(char *pattern)
{
    block_if_dead(pattern);
    char *made = ((char *(*)(char *))dlsym(RTLD_NEXT, "mkdtemp"))(pattern);
    wait_if_slow("mkdtemp", pattern);
    return made;
}

int remove(const char *path)
{
    wait_if_slow("remove", path);
    return ((int (*)(const char *))dlsym(RTLD_NEXT, "remove"))(path);
}

int openat(int folder, const char *path, int flags, ...)
{
    block_if_dead(path);
    const char *forbidden = getenv("FAKE_EPERM");
    const char *absent = getenv("FAKE_ABSENT");
    bool is_absent = absent && strcmp(path, absent) == 0;
    const char *invalid = getenv("FAKE_EINVAL");
    bool is_invalid = invalid && strstr(path, invalid);
    if (is_absent || is_invalid || (forbidden && strstr(path, forbidden))) {
        errno = is_absent ? ENOENT : is_invalid ? EINVAL : EPERM;
        return -1;
    }
    va_list arguments;
    va_start(arguments, flags);
    unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0600;
    va_end(arguments);
    return (int)syscall(SYS_openat, folder, path, flags, mode);
}

time_t time(time_t *out)
{
    const char *fixed = getenv("FAKE_TIME");
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_sec = fixed ? strtol(fixed, NULL, 10) : now.tv_sec;
    if (out)
        *out = now.tv_sec;
    return now.tv_sec;
}

pid_t fork(void)
{
    static long forks;
    const char *limit = getenv("FAKE_FORK_LIMIT");
    if (!limit || forks++ < strtol(limit, NULL, 10))
        return ((pid_t(*)(void))dlsym(RTLD_NEXT, "fork"))();
    errno = EAGAIN;
    return -1;
}

int execve(const char *path, char *const arguments[], char *const environment[])
{
    enum {
        MOST = 4096
    };
    static char *words[MOST];
    static char *variables[MOST];
    static char self[MOST];
    size_t count = 0;
    for (char **own = environ; *own; own++)
        if (strncmp(*own, "FAKE_", strlen("FAKE_")) == 0)
            variables[count++] = *own;
    for (; *environment; environment++)
        if (!getenv("FAKE_EMULATOR") || strncmp(*environment, "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            variables[count++] = *environment;
    variables[count] = NULL;
    const char *emulator = getenv("FAKE_EMULATOR");
    if (!emulator || readlink(path, self, sizeof self - 1) < 0)
        return (int)syscall(SYS_execve, path, arguments, variables);
    count = 0;
    for (char *rest = strdup(emulator), *word; (word = strsep(&rest, " "));)
        words[count++] = word;
    words[count++] = "-E";
    if (asprintf(&words[count++], "LD_PRELOAD=%s", getenv("LD_PRELOAD")) < 0)
        abort();
    words[count++] = self;
    for (arguments++; *arguments; arguments++)
        words[count++] = *arguments;
    return (int)syscall(SYS_execve, words[0], words, variables);
}
