/* The documents that wait for one destination, in a folder of their own.
 *
 * Every change is one rename or unlink, so a run may be killed at any moment. Any number of runs may add at
 * once; one at a time sends. */
#ifndef GPUINV_STATE_QUEUE_H
#define GPUINV_STATE_QUEUE_H

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/error.h"
#include "base/files.h"

/* Of the documents that wait, and again of those that are set aside. */
#define QUEUE_MEBIBYTES 1024

struct queue {
    char *folder;
    int lock;
    int64_t deadline; /* for waiting on another run */
    const char *form; /* names the shape in which documents leave; set it after opening */
};

/* What has come of sending a document so far. */
struct tries {
    bool may_have_arrived;
    uint64_t refusals; /* how often it reached the server and was not taken */
    char *error;       /* the last one, or NULL */
};

struct queue_entry {
    char *path;
    char *key;       /* its Idempotency-Key */
    cJSON *document; /* NULL when the file is damaged */
    bool is_set_aside;
    struct tries tries;
};

/* The caller frees it. */
char *queue_folder_of(const char *state_folder, const char *identity);
/* The folders of all queues. False with errno set. */
bool queue_list_folders(const char *state_folder, struct names *folders);
/* identity tells destinations apart, and is stored only as a hash; label is stored for people. A new queue
 * tells of documents that wait in others. Close the queue also after a failure. */
bool queue_open(struct queue *queue, const char *state_folder, const char *identity, const char *label,
                int64_t deadline, struct error *error);
bool queue_open_folder(struct queue *queue, const char *folder, int64_t deadline, struct error *error);
/* Only to list and read entries, which others may remove meanwhile. It needs no leave to write. */
bool queue_view_folder(struct queue *queue, const char *folder, struct error *error);
void queue_close(struct queue *queue);
/* The caller frees it. */
char *queue_label(const struct queue *queue);

/* Waits until no other run changes the queue. The functions that add, read and change entries need it. */
bool queue_lock(const struct queue *queue, struct error *error);
void queue_unlock(const struct queue *queue);
/* Waits until no other run sends. It lasts until the queue is closed, and comes before queue_lock. */
bool queue_claim(const struct queue *queue, struct error *error);

/* The paths of the entries that wait, or of those that are set aside, oldest first. */
bool queue_list(const struct queue *queue, bool set_aside, struct names *paths, struct error *error);
size_t queue_length(const struct queue *queue);
/* Whether the document with this key has been set aside. */
bool queue_has_rejected(const struct queue *queue, const char *key);
/* Free the entry. For a damaged one the error says why. */
void queue_read(const struct queue *queue, const char *path, struct queue_entry *entry, struct error *error);
void queue_entry_free(struct queue_entry *entry);

/* Removes what killed runs have left, unless another run is sending. It comes before queue_claim. */
void queue_sweep(const struct queue *queue);
/* Adds the document at the end, in place of the last one if the last two have its digest. Diagnoses
 * what QUEUE_MEBIBYTES drops. */
bool queue_add(const struct queue *queue, const cJSON *document, const char *key, struct error *error);
/* NULL forgets them. */
void queue_note_tries(const struct queue *queue, const char *key, const struct tries *tries);
bool queue_remove(const struct queue *queue, const struct queue_entry *entry, struct error *error);
/* Keeps the file for a person to look at. Those collapse and are bounded as the queue is. These two change
 * the entry's path. */
bool queue_set_aside(const struct queue *queue, struct queue_entry *entry, struct error *error);
bool queue_put_back(const struct queue *queue, struct queue_entry *entry, struct error *error);

#endif
