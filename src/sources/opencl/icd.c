/* Listing the registered ICDs. */
#include "sources/opencl/icd.h"

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "probe/helper_process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_FOLDER "/etc/OpenCL/vendors"

struct list {
    struct icd *items;
    size_t count;
};

static void add(struct list *list, const char *library, const char *named_in, int reason)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].library, library))
            return;
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] =
        (struct icd){library ? copy_text(library) : NULL, copy_text(named_in), reason};
}

/* The task's answer has three strings for each entry, as in struct icd. */
static void note(struct buffer *found, const char *library, const char *named_in, int reason)
{
    buffer_format(found, "%s%c%s%c%d%c", library, 0, named_in, 0, reason, 0);
}

static void note_file(struct buffer *found, const char *path)
{
    struct stat status;
    /* A FIFO would cost the other files their time. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return;
    char *text = files_read_text(AT_FDCWD, path);
    if (!text) {
        note(found, "", path, errno);
        return;
    }
    struct buffer file = {0};
    buffer_add(&file, text);
    free(text);
    text_file_decode(&file, &(struct error){0});
    text = buffer_take(&file);
    text[strcspn(text, "\n")] = '\0';
    const char *library = text_trim(text);
    note(found, library, path, *library ? 0 : ENODATA);
    free(text);
}

static bool is_icd_file(const char *name)
{
    return text_equal(strrchr(name, '.'), ".icd");
}

static void note_folder(struct buffer *found, const char *folder)
{
    struct names names;
    if (!files_list(AT_FDCWD, folder, &names) && errno != ENOENT)
        note(found, "", folder, errno);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_text("%s/%s", folder, names.items[i]);
        if (is_icd_file(path))
            note_file(found, path);
        free(path);
    }
    names_free(&names);
}

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void note_vendors(const void *folder, struct buffer *found)
{
    const char *vendors = setting("OCL_ICD_VENDORS", NULL);
    struct stat status;
    if (!vendors) {
        note_folder(found, folder);
    } else if (stat(vendors, &status) == 0 ? S_ISDIR(status.st_mode)
                                           : !is_icd_file(vendors) && !strstr(vendors, ".so")) {
        note_folder(found, vendors);
    } else if (is_icd_file(vendors)) {
        /* ocl-icd looks for a bare file name in the vendors folder first. */
        char *path = format_text("%s/%s", (const char *)folder, vendors);
        note_file(found, !strchr(vendors, '/') && stat(path, &status) == 0 ? path : vendors);
        free(path);
    } else {
        note(found, vendors, "OCL_ICD_VENDORS", 0);
    }
}

static void add_vendors(struct list *list, int64_t patience)
{
    const char *folder = setting("OPENCL_VENDOR_PATH", DEFAULT_FOLDER);
    struct buffer found;
    if (!helper_process_run(note_vendors, NULL, folder, patience, &found))
        add(list, NULL, setting("OCL_ICD_VENDORS", folder), ETIMEDOUT);
    for (size_t at = 0; at < found.length;) {
        const char *fields[3];
        for (size_t i = 0; i < COUNT(fields); i++) {
            fields[i] = at < found.length ? found.data + at : "";
            at += strlen(fields[i]) + 1;
        }
        add(list, *fields[0] ? fields[0] : NULL, fields[1], (int)strtol(fields[2], NULL, 10));
    }
    buffer_free(&found);
}

static int compare_icds(const void *left, const void *right)
{
    const struct icd *a = left;
    const struct icd *b = right;
    int order = text_compare(a->library, b->library);
    return order ? order : strcmp(a->named_in, b->named_in);
}

struct icd *icd_list(int64_t patience, size_t *count)
{
    struct list list = {0};
    add_vendors(&list, patience);
    char *names = copy_text(setting("OCL_ICD_FILENAMES", ""));
    for (char *rest = names, *name; (name = strsep(&rest, ":"));)
        if (*(name = text_trim(name)))
            add(&list, name, "OCL_ICD_FILENAMES", 0);
    free(names);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_icds);
    *count = list.count;
    return list.items;
}
