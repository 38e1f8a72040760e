/* Finding and reading files with secrets. */
#include "deliver/http/credential.h"

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIZE_LIMIT 65536

char *credential_path(const char *name)
{
    const char *folder = getenv("CREDENTIALS_DIRECTORY");
    if (folder && *folder && !strchr(name, '/')) {
        char *path = format_text("%s/%s", folder, name);
        if (access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return copy_text(name);
}

bool credential_is_provided(const char *name)
{
    char *path = credential_path(name);
    bool is_provided = strcmp(path, name) != 0;
    free(path);
    return is_provided;
}

bool credential_check(const char *option, const char *name, struct error *error)
{
    if (!name)
        return true;
    char *path = credential_path(name);
    struct stat status;
    const char *problem = NULL;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        problem = strerror(errno);
    else if (S_ISDIR(status.st_mode))
        problem = strerror(EISDIR);
    else if (S_ISREG(status.st_mode) && status.st_size == 0)
        problem = "it is empty";
    if (problem)
        fail(error, "%s: cannot use %s: %s", option, path, problem);
    free(path);
    return !problem;
}

char *credential_read(const char *option, const char *name, int64_t deadline, struct error *error)
{
    char *path = credential_path(name);
    struct buffer content = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    int reason = descriptor >= 0 && files_read_until(descriptor, SIZE_LIMIT, deadline, &content) ? 0 : errno;
    if (descriptor >= 0)
        close(descriptor);
    bool is_text = !reason && text_file_decode(&content, error);
    char *whole = buffer_take(&content);
    char *text = NULL;
    if (reason)
        fail(error, "%s: cannot read %s: %s", option, path,
             reason == ETIME ? "nothing came before the deadline" : strerror(reason));
    else if (!is_text)
        fail(error, "%s: cannot use %s: %s", option, path, error->message);
    else
        text = copy_text(text_trim(whole));
    free(whole);
    free(path);
    return text;
}

char *credential_read_word(const char *option, const char *name, int64_t deadline, struct error *error)
{
    char *word = credential_read(option, name, deadline, error);
    if (!word)
        return NULL;
    size_t length = 0;
    while (isgraph((unsigned char)word[length]))
        length++;
    if (length && !word[length])
        return word;
    fail(error, "%s: %s must hold one word of ASCII on one line, and nothing else", option, name);
    free(word);
    return NULL;
}
