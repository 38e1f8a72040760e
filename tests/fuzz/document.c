/* Any bytes as a saved file: what the reader accepts must be safe in every format, and in the commands that
 * read many. */
#include "base/files.h"
#include "cli/command.h"
#include "diff/diff.h"
#include "document/read/reader.h"
#include "render/format.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void print_and_free(cJSON *result, void (*print)(const cJSON *, struct buffer *))
{
    struct buffer text = {0};
    print(result, &text);
    yaml_format.render(result, JSON_INDENTED, &text);
    buffer_free(&text);
    cJSON_Delete(result);
}

static void render_all(const cJSON *document)
{
    for (const struct format *const *format = formats; *format; format++) {
        struct buffer text = {0};
        (*format)->render(document, JSON_INDENTED, &text);
        if (*format == &json_format) {
            struct error error;
            cJSON *again = json_parse(text.data, text.length, &error);
            require(json_equal(again, document));
            cJSON_Delete(again);
        }
        buffer_free(&text);
    }
}

static void read_whole(const char *path)
{
    struct reader *reader = reader_open(path, READ_WHOLE);
    struct error error;
    cJSON *document;
    cJSON *previous = NULL;
    while (reader_next(reader, &document, &error) != READ_END) {
        if (!document)
            continue;
        render_all(document);
        cJSON *diff = diff_make(document, document);
        require(!json_is_true(diff, "changed"));
        print_and_free(diff, diff_print);
        if (previous)
            print_and_free(diff_make(previous, document), diff_print);
        cJSON_Delete(previous);
        previous = document;
    }
    cJSON_Delete(previous);
    reader_close(reader);
}

static void run(const struct command *command, const struct format *format, const char *find, char *path)
{
    struct options options;
    options_start(&options);
    options.command = command;
    options.format = format;
    options.find = find;
    options.operands = &path;
    options.operand_count = 1;
    command->run(&options);
    options.operands = NULL;
    options_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("document", MFD_CLOEXEC);
    require(file >= 0 && files_write_all(file, data, size));
    char *path = format_text("/proc/self/fd/%d", file);
    read_whole(path);
    run(&fleet_command, &table_format, NULL, path);
    run(&fleet_command, &table_format, "a", path);
    for (const char *const *name = (const char *const[]){"html", "ansible", "slurm", NULL}; *name; name++)
        run(&fleet_command, fleet_command.find_format(*name), NULL, path);
    run(&history_command, &table_format, NULL, path);
    run(&baseline_command, NULL, NULL, path);
    free(path);
    close(file);
    return 0;
}
