/* --netbox: keeping a device's module bays and modules in step with a document. contrib/netbox has the rules.
 */
#ifndef GPUINV_DELIVER_NETBOX_NETBOX_H
#define GPUINV_DELIVER_NETBOX_NETBOX_H

#include "base/status.h"
#include "deliver/http/http.h"

struct netbox_options {
    const char *url; /* checked; NULL for no NetBox */
    const char *token_file;
    const char *device;
};

bool netbox_check_url(const char *url, struct error *error);
/* For before the collection: bad usage, and a credential's file that is missing. */
bool netbox_check(const struct netbox_options *options, const struct http_options *http, struct error *error);
bool netbox_check_files(const struct netbox_options *options, struct error *error);
/* As post_deliver. */
enum status netbox_deliver(const struct netbox_options *options, struct http *http, const cJSON *document,
                           struct buffer *plan);

#endif
