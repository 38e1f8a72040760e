/* Reading amdgpu's RAS files and gpu_metrics. Reading a block's counts moves them from the hardware into the
 * driver's totals, which are what it prints, so no other reader loses any. */
#include "sources/amd/health.h"

#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

static const struct field page_fields[] = {
    {FIELD(RAS(retired), &shape_integer, "Pages that are out of use.")},
    {FIELD(RAS(pending), &shape_integer, "Pages that will be, once they are free.")},
    {FIELD(RAS(failed), &shape_integer, "Pages that could not be retired.")},
};
const struct shape bad_pages_shape = OBJECT_OF(page_fields);

static const struct field count_fields[] = {
    {FIELD(RAS(block), &shape_string, "The part of the chip, such as umc for the memory controller.")},
    {FIELD(RAS(uncorrectable), &shape_integer, "Its uncorrectable errors.")},
    {FIELD(RAS(correctable), &shape_integer, "Its corrected errors.")},
    {FIELD(RAS(deferred), &shape_integer, "Its uncorrectable errors in data that nothing has used.")},
};
static const struct shape count_shape = OBJECT_OF(count_fields);
const struct shape ras_counts_shape = ARRAY_OF(&count_shape);

/* A line is "0x00012345 : 0x00001000 : R". */
cJSON *amdgpu_read_bad_pages(int folder)
{
    enum {
        LARGEST = 16 << 20
    };
    static const char *const endings[] = {": R", ": P", ": F"};
    struct buffer text = {0};
    cJSON *pages = files_read(folder, "ras/gpu_vram_bad_pages", LARGEST, &text) ? cJSON_CreateObject() : NULL;
    for (size_t i = 0; pages && i < COUNT(endings); i++) {
        uint64_t count = 0;
        for (const char *at = buffer_text(&text); (at = strchr(at, ':')); at++)
            count += text_starts(at, endings[i]);
        json_set(pages, page_fields[i].key, json_unsigned(count));
    }
    buffer_free(&text);
    return pages;
}

/* False when the block has counts that cannot be read now. One that the chip does not count gives EINVAL. */
static bool read_block(int folder, const char *file, const char *name, size_t length, cJSON *blocks)
{
    static const char *const labels[] = {"ue", "ce", "de"};
    char *path = format_text("ras/%s", file);
    char *text = files_read_text(folder, path);
    bool is_read = text ? text_starts(text, "ue:") : errno == EINVAL || errno == ENOENT;
    errno = text || errno == EIO ? EBUSY : errno;
    cJSON *block = text && is_read ? json_add_object(blocks) : NULL;
    if (block)
        json_set(block, RAS(block), json_bytes(name, length));
    for (size_t i = 0; block && i < COUNT(labels); i++) {
        char *digits = files_find_value(text, labels[i], ':');
        uint64_t count;
        json_set(block, count_fields[i + 1].key,
                 text_to_unsigned(digits, 10, &count) ? json_unsigned(count) : NULL);
        free(digits);
    }
    free(text);
    free(path);
    return is_read;
}

/* A chip has either BLOCK_err_count or aca_BLOCK. */
cJSON *amdgpu_read_ras_counts(int folder)
{
    struct names files;
    files_list(folder, "ras", &files);
    cJSON *blocks = cJSON_CreateArray();
    int reason = 0;
    for (size_t i = 0; i < files.count && !reason; i++) {
        const char *file = files.items[i];
        const char *name = text_starts(file, "aca_") ? file + strlen("aca_") : file;
        const char *end = name == file ? strstr(file, "_err_count") : strchr(name, '\0');
        if (end && !read_block(folder, file, name, (size_t)(end - name), blocks))
            reason = errno;
    }
    names_free(&files);
    if (reason || !blocks->child) {
        cJSON_Delete(blocks);
        blocks = NULL;
    }
    errno = reason;
    return blocks;
}

struct metrics {
    uint8_t bytes[280];
    size_t replays; /* these are offsets, and 0 where the format lacks the value */
    size_t link_states;
};

/* The layouts are those of gpu_metrics_v1_N in the kernel's kgd_pp_interface.h. */
static struct metrics read_metrics(int folder)
{
    static const size_t replays[] = {[4] = 88, [5] = 152, [6] = 104, [7] = 112, [8] = 112};
    struct metrics metrics = {0};
    if (files_read_at(folder, "gpu_metrics", metrics.bytes, sizeof metrics.bytes, 0) ==
            sizeof metrics.bytes &&
        metrics.bytes[2] == 1 && metrics.bytes[3] < COUNT(replays)) {
        metrics.replays = replays[metrics.bytes[3]];
        metrics.link_states = metrics.bytes[3] >= 7 ? 264 : 0;
    }
    return metrics;
}

/* A value that the firmware does not give is all ones. */
cJSON *amdgpu_read_replays(int folder)
{
    struct metrics metrics = read_metrics(folder);
    uint64_t count;
    memcpy(&count, metrics.bytes + metrics.replays, sizeof count);
    return metrics.replays && count != UINT64_MAX ? json_unsigned(count) : NULL;
}

cJSON *amdgpu_read_links_down(int folder)
{
    struct metrics metrics = read_metrics(folder);
    uint16_t states[8];
    memcpy(states, metrics.bytes + metrics.link_states, sizeof states);
    uint64_t known = 0;
    uint64_t down = 0;
    for (size_t i = 0; metrics.link_states && i < COUNT(states); i++) {
        known += states[i] != UINT16_MAX;
        down += !states[i];
    }
    return known ? json_unsigned(down) : NULL;
}
