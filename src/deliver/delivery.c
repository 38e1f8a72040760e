/* The destinations, one after the other. */
#include "deliver/delivery.h"

#include "base/atomic_file.h"
#include "base/clock.h"
#include "state/folder.h"
#include "state/run_order.h"

static const struct row {
    const struct destination *destination;
    size_t options; /* their offset in struct delivery_options */
} rows[] = {
    {&post_destination, offsetof(struct delivery_options, post)},
    {&netbox_destination, offsetof(struct delivery_options, netbox)},
};

/* The destination's own options, or NULL when they do not ask for it. */
static const void *wanted(const struct row *row, const struct delivery_options *options)
{
    const void *own = (const char *)options + row->options;
    return row->destination->is_wanted(own) ? own : NULL;
}

static int64_t count_wanted(const struct delivery_options *options)
{
    int64_t count = 0;
    for (const struct row *row = rows; row < rows + COUNT(rows); row++)
        count += wanted(row, options) != NULL;
    return count;
}

bool delivery_is_wanted(const struct delivery_options *options)
{
    return count_wanted(options) > 0;
}

bool delivery_check(const struct delivery_options *options, struct error *error)
{
    if (delivery_is_wanted(options) && options->http.key && !options->http.cert)
        return fail(error, "--key needs --cert");
    for (const struct row *row = rows; row < rows + COUNT(rows); row++)
        if (wanted(row, options) && !row->destination->check(wanted(row, options), &options->http, error))
            return false;
    return true;
}

bool delivery_check_files(const struct delivery_options *options, struct error *error)
{
    if (delivery_is_wanted(options) && !http_check_files(&options->http, error))
        return false;
    for (const struct row *row = rows; row < rows + COUNT(rows); row++)
        if (wanted(row, options) && !row->destination->check_files(wanted(row, options), error))
            return false;
    return true;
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
    int64_t count = count_wanted(options);
    int64_t begun = 0;
    for (const struct row *row = rows; begun < count; row++) {
        if (!wanted(row, options))
            continue;
        /* One that is down must leave time for those after it. */
        struct http http;
        http_start(&http, &options->http, start + options->timeout * ++begun / count);
        status = status_worst(status, row->destination->send(wanted(row, options), &http, document,
                                                             options->dry_run ? plan : NULL));
        http_free(&http);
    }
    return status;
}
