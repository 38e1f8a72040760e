/* Checks of whether the GPUs answer and their driver works. */
#include "base/text.h"
#include "checks/check.h"

#include <stdlib.h>

bool state_is_caused_by(const cJSON *gpu, const char *cause)
{
    return document_gpu_is(gpu, STATE_DRIVER_ERROR) &&
           text_equal(json_text(gpu, GPU(state_reason.cause)), cause);
}

void raise_with_reason(const struct subject *subject, const char *problem, const char *advice)
{
    const char *reason = json_text(subject->gpu, GPU(state_reason.message));
    raise_finding(subject, "%s (%s). %s", problem, reason ? reason : "no reason was recorded", advice);
}

void check_lost(const struct subject *subject)
{
    if (document_gpu_is(subject->gpu, STATE_LOST))
        raise_with_reason(subject, "The GPU does not answer",
                          "Drain the node, look for Xid or PCIe errors in dmesg, and power-cycle it; if that "
                          "recurs, reseat or replace the card.");
}

void check_bound(const struct subject *subject)
{
    if (document_gpu_is(subject->gpu, STATE_NO_DRIVER))
        raise_finding(subject, "No kernel driver is bound to the GPU. Install the vendor's driver, or see in "
                               "dmesg why it did not load.");
}

void check_driver_versions(const struct subject *subject)
{
    const char *library = json_text(subject->gpu, GPU(state_reason.library));
    if (state_is_caused_by(subject->gpu, CAUSE_VERSION_MISMATCH)) {
        raise_with_reason(subject, "The driver's libraries do not match its kernel module",
                          "Reboot, or reload the NVIDIA modules, to finish the upgrade.");
    } else if (state_is_caused_by(subject->gpu, CAUSE_FOREIGN_LIBRARY)) {
        char *advice = format_text(
            "Take %s off the loader's path; such a library often comes from a cuda-compat package.",
            library ? library : "it");
        raise_with_reason(subject, "The CUDA library that programs find is not the driver's own", advice);
        free(advice);
    }
}

void check_driver(const struct subject *subject)
{
    const char *driver = json_text(subject->gpu, GPU(driver.name));
    if (state_is_caused_by(subject->gpu, CAUSE_FOREIGN_DRIVER))
        raise_finding(subject,
                      "The kernel driver %s holds the GPU, so the vendor's libraries cannot use it. Keep "
                      "that driver from loading, rebuild the initramfs, and reboot.",
                      driver ? driver : "that is bound");
    else if (state_is_caused_by(subject->gpu, CAUSE_UNLISTED))
        raise_with_reason(subject, "The vendor's compute library does not see the GPU",
                          "Install a release of it that supports this card and this kernel.");
    else if (document_gpu_is(subject->gpu, STATE_DRIVER_ERROR) &&
             !state_is_caused_by(subject->gpu, CAUSE_VERSION_MISMATCH) &&
             !state_is_caused_by(subject->gpu, CAUSE_FOREIGN_LIBRARY) &&
             !state_is_caused_by(subject->gpu, CAUSE_FABRIC_NOT_READY))
        raise_with_reason(subject, "The driver fails for the GPU",
                          "Look in dmesg for the cause; if it names none, reload the driver.");
}

/* Recovering the IMEX domain is a matter for the rack, and an action without a name may be as harmless. */
void check_recovery_action(const struct subject *subject)
{
    static const struct {
        const char *actions;
        const char *advice;
    } remedies[] = {
        {"gpu_reset drain_and_reset bus_reset", "Drain the GPU, and reset it or reboot."},
        {"drain_p2p", "End the jobs that use its links to other GPUs, and then ask again."},
        {"node_reboot system_reboot", "Drain the node, and reboot it."},
    };
    const char *action = json_text(subject->gpu, GPU(health.recovery_action));
    for (size_t i = 0; i < COUNT(remedies); i++)
        if (text_has_word(remedies[i].actions, action))
            raise_finding(subject, "After a fault, the driver asks for the recovery action %s. %s", action,
                          remedies[i].advice);
}
