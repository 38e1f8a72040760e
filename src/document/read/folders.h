/* Finding the files below the paths that a user has named. */
#ifndef GPUINV_DOCUMENT_READ_FOLDERS_H
#define GPUINV_DOCUMENT_READ_FOLDERS_H

#include <stdbool.h>
#include <stddef.h>

struct found_file {
    char *path;
    char *problem;     /* why it must not be opened, or NULL */
    bool is_regular;   /* so it can be read again */
    bool is_unchecked; /* those two are not known before found_file_check */
};

/* Start with {0}. */
struct found_files {
    struct found_file *items;
    size_t count;
};

/* Adds the path as it is, unless it is a folder; then all below it, in natural order, but for names that
 * start with a dot, which is how files begin that are still being written. Links are
 * followed, and a folder that several of them lead to is entered once. */
void found_files_add(struct found_files *files, const char *path);
/* Adds a path that must not be opened. */
void found_files_refuse(struct found_files *files, const char *path, const char *problem);
void found_file_check(struct found_file *file);
void found_files_free(struct found_files *files);

#endif
