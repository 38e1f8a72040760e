/* Checks of a GPU's memory. */
#include "base/text.h"
#include "checks/check.h"

#include <inttypes.h>

/* Errors from before the last reset are history: their rows have been remapped. */
void check_ecc(const struct subject *subject)
{
    uint64_t errors = json_count(subject->gpu, GPU(health.ecc_uncorrectable));
    if (errors)
        raise_finding(subject,
                      "Uncorrectable memory errors since the driver loaded: %" PRIu64
                      ". %s; if they recur, replace it.",
                      errors,
                      text_equal(json_text(subject->gpu, GPU(driver.name)), "amdgpu")
                          ? "Drain the node and reboot, since a reset of the GPU keeps the count"
                          : "Drain and reset the GPU");
}

void check_remap_failed(const struct subject *subject)
{
    if (json_is_true(subject->gpu, GPU(health.row_remap_failed)))
        raise_finding(subject, "Faulty memory could not be taken out of use. Drain the GPU, run the vendor's "
                               "field diagnostic, and replace it.");
}

void check_remap_pending(const struct subject *subject)
{
    if (json_is_true(subject->gpu, GPU(health.row_remap_pending)) ||
        json_is_true(subject->gpu, GPU(health.page_retirement_pending)))
        raise_finding(subject, "Faulty memory is waiting to be taken out of use. Reset the GPU or reboot "
                               "when its jobs have ended.");
}

void check_unrepairable(const struct subject *subject)
{
    bool is_sram = json_is_true(subject->gpu, GPU(health.sram_threshold_exceeded));
    if (is_sram || json_is_true(subject->gpu, GPU(health.memory_unrepairable)))
        raise_finding(subject, "%s. Drain the GPU, run the vendor's field diagnostic, and replace it.",
                      is_sram ? "Uncorrectable SRAM errors have passed the vendor's threshold"
                              : "The memory has a fault that cannot be repaired");
}

void check_repair_pending(const struct subject *subject)
{
    bool is_channel = json_is_true(subject->gpu, GPU(health.channel_repair_pending));
    if (is_channel || json_is_true(subject->gpu, GPU(health.tpc_repair_pending)))
        raise_finding(subject,
                      "A faulty %s is waiting to be replaced by a spare. Reset the GPU or reboot when its "
                      "jobs have ended.",
                      is_channel ? "memory channel" : "processing cluster (TPC)");
}
