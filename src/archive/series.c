/* Gathering files into series, and moving each one's edge back. */
#include "archive/series.h"

#include "archive/servers.h"
#include "base/set.h"
#include "base/text.h"
#include "document/placeholders.h"

#include <search.h>
#include <stdlib.h>

struct dated_file {
    size_t index;
    time_t moment;
};

struct series {
    const char *path; /* of any of its files */
    size_t time_offset;
    struct dated_file *files; /* oldest first */
    size_t count;
    size_t edge; /* the files from here on have been handed out */
    size_t foreground_edge;
    time_t wanted_from; /* or 0 */
    char *node_id;
    bool has_present; /* a valid document that is not from the future */
    bool is_mixed;    /* its name does not tell nodes apart, so it is read whole */
};

struct place {
    struct series *series; /* NULL for a file that is in none */
    time_t moment;
    bool is_wanted; /* if it is in none */
    bool is_background;
};

struct series_plan {
    pthread_mutex_t lock;
    struct time_span span;
    time_t now;
    struct place *places; /* of each file */
    size_t file_count;
    struct series **series;
    size_t count;
};

static int compare_series(const void *left, const void *right)
{
    const struct series *a = left;
    const struct series *b = right;
    if (a->time_offset != b->time_offset)
        return a->time_offset < b->time_offset ? -1 : 1;
    size_t rest = a->time_offset + PLACEHOLDER_TIME_LENGTH;
    int order = memcmp(a->path, b->path, a->time_offset);
    return order ? order : strcmp(a->path + rest, b->path + rest);
}

static int compare_moments(const void *a, const void *b)
{
    time_t left = ((const struct dated_file *)a)->moment;
    time_t right = ((const struct dated_file *)b)->moment;
    return (left > right) - (left < right);
}

static struct series *series_of(struct series_plan *plan, void **index, struct series wanted)
{
    if (plan->count && compare_series(plan->series[plan->count - 1], &wanted) == 0)
        return plan->series[plan->count - 1];
    struct series **place = set_add(index, &wanted, compare_series);
    if (*place == &wanted) {
        *place = allocate(1, sizeof wanted);
        **place = wanted;
        plan->series = grow(plan->series, plan->count, sizeof(struct series *));
        plan->series[plan->count++] = *place;
    }
    return *place;
}

struct series_plan *series_plan_make(const struct found_files *files, struct time_span span, time_t now)
{
    struct series_plan *plan = allocate(1, sizeof *plan);
    *plan = (struct series_plan){PTHREAD_MUTEX_INITIALIZER,
                                 span,
                                 now,
                                 allocate(files->count, sizeof *plan->places),
                                 files->count,
                                 NULL,
                                 0};
    void *index = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        struct place *place = &plan->places[i];
        const char *stamp =
            span.from && !files->items[i].problem ? placeholder_find_time(path, &place->moment) : NULL;
        place->is_wanted = !stamp;
        if (!stamp || (span.until && place->moment > span.until))
            continue;
        struct series *series = place->series =
            series_of(plan, &index, (struct series){.path = path, .time_offset = (size_t)(stamp - path)});
        series->files = grow(series->files, series->count, sizeof *series->files);
        series->files[series->count++] = (struct dated_file){i, place->moment};
        series->edge = series->foreground_edge = series->count;
    }
    set_forget(index);
    for (size_t i = 0; i < plan->count; i++)
        qsort(plan->series[i]->files, plan->series[i]->count, sizeof(struct dated_file), compare_moments);
    return plan;
}

/* The last two are always opened, which shows a series that several nodes write to. */
static size_t find_foreground_edge(const struct series_plan *plan, const struct series *series)
{
    size_t edge = series->foreground_edge;
    if (series->is_mixed || series->has_present)
        return series->is_mixed ? 0 : edge;
    size_t present = 0;
    while (edge && (present < 2 || series->files[edge - 1].moment >= plan->span.from))
        present += series->files[--edge].moment <= plan->now + CLOCK_TOLERANCE;
    return edge;
}

size_t series_plan_next(struct series_plan *plan, size_t *indexes)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->file_count; i++) {
        indexes[count] = i;
        count += plan->places[i].is_wanted;
        plan->places[i].is_wanted = false;
    }
    for (size_t i = 0; i < plan->count; i++) {
        struct series *series = plan->series[i];
        series->foreground_edge = find_foreground_edge(plan, series);
        while (series->edge > series->foreground_edge ||
               (series->edge && series->wanted_from &&
                series->files[series->edge].moment >= series->wanted_from)) {
            indexes[count] = series->files[--series->edge].index;
            plan->places[indexes[count++]].is_background = series->edge < series->foreground_edge;
        }
    }
    return count;
}

void series_plan_note(struct series_plan *plan, size_t file, const char *node_id)
{
    struct series *series = plan->places[file].series;
    if (!series)
        return;
    pthread_mutex_lock(&plan->lock);
    series->has_present |= plan->places[file].moment <= plan->now + CLOCK_TOLERANCE;
    series->node_id = series->node_id ? series->node_id : copy_text(node_id);
    series->is_mixed |= !text_equal(series->node_id, node_id);
    pthread_mutex_unlock(&plan->lock);
}

void series_plan_reach_back(struct series_plan *plan, size_t file, time_t moment)
{
    struct series *series = plan->places[file].series;
    pthread_mutex_lock(&plan->lock);
    if (series && !plan->places[file].is_background && (!series->wanted_from || moment < series->wanted_from))
        series->wanted_from = moment;
    pthread_mutex_unlock(&plan->lock);
}

bool series_plan_is_background(const struct series_plan *plan, size_t file)
{
    return plan->places[file].is_background && !plan->places[file].series->is_mixed;
}

size_t series_plan_count_unopened(const struct series_plan *plan)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->count; i++)
        count += plan->series[i]->edge;
    return count;
}

void series_plan_free(struct series_plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->series[i]->files);
        free(plan->series[i]->node_id);
        free(plan->series[i]);
    }
    free(plan->series);
    free(plan->places);
    free(plan);
}
