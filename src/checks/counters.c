/* The table of counters. */
#include "checks/counters.h"

#include "base/clock.h"
#include "base/text.h"

#define HOUR SECONDS_PER_HOUR
#define DAY SECONDS_PER_DAY
#define FORTNIGHT (UINT64_C(14) * DAY)

/* clang-format off */
const struct counter counters[] = {
    {"remapped_rows", GPU(health.remapped_rows), COUNTER_OF_GPU, true, 4, FORTNIGHT, "memory_wearing", "Remapped memory rows"},
    {"retired_pages", GPU(health.retired_pages), COUNTER_OF_GPU, true, 4, FORTNIGHT, "memory_wearing", "Retired memory pages"},
    {"ecc_correctable", GPU(health.ecc_correctable), COUNTER_OF_GPU, false, 1000000, DAY, "memory_wearing", "Corrected memory errors"},
    {"pcie_replays", GPU(health.pcie_replays), COUNTER_OF_GPU, false, 300, HOUR, "link_errors", "PCIe replays"},
    {"pcie_correctable_errors", GPU(health.pcie_correctable_errors), COUNTER_OF_GPU, false, 1860, HOUR, "link_errors", "Corrected PCIe errors"},
    {"aer_correctable_errors", GPU(pci.errors.correctable), COUNTER_OF_GPU | COUNTER_OF_NIC, false, 1860, HOUR, "link_errors", "Corrected PCIe errors in AER"},
    {"nvlink_errors", GPU(health.nvlink_errors), COUNTER_OF_GPU, false, 360000, HOUR, "link_errors", "Damaged NVLink packets"},
    {"nvlink_recoveries", GPU(health.nvlink_recoveries), COUNTER_OF_GPU, false, 100, DAY, "link_errors", "NVLink recoveries"},
    {"symbol_errors", PORT(symbol_errors), COUNTER_OF_PORT, false, 120, HOUR, "link_errors", "Symbol errors"},
    {"receive_errors", PORT(receive_errors), COUNTER_OF_PORT, false, 120, HOUR, "link_errors", "Damaged packets"},
    {"link_downs", PORT(link_downs), COUNTER_OF_PORT, false, 3, DAY, "link_flapping", "Link losses"},
    {0},
};
/* clang-format on */

const struct counter *counter_find(const char *name)
{
    const struct counter *counter = counters;
    while (counter->name && !text_equal(counter->name, name))
        counter++;
    return counter->name ? counter : NULL;
}

double counter_excess(const struct counter *counter, uint64_t increase, uint64_t seconds)
{
    return (double)increase * (double)counter->period /
           ((double)counter->limit * (double)(seconds > counter->period ? seconds : counter->period));
}
