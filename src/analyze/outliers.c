/* Finding the rare values among peers. */
#include "analyze/outliers.h"

#include "analyze/tally.h"
#include "base/text.h"
#include "inventory/document.h"

#include <stdlib.h>

/* A value is odd when another is on this many times as many nodes. Halfway through a rollout, none is. */
#define ODDS 2

static const enum fact compared_facts[] = {FACT_MODEL,
                                           FACT_VBIOS,
                                           FACT_DRIVER,
                                           FACT_ECC,
                                           FACT_MIG,
                                           FACT_POWER_LIMIT,
                                           FACT_COMPUTE_PARTITION,
                                           FACT_MEMORY_PARTITION};

static bool is_ready(const struct fleet_gpu *gpu)
{
    return text_equal(gpu->facts[FACT_STATE], state_name(STATE_READY));
}

/* The model of most of its GPUs. Ready ones decide, since a card without its driver goes by another name. */
static const char *main_model(const struct fleet_node *node)
{
    const char *best = NULL;
    size_t best_weight = 0;
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
        const char *model = gpu->facts[FACT_MODEL];
        size_t weight = 0;
        for (size_t i = 0; model && model != best && i < node->gpu_count; i++)
            if (node->gpus[i].counts && node->gpus[i].facts[FACT_MODEL] == model)
                weight += is_ready(&node->gpus[i]) ? node->gpu_count : 1;
        if (weight > best_weight || (weight && weight == best_weight && text_compare(model, best) < 0)) {
            best = model;
            best_weight = weight;
        }
    }
    return best;
}

static cJSON *list_nodes(struct group group)
{
    cJSON *nodes = cJSON_CreateArray();
    cJSON *gpu_ids = NULL;
    for (const struct mark *mark = group.marks; mark < group.marks + group.count; mark++) {
        if (mark == group.marks || mark->node != mark[-1].node) {
            cJSON *node = cJSON_CreateObject();
            json_set(node, "node_id", json_string(mark->node->id));
            gpu_ids = cJSON_AddArrayToObject(node, "gpu_ids");
            json_append(nodes, node);
        }
        json_append(gpu_ids, mark->gpu ? json_string(mark->gpu->facts[FACT_ID]) : NULL);
    }
    return nodes;
}

/* The keys are the product, the model and the value. Frees the tally. */
static void add_outliers(struct tally *tally, const char *field, cJSON *outliers)
{
    for (struct group peers = {0}; group_next(tally_sort(tally), 2, &peers);) {
        const char *usual = NULL;
        size_t usual_count = 0;
        for (struct group alike = {0}; group_next(peers, 3, &alike);) {
            if (group_node_count(alike) > usual_count) {
                usual = alike.marks->keys[2];
                usual_count = group_node_count(alike);
            }
        }
        for (struct group alike = {0}; group_next(peers, 3, &alike);) {
            if (group_node_count(alike) * ODDS > usual_count)
                continue;
            cJSON *outlier = cJSON_CreateObject();
            json_set(outlier, "product", json_string(alike.marks->keys[0]));
            json_set(outlier, "model", json_string(alike.marks->keys[1]));
            json_set(outlier, "field", json_string(field));
            json_set(outlier, "value", json_string(alike.marks->keys[2]));
            json_set(outlier, "usual_value", json_string(usual));
            json_set(outlier, "usual_node_count", json_unsigned(usual_count));
            json_set(outlier, "nodes", list_nodes(alike));
            json_append(outliers, outlier);
        }
    }
    free(tally->marks);
}

static void compare_counts(struct fleet *fleet, const char *const *models, cJSON *outliers)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        /* A node that could not count its GPUs has no odd number of them. */
        if (!models[i] || !(node->complete || node->has_pci_list))
            continue;
        size_t count = 0;
        for (size_t j = 0; j < node->gpu_count; j++)
            count += node->gpus[j].counts;
        char *text = format_text("%zu", count);
        tally_add(&tally,
                  (struct mark){.keys = {node->product, models[i], fleet_keep(fleet, text)}, .node = node});
        free(text);
    }
    add_outliers(&tally, "gpu_count", outliers);
}

static void compare_fact(const struct fleet *fleet, const char *const *models, enum fact fact,
                         cJSON *outliers)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_gpu *gpu = node->gpus; models[i] && gpu < node->gpus + node->gpu_count;
             gpu++) {
            /* A second model in the node has values of its own, and is compared with its like. */
            const char *model = fact == FACT_MODEL ? models[i] : gpu->facts[FACT_MODEL];
            if (gpu->counts && model && gpu->facts[fact] && (fact != FACT_MODEL || is_ready(gpu)))
                tally_add(&tally, (struct mark){.keys = {node->product, model, gpu->facts[fact]},
                                                .node = node,
                                                .gpu = gpu});
        }
    }
    add_outliers(&tally, fact_paths[fact], outliers);
}

cJSON *outliers_find(struct fleet *fleet)
{
    cJSON *outliers = cJSON_CreateArray();
    const char **models = allocate(fleet->node_count, sizeof *models);
    for (size_t i = 0; i < fleet->node_count; i++)
        models[i] = main_model(fleet->nodes[i]);
    compare_counts(fleet, models, outliers);
    for (size_t i = 0; i < COUNT(compared_facts); i++)
        compare_fact(fleet, models, compared_facts[i], outliers);
    free(models);
    return outliers;
}
