/* Wiping secrets from a worker's memory. */
#include "base/secret.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static char **marked;
static size_t marked_count;

void secret_mark(char *text)
{
    marked = grow(marked, marked_count, sizeof *marked);
    marked[marked_count++] = text;
}

static bool names_a_secret(const char *variable)
{
    static const char *const parts[] = {"proxy",      "token",   "secret",    "passw",
                                        "credential", "api_key", "access_key"};
    const char *name_end = strchrnul(variable, '=');
    for (size_t i = 0; i < COUNT(parts); i++)
        for (const char *at = variable; at < name_end; at++)
            if (strncasecmp(at, parts[i], strlen(parts[i])) == 0)
                return true;
    return false;
}

void secret_wipe(void)
{
    for (size_t i = 0; i < marked_count; i++)
        explicit_bzero(marked[i], strlen(marked[i]));
    /* unsetenv would leave the bytes, where /proc/self/environ still shows them. */
    char **kept = environ;
    for (char **variable = environ; variable && *variable; variable++) {
        if (names_a_secret(*variable))
            explicit_bzero(*variable, strlen(*variable));
        else
            *kept++ = *variable;
    }
    if (kept)
        *kept = NULL;
}
