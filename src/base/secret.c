/* Wiping secrets from a worker's memory. */
#include "base/secret.h"

#include "base/memory.h"

#include <stdint.h>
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

/* String functions leave up to 64 bytes of text in each vector register, which the dynamic loader saves on
 * the stack whenever it binds a symbol. */
static void clear_vector_registers(void)
{
#ifdef __x86_64__
    enum {
        SSE_AVX_AVX512 = 0xE6
    };
    /* An empty header puts each of these states back to zero; the control word is the one at start-up. */
    static const _Alignas(64) uint32_t initial[1024] = {[6] = 0x1F80};
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("xrstor %0"
                         :
                         : "m"(initial), "a"(SSE_AVX_AVX512), "d"(0)
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                           "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
#endif
}

__attribute__((noinline)) void secret_clear_traces(void)
{
    char dead_frames[32768];
    clear_vector_registers();
    explicit_bzero(dead_frames, sizeof dead_frames);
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
    secret_clear_traces();
}
