/* What amdgpu and KFD say of a card. */
#include "base/text.h"
#include "inventory/card.h"
#include "sources/amd/amdgpu.h"
#include "sources/amd/health.h"
#include "sources/pci/ids.h"
#include "sources/pci/pci.h"

#include <stdlib.h>

/* A later row replaces an earlier one. The power cap is not the limit "as it was set", which is in the
 * fingerprint. */
static const struct mapping mappings[] = {
    {AMDGPU(marketing_name), GPU(model), true},
    {AMDGPU(product_name), GPU(model), true},
    {AMDGPU(product_number), GPU(part_number), true},
    {AMDGPU(serial_number), GPU(serial), true},
    {AMDGPU(vbios_version), GPU(vbios_version), true},
    {AMDGPU(firmware), GPU(firmware), false},
    {AMDGPU(power_cap_milliwatts), GPU(settings.enforced_power_limit_milliwatts), false},
    {AMDGPU(pcie_replays), GPU(health.pcie_replays), false},
    {AMDGPU(xgmi_links_down), GPU(health.xgmi_links_down), false},
    {AMDGPU(vram_total_bytes), GPU(memory_bytes), false},
    {AMDGPU(gfx_target), GPU(architecture), false},
    {AMDGPU(compute_units), GPU(compute.units), false},
    {AMDGPU(waves_per_compute_unit), GPU(compute.warps_per_unit), false},
    {AMDGPU(wavefront_size), GPU(compute.lanes_per_warp), false},
    {AMDGPU(compute_partition), GPU(settings.compute_partition), true},
    {AMDGPU(memory_partition), GPU(settings.memory_partition), true},
    {AMDGPU(xgmi_hive_id), GPU(fabric.hive_id), true},
    {AMDGPU(vendor_id), GPU(pci.vendor_id), false},
    {AMDGPU(device_id), GPU(pci.device_id), false},
};

/* Instruction sets that exist only inside processors. */
#define APU_TARGETS                                                                                          \
    "gfx801 gfx810 gfx902 gfx909 gfx90c gfx1013 gfx1033 gfx1035 gfx1036 gfx1037 gfx1103 gfx1150 gfx1151 "    \
    "gfx1152 gfx1153"

static const char *device_id(const cJSON *attributes)
{
    const char *id = json_text(attributes, AMDGPU(device_id));
    return id ? id : "";
}

/* 0 where it cannot be told. A virtual function may be any part of a card, so only physical ids count. */
static uint64_t count_expected_partitions(const cJSON *attributes)
{
    static const struct {
        const char *device_ids;
        uint64_t dies;
    } chips[] = {{"74a1 74a5 74a9 75a0 75a3", 8}, {"74a0", 6}, {"74a2 74a8", 4}};
    static const char *const modes[] = {"SPX", "DPX", "TPX", "QPX"};
    const char *mode = json_text(attributes, AMDGPU(compute_partition));
    uint64_t dies_each =
        json_count(cJSON_GetArrayItem(json_get(attributes, AMDGPU(kfd_nodes)), 0), KFD_NODE(xcc_count));
    for (size_t i = 0; i < COUNT(chips); i++) {
        if (!text_has_word(chips[i].device_ids, device_id(attributes)))
            continue;
        for (size_t j = 0; j < COUNT(modes); j++)
            if (text_equal(mode, modes[j]))
                return j + 1;
        return dies_each ? chips[i].dies / dies_each : text_equal(mode, "CPX") ? chips[i].dies : 0;
    }
    return 0;
}

static void view_partitions(struct view *view, const cJSON *attributes)
{
    const cJSON *nodes = json_get(attributes, AMDGPU(kfd_nodes));
    uint64_t count = (uint64_t)cJSON_GetArraySize(nodes);
    uint64_t expected = count ? count_expected_partitions(attributes) : 0;
    if (count <= 1 && expected <= 1)
        return;
    const cJSON *node;
    cJSON_ArrayForEach (node, nodes) {
        cJSON *partition = view_add_entry(view, GPU(partitions), "xcp");
        json_set(partition, PARTITION(address), json_copy(json_get(node, KFD_NODE(address))));
        json_set(partition, PARTITION(memory_bytes), json_copy(json_get(node, KFD_NODE(memory_bytes))));
        json_set(partition, PARTITION(compute_units), json_copy(json_get(node, KFD_NODE(compute_units))));
    }
    json_set(view->facts, GPU(expected_partition_count), expected ? json_unsigned(expected) : NULL);
    if (count >= expected)
        return;
    /* Sums over the partitions that are there would understate the card. */
    uint64_t units = json_count(view->facts, GPU(compute.units));
    uint64_t memory = json_count(view->facts, GPU(memory_bytes));
    if (units)
        json_set_path(view->facts, GPU(compute.units), json_unsigned(units / count * expected));
    if (memory && memory == json_count(attributes, AMDGPU(kfd_memory_bytes)))
        json_set(view->facts, GPU(memory_bytes), json_unsigned(memory / count * expected));
}

static void view_memory(struct view *view, const cJSON *attributes)
{
    const cJSON *pages = json_get(attributes, AMDGPU(bad_pages));
    if (pages) {
        json_set_path(view->facts, GPU(health.retired_pages), json_copy(json_get(pages, RAS(retired))));
        json_set_path(view->facts, GPU(health.page_retirement_pending),
                      cJSON_CreateBool(json_count(pages, RAS(pending)) != 0));
        json_set_path(view->facts, GPU(health.row_remap_failed),
                      cJSON_CreateBool(json_count(pages, RAS(failed)) != 0));
    }
    uint64_t uncorrectable = 0;
    uint64_t correctable = 0;
    const cJSON *block;
    cJSON_ArrayForEach (block, json_get(attributes, AMDGPU(ras_counts))) {
        /* These two count the errors of links. */
        if (text_has_word("xgmi_wafl pcie_bif", json_text(block, RAS(block))))
            continue;
        uncorrectable += json_count(block, RAS(uncorrectable));
        correctable += json_count(block, RAS(correctable));
        json_set_path(view->facts, GPU(health.ecc_uncorrectable), json_unsigned(uncorrectable));
        json_set_path(view->facts, GPU(health.ecc_correctable), json_unsigned(correctable));
    }
}

static void view_gpu(struct view *view)
{
    const cJSON *attributes = view->record->attributes;
    view_parse_address(view, json_text(attributes, AMDGPU(address)));
    view->is_gpu = true;
    view->vendor = VENDOR_AMD;
    view_map(view, attributes, mappings, COUNT(mappings));
    json_set_path(view->facts, GPU(driver.name), json_string("amdgpu"));

    const char *mode = json_text(view->facts, GPU(settings.compute_partition));
    view->is_split = mode && !text_equal(mode, "SPX");
    /* The spelling that ROCR_VISIBLE_DEVICES takes. */
    const char *unique_id = json_text(attributes, AMDGPU(unique_id));
    if (!text_is_placeholder(unique_id))
        json_set(view->facts, GPU(uuid), json_take_string(format_text("GPU-%s", unique_id)));
    const char *target = json_text(attributes, AMDGPU(gfx_target));
    bool is_mi300a = strtoul(device_id(attributes), NULL, 16) == DEVICE_MI300A;
    if (is_mi300a || text_has_word(APU_TARGETS, target)) {
        json_set(view->facts, GPU(kind), json_string("integrated"));
        json_set(view->facts, GPU(server_grade), is_mi300a ? cJSON_CreateTrue() : NULL);
        /* Its VRAM is only what the BIOS has set aside. Jobs can also use the system's memory. */
        if (json_count(attributes, AMDGPU(kfd_memory_bytes)) >
            json_count(attributes, AMDGPU(vram_total_bytes)))
            json_set(view->facts, GPU(memory_bytes),
                     json_copy(json_get(attributes, AMDGPU(kfd_memory_bytes))));
    }
    view_memory(view, attributes);
    view_partitions(view, attributes);
    uint64_t index = 0;
    const cJSON *peer;
    cJSON_ArrayForEach (peer, json_get(attributes, AMDGPU(xgmi_peers))) {
        cJSON *link = view_add_entry(view, GPU(links), "xgmi");
        json_set(link, LINK(index), json_unsigned(index++));
        json_set(link, LINK(active), cJSON_CreateTrue());
        json_set(link, LINK(peer_kind), json_string("gpu"));
        json_set(link, LINK(peer_address), json_copy(peer));
    }
}

static bool is_only_for_compute(const struct card *card)
{
    const cJSON *pci = card_attributes(card, &pci_walker);
    return text_starts(json_text(pci, PCI(class)), "1200") ||
           text_contains(json_text(pci, PCI(device_name)), "Instinct");
}

/* KFD does not take every chip, so it must be one that has no other use, or whose like it has taken. */
static bool is_missing_from_kfd(const struct card *card)
{
    const cJSON *own = card_attributes(card, &amdgpu_walker);
    if (!card_answers(card, &amdgpu_walker) || json_get(own, AMDGPU(kfd_nodes)) ||
        cJSON_GetArraySize(card_view(card, &amdgpu_walker)->record->errors))
        return false;
    if (is_only_for_compute(card))
        return true;
    for (size_t i = 0; i < card->node->card_count; i++) {
        const cJSON *other = card_attributes(card->node->cards[i], &amdgpu_walker);
        if (json_get(other, AMDGPU(kfd_nodes)) &&
            text_equal(json_text(own, AMDGPU(device_id)), json_text(other, AMDGPU(device_id))))
            return true;
    }
    return false;
}

static void judge(struct card *card, const struct answer *answer)
{
    if (!card_diagnose_files(card, answer) && is_missing_from_kfd(card))
        card_diagnose(card,
                      (struct diagnosis){STATE_DRIVER_ERROR, BY_ABSENCE, .answer = answer,
                                         .symptom = "KFD, amdgpu's compute interface, does not list it"});
}

const struct interpreter amdgpu_interpreter = {.view = view_gpu, .judge = judge};
