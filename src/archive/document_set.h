/* The documents of many files and folders, read on all processors. */
#ifndef GPUINV_ARCHIVE_DOCUMENT_SET_H
#define GPUINV_ARCHIVE_DOCUMENT_SET_H

#include "archive/series.h"
#include "archive/servers.h"
#include "document/read/folders.h"
#include "document/read/reader.h"

struct bad_file_keys {
    char file, message;
};
#define BAD_FILE(path) KEY_PATH(bad_file_keys, path)

struct document_set {
    struct found_files files; /* a stamp's file is an index into these */
    struct series_plan *plan;
    cJSON *bad_files; /* what was skipped, in the order of the files, as {"file", "message"} */
};

/* Runs on several threads at once. It may change the document, and keeps nothing that points into it. */
typedef void document_taker(cJSON *document, struct stamp stamp, void *context);

/* Hands over each valid document below the paths that the plan opens, and diagnoses what it skips. On a
 * terminal it shows its progress. */
void document_set_read(struct document_set *documents, char *const *paths, size_t count,
                       enum read_extent extent, struct time_span span, document_taker *take, void *context);
/* Diagnoses the settled servers whose documents from the future have given way to another. */
void document_set_name_ahead(const struct document_set *documents, const struct servers *servers);
void document_set_free(struct document_set *documents);

#endif
