/* Judging how near two names are. */
#include "base/nearest.h"

#include "base/text.h"

size_t nearest_distance(const char *wanted, const char *name)
{
    size_t distance = text_distance(name, wanted);
    if (distance && strlen(wanted) > 1 && text_starts(name, wanted))
        return 1;
    return distance <= 1 + strnlen(wanted, 64) / 3 ? distance : SIZE_MAX;
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance = name ? nearest_distance(nearest->wanted, name) : SIZE_MAX;
    if (distance < (nearest->name ? nearest->distance : SIZE_MAX))
        *nearest = (struct nearest){nearest->wanted, name, distance};
}
