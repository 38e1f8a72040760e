/* Reading and replacing the memory's file. Writers take turns by a lock file that only they can open. */
#include "past/memory_file.h"

#include "base/atomic_file.h"
#include "base/clock.h"
#include "past/memory.h"
#include "state/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define MEMORY_FILE "memory.json"
#define LARGEST_FILE ((size_t)4 << 20)
#define PATIENCE 2000

/* A descriptor to close, or -1 with the cause. */
static int lock(const char *folder, struct error *error)
{
    state_make_folder(folder);
    char *path = format_text("%s/.memory.lock", folder);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    bool is_locked = file >= 0 || fail(error, "cannot write in %s: %s", folder, strerror(errno));
    for (int64_t deadline = clock_now() + PATIENCE;
         is_locked && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;)
        is_locked = clock_pause(5, deadline) || fail(error, "another run holds %s", path);
    free(path);
    if (!is_locked && file >= 0)
        close(file);
    return is_locked ? file : -1;
}

/* An empty object where there is no file, or a damaged one. NULL for one that must be left as it is. */
static cJSON *load(const char *path, struct error *error)
{
    struct buffer text = {0};
    bool is_read = files_read(AT_FDCWD, path, LARGEST_FILE, &text);
    int reason = is_read ? 0 : errno;
    cJSON *memory = is_read ? json_parse(buffer_text(&text), text.length, error) : NULL;
    buffer_free(&text);
    bool is_newer = json_count(memory, MEMORY(format)) > MEMORY_FORMAT;
    if (memory && !is_newer && memory_check(memory, error))
        return memory;
    cJSON_Delete(memory);
    if (is_newer || (reason && reason != ENOENT && reason != ENOTDIR && reason != EFBIG)) {
        fail(error, "cannot read %s: %s", path, is_newer ? "a later gpuinv wrote it" : strerror(reason));
        return NULL;
    }
    if (is_read || reason == EFBIG)
        diagnose("%s is damaged (%s), so the node's memory starts afresh", path,
                 is_read ? error->message : strerror(reason));
    return cJSON_CreateObject();
}

static bool save(const char *path, const cJSON *memory, struct error *error)
{
    struct buffer text = {0};
    json_print(memory, JSON_COMPACT, &text);
    buffer_add(&text, "\n");
    bool is_saved = file_publish(path, &text, error);
    buffer_free(&text);
    return is_saved;
}

/* The timer's own --state-dir wins over the config file's, so the usual folder may have it all the same. */
static char *find_file(const struct memory_place *place)
{
    const char *folder = place->state_folder ? place->state_folder : place->configured_folder;
    char *path = folder ? format_text("%s/" MEMORY_FILE, folder) : NULL;
    if (place->state_folder || (path && (access(path, F_OK) == 0 || errno != ENOENT)))
        return path;
    free(path);
    return format_text("%s" USUAL_STATE_FOLDER "/" MEMORY_FILE, place->sysroot ? place->sysroot : "");
}

void memory_file_fold(const struct memory_place *place, cJSON *document)
{
    struct error error;
    char *path = find_file(place);
    int held = place->state_folder ? lock(place->state_folder, &error) : -1;
    if (place->state_folder && held < 0)
        diagnose("%s; the node's memory is not kept up to date", error.message);
    cJSON *memory = load(path, &error);
    if (!memory)
        diagnose("%s; this run does not know the node's past", error.message);
    else if (memory_fold(memory, document) && held >= 0 && !save(path, memory, &error))
        diagnose("%s; the node's memory is not kept up to date", error.message);
    if (held >= 0)
        close(held);
    cJSON_Delete(memory);
    free(path);
}

bool memory_file_forget(const char *state_folder, const struct names *names, struct error *error)
{
    if (names->count && access(state_folder, F_OK) != 0)
        return fail(error, "cannot open %s: %s; name the timer's folder with --state-dir", state_folder,
                    strerror(errno));
    int held = lock(state_folder, error);
    if (held < 0)
        return false;
    char *path = find_file(&(struct memory_place){.state_folder = state_folder});
    cJSON *memory = names->count ? load(path, error) : cJSON_CreateObject();
    bool is_done = memory && (names->count || memory_forget(memory, NULL, time(NULL)));
    for (size_t i = 0; is_done && i < names->count; i++)
        is_done = memory_forget(memory, names->items[i], time(NULL)) ||
                  fail(error, "%s has no card with the address, serial or UUID '%s'", path, names->items[i]);
    is_done = is_done && save(path, memory, error);
    cJSON_Delete(memory);
    free(path);
    close(held);
    return is_done;
}
