/* Checks of a GPU's modes and firmware. */
#include "base/text.h"
#include "checks/check.h"

#include <inttypes.h>

static bool differ(const cJSON *gpu, const char *path, const char *other_path)
{
    return json_get(gpu, path) && json_get(gpu, other_path) &&
           json_is_true(gpu, path) != json_is_true(gpu, other_path);
}

void check_pending_modes(const struct subject *subject)
{
    bool ecc = differ(subject->gpu, GPU(settings.ecc), GPU(settings.ecc_pending));
    bool mig = differ(subject->gpu, GPU(settings.mig), GPU(settings.mig_pending));
    if (ecc || mig)
        raise_finding(subject, "A change of %s mode is pending. Reset the GPU or reboot to apply it.",
                      !mig   ? "ECC"
                      : !ecc ? "MIG"
                             : "ECC and MIG");
}

void check_compute_mode(const struct subject *subject)
{
    if (text_equal(json_text(subject->gpu, GPU(settings.compute_mode)), "prohibited"))
        raise_finding(subject, "The compute mode is Prohibited, so no job can use the GPU. Unless that is "
                               "meant, set it with nvidia-smi -c DEFAULT.");
}

static bool is_same_part(const cJSON *a, const cJSON *b)
{
    return json_agree(a, b, GPU(model)) && json_agree(a, b, GPU(part_number)) &&
           json_agree(a, b, GPU(pci.subsystem_vendor_id)) && json_agree(a, b, GPU(pci.subsystem_device_id));
}

static size_t count_same_vbios(const cJSON *gpus, const cJSON *gpu)
{
    size_t count = 0;
    for (const cJSON *other = gpus->child; other; other = other->next)
        count += json_agree(gpu, other, GPU(vbios_version)) && is_same_part(gpu, other);
    return count;
}

/* The GPUs of one board, such as a K80's two, may each have a VBIOS of their own. In a guest NVML does not
 * flag such a board, and only the serial tells. */
static bool may_have_own_vbios(const struct subject *subject)
{
    const cJSON *gpu = subject->gpu;
    bool is_in_guest = gpu_is_in_guest(subject);
    for (const cJSON *other = subject->gpus->child; other && is_in_guest && json_get(gpu, GPU(serial));
         other = other->next)
        if (json_agree(gpu, other, GPU(serial)) && !json_agree(gpu, other, GPU(vbios_version)))
            return true;
    return json_is_true(gpu, GPU(multi_gpu_board));
}

void check_vbios(const struct subject *subject)
{
    const cJSON *gpu = subject->gpu;
    const char *own = json_text(gpu, GPU(vbios_version));
    if (!own || may_have_own_vbios(subject))
        return;
    size_t own_count = 0;
    for (const cJSON *other = subject->gpus->child; other; other = other->next) {
        const char *theirs = json_text(other, GPU(vbios_version));
        if (!theirs || text_equal(own, theirs) || !is_same_part(gpu, other))
            continue;
        own_count = own_count ? own_count : count_same_vbios(subject->gpus, gpu);
        if (count_same_vbios(subject->gpus, other) >= own_count) {
            raise_finding(
                subject,
                "Its VBIOS is %s, where the same part in this node has %s. Bring them to one version.", own,
                theirs);
            return;
        }
    }
}

void check_partitions(const struct subject *subject)
{
    uint64_t expected = json_count(subject->gpu, GPU(expected_partition_count));
    uint64_t count = 0;
    const cJSON *partition;
    cJSON_ArrayForEach (partition, json_get(subject->gpu, GPU(partitions)))
        count += text_equal(json_text(partition, PARTITION(kind)), "xcp");
    if (count < expected && expected > 1)
        raise_finding(subject,
                      "Only %" PRIu64 " of its %" PRIu64
                      " partitions are there. Look in dmesg. Older kernels run out of DRM devices at 64, and "
                      "the BMC's display takes one.",
                      count, expected);
}

void check_licence(const struct subject *subject)
{
    if (cJSON_IsFalse(json_get(subject->gpu, GPU(health.licensed))))
        raise_finding(subject, "The vGPU has no licence, so its driver slows it down. Check nvidia-gridd's "
                               "log, and that it can reach the licence server.");
}

void check_inforom(const struct subject *subject)
{
    if (json_is_true(subject->gpu, GPU(health.inforom_corrupt)))
        raise_finding(subject, "The InfoROM is corrupt, so the GPU's record of memory faults cannot be "
                               "trusted. Power-cycle the node; if it stays, ask the vendor to repair it.");
}
