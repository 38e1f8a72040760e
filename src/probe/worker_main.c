/* Handing a job to a new process, and doing it there. */
#include "probe/worker_main.h"

#include "base/files.h"
#include "base/text.h"
#include "probe/emit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define WORKER_MARK "--internal-worker"
#define LINGER_MILLISECONDS 50

/* An empty argument stands for NULL. */
enum argument {
    PROGRAM,
    MARK,
    SOURCE_NAME,
    WALKER_NUMBER,
    FIRST_DEVICE,
    DEVICE_END,
    DEVICE_TYPES,
    SYSROOT,
    DRIVER_ROOT,
    DRIVER,
    LIBRARY,
    NAMED_IN,
    LISTING_ERRNO,
    ARGUMENT_COUNT,
};

static char *from_text(const char *text)
{
    return copy_text(text ? text : "");
}

static char *from_number(uint64_t number)
{
    return copy_text(text_from_unsigned(number).text);
}

const char *worker_driver(const struct job *job)
{
    if (job->driver || !job->library)
        return job->driver ? job->driver : job->source->name;
    const char *name = basename(job->library);
    return text_starts(name, "lib") ? name + strlen("lib") : name;
}

char **worker_arguments(const struct job *job, struct device_range devices)
{
    size_t walker = 0;
    while (job->source->walkers[walker] != job->walker)
        walker++;
    char **all = allocate(ARGUMENT_COUNT + 2, sizeof *all);
    char **arguments = all + 1;
    all[0] = arguments[PROGRAM] = program_invocation_name;
    arguments[MARK] = from_text(WORKER_MARK);
    arguments[SOURCE_NAME] = from_text(job->source->name);
    arguments[WALKER_NUMBER] = from_number(walker);
    arguments[FIRST_DEVICE] = from_number(devices.first);
    arguments[DEVICE_END] = from_number(devices.end);
    arguments[DEVICE_TYPES] = from_number(job->options->device_types);
    arguments[SYSROOT] = from_text(job->options->sysroot);
    arguments[DRIVER_ROOT] = from_text(job->options->driver_root);
    arguments[DRIVER] = from_text(job->driver);
    arguments[LIBRARY] = from_text(job->library);
    arguments[NAMED_IN] = from_text(job->named_in);
    arguments[LISTING_ERRNO] = from_number((uint64_t)job->listing_errno);
    return all;
}

static char *to_text(char *argument)
{
    return *argument ? argument : NULL;
}

static uint64_t to_number(const char *argument)
{
    return strtoull(argument, NULL, 10);
}

static const struct walker *find_walker(const struct source *source, uint64_t number)
{
    const struct walker *const *walker = source->walkers;
    for (; *walker && number; number--)
        walker++;
    return *walker;
}

void worker_silence(int stream)
{
    close(stream);
    /* Where there is no /dev/null, a folder keeps the number taken and refuses all writes. */
    if (open("/dev/null", O_RDWR) < 0)
        open("/", O_RDONLY);
}

static struct mailbox *take_mailbox(void)
{
    void *shared = mmap(NULL, sizeof(struct mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_MAILBOX, 0);
    worker_silence(WORKER_MAILBOX);
    return shared == MAP_FAILED ? allocate(1, sizeof(struct mailbox)) : shared;
}

/* NVIDIA's libraries open several files for each GPU, and answer "unknown error" when they cannot. */
static bool claim_descriptors(void)
{
    enum {
        NEEDED = 64,
        USUAL = 1024
    };
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= USUAL)
        return true;
    limit.rlim_cur = limit.rlim_max < USUAL ? limit.rlim_max : USUAL;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur >= NEEDED;
}

/* _exit keeps a driver's exit handlers from running: they can crash or hang too. */
static _Noreturn void work(struct job job, struct device_range devices)
{
    char *name = format_text(WORKER_NAME_PREFIX "%s", worker_driver(&job));
    prctl(PR_SET_NAME, name);
    free(name);
    fcntl(WORKER_PIPE, F_SETFD, FD_CLOEXEC);
    struct emitter emitter = {.pipe = WORKER_PIPE,
                              .mailbox = take_mailbox(),
                              .devices = devices,
                              .is_starved = !claim_descriptors()};
    const char *root = job.options->sysroot ? job.options->sysroot : "/";
    emit_call(&emitter, root);
    job.root = files_open_folder(AT_FDCWD, root);
    if (job.root < 0)
        emit_file_failure(&emitter);
    else
        job.walker->walk(&emitter, &job);
    emit_end(&emitter);
    /* Tearing down one client of NVIDIA's driver holds up another that is about to answer. */
    usleep(LINGER_MILLISECONDS * 1000);
    _exit(EXIT_SUCCESS);
}

void worker_main(int count, char **arguments)
{
    if (count != ARGUMENT_COUNT || !text_equal(arguments[MARK], WORKER_MARK))
        return;
    const char *name = arguments[SOURCE_NAME];
    struct collect_options options = {.device_types = (unsigned)to_number(arguments[DEVICE_TYPES]),
                                      .sysroot = to_text(arguments[SYSROOT]),
                                      .driver_root = to_text(arguments[DRIVER_ROOT])};
    struct job job = {.source = text_equal(name, host_source.name) ? &host_source : source_find(name),
                      .options = &options,
                      .library = to_text(arguments[LIBRARY]),
                      .driver = to_text(arguments[DRIVER]),
                      .named_in = to_text(arguments[NAMED_IN]),
                      .listing_errno = (int)to_number(arguments[LISTING_ERRNO])};
    job.walker = job.source ? find_walker(job.source, to_number(arguments[WALKER_NUMBER])) : NULL;
    if (job.walker)
        work(job,
             (struct device_range){to_number(arguments[FIRST_DEVICE]), to_number(arguments[DEVICE_END])});
}
