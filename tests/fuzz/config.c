/* libFuzzer target: any bytes as the config file. Nothing is collected or sent. */
#include "cli/config.h"

#include "base/text.h"
#include "cli/command.h"
#include "deliver/http/secret.h"
#include "deliver/http/url.h"
#include "document/placeholders.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A URL that passed the check must survive everything that is later done to it. */
static void take_apart(const char *url)
{
    struct error error;
    cJSON *document = cJSON_CreateObject();
    cJSON *secrets = cJSON_CreateArray();
    json_set_path(document, "host.id", json_string("a/b@c"));
    char *filled = placeholders_fill(url, document, FILL_NODE, url_escape, &error);
    if (filled) {
        free(url_shown(filled, url_is_loopback(filled)));
        free(url_identity(url, secret_is_named));
        url_list_secrets(filled, secrets);
    }
    free(filled);
    cJSON_Delete(secrets);
    cJSON_Delete(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct options options;
    struct error error;
    options_start(&options);
    options.command = size % 4 ? &push_command : &inventory_command;
    bool valid = config_parse("etc/config.yaml", size ? (const char *)data : "", size, &options, &error);
    const char *url = options.delivery.post.url;
    if (!valid && !text_starts(error.message, "etc/config.yaml:"))
        abort();
    if (valid && url && (options.command != &push_command || (url[0] != '@' && url_has_secret(url))))
        abort();
    if (valid && url && url[0] != '@')
        take_apart(url);
    options_free(&options);
    return 0;
}
