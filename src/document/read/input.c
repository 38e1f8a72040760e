/* Undoing compression and encoding. */
#include "document/read/input.h"

#include "base/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define LONGEST_MARK 4
/* On damage gzread withholds all that the call had unpacked, so no call asks for much. */
#define PIECE_SIZE 65536

struct input {
    gzFile file;
    int descriptor;
    int flags; /* of the descriptor, as they were found */

    const char *encoding; /* NULL for UTF-8 */
    iconv_t converter;
    char *held; /* bytes that were read but not yet passed on */
    size_t held_length;
};

/* zlib passes a file that is not gzipped through as it is. */
static ssize_t read_unpacked(struct input *input, char *bytes, size_t size, struct error *error)
{
    int count = gzread(input->file, bytes, size < PIECE_SIZE ? (unsigned)size : PIECE_SIZE);
    int code;
    gzerror(input->file, &code);
    if (count > 0 || code == Z_OK)
        return count;
    if (code == Z_MEM_ERROR)
        memory_exhausted();
    fail(error, "%s",
         code == Z_ERRNO       ? strerror(errno)
         : code == Z_BUF_ERROR ? "truncated: the gzip data ends early"
                               : "damaged gzip data");
    return -1;
}

static void release(struct input *input, size_t count)
{
    input->held_length -= count;
    memmove(input->held, input->held + count, input->held_length);
}

static ssize_t read_converted(struct input *input, char *bytes, size_t size, struct error *error)
{
    for (size_t room = size;;) {
        char *from = input->held;
        size_t left = input->held_length;
        bool is_bad = iconv(input->converter, &from, &left, &bytes, &room) == (size_t)-1 && errno == EILSEQ;
        release(input, input->held_length - left);
        if (room < size)
            return (ssize_t)(size - room);
        if (is_bad) {
            fail(error, "not valid %s", input->encoding);
            return -1;
        }
        ssize_t count = read_unpacked(input, input->held + left, PIECE_SIZE - left, error);
        if (count == 0 && left) {
            fail(error, "truncated: the %s text ends within a character", input->encoding);
            return -1;
        }
        if (count <= 0)
            return count;
        input->held_length += (size_t)count;
    }
}

ssize_t input_read(struct input *input, char *bytes, size_t size, struct error *error)
{
    if (input->encoding)
        return read_converted(input, bytes, size, error);
    size_t count = input->held_length;
    if (!count)
        return read_unpacked(input, bytes, size, error);
    memcpy(bytes, input->held, count);
    release(input, count);
    return (ssize_t)count;
}

static bool choose_encoding(struct input *input, struct error *error)
{
    ssize_t count = read_unpacked(input, input->held, LONGEST_MARK, error);
    if (count < 0)
        return false;
    input->held_length = (size_t)count;
    return text_file_find_encoding(&(struct buffer){.data = input->held, .length = input->held_length},
                                   &input->encoding, &input->converter, error);
}

struct input *input_open(const char *path, struct error *error)
{
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        fail(error, "%s", strerror(errno));
        return NULL;
    }
    struct input *input = allocate(1, sizeof *input);
    *input = (struct input){.file = gzdopen(descriptor, "r"),
                            .descriptor = descriptor,
                            .flags = fcntl(descriptor, F_GETFL),
                            .held = reallocate(NULL, PIECE_SIZE, 1)};
    if (!input->file)
        memory_exhausted();
    /* A caller's standard input may be non-blocking, and zlib takes EAGAIN for a failure. */
    if (input->flags & O_NONBLOCK)
        fcntl(descriptor, F_SETFL, input->flags & ~O_NONBLOCK);
    if (choose_encoding(input, error))
        return input;
    input_close(input);
    return NULL;
}

void input_close(struct input *input)
{
    if (input->flags & O_NONBLOCK)
        fcntl(input->descriptor, F_SETFL, input->flags);
    if (input->encoding)
        iconv_close(input->converter);
    gzclose(input->file);
    free(input->held);
    free(input);
}

bool input_read_all(const char *path, size_t most_mebibytes, struct buffer *text, struct error *error)
{
    struct input *input = input_open(path, error);
    if (!input)
        return false;
    char piece[16384];
    ssize_t count;
    while ((count = input_read(input, piece, sizeof piece, error)) > 0 && text->length <= most_mebibytes
                                                                                              << 20)
        buffer_append(text, piece, (size_t)count);
    input_close(input);
    return count >= 0 &&
           (text->length <= most_mebibytes << 20 ||
            fail(error, "it is larger than %zu MiB", most_mebibytes)) &&
           text_file_decode(text, error);
}
