/* gpuinv show: everything about one GPU or NIC. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/from_folder.h"
#include "cli/output.h"
#include "diff/diff.h"
#include "diff/keys.h"
#include "document/document.h"
#include "history/keys.h"
#include "render/columns.h"
#include "render/details.h"

#define SHORTEST_SERIAL 8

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

/* A finding began with its last raising, or else before the card was first seen there. */
static void date_findings(cJSON *findings, const cJSON *story, const char *node_id)
{
    for (cJSON *finding = findings->child; finding; finding = finding->next) {
        const cJSON *item;
        cJSON_ArrayForEach (item, json_get(story, TIMELINE(sightings)))
            if (finding_subject(finding) && text_equal(json_text(item, TIMELINE(node_id)), node_id))
                json_set(finding, TIMELINE(first_at), json_copy(json_get(item, TIMELINE(first_at))));
        cJSON_ArrayForEach (item, json_get(story, TIMELINE(events))) {
            const cJSON *change;
            cJSON_ArrayForEach (change, json_get(item, TIMELINE(changes)))
                if (text_equal(json_text(change, CHANGE(kind)), "finding_raised") &&
                    json_agree(change, finding, CHANGE(code)))
                    json_set(finding, TIMELINE(first_at), json_copy(json_get(item, TIMELINE(collected_at))));
        }
    }
}

static void print_story(const cJSON *result, struct buffer *out)
{
    static const char *const facts[] = {DOCUMENT(host.id),     DOCUMENT(host.vendor), DOCUMENT(host.product),
                                        DOCUMENT(host.serial), DOCUMENT(host.kernel), DOCUMENT(collected_at)};
    struct columns columns = {.width = 2};
    for (size_t i = 0; i < COUNT(facts); i++) {
        columns_add(&columns, facts[i]);
        columns_add(&columns, json_text(result, facts[i]));
    }
    columns_print(&columns, out);
    details_print(result, out);
    buffer_add(out, "\nHistory\n");
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(result, TIMELINE(sightings)))
        print_line(out, "%s  %s  seen      in %s until %s", json_text(item, TIMELINE(first_at)),
                   json_text(item, TIMELINE(node_id)), finding_subject(item),
                   json_text(item, TIMELINE(last_at)));
    cJSON_ArrayForEach (item, json_get(result, TIMELINE(events))) {
        cJSON *lines = diff_list_lines(item, false);
        for (const cJSON *line = lines->child; line; line = line->next)
            print_line(out, "%s  %s  %s", json_text(item, TIMELINE(collected_at)),
                       json_text(item, TIMELINE(node_id)), json_text(line, DIFF_LINE(text)));
        cJSON_Delete(lines);
    }
}

/* What a vendor asks for a return. Takes both. */
static enum status show_story(const struct options *options, cJSON *document, cJSON *story)
{
    cJSON *result = pick(document_judge(options, document), finding_subject(story));
    date_findings(json_get(result, DOCUMENT(findings)), story, json_text(document, DOCUMENT(host.id)));
    json_fill(result,
              json_pick(document, (const char *const[]){DOCUMENT(host), DOCUMENT(collected_at), NULL}));
    json_set(result, TIMELINE(sightings), json_detach(story, TIMELINE(sightings)));
    json_set(result, TIMELINE(events), json_detach(story, TIMELINE(events)));
    enum status status = output_result(options, result, print_story);
    cJSON_Delete(result);
    cJSON_Delete(document);
    cJSON_Delete(story);
    return status;
}

static enum status run_show(const struct options *options)
{
    const char *name = options->operand_count ? options->operands[0] : NULL;
    /* A shorter name is an index or an interface's, which would be found in every serial. */
    bool may_be_serial = name && strlen(name) >= SHORTEST_SERIAL && is_folder(options->from);
    cJSON *story = cJSON_CreateObject();
    cJSON *document = may_be_serial ? folder_load_card(options, name, story) : NULL;
    if (document)
        return show_story(options, document, story);
    cJSON_Delete(story);
    if (may_be_serial && !options->nodes.count && !strpbrk(name, ":_")) {
        diagnose("no document has a card with the serial or UUID '%s'", name);
        return STATUS_NO;
    }
    document = document_obtain(options, EVERY_SOURCE);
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
                                     .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_NODE |
                                               GROUP_VERDICT,
                                     .help = "all about a GPU or NIC, by id, index, name, UUID or serial",
                                     .run = run_show,
                                     .formats = RESULT_FORMATS,
                                     .example = "show 0"};
