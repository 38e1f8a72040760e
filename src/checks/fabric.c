/* Checks of a GPU's standing in its NVLink fabric. */
#include "base/text.h"
#include "checks/board.h"
#include "checks/nvlink.h"

#include <inttypes.h>

#define MANAGER_ADVICE "Check that Fabric Manager (nvidia-fabricmanager) runs and has the driver's version."
#define WAIT_ADVICE "The node has only just booted, so look again in a few minutes."
/* What a GPU without a fabric gives as its status. */
#define STATUS_NOT_SUPPORTED 3

/* What the driver says of the fabric is then an error, whenever it says so. */
static bool has_failed_to_join(const cJSON *gpu)
{
    uint64_t status = json_count(gpu, GPU(fabric.status));
    return text_equal(json_text(gpu, GPU(fabric.state)), FABRIC_COMPLETED) && status &&
           status != STATUS_NOT_SUPPORTED;
}

bool gpu_waits_for_fabric(const cJSON *document, const cJSON *gpu)
{
    return state_is_caused_by(gpu, CAUSE_FABRIC_NOT_READY) && evidence_is_early(document) &&
           !has_failed_to_join(gpu);
}

/* A GPU that is used without its switches never finishes, and needs no fabric. CUDA's answer plays no part,
 * so that the verdict is the same without it. */
static bool is_still_joining(const struct subject *subject)
{
    const char *state = json_text(subject->gpu, GPU(fabric.state));
    return state && !text_equal(state, FABRIC_COMPLETED) && nvlinks_are_wanted(subject, subject->gpu) &&
           board_is_whole(subject);
}

void check_fabric_joined(const struct subject *subject)
{
    bool is_refused = state_is_caused_by(subject->gpu, CAUSE_FABRIC_NOT_READY);
    if (gpu_waits_for_fabric(subject->document, subject->gpu))
        return;
    if (is_refused && json_is_true(subject->gpu, GPU(health.awaits_attestation)))
        raise_with_reason(
            subject, "The confidential GPU does not accept work yet",
            "Complete its attestation, and then set it ready with nvidia-smi conf-compute -srs 1.");
    else if (is_refused)
        raise_with_reason(subject, "The NVLink fabric is not ready", MANAGER_ADVICE);
    else if (has_failed_to_join(subject->gpu))
        raise_finding(subject,
                      "The GPU failed to join the NVLink fabric (NVML error %" PRIu64 "). " MANAGER_ADVICE,
                      json_count(subject->gpu, GPU(fabric.status)));
    else if (is_still_joining(subject) && !evidence_is_early(subject->document))
        raise_finding(subject, "The GPU has not finished joining the NVLink fabric. " MANAGER_ADVICE);
}

void check_fabric_starting(const struct subject *subject)
{
    if (gpu_waits_for_fabric(subject->document, subject->gpu) || nvlinks_are_starting(subject) ||
        (evidence_is_early(subject->document) && is_still_joining(subject)))
        raise_finding(subject, "%s. " WAIT_ADVICE,
                      json_is_true(subject->gpu, GPU(health.awaits_attestation))
                          ? "The confidential GPU still waits for its attestation"
                          : "The NVLink fabric is still coming up");
}

static void raise_on_health(const struct subject *subject, const char *health, const char *advice)
{
    if (!text_equal(json_text(subject->gpu, GPU(fabric.health)), health))
        return;
    struct buffer faults = {0};
    const cJSON *fault;
    cJSON_ArrayForEach (fault, json_get(subject->gpu, GPU(fabric.faults)))
        buffer_format(&faults, "%s%s%s", faults.length ? ", " : " (", fault->valuestring,
                      fault->next ? "" : ")");
    raise_finding(subject, "The NVLink fabric reports that it is %s for this GPU%s. %s", health,
                  buffer_text(&faults), advice);
    buffer_free(&faults);
}

void check_fabric_routes(const struct subject *subject)
{
    raise_on_health(subject, FABRIC_UNHEALTHY,
                    "Drain the node, and read the log of the fabric's manager before you reset the GPU.");
}

void check_fabric_bandwidth(const struct subject *subject)
{
    raise_on_health(subject, FABRIC_DEGRADED,
                    "Look for a switch or a link that is down in the log of the fabric's manager.");
}
