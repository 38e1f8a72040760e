/* Searching the list of sources. */
#include "probe/source.h"

#include "base/text.h"

#include <pthread.h>

const struct source *source_find(const char *name)
{
    const struct source *const *source = sources;
    while (*source && !text_equal((*source)->name, name))
        source++;
    return *source;
}

source_set source_bit(const struct source *source)
{
    size_t place = 0;
    while (sources[place] && sources[place] != source)
        place++;
    return (source_set)1 << place;
}

enum role source_role(const struct source *source)
{
    return source->walkers[0]->role;
}

source_set sources_in_role(enum role role)
{
    source_set found = 0;
    for (const struct source *const *source = sources; *source; source++)
        found |= source_role(*source) == role ? source_bit(*source) : 0;
    return found;
}

bool sources_are_all_asked(const struct collect_options *options)
{
    for (const struct source *const *source = sources; *source; source++)
        if (!(*source)->since && !(options->sources & source_bit(*source)))
            return false;
    return !options->device_types;
}

static void insert_walkers(const struct source *source, struct job **jobs, size_t *count)
{
    for (const struct walker *const *walker = source->walkers; *walker; walker++) {
        *jobs = grow(*jobs, *count, sizeof **jobs);
        size_t at = (*count)++;
        for (; at && (*jobs)[at - 1].walker->usual_milliseconds < (*walker)->usual_milliseconds; at--)
            (*jobs)[at] = (*jobs)[at - 1];
        (*jobs)[at] = (struct job){.source = source, .walker = *walker};
    }
}

static struct job *all_walkers;

static void list_walkers(void)
{
    size_t count = 0;
    for (const struct source *const *source = sources; *source; source++)
        insert_walkers(*source, &all_walkers, &count);
    insert_walkers(&host_source, &all_walkers, &count);
    all_walkers = grow(all_walkers, count, sizeof *all_walkers);
}

const struct job *sources_list_walkers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_walkers);
    return all_walkers;
}
