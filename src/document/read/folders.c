/* Walking folders. */
#include "document/read/folders.h"

#include "base/memory.h"
#include "document/placeholders.h"

#include <errno.h>
#include <fts.h>
#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct found_file *add_file(struct found_files *files, const char *path, const char *problem)
{
    files->items = grow(files->items, files->count, sizeof *files->items);
    files->items[files->count] =
        (struct found_file){.path = copy_text(path), .problem = problem ? copy_text(problem) : NULL};
    return &files->items[files->count++];
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static int compare_identities(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* fts stops at loops, but would enter a folder again for every chain of links that leads to it. */
static bool is_first_visit(void **visited, const struct stat *folder)
{
    char *identity =
        format_text("%llx:%llx", (unsigned long long)folder->st_dev, (unsigned long long)folder->st_ino);
    char **kept = tsearch(identity, visited, compare_identities);
    if (!kept)
        memory_exhausted();
    if (*kept == identity)
        return true;
    free(identity);
    return false;
}

/* fts follows a link only once it has seen that it is one. */
static void look_closer(struct found_files *files, FTS *walk, FTSENT *entry)
{
    struct stat status;
    bool is_there = stat(entry->fts_path, &status) == 0;
    if (is_there && S_ISDIR(status.st_mode))
        fts_set(walk, entry, entry->fts_info == FTS_SL ? FTS_FOLLOW : FTS_AGAIN);
    else
        add_file(files, entry->fts_path, is_there && !S_ISREG(status.st_mode) ? "not a regular file" : NULL)
            ->is_regular = is_there;
}

static void visit(struct found_files *files, FTS *walk, FTSENT *entry, void **visited)
{
    bool is_named = entry->fts_level == FTS_ROOTLEVEL;
    int kind = entry->fts_info;
    time_t moment;
    const char *stamp = kind == FTS_NSOK ? placeholder_find_time(entry->fts_name, &moment) : NULL;
    struct stat folder;
    if ((!is_named && entry->fts_name[0] == '.') ||
        (kind == FTS_D && stat(entry->fts_path, &folder) == 0 && !is_first_visit(visited, &folder)))
        fts_set(walk, entry, FTS_SKIP);
    /* Most of an archive's files are never opened, and are not worth a stat. */
    else if (stamp && (strstr(stamp, ".json") || strstr(stamp, ".yaml")))
        add_file(files, entry->fts_path, NULL)->is_unchecked = true;
    else if (kind == FTS_NSOK || kind == FTS_SL)
        look_closer(files, walk, entry);
    else if (kind == FTS_DNR || kind == FTS_ERR)
        add_file(files, entry->fts_path, strerror(entry->fts_errno));
    else if (kind == FTS_DEFAULT && !is_named) /* opening a pipe that nobody meant would wait for ever */
        add_file(files, entry->fts_path, "not a regular file");
    else if (kind != FTS_D && kind != FTS_DP && kind != FTS_DC)
        add_file(files, entry->fts_path, NULL)->is_regular = kind == FTS_F;
}

void found_files_add(struct found_files *files, const char *path)
{
    char *roots[] = {(char *)path, NULL};
    FTS *walk = strcmp(path, "-") == 0
                    ? NULL
                    : fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_names);
    if (!walk) {
        add_file(files, path, NULL);
        return;
    }
    void *visited = NULL;
    for (FTSENT *entry; errno = 0, (entry = fts_read(walk));)
        visit(files, walk, entry, &visited);
    if (errno)
        add_file(files, path, strerror(errno));
    tdestroy(visited, free);
    fts_close(walk);
}

void found_file_check(struct found_file *file)
{
    struct stat status;
    if (!file->is_unchecked || stat(file->path, &status) != 0)
        return;
    file->is_regular = S_ISREG(status.st_mode);
    file->problem = file->is_regular ? NULL : copy_text("not a regular file");
}

void found_files_free(struct found_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].problem);
    }
    free(files->items);
}

void found_files_refuse(struct found_files *files, const char *path, const char *problem)
{
    add_file(files, path, problem);
}
