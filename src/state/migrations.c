/* Taking over what an earlier release has left. */
#include "state/migrations.h"

#include "state/queue_notes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The old note may be that of another destination, which shared the queue. */
bool migrate_queue(const char *state_folder, const char *identity, const char *old_identity, int64_t deadline,
                   struct error *error)
{
    char *folder = queue_folder_of(state_folder, identity);
    char *old_folder = queue_folder_of(state_folder, old_identity);
    bool is_done = access(folder, F_OK) == 0 || access(old_folder, F_OK) != 0;
    if (!is_done) {
        struct queue old;
        is_done = queue_open_folder(&old, old_folder, deadline, error) && queue_claim(&old, error) &&
                  queue_lock(&old, error);
        if (is_done)
            queue_note_delivered(&old, NULL);
        is_done = is_done && (rename(old_folder, folder) == 0 || errno == ENOENT ||
                              fail(error, "cannot rename %s: %s", old_folder, strerror(errno)));
        /* Another run may have been quicker. */
        is_done = is_done || access(old_folder, F_OK) != 0;
        queue_close(&old);
    }
    free(old_folder);
    free(folder);
    return is_done;
}
