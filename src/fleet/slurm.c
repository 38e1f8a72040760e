/* What a node should have, in the words that Slurm's AutoDetect has for it. */
#include "fleet/slurm.h"

#include "base/host_list.h"
#include "base/text.h"
#include "checks/checks.h"
#include "render/columns.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct slurm_keys {
    char hardware, profiles, missing, missing_models;
};
#define SLURM(path) KEY_PATH(slurm_keys, path)

/* The memory is rounded down, with room for what the next kernel may take. */
static cJSON *describe_hardware(const cJSON *host)
{
    struct buffer text = {0};
    uint64_t threads = json_count(host, HOST(cpu_count));
    uint64_t per_core = json_count(host, HOST(threads_per_core));
    uint64_t per_socket = json_count(host, HOST(threads_per_socket));
    uint64_t gibibytes = json_count(host, HOST(memory_bytes)) / 100 * 99 >> 30;
    if (threads && per_core && per_socket && threads % per_socket == 0 && per_socket % per_core == 0)
        buffer_format(&text, " Sockets=%" PRIu64 " CoresPerSocket=%" PRIu64 " ThreadsPerCore=%" PRIu64,
                      threads / per_socket, per_socket / per_core, per_core);
    else if (threads)
        buffer_format(&text, " CPUs=%" PRIu64, threads);
    if (gibibytes)
        buffer_format(&text, " RealMemory=%" PRIu64, gibibytes << 10);
    cJSON *value = cJSON_CreateString(buffer_text(&text));
    buffer_free(&text);
    return value;
}

/* How many GPUs are not on the bus, by --expect-gpus, the past or the board. Adds the models that the past
 * knows. */
static uint64_t count_missing(const cJSON *document, cJSON *models)
{
    bool is_raised = false;
    bool is_ignored = false;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings))) {
        bool is_loss = text_equal(json_text(item, FINDING(code)), "gpu_missing");
        is_raised |= is_loss && finding_fails(item);
        is_ignored |= is_loss && !finding_fails(item);
    }
    uint64_t remembered = 0;
    cJSON_ArrayForEach (item, (is_ignored ? NULL : json_get(document, DOCUMENT(past.missing)))) {
        if (!json_get(item, MISSING(gpu_id)))
            continue;
        remembered++;
        json_append(models, json_copy(json_get(item, MISSING(model))));
    }
    uint64_t present = document_count_cards(json_get(document, DOCUMENT(gpus)));
    uint64_t expected;
    if (json_to_unsigned(document, DOCUMENT(summary.expected_gpu_count), &expected) && expected >= present)
        return expected - present;
    uint64_t shown = is_raised ? checks_count_missing_gpus(document) : 0;
    return shown > remembered ? shown : remembered;
}

void slurm_describe_node(struct fleet_node *node, const cJSON *document, struct text_pool *pool)
{
    cJSON *details = cJSON_CreateObject();
    json_set(details, SLURM(hardware), describe_hardware(json_get(document, DOCUMENT(host))));
    cJSON *models = cJSON_AddArrayToObject(details, SLURM(missing_models));
    json_set(details, SLURM(missing), json_unsigned(count_missing(document, models)));
    cJSON *profiles = cJSON_AddArrayToObject(details, SLURM(profiles));
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus))) {
        cJSON *own = cJSON_CreateArray();
        const cJSON *partition;
        cJSON_ArrayForEach (partition, json_get(gpu, GPU(partitions)))
            if (!text_equal(json_text(partition, PARTITION(kind)), "sriov"))
                json_append(own, json_string(json_get(partition, PARTITION(profile))
                                                 ? json_text(partition, PARTITION(profile))
                                                 : ""));
        json_append(profiles, own);
    }
    node->details[0] = text_pool_keep_tree(pool, details);
}

/* AutoDetect takes a type that is a part of its own: the model in lower case, and for MIG the model up to its
 * first hyphen and the profile. Only NVIDIA's is known, so other GPUs get none. */
static char *type_of(const struct fleet_gpu *gpu, const char *profile)
{
    const char *model = gpu->counted_model;
    if (!model || !text_equal(gpu->facts[FACT_VENDOR], "10de"))
        return copy_text("");
    char *type =
        *profile ? format_text("%.*s_%s", (int)strcspn(model, "-"), model, profile) : copy_text(model);
    for (char *at = type; *at; at++)
        *at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
    type[strspn(type, "abcdefghijklmnopqrstuvwxyz0123456789_.+-")] = '\0';
    return type;
}

static void count_type(cJSON *counts, char *type, uint64_t more)
{
    json_set(counts, type,
             json_unsigned(json_count(cJSON_GetObjectItemCaseSensitive(counts, type), "") + more));
    free(type);
}

/* One of the model that most have. In a tie the larger card wins, since the other is for the display. */
static const struct fleet_gpu *find_usual(const struct fleet_node *node)
{
    const struct fleet_gpu *best = NULL;
    size_t most = 0;
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
        size_t twins = 0;
        for (size_t i = 0; i < node->gpu_count; i++)
            twins += node->gpus[i].counts && node->gpus[i].counted_model == gpu->counted_model;
        if (twins > most || (best && twins == most && gpu->facts[FACT_MEMORY] && best->facts[FACT_MEMORY] &&
                             strverscmp(gpu->facts[FACT_MEMORY], best->facts[FACT_MEMORY]) > 0)) {
            best = gpu;
            most = twins;
        }
    }
    return best;
}

/* NULL for a name that tells nothing, such as that of a card which had no driver. The past keeps no vendor.
 */
static char *type_of_remembered(const struct fleet_node *node, const char *model)
{
    for (size_t i = 0; i < node->gpu_count; i++)
        if (text_equal(model, node->gpus[i].counted_model))
            return type_of(&node->gpus[i], "");
    struct fleet_gpu lone = {.counted_model = model, .facts[FACT_VENDOR] = "10de"};
    return text_starts(model, "NVIDIA ") || text_starts(model, "Tesla ") ? type_of(&lone, "") : NULL;
}

static void count_missing_types(const struct fleet_node *node, cJSON *counts)
{
    uint64_t left = json_count(node->details[0], SLURM(missing));
    /* Where all that are left belong to guests, so did the missing ones. */
    if (node->gpu_count && node->gpus->counts && !counts->child)
        return;
    for (const cJSON *model = json_get(node->details[0], SLURM(missing_models))->child; model && left;
         model = model->next) {
        char *type = type_of_remembered(node, model->valuestring);
        left -= type != NULL;
        if (type)
            count_type(counts, type, 1);
    }
    const struct fleet_gpu *usual = left ? find_usual(node) : NULL;
    if (left)
        count_type(counts, usual ? type_of(usual, "") : copy_text(""), left);
}

static char *describe(const struct fleet_node *node)
{
    cJSON *counts = cJSON_CreateObject();
    cJSON *features = cJSON_CreateObject();
    const cJSON *profiles = json_get(node->details[0], SLURM(profiles))->child;
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count;
         gpu++, profiles = profiles->next) {
        if (!gpu->counts || text_equal(gpu->facts[FACT_STATE], state_name(STATE_PASSTHROUGH)))
            continue;
        if (gpu->counted_model)
            count_type(features, text_fold(gpu->counted_model), 1);
        for (const cJSON *profile = profiles->child; profile; profile = profile->next)
            count_type(counts, type_of(gpu, profile->valuestring), 1);
        if (!profiles->child)
            count_type(counts, type_of(gpu, ""), 1);
    }
    count_missing_types(node, counts);
    json_sort(counts, json_compare_keys);
    struct buffer line = {0};
    buffer_add(&line, json_text(node->details[0], SLURM(hardware)));
    for (const cJSON *count = counts->child; count; count = count->next)
        buffer_format(&line, "%sgpu:%s%s%s", count == counts->child ? " Gres=" : ",", count->string,
                      *count->string ? ":" : "", count->valuestring);
    cJSON_DeleteItemFromObjectCaseSensitive(features, "");
    json_sort(features, json_compare_keys);
    for (const cJSON *feature = features->child; feature; feature = feature->next)
        buffer_format(&line, "%s%s", feature == features->child ? " Features=" : ",", feature->string);
    cJSON_Delete(features);
    cJSON_Delete(counts);
    return buffer_take(&line);
}

void slurm_print_nodes(const struct fleet *fleet, cJSON *omitted, struct buffer *out)
{
    cJSON *kinds = cJSON_CreateObject();
    for (size_t i = 0; i < fleet->node_count; i++) {
        char *line = describe(fleet->nodes[i]);
        cJSON *ids = cJSON_GetObjectItemCaseSensitive(kinds, line);
        /* Slurm refuses a name that stands twice, and takes DEFAULT for a keyword. */
        const char *id = fleet->nodes[i]->id;
        json_append(fleet->nodes[i]->shares_id || strcasecmp(id, "DEFAULT") == 0 ? omitted
                    : ids                                                        ? ids
                          : cJSON_AddArrayToObject(kinds, line),
                    json_string(id));
        free(line);
    }
    for (const cJSON *ids = kinds->child; ids; ids = ids->next) {
        char *list = host_list_for_commands(ids, omitted);
        if (*list)
            print_line(out, "NodeName=%s%s", list, ids->string);
        free(list);
    }
    cJSON_Delete(kinds);
}
