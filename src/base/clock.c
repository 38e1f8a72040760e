/* The monotonic clock, and time stamps as text. */
#include "base/clock.h"

#include "base/memory.h"

#define STAMP "%Y-%m-%dT%H:%M:%SZ"

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

char *clock_format(time_t moment)
{
    struct tm parts = {0};
    char text[64] = "";
    gmtime_r(&moment, &parts);
    strftime(text, sizeof text, STAMP, &parts);
    return copy_text(text);
}

bool clock_parse(const char *text, time_t *moment)
{
    struct tm parts = {0};
    const char *end = text ? strptime(text, STAMP, &parts) : NULL;
    if (!end || *end)
        return false;
    *moment = timegm(&parts);
    return true;
}
