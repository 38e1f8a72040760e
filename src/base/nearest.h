/* "Did you mean": offer each name that there is, and then read the nearest. Start with the wanted text. */
#ifndef GPUINV_BASE_NEAREST_H
#define GPUINV_BASE_NEAREST_H

#include <stddef.h>

struct nearest {
    const char *wanted;
    const char *name; /* NULL while none is near enough */
    size_t distance;
};

/* The first of equally near names stays. The name must outlast the search. */
void nearest_offer(struct nearest *nearest, const char *name);
/* How far a name is from what was wanted; SIZE_MAX if it is not likely to be meant. */
size_t nearest_distance(const char *wanted, const char *name);

#endif
