/* A private folder for the length of a run. PoCL reports no device unless it can write to its cache
 * folder, and leaves a file there each time. */
#ifndef GPUINV_COLLECT_SCRATCH_H
#define GPUINV_COLLECT_SCRATCH_H

/* The new folder's path, or NULL when no place can be written to. */
char *scratch_make(void);
/* Removes the folder with its content, and frees the path. Takes NULL. */
void scratch_remove(char *path);

#endif
