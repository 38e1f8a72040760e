/* Writing a result to a file. */
#ifndef GPUINV_BASE_ATOMIC_FILE_H
#define GPUINV_BASE_ATOMIC_FILE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/sink.h"

/* Starts the name of a file that is still being written. Each write removes those in its folder that have
 * been left for an hour. */
#define FILE_TEMPORARY ".gpuinv-"

/* From now on, a file that is written in or below this folder is closed to others, whatever the umask or its
 * old mode. Keeps the pointer, which may be NULL. */
void file_keep_private(const char *folder);

/* Replaces the file in one step, keeping its mode and owner; on failure the old one is whole. A symbolic
 * link is followed, and a device or FIFO is written to as it is. A name in .gz gets compressed content. */
bool file_replace(const char *path, const struct buffer *content, struct error *error);

/* The same for a file that every user may read, wherever it is. A symbolic link is itself replaced. */
bool file_publish(const char *path, const struct buffer *content, struct error *error);

/* As file_replace, with content that comes in pieces. If the producer sets the sink's reason, the old file
 * stays. */
bool file_replace_by(const char *path, sink_producer *produce, void *context, struct error *error);

/* As file_replace, for a name in an open folder that others can write to: a symbolic link, device or FIFO is
 * itself replaced. Returns 0 or an errno. */
int file_replace_in(int folder, const char *name, const struct buffer *content);

#endif
