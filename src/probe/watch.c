/* Running a task on a thread that can be left behind. A signal would not do: a read that waits for a card's
 * firmware cannot be interrupted. */
#include "probe/watch.h"

#include "base/clock.h"
#include "base/files.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    PATIENCE = 1000, /* milliseconds for one read */
    /* Once a file has hung, its neighbours most likely wait for the same firmware. */
    LATER_PATIENCE = 200,
    LOOK_NANOSECONDS = 50 * 1000 * 1000,
};

struct attempt {
    struct files_observer observer;
    watched_task *task;
    const void *argument;
    pthread_mutex_t lock; /* for all below */
    const struct names *hung;
    const char *reading; /* or NULL */
    int64_t since;
    bool is_abandoned;
    cJSON *failures; /* errno by path */
};

static bool before_read(struct files_observer *observer, const char *path)
{
    struct attempt *attempt = (struct attempt *)observer;
    for (size_t i = 0; i < attempt->hung->count; i++)
        if (strcmp(attempt->hung->items[i], path) == 0)
            return false;
    pthread_mutex_lock(&attempt->lock);
    attempt->reading = path;
    attempt->since = clock_now();
    pthread_mutex_unlock(&attempt->lock);
    return true;
}

static void after_read(struct files_observer *observer, const char *path, int reason)
{
    struct attempt *attempt = (struct attempt *)observer;
    pthread_mutex_lock(&attempt->lock);
    attempt->reading = NULL;
    bool is_abandoned = attempt->is_abandoned;
    pthread_mutex_unlock(&attempt->lock);
    /* The task's argument may be gone by now, so the thread only waits for the worker's end. */
    if (is_abandoned)
        for (;;)
            pause();
    if (reason && reason != ENOENT)
        json_set(attempt->failures, path, json_signed(reason));
}

static void *run_attempt(void *argument)
{
    struct attempt *attempt = argument;
    files_observe(&attempt->observer);
    return attempt->task(attempt->argument);
}

/* False when the thread was abandoned, with its file added to those that hung. */
static bool await(struct attempt *attempt, pthread_t thread, struct names *hung, void **result)
{
    for (bool is_stuck = false; !is_stuck;) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += LOOK_NANOSECONDS;
        until.tv_sec += until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        if (pthread_timedjoin_np(thread, result, &until) == 0)
            return true;
        pthread_mutex_lock(&attempt->lock);
        is_stuck =
            attempt->reading && clock_now() - attempt->since >= (hung->count ? LATER_PATIENCE : PATIENCE);
        if (is_stuck)
            names_add(hung, copy_text(attempt->reading));
        attempt->is_abandoned = is_stuck;
        pthread_mutex_unlock(&attempt->lock);
    }
    return false;
}

static void report_problems(struct emitter *emitter, const struct names *hung, const cJSON *failures)
{
    for (size_t i = 0; i < hung->count; i++) {
        emit_query(emitter, "read", hung->items[i]);
        emit_error(emitter, PROBLEM_TIMEOUT, NO_CODE, "the file did not answer");
    }
    for (const cJSON *failure = failures->child; failure; failure = failure->next) {
        emit_query(emitter, "read", failure->string);
        errno = (int)json_count(failure, "");
        /* Files for root alone, and a device that has just gone, are nothing to tell of. */
        if (errno != EACCES && errno != ENODEV)
            emit_file_error(emitter);
    }
}

cJSON *watch_run(struct emitter *emitter, watched_task *task, const void *argument)
{
    struct names hung = {0};
    for (;;) {
        /* An abandoned thread keeps its attempt for good. */
        struct attempt *attempt = allocate(1, sizeof *attempt);
        *attempt = (struct attempt){{before_read, after_read}, task,  argument,
                                    PTHREAD_MUTEX_INITIALIZER, &hung, .failures = cJSON_CreateObject()};
        pthread_t thread;
        void *result;
        /* Where no thread can be had, the supervisor's deadline still holds. */
        if (pthread_create(&thread, NULL, run_attempt, attempt) != 0)
            result = task(argument);
        else if (!await(attempt, thread, &hung, &result))
            continue;
        report_problems(emitter, &hung, attempt->failures);
        cJSON_Delete(attempt->failures);
        free(attempt);
        names_free(&hung);
        return result;
    }
}
