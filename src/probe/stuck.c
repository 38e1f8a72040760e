/* Searching /proc for workers that cannot die. */
#include "probe/stuck.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "probe/helper_process.h"
#include "probe/worker_main.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Well over the default timeout. Without persistence mode, a healthy worker takes seconds to die. */
    YOUNGEST_SECONDS = 90,
    PATIENCE_MILLISECONDS = 2000,
    NAME_LENGTH = 15,
    EXITING_FLAG = 4,
};

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
    STATE = 3,
    FLAGS = 9,
    THREADS = 20,
    START_TICKS = 22,
    PENDING_SIGNALS = 31
};

static const char *field_of(const char *status, int number)
{
    const char *at = strrchr(status, ')');
    for (int field = STATE; at && field <= number; field++)
        at = strchr(at + 1, ' ');
    return at ? at + 1 : "";
}

static uint64_t number_of(const char *status, int field)
{
    return strtoull(field_of(status, field), NULL, 10);
}

static bool cannot_die(int process, uint64_t uptime)
{
    char *status = files_read_text(process, "stat");
    struct stat owner;
    /* Anyone can give a process any name. A zombie without threads merely waits for its parent. */
    bool is_stuck =
        status && fstat(process, &owner) == 0 && (owner.st_uid == 0 || owner.st_uid == geteuid()) &&
        (number_of(status, FLAGS) & EXITING_FLAG ||
         number_of(status, PENDING_SIGNALS) & 1U << (SIGKILL - 1)) &&
        (*field_of(status, STATE) != 'Z' || number_of(status, THREADS) > 1) &&
        number_of(status, START_TICKS) / (uint64_t)sysconf(_SC_CLK_TCK) + YOUNGEST_SECONDS <= uptime;
    free(status);
    return is_stuck;
}

/* Answers with a line "NAME=PID" for each. Only comm is read of other processes, because it never blocks. */
static void list_stuck(const void *root, struct buffer *answer)
{
    char *path = format_text("%s/proc", root ? (const char *)root : "");
    DIR *proc = opendir(path);
    free(path);
    if (!proc)
        return;
    char *uptime = files_read_text(dirfd(proc), "uptime");
    for (const struct dirent *entry; uptime && (entry = readdir(proc));) {
        uint64_t pid;
        if (!text_to_unsigned(entry->d_name, 10, &pid))
            continue;
        char *file = format_text("%s/comm", entry->d_name);
        char *name = files_read_text(dirfd(proc), file);
        int process =
            text_starts(name, WORKER_NAME_PREFIX) ? files_open_folder(dirfd(proc), entry->d_name) : -1;
        if (process >= 0 && cannot_die(process, strtoull(uptime, NULL, 10)))
            buffer_format(answer, "%s=%s\n", name, entry->d_name);
        if (process >= 0)
            close(process);
        free(name);
        free(file);
    }
    free(uptime);
    closedir(proc);
}

void stuck_refuse_jobs(struct answer *answers, size_t count, const struct collect_options *options)
{
    struct buffer stuck;
    int64_t patience =
        options->timeout / 4 < PATIENCE_MILLISECONDS ? options->timeout / 4 : PATIENCE_MILLISECONDS;
    helper_process_run(list_stuck, NULL, options->sysroot, patience, &stuck);
    for (struct answer *answer = answers; stuck.length && answer < answers + count; answer++) {
        char *name = format_text(WORKER_NAME_PREFIX "%.*s", NAME_LENGTH - (int)strlen(WORKER_NAME_PREFIX),
                                 worker_driver(&answer->job));
        char *pid = files_find_value(stuck.data, name, '=');
        if (pid) {
            cJSON *error = cJSON_CreateObject();
            json_set(error, ERROR(kind), json_string(KIND_HUNG));
            json_set(
                error, ERROR(message),
                json_take_string(format_text("process %s (%s) was killed, but does not end", pid, name)));
            record_fail(&answer->walk, OUTCOME_UNKNOWN, error);
        }
        free(pid);
        free(name);
    }
    buffer_free(&stuck);
}
