/* The destinations, one after the other. */
#include "deliver/delivery.h"

#include "base/atomic_file.h"
#include "base/clock.h"
#include "state/folder.h"
#include "state/run_order.h"

bool delivery_is_wanted(const struct delivery_options *options)
{
    return options->post.url || options->netbox.url;
}

bool delivery_check(const struct delivery_options *options, struct error *error)
{
    if (delivery_is_wanted(options) && options->http.key && !options->http.cert)
        return fail(error, "--key needs --cert");
    return (!options->post.url || endpoint_check(&options->post, &options->http, error)) &&
           (!options->netbox.url || netbox_check(&options->netbox, &options->http, error));
}

bool delivery_check_files(const struct delivery_options *options, struct error *error)
{
    return (!delivery_is_wanted(options) || http_check_files(&options->http, error)) &&
           (!options->post.url || endpoint_check_files(&options->post, error)) &&
           (!options->netbox.url || netbox_check_files(&options->netbox, error));
}

void delivery_prepare(const struct delivery_options *options)
{
    /* Also with no endpoint: -o may name a file in it, or an archive. */
    file_keep_private(options->post.state_folder);
    if (!options->post.state_folder || options->dry_run)
        return;
    state_make_folder(options->post.state_folder);
    run_order_take(options->post.state_folder);
}

enum status delivery_run(const struct delivery_options *options, const cJSON *document, struct buffer *plan)
{
    enum status status = STATUS_OK;
    int64_t start = clock_now();
    struct http http;
    plan = options->dry_run ? plan : NULL;
    if (options->post.url) {
        /* An endpoint that is down must leave time for NetBox. */
        http_start(&http, &options->http, start + options->timeout / (options->netbox.url ? 2 : 1));
        status = post_deliver(&options->post, &http, document, plan);
        http_free(&http);
    }
    if (options->netbox.url) {
        http_start(&http, &options->http, start + options->timeout);
        status = status_worst(status, netbox_deliver(&options->netbox, &http, document, plan));
        http_free(&http);
    }
    return status;
}
