/* Which files of an archive need be opened. Those whose paths differ only in the time that gpuinv has filled
 * in are a series, which is read from its end backwards. Any other file is always opened. */
#ifndef GPUINV_ARCHIVE_SERIES_H
#define GPUINV_ARCHIVE_SERIES_H

#include "document/read/folders.h"

#include <time.h>

struct time_span {
    time_t from;  /* all files from then on are opened; 0 for every file */
    time_t until; /* none after it is; 0 for no limit */
};

struct series_plan;

/* The files must outlast it. */
struct series_plan *series_plan_make(const struct found_files *files, struct time_span span, time_t now);
/* Stores the indexes of the files to open next, in an array with room for all, and returns their number. */
size_t series_plan_next(struct series_plan *plan, size_t *indexes);
/* These two are for any thread, between calls of series_plan_next. The first tells of a valid document. */
void series_plan_note(struct series_plan *plan, size_t file, const char *node_id);
/* Asks for the file's series back to the last file before that time. */
void series_plan_reach_back(struct series_plan *plan, size_t file, time_t moment);
/* Whether the file was opened only because of series_plan_reach_back. */
bool series_plan_is_background(const struct series_plan *plan, size_t file);
size_t series_plan_count_unopened(const struct series_plan *plan);
void series_plan_free(struct series_plan *plan);

#endif
