/* Requests, retries, and what to say when they fail. */
#include "deliver/http/http.h"

#include "base/clock.h"
#include "base/random.h"
#include "base/text.h"
#include "base/version.h"
#include "deliver/http/credential.h"
#include "deliver/http/headers.h"
#include "deliver/http/libcurl.h"
#include "deliver/http/secret.h"
#include "deliver/http/url.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PAUSE = 1000,
    LONGEST_PAUSE = 30 * 1000,
    RETRY_AFTER_SECONDS_LIMIT = 60,
    SILENT_SECONDS_LIMIT = 60,
    HEADER_BYTES_LIMIT = 256 * 1024,
    EXCERPT_BYTES = 300,
};

/* The failures that no retry mends. */
static const struct {
    CURLcode code;
    const char *advice;
} lasting_failures[] = {
    {CURLE_PEER_FAILED_VERIFICATION, "; check the host name and --cacert"},
    /* The same failure has two codes before 7.62: 51 for the name, and 60 for the issuer. */
    {(CURLcode)51, "; check the host name"},
    {(CURLcode)60, "; check --cacert"},
    {CURLE_SSL_CACERT_BADFILE, "; check --cacert"},
    {CURLE_SSL_CERTPROBLEM, "; --cert and --key must be PEM, without a passphrase"},
    {CURLE_URL_MALFORMAT, ""},
    {CURLE_UNSUPPORTED_PROTOCOL, ""},
    {CURLE_WRITE_ERROR, "; the answer's headers do not end"},
};

struct transfer {
    const struct libcurl *curl;
    CURL *handle;
    const struct http_request *request;
    struct http_reply *reply;
    size_t header_bytes;
    CURLcode setup; /* the first option that was refused */
    char reason[CURL_ERROR_SIZE];
};

bool http_check_files(const struct http_options *options, struct error *error)
{
    return credential_check("--cacert", options->cacert, error) &&
           credential_check("--cert", options->cert, error) && credential_check("--key", options->key, error);
}

bool http_check_privacy(const struct http_options *options, const char *url, struct error *error)
{
    return url_is_https(url) || url_is_loopback(url) || options->allow_http_token ||
           fail(error,
                "credentials would cross the network in the clear; use https://, or --allow-http-token");
}

void http_start(struct http *http, const struct http_options *options, int64_t deadline)
{
    static const char *const proxies[] = {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy",
                                          "ALL_PROXY"};
    *http = (struct http){.options = options, .deadline = deadline, .secrets = cJSON_CreateArray()};
    headers_set(&http->headers, copy_text("User-Agent: gpuinv/" GPUINV_VERSION));
    /* libcurl would wait a second for a "100 Continue" that many servers never send. */
    headers_set(&http->headers, copy_text("Expect:"));
    /* libcurl quotes a proxy that it cannot parse, password and all. */
    for (size_t i = 0; i < COUNT(proxies); i++) {
        const char *proxy = getenv(proxies[i]);
        if (text_contains(proxy, "@"))
            json_append(http->secrets, json_string(proxy));
    }
}

void http_free(struct http *http)
{
    struct error unused;
    if (http->handle)
        libcurl_open(&unused)->easy_cleanup(http->handle);
    names_free(&http->headers);
    cJSON_Delete(http->secrets);
}

void http_hide(struct http *http, const char *secret)
{
    const char *space = strrchr(secret, ' ');
    http->has_credentials = true;
    json_append(http->secrets, json_string(secret));
    json_append(http->secrets, json_string(space ? space + 1 : NULL));
}

static size_t secret_length(const struct http *http, const char *text)
{
    /* libcurl makes this header from a password in the URL. */
    size_t longest =
        http->has_credentials && text_starts(text, "Basic ") ? 6 + strcspn(text + 6, " \"'<\r\n") : 0;
    size_t echo = secret_echo_length(http->secrets, text);
    return echo > longest ? echo : longest;
}

char *http_excerpt(const struct http *http, const char *text)
{
    struct buffer out = {0};
    while (*text &&
           (out.length < EXCERPT_BYTES || ((*text & 0xC0) == 0x80 && out.length < EXCERPT_BYTES + 3))) {
        size_t hidden = secret_length(http, text);
        size_t blank = strspn(text, " \t\r\n");
        if (hidden || blank)
            buffer_add(&out, hidden ? "[hidden]" : " ");
        else
            buffer_append(&out, text, 1);
        text += hidden ? hidden : blank ? blank : 1;
    }
    buffer_add(&out, *text ? "..." : "");
    char *clean = text_clean(out.data, out.length);
    buffer_free(&out);
    return clean;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    struct http_reply *reply = transfer->reply;
    size_t room = transfer->request->reply_limit - reply->body.length;
    reply->is_cut = size * count > room;
    buffer_append(&reply->body, bytes, reply->is_cut ? room : size * count);
    return reply->is_cut ? 0 : size * count;
}

/* Seconds, or a date. */
static int64_t read_retry_after(const struct libcurl *curl, const char *value)
{
    int64_t seconds =
        isdigit((unsigned char)*value) ? strtoll(value, NULL, 10) : curl->getdate(value, NULL) - time(NULL);
    return 1000 * (seconds < 0                           ? 0
                   : seconds > RETRY_AFTER_SECONDS_LIMIT ? RETRY_AFTER_SECONDS_LIMIT
                                                         : seconds);
}

static size_t take_header(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    char *line = text_clean(bytes, size * count);
    if (strncasecmp(line, "Retry-After:", strlen("Retry-After:")) == 0)
        transfer->reply->retry_after = read_retry_after(transfer->curl, header_value(line));
    free(line);
    transfer->header_bytes += size * count;
    return transfer->header_bytes > HEADER_BYTES_LIMIT ? 0 : size * count;
}

static void note_setup(struct transfer *transfer, CURLcode code)
{
    if (transfer->setup == CURLE_OK)
        transfer->setup = code;
}

#define SET(option, value) note_setup(transfer, transfer->curl->easy_setopt(transfer->handle, option, value))

static void set_file(struct transfer *transfer, CURLoption option, const char *name)
{
    char *path = name ? credential_path(name) : NULL;
    if (path)
        SET(option, path);
    free(path);
}

static long as_timeout(int64_t milliseconds)
{
    return milliseconds < 1 ? 1 : milliseconds > INT_MAX ? INT_MAX : (long)milliseconds;
}

static void set_connection(struct transfer *transfer, const struct http *http)
{
    const struct http_options *options = http->options;
    SET(CURLOPT_NOSIGNAL, 1L);
    SET(CURLOPT_CONNECTTIMEOUT_MS, as_timeout(options->connect_timeout));
    SET(CURLOPT_TIMEOUT_MS, as_timeout(http->deadline - clock_now()));
    SET(CURLOPT_LOW_SPEED_LIMIT, 1L);
    SET(CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS_LIMIT);
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Without it, a timeout still waits for the name server. An older library refuses it. */
    transfer->curl->easy_setopt(transfer->handle, CURLOPT_QUICK_EXIT, 1L);
#endif
    set_file(transfer, CURLOPT_CAINFO, options->cacert);
    set_file(transfer, CURLOPT_SSLCERT, options->cert);
    set_file(transfer, CURLOPT_SSLKEY, options->key);
    /* Debian's build would also trust /etc/ssl/certs, and since 8.21 NULL brings that default back. So this
     * names a place that can hold no certificate. A build that knows no such folders refuses it. */
    if (options->cacert)
        transfer->curl->easy_setopt(transfer->handle, CURLOPT_CAPATH, "/dev/null");
    /* OpenSSL would ask for a passphrase on the terminal. */
    SET(CURLOPT_KEYPASSWD, "");
    /* Credentials that may go in the clear only because they stay on this host must not go to a proxy. */
    const char *url = transfer->request->url;
    if (http->has_credentials && !url_is_https(url) && url_is_loopback(url))
        SET(CURLOPT_NOPROXY, "*");
}

static void set_request(struct transfer *transfer, const struct curl_slist *headers)
{
    const struct http_request *request = transfer->request;
    SET(CURLOPT_ERRORBUFFER, transfer->reason);
    SET(CURLOPT_URL, request->url);
    SET(CURLOPT_PATH_AS_IS, 1L);
    SET(CURLOPT_CUSTOMREQUEST, request->method);
    SET(CURLOPT_HTTPHEADER, headers);
    SET(CURLOPT_WRITEFUNCTION, take_body);
    SET(CURLOPT_WRITEDATA, transfer);
    SET(CURLOPT_HEADERFUNCTION, take_header);
    SET(CURLOPT_HEADERDATA, transfer);
    if (!request->body)
        return;
    SET(CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body->length);
    SET(CURLOPT_POSTFIELDS, buffer_text(request->body));
    /* When a reused connection dies without an answer, libcurl sends the request again unasked. */
    SET(CURLOPT_FRESH_CONNECT, 1L);
}

static CURLcode perform(struct transfer *transfer, const struct http *http)
{
    struct curl_slist *headers = allocate(http->headers.count, sizeof *headers);
    for (size_t i = 0; i < http->headers.count; i++)
        headers[i] =
            (struct curl_slist){http->headers.items[i], i + 1 < http->headers.count ? &headers[i + 1] : NULL};
    set_connection(transfer, http);
    set_request(transfer, headers);
    CURLcode code = transfer->setup ? transfer->setup : transfer->curl->easy_perform(transfer->handle);
    free(headers);
    return code;
}

static bool was_sent(const struct transfer *transfer)
{
    long bytes = 0;
    transfer->curl->easy_getinfo(transfer->handle, CURLINFO_REQUEST_SIZE, &bytes);
    if (!transfer->request->body || !url_is_https(transfer->request->url))
        return bytes > 0;
    /* The bytes include a CONNECT to a proxy. A body has a connection of its own, and follows its handshake.
     */
    long tunnel = 0;
    curl_off_t handshake = 0;
    transfer->curl->easy_getinfo(transfer->handle, CURLINFO_HTTP_CONNECTCODE, &tunnel);
    transfer->curl->easy_getinfo(transfer->handle, CURLINFO_APPCONNECT_TIME_T, &handshake);
    return bytes > 0 && tunnel < 300 && handshake > 0;
}

static bool fail_transfer(const struct http *http, const struct transfer *transfer, CURLcode code,
                          struct error *error)
{
    const char *advice = NULL;
    for (size_t i = 0; i < COUNT(lasting_failures) && !advice; i++)
        if (lasting_failures[i].code == code)
            advice = lasting_failures[i].advice;
    transfer->reply->status = 0;
    transfer->reply->is_passing = !advice;
    transfer->reply->is_unknown |= was_sent(transfer);
    char *reason =
        http_excerpt(http, *transfer->reason ? transfer->reason : transfer->curl->easy_strerror(code));
    fail(error, "%s%s", reason, advice ? advice : "");
    free(reason);
    return false;
}

static bool fail_status(const struct http *http, const struct transfer *transfer, struct error *error)
{
    struct http_reply *reply = transfer->reply;
    reply->is_passing = reply->status == 408 || reply->status == 429 || reply->status / 100 == 5;
    reply->is_unknown |= reply->status == 502 || reply->status == 504; /* a gateway does not know either */
    const char *target = NULL;
    transfer->curl->easy_getinfo(transfer->handle, CURLINFO_REDIRECT_URL, &target);
    char *shown = target ? url_shown(target, true) : NULL;
    char *text = http_excerpt(http, shown ? shown : buffer_text(&reply->body));
    if (shown)
        fail(error, "HTTP %ld, a redirect to %s, which is not followed; check the URL", reply->status, text);
    else
        fail(error, "HTTP %ld%s%s", reply->status, *text ? ": " : "", text);
    free(text);
    free(shown);
    return false;
}

bool http_try(struct http *http, const struct http_request *request, struct http_reply *reply,
              struct error *error)
{
    buffer_free(&reply->body);
    *reply = (struct http_reply){.is_unknown = reply->is_unknown};
    if (clock_now() >= http->deadline)
        return fail(error, "the time of --delivery-timeout is over");
    const struct libcurl *curl = libcurl_open(error);
    if (!curl)
        return false;
    if (!http->handle)
        http->handle = curl->easy_init();
    if (!http->handle)
        return fail(error, "libcurl does not start");
    struct transfer transfer = {.curl = curl, .handle = http->handle, .request = request, .reply = reply};
    CURLcode code = perform(&transfer, http);
    curl->easy_getinfo(http->handle, CURLINFO_RESPONSE_CODE, &reply->status);
    /* A refusal counts even when it breaks off: servers hang up on a body that they do not want. */
    bool done = reply->status >= 300 ? fail_status(http, &transfer, error)
                : code != CURLE_OK && !reply->is_cut
                    ? fail_transfer(http, &transfer, code, error)
                    : reply->status >= 200 || fail_status(http, &transfer, error);
    /* The handle must not keep pointers into this frame. Its connections stay open. */
    curl->easy_reset(http->handle);
    return done;
}

bool http_back_off(const struct http *http, int64_t tries, const struct http_reply *reply,
                   struct error *error)
{
    int64_t pause = tries > 5 ? LONGEST_PAUSE : (int64_t)FIRST_PAUSE << (tries - 1);
    /* The jitter comes on top of Retry-After too, or the whole fleet would come back at once. */
    int64_t least = reply->retry_after > pause / 2 ? reply->retry_after : pause / 2;
    bool may_retry = reply->is_passing && tries <= http->options->retries;
    if (may_retry && clock_pause(least + random_up_to(pause / 2), http->deadline))
        return true;
    if (tries > 1 || may_retry)
        fail(error, "%s (%lld %s%s)", error->message, (long long)tries, tries > 1 ? "tries" : "try",
             may_retry ? ", and no time for more within --delivery-timeout" : "");
    return false;
}

bool http_send(struct http *http, const struct http_request *request, struct http_reply *reply,
               struct error *error)
{
    for (int64_t tries = 1; !http_try(http, request, reply, error); tries++)
        if (!http_back_off(http, tries, reply, error))
            return false;
    return true;
}
