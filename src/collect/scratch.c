/* Making and removing the drivers' scratch folder. */
#include "collect/scratch.h"

#include "base/memory.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

char *scratch_make(void)
{
    /* Places in a home folder come last: on a dead NFS server they would hang the main process. */
    const char *const places[] = {
        getenv("TMPDIR"),        "/tmp", "/dev/shm", getenv("XDG_RUNTIME_DIR"), getenv("XDG_CACHE_HOME"),
        getenv("POCL_CACHE_DIR")};
    for (size_t i = 0; i < COUNT(places); i++) {
        if (!places[i] || places[i][0] != '/')
            continue;
        char *path = format_text("%s/gpuinv-XXXXXX", places[i]);
        if (mkdtemp(path))
            return path;
        free(path);
    }
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    remove(path);
    return 0;
}

void scratch_remove(char *path)
{
    if (path)
        nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    free(path);
}
