/* dlopen and dlsym. */
#include "base/library.h"

#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum library_result library_open(const char *name, void **library, struct error *error)
{
    *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (*library)
        return LIBRARY_OPEN;
    const char *reason = dlerror();
    fail(error, "%s", reason ? reason : "it does not load");
    /* glibc starts the reason with the name of the file that it could not find. */
    bool missing = text_starts(reason, name) && text_contains(reason, strerror(ENOENT));
    return missing ? LIBRARY_MISSING : LIBRARY_BROKEN;
}

library_function library_find(void *library, const char *symbol)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    union {
        void *object;
        library_function function;
    } found = {.object = dlsym(library, symbol)};
    return found.function;
}

char *library_path(void *library)
{
    struct link_map *map;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? realpath(map->l_name, NULL) : NULL;
}
