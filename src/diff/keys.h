/* The keys of a diff's result. docs/reference.md describes them. */
#ifndef GPUINV_DIFF_KEYS_H
#define GPUINV_DIFF_KEYS_H

#include "document/document.h"

struct diff_side_keys {
    char node_id, collected_at, fingerprint, complete, gpu_count;
};

struct diff_keys {
    char changed, changes, caveats;
    struct diff_side_keys old, new;
};

/* Of a change or a caveat. */
struct change_keys {
    char kind, gpu_ids, field, old, new, old_gpu, new_gpu, nic_ids, old_nic, new_nic, code, severity, message,
        side, source, status;
};

#define DIFF(path) KEY_PATH(diff_keys, path)
#define DIFF_SIDE(path) KEY_PATH(diff_side_keys, path)
#define CHANGE(path) KEY_PATH(change_keys, path)

struct diff_line_keys {
    char text, facts;
};
#define DIFF_LINE(path) KEY_PATH(diff_line_keys, path)

#endif
