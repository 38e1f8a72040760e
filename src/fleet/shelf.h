/* The documents of many files and folders, read on all processors. */
#ifndef GPUINV_FLEET_SHELF_H
#define GPUINV_FLEET_SHELF_H

#include "document/read/folders.h"
#include "document/read/reader.h"
#include "fleet/servers.h"

struct shelf {
    struct found_files files; /* a stamp's file is an index into these */
    cJSON *bad_files;         /* what was skipped, in the order of the files, as {"file", "message"} */
};

/* Runs on several threads at once. It may change the document, and keeps nothing that points into it. */
typedef void document_taker(cJSON *document, struct stamp stamp, void *context);

/* Hands over each valid document below the paths, and diagnoses what it skips. On a terminal it shows its
 * progress. */
void shelf_read(struct shelf *shelf, char *const *paths, size_t count, enum read_extent extent,
                document_taker *take, void *context);
/* Diagnoses the settled servers whose documents from the future have given way to another. */
void shelf_name_ahead(const struct shelf *shelf, const struct servers *servers);
void shelf_free(struct shelf *shelf);

#endif
