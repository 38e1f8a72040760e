/* gpuinv check: the verdict alone. */
#include "base/text.h"
#include "checks/areas.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"
#include "render/columns.h"

struct verdict_keys {
    char passed, verdict, findings, areas;
};
#define VERDICT(path) KEY_PATH(verdict_keys, path)

/* A driver's error, a count or a rule that is off may follow from what else is wrong, and so makes the poorer
 * reason for a drain. */
static int rank(const cJSON *finding)
{
    if (!finding_fails(finding))
        return finding_verdict(finding) == VERDICT_UNVERIFIED ? 4 : 5;
    if (json_is_true(finding, FINDING(escalated)))
        return 3;
    const char *code = json_text(finding, FINDING(code));
    return finding_is_of_baseline(finding) || text_equal(code, "gpu_count_mismatch")
               ? 2
               : text_equal(code, "driver_error");
}

static int compare_ranks(const cJSON *a, const cJSON *b)
{
    return rank(a) - rank(b);
}

/* Devices share a line when they break one rule of the baseline in the same way, or are hidden by one cause.
 */
static bool shares_line_with_next(const cJSON *finding)
{
    return (finding_is_of_baseline(finding) || !finding_fails(finding)) && finding->next &&
           finding_verdict(finding) == finding_verdict(finding->next) &&
           json_agree(finding, finding->next, FINDING(ignored)) &&
           text_equal(json_text(finding, FINDING(message)), json_text(finding->next, FINDING(message)));
}

static void print_findings(const cJSON *document, enum verdict verdict, struct buffer *out)
{
    struct buffer ids = {0};
    size_t gpus_named = 0;
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        if (finding_verdict(finding) != verdict)
            continue;
        if (finding_subject(finding))
            buffer_format(&ids, "%s%s", ids.length ? "," : " ", finding_subject(finding));
        gpus_named += json_get(finding, FINDING(gpu_id)) != NULL;
        if (shares_line_with_next(finding))
            continue;
        bool is_all = gpus_named > 1 && gpus_named == json_count(document, DOCUMENT(summary.gpu_count));
        print_line(out, "%s%s%s: %s",
                   verdict != VERDICT_PASS                   ? ""
                   : json_is_true(finding, FINDING(ignored)) ? "ignored: "
                                                             : "warning: ",
                   json_text(finding, FINDING(code)), is_all ? " all" : buffer_text(&ids),
                   json_text(finding, FINDING(message)));
        buffer_free(&ids);
        gpus_named = 0;
    }
}

static void print_areas(const cJSON *areas, enum verdict verdict, struct buffer *out)
{
    struct columns columns = {.width = 3};
    columns_add_heading(&columns, "AREA STATE WHY");
    const cJSON *area;
    cJSON_ArrayForEach (area, areas) {
        const char *state = json_text(area, AREA(state));
        columns_add(&columns, json_text(area, AREA(name)));
        columns_add(&columns, text_equal(state, AREA_NOT_SEEN) ? "not seen" : state);
        columns_add(&columns, json_text(area, AREA(reason)));
    }
    buffer_add(out, out->length ? "\n" : "");
    columns_print(&columns, out);
    buffer_format(out, "\nVerdict: %s\n", verdict_name(verdict));
}

static enum status write_verdict(const struct options *options, cJSON *document, enum verdict verdict)
{
    cJSON *result = cJSON_CreateObject();
    json_set(result, VERDICT(passed), cJSON_CreateBool(verdict == VERDICT_PASS));
    json_set(result, VERDICT(verdict), json_string(verdict_name(verdict)));
    json_set(result, VERDICT(findings), json_copy(json_get(document, DOCUMENT(findings))));
    json_set(result, VERDICT(areas), options->verbose ? areas_describe(document) : NULL);
    enum status status;
    if (output_format(options) == &table_format) {
        struct buffer out = {0};
        if (verdict != VERDICT_PASS)
            print_findings(document, verdict, &out);
        if (options->verbose) {
            print_findings(document, VERDICT_PASS, &out);
            print_areas(json_get(result, VERDICT(areas)), verdict, &out);
        }
        status = output_write(options, &out);
    } else {
        status = output_render(options, output_format(options), result);
    }
    cJSON_Delete(result);
    return status;
}

static enum status run_check(const struct options *options)
{
    cJSON *document = document_obtain(options, EVERY_SOURCE);
    if (!document)
        return STATUS_USAGE;
    enum verdict verdict = document_verdict(document);
    json_sort(json_get(document, DOCUMENT(findings)), compare_ranks);
    enum status status = status_worst(write_verdict(options, document, verdict), verdict_status(verdict));
    cJSON_Delete(document);
    return status;
}

const struct command check_command = {.name = "check",
                                      .operands = "",
                                      .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_NODE |
                                                GROUP_VERDICT | GROUP_CHECK | GROUP_STATE_FOLDER,
                                      .help = "say whether this node passes, fails or is unverified",
                                      .run = run_check,
                                      .formats = RESULT_FORMATS,
                                      .example = "check --expect-gpus 8"};
