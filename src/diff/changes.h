/* The kinds of change, each found by a function that appends to an array of them. */
#ifndef GPUINV_DIFF_CHANGES_H
#define GPUINV_DIFF_CHANGES_H

#include "diff/keys.h"
#include "diff/pairing.h"

/* Appends {"kind": kind, "gpu_ids": []}, and returns it. */
cJSON *change_add(cJSON *changes, const char *kind);
/* The same for a kind such as gpu_added, of which only the last word is given. */
cJSON *change_add_for(cJSON *changes, const struct device_kind *kind, const char *what);
/* Its nic_ids, or else its gpu_ids. */
cJSON *change_ids(const cJSON *change);
/* Adds an id to its gpu_ids or nic_ids. */
void change_add_device(cJSON *change, const struct device_kind *kind, const char *id);
/* Values of the devices that both sides have. Devices with the same change share one entry. */
void changes_in_values(const struct pairing *pairing, cJSON *changes);
/* Findings raised and cleared. Devices with the same finding share one entry. */
void changes_in_findings(const struct pairing pairings[DEVICE_KINDS], cJSON *changes);

/* The ids of the links or ports that differ in the same way go into the field, as in links[3,4].active. The
 * result holds objects with a field, an old and a new value, and the caller owns it. */
cJSON *changes_in_items(const struct key_path *key, const cJSON *old, const cJSON *new);

#endif
