/* Every document of each server, in the order of time. It holds only where they are, and reads one again when
 * it is asked for. A document that cannot be read twice, or only after many others, waits in a spool. */
#ifndef GPUINV_ARCHIVE_ARCHIVE_H
#define GPUINV_ARCHIVE_ARCHIVE_H

#include "archive/document_set.h"
#include "archive/expected_nodes.h"
#include "base/spool.h"

struct archived {
    struct stamp stamp;
    struct spooled copy; /* empty for the first document of a regular file */
};

/* The data of each server. */
struct archived_list {
    struct archived *items; /* oldest first */
    size_t count;
    bool is_wanted;
};

/* Start with ARCHIVE_EMPTY and the settings. */
struct archive {
    const struct expected_nodes *nodes; /* only these, unless it is NULL */
    const char *search;                 /* only the servers that have had such a card, unless it is NULL */
    bool keeps_only_newest;
    bool drops_misdated; /* documents from the future, or from before any gpuinv */

    struct document_set documents;
    struct servers servers;
    struct spool spool;
    struct archived_list misdated;
};
#define ARCHIVE_EMPTY ((struct archive){.servers = SERVERS_EMPTY, .spool = SPOOL_EMPTY})

void archive_read(struct archive *archive, char *const *paths, size_t count);
/* From any thread. The caller owns the document. NULL, after a diagnostic, if its file has gone. */
cJSON *archive_load(struct archive *archive, const struct archived *entry);
/* False, after a diagnostic, if the spool has failed. */
bool archive_check(const struct archive *archive);
void archive_free(struct archive *archive);

#endif
