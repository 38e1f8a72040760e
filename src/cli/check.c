/* gpuinv check: the verdict alone. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"
#include "document/document.h"
#include "document/evidence.h"
#include "render/columns.h"

struct verdict_keys {
    char passed, findings;
};
#define VERDICT(path) KEY_PATH(verdict_keys, path)

/* A count or a rule that is off may follow from what else is wrong, and so makes the poorer reason for a
 * drain. */
static int rank(const cJSON *finding)
{
    if (!finding_fails(finding))
        return 3;
    if (json_is_true(finding, FINDING(escalated)))
        return 2;
    return finding_is_of_baseline(finding) ||
           text_equal(json_text(finding, FINDING(code)), "gpu_count_mismatch");
}

static int compare_ranks(const cJSON *a, const cJSON *b)
{
    return rank(a) - rank(b);
}

/* Devices that break one rule of the baseline in the same way share a line. */
static enum status write_lines(const struct options *options, const cJSON *verdict, size_t gpu_count)
{
    struct buffer out = {0};
    struct buffer ids = {0};
    size_t gpus_named = 0;
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(verdict, VERDICT(findings))) {
        if (!finding_fails(finding))
            continue;
        if (finding_subject(finding))
            buffer_format(&ids, "%s%s", ids.length ? "," : " ", finding_subject(finding));
        gpus_named += json_get(finding, FINDING(gpu_id)) != NULL;
        const char *message = json_text(finding, FINDING(message));
        if (finding_is_of_baseline(finding) && finding_fails(finding->next) &&
            text_equal(message, json_text(finding->next, FINDING(message))))
            continue;
        print_line(&out, "%s%s: %s", json_text(finding, FINDING(code)),
                   gpus_named > 1 && gpus_named == gpu_count ? " all" : buffer_text(&ids), message);
        buffer_free(&ids);
        gpus_named = 0;
    }
    return output_write(options, &out);
}

/* Silence must not pass for a clean bill of health. */
static void tell_of_unchecked(const cJSON *document, const cJSON *findings)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    size_t unknown = 0;
    size_t unexamined = 0;
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        if (!document_counts_gpu(gpus, gpu))
            continue;
        unknown += document_gpu_is(gpu, STATE_UNKNOWN);
        unexamined += document_gpu_is_ready(gpu) && !document_gpu_is_minor(gpu) &&
                      !evidence_answers(document, gpu, ROLE_MANAGEMENT);
    }
    size_t unverified = 0;
    const cJSON *finding;
    cJSON_ArrayForEach (finding, findings)
        unverified +=
            text_has_word("baseline_unverified baseline_unmatched", json_text(finding, FINDING(code))) &&
            !json_is_true(finding, FINDING(ignored));
    if (unverified)
        diagnose("the baseline could not be checked in full; check --json says why");
    if (unknown)
        diagnose("GPUs that could not be checked: %zu; with --expect-gpus, that fails the node", unknown);
    if (unexamined)
        diagnose("GPUs whose health was not read, because no management library such as NVML answered for "
                 "them: %zu",
                 unexamined);
}

static enum status run_check(const struct options *options)
{
    cJSON *document = document_obtain(options, EVERY_SOURCE);
    if (!document)
        return STATUS_USAGE;
    bool passes = document_verdict(document) != VERDICT_FAIL;
    cJSON *verdict = cJSON_CreateObject();
    json_set(verdict, VERDICT(passed), cJSON_CreateBool(passes));
    json_set(verdict, VERDICT(findings), json_detach(document, DOCUMENT(findings)));
    json_sort(json_get(verdict, VERDICT(findings)), compare_ranks);
    enum status status =
        output_format(options) == &table_format
            ? write_lines(options, verdict, (size_t)json_count(document, DOCUMENT(summary.gpu_count)))
            : output_render(options, output_format(options), verdict);
    status = status_worst(status, passes ? STATUS_OK : STATUS_NO);
    if (passes)
        tell_of_unchecked(document, json_get(verdict, VERDICT(findings)));
    cJSON_Delete(verdict);
    cJSON_Delete(document);
    return status;
}

const struct command check_command = {.name = "check",
                                      .operands = "",
                                      .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_VERDICT,
                                      .help = "print what fails this node, and then exit 1",
                                      .run = run_check,
                                      .formats = RESULT_FORMATS};
