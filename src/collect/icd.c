/* Listing the registered ICDs. */
#include "collect/icd.h"

#include "base/files.h"
#include "base/text.h"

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

static bool same_library(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    if (!strchr(a, '/') || !strchr(b, '/'))
        return strcmp(a, b) == 0;
    struct stat left;
    struct stat right;
    return strcmp(a, b) == 0 || (stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
                                 left.st_ino == right.st_ino);
}

static void add(struct list *list, const char *library, const char *named_in, int reason)
{
    for (size_t i = 0; i < list->count; i++)
        if (same_library(list->items[i].library, library))
            return;
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] =
        (struct icd){library ? copy_text(library) : NULL, copy_text(named_in), reason};
}

static void add_file(struct list *list, const char *path)
{
    struct stat status;
    /* This runs in the main process, which a FIFO would block. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return;
    char *text = files_read_text(AT_FDCWD, path);
    if (!text) {
        add(list, NULL, path, errno);
        return;
    }
    text[strcspn(text, "\r\n")] = '\0';
    const char *library = text_trim(text + (text_starts(text, "\xEF\xBB\xBF") ? 3 : 0));
    add(list, *library ? library : NULL, path, *library ? 0 : ENODATA);
    free(text);
}

static bool is_icd_file(const char *name)
{
    return text_equal(strrchr(name, '.'), ".icd");
}

static void add_folder(struct list *list, const char *folder)
{
    struct names names;
    if (!files_list(AT_FDCWD, folder, &names) && errno != ENOENT)
        add(list, NULL, folder, errno);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_text("%s/%s", folder, names.items[i]);
        if (is_icd_file(path))
            add_file(list, path);
        free(path);
    }
    names_free(&names);
}

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void add_vendors(struct list *list)
{
    const char *folder = setting("OPENCL_VENDOR_PATH", DEFAULT_FOLDER);
    const char *vendors = setting("OCL_ICD_VENDORS", NULL);
    struct stat status;
    if (!vendors) {
        add_folder(list, folder);
    } else if (stat(vendors, &status) == 0 ? S_ISDIR(status.st_mode)
                                           : !is_icd_file(vendors) && !strstr(vendors, ".so")) {
        add_folder(list, vendors);
    } else if (is_icd_file(vendors)) {
        /* ocl-icd looks for a bare file name in the vendors folder first. */
        char *path = format_text("%s/%s", folder, vendors);
        add_file(list, !strchr(vendors, '/') && stat(path, &status) == 0 ? path : vendors);
        free(path);
    } else {
        add(list, vendors, "OCL_ICD_VENDORS", 0);
    }
}

static int compare_icds(const void *left, const void *right)
{
    const struct icd *a = left;
    const struct icd *b = right;
    int order = text_compare(a->library, b->library);
    return order ? order : strcmp(a->named_in, b->named_in);
}

struct icd *icd_list(size_t *count)
{
    struct list list = {0};
    add_vendors(&list);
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
