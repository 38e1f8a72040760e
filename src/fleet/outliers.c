/* Finding the rare values among peers. */
#include "fleet/outliers.h"

#include "base/majority.h"
#include "base/text.h"
#include "fleet/keys.h"
#include "fleet/tally.h"

#include <stdlib.h>

/* A GPU of the model that most of its GPUs have. Ready ones decide, since the others go by another name. */
static const struct fleet_gpu *main_gpu(const struct fleet_node *node)
{
    const struct fleet_gpu *best = NULL;
    const char *best_model = NULL;
    size_t best_weight = 0;
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
        const char *model = gpu->facts[FACT_MODEL];
        size_t weight = 0;
        for (size_t i = 0; model && model != best_model && i < node->gpu_count; i++)
            if (node->gpus[i].counts && node->gpus[i].facts[FACT_MODEL] == model)
                weight += node->gpus[i].is_ready ? node->gpu_count : 1;
        if (weight > best_weight ||
            (weight && weight == best_weight && text_compare(model, best_model) < 0)) {
            best = gpu;
            best_model = model;
            best_weight = weight;
        }
    }
    return best;
}

/* The tally has one mark for each node, in order: its product, what else makes peers, and its model or NULL.
 * Those with NULL get their peers' model, if that is on so many times as many nodes. Frees the tally. */
static void borrow_models(struct tally *tally, size_t odds, const char **models)
{
    for (struct group peers = {0}; group_next(tally_sort(tally), 2, &peers);) {
        struct group usual = group_commonest(peers);
        size_t lacking = 0;
        for (size_t i = 0; i < peers.count; i++)
            lacking += !peers.marks[i].keys[2];
        for (size_t i = 0; i < peers.count && usual.count && peers.marks->keys[1]; i++)
            if (!peers.marks[i].keys[2] && lacking * odds <= usual.count)
                models[peers.marks[i].position] = usual.marks->keys[2];
    }
    free(tally->marks);
}

/* Each node's model, or NULL. One without a ready GPU goes with the ready ones of its PCI id, and one
 * without any GPU with the rest of its product, unless many are like it. The caller frees the array. */
static const char **find_models(const struct fleet *fleet)
{
    const char **models = allocate(fleet->node_count, sizeof *models);
    struct tally by_chip = {0};
    struct tally by_product = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        const struct fleet_gpu *gpu = main_gpu(node);
        models[i] = gpu ? gpu->facts[FACT_MODEL] : NULL;
        tally_add(&by_chip, (struct mark){.keys = {node->product, gpu ? gpu->facts[FACT_CHIP] : NULL,
                                                   gpu && gpu->is_ready ? models[i] : NULL},
                                          .node = node});
    }
    borrow_models(&by_chip, 0, models);
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        tally_add(&by_product,
                  (struct mark){.keys = {node->product, node->product, models[i]}, .node = node});
    }
    borrow_models(&by_product, ODDS, models);
    return models;
}

static cJSON *list_nodes(struct group group)
{
    cJSON *nodes = cJSON_CreateArray();
    cJSON *ids = NULL;
    for (const struct mark *mark = group.marks; mark < group.marks + group.count; mark++) {
        if (mark == group.marks || mark->node != mark[-1].node) {
            cJSON *node = cJSON_CreateObject();
            json_set(node, ENTRY(node_id), json_string(mark->node->id));
            ids = cJSON_AddArrayToObject(node, ENTRY(gpu_ids));
            ids = mark->nic ? cJSON_AddArrayToObject(node, ENTRY(nic_ids)) : ids;
            json_append(nodes, node);
        }
        json_append(ids, json_string(mark->nic   ? mark->nic->facts[FACT_ID]
                                     : mark->gpu ? mark->gpu->facts[FACT_ID]
                                                 : NULL));
    }
    return nodes;
}

/* Nodes that all have the same mixture, such as MIG on half their GPUs, do not differ. */
static bool are_on_the_same_nodes(struct group one, struct group other)
{
    size_t j = 0;
    for (size_t i = 0; i < one.count; i++) {
        const struct fleet_node *node = one.marks[i].node;
        if (i && node == one.marks[i - 1].node)
            continue;
        if (j == other.count || other.marks[j].node != node)
            return false;
        while (j < other.count && other.marks[j].node == node)
            j++;
    }
    return j == other.count;
}

/* The keys are the product, the model and the value. splits may be NULL. Frees the tally. */
static void add_outliers(struct tally *tally, const char *field, cJSON *outliers, cJSON *splits)
{
    for (struct group peers = {0}; group_next(tally_sort(tally), 2, &peers);) {
        struct group usual = group_commonest(peers);
        size_t usual_count = group_node_count(usual);
        for (struct group alike = {0}; usual.count && group_next(peers, TALLY_KEYS, &alike);) {
            cJSON *list = group_node_count(alike) * ODDS <= usual_count ? outliers : splits;
            if (alike.marks == usual.marks || !list ||
                (list == splits && are_on_the_same_nodes(alike, usual)))
                continue;
            cJSON *outlier = json_add_object(list);
            json_set(outlier, ENTRY(product), json_string(alike.marks->keys[0]));
            json_set(outlier, ENTRY(model), json_string(alike.marks->keys[1]));
            json_set(outlier, ENTRY(field), json_string(field));
            json_set(outlier, ENTRY(value), json_string(alike.marks->keys[2]));
            json_set(outlier, ENTRY(usual_value), json_string(usual.marks->keys[2]));
            json_set(outlier, ENTRY(usual_node_count), json_unsigned(usual_count));
            json_set(outlier, ENTRY(nodes), list_nodes(alike));
        }
    }
    free(tally->marks);
}

static void compare_key(const struct fleet *fleet, const char *const *models, size_t index, cJSON *roll_up)
{
    const struct key_path *key = &keys_for(USE_PEERS)[index];
    bool is_model = text_equal(key->path, GPU(model));
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_gpu *gpu = node->gpus; models[i] && gpu < node->gpus + node->gpu_count;
             gpu++) {
            /* A second model in the node has values of its own, and is compared with its like. */
            const char *model = is_model ? models[i] : gpu->facts[FACT_MODEL];
            if (gpu->counts && model && gpu->compared[index] && (!is_model || gpu->is_ready))
                tally_add(&tally, (struct mark){.keys = {node->product, model, gpu->compared[index]},
                                                .node = node,
                                                .gpu = gpu});
        }
    }
    /* The roll-up has the spread of versions anyway. */
    bool is_version = key->key->traits & IS_VERSION;
    add_outliers(&tally, key->path, json_get(roll_up, ROLL_UP(outliers)),
                 is_version ? NULL : json_get(roll_up, ROLL_UP(splits)));
}

static void compare_node_fact(const struct fleet *fleet, const char *const *models, enum node_fact fact,
                              cJSON *roll_up)
{
    static const char *const fields[NODE_FACT_COUNT] = {[NODE_GPU_COUNT] = "gpu_count",
                                                        [NODE_NIC_COUNT] = "nic_count",
                                                        [NODE_NIC_PORTS] = "nic_ports",
                                                        [NODE_BIOS] = DOCUMENT(host.bios_version),
                                                        [NODE_BMC] = DOCUMENT(host.bmc_version)};
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        if (models[i] && node->facts[fact])
            tally_add(&tally,
                      (struct mark){.keys = {node->product, models[i], node->facts[fact]}, .node = node});
    }
    add_outliers(&tally, fields[fact], json_get(roll_up, ROLL_UP(outliers)),
                 json_get(roll_up, ROLL_UP(splits)));
}

/* Each board has firmware of its own, so its id stands for the model. */
static void compare_nic_firmware(const struct fleet *fleet, cJSON *roll_up)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_nic *nic = node->nics; nic < node->nics + node->nic_count; nic++)
            if (nic->facts[FACT_FIRMWARE] && !node->has_rule_for_nic_firmware)
                tally_add(&tally,
                          (struct mark){.keys = {node->product,
                                                 nic->facts[nic->facts[FACT_BOARD] ? FACT_BOARD : FACT_MODEL],
                                                 nic->facts[FACT_FIRMWARE]},
                                        .node = node,
                                        .nic = nic});
    }
    add_outliers(&tally, OF_NICS(firmware_version), json_get(roll_up, ROLL_UP(outliers)), NULL);
}

void outliers_find(struct fleet *fleet, cJSON *roll_up)
{
    json_set(roll_up, ROLL_UP(outliers), cJSON_CreateArray());
    json_set(roll_up, ROLL_UP(splits), cJSON_CreateArray());
    const char **models = find_models(fleet);
    compare_node_fact(fleet, models, NODE_GPU_COUNT, roll_up);
    for (size_t i = 0; keys_for(USE_PEERS)[i].path; i++)
        compare_key(fleet, models, i, roll_up);
    for (enum node_fact fact = NODE_GPU_COUNT + 1; fact < NODE_FACT_COUNT; fact++)
        compare_node_fact(fleet, models, fact, roll_up);
    compare_nic_firmware(fleet, roll_up);
    free(models);
}
