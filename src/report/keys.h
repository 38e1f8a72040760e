/* The keys of the page's data, which page/fleet.js describes. */
#ifndef GPUINV_REPORT_KEYS_H
#define GPUINV_REPORT_KEYS_H

#include "fleet/keys.h"

struct page_keys {
    char version, as_of, unpicked_count, total, summary, models, shared, concerns, action, legend, charts,
        missing;
    char version_order, days, changes, has_more_changes;
    char is_faulty;                                          /* of a port */
    char count, hosts, omitted, nodes;                       /* of a selection */
    char key, title, mark, needs_action, cases, detail, who; /* of a concern, a case or a finding */
    char subject, noun, bars;                                /* of a chart */
};
#define PAGE(path) KEY_PATH(page_keys, path)

#endif
