/* Adding to the spool and reading it back. */
#include "base/spool.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEAD_BYTES ((size_t)4 << 20)

static const char *folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static bool open_file(struct spool *spool)
{
    char *name = format_text("%s/.gpuinv-XXXXXX", folder());
    spool->file = mkostemp(name, O_CLOEXEC);
    if (spool->file >= 0)
        unlink(name);
    free(name);
    return spool->file >= 0;
}

struct spooled spool_add(struct spool *spool, const struct buffer *text)
{
    pthread_mutex_lock(&spool->lock);
    struct spooled place = {spool->size, text->length};
    if (spool->size + text->length <= HEAD_BYTES)
        buffer_append(&spool->head, text->data, text->length);
    else if (!spool->reason && ((spool->file < 0 && !open_file(spool)) ||
                                !files_write_all(spool->file, text->data, text->length)))
        spool->reason = errno;
    spool->size += text->length;
    pthread_mutex_unlock(&spool->lock);
    return place;
}

void spool_read(struct spool *spool, struct spooled place, struct buffer *out)
{
    char *bytes = reallocate(NULL, place.length, 1);
    pthread_mutex_lock(&spool->lock);
    errno = EIO;
    if (place.offset + place.length <= spool->head.length)
        buffer_append(out, buffer_text(&spool->head) + place.offset, place.length);
    else if (!spool->reason && pread(spool->file, bytes, place.length,
                                     (off_t)(place.offset - spool->head.length)) == (ssize_t)place.length)
        buffer_append(out, bytes, place.length);
    else if (!spool->reason)
        spool->reason = errno;
    pthread_mutex_unlock(&spool->lock);
    free(bytes);
}

bool spool_check(const struct spool *spool, struct error *error)
{
    return !spool->reason ||
           fail(error, "cannot keep a temporary file in %s: %s; set TMPDIR to a folder with room", folder(),
                strerror(spool->reason));
}

void spool_free(struct spool *spool)
{
    if (spool->file >= 0)
        close(spool->file);
    buffer_free(&spool->head);
}

struct spooled spool_add_json(struct spool *spool, const cJSON *value)
{
    struct buffer text = {0};
    json_print(value, JSON_COMPACT, &text);
    struct spooled place = spool_add(spool, &text);
    buffer_free(&text);
    return place;
}

cJSON *spool_read_json(struct spool *spool, struct spooled place)
{
    struct buffer text = {0};
    spool_read(spool, place, &text);
    cJSON *value = json_parse(buffer_text(&text), text.length, &(struct error){0});
    buffer_free(&text);
    return value;
}
