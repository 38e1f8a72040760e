/* Writing a document under a name that is made from it. */
#include "deliver/named_file.h"

#include "base/atomic_file.h"
#include "base/clock.h"
#include "base/gzip.h"
#include "base/hash.h"
#include "base/random.h"
#include "base/text.h"
#include "deliver/http/url.h"
#include "document/placeholders.h"
#include "state/queue_notes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two values, a time and an ending fit in the 255 bytes of a file's name. */
#define VALUE_LIMIT 100
#define HASH_DIGITS 16
/* Milliseconds, for other runs. One that takes longer hangs on the share. */
#define PATIENCE (20 * INT64_C(1000))
#define OPEN_FOLDER (O_PATH | O_DIRECTORY | O_CLOEXEC)

bool named_file_is_dated(const char *pattern)
{
    return text_contains(pattern, PLACEHOLDER_TIME);
}

/* As in a URL, so that no slash is left. A leading dot would hide the file from gpuinv fleet. */
static char *escape_name(const char *text)
{
    char *escaped = url_escape(text);
    char *name = *escaped == '.' ? format_text("%%2E%s", escaped + 1) : copy_text(escaped);
    free(escaped);
    if (strlen(name) > VALUE_LIMIT) {
        /* An escaped value has no plus sign, so this is no other node's name. */
        char *hash = hash_hex(text, strlen(text));
        name[VALUE_LIMIT - HASH_DIGITS - 1] = '+';
        memcpy(name + VALUE_LIMIT - HASH_DIGITS, hash, HASH_DIGITS);
        name[VALUE_LIMIT] = '\0';
        free(hash);
    }
    return name;
}

/* The folders before the first placeholder must be there: one that is not may be a share that is not mounted.
 */
static int open_fixed_folder(const char *path, size_t length, struct error *error)
{
    char *name = length ? format_text("%.*s", (int)length, path) : copy_text(".");
    int folder = open(name, OPEN_FOLDER);
    if (folder < 0)
        fail(error, "cannot write in %s: %s%s", name, strerror(errno),
             errno == ENOENT ? "; gpuinv makes only the folders from the first placeholder on" : "");
    free(name);
    return folder;
}

/* Every node can write to a share, so a link there must not lead this node's root to a file of its own. The
 * name is the end of the path. Closes the parent. */
static int enter_folder(int parent, const char *path, const char *name, struct error *error)
{
    int folder = openat(parent, name, OPEN_FOLDER | O_NOFOLLOW);
    if (folder < 0 && errno == ENOENT && (mkdirat(parent, name, 0777) == 0 || errno == EEXIST))
        folder = openat(parent, name, OPEN_FOLDER | O_NOFOLLOW);
    if (folder < 0)
        fail(error, "cannot make the folder %s: %s", path,
             errno == ENOTDIR ? "a file or a symbolic link has that name" : strerror(errno));
    close(parent);
    return folder;
}

static bool write_below(char *path, size_t fixed_length, const struct buffer *text, struct error *error)
{
    int folder = open_fixed_folder(path, fixed_length, error);
    char *name = path + fixed_length;
    for (char *slash; folder >= 0 && (slash = strchr(name, '/')); name = slash + strspn(slash, "/")) {
        *slash = '\0';
        folder = enter_folder(folder, path, name, error);
        *slash = '/';
    }
    if (folder < 0)
        return false;
    int reason = *name ? file_replace_in(folder, name, text) : EISDIR;
    close(folder);
    return !reason || fail(error, "cannot write %s: %s", path, strerror(reason));
}

static bool write_file(const struct named_file *file, const cJSON *document, struct error *error)
{
    const char *pattern = file->pattern;
    char *path = placeholders_fill(pattern, document, FILL_ALL, escape_name, error);
    struct buffer text = {0};
    file->format->render(document, file->layout, &text);
    if (gzip_is_named(pattern))
        gzip_in_place(&text);
    const char *slash = memrchr(pattern, '/', (size_t)(placeholder_find(pattern) - pattern));
    bool written = path && write_below(path, slash ? (size_t)(slash + 1 - pattern) : 0, &text, error);
    buffer_free(&text);
    free(path);
    return written;
}

/* What names all of a node's files, from any working folder. */
static char *identify(const char *pattern, const cJSON *document, struct error *error)
{
    char *name = placeholders_fill(pattern, document, FILL_NODE, escape_name, error);
    char *here = name && *name != '/' ? getcwd(NULL, 0) : NULL;
    if (!here)
        return name;
    char *identity = format_text("%s/%s", here, name);
    free(here);
    free(name);
    return identity;
}

/* Whether the deepest folder that all of the node's files are in is still there. */
static bool has_folder(const char *identity)
{
    const char *slash = memrchr(identity, '/', (size_t)(strstr(identity, PLACEHOLDER_TIME) - identity));
    char *folder = format_text("%.*s.", slash ? (int)(slash + 1 - identity) : 0, identity);
    bool is_there = access(folder, F_OK) == 0;
    free(folder);
    return is_there;
}

/* The document goes to the disk before anything touches the share, which may hang. */
static bool admit(const struct queue *queue, const cJSON *document, const char *key,
                  const struct post_options *options, bool *is_current, struct error *error)
{
    bool is_latest;
    if (!queue_begin_run(queue, document, &is_latest, error))
        return false;
    *is_current = is_latest && options->if_changed && queue_is_current(queue, document, options->heartbeat);
    bool is_done = !is_latest || *is_current || queue_add(queue, document, key, error);
    queue_unlock(queue);
    return is_done;
}

/* Only the run's own document is known to be the present state. */
static bool write_entry(const struct named_file *file, const struct queue *queue, const char *path,
                        const char *own_key, struct error *error)
{
    struct queue_entry entry;
    queue_read(queue, path, &entry, error);
    queue_note_delivered(queue, NULL);
    bool is_written = entry.document && write_file(file, entry.document, error);
    if (is_written && text_equal(entry.key, own_key))
        queue_note_delivered(queue, entry.document);
    bool is_done = is_written ? queue_remove(queue, &entry, error) : access(path, F_OK) != 0;
    if (!is_done)
        queue_note_tries(queue, entry.key, &(struct tries){.error = error->message});
    if (!is_done && !entry.document) {
        fail(error, "%s is damaged, and is set aside", path);
        queue_set_aside(queue, &entry, error);
    }
    queue_entry_free(&entry);
    return is_done;
}

/* Each file has its own time, so one that fails holds back no other. */
static bool write_waiting(const struct named_file *file, const struct queue *queue, const char *own_key,
                          struct error *error)
{
    struct names paths = {0};
    struct error later;
    bool is_done =
        !queue_length(queue) || (queue_claim(queue, error) && queue_list(queue, false, &paths, error));
    for (size_t i = 0; i < paths.count; i++)
        is_done &= write_entry(file, queue, paths.items[i], own_key, is_done ? error : &later);
    names_free(&paths);
    return is_done || fail(error, "%s; gpuinv queue lists what waits for the next run", error->message);
}

bool named_file_write(const struct named_file *file, const cJSON *document,
                      const struct post_options *options, int64_t timeout, struct error *error)
{
    if (!options->state_folder || !named_file_is_dated(file->pattern))
        return write_file(file, document, error);
    char *identity = identify(file->pattern, document, error);
    if (!identity)
        return false;
    struct queue queue;
    char *key = random_uuid();
    bool is_current = false;
    bool is_open = queue_open(&queue, options->state_folder, identity, identity,
                              clock_now() + (timeout < PATIENCE ? timeout : PATIENCE), error);
    queue.form = file->format->name;
    bool is_admitted = is_open && admit(&queue, document, key, options, &is_current, error);
    bool is_done;
    if (!is_admitted) {
        diagnose("the document cannot be queued, so it is written now or never: %s", error->message);
        queue_note_delivered(&queue, NULL);
        is_done = write_file(file, document, error);
    } else if (is_current) {
        bool has_gone = !has_folder(identity);
        if (has_gone)
            queue_note_delivered(&queue, NULL);
        is_done = !has_gone || (admit(&queue, document, key, options, &is_current, error) &&
                                write_waiting(file, &queue, key, error));
    } else {
        is_done = write_waiting(file, &queue, key, error);
    }
    queue_close(&queue);
    free(key);
    free(identity);
    return is_done;
}
