/* Files that hold secrets. A name without a slash is first looked for among systemd's credentials, in
 * $CREDENTIALS_DIRECTORY. Errors start with the option, name the file, and quote nothing from it.
 * Returned strings are the caller's to free. */
#ifndef GPUINV_DELIVER_HTTP_CREDENTIAL_H
#define GPUINV_DELIVER_HTTP_CREDENTIAL_H

#include "base/error.h"

#include <stdint.h>

/* Whether systemd has handed over a credential of this name. */
bool credential_is_provided(const char *name);
char *credential_path(const char *name);
/* Whether the file could be read. It reads nothing, since a pipe gives its text only once. NULL passes. */
bool credential_check(const char *option, const char *name, struct error *error);
/* The trimmed text, as text_file_decode leaves it, or NULL. A pipe is waited for until the deadline. */
char *credential_read(const char *option, const char *name, int64_t deadline, struct error *error);
/* The same for a file that holds one word of ASCII, such as a token. */
char *credential_read_word(const char *option, const char *name, int64_t deadline, struct error *error);

#endif
