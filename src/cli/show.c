/* gpuinv show: everything about one GPU or NIC. */
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"
#include "document/document.h"
#include "render/details.h"

/* The result is a document cut down to those devices and their findings. */
static cJSON *pick(const cJSON *document, const char *name)
{
    cJSON *result = cJSON_CreateObject();
    const cJSON *item;
    for (const struct device_kind *kind = device_kinds; kind < device_kinds + DEVICE_KINDS; kind++) {
        cJSON *picked = cJSON_AddArrayToObject(result, kind->list);
        cJSON_ArrayForEach (item, json_get(document, kind->list))
            if (!name || document_device_is_named(document, item, name))
                json_append(picked, json_copy(item));
    }
    cJSON *findings = cJSON_AddArrayToObject(result, DOCUMENT(findings));
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(findings)))
        if (!finding_subject(item) || document_find_device(result, finding_subject(item)))
            json_append(findings, json_copy(item));
    return result;
}

static enum status run_show(const struct options *options)
{
    const char *name = options->operand_count ? options->operands[0] : NULL;
    cJSON *document = document_obtain(options, EVERY_SOURCE);
    if (!document)
        return STATUS_USAGE;
    cJSON *result = pick(document, name);
    enum status status = STATUS_NO;
    if (json_get(result, DOCUMENT(gpus))->child || json_get(result, DOCUMENT(nics))->child)
        status = output_result(options, result, details_print);
    else if (name)
        diagnose(
            "no GPU or NIC has the id, index, name, UUID or serial '%s'; gpuinv without a command lists them",
            name);
    else
        diagnose("%s", json_is_true(document, DOCUMENT(complete))
                           ? "this node has no GPUs"
                           : "no GPUs were seen, but the inventory is incomplete");
    cJSON_Delete(result);
    cJSON_Delete(document);
    return status;
}

const struct command show_command = {.name = "show",
                                     .operands = "[DEVICE]",
                                     .most_operands = 1,
                                     .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_VERDICT,
                                     .help = "all about a GPU or NIC, by id, index, name, UUID or serial",
                                     .run = run_show,
                                     .formats = RESULT_FORMATS,
                                     .example = "show 0"};
