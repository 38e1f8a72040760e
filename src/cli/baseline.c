/* gpuinv baseline: draft a baseline from this node, or from saved ones. */
#include "archive/document_set.h"
#include "baseline/draft/draft.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"

static enum status validate(const char *path)
{
    struct baseline baseline = {0};
    struct error error;
    bool valid = baseline_load(&baseline, path, &error);
    if (!valid)
        diagnose("%s", error.message);
    baseline_free(&baseline);
    return valid ? STATUS_OK : STATUS_USAGE;
}

static enum status gather(const struct options *options, struct draft *draft)
{
    if (!options->operand_count) {
        cJSON *document = document_obtain(options, EVERY_SOURCE);
        if (document)
            draft_add(document, (struct stamp){0}, draft);
        cJSON_Delete(document);
        return draft->servers.count ? STATUS_OK : STATUS_USAGE;
    }
    if (options->from)
        diagnose("--from does not go with PATH; name that file among the others");
    if (options->from || !document_check_uncollected(options, "PATH"))
        return STATUS_USAGE;
    document_set_read(&draft->documents, options->operands, options->operand_count, READ_UNORDERED,
                      (struct time_span){0}, draft_add, draft);
    return draft->documents.bad_files->child ? STATUS_USAGE : STATUS_OK;
}

static enum status run_baseline(const struct options *options)
{
    if (options->baseline_to_validate)
        return validate(options->baseline_to_validate);
    if (options->wants_baseline_schema) {
        cJSON *schema = baseline_schema();
        enum status status = output_render(options, &json_format, schema);
        cJSON_Delete(schema);
        return status;
    }
    struct draft draft = {.servers = SERVERS_EMPTY};
    enum status status = gather(options, &draft);
    if (draft.servers.count) {
        struct buffer text = {0};
        enum verdict worst = draft_write(&draft, &text);
        status = status_worst(status, text.length ? output_write(options, &text) : verdict_status(worst));
    }
    draft_free(&draft);
    return status;
}

const struct command baseline_command = {.name = "baseline",
                                         .operands = "[PATH...]",
                                         .most_operands = SIZE_MAX,
                                         .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_BASELINE,
                                         .help = "write a baseline that this node, or saved ones, would pass",
                                         .run = run_baseline,
                                         .formats = "yaml",
                                         .example = "baseline > baseline.yaml"};
