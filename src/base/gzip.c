/* One buffer through zlib. */
#include "base/gzip.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <zlib.h>

void gzip_in_place(struct buffer *text)
{
    enum {
        GZIP_WRAPPER = 16,
        MEMORY_LEVEL = 8
    };
    /* zlib's one-call compress() cannot write the gzip wrapper. */
    z_stream stream = {.next_in = (Bytef *)text->data, .avail_in = (uInt)text->length};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    stream.avail_out = (uInt)deflateBound(&stream, text->length);
    Bytef *packed = stream.next_out = allocate(stream.avail_out, 1);
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
        memory_exhausted();
    text->length = 0;
    buffer_append(text, packed, stream.total_out);
    deflateEnd(&stream);
    free(packed);
}

bool gzip_is_named(const char *path)
{
    return fnmatch("*.gz", path, 0) == 0;
}
