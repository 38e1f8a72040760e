/* Checks of a NIC's driver and ports. A port that never had a link is normal. */
#include "base/text.h"
#include "checks/check.h"
#include "checks/checks.h"
#include "document/document.h"

#include <inttypes.h>

static bool has_twin_with_driver(const struct subject *subject)
{
    const cJSON *other;
    cJSON_ArrayForEach (other, json_get(subject->document, DOCUMENT(nics)))
        if (json_get(other, NIC(driver.name)) && json_get(other, NIC(pci.device_id)) &&
            json_agree(subject->nic, other, NIC(pci.vendor_id)) &&
            json_agree(subject->nic, other, NIC(pci.device_id)) &&
            json_agree(subject->nic, other, NIC(pci.subsystem_device_id)))
            return true;
    return false;
}

/* The rate that like ports have, if more of them are faster than are as slow as this one; or else 0. One card
 * often serves two networks. */
static uint64_t usual_rate(const struct subject *subject, const cJSON *port)
{
    const char *board = json_text(subject->nic, NIC(board_id));
    uint64_t own = json_count(port, PORT(rate_mbps));
    uint64_t fastest = 0;
    int64_t votes = 0;
    const cJSON *nics = board && own ? json_get(subject->document, DOCUMENT(nics)) : NULL;
    const cJSON *nic;
    cJSON_ArrayForEach (nic, nics) {
        const cJSON *other;
        if (!text_equal(json_text(nic, NIC(board_id)), board))
            continue;
        cJSON_ArrayForEach (other, json_get(nic, NIC(ports))) {
            uint64_t rate = json_count(other, PORT(rate_mbps));
            if (rate < own || !json_agree(port, other, PORT(link_layer)))
                continue;
            votes += rate > own ? 1 : -1;
            fastest = rate > fastest ? rate : fastest;
        }
    }
    return votes > 0 ? fastest : 0;
}

static void judge_port(const struct subject *subject, const cJSON *port, struct buffer *faults)
{
    const char *state = json_text(port, PORT(state));
    const char *space = faults->length ? " " : "";
    uint64_t index = json_count(port, PORT(index));
    uint64_t usual = document_port_is_active(port) ? usual_rate(subject, port) : 0;
    /* After a boot, the subnet manager takes a while to find the port. */
    bool is_unmanaged =
        (text_has_word(PORT_INIT " armed", state) ||
         (text_equal(state, PORT_DOWN) && text_equal(json_text(port, PORT(physical_state)), PORT_LINK_UP) &&
          text_equal(json_text(port, PORT(link_layer)), "infiniband"))) &&
        !evidence_is_early(subject->document);
    if (json_is_true(port, PORT(lost_link)))
        buffer_format(faults,
                      "%sPort %" PRIu64
                      " had a link, and has lost it. Check its cable, transceiver and switch port.",
                      space, index);
    else if (is_unmanaged)
        buffer_format(
            faults,
            "%sPort %" PRIu64
            " has a link, but stays in the state %s. Check that the subnet manager runs and reaches it.",
            space, index, state);
    else if (usual)
        buffer_format(faults,
                      "%sPort %" PRIu64
                      " runs at %g Gb/s, where the node's other ports of this kind run at %g Gb/s. Check its "
                      "cable, transceiver and switch port.",
                      space, index, (double)json_count(port, PORT(rate_mbps)) / 1000, (double)usual / 1000);
}

bool checks_blame_port(const cJSON *document, const cJSON *nic, const cJSON *port)
{
    struct buffer fault = {0};
    judge_port(&(struct subject){.document = document, .nic = nic}, port, &fault);
    bool is_faulty = fault.length;
    buffer_free(&fault);
    return is_faulty;
}

void check_nic(const struct subject *subject)
{
    if (json_is_true(subject->nic, NIC(lost))) {
        raise_finding(subject, "The NIC does not answer: its PCI config space reads all ones. Look in dmesg, "
                               "and power-cycle the node.");
        return;
    }
    if (json_is_true(subject->nic, NIC(stopped)) && !evidence_is_early(subject->document))
        raise_finding(subject, "The NIC's driver has taken away its RDMA device and interfaces, as it does "
                               "when the firmware dies. Look in dmesg, and power-cycle the node.");
    if (!json_get(subject->nic, NIC(driver.name)) && has_twin_with_driver(subject))
        raise_finding(
            subject,
            "No driver is bound to the NIC, although its twins have one. See in dmesg why it did not start.");
    struct buffer faults = {0};
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(subject->nic, NIC(ports)))
        judge_port(subject, port, &faults);
    if (faults.length)
        raise_finding(subject, "%s", faults.data);
    buffer_free(&faults);
}
