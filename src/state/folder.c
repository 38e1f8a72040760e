/* Reading and writing whole files in the state folder. */
#include "state/folder.h"

#include "base/atomic_file.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_SIZE_LIMIT ((size_t)256 << 20)

void state_make_folder(const char *state_folder)
{
    char *path = format_text("%s/", state_folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0755);
        *slash = '/';
    }
    free(path);
}

cJSON *state_read(const char *path, struct error *error)
{
    struct buffer text = {0};
    cJSON *value = NULL;
    if (files_read(AT_FDCWD, path, FILE_SIZE_LIMIT, &text))
        value = json_parse(buffer_text(&text), text.length, error);
    else
        fail(error, "%s", strerror(errno));
    buffer_free(&text);
    return value;
}

bool state_write(const char *path, const cJSON *value, struct error *error)
{
    struct buffer text = {0};
    json_print(value, JSON_COMPACT, &text);
    buffer_add(&text, "\n");
    bool written = file_replace(path, &text, error);
    buffer_free(&text);
    return written;
}

cJSON *state_recall(const char *folder, const char *name)
{
    struct error unused;
    char *path = format_text("%s/%s", folder, name);
    cJSON *note = state_read(path, &unused);
    free(path);
    return note;
}

bool state_keep(const char *folder, const char *name, cJSON *note)
{
    struct error unused;
    char *path = format_text("%s/%s", folder, name);
    bool is_kept = (note && state_write(path, note, &unused)) || unlink(path) == 0 ||
                   (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR));
    cJSON_Delete(note);
    free(path);
    return is_kept;
}
