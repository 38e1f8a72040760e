/* What a node should have, in the words that Slurm's AutoDetect has for it. */
#include "fleet/slurm.h"

#include "base/host_list.h"
#include "base/text.h"
#include "checks/board.h"
#include "render/columns.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

struct slurm_keys {
    char hardware, profiles, missing;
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

/* The GPUs that are not on the bus, by the past, by --expect-gpus or by the board. */
static uint64_t count_missing(const cJSON *document)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    uint64_t present = document_count_cards(gpus);
    uint64_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(past.missing)))
        count += json_get(item, MISSING(gpu_id)) != NULL;
    uint64_t expected = json_count(document, DOCUMENT(summary.expected_gpu_count));
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings))) {
        if (count || expected || !finding_fails(item) ||
            !text_equal(json_text(item, FINDING(code)), "gpu_missing"))
            continue;
        const struct board *board = gpus->child ? board_of(gpus->child) : NULL;
        count = board && board->smallest ? board->smallest - present % board->smallest : 1;
    }
    return expected > present ? expected - present : count;
}

void slurm_describe_node(struct fleet_node *node, const cJSON *document, struct text_pool *pool)
{
    cJSON *details = cJSON_CreateObject();
    json_set(details, SLURM(hardware), describe_hardware(json_get(document, DOCUMENT(host))));
    json_set(details, SLURM(missing), json_unsigned(count_missing(document)));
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

static char *describe(const struct fleet_node *node)
{
    cJSON *counts = cJSON_CreateObject();
    cJSON *features = cJSON_CreateObject();
    const struct fleet_gpu *first = NULL;
    const cJSON *profiles = json_get(node->details[0], SLURM(profiles))->child;
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count;
         gpu++, profiles = profiles->next) {
        if (!gpu->counts || text_equal(gpu->facts[FACT_STATE], state_name(STATE_PASSTHROUGH)))
            continue;
        first = first ? first : gpu;
        if (gpu->counted_model)
            count_type(features, text_fold(gpu->counted_model), 1);
        for (const cJSON *profile = profiles->child; profile; profile = profile->next)
            count_type(counts, type_of(gpu, profile->valuestring), 1);
        if (!profiles->child)
            count_type(counts, type_of(gpu, ""), 1);
    }
    if (json_count(node->details[0], SLURM(missing)))
        count_type(counts, first ? type_of(first, "") : copy_text(""),
                   json_count(node->details[0], SLURM(missing)));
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
