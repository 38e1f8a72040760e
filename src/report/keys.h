/* The keys of the page's data, which page/fleet.js describes. */
#ifndef GPUINV_REPORT_KEYS_H
#define GPUINV_REPORT_KEYS_H

#include "fleet/keys.h"

struct page_keys {
    char version, as_of, unpicked_count, summary, models, shared, concerns, action, legend, versions, missing;
    char usable, version_order;                /* of a GPU; the order of all versions */
    char count, hosts, omitted, nodes;         /* of a selection */
    char key, title, mark, cases, detail, who; /* of a concern, a case or a finding */
};
#define PAGE(path) KEY_PATH(page_keys, path)

#endif
