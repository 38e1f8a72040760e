/* Strict JSON in the shape of Ansible's YAML plugin. It has no variables, since Ansible would evaluate a
 * node's text. */
#include "fleet/ansible.h"

#include "base/text.h"

#include <stdlib.h>

#define FIXED_GROUPS                                                                                         \
    "gpu_nodes", "gpu_none", "gpu_unsure", "gpu_verdict_pass", "gpu_verdict_fail", "gpu_verdict_unverified", \
        "gpu_stale", "gpu_picked"

struct inventory_keys {
    char hosts;
};
#define INVENTORY(path) KEY_PATH(inventory_keys, path)

static cJSON *hosts_of(cJSON *groups, const char *name)
{
    cJSON *group = cJSON_GetObjectItemCaseSensitive(groups, name);
    if (!group)
        cJSON_AddObjectToObject(group = cJSON_AddObjectToObject(groups, name), INVENTORY(hosts));
    return group->child;
}

/* A host that is in the group already is its last, since nodes come by id. */
static void join(cJSON *groups, const char *host, const char *first, const char *second, const char *third)
{
    char *text = format_text("gpu %s %s %s", first, second ? second : "", third ? third : "");
    char *name = text_fold(text);
    cJSON *hosts = hosts_of(groups, name);
    if (!hosts->child || !text_equal(hosts->child->prev->string, host))
        cJSON_AddObjectToObject(hosts, host);
    free(name);
    free(text);
}

/* A model is a node's own text, and must not put it into a fixed group. */
static bool is_reserved(const char *model)
{
    char *name = text_fold(model);
    bool is_taken = !*name || text_has_word("nodes none unsure stale picked", name) ||
                    text_starts(name, "verdict_") || text_starts(name, "label_") ||
                    text_starts(name, "driver_");
    free(name);
    return is_taken;
}

static void join_groups(cJSON *groups, const struct fleet_node *node, bool is_stale)
{
    bool has_gpu = false;
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
        has_gpu = true;
        if (gpu->counted_model && !is_reserved(gpu->counted_model))
            join(groups, node->id, gpu->counted_model, NULL, NULL);
        const char *driver = gpu->facts[FACT_DRIVER];
        char *branch = driver ? text_clean(driver, strcspn(driver, ".")) : NULL;
        if (branch)
            join(groups, node->id, "driver", branch, NULL);
        free(branch);
    }
    if (has_gpu || node->complete)
        join(groups, node->id, has_gpu ? "nodes" : "none", NULL, NULL);
    if (!node->complete)
        join(groups, node->id, "unsure", NULL, NULL);
    join(groups, node->id, "verdict", verdict_name(node->verdict), NULL);
    if (is_stale)
        join(groups, node->id, "stale", NULL, NULL);
    if (node->is_picked == TRUTH_YES)
        join(groups, node->id, "picked", NULL, NULL);
    const cJSON *label;
    cJSON_ArrayForEach (label, node->labels)
        join(groups, node->id, "label", label->string, label->valuestring);
}

static bool is_host_name(const char *id)
{
    return *id && *id != '.' && *id != '-' && !id[strspn(id, TEXT_ALPHANUMERIC "_.-")] &&
           !text_has_word("all ungrouped", id);
}

cJSON *ansible_make_inventory(const struct fleet *fleet, const struct roll_up_settings *settings,
                              cJSON *omitted)
{
    cJSON *groups = cJSON_CreateObject();
    for (const char *const *name = (const char *const[]){FIXED_GROUPS, NULL}; *name; name++)
        hosts_of(groups, *name);
    for (size_t i = 0; i < fleet->all_count; i++)
        if (is_host_name(fleet->all[i]->id))
            join_groups(groups, fleet->all[i], roll_up_is_stale(settings, fleet->all[i]));
    for (size_t i = 0; i < fleet->all_count; i++) {
        const char *id = fleet->all[i]->id;
        if (is_host_name(id) && !(text_starts(id, "gpu_") && cJSON_GetObjectItemCaseSensitive(groups, id)))
            continue;
        json_append(omitted, json_string(id));
        for (cJSON *group = groups->child; group; group = group->next)
            cJSON_DeleteItemFromObjectCaseSensitive(group->child, id);
    }
    json_sort(groups, json_compare_keys);
    return groups;
}
