/* The keys of history's result, and of a diff of two folders. */
#ifndef GPUINV_HISTORY_KEYS_H
#define GPUINV_HISTORY_KEYS_H

#include "document/document.h"

struct timeline_keys {
    char file, events, sightings, misdated, bad_files, changed, added_nodes, removed_nodes, nodes;
    char node_id, collected_at, previous_at, changes, caveats; /* of an event or a node */
    char gpu_id, nic_id, serial, uuid, first_at, last_at;      /* of a sighting */
    char devices, model, episodes, hours_failing, hours_silent, hours_unusable, counters, name, first,
        last; /* of the summary */
};
#define TIMELINE(path) KEY_PATH(timeline_keys, path)

#endif
