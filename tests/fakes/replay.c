/* Reading a replay file, and misbehaving as it says. */
#include "replay.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *lines = "";
static size_t length;

static _Noreturn void hang(void)
{
    for (;;)
        pause();
}

static void crash(void)
{
    raise(SIGSEGV);
}

static bool is(const char *action, const char *name)
{
    return strncmp(action, name, strlen(name)) == 0 && action[strlen(name)] == '\t';
}

static void act(const char *action)
{
    if (is(action, "crash"))
        crash();
    if (is(action, "crash-at-exit"))
        atexit(crash);
    if (is(action, "exit"))
        exit(0);
    if (is(action, "hang-hard"))
        signal(SIGTERM, SIG_IGN);
    if (is(action, "hang") || is(action, "hang-hard"))
        hang();
    if (is(action, "slow"))
        usleep(700 * 1000);
    if (is(action, "print")) {
        for (int i = 0; i < 5000; i++)
            dprintf(i % 2 ? STDOUT_FILENO : STDERR_FILENO, "{\"banner\": \"from the driver\"\n");
    }
    if (is(action, "garble")) {
        for (int descriptor = 3; descriptor < 8; descriptor++)
            dprintf(descriptor, "not a record\n");
    }
    if (is(action, "spawn") && fork() == 0) {
        setsid();
        sleep(20);
        _exit(0);
    }
}

static const char *find(const char *key)
{
    size_t low = 0;
    size_t high = length;
    while (low < high) {
        size_t start = (low + high) / 2;
        while (start > low && lines[start - 1] != '\n')
            start--;
        int order = strncmp(lines + start, key, strlen(key));
        if (order == 0)
            return lines + start + strlen(key);
        if (order > 0)
            high = start;
        else
            low = (size_t)((const char *)memchr(lines + start, '\n', length - start) + 1 - lines);
    }
    return NULL;
}

struct reply replay(const char *call, long device, long argument, int otherwise)
{
    char key[128];
    snprintf(key, sizeof key, "%s %ld %ld\t", call, device, argument);
    const char *line = find(key);
    if (!line)
        return (struct reply){.code = otherwise, .hex = ""};
    char *action;
    struct reply reply = {.found = true, .code = (int)strtol(line, &action, 10)};
    act(++action);
    reply.hex = strchr(action, '\t') + 1;
    reply.size = reply.hex_bytes = strcspn(reply.hex, "\n") / 2;
    if (is(action, "claim-huge"))
        reply.size = (size_t)1 << 46;
    return reply;
}

int replay_copy(struct reply reply, void *out, size_t room)
{
    for (size_t i = 0; reply.code == 0 && i < reply.hex_bytes && i < room; i++)
        ((unsigned char *)out)[i] =
            (unsigned char)strtoul((char[]){reply.hex[2 * i], reply.hex[2 * i + 1], '\0'}, NULL, 16);
    return reply.code;
}

/* Each load also adds a line to LIBRARY.loads. */
__attribute__((constructor)) static void load(void)
{
    Dl_info self;
    char path[4096];
    struct stat status;
    dladdr((const void *)&length, &self);
    snprintf(path, sizeof path, "%s.loads", self.dli_fname);
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    dprintf(file, "%d\n", getpid());
    close(file);
    snprintf(path, sizeof path, "%s.replay", self.dli_fname);
    file = open(path, O_RDONLY);
    if (fstat(file, &status) != 0)
        abort();
    length = (size_t)status.st_size;
    if (length)
        lines = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    replay("load", 0, 0, 0);
}
