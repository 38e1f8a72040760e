/* The same bytes as records of the kernel's log, as each of amdgpu's RAS files, and as gpu_metrics. These are
 * only a few of the sysfs target's parts, so it seldom gets deep into them. */
#include "base/files.h"
#include "probe/scratch.h"
#include "sources/amd/health.h"
#include "sources/kernel_log/line.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE 60000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const paths[] = {"ras/gpu_vram_bad_pages", "ras/umc_err_count", "ras/aca_gfx",
                                    "gpu_metrics"};
static char *folder;
static int card;
static int files[COUNT(paths)];

static void remove_card(void)
{
    scratch_remove(folder, PATIENCE);
}

static void make_card(void)
{
    setenv("TMPDIR", "/dev/shm", true);
    folder = scratch_make(PATIENCE);
    atexit(remove_card);
    card = files_open_folder(AT_FDCWD, folder);
    mkdirat(card, "ras", 0700);
    for (size_t i = 0; i < COUNT(paths); i++)
        files[i] = openat(card, paths[i], O_WRONLY | O_CREAT, 0600);
}

static void check_and_free(const struct shape *shape, cJSON *value)
{
    struct error error;
    if (value && !shape_check(shape, value, &error))
        abort();
    cJSON_Delete(value);
}

static void read_log(const uint8_t *data, size_t size)
{
    char *text = format_text("%.*s", (int)size, size ? (const char *)data : "");
    for (char *rest = text, *record; (record = strsep(&rest, "\n"));) {
        /* On its own, so that the sanitizer sees a read past its end. */
        char *copy = copy_text(record);
        struct log_line line;
        if (log_line_parse(copy, &line) && (line.message < copy || line.message > strchr(copy, '\0')))
            abort();
        free(copy);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder)
        make_card();
    for (size_t i = 0; i < COUNT(paths); i++)
        if (ftruncate(files[i], 0) != 0 || pwrite(files[i], data, size, 0) != (ssize_t)size)
            abort();
    read_log(data, size);
    check_and_free(&bad_pages_shape, amdgpu_read_bad_pages(card));
    check_and_free(&ras_counts_shape, amdgpu_read_ras_counts(card));
    check_and_free(&shape_integer, amdgpu_read_replays(card));
    check_and_free(&shape_integer, amdgpu_read_links_down(card));
    return 0;
}
