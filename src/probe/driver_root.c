/* Finding a vendor's library under a driver root, and deciding whether it is safe to load. */
#include "probe/driver_root.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Nobody but root and this user may be able to replace the file, or any folder on the way to it. In a sticky
 * folder, others cannot replace an entry that is not theirs. */
static bool is_guarded(const char *path, struct error *error)
{
    char *part = copy_text(path);
    bool is_safe = true;
    for (bool is_last = true; is_safe; is_last = false) {
        const char *name = *part ? part : "/";
        struct stat status;
        is_safe = stat(name, &status) == 0 && (status.st_uid == 0 || status.st_uid == geteuid()) &&
                  (!(status.st_mode & (S_IWGRP | S_IWOTH)) || (!is_last && status.st_mode & S_ISVTX));
        if (!is_safe)
            fail(error, "%s is not loaded, because another user can write to %s", path, name);
        if (!*part)
            break;
        *strrchr(part, '/') = '\0';
    }
    free(part);
    return is_safe;
}

/* The root's folders never go on the loader's path, because they may hold another system's C library. */
static enum library_result open_under(const char *root, const char *name, void **library, struct error *error)
{
#ifdef __aarch64__
#define MULTIARCH "aarch64-linux-gnu"
#else
#define MULTIARCH "x86_64-linux-gnu"
#endif
    static const char *const folders[] = {
        "usr/lib64", ("usr/lib/" MULTIARCH), "lib64", ("lib/" MULTIARCH), "usr/lib", "lib", "."};
    enum library_result result = LIBRARY_MISSING;
    for (size_t i = 0; root && !strchr(name, '/') && i < COUNT(folders) && result == LIBRARY_MISSING; i++) {
        char *place = format_text("%s/%s", root, folders[i]);
        char *folder = realpath(place, NULL);
        char *link = folder ? format_text("%s/%s", folder, name) : NULL;
        char *file = link ? realpath(link, NULL) : NULL;
        if (file)
            result = is_guarded(file, error) && is_guarded(folder, error) ? library_open(file, library, error)
                                                                          : LIBRARY_UNSAFE;
        free(file);
        free(link);
        free(folder);
        free(place);
    }
    return result;
}

enum library_result driver_open(struct emitter *emitter, const struct job *job, void **library, char **path,
                                struct error *error)
{
    /* The GPU Operator's driver container, and NixOS. */
    static const char *const usual_roots[] = {"/run/nvidia/driver", "/run/opengl-driver"};
    *library = NULL;
    emit_query(emitter, "dlopen", job->library);
    enum library_result result = open_under(job->options->driver_root, job->library, library, error);
    if (result == LIBRARY_MISSING)
        result = library_open(job->library, library, error);
    for (size_t i = 0; i < COUNT(usual_roots) && result == LIBRARY_MISSING; i++)
        result = open_under(usual_roots[i], job->library, library, error);
    *path = *library ? library_path(*library) : NULL;
    emit_path(emitter, *path);
    return result;
}

void *report_open_driver(struct emitter *emitter, const struct job *job)
{
    void *library;
    char *path;
    struct error error;
    emit_unopened(emitter, driver_open(emitter, job, &library, &path, &error), &error);
    free(path);
    return library;
}
