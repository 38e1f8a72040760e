/* Plain gpuinv, and gpuinv push: take the inventory, then write it. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"

/* A health check logs standard error, so the reasons go there unless the table has shown them. */
static enum status judge(const struct options *options, const cJSON *document)
{
    enum status status = STATUS_OK;
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, "findings")) {
        if (!text_equal(json_text(finding, "severity"), "error"))
            continue;
        status = STATUS_NO;
        const char *gpu = json_text(finding, "gpu_id");
        if (output_format(options) != &table_format)
            diagnose("%s%s%s: %s", json_text(finding, "code"), gpu ? " on " : "", gpu ? gpu : "",
                     json_text(finding, "message"));
    }
    return status;
}

static enum status run_inventory(const struct options *options)
{
    cJSON *document = document_obtain(options, ALL_SOURCES);
    if (!document)
        return STATUS_USAGE;
    if (options->brief)
        document_abridge(document);
    enum status status = output_render(options, output_format(options), document);
    if (options->strict)
        status = status_worst(status, judge(options, document));
    cJSON_Delete(document);
    return status;
}

#define GROUPS (GROUP_FORMAT | GROUP_DOCUMENT | GROUP_COLLECT | GROUP_FROM)

const struct command inventory_command = {
    NULL, "[OPTIONS]", 0, 0, GROUPS, "take this node's inventory, then print or deliver it", run_inventory};
const struct command push_command = {
    "push", "", 0, 0, GROUPS, "the same, to the config file's destinations", run_inventory};
