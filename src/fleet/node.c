/* Taking from a document the facts that the report needs. */
#include "fleet/node.h"

#include "base/text.h"
#include "document/evidence.h"
#include "fleet/page.h"
#include "render/columns.h"
#include "render/rows.h"

#include <stdlib.h>
#include <string.h>

static const char *const fact_paths[FACT_COUNT] = {
    [FACT_ID] = GPU(id),
    [FACT_STATE] = GPU(state),
    [FACT_MODEL] = GPU(model),
    [FACT_SLOT] = GPU(pci.slot),
    [FACT_VENDOR] = GPU(pci.vendor_id),
    [FACT_CHIP] = GPU(pci.device_id),
    [FACT_MEMORY] = GPU(memory_bytes),
    [FACT_VBIOS] = GPU(vbios_version),
    [FACT_DRIVER] = GPU(driver.version),
    [FACT_CUDA] = GPU(driver.cuda_version),
    [FACT_FIRMWARE] = NIC(firmware_version),
    [FACT_BOARD] = NIC(board_id),
};

static const char *keep_value(struct fleet *fleet, const cJSON *object, const char *path)
{
    return fleet_keep(fleet, value_text(json_get(object, path)));
}

/* A node's devices mostly agree, so the one before saves the search. */
static const char *keep_like(struct fleet *fleet, const char *text, const char *const *before, size_t index)
{
    return before && text_equal(before[index], text) ? before[index] : fleet_keep(fleet, text);
}

static char *copy_known(const char *text)
{
    return text ? copy_text(text) : NULL;
}

static void take_facts(struct fleet *fleet, const cJSON *device, const char *const *before,
                       const char **facts)
{
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        facts[fact] = keep_like(fleet, value_text(json_get(device, fact_paths[fact])), before, fact);
}

static void take_groups(struct fleet *fleet, const cJSON *document, const cJSON *gpu, const char **values)
{
    for (size_t i = 0; i < fleet->questions->groups.count; i++) {
        char *text = selector_read(&fleet->questions->groups.items[i], document, gpu);
        values[i] = fleet_keep(fleet, text);
        free(text);
    }
}

/* Bridged cards that lose their links look like cards without a bridge, so only the fleet can tell. */
static void take_compared(struct fleet *fleet, const cJSON *document, const cJSON *gpu,
                          const char *const *before, const char **values)
{
    size_t count = 0;
    for (const struct key_path *key = keys_for(USE_PEERS); key->path; key++, count++) {
        bool is_links = key->key->field.shape->kind == SHAPE_ARRAY;
        const cJSON *value = is_links ? evidence_get(document, gpu, key->path) : json_get(gpu, key->path);
        if (!is_links)
            values[count] = keep_like(fleet, value_text(value), before, count);
        else if (value && !json_is_true(gpu, GPU(settings.mig)))
            values[count] =
                keep_like(fleet, text_from_unsigned(document_count_active(value)).text, before, count);
    }
    take_groups(fleet, document, gpu, values + count);
}

static struct spooled spool_row(struct fleet *fleet, const cJSON *document, const cJSON *gpu)
{
    struct buffer row = {0};
    if (fleet->questions->columns.count)
        questions_write_row(fleet->questions, document, gpu, &row);
    else
        (fleet->rows == ROWS_CSV ? csv_row : ndjson_row)(document, gpu, &row);
    struct spooled place = spool_add(&fleet->spool, &row);
    buffer_free(&row);
    return place;
}

static void take_gpus(struct fleet *fleet, struct fleet_node *node, const cJSON *document)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    size_t count = (size_t)cJSON_GetArraySize(gpus);
    size_t width = fleet_compared_count() + fleet->questions->groups.count;
    node->gpus = allocate(count, sizeof *node->gpus);
    node->compared = allocate(count ? count : 1, width * sizeof *node->compared);
    if (!count)
        take_groups(fleet, document, NULL, node->compared + fleet_compared_count());
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next, node->gpu_count++) {
        struct fleet_gpu *kept = &node->gpus[node->gpu_count];
        enum truth is_picked = questions_accept(fleet->questions, document, gpu);
        *kept = (struct fleet_gpu){
            .uuid = copy_known(json_text(gpu, GPU(uuid))),
            .serial = copy_known(json_text(gpu, GPU(serial))),
            .compared = node->compared + node->gpu_count * width,
            .is_ready = document_gpu_is_ready(gpu),
            .counts = document_counts_gpu(gpus, gpu),
            .is_picked = is_picked == TRUTH_YES,
            .is_found = !fleet->search || document_device_mentions(gpu, fleet->search),
        };
        node->has_gpu_in_doubt |= is_picked == TRUTH_UNKNOWN;
        take_facts(fleet, gpu, node->gpu_count ? kept[-1].facts : NULL, kept->facts);
        take_compared(fleet, document, gpu, node->gpu_count ? kept[-1].compared : NULL, kept->compared);
        if (fleet->rows && fleet_lists(kept) && node->is_picked == TRUTH_YES)
            kept->row = spool_row(fleet, document, gpu);
    }
}

static int compare_falling(const void *left, const void *right)
{
    return (*(const uint64_t *)left < *(const uint64_t *)right) -
           (*(const uint64_t *)left > *(const uint64_t *)right);
}

/* Such as "8 x 400 Gb/s, 2 x 25 Gb/s". On its own node, a port without a cable looks like one that needs
 * none. */
static const char *keep_active_ports(struct fleet *fleet, const cJSON *nics)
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
    const char *kept = fleet_keep(fleet, count ? text.data : "none");
    buffer_free(&text);
    free(rates);
    return kept;
}

static void take_surroundings(struct fleet *fleet, struct fleet_node *node, const cJSON *document)
{
    const cJSON *nics = json_get(document, DOCUMENT(nics));
    node->facts[NODE_BIOS] = keep_value(fleet, document, DOCUMENT(host.bios_version));
    node->facts[NODE_BMC] = keep_value(fleet, document, DOCUMENT(host.bmc_version));
    node->nics = allocate((size_t)cJSON_GetArraySize(nics), sizeof *node->nics);
    if (!nics)
        return;
    for (const cJSON *nic = nics->child; nic; nic = nic->next, node->nic_count++)
        take_facts(fleet, nic, node->nic_count ? node->nics[node->nic_count - 1].facts : NULL,
                   node->nics[node->nic_count].facts);
    node->facts[NODE_NIC_COUNT] = fleet_keep(fleet, text_from_unsigned(node->nic_count).text);
    node->facts[NODE_NIC_PORTS] = keep_active_ports(fleet, nics);
}

static struct trouble *add_trouble(struct fleet *fleet, struct fleet_node *node, const char *degree,
                                   const char *name)
{
    node->troubles = grow(node->troubles, node->trouble_count, sizeof *node->troubles);
    node->troubles[node->trouble_count] =
        (struct trouble){.degree = fleet_keep(fleet, degree), .name = fleet_keep(fleet, name)};
    return &node->troubles[node->trouble_count++];
}

static void take_finding(struct fleet *fleet, struct fleet_node *node, const cJSON *finding)
{
    struct trouble *trouble =
        add_trouble(fleet, node, json_text(finding, FINDING(severity)), json_text(finding, FINDING(code)));
    if (!finding_is_of_baseline(finding))
        return;
    trouble->message = keep_value(fleet, finding, FINDING(message));
    trouble->profile = keep_value(fleet, finding, FINDING(profile));
    trouble->path = keep_value(fleet, finding, FINDING(path));
    trouble->expected = keep_value(fleet, finding, FINDING(expected));
    trouble->actual = keep_value(fleet, finding, FINDING(actual));
}

static void mark_unfit(struct fleet_node *node, const char *gpu_id)
{
    for (size_t i = 0; i < node->gpu_count; i++)
        node->gpus[i].is_unfit |= !gpu_id || text_equal(node->gpus[i].facts[FACT_ID], gpu_id);
}

static void take_troubles(struct fleet *fleet, struct fleet_node *node, const cJSON *document)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings))) {
        take_finding(fleet, node, item);
        if (finding_verdict(item) != VERDICT_PASS)
            mark_unfit(node, json_text(item, FINDING(gpu_id)));
    }
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(sources))) {
        const char *status = json_text(item, SOURCE(status));
        if (status_lowers_complete(item->string, status))
            add_trouble(fleet, node, status, item->string)->is_source = true;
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
        [NODE_NIC_COUNT] = {DOCUMENT(summary.nic_count), DOCUMENT(nics)},
        [NODE_NIC_PORTS] = {"nics.ports.state", "nics.ports.rate_mbps"},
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
    node->has_rule_for_count =
        has_rule(baseline, node, DOCUMENT(summary.gpu_count)) || has_rule(baseline, node, DOCUMENT(gpus));
    node->has_rule_for_nic_firmware = has_rule(baseline, node, "nics.firmware_version");
}

/* Takes the value. */
static const char *keep_json(struct fleet *fleet, cJSON *value)
{
    struct buffer text = {0};
    json_print(value, JSON_COMPACT, &text);
    const char *kept = fleet_keep(fleet, text.data);
    buffer_free(&text);
    cJSON_Delete(value);
    return kept;
}

struct fleet_node *fleet_node_make(struct fleet *fleet, const cJSON *document, struct stamp stamp)
{
    struct fleet_node *node = allocate(1, sizeof *node);
    *node = (struct fleet_node){
        .hostname = copy_known(json_text(document, DOCUMENT(host.hostname))),
        .product = keep_value(fleet, document, DOCUMENT(host.product)),
        .file = fleet->shelf.files.items[stamp.file].path,
        .collected = stamp.collected,
        .complete = json_is_true(document, DOCUMENT(complete)),
        .verdict = document_verdict(document),
        .has_pci_list = evidence_has_pci_list(document),
        .is_picked = questions_accept(fleet->questions, document, NULL),
    };
    take_gpus(fleet, node, document);
    take_surroundings(fleet, node, document);
    take_troubles(fleet, node, document);
    if (fleet->policy->baseline) {
        node->profiles = baseline_list_fitting(fleet->policy->baseline, document, &node->profile_count);
        give_way_to_rules(fleet->policy->baseline, node);
    }
    if (fleet->keeps_details || fleet->search)
        node->labels = keep_json(fleet, json_copy(json_get(document, DOCUMENT(labels))));
    if (fleet->keeps_details) {
        node->findings = keep_json(fleet, json_copy(json_get(document, DOCUMENT(findings))));
        node->host = keep_json(fleet, page_describe_host(document));
        node->nic_details = keep_json(fleet, page_describe_nics(document));
    }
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
