/* Taking from a document the facts that the roll-up needs. */
#include "fleet/node.h"

#include "base/text.h"
#include "document/evidence.h"
#include "render/columns.h"

#include <stdlib.h>
#include <string.h>

static const char *const fact_paths[FACT_COUNT] = {
    [FACT_ID] = GPU(id),
    [FACT_STATE] = GPU(state),
    [FACT_MODEL] = GPU(model),
    [FACT_SLOT] = GPU(pci.slot),
    [FACT_MAKER] = GPU(vendor),
    [FACT_VENDOR] = GPU(pci.vendor_id),
    [FACT_CHIP] = GPU(pci.device_id),
    [FACT_MEMORY] = GPU(memory_bytes),
    [FACT_VBIOS] = GPU(vbios_version),
    [FACT_DRIVER] = GPU(driver.version),
    [FACT_CUDA] = GPU(driver.cuda_version),
    [FACT_FIRMWARE] = NIC(firmware_version),
    [FACT_BOARD] = NIC(board_id),
};

static const char *keep_value(struct node_maker *maker, const cJSON *object, const char *path)
{
    return text_pool_keep(&maker->texts, value_text(json_get(object, path)));
}

/* A node's devices mostly agree, so the one before saves the search. */
static const char *keep_like(struct node_maker *maker, const char *text, const char *const *before,
                             size_t index)
{
    return before && text_equal(before[index], text) ? before[index] : text_pool_keep(&maker->texts, text);
}

static void take_facts(struct node_maker *maker, const cJSON *device, const char *const *before,
                       const char **facts)
{
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        facts[fact] = keep_like(maker, value_text(document_recall(device, fact_paths[fact])), before, fact);
}

static void take_groups(struct node_maker *maker, const cJSON *document, const cJSON *gpu,
                        const char **values)
{
    for (size_t i = 0; i < maker->questions->groups.count; i++) {
        char *text = selector_read(&maker->questions->groups.items[i], document, gpu);
        values[i] = text_pool_keep(&maker->texts, text);
        free(text);
    }
}

/* Bridged cards that lose their links look like cards without a bridge, so only the fleet can tell. */
static void take_compared(struct node_maker *maker, const cJSON *document, const cJSON *gpu,
                          const char *const *before, const char **values)
{
    size_t count = 0;
    for (const struct key_path *key = keys_for(USE_PEERS); key->path; key++, count++) {
        bool is_links = key->key->field.shape->kind == SHAPE_ARRAY;
        const cJSON *value = is_links ? evidence_get(document, gpu, key->path) : json_get(gpu, key->path);
        if (!is_links)
            values[count] = keep_like(maker, value_text(value), before, count);
        else if (value && !json_is_true(gpu, GPU(settings.mig)))
            values[count] =
                keep_like(maker, text_from_unsigned(document_count_active(value)).text, before, count);
    }
    take_groups(maker, document, gpu, values + count);
}

static void add_row(const struct node_maker *maker, const cJSON *document, const cJSON *device,
                    struct buffer *out)
{
    if (maker->questions->columns.count)
        questions_write_row(maker->questions, document, device, out);
    else
        maker->write_row(document, device, out);
}

/* The row of a GPU; or for NULL the node's own, or those of its NICs. */
static struct spooled spool_rows(struct node_maker *maker, const cJSON *document, const cJSON *gpu)
{
    struct buffer rows = {0};
    if (maker->row_kind != ROWS_OF_NICS)
        add_row(maker, document, gpu, &rows);
    const cJSON *nic;
    cJSON_ArrayForEach (nic, (maker->row_kind == ROWS_OF_NICS ? json_get(document, DOCUMENT(nics)) : NULL))
        if (questions_accept_nic(maker->questions, document, nic) &&
            (!maker->search || identity_mentions(nic, maker->search)))
            add_row(maker, document, nic, &rows);
    struct spooled place = rows.length ? spool_add(&maker->spool, &rows) : (struct spooled){0};
    buffer_free(&rows);
    return place;
}

static void take_gpus(struct node_maker *maker, struct fleet_node *node, const cJSON *document)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    size_t count = (size_t)cJSON_GetArraySize(gpus);
    size_t width = fleet_compared_count() + maker->questions->groups.count;
    node->gpus = allocate(count, sizeof *node->gpus);
    node->compared = allocate(count ? count : 1, width * sizeof *node->compared);
    if (!count)
        take_groups(maker, document, NULL, node->compared + fleet_compared_count());
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next, node->gpu_count++) {
        struct fleet_gpu *kept = &node->gpus[node->gpu_count];
        enum truth is_picked = questions_accept(maker->questions, document, gpu);
        *kept = (struct fleet_gpu){
            .uuid = copy_known(json_text(document_recall(gpu, GPU(uuid)), "")),
            .serial = copy_known(json_text(document_recall(gpu, GPU(serial)), "")),
            .compared = node->compared + node->gpu_count * width,
            .is_ready = document_gpu_is_ready(gpu),
            .counts = document_counts_gpu(gpus, gpu),
            .is_recalled = !json_get(gpu, GPU(uuid)),
            .is_usable = json_is_true(gpu, GPU(usable)),
            .is_picked = is_picked == TRUTH_YES,
            .is_found = !maker->search || identity_mentions(gpu, maker->search),
        };
        if (is_picked == TRUTH_UNKNOWN && node->without_gpu == TRUTH_NO)
            node->without_gpu = TRUTH_UNKNOWN;
        take_facts(maker, gpu, node->gpu_count ? kept[-1].facts : NULL, kept->facts);
        take_compared(maker, document, gpu, node->gpu_count ? kept[-1].compared : NULL, kept->compared);
        if (maker->write_row && maker->row_kind == ROWS_OF_GPUS && fleet_lists(kept) &&
            node->is_picked == TRUTH_YES)
            kept->row = spool_rows(maker, document, gpu);
    }
}

static int compare_falling(const void *left, const void *right)
{
    return (*(const uint64_t *)left < *(const uint64_t *)right) -
           (*(const uint64_t *)left > *(const uint64_t *)right);
}

/* Such as "8 x 400 Gb/s, 2 x 25 Gb/s". On its own node, a port without a cable looks like one that needs
 * none. */
static const char *keep_active_ports(struct node_maker *maker, const cJSON *nics)
{
    uint64_t *rates = NULL;
    size_t count = 0;
    for (const cJSON *nic = nics->child; nic; nic = nic->next) {
        for (const cJSON *port = json_get(nic, NIC(ports))->child; port; port = port->next) {
            rates = grow(rates, count, sizeof *rates);
            rates[count] = json_count(port, PORT(rate_mbps));
            count += document_port_is_active(port);
        }
    }
    if (count)
        qsort(rates, count, sizeof *rates, compare_falling);
    struct buffer text = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && rates[end] == rates[start])
            end++;
        char *rate = rates[start] ? show_rate(rates[start]) : copy_text("unknown rate");
        buffer_format(&text, "%s%zu x %s", start ? ", " : "", end - start, rate);
        free(rate);
    }
    const char *kept = text_pool_keep(&maker->texts, count ? text.data : "none");
    buffer_free(&text);
    free(rates);
    return kept;
}

static void take_surroundings(struct node_maker *maker, struct fleet_node *node, const cJSON *document)
{
    const cJSON *nics = json_get(document, DOCUMENT(nics));
    size_t count = 0;
    for (size_t i = 0; i < node->gpu_count; i++)
        count += node->gpus[i].counts;
    /* A node that could not count its GPUs has no odd number of them. */
    if (node->complete || evidence_has_pci_list(document))
        node->facts[NODE_GPU_COUNT] = text_pool_keep(&maker->texts, text_from_unsigned(count).text);
    node->facts[NODE_BIOS] = keep_value(maker, document, DOCUMENT(host.bios_version));
    node->facts[NODE_BMC] = keep_value(maker, document, DOCUMENT(host.bmc_version));
    node->nics = allocate((size_t)cJSON_GetArraySize(nics), sizeof *node->nics);
    if (!nics)
        return;
    for (const cJSON *nic = nics->child; nic; nic = nic->next, node->nic_count++)
        take_facts(maker, nic, node->nic_count ? node->nics[node->nic_count - 1].facts : NULL,
                   node->nics[node->nic_count].facts);
    node->facts[NODE_NIC_COUNT] = text_pool_keep(&maker->texts, text_from_unsigned(node->nic_count).text);
    node->facts[NODE_NIC_PORTS] = keep_active_ports(maker, nics);
}

static struct trouble *add_trouble(struct node_maker *maker, struct fleet_node *node, const char *degree,
                                   const char *name)
{
    node->troubles = grow(node->troubles, node->trouble_count, sizeof *node->troubles);
    node->troubles[node->trouble_count] = (struct trouble){.degree = text_pool_keep(&maker->texts, degree),
                                                           .name = text_pool_keep(&maker->texts, name)};
    return &node->troubles[node->trouble_count++];
}

static void take_finding(struct node_maker *maker, struct fleet_node *node, const cJSON *finding)
{
    struct trouble *trouble =
        add_trouble(maker, node, json_text(finding, FINDING(severity)), json_text(finding, FINDING(code)));
    if (!finding_is_of_baseline(finding))
        return;
    trouble->message = keep_value(maker, finding, FINDING(message));
    trouble->rule = text_pool_keep_tree(
        &maker->texts,
        json_pick(finding,
                  (const char *const[]){FINDING(code), FINDING(severity), FINDING(profile), FINDING(path),
                                        FINDING(expected), FINDING(actual), FINDING(message), NULL}));
}

static void take_troubles(struct node_maker *maker, struct fleet_node *node, const cJSON *document)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings)))
        take_finding(maker, node, item);
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(sources))) {
        const char *status = json_text(item, SOURCE(status));
        if (status_lowers_complete(item->string, status))
            add_trouble(maker, node, status, item->string)->is_source = true;
    }
}

static bool has_rule(const struct baseline *baseline, const struct fleet_node *node, const char *path)
{
    for (size_t i = 0; i < node->profile_count; i++)
        if (profile_covers(&baseline->profiles[node->profiles[i]], path))
            return true;
    return false;
}

/* A value that a rule covers has no vote. */
static void give_way_to_rules(const struct baseline *baseline, struct fleet_node *node)
{
    static const char *const node_paths[NODE_FACT_COUNT][3] = {
        [NODE_GPU_COUNT] = {DOCUMENT(summary.gpu_count), DOCUMENT(gpus)},
        [NODE_NIC_COUNT] = {DOCUMENT(summary.nic_count), DOCUMENT(nics)},
        [NODE_NIC_PORTS] = {OF_PORTS(state), OF_PORTS(rate_mbps)},
        [NODE_BIOS] = {DOCUMENT(host.bios_version)},
        [NODE_BMC] = {DOCUMENT(host.bmc_version)},
    };
    for (enum node_fact fact = 0; fact < NODE_FACT_COUNT; fact++)
        for (const char *const *path = node_paths[fact]; *path; path++)
            node->facts[fact] = has_rule(baseline, node, *path) ? NULL : node->facts[fact];
    const struct key_path *compared = keys_for(USE_PEERS);
    for (size_t i = 0; compared[i].path; i++) {
        char *path = format_text("%s.%s", DOCUMENT(gpus), compared[i].path);
        for (size_t gpu = 0; gpu < node->gpu_count && has_rule(baseline, node, path); gpu++)
            node->gpus[gpu].compared[i] = NULL;
        free(path);
    }
    node->has_rule_for_nic_firmware = has_rule(baseline, node, OF_NICS(firmware_version));
}

struct fleet_node *fleet_node_make(struct node_maker *maker, const cJSON *document)
{
    struct fleet_node *node = allocate(1, sizeof *node);
    *node = (struct fleet_node){
        .hostname = copy_known(json_text(document, DOCUMENT(host.hostname))),
        .product = keep_value(maker, document, DOCUMENT(host.product)),
        .complete = json_is_true(document, DOCUMENT(complete)),
        .verdict = document_verdict(document),
        .is_picked = questions_accept(maker->questions, document, NULL),
        .without_gpu = questions_need_no_gpu(maker->questions, document),
        .is_brief = questions_are_raw(maker->questions) && document_is_brief(document),
    };
    if (maker->write_row && maker->row_kind != ROWS_OF_GPUS && node->is_picked == TRUTH_YES)
        node->rows = spool_rows(maker, document, NULL);
    take_gpus(maker, node, document);
    take_surroundings(maker, node, document);
    take_troubles(maker, node, document);
    if (maker->policy->baseline) {
        node->profiles = baseline_list_fitting(maker->policy->baseline, document, &node->profile_count);
        give_way_to_rules(maker->policy->baseline, node);
    }
    if (maker->needs_labels)
        node->labels = text_pool_keep_tree(&maker->texts, json_copy(json_get(document, DOCUMENT(labels))));
    if (maker->describe)
        maker->describe(node, document, &maker->texts);
    return node;
}

void fleet_node_free(void *item)
{
    struct fleet_node *node = item;
    if (!node)
        return;
    for (size_t i = 0; i < node->gpu_count; i++) {
        free(node->gpus[i].uuid);
        free(node->gpus[i].serial);
    }
    free(node->gpus);
    free(node->nics);
    free(node->compared);
    free(node->troubles);
    free(node->profiles);
    free(node->hostname);
    free(node);
}

size_t fleet_compared_count(void)
{
    size_t count = 0;
    for (const struct key_path *key = keys_for(USE_PEERS); key->path; key++)
        count++;
    return count;
}

bool fleet_lists(const struct fleet_gpu *gpu)
{
    return gpu->is_picked && gpu->is_found;
}

bool fleet_lists_some(const struct fleet_node *node)
{
    for (size_t i = 0; i < node->gpu_count; i++)
        if (fleet_lists(&node->gpus[i]))
            return true;
    return false;
}

bool fleet_has_unknown_gpu(const struct fleet_node *node)
{
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++)
        if (gpu->counts && text_equal(gpu->facts[FACT_STATE], state_name(STATE_UNKNOWN)))
            return true;
    return false;
}
