/* The state folder, and the JSON files in it. */
#ifndef GPUINV_STATE_FOLDER_H
#define GPUINV_STATE_FOLDER_H

#include "base/json/json.h"

/* The one that the timer and the cron job name. */
#define USUAL_STATE_FOLDER "/var/lib/gpuinv"

/* Makes the folder and those above it. A failure shows when it is used. */
void state_make_folder(const char *state_folder);
/* NULL with the cause. */
cJSON *state_read(const char *path, struct error *error);
bool state_write(const char *path, const cJSON *value, struct error *error);
/* The same for a small file that a run can do without: NULL if it is missing or damaged. */
cJSON *state_recall(const char *folder, const char *name);
/* Takes the note. One that is NULL or cannot be written removes the old one; false if that stays. */
bool state_keep(const char *folder, const char *name, cJSON *note);

#endif
