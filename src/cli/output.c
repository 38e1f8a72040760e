/* Writing results. */
#include "cli/output.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "deliver/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const struct format *output_format(const struct options *options)
{
    return options->format                       ? options->format
           : options->output || options->compact ? &json_format
                                                 : &table_format;
}

enum status output_write(const struct options *options, struct buffer *text)
{
    struct error error;
    bool written;
    if (options->output && !text_equal(options->output, "-")) {
        written = file_replace(options->output, text, &error);
        if (!written)
            diagnose("%s", error.message);
    } else {
        /* A network file system may tell of a full disk only when a descriptor is closed. */
        written = files_write_all(STDOUT_FILENO, text->data, text->length) &&
                  (close(dup(STDOUT_FILENO)) == 0 || errno == EBADF);
        /* A reader that has seen enough, such as head, wants no message. */
        if (!written && errno != EPIPE)
            diagnose("cannot write to standard output: %s", strerror(errno));
    }
    buffer_free(text);
    return written ? STATUS_OK : STATUS_OUTPUT;
}

enum status output_render(const struct options *options, const struct format *format, const cJSON *value)
{
    struct buffer text = {0};
    format->render(value, options->compact ? JSON_COMPACT : JSON_INDENTED, &text);
    return output_write(options, &text);
}

enum status output_result(const struct options *options, const cJSON *result,
                          void (*print)(const cJSON *result, struct buffer *out))
{
    if (output_format(options) != &table_format)
        return output_render(options, output_format(options), result);
    struct buffer text = {0};
    print(result, &text);
    return output_write(options, &text);
}
