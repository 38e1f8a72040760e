/* Making and removing the drivers' scratch folder. */
#include "probe/scratch.h"

#include "base/files.h"
#include "probe/helper_process.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#define NAME "gpuinv-scratch-"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    remove(path);
    return 0;
}

static void remove_tree(const void *path, struct buffer *answer)
{
    (void)answer;
    nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void make_in(const void *place, struct buffer *answer)
{
    struct names leftovers;
    files_list_abandoned(AT_FDCWD, place, NAME "??????", &leftovers);
    for (size_t i = 0; i < leftovers.count; i++)
        remove_tree(leftovers.items[i], NULL);
    names_free(&leftovers);
    buffer_format(answer, "%s/" NAME "XXXXXX", (const char *)place);
    if (!mkdtemp(answer->data))
        buffer_free(answer);
}

char *scratch_make(int64_t patience)
{
    /* Places in a home folder come last, as the likeliest to be on a dead server. */
    const char *const places[] = {
        getenv("TMPDIR"),        "/tmp", "/dev/shm", getenv("XDG_RUNTIME_DIR"), getenv("XDG_CACHE_HOME"),
        getenv("POCL_CACHE_DIR")};
    for (size_t i = 0; i < COUNT(places) && patience > 0; i++) {
        struct buffer path;
        if (!places[i] || places[i][0] != '/')
            continue;
        /* However many places are dead, they cost less than twice the patience. */
        if (!helper_process_run(make_in, remove_tree, places[i], patience, &path))
            patience /= 2;
        if (path.length)
            return buffer_take(&path);
        buffer_free(&path);
    }
    return NULL;
}

/* A slow removal goes on after the run, and has nothing to take back. */
static void leave_removed(const void *nothing, struct buffer *answer)
{
    (void)nothing;
    (void)answer;
}

void scratch_remove(char *path, int64_t patience)
{
    struct buffer nothing = {0};
    if (path)
        helper_process_run(remove_tree, leave_removed, path, patience, &nothing);
    buffer_free(&nothing);
    free(path);
}
