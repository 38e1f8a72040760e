/* From NVML's counts, flags and masks to a card's health. */
#include "sources/nvidia/nvml/health.h"
#include "base/memory.h"
#include "base/text.h"
#include "document/document.h"
#include "probe/values.h"
#include "sources/nvidia/nvml/abi.h"
#include "sources/nvidia/nvml/table.h"
#include "sources/nvidia/view.h"

static const struct mapping mappings[] = {
    {NVML(ecc_uncorrectable_volatile), GPU(health.ecc_uncorrectable), false},
    {NVML(ecc_uncorrectable_aggregate), GPU(health.ecc_uncorrectable_lifetime), false},
    {NVML(ecc_correctable_volatile), GPU(health.ecc_correctable), false},
    {NVML(ecc_correctable_aggregate), GPU(health.ecc_correctable_lifetime), false},
    {NVML(banks_without_spare_rows), GPU(health.banks_without_spare_rows), false},
    {NVML(pcie_correctable_errors), GPU(health.pcie_correctable_errors), false},
    {NVML(pcie_nonfatal_errors), GPU(health.pcie_nonfatal_errors), false},
    {NVML(pcie_fatal_errors), GPU(health.pcie_fatal_errors), false},
    {NVML(pcie_replays), GPU(health.pcie_replays), false},
    {NVML(row_remap_pending), GPU(health.row_remap_pending), false},
    {NVML(row_remap_failed), GPU(health.row_remap_failed), false},
    {NVML(retired_pages_pending), GPU(health.page_retirement_pending), false},
    {NVML(channel_repair_pending), GPU(health.channel_repair_pending), false},
    {NVML(tpc_repair_pending), GPU(health.tpc_repair_pending), false},
    {NVML(sram_threshold_exceeded), GPU(health.sram_threshold_exceeded), false},
    {NVML(unrepairable_memory), GPU(health.memory_unrepairable), false},
    {NVML(vgpu_licensed), GPU(health.licensed), false},
};

static void set_sum(struct view *view, const char *fact, const char *first, const char *second)
{
    uint64_t a;
    uint64_t b;
    if (json_to_unsigned(view->record->attributes, first, &a) &&
        json_to_unsigned(view->record->attributes, second, &b))
        json_set_path(view->facts, fact, json_unsigned(a + b));
}

/* Each generation of NVLink has counters of its own: for the whole GPU, or two kinds for each link. */
static void sum_links(struct view *view, const char *fact, const char *total, const char *const kinds[2])
{
    uint64_t sum = 0;
    bool is_known = false;
    const cJSON *link;
    cJSON_ArrayForEach (link, json_get(view->record->attributes, NVML(nvlinks))) {
        const cJSON *own = json_get(link, kinds[0]) ? json_get(link, kinds[0]) : json_get(link, kinds[1]);
        sum += json_count(own, "");
        is_known |= own != NULL;
    }
    if (is_known || json_to_unsigned(view->record->attributes, total, &sum))
        json_set_path(view->facts, fact, json_unsigned(sum));
}

static void set_seconds(struct view *view, const char *fact, const char *first, const char *second)
{
    const cJSON *attributes = view->record->attributes;
    uint64_t nanoseconds = json_count(attributes, first) + (second ? json_count(attributes, second) : 0);
    if (json_get(attributes, first))
        json_set_path(view->facts, fact, json_unsigned(nanoseconds / 1000000000));
}

static void view_counters(struct view *view)
{
    sum_links(view, GPU(health.nvlink_errors), NVML(nvlink_data_crc_errors),
              (const char *const[]){NVML_LINK(crc_errors), NVML_LINK(receive_errors)});
    sum_links(view, GPU(health.nvlink_recoveries), NVML(nvlink_recoveries),
              (const char *const[]){NVML_LINK(recoveries), NVML_LINK(recovery_events)});
    set_seconds(view, GPU(health.thermal_slowdown_seconds), NVML(hardware_thermal_slowdown_ns),
                NVML(software_thermal_slowdown_ns));
    set_seconds(view, GPU(health.power_brake_seconds), NVML(power_brake_ns), NULL);
}

static void view_clocks(struct view *view, const cJSON *attributes)
{
    uint64_t reasons;
    if (!json_to_unsigned(attributes, NVML(clock_event_reasons.raw), &reasons))
        return;
    json_set_path(view->facts, GPU(health.power_brake),
                  cJSON_CreateBool((reasons & NV_REASON_POWER_BRAKE) != 0));
    json_set_path(view->facts, GPU(health.thermal_slowdown),
                  cJSON_CreateBool((reasons & NV_REASON_HARDWARE_THERMAL) != 0));
    /* Under a light load a GeForce goes to a slower state, and slows its link with it. */
    if (!(reasons & NV_REASON_IDLE) && json_count(attributes, NVML(performance_state)) <= NV_PSTATE_2)
        json_set_path(view->facts, GPU(pci.link.busy_generation),
                      json_copy(json_get(attributes, NVML(pcie_link_generation))));
}

/* The mask has four fields of two bits, in which 1 is true, and then four bits for the configuration. */
static cJSON *list_fabric_faults(uint64_t mask)
{
    static const char *const conditions[] = {"degraded_bandwidth", "route_recovery", "route_unhealthy",
                                             "access_timeout_recovery"};
    static const struct symbol mistakes[] = {{2, "incorrect_system_guid"}, {3, "incorrect_chassis_serial"},
                                             {4, "no_partition"},          {5, "insufficient_nvlinks"},
                                             {6, "incompatible_firmware"}, {7, "invalid_location"},
                                             {8, "invalid_gpu_state"},     {0}};
    cJSON *faults = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT(conditions); i++)
        if ((mask >> 2 * i & 3) == 1)
            json_append(faults, json_string(conditions[i]));
    const char *mistake = symbol_name(mistakes, mask >> 8 & 15);
    if ((mask >> 8 & 15) > 1)
        json_append(faults, json_string(mistake ? mistake : "incorrect_configuration"));
    return faults;
}

static void view_fabric(struct view *view, const cJSON *attributes)
{
    uint64_t mask = json_count(attributes, NVML(fabric_health_mask));
    uint64_t summary = json_count(attributes, NVML(fabric_health_summary));
    if (json_count(attributes, NVML(fabric_state.raw)) != NV_GPU_FABRIC_STATE_COMPLETED ||
        (!mask && !summary))
        return;
    /* A recovery ends by itself, so a summary that rests on one alone is no fault. */
    bool is_recovering = (mask >> 2 & 3) == 1 || (mask >> 6 & 3) == 1;
    bool is_unhealthy = (mask >> 4 & 3) == 1 || (mask >> 8 & 15) > 1 ||
                        (summary == NV_GPU_FABRIC_HEALTH_SUMMARY_UNHEALTHY && !is_recovering);
    bool is_degraded = (mask & 3) == 1 || summary == NV_GPU_FABRIC_HEALTH_SUMMARY_LIMITED_CAPACITY;
    json_set_path(view->facts, GPU(fabric.health),
                  json_string(is_unhealthy  ? FABRIC_UNHEALTHY
                              : is_degraded ? FABRIC_DEGRADED
                                            : FABRIC_HEALTHY));
    json_set_path(view->facts, GPU(fabric.faults), list_fabric_faults(mask));
}

static void view_attestation(struct view *view, const cJSON *system)
{
    uint64_t mode = 0;
    if (json_to_unsigned(system, NVML_SYSTEM(confidential_multi_gpu_mode), &mode))
        json_set_path(view->facts, GPU(settings.protected_pcie),
                      cJSON_CreateBool(mode == NV_CC_SYSTEM_MULTIGPU_PROTECTED_PCIE));
    const cJSON *ready = json_get(system, NVML_SYSTEM(confidential_gpus_ready));
    if (ready && (mode || json_is_true(system, NVML_SYSTEM(confidential_computing))))
        json_set_path(view->facts, GPU(health.awaits_attestation), cJSON_CreateBool(cJSON_IsFalse(ready)));
}

void nvml_view_health(struct view *view)
{
    const cJSON *attributes = view->record->attributes;
    view_map(view, attributes, mappings, COUNT(mappings));
    set_sum(view, GPU(health.remapped_rows), NVML(remapped_rows_correctable),
            NVML(remapped_rows_uncorrectable));
    set_sum(view, GPU(health.retired_pages), NVML(retired_pages_single_bit), NVML(retired_pages_double_bit));
    uint64_t number;
    if (json_to_unsigned(attributes, NVML(recovery_action.raw), &number)) {
        cJSON *name = nvidia_short_name(attributes, NVML(recovery_action), "NVML_GPU_RECOVERY_ACTION_");
        json_set_path(view->facts, GPU(health.recovery_action),
                      name ? name : json_string(text_from_unsigned(number).text));
    }
    /* NVML's own check of the InfoROM takes longer than all other queries together. */
    const cJSON *error;
    cJSON_ArrayForEach (error, view->record->errors)
        if (json_count(error, ERROR(code)) == NV_CORRUPTED_INFOROM)
            json_set_path(view->facts, GPU(health.inforom_corrupt), cJSON_CreateTrue());
    view_counters(view);
    view_clocks(view, attributes);
    view_fabric(view, attributes);
    view_attestation(view, view_group(view));
}
