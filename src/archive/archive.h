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
    bool has_whole_past; /* its newest document has */
    void *reduced;       /* the reducer's result for that document */
};

/* Keeps what is needed of each server's newest document, while it is at hand. Each runs on several threads at
 * once. */
struct reducer {
    void (*notice)(const cJSON *document,
                   void *context); /* optional; it sees every document that is opened */
    void *(*reduce)(cJSON *document, struct stamp stamp, void *context);
    void (*release)(void *reduced); /* takes NULL */
    void *context;
};

/* Start with ARCHIVE_EMPTY and the settings. */
struct archive {
    const struct expected_nodes *nodes; /* only these, unless it is NULL */
    const char *search;                 /* only the servers that have had such a card, unless it is NULL */
    bool keeps_only_newest;
    enum read_extent extent;
    struct time_span span; /* later documents are passed over, and earlier ones opened only for the past */
    time_t history_from;   /* unless 0, each server's documents are wanted from then on, and not only for its
                              newest one's past */
    time_t trend_from;     /* unless 0, the documents from then on are indexed too */
    const struct reducer *reducer; /* or NULL */
    bool drops_misdated;           /* documents from the future, or from before any gpuinv */

    struct document_set documents;
    struct servers servers;
    struct spool spool;
    struct archived_list misdated;
    _Atomic size_t document_count;
};
#define ARCHIVE_EMPTY                                                                                        \
    ((struct archive){.extent = READ_UNORDERED, .servers = SERVERS_EMPTY, .spool = SPOOL_EMPTY})

void archive_read(struct archive *archive, char *const *paths, size_t count);
/* From any thread. The caller owns the document. NULL, after a diagnostic, if its file has gone. */
cJSON *archive_load(struct archive *archive, const struct archived *entry, enum read_extent extent);
/* False, after a diagnostic, if the spool has failed. */
bool archive_check(const struct archive *archive);
void archive_free(struct archive *archive);

#endif
