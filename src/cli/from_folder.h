/* One node's document out of an archive. */
#ifndef GPUINV_CLI_FROM_FOLDER_H
#define GPUINV_CLI_FROM_FOLDER_H

#include "cli/options.h"

bool is_folder(const char *path);
/* The newest document of the folder's only node, or of that of --node. NULL, after a diagnostic, if there is
 * not exactly one. */
cJSON *folder_load_newest(const struct options *options);
/* The last document that has the card with this serial or UUID. The story gets the card's gpu_id or nic_id
 * there, and history's events and sightings for it. NULL if no document has it. */
cJSON *folder_load_card(const struct options *options, const char *name, cJSON *story);

#endif
