/* Threads that take indexes from one counter. */
#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Each takes some 4 MB, and beyond this they only wait for the file system. */
#define MOST_THREADS 16

struct work {
    size_t count;
    parallel_task *task;
    void *context;
    atomic_size_t next;
};

static void *work_on(void *argument)
{
    struct work *work = argument;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(index, work->context);
    return NULL;
}

void parallel_run(size_t count, parallel_task *task, void *context)
{
    struct work work = {count, task, context, 0};
    cpu_set_t allowed;
    size_t wanted =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : MOST_THREADS;
    pthread_t others[MOST_THREADS - 1];
    size_t started = 0;
    while (started < COUNT(others) && started + 1 < wanted && started + 1 < count &&
           pthread_create(&others[started], NULL, work_on, &work) == 0)
        started++;
    work_on(&work);
    while (started)
        pthread_join(others[--started], NULL);
}
