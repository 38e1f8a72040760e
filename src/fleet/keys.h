/* The keys of fleet's results. docs/formats.md describes them. */
#ifndef GPUINV_FLEET_KEYS_H
#define GPUINV_FLEET_KEYS_H

#include "document/document.h"

struct report_summary_keys {
    char document_count, node_count, gpu_count, usable_gpu_count, states;
};

struct report_versions_keys {
    char driver, cuda, vbios, nic_firmware;
};

struct report_keys {
    struct report_summary_keys summary;
    struct report_versions_keys versions;
    char models, outliers, splits, findings, stale, clock_ahead, incomplete, unknown_gpus, id_conflicts;
    char duplicate_uuids, baseline, unused_profiles, failing, unverified_nodes, groups;
    char missing_nodes, unexpected_nodes, bad_files, matches;
};

/* Of an entry in any of its lists. */
struct entry_keys {
    char node_id, collected_at, file, host_serial, labels, sources, source, status, message;
    char gpu_id, pci_slot, model, state, serial, uuid, places;
    char gpu_count, node_count, states, version, node_ids, code, severity;
    char product, field, value, usual_value, usual_node_count, nodes, gpu_ids, nic_ids, nic_count, board_id;
    char key, usable_gpu_count, profile, path, expected, actual;
};

#define REPORT(path) KEY_PATH(report_keys, path)
#define ENTRY(path) KEY_PATH(entry_keys, path)

/* Of history's result, and of a diff of two folders. */
struct timeline_keys {
    char events, sightings, misdated, bad_files, changed, added_nodes, removed_nodes, nodes;
    char node_id, collected_at, previous_at, changes, caveats; /* of an event or a node */
    char gpu_id, nic_id, serial, uuid, first_at, last_at;      /* of a sighting */
};
#define TIMELINE(path) KEY_PATH(timeline_keys, path)

#endif
