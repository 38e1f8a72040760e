/* Which documents are of one server. Start with SERVERS_EMPTY, add documents from any thread, and settle. The
 * result does not depend on the order in which they came.
 *
 * A server is its id and its serial number, unless only its mainboard is new. Without a serial, it is another
 * server only if both its machine id and all its GPUs differ: a reinstall changes the one, and a new
 * baseboard the other. */
#ifndef GPUINV_ARCHIVE_SERVERS_H
#define GPUINV_ARCHIVE_SERVERS_H

#include "base/files.h"
#include "base/json/json.h"

#include <pthread.h>
#include <time.h>

/* Seconds by which a node's clock may be ahead. */
#define CLOCK_TOLERANCE 3600

/* A document's place in time. Within one second, the one that stands later in the input is the newer. One
 * that is dated in the future is older than all that are not, or it would hide them. */
struct stamp {
    time_t collected;
    uint32_t file;
    uint32_t number; /* within the file */
    bool is_ahead;
};

int stamp_compare(const struct stamp *a, const struct stamp *b);

struct server {
    char *id;
    char *serial;       /* or NULL */
    char *machine;      /* of its newest document, or NULL */
    struct names uuids; /* likewise, until settled */
    struct stamp newest;
    struct stamp ahead; /* the last of its documents that are dated in the future, if it has any */
    void *data;         /* the caller's */
};

/* The order of settled servers with one id. */
int server_compare(const void *left, const void *right);

struct servers {
    pthread_mutex_t lock;
    void *index;
    struct server **items; /* once settled, by id */
    size_t count;
};
#define SERVERS_EMPTY ((struct servers){.lock = PTHREAD_MUTEX_INITIALIZER})

/* False if its server has a newer document already, and need not hear of this one. */
bool servers_is_newest(struct servers *servers, const cJSON *document, struct stamp stamp);
/* The document's server, with all of them locked until servers_release. */
struct server *servers_hold(struct servers *servers, const cJSON *document, struct stamp stamp,
                            bool *is_newest);
void servers_release(struct servers *servers);

/* Returns the data of one server from that of two of its parts, and frees what is left over. */
typedef void *server_merger(void *newer, void *older, void *context);
void servers_settle(struct servers *servers, server_merger *merge, void *context);
/* Frees the settled servers that are unwanted, or for NULL all. */
void servers_drop(struct servers *servers, bool (*is_unwanted)(const struct server *server, void *context),
                  void (*free_data)(void *data, void *context), void *context);

#endif
