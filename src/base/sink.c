/* Writing in pieces. */
#include "base/sink.h"

#include "base/files.h"

#include <errno.h>

#define PIECE_BYTES 65536

static void write_out(struct sink *sink, const struct buffer *text)
{
    if (!sink->reason && !files_write_all(sink->descriptor, text->data, text->length))
        sink->reason = errno;
}

bool sink_drain(struct sink *sink)
{
    if (sink->descriptor < 0)
        return sink->text.length < PIECE_BYTES;
    if (sink->text.length >= PIECE_BYTES) {
        write_out(sink, &sink->text);
        sink->text.length = 0;
    }
    return !sink->reason;
}

int sink_run(int descriptor, sink_producer *produce, void *context)
{
    struct sink sink = {.descriptor = descriptor};
    produce(&sink, context);
    write_out(&sink, &sink.text);
    buffer_free(&sink.text);
    return sink.reason;
}

void sink_copy(struct sink *sink, void *buffer)
{
    write_out(sink, buffer);
}
