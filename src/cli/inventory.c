/* Plain gpuinv, and gpuinv push: take the inventory, then write and deliver it. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/config.h"
#include "cli/document.h"
#include "cli/output.h"
#include "deliver/named_file.h"
#include "document/placeholders.h"

/* A health check logs standard error, so the reasons go there unless the table has shown them. */
static enum status judge(const cJSON *document, bool is_shown)
{
    enum verdict verdict = document_verdict(document);
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        if (verdict == VERDICT_PASS || finding_verdict(finding) != verdict)
            continue;
        const char *gpu = finding_subject(finding);
        if (!is_shown)
            diagnose("%s%s%s: %s", json_text(finding, FINDING(code)), gpu ? " on " : "", gpu ? gpu : "",
                     json_text(finding, FINDING(message)));
    }
    return verdict_status(verdict);
}

static bool is_written(const struct options *options)
{
    return options->output ||
           (!options->named_output && (options->format || !delivery_is_wanted(&options->delivery)));
}

/* gpuinv push takes delivery options with no destination, since the timer gives them on every node. */
static bool check_destinations(const struct options *options, struct error *error)
{
    const struct delivery_options *delivery = &options->delivery;
    bool is_sent = delivery_is_wanted(delivery);
    if (is_sent && delivery->dry_run && is_written(options) &&
        (!options->output || text_equal(options->output, "-")))
        return fail(error, "--dry-run prints its plan, so the document needs -o FILE");
    bool is_dated = named_file_is_dated(options->named_output);
    if (is_dated && delivery->post.if_changed && !delivery->post.state_folder)
        return fail(error, "--if-changed needs --state-dir, to remember what was written");
    if (options->command == &push_command)
        return is_sent || options->output || options->named_output ||
               fail(error, "push has nowhere to deliver: set post, netbox or output in %s",
                    options->config ? options->config : CONFIG_PATH);
    if ((options->given & GROUP_POST) && !delivery->post.url)
        return fail(error,
                    "the delivery options need --post URL; only gpuinv push takes it from the config file");
    if ((options->given & (options->from ? GROUP_STATE | GROUP_STATE_FOLDER : GROUP_STATE)) &&
        !delivery->post.url && !is_dated)
        return fail(error, "the delivery options need --post URL, or -o with " PLACEHOLDER_TIME
                           " in the name; only gpuinv push takes those from the config file");
    if ((options->given & GROUP_NETBOX) && !delivery->netbox.url)
        return fail(error,
                    "the NetBox options need --netbox URL; only gpuinv push takes it from the config file");
    return is_sent || !(options->given & GROUP_SEND) ||
           fail(error, "these options need --post URL or --netbox URL; only gpuinv push takes those from the "
                       "config file");
}

static enum status write_named(const struct options *options, const cJSON *document)
{
    struct error error;
    struct named_file file = {options->named_output, options->named_format,
                              options->compact ? JSON_COMPACT : JSON_INDENTED};
    struct post_options state = options->delivery.dry_run ? (struct post_options){0} : options->delivery.post;
    bool written = named_file_write(&file, document, &state, options->delivery.timeout, &error);
    if (!written)
        diagnose("%s", error.message);
    return written ? STATUS_OK : STATUS_OUTPUT;
}

static enum status deliver(const struct options *options, const cJSON *document)
{
    struct buffer plan = {0};
    enum status status = delivery_run(&options->delivery, document, &plan);
    return plan.data ? status_worst(status, output_write(&(struct options){0}, &plan)) : status;
}

/* A run that keeps the document somewhere goes on without a credential, and tells of it when it comes to
 * send. */
static bool stops_for_credentials(const struct options *options)
{
    return options->command != &push_command && !options->delivery.post.state_folder;
}

static enum status run_inventory(const struct options *options)
{
    struct error error;
    if (!check_destinations(options, &error) || !delivery_check(&options->delivery, &error) ||
        (stops_for_credentials(options) && !delivery_check_files(&options->delivery, &error))) {
        diagnose("%s", error.message);
        return STATUS_USAGE;
    }
    if (options->only_check)
        return STATUS_OK;
    delivery_prepare(&options->delivery);

    cJSON *document = document_obtain(options, EVERY_SOURCE);
    if (!document)
        return STATUS_USAGE;
    if (options->redact)
        document_redact(document);
    if (options->brief)
        document_abridge(document);
    const struct format *format = is_written(options) ? output_format(options) : NULL;
    enum status status = format ? output_render(options, format, document) : STATUS_OK;
    status = status_worst(status, deliver(options, document));
    /* Last, since a shared file system may hang. */
    if (options->named_output)
        status = status_worst(status, write_named(options, document));
    if (options->strict)
        status = status_worst(status, judge(document, format == &table_format));
    cJSON_Delete(document);
    return options->baseline.problem && options->command == &push_command ? status_worst(status, STATUS_USAGE)
                                                                          : status;
}

#define GROUPS                                                                                               \
    (GROUP_FORMAT | GROUP_DOCUMENT | GROUP_COLLECT | GROUP_FROM | GROUP_VERDICT | GROUP_POST | GROUP_STATE | \
     GROUP_STATE_FOLDER | GROUP_STRICT | GROUP_NETBOX | GROUP_SEND)

const struct command inventory_command = {NULL,
                                          "[OPTIONS]",
                                          0,
                                          0,
                                          GROUPS,
                                          "take this node's inventory, then print or deliver it",
                                          run_inventory,
                                          NULL,
                                          .example = "--json > node.json"};
const struct command push_command = {"push",
                                     "",
                                     0,
                                     0,
                                     GROUPS | GROUP_PUSH,
                                     "the same, to the config file's destinations",
                                     run_inventory,
                                     NULL,
                                     .example = "push --dry-run"};
