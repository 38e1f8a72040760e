/* Exit statuses. The highest that applies wins. */
#ifndef GPUINV_BASE_STATUS_H
#define GPUINV_BASE_STATUS_H

enum status {
    STATUS_OK = 0,     /* done, also when a driver failed */
    STATUS_NO = 1,     /* done, and the answer is no */
    STATUS_USAGE = 2,  /* bad usage, config or input */
    STATUS_OUTPUT = 3, /* the result could not be written or delivered */
};

static inline enum status status_worst(enum status a, enum status b)
{
    return a > b ? a : b;
}

#endif
