/* Text that waits in an unnamed file under TMPDIR, so that it takes no memory. Any thread may add and read.
 */
#ifndef GPUINV_BASE_SPOOL_H
#define GPUINV_BASE_SPOOL_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/json/json.h"

#include <pthread.h>
#include <stdint.h>

/* Start with SPOOL_EMPTY. A little stays in memory, so a small job needs no file. */
struct spool {
    pthread_mutex_t lock;
    struct buffer head;
    int file;
    uint64_t size;
    int reason; /* the errno of the first failure, or 0 */
};
#define SPOOL_EMPTY ((struct spool){.lock = PTHREAD_MUTEX_INITIALIZER, .file = -1})

struct spooled {
    uint64_t offset;
    size_t length;
};

struct spooled spool_add(struct spool *spool, const struct buffer *text);
/* Appends that text, or nothing after a failure. */
void spool_read(struct spool *spool, struct spooled place, struct buffer *out);
/* False, with the cause, if anything has failed. */
bool spool_check(const struct spool *spool, struct error *error);
void spool_free(struct spool *spool);
/* The same for a value that must wait outside memory. The caller owns what is read; NULL if that failed. */
struct spooled spool_add_json(struct spool *spool, const cJSON *value);
cJSON *spool_read_json(struct spool *spool, struct spooled place);

#endif
