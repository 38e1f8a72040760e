/* Exit statuses. */
#ifndef GPUINV_BASE_STATUS_H
#define GPUINV_BASE_STATUS_H

enum status {
    STATUS_OK = 0,         /* done, also when a driver failed */
    STATUS_NO = 1,         /* done, and the answer is no */
    STATUS_USAGE = 2,      /* bad usage, config or input */
    STATUS_OUTPUT = 3,     /* the result could not be written or delivered */
    STATUS_UNVERIFIED = 4, /* done, and gpuinv could not see enough to answer */
};

/* The higher one, but any failure outranks STATUS_UNVERIFIED. */
static inline enum status status_worst(enum status a, enum status b)
{
    if (a == STATUS_UNVERIFIED || b == STATUS_UNVERIFIED) {
        enum status other = a == STATUS_UNVERIFIED ? b : a;
        return other == STATUS_OK ? STATUS_UNVERIFIED : other;
    }
    return a > b ? a : b;
}

#endif
