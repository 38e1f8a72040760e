/* The node's memory in the state folder. It is never worth a failed run. */
#ifndef GPUINV_PAST_MEMORY_FILE_H
#define GPUINV_PAST_MEMORY_FILE_H

#include "base/files.h"
#include "base/json/json.h"

struct memory_place {
    const char *state_folder; /* where it is kept up to date; NULL for a run that only reads */
    char *configured_folder;  /* where such a run looks first, or NULL */
    const char *sysroot;      /* or NULL */
};

/* Gives the document its past. Trouble with the file is only diagnosed. */
void memory_file_fold(const struct memory_place *place, cJSON *document);
/* Forgets these cards, or without any everything. False, with nothing changed, if one is not remembered or
 * the file cannot be written. */
bool memory_file_forget(const char *state_folder, const struct names *names, struct error *error);

#endif
