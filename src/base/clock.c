/* The monotonic clock, and time stamps as text. */
#include "base/clock.h"

#include "base/memory.h"
#include "base/text.h"
#include <errno.h>
#include <string.h>

#define STAMP "%Y-%m-%dT%H:%M:%SZ"

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_wall(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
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

bool clock_parse_any(const char *text, time_t *moment)
{
    struct tm parts = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    rest = rest && *rest && strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &parts) : NULL;
    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    rest = rest ? strptime(text_equal(rest, "z") ? "Z" : rest, "%z", &parts) : NULL;
    if (!rest || *rest)
        return false;
    long offset = parts.tm_gmtoff;
    int day = parts.tm_mday;
    int seconds = parts.tm_sec;
    /* timegm would take 30 February for a day of March, and a leap second for the next day's first. */
    parts.tm_sec = 0;
    *moment = timegm(&parts) + seconds - offset;
    return parts.tm_mday == day;
}

bool clock_pause(int64_t milliseconds, int64_t deadline)
{
    if (clock_now() + milliseconds >= deadline)
        return false;
    struct timespec left = {.tv_sec = (time_t)(milliseconds / 1000),
                            .tv_nsec = (long)(milliseconds % 1000) * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
    return true;
}

char *clock_describe(int64_t seconds)
{
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{86400, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}};
    size_t unit = 0;
    /* A larger unit must fit exactly, or so often that the rest does not matter. */
    while (unit + 1 < COUNT(units) && seconds < 10 * units[unit].seconds &&
           (seconds < 3 * units[unit].seconds || seconds % units[unit].seconds))
        unit++;
    long long count = seconds / units[unit].seconds;
    return format_text("%lld %s%s", count, units[unit].name, count == 1 ? "" : "s");
}
