/* The event loop over all workers. */
#include "probe/supervisor.h"

#include "base/clock.h"
#include "probe/scratch.h"
#include "probe/signals.h"
#include "probe/stream.h"
#include "probe/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GRACE = 200,          /* milliseconds from SIGTERM to SIGKILL */
    LONGEST_STALL = 2000, /* milliseconds on one device before the others stop waiting for it */
    RETRY_PAUSE = 20,     /* milliseconds between tries to start a worker */
    IDLE_RETRIES = 10,    /* such tries while no worker runs that could make room */
    MOST_WORKERS = 64,
};

enum task_state {
    TASK_WAITING,
    TASK_RUNNING,
    TASK_FINISHED,
};

struct task {
    enum task_state state;
    struct worker worker;
    struct stream stream;
    int64_t started_at;
    int64_t progress_at; /* when it started, or came to its present device */
    int start_errno;
};

struct supervisor {
    struct task **tasks;
    size_t count;
    size_t running;
    size_t waiting;
    unsigned idle_retries;
    int64_t timeout;
    int64_t deadline;
    int64_t stall;
    bool has_sought_scratch;
    char *scratch;
};

static void add_task(struct supervisor *supervisor, struct answer *answer, struct device_range devices)
{
    struct task *task = allocate(1, sizeof *task);
    stream_start(&task->stream, answer, devices);
    supervisor->tasks = grow(supervisor->tasks, supervisor->count, sizeof(struct task *));
    supervisor->tasks[supervisor->count++] = task;
    supervisor->waiting++;
}

static bool is_starting(const struct task *task)
{
    return task->stream.device_end == EVERY_DEVICE && task->stream.state == STREAM_OPEN;
}

static bool has_later_devices(const struct task *task)
{
    return task->stream.device_end != EVERY_DEVICE && task->stream.next_device + 1 < task->stream.device_end;
}

/* Without persistence mode each start of NVIDIA's driver takes seconds, and starts wait for each other. */
static bool can_afford_workers(const struct supervisor *supervisor, const struct task *task)
{
    int64_t count = (int64_t)(task->stream.device_end - task->stream.next_device - 1);
    return task->stream.answer->start_time * count <= (supervisor->deadline - task->progress_at) / 4;
}

/* When the devices after the present one stop waiting for it. */
static int64_t patience_ends(const struct supervisor *supervisor, const struct task *task)
{
    if (can_afford_workers(supervisor, task))
        return task->progress_at + supervisor->stall;
    return task->stream.in_device ? task->progress_at + supervisor->timeout / 4 : supervisor->deadline;
}

/* Leaves the task its present device. Each later one gets a worker of its own, or where that would take too
 * long, they share one. */
static void hand_over(struct supervisor *supervisor, struct task *task)
{
    if (!has_later_devices(task))
        return;
    struct stream *stream = &task->stream;
    size_t first = stream->next_device + 1;
    size_t step = can_afford_workers(supervisor, task) || clock_now() >= supervisor->deadline
                      ? 1
                      : stream->device_end - first;
    for (size_t device = first; device < stream->device_end; device += step)
        add_task(supervisor, stream->answer, (struct device_range){device, device + step});
    stream->device_end = first;
}

static void blame(const struct task *task, enum outcome outcome, const char *kind, const char *message)
{
    const struct mailbox *mailbox = task->worker.mailbox;
    cJSON *error = cJSON_CreateObject();
    json_set(error, ERROR(kind), json_string(kind));
    if (mailbox && mailbox->call[0])
        json_set(error, ERROR(call), json_bytes(mailbox->call, sizeof mailbox->call));
    json_set(error, ERROR(message), json_string(message));
    record_fail(stream_victim(&task->stream), outcome, error);
}

static void finish(struct supervisor *supervisor, struct task *task)
{
    if (task->state == TASK_RUNNING) {
        const struct stream *stream = &task->stream;
        bool is_idle = stream->state == STREAM_DONE && stream->device_end >= stream->answer->device_count;
        worker_disconnect(&task->worker);
        if (!is_idle)
            worker_stop(&task->worker);
        supervisor->running--;
    } else {
        supervisor->waiting--;
    }
    task->state = TASK_FINISHED;
}

static void start_waiting_tasks(struct supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->count && supervisor->running < MOST_WORKERS; i++) {
        struct task *task = supervisor->tasks[i];
        if (task->state != TASK_WAITING)
            continue;
        const struct job *job = &task->stream.answer->job;
        if (job->walker->scratch_variable && job->library && !supervisor->has_sought_scratch) {
            supervisor->scratch = scratch_make(supervisor->stall);
            supervisor->has_sought_scratch = true;
        }
        if (!worker_start(&task->worker, job,
                          (struct device_range){task->stream.next_device, task->stream.device_end},
                          supervisor->scratch)) {
            task->start_errno = errno;
            continue;
        }
        task->state = TASK_RUNNING;
        task->started_at = task->progress_at = clock_now();
        supervisor->waiting--;
        supervisor->running++;
    }
    supervisor->idle_retries = supervisor->running ? 0 : supervisor->idle_retries + 1;
}

static void drain(struct task *task)
{
    char bytes[65536];
    size_t device = task->stream.next_device;
    bool in_device = task->stream.in_device;
    bool was_starting = is_starting(task);
    while (task->worker.pipe >= 0 && task->stream.state == STREAM_OPEN) {
        ssize_t size = read(task->worker.pipe, bytes, sizeof bytes);
        if (size < 0)
            break;
        stream_feed(&task->stream, bytes, (size_t)size);
        if (size == 0) {
            close(task->worker.pipe);
            task->worker.pipe = -1;
        }
    }
    struct answer *answer = task->stream.answer;
    int64_t now = clock_now();
    if (was_starting && !is_starting(task))
        answer->start_time = now - task->started_at;
    if (in_device && device != task->stream.next_device && now - task->progress_at > answer->longest_answer)
        answer->longest_answer = now - task->progress_at;
    if (device != task->stream.next_device || in_device != task->stream.in_device)
        task->progress_at = now;
}

/* Takes what a worker that will say no more had not yet sent. */
static void salvage(struct task *task)
{
    drain(task);
    const struct mailbox *mailbox = task->worker.mailbox;
    if (!mailbox)
        return;
    uint32_t length = *(const volatile uint32_t *)&mailbox->length;
    if (length <= sizeof mailbox->lines)
        stream_feed(&task->stream, mailbox->lines, length);
}

/* A worker that never came to its walker, or a helper that never came to its device, says nothing about it.
 */
static enum outcome fault_outcome(const struct task *task)
{
    const struct mailbox *mailbox = task->worker.mailbox;
    bool has_begun = task->stream.bytes || (mailbox && mailbox->call[0]);
    return !has_begun || (task->stream.is_helper && !task->stream.in_device) ? OUTCOME_UNKNOWN
                                                                             : OUTCOME_FAULT;
}

static void attend(struct supervisor *supervisor, struct task *task)
{
    struct error how;
    bool ended = worker_has_ended(&task->worker, &how);
    if (ended)
        salvage(task);
    else
        drain(task);
    if (task->stream.state == STREAM_OPEN && !ended) {
        if (has_later_devices(task) && clock_now() >= patience_ends(supervisor, task))
            hand_over(supervisor, task);
        return;
    }
    if (task->stream.state != STREAM_DONE) {
        blame(task, fault_outcome(task), KIND_CRASHED,
              task->stream.state == STREAM_GARBLED ? "the worker's answer was garbled" : how.message);
    }
    /* A helper that could not start has given up on its first device only. */
    hand_over(supervisor, task);
    finish(supervisor, task);
}

static void wait_for_news(struct supervisor *supervisor, int64_t until)
{
    struct pollfd pipes[MOST_WORKERS];
    nfds_t count = 0;
    int64_t now = clock_now();
    if (supervisor->waiting && now + RETRY_PAUSE < until)
        until = now + RETRY_PAUSE;
    for (size_t i = 0; i < supervisor->count; i++) {
        const struct task *task = supervisor->tasks[i];
        if (task->state != TASK_RUNNING)
            continue;
        if (task->worker.pipe >= 0)
            pipes[count++] = (struct pollfd){.fd = task->worker.pipe, .events = POLLIN};
        if (has_later_devices(task) && patience_ends(supervisor, task) < until)
            until = patience_ends(supervisor, task);
    }
    signals_wait(pipes, count, until - now);
}

/* A worker counts against a process limit until it is reaped, and what it started goes with it. */
static void reap(struct supervisor *supervisor, bool also_lingering)
{
    for (size_t i = 0; i < supervisor->count; i++) {
        struct task *task = supervisor->tasks[i];
        struct error how;
        if (task->state == TASK_FINISHED && task->worker.pid &&
            (also_lingering || worker_has_ended(&task->worker, &how)))
            worker_stop(&task->worker);
    }
}

/* Whatever is asked last on a slow node is cut off too. So a step hangs only if it has taken several times as
 * long as any like it that has ended: a device of that library, or the start of any library. */
static bool is_shown_to_hang(const struct supervisor *supervisor, const struct task *task, int64_t now)
{
    enum {
        TIMES_THE_PACE = 3,
        SLOWEST_HEALTHY = 10000, /* milliseconds for a GPU that has to be woken */
    };
    const struct answer *answer = task->stream.answer;
    int64_t pace = answer->longest_answer > answer->start_time ? answer->longest_answer : answer->start_time;
    for (size_t i = 0; is_starting(task) && i < supervisor->count; i++) {
        int64_t other = supervisor->tasks[i]->stream.answer->start_time;
        pace = other > pace ? other : pace;
    }
    int64_t waited = now - task->progress_at;
    /* Where none of several devices has answered, there is no pace to judge by. */
    bool has_pace = answer->device_count < 2;
    for (size_t i = 0; i < answer->device_count; i++)
        has_pace |= answer->devices[i].outcome == OUTCOME_OK;
    return waited >= (has_pace ? supervisor->stall : SLOWEST_HEALTHY) && waited >= TIMES_THE_PACE * pace;
}

static void time_out(struct supervisor *supervisor, struct task *task, int64_t now)
{
    struct error why;
    if (task->state == TASK_WAITING) {
        fail(&why, "no worker could be started: %s",
             task->start_errno ? strerror(task->start_errno) : "no time was left");
        blame(task, OUTCOME_UNKNOWN, task->start_errno ? KIND_ERROR : KIND_TIMEOUT, why.message);
        hand_over(supervisor, task);
        return;
    }
    salvage(task);
    if (task->stream.state != STREAM_DONE) {
        bool stalled = is_shown_to_hang(supervisor, task, now);
        fail(&why, "no answer within the timeout of %g s", (double)supervisor->timeout / 1000);
        blame(task, stalled ? fault_outcome(task) : OUTCOME_UNKNOWN, KIND_TIMEOUT, why.message);
        hand_over(supervisor, task);
    }
    worker_signal(&task->worker, SIGTERM);
}

static void end_stragglers(struct supervisor *supervisor)
{
    int64_t now = clock_now();
    for (size_t i = 0; i < supervisor->count; i++)
        if (supervisor->tasks[i]->state != TASK_FINISHED)
            time_out(supervisor, supervisor->tasks[i], now);
    for (size_t i = 0; i < supervisor->count; i++) {
        struct task *task = supervisor->tasks[i];
        struct error how;
        while (task->state == TASK_RUNNING && !worker_has_ended(&task->worker, &how) &&
               clock_now() < now + GRACE)
            signals_wait(NULL, 0, now + GRACE - clock_now());
        if (task->state != TASK_FINISHED)
            finish(supervisor, task);
    }
}

void supervise(struct answer *answers, size_t count, int64_t timeout, int64_t deadline)
{
    struct supervisor supervisor = {.timeout = timeout,
                                    .deadline = deadline,
                                    .stall = timeout / 4 < LONGEST_STALL ? timeout / 4 : LONGEST_STALL};
    for (size_t i = 0; i < count; i++)
        if (!answers[i].walk.failure)
            add_task(&supervisor, &answers[i], ALL_DEVICES);
    signals_hold();
    while ((supervisor.running || supervisor.waiting) && supervisor.idle_retries < IDLE_RETRIES &&
           clock_now() < deadline && !signals_interrupted()) {
        reap(&supervisor, false);
        start_waiting_tasks(&supervisor);
        wait_for_news(&supervisor, deadline);
        for (size_t i = 0; i < supervisor.count; i++)
            if (supervisor.tasks[i]->state == TASK_RUNNING)
                attend(&supervisor, supervisor.tasks[i]);
    }
    end_stragglers(&supervisor);
    reap(&supervisor, true);
    scratch_remove(supervisor.scratch, LONGEST_STALL);
    for (size_t i = 0; i < supervisor.count; i++) {
        stream_free(&supervisor.tasks[i]->stream);
        free(supervisor.tasks[i]);
    }
    free(supervisor.tasks);
    signals_release();
}
