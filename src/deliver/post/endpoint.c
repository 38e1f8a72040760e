/* Checking the endpoint's options, and reading its files. */
#include "deliver/post/endpoint.h"

#include "base/hash.h"
#include "base/json/json.h"
#include "base/text.h"
#include "deliver/http/credential.h"
#include "deliver/http/headers.h"
#include "deliver/http/secret.h"
#include "deliver/http/url.h"
#include "document/document.h"
#include "document/placeholders.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define MODULES_LIMIT ((size_t)1 << 20)

/* The FILE of @FILE, or NULL. */
static const char *file_in(const char *value)
{
    return value[0] == '@' ? value + 1 : NULL;
}

static bool check_privacy(const struct post_options *options, const struct http_options *http,
                          const char *url, struct error *error)
{
    bool has_secret = options->token_file || url_has_secret(url);
    for (size_t i = 0; i < options->header_count; i++)
        has_secret = has_secret || file_in(options->headers[i]) || header_is_secret(options->headers[i]);
    return !has_secret || http_check_privacy(http, url, error) || fail(error, "--post: %s", error->message);
}

bool endpoint_check(const struct post_options *options, const struct http_options *http, struct error *error)
{
    if (options->envelope && options->format != &json_format)
        return fail(error, "--envelope wraps JSON, not %s", options->format->name);
    if (options->transform && options->format != &json_format)
        return fail(error, "--transform makes JSON, not %s", options->format->name);
    if (options->if_changed && !options->state_folder)
        return fail(error, "--if-changed needs --state-dir, to remember what was sent");
    return file_in(options->url) || check_privacy(options, http, options->url, error);
}

static bool open_programs(struct endpoint *endpoint, int64_t deadline, struct error *error)
{
    const struct post_options *options = endpoint->options;
    struct names none = {0};
    endpoint->transform.option = "--transform";
    endpoint->accept =
        (struct jq_program){"--accept", options->accept ? copy_text(options->accept) : NULL, NULL};
    bool is_open = (!options->transform || (jq_load(&endpoint->transform, options->transform, error) &&
                                            jq_run(&endpoint->transform, NULL, deadline, &none, error))) &&
                   (!options->accept || jq_run(&endpoint->accept, NULL, deadline, &none, error));
    names_free(&none);
    return is_open;
}

bool endpoint_check_files(const struct post_options *options, struct error *error)
{
    for (size_t i = 0; i < options->header_count; i++)
        if (!credential_check("--header", file_in(options->headers[i]), error))
            return false;
    return credential_check("--token-file", options->token_file, error) &&
           credential_check("--post", file_in(options->url), error) &&
           credential_check("--transform", options->transform, error);
}

static void add_header(struct endpoint *endpoint, char *line, bool is_secret)
{
    if (is_secret)
        http_hide(endpoint->http, header_value(line));
    else if (header_may_be_secret(line))
        json_append(endpoint->http->secrets, json_string(header_value(line)));
    headers_set(&endpoint->headers, line);
}

static bool add_header_file(struct endpoint *endpoint, const char *name, struct error *error)
{
    char *text = credential_read("--header", name, endpoint->http->deadline, error);
    bool valid = text != NULL;
    for (char *rest = text, *line; valid && (line = strsep(&rest, "\n"));) {
        line = text_trim(line);
        if (!*line || *line == '#')
            continue;
        valid = header_check(line, error) || fail(error, "--header: %s: %s", name, error->message);
        if (valid)
            add_header(endpoint, copy_text(line), true);
    }
    free(text);
    return valid;
}

static bool add_headers(struct endpoint *endpoint, size_t first, size_t end, struct error *error)
{
    for (size_t i = first; i < end; i++) {
        const char *header = endpoint->options->headers[i];
        if (!file_in(header))
            add_header(endpoint, copy_text(header), header_is_secret(header));
        else if (!add_header_file(endpoint, file_in(header), error))
            return false;
    }
    return true;
}

static bool add_token(struct endpoint *endpoint, struct error *error)
{
    if (!endpoint->options->token_file)
        return true;
    char *token =
        credential_read_word("--token-file", endpoint->options->token_file, endpoint->http->deadline, error);
    if (!token)
        return false;
    add_header(endpoint, format_text("Authorization: Bearer %s", token), true);
    free(token);
    return true;
}

/* A server may repeat it with its query or without. */
static void hide_path(struct http *http, const char *url)
{
    char *path = url_path(url);
    http_hide(http, strchrnul(strstr(url, "://") + 3, '/'));
    http_hide(http, path);
    free(path);
}

static char *identify(const char *pattern, const cJSON *document,
                      bool (*is_secret)(const char *name, size_t length))
{
    struct error unused;
    char *identity = url_identity(pattern, is_secret);
    char *filled = placeholders_fill(identity, document, FILL_NODE, url_escape, &unused);
    free(identity);
    return filled;
}

static bool set_url(struct endpoint *endpoint, const cJSON *document, struct error *error)
{
    const struct post_options *options = endpoint->options;
    struct http *http = endpoint->http;
    const char *file = file_in(options->url);
    char *pattern =
        file ? credential_read_word("--post", file, http->deadline, error) : copy_text(options->url);
    if (!pattern)
        return false;
    if (url_check(pattern, error) || fail(error, "--post: %s: %s", options->url + 1, error->message))
        endpoint->url = placeholders_fill(pattern, document, FILL_NODE, url_escape, error);
    bool valid = endpoint->url && check_privacy(options, http->options, pattern, error);
    if (valid) {
        endpoint->identity = identify(pattern, document, secret_is_named);
        endpoint->identity_of_1_0 = identify(pattern, document, secret_is_hinted);
        /* A URL is kept in a file because some part of it, maybe its path, is a secret. */
        endpoint->shown = url_shown(endpoint->url, !file);
        http->has_credentials = url_has_secret(pattern);
        url_list_secrets(pattern, http->secrets);
        if (file)
            hide_path(http, endpoint->url);
    }
    free(pattern);
    return valid;
}

/* Any program beside the one that is run may be a module of it. */
static void add_modules(const char *folder, struct buffer *text)
{
    struct names names;
    files_list(AT_FDCWD, folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_text("%s/%s", folder, names.items[i]);
        if (fnmatch("*.jq", path, 0) == 0)
            files_read(AT_FDCWD, path, MODULES_LIMIT, text);
        free(path);
    }
    names_free(&names);
}

static char *hash_form(const struct endpoint *endpoint, const cJSON *document)
{
    const struct post_options *options = endpoint->options;
    const char *program = endpoint->transform.text;
    struct buffer text = {0};
    buffer_format(&text, "%s %d %d %s\n%s", options->format->name, options->gzip, document_is_brief(document),
                  options->envelope ? options->envelope : "", program ? program : "");
    if (text_contains(program, "include") || text_contains(program, "import"))
        add_modules(endpoint->transform.folder, &text);
    char *hash = hash_hex(text.data, text.length);
    buffer_free(&text);
    return hash;
}

bool endpoint_open(struct endpoint *endpoint, const struct post_options *options, struct http *http,
                   const cJSON *document, struct error *error)
{
    *endpoint = (struct endpoint){.options = options, .http = http};
    bool is_open = set_url(endpoint, document, error) &&
                   add_headers(endpoint, 0, options->headers_before_token, error) &&
                   add_token(endpoint, error) &&
                   add_headers(endpoint, options->headers_before_token, options->header_count, error) &&
                   open_programs(endpoint, http->deadline, error);
    endpoint->form = is_open ? hash_form(endpoint, document) : NULL;
    return is_open;
}

void endpoint_close(struct endpoint *endpoint)
{
    free(endpoint->url);
    free(endpoint->shown);
    free(endpoint->form);
    free(endpoint->identity);
    free(endpoint->identity_of_1_0);
    jq_free(&endpoint->transform);
    jq_free(&endpoint->accept);
    names_free(&endpoint->headers);
}
