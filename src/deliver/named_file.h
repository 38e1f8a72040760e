/* A document's file whose name has placeholders, such as DIR/{node_id}/{collected_at}.json.gz. */
#ifndef GPUINV_DELIVER_NAMED_FILE_H
#define GPUINV_DELIVER_NAMED_FILE_H

#include "deliver/post/endpoint.h"

/* Whether the name has the time, so that the files make a history. Takes NULL. */
bool named_file_is_dated(const char *pattern);

struct named_file {
    const char *pattern;
    const struct format *format;
    enum json_layout layout;
};

/* Makes the folders from the first placeholder on, and follows no symbolic link there. Compresses the text
 * for a name that ends in .gz. A dated file goes through a queue in the options' state folder, obeys their
 * if_changed and heartbeat, and waits for other runs no longer than the timeout, in milliseconds. */
bool named_file_write(const struct named_file *file, const cJSON *document,
                      const struct post_options *options, int64_t timeout, struct error *error);

#endif
