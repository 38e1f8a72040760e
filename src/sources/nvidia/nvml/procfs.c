/* What NVIDIA's kernel driver tells without any library. It still answers when NVML is missing, does not
 * match the driver, or has lost a GPU. Reading it wakes the card, so it belongs to the nvml source. */
#include "base/files.h"
#include "base/text.h"
#include "probe/emit.h"
#include "probe/values.h"
#include "sources/nvidia/access.h"
#include "sources/nvidia/nvml/table.h"
#include "sources/nvidia/view.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRIVER "proc/driver/nvidia"

struct procfs_line {
    struct field field;
    const char *label; /* NULL for what is not in the information file */
};

#define TEXT ROW_TYPE(&shape_string, "procfs text")
/* The first rows of procfs.def. */
enum {
    ROW_ADDRESS,
    ROW_DRIVER_VERSION,
    ROW_VBIOS
};

/* clang-format off */
#define ATTRIBUTE ATTRIBUTE_ROW

static const struct procfs_line lines[] = {
#include "sources/nvidia/nvml/procfs.def"
};
/* clang-format on */
static const struct shape table = OBJECT_OF(lines);

/* The first word of digits and dots: its place in the line differs between the open and closed modules. */
static char *read_version(int root)
{
    char *text = files_read_text(root, DRIVER "/version");
    char *version = NULL;
    if (text)
        text[strcspn(text, "\n")] = '\0';
    for (char *rest = text, *word; !version && (word = strsep(&rest, " "));)
        if (strchr(word, '.') && !word[strspn(word, "0123456789.")])
            version = copy_text(word);
    free(text);
    return version;
}

static cJSON *read_switch(int root, const char *parameter)
{
    char *parameters = files_read_text(root, DRIVER "/params");
    char *text = files_find_value(parameters, parameter, ':');
    uint64_t number;
    cJSON *value = text_to_unsigned(text, 10, &number) ? cJSON_CreateBool(number != 0) : NULL;
    free(text);
    free(parameters);
    return value;
}

static cJSON *read_line(const char *information, size_t row)
{
    char *text = files_find_value(information, lines[row].label, ':');
    cJSON *value = NULL;
    uint64_t number;
    for (char *at = text; at && *at && row == ROW_VBIOS; at++)
        *at = (char)toupper((unsigned char)*at);
    if (lines[row].field.shape == &shape_integer)
        value = text_to_unsigned(text, 10, &number) ? json_unsigned(number) : NULL;
    else if (lines[row].field.shape == &shape_boolean)
        value = text ? cJSON_CreateBool(strcmp(text, "Yes") == 0) : NULL;
    /* Until a GPU has been started once, the driver prints question marks. */
    else if (!text_is_placeholder(text) && !text_contains(text, "??"))
        value = json_string(text);
    free(text);
    return value;
}

/* access() heeds the device cgroup too, and does not start the GPU as opening the file would. */
static cJSON *check_device_file(int root, const char *information)
{
    char *minor = files_find_value(information, "Device Minor", ':');
    char *path = minor ? format_text("dev/nvidia%s", minor) : NULL;
    cJSON *value = path ? cJSON_CreateBool(faccessat(root, path, R_OK | W_OK, 0) == 0) : NULL;
    free(path);
    free(minor);
    return value;
}

static void walk_device(struct emitter *emitter, int root, const char *name, const char *version,
                        const cJSON *nvlink_disabled)
{
    emit_value(emitter, ROW_ADDRESS, value_address(name));
    emit_value(emitter, ROW_DRIVER_VERSION, json_string(version));
    char *path = format_text(DRIVER "/gpus/%s/information", name);
    emit_call(emitter, path);
    char *information = files_read_text(root, path);
    if (!information)
        emit_file_error(emitter);
    for (size_t row = ROW_VBIOS; lines[row].label; row++)
        emit_value(emitter, row, read_line(information, row));
    emit_value(emitter, shape_row(&table, PROCFS(device_file_usable)), check_device_file(root, information));
    emit_value(emitter, shape_row(&table, PROCFS(nvlink_disabled)), json_copy(nvlink_disabled));
    free(information);
    free(path);
}

static void walk_procfs(struct emitter *emitter, const struct job *job)
{
    struct names gpus;
    emit_call(emitter, DRIVER "/gpus");
    if (!files_list(job->root, DRIVER "/gpus", &gpus)) {
        if (errno == ENOENT)
            emit_absent(emitter);
        else
            emit_file_failure(emitter);
        return;
    }
    char *version = read_version(job->root);
    cJSON *nvlink_disabled = read_switch(job->root, "NvLinkDisable");
    emit_count(emitter, gpus.count);
    for (size_t i = 0; i < gpus.count; i++) {
        if (!emit_device(emitter, i, 0))
            continue;
        walk_device(emitter, job->root, gpus.items[i], version, nvlink_disabled);
        emit_device_end(emitter);
    }
    cJSON_Delete(nvlink_disabled);
    free(version);
    names_free(&gpus);
}

const struct walker procfs_walker = {
    .role = ROLE_NOTES,
    .walk = walk_procfs,
    .driver = NVIDIA_DRIVER,
    .device_table = &table,
    .list = "procfs",
    .list_meaning = "The GPUs in /proc/driver/nvidia; left out by --brief.",
    .outline = {.name = PROCFS(name)},
    .interpreter = &procfs_interpreter,
};
