/* Wiping secrets from a worker's memory. */
#include "base/secret.h"

#include "base/memory.h"

#include <string.h>
#include <unistd.h>

static char **marked;
static size_t marked_count;

void secret_mark(char *text)
{
    marked = grow(marked, marked_count, sizeof *marked);
    marked[marked_count++] = text;
}

static bool has_part(const char *name, size_t length, const char *part)
{
    for (size_t at = 0; at + strlen(part) <= length; at++)
        if (strncasecmp(name + at, part, strlen(part)) == 0)
            return true;
    return false;
}

bool secret_is_named(const char *name, size_t length)
{
    static const char *const parts[] = {"token", "secret", "passw", "credential", "auth", "cookie", "key"};
    for (size_t i = 0; i < COUNT(parts); i++)
        if (has_part(name, length, parts[i]))
            return true;
    return (length == 3 && has_part(name, length, "sig")) || has_part(name, length, "signature");
}

static bool names_a_secret(const char *variable)
{
    size_t length = strcspn(variable, "=");
    /* XAUTHORITY is a path, which a driver that talks to the display needs. */
    return (secret_is_named(variable, length) && !has_part(variable, length, "XAUTHORITY")) ||
           has_part(variable, length, "proxy");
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
