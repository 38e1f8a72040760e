/* Gathering the nodes, and picking those that are asked for. */
#include "fleet/fleet.h"

#include "base/text.h"
#include "fleet/node.h"
#include "fleet/tally.h"

#include <stdlib.h>
#include <string.h>

static void *keep_newer(void *newer, void *older)
{
    fleet_node_free(older);
    return newer;
}

static void take_document(cJSON *document, struct stamp stamp, void *context)
{
    struct fleet *fleet = context;
    if (fleet->until && stamp.collected > fleet->until)
        return;
    fleet->document_count++;
    for (size_t i = 0; i < fleet->labels.count; i++)
        if (!fleet->has_label[i] &&
            cJSON_GetObjectItemCaseSensitive(json_get(document, DOCUMENT(labels)), fleet->labels.items[i]))
            fleet->has_label[i] = true;
    if (!servers_is_newest(&fleet->servers, document, stamp))
        return;
    policy_judge_again(fleet->maker.policy, document);
    struct fleet_node *node = fleet_node_make(&fleet->maker, document);
    node->file = fleet->documents.files.items[stamp.file].path;
    node->collected = stamp.collected;
    bool is_newest;
    struct server *server = servers_hold(&fleet->servers, document, stamp, &is_newest);
    struct fleet_node *older = is_newest ? server->data : node;
    server->data = is_newest ? node : server->data;
    servers_release(&fleet->servers);
    fleet_node_free(older);
}

/* A card without a working driver goes by its name in pci.ids. It takes the commonest name of its ready
 * twins. */
static void count_under_twins(struct fleet *fleet)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->servers.count; i++) {
        const struct fleet_node *node = fleet->servers.items[i]->data;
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
    enum truth has_gpu = !questions->of_gpu.count && !questions->of_model.count ? TRUTH_YES
                         : node->has_gpu_in_doubt                               ? TRUTH_UNKNOWN
                                                                                : TRUTH_NO;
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
    if (!baseline || !fleet->servers.count)
        return names;
    bool *is_used = allocate(baseline->count, sizeof *is_used);
    for (size_t i = 0; i < fleet->servers.count; i++) {
        const struct fleet_node *node = fleet->servers.items[i]->data;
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
    document_set_read(&fleet->documents, paths, count,
                      is_raw                                 ? READ_WHOLE
                      : fleet->maker.write_row == ndjson_row ? READ_BRIEF
                                                             : READ_UNORDERED,
                      take_document, fleet);
    servers_settle(&fleet->servers, keep_newer);
    document_set_name_ahead(&fleet->documents, &fleet->servers);
    count_under_twins(fleet);
    fleet->unused_profiles = list_unused_profiles(fleet);
    fleet->doubtful = cJSON_CreateArray();
    struct server **servers = fleet->servers.items;
    fleet->nodes = allocate(fleet->servers.count, sizeof(struct fleet_node *));
    for (size_t i = 0; i < fleet->servers.count; i++) {
        struct fleet_node *node = servers[i]->data;
        node->id = servers[i]->id;
        node->serial = servers[i]->serial;
        node->shares_id = (i && text_equal(servers[i - 1]->id, node->id)) ||
                          (i + 1 < fleet->servers.count && text_equal(servers[i + 1]->id, node->id));
        enum truth is_picked = pick(fleet->maker.questions, node);
        if (is_picked == TRUTH_UNKNOWN)
            json_append(fleet->doubtful, json_string(node->id));
        node->place = fleet->node_count;
        if (is_picked == TRUTH_YES)
            fleet->nodes[fleet->node_count++] = node;
    }
}

void fleet_free(struct fleet *fleet)
{
    servers_free(&fleet->servers, fleet_node_free);
    document_set_free(&fleet->documents);
    spool_free(&fleet->maker.spool);
    names_free(&fleet->labels);
    free(fleet->has_label);
    free(fleet->nodes);
    cJSON_Delete(fleet->doubtful);
    cJSON_Delete(fleet->unused_profiles);
    text_pool_free(&fleet->maker.texts);
}
