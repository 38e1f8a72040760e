/* Walking the last 30 days of the nodes that are picked. */
#include "report/trends.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "history/history.h"
#include "past/replay.h"
#include "report/keys.h"

#include <string.h>

enum {
    DAYS = PAST_SECONDS / SECONDS_PER_DAY,
    WEEK = 7 * SECONDS_PER_DAY
};

/* Each day stands for the moment that lies whole days before the report's. Day 0 is that of the report. */
struct census {
    struct fleet *fleet;
    const struct roll_up_settings *settings;
    _Atomic uint64_t gpus[DAYS];
    _Atomic uint64_t usable[DAYS];
};

static void count_day(struct census *census, size_t day, const cJSON *document, time_t age)
{
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus))) {
        census->gpus[day]++;
        census->usable[day] +=
            json_is_true(gpu, GPU(usable)) && (int64_t)age * 1000 <= census->settings->stale;
    }
}

/* The last document that had been written by then, or the count for none. Today's is the one that fleet took.
 */
static size_t find_entry(const struct archived_list *list, time_t moment, bool is_today)
{
    size_t after = list->count;
    while (after && !is_today && list->items[after - 1].stamp.collected > moment)
        after--;
    return after ? after - 1 : list->count;
}

static void count_server(size_t index, void *context)
{
    struct census *census = context;
    struct archive *archive = &census->fleet->archive;
    const struct archived_list *list = archive->servers.items[index]->data;
    cJSON *memory = cJSON_CreateObject();
    cJSON *document = NULL;
    size_t next = 0;
    for (size_t day = DAYS; list->is_wanted && day--;) {
        time_t moment = census->settings->now - (time_t)day * SECONDS_PER_DAY;
        size_t entry = find_entry(list, moment, !day);
        if (entry == list->count)
            continue;
        /* A node that remembers enough needs no fold over the documents between. */
        for (next = list->has_whole_past && next < entry ? entry : next; next <= entry; next++) {
            cJSON_Delete(document);
            document = archive_load(archive, &list->items[next], archive->extent);
            if (document)
                replay_fold(memory, document);
            if (document && next == entry)
                policy_judge_again(census->fleet->maker.policy, document);
        }
        count_day(census, day, document, moment - list->items[entry].stamp.collected);
    }
    cJSON_Delete(document);
    cJSON_Delete(memory);
}

static void describe_days(struct fleet *fleet, const struct roll_up_settings *settings, cJSON *days)
{
    struct census census = {.fleet = fleet, .settings = settings};
    parallel_run(fleet->all_count, count_server, &census);
    for (size_t day = DAYS; day--;) {
        cJSON *entry = json_add_object(days);
        json_set(entry, ENTRY(gpu_count), json_unsigned(census.gpus[day]));
        json_set(entry, ENTRY(usable_gpu_count), json_unsigned(census.usable[day]));
    }
}

static void describe_changes(struct archive *archive, time_t now, cJSON *data)
{
    struct history history = {.archive = archive, .since = now - WEEK, .is_for_people = true};
    struct sink sink = {.descriptor = -1};
    history_make(&history);
    history_print_changes(&history, &sink);
    json_set(data, PAGE(has_more_changes), cJSON_CreateBool(!sink_drain(&sink)));
    cJSON *lines = cJSON_AddArrayToObject(data, PAGE(changes));
    for (char *rest = sink.text.data, *line; (line = strsep(&rest, "\n"));)
        json_append(lines, *line ? json_string(line) : NULL);
    buffer_free(&sink.text);
    history_free(&history);
}

void trends_describe(struct fleet *fleet, const struct roll_up_settings *settings, cJSON *data)
{
    bool is_archive = false;
    for (size_t i = 0; i < fleet->all_count; i++) {
        struct archived_list *list = fleet->archive.servers.items[i]->data;
        list->is_wanted = fleet->all[i]->is_picked == TRUTH_YES;
        is_archive |= list->is_wanted && list->count > 1;
    }
    if (!is_archive)
        return;
    describe_days(fleet, settings, cJSON_AddArrayToObject(data, PAGE(days)));
    describe_changes(&fleet->archive, settings->now, data);
}
