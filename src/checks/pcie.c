/* Checks of the PCIe links of GPUs and NICs. */
#include "base/text.h"
#include "checks/board.h"
#include "checks/check.h"
#include "document/document.h"

#include <inttypes.h>

static uint64_t least(const cJSON *gpu, const char *path, const char *other_path)
{
    uint64_t a = json_count(gpu, path);
    uint64_t b = json_count(gpu, other_path);
    return a < b ? a : b;
}

static uint64_t full_speed(const cJSON *gpu)
{
    return json_get(gpu, GPU(pci.link.port_max_generation))
               ? least(gpu, GPU(pci.link.max_generation), GPU(pci.link.port_max_generation))
               : json_count(gpu, GPU(pci.link.max_generation));
}

/* A module is bolted to its baseboard. */
static const char *advise(const struct subject *subject)
{
    return subject->gpu && board_of(subject->gpu)
               ? "power-cycle the node, and then ask the vendor about the baseboard"
               : "reseat the card, and check its riser and cables";
}

/* Returns whether the device's own link is narrow. */
static bool judge_own_width(const struct subject *subject, const cJSON *device)
{
    uint64_t width = json_count(device, GPU(pci.link.width));
    uint64_t offered = least(device, GPU(pci.link.max_width), GPU(pci.link.port_max_width));
    bool is_narrow = width && width < offered;
    if (is_narrow)
        raise_finding(subject,
                      "The PCIe link runs at x%" PRIu64 ", where card and port can do x%" PRIu64
                      ". To mend it, %s.",
                      width, offered, advise(subject));
    return is_narrow;
}

/* The links between switches do not narrow by idling. One that is still as wide as the card costs it nothing.
 */
static void judge_width_above(const struct subject *subject, const cJSON *device)
{
    uint64_t width = json_count(device, GPU(pci.narrowest_link.width));
    const char *bridge = json_text(device, GPU(pci.narrowest_link.bridge));
    if (width && bridge && width < least(device, GPU(pci.narrowest_link.max_width), GPU(pci.link.max_width)))
        raise_finding(subject,
                      "The PCIe link above the bridge %s runs at x%" PRIu64
                      ", where both its ends can do x%" PRIu64
                      ". Check the cables and risers between that switch and the processor.",
                      bridge, width, json_count(device, GPU(pci.narrowest_link.max_width)));
}

/* Idle GPUs slow their link and some narrow it, so only a link at its full speed is judged. */
void check_pcie_width(const struct subject *subject)
{
    const cJSON *gpu = subject->gpu;
    bool is_at_speed = full_speed(gpu) && json_count(gpu, GPU(pci.link.generation)) >= full_speed(gpu);
    if (!json_is_true(gpu, GPU(pci.link.port_emulated)) && !(is_at_speed && judge_own_width(subject, gpu)))
        judge_width_above(subject, gpu);
}

/* Many NICs are wired narrower than they could be, with bandwidth to spare. Only a link that cannot carry
 * what the ports do is judged. */
static bool is_bottleneck(const struct subject *subject, const char *width_path)
{
    const cJSON *nic = subject->nic;
    /* On HGX B200 boards this ConnectX-7 only manages the NVSwitches, over two lanes. */
    if (text_equal(json_text(nic, NIC(board_id)), "MT_0000001121"))
        return false;
    uint64_t rate = 0;
    const cJSON *other;
    cJSON_ArrayForEach (other, json_get(subject->document, DOCUMENT(nics)))
        rate += document_share_card(nic, other) ? document_nic_rate(other) : 0;
    static const uint64_t lane_mbps[] = {2000, 4000, 7877, 15754, 31508, 60500, 121000};
    uint64_t generation = json_count(nic, NIC(pci.link.generation));
    uint64_t width = json_count(nic, width_path);
    return generation && generation <= COUNT(lane_mbps) && width &&
           !json_is_true(nic, NIC(pci.link.port_emulated)) && width * lane_mbps[generation - 1] < rate;
}

void check_nic_pcie_width(const struct subject *subject)
{
    const cJSON *nic = subject->nic;
    if (!(is_bottleneck(subject, NIC(pci.link.width)) && judge_own_width(subject, nic)) &&
        is_bottleneck(subject, NIC(pci.narrowest_link.width)))
        judge_width_above(subject, nic);
}

/* Idle links rest at the first or second generation. Above that, a GPU that lags behind most of its twins has
 * trained low. */
static bool lags_behind_twins(const struct subject *subject, uint64_t generation)
{
    enum {
        FASTEST_IDLE = 2,
        FEWEST_TWINS = 3
    };
    size_t twins = 0;
    size_t faster = 0;
    for (const cJSON *other = subject->gpus->child; other; other = other->next) {
        if (other == subject->gpu || !json_agree(subject->gpu, other, GPU(pci.device_id)))
            continue;
        twins++;
        /* A twin that is at work says nothing about one that is not. */
        faster += json_count(other, GPU(pci.link.generation)) > generation &&
                  !json_get(other, GPU(pci.link.busy_generation));
    }
    return generation > FASTEST_IDLE && twins >= FEWEST_TWINS && 2 * faster > twins;
}

static void raise_slow(const struct subject *subject, const cJSON *device, uint64_t generation)
{
    raise_finding(subject,
                  "The PCIe link runs at Gen%" PRIu64 ", where card and port can do Gen%" PRIu64
                  ", and not by idling. Check the BIOS's setting for the link, then %s.",
                  generation, full_speed(device), advise(subject));
}

/* The links between switches do not idle, but for that of a switch on a board with several GPUs. */
static bool judge_speed_above(const struct subject *subject, const cJSON *gpu)
{
    uint64_t generation = json_count(gpu, GPU(pci.slowed_link.generation));
    const char *bridge = json_text(gpu, GPU(pci.slowed_link.bridge));
    bool is_slow = bridge && generation < full_speed(gpu) && !json_is_true(gpu, GPU(multi_gpu_board)) &&
                   !json_is_true(gpu, GPU(pci.link.port_emulated));
    if (is_slow)
        raise_finding(
            subject,
            "The PCIe link above the bridge %s runs at Gen%" PRIu64 ", where both its ends can do Gen%" PRIu64
            ". Check the BIOS's setting for that port, and the cables between the switch and the processor.",
            bridge, generation, json_count(gpu, GPU(pci.slowed_link.max_generation)));
    return is_slow;
}

void check_pcie_speed(const struct subject *subject)
{
    const cJSON *gpu = subject->gpu;
    uint64_t seen = json_count(gpu, GPU(pci.link.generation));
    uint64_t busy = json_count(gpu, GPU(pci.link.busy_generation));
    /* sysfs is read before the driver wakes the card. */
    uint64_t generation = busy > seen ? busy : seen;
    if (judge_speed_above(subject, gpu) || !json_get(gpu, GPU(pci.link.port_max_generation)) ||
        json_is_true(gpu, GPU(pci.link.port_emulated)) || generation >= full_speed(gpu))
        return;
    if (busy || lags_behind_twins(subject, generation))
        raise_slow(subject, gpu, generation);
}

void check_nic_pcie_speed(const struct subject *subject)
{
    const cJSON *nic = subject->nic;
    uint64_t generation = json_count(nic, NIC(pci.link.generation));
    if (json_get(nic, NIC(pci.link.port_max_generation)) && generation < full_speed(nic) &&
        is_bottleneck(subject, NIC(pci.link.width)))
        raise_slow(subject, nic, generation);
}

/* Correctable errors grow on healthy links too. */
static void judge_errors(const struct subject *subject, const cJSON *device)
{
    uint64_t fatal = json_count(device, GPU(pci.errors.fatal));
    uint64_t nonfatal = json_count(device, GPU(pci.errors.nonfatal));
    const char *bridge = json_text(device, GPU(pci.bridge_errors.bridge));
    /* A guest has no AER, and only the GPU's own count. */
    fatal = fatal ? fatal : json_count(device, GPU(health.pcie_fatal_errors));
    if (fatal || nonfatal)
        raise_finding(subject,
                      "Uncorrectable PCIe errors since boot: %" PRIu64 " fatal, %" PRIu64
                      " other. Look for AER in dmesg; if they recur, %s.",
                      fatal, nonfatal, advise(subject));
    else if (bridge)
        raise_finding(
            subject,
            "Uncorrectable PCIe errors since boot at the bridges above it, the lowest being %s: %" PRIu64
            " fatal, %" PRIu64 " other. Look for AER in dmesg; if they recur, %s.",
            bridge, json_count(device, GPU(pci.bridge_errors.fatal)),
            json_count(device, GPU(pci.bridge_errors.nonfatal)), advise(subject));
}

void check_pcie_errors(const struct subject *subject)
{
    judge_errors(subject, subject->gpu);
}

void check_nic_pcie_errors(const struct subject *subject)
{
    judge_errors(subject, subject->nic);
}
