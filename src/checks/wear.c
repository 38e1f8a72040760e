/* Checks of counters: memory that wears out, and links that make errors. A healthy card does not count zero.
 */
#include "base/text.h"
#include "checks/check.h"

#include <inttypes.h>
#include <stdlib.h>

#define WEAR_ADVICE "Run the vendor's field diagnostic, and plan to replace the GPU."

void check_worn_memory(const struct subject *subject)
{
    static const struct {
        const char *path;
        uint64_t least;
        const char *what;
        bool is_nvidias; /* amdgpu retires many pages for one error, and logs when they are too many */
    } limits[] = {
        {GPU(health.banks_without_spare_rows), 1, "Memory banks without a spare row", false},
        /* DCGM's limits. */
        {GPU(health.remapped_rows), 512, "Remapped memory rows", false},
        {GPU(health.retired_pages), 63, "Retired memory pages", true},
        /* A hundredth of what a GB200 had when it was sent for repair. */
        {GPU(health.ecc_correctable), 100000000, "Corrected memory errors since the driver loaded", false},
    };
    bool is_nvidia = text_equal(json_text(subject->gpu, GPU(pci.vendor_id)), "10de");
    for (size_t i = 0; i < COUNT(limits); i++) {
        uint64_t count = json_count(subject->gpu, limits[i].path);
        if (count >= limits[i].least && (is_nvidia || !limits[i].is_nvidias)) {
            raise_finding(subject, "%s: %" PRIu64 ". " WEAR_ADVICE, limits[i].what, count);
            return;
        }
    }
    judge_growth(subject, "memory_wearing", WEAR_ADVICE);
}

/* The limit is DCGM's. A link that has just come up has carried too few bits for its rate to mean anything.
 */
void check_link_errors(const struct subject *subject)
{
    const cJSON *link;
    cJSON_ArrayForEach (link, json_get(subject->gpu, GPU(links))) {
        const char *rate = json_text(link, LINK(bit_error_rate));
        if (rate && strtod(rate, NULL) > 1e-12 && !evidence_is_early(subject->document)) {
            raise_finding(subject,
                          "NVLink %" PRIu64 " has a bit error rate of %s, where a healthy link stays below "
                          "1e-12. Have the vendor check its connectors.",
                          json_count(link, LINK(index)), rate);
            return;
        }
    }
    judge_growth(subject, "link_errors", "Have the card's connectors, riser and cables checked.");
}

void check_port_errors(const struct subject *subject)
{
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(subject->nic, NIC(ports))) {
        if (json_count(port, PORT(symbol_errors)) == UINT16_MAX && document_port_is_active(port)) {
            raise_finding(subject,
                          "Port %" PRIu64
                          " has had so many symbol errors that their counter is stuck at its ceiling. Check "
                          "its cable, and clear the counter with perfquery -R.",
                          json_count(port, PORT(index)));
            return;
        }
    }
    judge_growth(subject, "link_errors", "Check its cable and transceiver, and then its slot.");
}
