/* Gathering the nodes, and picking those that are asked for. */
#include "fleet/fleet.h"

#include "base/parallel.h"
#include "base/text.h"
#include "fleet/node.h"
#include "fleet/tally.h"
#include "past/replay.h"

#include <stdlib.h>
#include <string.h>

static void notice_labels(const cJSON *document, void *context)
{
    struct fleet *fleet = context;
    for (size_t i = 0; i < fleet->labels.count; i++)
        if (!fleet->has_label[i] &&
            cJSON_GetObjectItemCaseSensitive(json_get(document, DOCUMENT(labels)), fleet->labels.items[i]))
            fleet->has_label[i] = true;
}

static void *make_node(cJSON *document, struct stamp stamp, void *context)
{
    struct fleet *fleet = context;
    policy_judge_again(fleet->maker.policy, document);
    /* A stale node's GPUs are not known to be usable. */
    for (cJSON *gpu = json_get(document, DOCUMENT(gpus))->child;
         gpu && stamp.collected < fleet->archive.span.from; gpu = gpu->next)
        json_set(gpu, GPU(usable), cJSON_CreateFalse());
    struct fleet_node *node = fleet_node_make(&fleet->maker, document);
    node->file = fleet->archive.documents.files.items[stamp.file].path;
    node->collected = stamp.collected;
    return node;
}

/* A node that does not remember enough by itself is judged again, with the past that its archive tells. */
static void add_past(size_t index, void *context)
{
    struct fleet *fleet = context;
    struct archived_list *list = fleet->archive.servers.items[index]->data;
    cJSON *document = list->count > 1 && !list->has_whole_past
                          ? replay_load(&fleet->archive, list, list->count - 1, fleet->archive.extent)
                          : NULL;
    if (document) {
        fleet_node_free(list->reduced);
        list->reduced = make_node(document, list->items[list->count - 1].stamp, fleet);
    }
    cJSON_Delete(document);
    fleet->all[index] = list->reduced;
}

/* A card without a working driver goes by its name in pci.ids. It takes the commonest name of its ready
 * twins. */
static void count_under_twins(struct fleet *fleet)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->all_count; i++) {
        const struct fleet_node *node = fleet->all[i];
        for (struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
            gpu->counted_model = gpu->facts[FACT_MODEL];
            if (gpu->facts[FACT_CHIP])
                tally_add(&tally, (struct mark){.keys = {gpu->facts[FACT_VENDOR], gpu->facts[FACT_CHIP],
                                                         gpu->is_ready ? gpu->counted_model : NULL},
                                                .node = node,
                                                .gpu = gpu});
        }
    }
    for (struct group twins = {0}; group_next(tally_sort(&tally), 2, &twins);) {
        struct group usual = group_commonest(twins);
        for (size_t i = 0; i < twins.count && usual.count; i++)
            if (!twins.marks[i].gpu->is_ready)
                ((struct fleet_gpu *)twins.marks[i].gpu)->counted_model = usual.marks->keys[2];
    }
    free(tally.marks);
}

static enum truth pick(const struct fleet_questions *questions, struct fleet_node *node)
{
    enum truth has_gpu = node->without_gpu;
    for (struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
        gpu->is_picked &= questions_accept_model(questions, gpu->counted_model);
        has_gpu = gpu->is_picked && gpu->counts ? TRUTH_YES : has_gpu;
    }
    return has_gpu < node->is_picked ? has_gpu : node->is_picked;
}

/* A typo in a match leaves its nodes to the other profiles. */
static cJSON *list_unused_profiles(const struct fleet *fleet)
{
    const struct baseline *baseline = fleet->maker.policy->baseline;
    cJSON *names = cJSON_CreateArray();
    if (!baseline || !fleet->all_count)
        return names;
    bool *is_used = allocate(baseline->count, sizeof *is_used);
    for (size_t i = 0; i < fleet->all_count; i++) {
        const struct fleet_node *node = fleet->all[i];
        for (size_t j = 0; j < node->profile_count; j++)
            is_used[node->profiles[j]] = true;
    }
    for (size_t i = 0; i < baseline->count; i++)
        if (!is_used[i])
            json_append(names, json_string(baseline->profiles[i].name));
    free(is_used);
    return names;
}

void fleet_read(struct fleet *fleet, char *const *paths, size_t count)
{
    bool is_raw = questions_are_raw(fleet->maker.questions) ||
                  (fleet->maker.policy->baseline && baseline_is_raw(fleet->maker.policy->baseline));
    questions_list_labels(fleet->maker.questions, &fleet->labels);
    fleet->has_label = allocate(fleet->labels.count, sizeof *fleet->has_label);
    fleet->reducer = (struct reducer){notice_labels, make_node, fleet_node_free, fleet};
    fleet->archive.reducer = &fleet->reducer;
    fleet->archive.extent = is_raw                                 ? READ_WHOLE
                            : fleet->maker.write_row == ndjson_row ? READ_BRIEF
                                                                   : READ_UNORDERED;
    archive_read(&fleet->archive, paths, count);
    fleet->all_count = fleet->archive.servers.count;
    fleet->all = allocate(fleet->all_count, sizeof(struct fleet_node *));
    parallel_run(fleet->all_count, add_past, fleet);
    count_under_twins(fleet);
    fleet->unused_profiles = list_unused_profiles(fleet);
    fleet->doubtful = cJSON_CreateArray();
    struct server **servers = fleet->archive.servers.items;
    fleet->nodes = allocate(fleet->all_count, sizeof(struct fleet_node *));
    for (size_t i = 0; i < fleet->all_count; i++) {
        struct fleet_node *node = fleet->all[i];
        node->id = servers[i]->id;
        node->serial = servers[i]->serial;
        node->shares_id = (i && text_equal(servers[i - 1]->id, node->id)) ||
                          (i + 1 < fleet->all_count && text_equal(servers[i + 1]->id, node->id));
        enum truth is_picked = pick(fleet->maker.questions, node);
        node->is_picked = is_picked;
        if (is_picked == TRUTH_UNKNOWN)
            json_append(fleet->doubtful, json_string(node->id));
        node->place = fleet->node_count;
        if (is_picked == TRUTH_YES)
            fleet->nodes[fleet->node_count++] = node;
    }
}

void fleet_free(struct fleet *fleet)
{
    archive_free(&fleet->archive);
    free(fleet->all);
    spool_free(&fleet->maker.spool);
    names_free(&fleet->labels);
    free(fleet->has_label);
    free(fleet->nodes);
    cJSON_Delete(fleet->doubtful);
    cJSON_Delete(fleet->unused_profiles);
    text_pool_free(&fleet->maker.texts);
}
