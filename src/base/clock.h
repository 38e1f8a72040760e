/* Deadlines and time stamps. */
#ifndef GPUINV_BASE_CLOCK_H
#define GPUINV_BASE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define SECONDS_PER_HOUR 3600
#define SECONDS_PER_DAY 86400
/* The start of 2015. A clock that has lost its battery restarts well before it. */
#define CLOCK_EARLIEST 1420070400

/* Milliseconds on a clock that never steps. */
int64_t clock_now(void);
/* Microseconds since 1970, on the clock that people set. */
int64_t clock_wall(void);
/* RFC 3339 in UTC, to the second. The caller frees it. */
char *clock_format(time_t moment);
/* Reads what clock_format writes. False for anything else. */
bool clock_parse(const char *text, time_t *moment);

/* The same for any form that RFC 3339 allows. */
bool clock_parse_any(const char *text, time_t *moment);
/* Sleeps. False, at once, if that would reach the deadline. */
bool clock_pause(int64_t milliseconds, int64_t deadline);
/* A length of time for people, such as "84 hours". The caller frees it. */
char *clock_describe(int64_t seconds);

#endif
