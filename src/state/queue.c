/* The queue on disk. */
#include "state/queue.h"

#include "base/atomic_file.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/document.h"
#include "state/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The 1 is the version of everything below it. */
#define LAYOUT "queue-1"
#define QUEUED ".queued"
#define TRIES ".tries"
#define REJECTED ".rejected"
#define DIGIT "[0-9]"
#define NUMBER DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT
#define ENTRY NUMBER "-[0-9a-f]*"

/* Bytes of the file "destination". Changes have a lock of their own, so that adding never waits for a slow
 * server. */
enum lock {
    LOCK_CHANGE,
    LOCK_SEND,
};

static bool set_lock(const struct queue *queue, enum lock lock, short type)
{
    return fcntl(queue->lock, F_SETLK,
                 &(struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = lock, .l_len = 1}) == 0;
}

static bool wait_for_lock(const struct queue *queue, enum lock lock, struct error *error)
{
    while (!set_lock(queue, lock, F_WRLCK)) {
        if (errno != EAGAIN && errno != EACCES)
            return fail(error, "cannot lock %s: %s", queue->folder, strerror(errno));
        if (!clock_pause(20, queue->deadline))
            return fail(error, "another run is still busy with the queue");
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The paths of the files that match, oldest first. */
static bool list(const struct queue *queue, const char *pattern, struct names *paths)
{
    *paths = (struct names){0};
    DIR *folder = opendir(queue->folder);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fnmatch(pattern, entry->d_name, 0) != 0)
            continue;
        names_add(paths, format_text("%s/%s", queue->folder, entry->d_name));
    }
    closedir(folder);
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, compare_paths);
    return true;
}

static size_t count_matches(const struct queue *queue, const char *pattern)
{
    struct names paths;
    list(queue, pattern, &paths);
    size_t count = paths.count;
    names_free(&paths);
    return count;
}

static bool make_private(const char *path)
{
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool queue_list_folders(const char *state_folder, struct names *folders)
{
    char *parent = format_text("%s/" LAYOUT, state_folder);
    struct names ids;
    bool is_listed = files_list(AT_FDCWD, parent, &ids);
    int reason = errno;
    *folders = (struct names){0};
    for (size_t i = 0; i < ids.count; i++)
        if (!ids.items[i][strspn(ids.items[i], "0123456789abcdef")])
            names_add(folders, format_text("%s/%s", parent, ids.items[i]));
    names_free(&ids);
    free(parent);
    errno = reason;
    return is_listed;
}

/* After a URL is corrected, nothing else would ever mention what was queued for the old one. */
static void tell_of_other_queues(const char *state_folder)
{
    struct names folders;
    size_t count = 0;
    queue_list_folders(state_folder, &folders);
    for (size_t i = 0; i < folders.count; i++)
        count += queue_length(&(struct queue){.folder = folders.items[i]});
    if (count)
        diagnose("this destination is new, and gets none of the documents that wait for others in %s/" LAYOUT
                 ": %zu",
                 state_folder, count);
    names_free(&folders);
}

char *queue_folder_of(const char *state_folder, const char *identity)
{
    char *hash = hash_hex(identity, strlen(identity));
    char *folder = format_text("%s/" LAYOUT "/%.16s", state_folder, hash);
    free(hash);
    return folder;
}

static bool open_lock(struct queue *queue, const char *folder, int flags, int64_t deadline,
                      struct error *error)
{
    char *lock = format_text("%s/destination", folder);
    *queue =
        (struct queue){copy_text(folder), open(lock, flags | O_CLOEXEC | O_NOFOLLOW, 0600), deadline, NULL};
    if (queue->lock < 0)
        fail(error, "cannot open %s: %s", lock, strerror(errno));
    free(lock);
    return queue->lock >= 0;
}

bool queue_open_folder(struct queue *queue, const char *folder, int64_t deadline, struct error *error)
{
    return open_lock(queue, folder, O_RDWR | O_CREAT, deadline, error);
}

bool queue_view_folder(struct queue *queue, const char *folder, struct error *error)
{
    /* A run may have been killed before it made the file. */
    return open_lock(queue, folder, O_RDONLY, 0, error) || access(folder, R_OK | X_OK) == 0;
}

bool queue_open(struct queue *queue, const char *state_folder, const char *identity, const char *label,
                int64_t deadline, struct error *error)
{
    char *parent = format_text("%s/" LAYOUT, state_folder);
    char *folder = queue_folder_of(state_folder, identity);
    state_make_folder(state_folder);
    if (access(folder, F_OK) != 0)
        tell_of_other_queues(state_folder);
    bool is_open = (make_private(parent) && make_private(folder)) ||
                   fail(error, "cannot keep a queue in %s: %s", state_folder, strerror(errno));
    if (is_open)
        is_open = queue_open_folder(queue, folder, deadline, error);
    else
        *queue = (struct queue){copy_text(folder), -1, deadline, NULL};
    struct stat status;
    if (is_open && fstat(queue->lock, &status) == 0 && status.st_size == 0)
        dprintf(queue->lock, "%s\n", label);
    free(folder);
    free(parent);
    return is_open;
}

char *queue_label(const struct queue *queue)
{
    /* Closing another descriptor of this file would drop the locks. */
    char text[1024];
    ssize_t length = pread(queue->lock, text, sizeof text, 0);
    return text_clean(text, length < 0 ? 0 : (size_t)length);
}

void queue_close(struct queue *queue)
{
    if (queue->lock >= 0)
        close(queue->lock);
    free(queue->folder);
}

size_t queue_length(const struct queue *queue)
{
    return count_matches(queue, ENTRY QUEUED);
}

bool queue_has_rejected(const struct queue *queue, const char *key)
{
    char *pattern = format_text(NUMBER "-%s" REJECTED, key);
    bool is_there = count_matches(queue, pattern) > 0;
    free(pattern);
    return is_there;
}

static const char *name_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

static uint64_t next_number(const struct queue *queue)
{
    struct names paths;
    list(queue, ENTRY, &paths);
    uint64_t last = paths.count ? strtoull(name_of(paths.items[paths.count - 1]), NULL, 10) : 0;
    names_free(&paths);
    return last + 1;
}

static char *key_of(const char *path)
{
    const char *key = strchr(name_of(path), '-') + 1;
    return format_text("%.*s", (int)strspn(key, "0123456789abcdef-"), key);
}

/* Of equal documents in a row, the first dates the change and the newest shows that it still holds. */
static void remove_superseded(const struct queue *queue, const struct names *paths, const cJSON *document)
{
    if (paths->count < 2)
        return;
    struct error unused;
    struct queue_entry first;
    struct queue_entry middle;
    queue_read(queue, paths->items[paths->count - 2], &first, &unused);
    queue_read(queue, paths->items[paths->count - 1], &middle, &unused);
    if (document_has_same_digest(first.document, document) &&
        document_has_same_digest(middle.document, document))
        queue_remove(queue, &middle, &unused);
    queue_entry_free(&first);
    queue_entry_free(&middle);
}

static void keep_within_limit(const struct queue *queue, const char *pattern, const char *what)
{
    struct names paths;
    list(queue, pattern, &paths);
    int64_t bytes = 0;
    size_t dropped = 0;
    for (size_t i = paths.count; i--;) {
        struct stat status;
        bytes += stat(paths.items[i], &status) == 0 ? status.st_size : 0;
        dropped += bytes > (int64_t)QUEUE_MEBIBYTES << 20 && unlink(paths.items[i]) == 0;
    }
    names_free(&paths);
    if (dropped)
        diagnose("the %s in %s is full at %d MiB; dropped the oldest %zu", what, queue->folder,
                 QUEUE_MEBIBYTES, dropped);
}

bool queue_add(const struct queue *queue, const cJSON *document, const char *key, struct error *error)
{
    struct names before;
    list(queue, ENTRY QUEUED, &before);
    char *path = format_text("%s/%010" PRIu64 "-%s" QUEUED, queue->folder, next_number(queue), key);
    bool added = state_write(path, document, error);
    if (added) {
        remove_superseded(queue, &before, document);
        keep_within_limit(queue, ENTRY QUEUED, "queue");
    }
    free(path);
    names_free(&before);
    return added;
}

bool queue_lock(const struct queue *queue, struct error *error)
{
    return wait_for_lock(queue, LOCK_CHANGE, error);
}

void queue_unlock(const struct queue *queue)
{
    set_lock(queue, LOCK_CHANGE, F_UNLCK);
}

void queue_sweep(const struct queue *queue)
{
    /* With both locks held nobody is writing. */
    if (!set_lock(queue, LOCK_SEND, F_WRLCK))
        return;
    struct names halves;
    list(queue, FILE_TEMPORARY "*", &halves);
    for (size_t i = 0; i < halves.count; i++)
        unlink(halves.items[i]);
    names_free(&halves);
    struct names notes;
    list(queue, "[0-9a-f]*" TRIES, &notes);
    for (size_t i = 0; i < notes.count; i++) {
        const char *name = name_of(notes.items[i]);
        char *pattern = format_text(NUMBER "-%.*s.*", (int)strspn(name, "0123456789abcdef-"), name);
        if (!count_matches(queue, pattern))
            unlink(notes.items[i]);
        free(pattern);
    }
    names_free(&notes);
    set_lock(queue, LOCK_SEND, F_UNLCK);
}

bool queue_claim(const struct queue *queue, struct error *error)
{
    return wait_for_lock(queue, LOCK_SEND, error);
}

struct tries_keys {
    char may_have_arrived, refusals, error;
};
#define TRY(path) KEY_PATH(tries_keys, path)

static struct tries recall_tries(const struct queue *queue, const char *key)
{
    char *name = format_text("%s" TRIES, key);
    cJSON *note = state_recall(queue->folder, name);
    const char *error = json_text(note, TRY(error));
    struct tries tries = {json_is_true(note, TRY(may_have_arrived)), json_count(note, TRY(refusals)),
                          error ? copy_text(error) : NULL};
    cJSON_Delete(note);
    free(name);
    return tries;
}

void queue_note_tries(const struct queue *queue, const char *key, const struct tries *tries)
{
    cJSON *note = tries ? cJSON_CreateObject() : NULL;
    if (note) {
        json_set(note, TRY(may_have_arrived), cJSON_CreateBool(tries->may_have_arrived));
        json_set(note, TRY(refusals), json_unsigned(tries->refusals));
        json_set(note, TRY(error), json_string(tries->error));
    }
    char *name = format_text("%s" TRIES, key);
    state_keep(queue->folder, name, note);
    free(name);
}

void queue_read(const struct queue *queue, const char *path, struct queue_entry *entry, struct error *error)
{
    *entry = (struct queue_entry){.path = copy_text(path),
                                  .key = key_of(path),
                                  .document = state_read(path, error),
                                  .is_set_aside = fnmatch("*" REJECTED, path, 0) == 0};
    entry->tries = recall_tries(queue, entry->key);
    if (entry->document && !shape_check(document_shape(), entry->document, error)) {
        cJSON_Delete(entry->document);
        entry->document = NULL;
    }
}

bool queue_list(const struct queue *queue, bool set_aside, struct names *paths, struct error *error)
{
    return list(queue, set_aside ? ENTRY REJECTED : ENTRY QUEUED, paths) ||
           fail(error, "cannot read %s: %s", queue->folder, strerror(errno));
}

void queue_entry_free(struct queue_entry *entry)
{
    free(entry->path);
    free(entry->key);
    free(entry->tries.error);
    cJSON_Delete(entry->document);
}

bool queue_remove(const struct queue *queue, const struct queue_entry *entry, struct error *error)
{
    if (unlink(entry->path) != 0 && errno != ENOENT)
        return fail(error, "cannot remove %s: %s", entry->path, strerror(errno));
    queue_note_tries(queue, entry->key, NULL);
    return true;
}

/* The entry keeps its number, and so its place. */
static bool rename_entry(struct queue_entry *entry, bool set_aside, struct error *error)
{
    char *path = format_text("%.*s-%s%s", (int)(strchr(name_of(entry->path), '-') - entry->path), entry->path,
                             entry->key, set_aside ? REJECTED : QUEUED);
    bool is_moved = rename(entry->path, path) == 0 || errno == ENOENT ||
                    fail(error, "cannot rename %s: %s", entry->path, strerror(errno));
    free(entry->path);
    entry->path = path;
    entry->is_set_aside = set_aside;
    return is_moved;
}

bool queue_set_aside(const struct queue *queue, struct queue_entry *entry, struct error *error)
{
    struct names before;
    list(queue, ENTRY REJECTED, &before);
    bool is_moved = rename_entry(entry, true, error);
    if (is_moved && entry->document)
        remove_superseded(queue, &before, entry->document);
    names_free(&before);
    keep_within_limit(queue, ENTRY REJECTED, "list of rejected documents");
    return is_moved;
}

bool queue_put_back(const struct queue *queue, struct queue_entry *entry, struct error *error)
{
    /* One that waits keeps its count, or the documents behind it would wait longer. */
    if (entry->is_set_aside) {
        entry->tries.refusals = 0;
        queue_note_tries(queue, entry->key, &entry->tries);
    }
    return rename_entry(entry, false, error);
}
