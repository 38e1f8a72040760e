/* The keys of fleet's results. docs/reference.md describes them. */
#ifndef GPUINV_FLEET_KEYS_H
#define GPUINV_FLEET_KEYS_H

#include "document/document.h"

struct roll_up_summary_keys {
    char document_count, node_count, gpu_count, usable_gpu_count, states;
};

struct roll_up_versions_keys {
    char driver, cuda, vbios, nic_firmware;
};

struct roll_up_keys {
    struct roll_up_summary_keys summary;
    struct roll_up_versions_keys versions;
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

#define ROLL_UP(path) KEY_PATH(roll_up_keys, path)
#define ENTRY(path) KEY_PATH(entry_keys, path)

#endif
