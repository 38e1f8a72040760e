/* Atomic replacement of a file. */
#include "base/atomic_file.h"

#include "base/files.h"
#include "base/gzip.h"
#include "base/random.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct content {
    sink_producer *produce;
    void *context;
    bool is_public;
};

static const char *private_folder;

void file_keep_private(const char *folder)
{
    private_folder = folder;
}

/* These return 0 or an errno. */

static int write_and_close(int descriptor, const struct content *content, bool durably)
{
    int reason = sink_run(descriptor, content->produce, content->context);
    if (!reason && durably && fsync(descriptor) != 0)
        reason = errno;
    return close(descriptor) != 0 && !reason ? errno : reason;
}

/* The length of a path's folder, with its slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, this also follows a link to a file that is not there yet. */
static char *follow_links(const char *path)
{
    char *current = copy_text(path);
    char target[PATH_MAX];
    ssize_t size;
    for (int depth = 0; depth < 40 && (size = readlink(current, target, sizeof target)) > 0; depth++) {
        char *next = format_text("%.*s%.*s", target[0] == '/' ? 0 : folder_length(current), current,
                                 (int)size, target);
        free(current);
        current = next;
    }
    return current;
}

static void sync_folder(int base, const char *path)
{
    char *name = format_text("%.*s.", folder_length(path), path);
    int folder = openat(base, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(name);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_private(int base, const char *path)
{
    struct stat wanted;
    if (!private_folder || stat(private_folder, &wanted) != 0)
        return false;
    struct buffer up = {0};
    struct stat below = {0};
    struct stat folder;
    buffer_format(&up, "%.*s.", folder_length(path), path);
    while (!is_same_file(&below, &wanted) && fstatat(base, buffer_text(&up), &folder, 0) == 0 &&
           !is_same_file(&folder, &below)) {
        below = folder;
        buffer_add(&up, "/..");
    }
    buffer_free(&up);
    return is_same_file(&below, &wanted);
}

static void copy_access(int descriptor, const struct stat *old, mode_t allowed)
{
    /* Only root can give a file away; anyone else may still keep its group. */
    bool same_group =
        fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & allowed & (same_group ? 0777 : 0707));
}

/* Removes what killed runs have left beside the file. */
static void sweep(int base, const char *path)
{
    char *folder = format_text("%.*s.", folder_length(path), path);
    struct names leftovers;
    files_list_abandoned(base, folder, FILE_TEMPORARY "*-*-*-*-*", &leftovers);
    for (size_t i = 0; i < leftovers.count; i++)
        unlinkat(base, leftovers.items[i], 0);
    names_free(&leftovers);
    free(folder);
}

static int replace(int base, const char *path, const struct stat *old, const struct content *content)
{
    sweep(base, path);
    mode_t allowed = is_private(base, path) ? 0770 : 0777;
    /* An interrupt waits, so that it leaves no temporary file. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    /* The dot hides it from node_exporter, NFD and gpuinv fleet. */
    char *unique = random_uuid();
    char *temporary = format_text("%.*s" FILE_TEMPORARY "%s", folder_length(path), path, unique);
    int descriptor =
        openat(base, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666 & allowed);
    int reason = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        if (content->is_public)
            fchmod(descriptor, 0644);
        else if (old)
            copy_access(descriptor, old, allowed);
        reason = write_and_close(descriptor, content, true);
        if (!reason && renameat(base, temporary, base, path) != 0)
            reason = errno;
        if (reason)
            unlinkat(base, temporary, 0);
        else
            sync_folder(base, path);
    }
    free(temporary);
    free(unique);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return reason;
}

/* The descriptor that a path such as /dev/stderr stands for, or -1. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    uint64_t number;
    for (size_t i = 0; i < COUNT(folders); i++)
        if (text_starts(path, folders[i]) && text_to_unsigned(path + strlen(folders[i]), 10, &number) &&
            number <= INT_MAX)
            return (int)number;
    return text_equal(path, "/dev/stdout")   ? STDOUT_FILENO
           : text_equal(path, "/dev/stderr") ? STDERR_FILENO
                                             : -1;
}

static int write_to(const char *path, const struct content *content)
{
    /* Replacing the file behind a descriptor would cut off whoever else appends to it. */
    if (descriptor_named(path) >= 0)
        return sink_run(descriptor_named(path), content->produce, content->context);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(old.st_mode)) {
        /* A FIFO that nobody reads fails here, where it would otherwise hang. */
        int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
        return descriptor < 0 ? errno : write_and_close(descriptor, content, false);
    }
    if (exists && access(path, W_OK) != 0)
        return errno;
    char *target = follow_links(path);
    int reason = replace(AT_FDCWD, target, exists ? &old : NULL, content);
    free(target);
    return reason;
}

static int write_compressed(const char *path, const struct content *content)
{
    int plain = memfd_create("gpuinv-output", MFD_CLOEXEC);
    if (plain < 0)
        return errno;
    struct buffer text = {0};
    int reason = sink_run(plain, content->produce, content->context);
    if (!reason && (lseek(plain, 0, SEEK_SET) != 0 || !files_read_all(plain, SIZE_MAX, &text)))
        reason = errno;
    close(plain);
    if (!reason) {
        gzip_in_place(&text);
        reason = write_to(path, &(struct content){sink_copy, &text, false});
    }
    buffer_free(&text);
    return reason;
}

bool file_replace_by(const char *path, sink_producer *produce, void *context, struct error *error)
{
    int reason =
        (gzip_is_named(path) ? write_compressed : write_to)(path, &(struct content){produce, context, false});
    return !reason || fail(error, "cannot write %s: %s", path, strerror(reason));
}

bool file_replace(const char *path, const struct buffer *content, struct error *error)
{
    return file_replace_by(path, sink_copy, (void *)content, error);
}

bool file_publish(const char *path, const struct buffer *content, struct error *error)
{
    int reason = replace(AT_FDCWD, path, NULL, &(struct content){sink_copy, (void *)content, true});
    return !reason || fail(error, "cannot write %s: %s", path, strerror(reason));
}

int file_replace_in(int folder, const char *name, const struct buffer *content)
{
    struct stat old;
    bool is_file = fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode);
    if (is_file && faccessat(folder, name, W_OK, 0) != 0)
        return errno;
    return replace(folder, name, is_file ? &old : NULL, &(struct content){sink_copy, (void *)content, false});
}
