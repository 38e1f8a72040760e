/* Gathering equal lines. */
#include "history/change_groups.h"

#include "base/clock.h"
#include "base/host_list.h"
#include "base/set.h"
#include "diff/keys.h"
#include "render/columns.h"

#include <stdlib.h>
#include <string.h>

/* A rollout that pauses for longer than this is a new one. */
#define LONGEST_PAUSE ((time_t)7 * 24 * 3600)

struct change_group {
    char *facts; /* as JSON */
    char *line;
    time_t first;
    time_t last;
    void *node_index;
    const char **node_ids;
    size_t node_count;
};

static int compare_groups(const void *a, const void *b)
{
    return strcmp(((const struct change_group *)a)->facts, ((const struct change_group *)b)->facts);
}

/* What happens to a node twice is told twice. */
static void add_line(struct change_groups *groups, const char *node_id, time_t moment, const cJSON *line)
{
    struct buffer facts = {0};
    json_print(json_get(line, DIFF_LINE(facts)), JSON_COMPACT, &facts);
    struct change_group wanted = {.facts = facts.data};
    struct change_group **latest = set_add(&groups->index, &wanted, compare_groups);
    if (*latest == &wanted || moment - (*latest)->last > LONGEST_PAUSE ||
        (moment && tfind(node_id, &(*latest)->node_index, set_compare_texts))) {
        *latest = allocate(1, sizeof wanted);
        **latest = (struct change_group){copy_text(facts.data), copy_text(json_text(line, DIFF_LINE(text))),
                                         .first = moment};
        groups->items = grow(groups->items, groups->count, sizeof(struct change_group *));
        groups->items[groups->count++] = *latest;
    }
    buffer_free(&facts);
    struct change_group *group = *latest;
    group->last = moment;
    group->node_ids = grow(group->node_ids, group->node_count, sizeof *group->node_ids);
    group->node_ids[group->node_count++] = node_id;
    set_add(&group->node_index, node_id, set_compare_texts);
}

void change_groups_add(struct change_groups *groups, const char *node_id, time_t moment, const cJSON *lines)
{
    const cJSON *line;
    cJSON_ArrayForEach (line, lines)
        add_line(groups, node_id, moment, line);
}

static void print_group(const struct change_group *group, struct buffer *out)
{
    cJSON *ids = cJSON_CreateStringArray(group->node_ids, (int)group->node_count);
    char *list = host_list(ids, "");
    char *first = group->first ? clock_format(group->first) : NULL;
    char *last = group->last != group->first ? clock_format(group->last) : NULL;
    char *count = group->node_count > 1 ? format_text(" (%zu nodes%s%s)", group->node_count,
                                                      last ? ", until " : "", last ? last : "")
                                        : NULL;
    print_line(out, "%s%s%s%s  %s", first ? first : "", first ? "  " : "", list, count ? count : "",
               group->line);
    free(count);
    free(last);
    free(first);
    free(list);
    cJSON_Delete(ids);
}

void change_groups_print(struct change_groups *groups, struct sink *sink)
{
    set_forget(groups->index);
    for (size_t i = 0; i < groups->count; i++) {
        struct change_group *group = groups->items[i];
        if (sink_drain(sink))
            print_group(group, &sink->text);
        set_forget(group->node_index);
        free(group->node_ids);
        free(group->facts);
        free(group->line);
        free(group);
    }
    free(groups->items);
}
