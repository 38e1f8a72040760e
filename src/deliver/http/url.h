/* The URLs that gpuinv sends to. A URL may hold a secret, so the functions that return bool make no copy of
 * it and quote no part of it. The others take a checked URL, and return a string that the caller frees. */
#ifndef GPUINV_DELIVER_HTTP_URL_H
#define GPUINV_DELIVER_HTTP_URL_H

#include <stddef.h>

#include "base/json/json.h"

/* http or https, with a host, and with no placeholder but those of document/placeholders.h. */
bool url_check(const char *url, struct error *error);
bool url_is_https(const char *url);
bool url_is_loopback(const char *url);
/* Whether it has a user or password, or a query parameter that is named like a credential. */
bool url_has_secret(const char *url);

/* Text as one part of a path or query. */
char *url_escape(const char *text);
/* For messages: without user, password and query. Takes any text. */
char *url_shown(const char *url, bool with_path);
/* What stays the same when a credential in it is renewed. It keeps every placeholder, so fill it after. */
char *url_identity(const char *url, bool (*is_secret)(const char *name, size_t length));
char *url_path(const char *url);
/* Appends its password and the values of its secret parameters to an array of strings. */
void url_list_secrets(const char *url, cJSON *secrets);

#endif
