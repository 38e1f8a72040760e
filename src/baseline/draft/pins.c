/* Taking from a document what an operator would pin, and nothing that is particular to one node. */
#include "baseline/draft/pins.h"

#include "base/text.h"
#include "query/test.h"

#include <stdlib.h>

/* clang-format off */
const struct pin pins[] = {
    {DOCUMENT(summary.gpu_count), PIN_NUMBER, "GPUs"},
    {OF_GPUS(model), PIN_VALUE, NULL},
    {OF_GPUS(memory_bytes), PIN_VALUE, NULL},
    {OF_GPUS(links), PIN_ACTIVE_COUNT, NULL},
    {OF_GPUS(driver.name), PIN_VALUE, "Driver and firmware"},
    {OF_GPUS(driver.version), PIN_MINIMUM, NULL},
    {OF_GPUS(vbios_version), PIN_RISING, NULL},
    {OF_GPUS(firmware_version), PIN_RISING, NULL},
    {OF_GPUS(settings.ecc), PIN_RISING, "Modes"},
    {OF_GPUS(settings.mig), PIN_VALUE, NULL},
    {OF_GPUS(settings.persistence), PIN_ADVISED, NULL},
    {OF_GPUS(settings.compute_mode), PIN_VALUE, NULL},
    {OF_GPUS(settings.power_limit_milliwatts), PIN_VALUE, NULL},
    {OF_GPUS(settings.compute_partition), PIN_VALUE, NULL},
    {OF_GPUS(settings.memory_partition), PIN_VALUE, NULL},
    {DOCUMENT(host.cpu_count), PIN_NUMBER, "The server"},
    {DOCUMENT(host.memory_bytes), PIN_ROUGH_MINIMUM, NULL},
    {DOCUMENT(host.bios_version), PIN_ADVISED, NULL},
    {DOCUMENT(host.iommu), PIN_VALUE, NULL},
    {DOCUMENT(host.gpudirect_modules), PIN_ITEMS, NULL},
    {DOCUMENT(summary.nvswitch_count), PIN_NUMBER, NULL},
    {DOCUMENT(summary.nic_count), PIN_NUMBER, "NICs, and their paths to the GPUs"},
    {OF_NEAREST_NICS(pcie), PIN_VALUE, NULL},
};
/* clang-format on */

struct reading {
    const struct pin *pin;
    const struct query_path *path;
    cJSON *values;
    bool has_gap;
};

static void add_member(cJSON *set, const char *text)
{
    if (text && !cJSON_GetObjectItemCaseSensitive(set, text))
        cJSON_AddItemToObject(set, text, json_unsigned(1));
}

void draft_count(cJSON *counts, const char *key)
{
    json_set(counts, key, json_unsigned(json_count(cJSON_GetObjectItemCaseSensitive(counts, key), "") + 1));
}

static void read_value(const struct found *found, void *context)
{
    struct reading *reading = context;
    /* NVIDIA's driver shows no links in MIG mode. */
    if (reading->pin->form == PIN_ACTIVE_COUNT && json_is_true(found->gpu, GPU(settings.mig)))
        return;
    if (!found->value || query_is_in_doubt(reading->path, found))
        reading->has_gap = true;
    else if (reading->pin->form == PIN_ACTIVE_COUNT)
        add_member(reading->values, text_from_unsigned(document_count_active(found->value)).text);
    else if (reading->pin->form == PIN_ITEMS)
        for (const cJSON *item = found->value->child; item; item = item->next)
            add_member(reading->values, value_text(item));
    else
        add_member(reading->values, value_text(found->value));
}

static void read_nic(struct draft_node *node, const cJSON *nic)
{
    cJSON *rates = cJSON_CreateObject();
    const cJSON *ports = document_count_active_ports(nic) ? json_get(nic, NIC(ports)) : NULL;
    const cJSON *item;
    cJSON_ArrayForEach (item, ports)
        add_member(rates, value_text(json_get(item, PORT(rate_mbps))));
    cJSON_ArrayForEach (item, rates)
        draft_count(node->rates, item->string);
    cJSON_Delete(rates);
    const char *board = json_text(nic, NIC(board_id));
    if (!board)
        return;
    draft_count(node->boards, board);
    cJSON *versions = cJSON_GetObjectItemCaseSensitive(node->firmware, board);
    add_member(versions ? versions : cJSON_AddObjectToObject(node->firmware, board),
               json_text(nic, NIC(firmware_version)));
    add_member(node->firmware_gaps, json_get(nic, NIC(firmware_version)) ? NULL : board);
}

static void find_gap(const struct found *found, void *context)
{
    struct reading *reading = context;
    reading->has_gap |= !found->value && query_is_in_doubt(reading->path, found);
}

static void read_path(const cJSON *document, const char *text, query_visitor *visit, struct reading *reading)
{
    struct query_path path;
    struct error error;
    if (!query_path_read(&path, FROM_DOCUMENT, text, &error))
        abort();
    reading->path = &path;
    query_visit(&path, &(struct found){.document = document, .value = document}, visit, reading);
    reading->path = NULL;
    query_path_free(&path);
}

/* NICs cannot be counted by a value that one of them did not give. */
static void drop_if_unread(cJSON **counts, const cJSON *document, const char *path)
{
    struct reading reading = {0};
    read_path(document, path, find_gap, &reading);
    if (!reading.has_gap)
        return;
    cJSON_Delete(*counts);
    *counts = NULL;
}

struct draft_node *draft_node_read(const cJSON *document)
{
    struct draft_node *node = allocate(1, sizeof *node);
    const char *product = json_text(document, DOCUMENT(host.product));
    *node = (struct draft_node){.id = copy_text(json_text(document, DOCUMENT(host.id))),
                                .product = product ? copy_text(product) : NULL,
                                .chips = cJSON_CreateObject(),
                                .all_chips = cJSON_CreateObject(),
                                .verdict = document_verdict(document)};

    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        add_member(node->all_chips, json_text(gpu, GPU(pci.device_id)));
        add_member(node->chips, document_counts_gpu(gpus, gpu) ? json_text(gpu, GPU(pci.device_id)) : NULL);
        node->has_mig |= json_is_true(gpu, GPU(settings.mig));
    }
    json_sort(node->chips, json_compare_keys);
    for (size_t i = 0; i < PIN_COUNT; i++) {
        struct reading reading = {.pin = &pins[i], .values = cJSON_CreateObject()};
        read_path(document, pins[i].path, read_value, &reading);
        node->values[i] = reading.values;
        node->is_whole[i] = !reading.has_gap && (reading.values->child || pins[i].form == PIN_ITEMS);
    }
    if (!json_get(document, DOCUMENT(nics)))
        return node;
    node->rates = cJSON_CreateObject();
    node->boards = cJSON_CreateObject();
    node->firmware = cJSON_CreateObject();
    node->firmware_gaps = cJSON_CreateObject();
    for (const cJSON *nic = json_get(document, DOCUMENT(nics))->child; nic; nic = nic->next)
        read_nic(node, nic);
    drop_if_unread(&node->rates, document, OF_PORTS(state));
    drop_if_unread(&node->rates, document, OF_PORTS(rate_mbps));
    drop_if_unread(&node->boards, document, OF_NICS(board_id));
    return node;
}

void draft_node_free(void *item)
{
    struct draft_node *node = item;
    if (!node)
        return;
    for (size_t i = 0; i < PIN_COUNT; i++)
        cJSON_Delete(node->values[i]);
    cJSON_Delete(node->chips);
    cJSON_Delete(node->all_chips);
    cJSON_Delete(node->rates);
    cJSON_Delete(node->boards);
    cJSON_Delete(node->firmware);
    cJSON_Delete(node->firmware_gaps);
    free(node->product);
    free(node->id);
    free(node);
}
