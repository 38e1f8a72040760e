/* Writing results. */
#include "cli/output.h"

#include "base/atomic_file.h"
#include "base/text.h"
#include "cli/command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const struct format *output_format(const struct options *options)
{
    return options->format                       ? options->format
           : options->output || options->compact ? &json_format
                                                 : &table_format;
}

enum status output_stream(const struct options *options, sink_producer *produce, void *context)
{
    struct error error;
    if (options->output && !text_equal(options->output, "-")) {
        if (file_replace_by(options->output, produce, context, &error))
            return STATUS_OK;
        diagnose("%s", error.message);
        return STATUS_OUTPUT;
    }
    int reason = sink_run(STDOUT_FILENO, produce, context);
    /* A network file system may tell of a full disk only when a descriptor is closed. */
    if (!reason && close(dup(STDOUT_FILENO)) != 0 && errno != EBADF)
        reason = errno;
    /* A reader that has seen enough, such as head, wants no message. */
    if (reason && reason != EPIPE)
        diagnose("cannot write to standard output: %s", strerror(reason));
    return reason ? STATUS_OUTPUT : STATUS_OK;
}

enum status output_write(const struct options *options, struct buffer *text)
{
    enum status status = output_stream(options, sink_copy, text);
    buffer_free(text);
    return status;
}

enum status output_list(const struct options *options, struct long_list list)
{
    list.layout = options->compact ? JSON_COMPACT : JSON_INDENTED;
    return output_stream(options, output_format(options) == &yaml_format ? yaml_write_list : json_write_list,
                         &list);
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
