/* What NVML and /proc/driver/nvidia say of a card. */
#include "sources/nvidia/view.h"

#include "base/text.h"
#include "base/vendors.h"
#include "sources/nvidia/capability.h"
#include "sources/nvidia/nvml/abi.h"
#include "sources/nvidia/nvml/health.h"
#include "sources/nvidia/nvml/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct mapping nvml_mappings[] = {
    {NVML(name), GPU(model), true},
    {NVML(uuid), GPU(uuid), true},
    {NVML(serial), GPU(serial), true},
    {NVML(board_part_number), GPU(part_number), true},
    {NVML(module_id), GPU(module_id), false},
    {NVML(minor_number), GPU(minor_number), false},
    {NVML(vbios_version), GPU(vbios_version), true},
    {NVML(inforom_image_version), GPU(inforom_version), true},
    {NVML(gsp_firmware_version), GPU(gsp_version), true},
    {NVML(memory_total_bytes), GPU(memory_bytes), false},
    {NVML(ecc_mode), GPU(settings.ecc), false},
    {NVML(ecc_mode_pending), GPU(settings.ecc_pending), false},
    {NVML(mig_mode), GPU(settings.mig), false},
    {NVML(mig_mode_pending), GPU(settings.mig_pending), false},
    {NVML(persistence_mode), GPU(settings.persistence), false},
    {NVML(power_limit_milliwatts), GPU(settings.power_limit_milliwatts), false},
    {NVML(pcie_link_width), GPU(pci.link.width), false},
    {NVML(pcie_max_link_width), GPU(pci.link.max_width), false},
    {NVML(pcie_link_generation), GPU(pci.link.generation), false},
    {NVML(pcie_gpu_max_link_generation), GPU(pci.link.max_generation), false},
    {NVML(fabric_cluster_uuid), GPU(fabric.cluster_uuid), true},
    {NVML(fabric_clique_id), GPU(fabric.clique_id), false},
    {NVML(chassis_serial), GPU(chassis.serial), true},
    {NVML(chassis_slot), GPU(chassis.slot), false},
    {NVML(chassis_tray), GPU(chassis.tray), false},
    {NVML(fabric_status), GPU(fabric.status), false},
    {NVML(multi_gpu_board), GPU(multi_gpu_board), false},
    {NVML(enforced_power_limit_milliwatts), GPU(settings.enforced_power_limit_milliwatts), false},
};

static const struct mapping nvml_driver_mappings[] = {
    {NVML_SYSTEM(driver_version), GPU(driver.version), true},
    {NVML_SYSTEM(cuda_driver_version.version), GPU(driver.cuda_version), true},
    {NVML_SYSTEM(confidential_computing), GPU(settings.confidential_computing), false},
};

static const struct mapping procfs_mappings[] = {
    {PROCFS(name), GPU(model), true},
    {PROCFS(uuid), GPU(uuid), true},
    {PROCFS(vbios_version), GPU(vbios_version), true},
    {PROCFS(gsp_firmware_version), GPU(gsp_version), true},
    {PROCFS(minor_number), GPU(minor_number), false},
    {PROCFS(nvlink_disabled), GPU(settings.nvlink_disabled), false},
    {PROCFS(kernel_driver_version), GPU(driver.version), true},
};

static int compare_instances(const cJSON *a, const cJSON *b)
{
    return text_compare(json_text(a, PARTITION(uuid)), json_text(b, PARTITION(uuid)));
}

static void add_instances_and_links(struct view *view, const cJSON *attributes)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(attributes, NVML(mig_instances))) {
        cJSON *partition = nvidia_add_instance(view, json_text(item, NVML_INSTANCE(name)));
        json_set(partition, PARTITION(uuid), json_copy(json_get(item, NVML_INSTANCE(uuid))));
        json_set(partition, PARTITION(memory_bytes),
                 json_copy(json_get(item, NVML_INSTANCE(memory_total_bytes))));
        json_set(partition, PARTITION(compute_units),
                 json_copy(json_get(item, NVML_INSTANCE(multiprocessor_count))));
        json_set(partition, PARTITION(gpu_instance_id),
                 json_copy(json_get(item, NVML_INSTANCE(gpu_instance_id))));
    }
    json_sort(json_get(view->facts, GPU(partitions)), compare_instances);
    cJSON_ArrayForEach (item, json_get(attributes, NVML(nvlinks))) {
        cJSON *link = view_add_entry(view, GPU(links), "nvlink");
        json_set(link, LINK(index), json_copy(json_get(item, NVML_LINK(index))));
        json_set(link, LINK(active), json_copy(json_get(item, NVML_LINK(active))));
        json_set(link, LINK(peer_kind),
                 nvidia_short_name(item, NVML_LINK(peer_type), "NVML_NVLINK_DEVICE_TYPE_"));
        json_set(link, LINK(peer_address), json_copy(json_get(item, NVML_LINK(peer_address))));
        uint64_t rate;
        if (json_to_unsigned(item, NVML_LINK(effective_ber), &rate) && rate & 0xff)
            json_set(link, LINK(bit_error_rate),
                     json_take_string(
                         format_text("%ue-%u", (unsigned)(rate >> 8 & 0xf), (unsigned)(rate & 0xff))));
    }
}

/* NVML packs a device id and its vendor's into eight digits. */
static void split_ids(struct view *view, const char *ids, const char *device_fact, const char *vendor_fact)
{
    if (!ids || strlen(ids) != 8)
        return;
    json_set_path(view->facts, device_fact, json_bytes(ids, 4));
    json_set_path(view->facts, vendor_fact, json_bytes(ids + 4, 4));
}

static void view_nvml(struct view *view)
{
    const cJSON *attributes = view->record->attributes;
    nvidia_start_view(view, nvml_mappings, COUNT(nvml_mappings));
    view_map(view, view_group(view), nvml_driver_mappings, COUNT(nvml_driver_mappings));
    const char *capability = json_text(attributes, NVML(compute_capability));
    if (text_contains(capability, "."))
        capability_set(view, strtoull(capability, NULL, 10), strtoull(strchr(capability, '.') + 1, NULL, 10));
    if (!json_get(view->facts, GPU(architecture))) {
        cJSON *name = nvidia_short_name(attributes, NVML(architecture), "NVML_DEVICE_ARCH_");
        if (name)
            name->valuestring[0] = (char)toupper((unsigned char)name->valuestring[0]);
        json_set(view->facts, GPU(architecture), name);
    }
    split_ids(view, json_text(attributes, NVML(pci_device_id)), GPU(pci.device_id), GPU(pci.vendor_id));
    split_ids(view, json_text(attributes, NVML(pci_subsystem_id)), GPU(pci.subsystem_device_id),
              GPU(pci.subsystem_vendor_id));
    json_set_path(view->facts, GPU(settings.compute_mode),
                  nvidia_short_name(attributes, NVML(compute_mode), "NVML_COMPUTEMODE_"));
    json_set_path(view->facts, GPU(settings.virtualization),
                  nvidia_short_name(attributes, NVML(virtualization_mode), "NVML_GPU_VIRTUALIZATION_MODE_"));
    json_set_path(view->facts, GPU(fabric.state),
                  nvidia_short_name(attributes, NVML(fabric_state), "NVML_GPU_FABRIC_STATE_"));
    if (json_count(attributes, NVML(virtualization_mode.raw)) == NV_GPU_VIRTUALIZATION_MODE_VGPU)
        json_set(view->facts, GPU(kind), json_string("virtual"));
    view->is_split = json_is_true(attributes, NVML(mig_mode));
    add_instances_and_links(view, attributes);
    nvml_view_health(view);
}

static void view_procfs(struct view *view)
{
    nvidia_start_view(view, procfs_mappings, COUNT(procfs_mappings));
    json_set_path(view->facts, GPU(driver.name), json_string("nvidia"));
}

static void judge(struct card *card, const struct answer *answer)
{
    nvidia_judge_failures(card, answer,
                          record_code(&answer->walk) == NV_LIB_RM_VERSION_MISMATCH ? CAUSE_VERSION_MISMATCH
                                                                                   : NULL);
    /* NVIDIA's libraries are installed to be used, and no other driver serves them. Mesa may use the card. */
    const struct view *bus = card_bus_view(card);
    if (card->vendor == VENDOR_NVIDIA && bus && bus->binding == BINDING_DRIVER && !nvidia_drives(card) &&
        record_code(&answer->walk) == NV_DRIVER_NOT_LOADED && !card_answers(card, NULL))
        card_diagnose(card, (struct diagnosis){STATE_DRIVER_ERROR, BY_VERDICT, CAUSE_FOREIGN_DRIVER, answer,
                                               .symptom = "NVML finds NVIDIA's driver not loaded"});
    /* After "RmInitAdapter failed" NVML counts one GPU fewer, as it does in a job that was not given it. */
    const cJSON *procfs = card_attributes(card, &procfs_walker);
    if (json_is_true(procfs, PROCFS(device_file_usable)) && !json_is_true(procfs, PROCFS(excluded)) &&
        !card_answers(card, NULL) && card_is_left_out(card, answer))
        card_diagnose(card, (struct diagnosis){STATE_LOST, BY_ABSENCE, .answer = answer,
                                               .symptom = "the driver has it, but NVML does not list it"});
}

static bool is_unneeded(const struct node *node, const struct answer *answer)
{
    return record_code(&answer->walk) == NV_DRIVER_NOT_LOADED && nvidia_has_no_card(node);
}

const struct interpreter nvml_interpreter = {.view = view_nvml,
                                             .judge = judge,
                                             .may_own = nvidia_may_own,
                                             .is_out_of_reach = nvidia_is_out_of_reach,
                                             .is_unneeded = is_unneeded};

const struct interpreter procfs_interpreter = {.view = view_procfs, .may_own = nvidia_may_own};
