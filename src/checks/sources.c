/* Checks of what the sources could not tell. */
#include "base/text.h"
#include "checks/check.h"
#include "checks/checks.h"

#include <stdlib.h>

static const cJSON *errors_of(const cJSON *document, const struct source *source)
{
    return source == &host_source ? json_get(document, DOCUMENT(host.errors))
                                  : json_get(document_source(document, source->name), SOURCE(errors));
}

static bool is_from(const struct walker *walker, const cJSON *error)
{
    return walker->list_jobs || text_compare(walker->library, json_text(error, ERROR(library))) == 0;
}

static char *describe(const struct source *source, const cJSON *error)
{
    const char *library = json_text(error, ERROR(library));
    return error_describe(library ? library : source->name, error);
}

/* A management library counts a GPU, which then fails before it says where it is. */
void check_unplaced_gpus(const struct subject *subject)
{
    for (const struct job *job = sources_list_walkers(); job->walker; job++) {
        const cJSON *error;
        if (job->walker->role != ROLE_MANAGEMENT || !job->walker->library)
            continue;
        cJSON_ArrayForEach (error, errors_of(subject->document, job->source)) {
            if (!is_from(job->walker, error) || !evidence_blames_device(error) ||
                json_get(error, ERROR(gpu_id)))
                continue;
            char *cause = describe(job->source, error);
            raise_finding(subject,
                          "A GPU does not answer, and does not say which it is (%s). Drain the node, and "
                          "look for Xid errors in dmesg.",
                          cause);
            free(cause);
        }
    }
}

static bool has_sick_gpu(const struct subject *subject)
{
    for (const cJSON *gpu = subject->gpus->child; gpu; gpu = gpu->next)
        if (json_get(gpu, GPU(state_reason)) || document_gpu_is(gpu, STATE_NO_DRIVER))
            return true;
    return false;
}

static const char *advise(const struct subject *subject, const struct source *source, const cJSON *error)
{
    if (text_equal(json_text(error, ERROR(kind)), KIND_DENIED))
        return "Run gpuinv where it may use the driver and open the GPUs, outside any job's limits.";
    if (json_is_true(error, ERROR(inconclusive)) && text_equal(json_text(error, ERROR(kind)), KIND_TIMEOUT))
        return "The node is slow rather than broken. Raise --timeout, and turn NVIDIA's persistence mode on.";
    if (json_is_true(error, ERROR(inconclusive)))
        return "Run gpuinv again when the node has processes and memory to spare.";
    if (has_sick_gpu(subject) && (json_get(error, ERROR(gpu_id)) || source_role(source) != ROLE_PORTABLE))
        return "Mend the GPUs that the other findings name.";
    return source->advice ? source->advice : "Look in dmesg, and check that the driver is installed whole.";
}

static void raise_failure(const struct subject *subject, const struct source *source, const cJSON *error)
{
    char *cause = describe(source, error);
    raise_finding(subject, "The %s source is incomplete (%s). %s", source->name, cause,
                  advise(subject, source, error));
    free(cause);
}

static bool is_hung(const cJSON *error)
{
    return text_equal(json_text(error, ERROR(kind)), KIND_HUNG);
}

/* One finding, however many sources would have entered that driver. */
void check_hung_drivers(const struct subject *subject)
{
    for (const struct job *job = sources_list_walkers(); job->walker; job++) {
        const cJSON *error;
        cJSON_ArrayForEach (error, errors_of(subject->document, job->source)) {
            if (!is_hung(error))
                continue;
            raise_finding(subject, "An earlier run is stuck in a driver: %s. Drain the node and reboot it.",
                          json_text(error, ERROR(message)));
            return;
        }
    }
}

/* One finding for each library, however many of its devices failed. */
void check_sources(const struct subject *subject)
{
    for (const struct job *job = sources_list_walkers(); job->walker; job++) {
        const cJSON *told = NULL;
        const cJSON *error;
        cJSON_ArrayForEach (error, errors_of(subject->document, job->source)) {
            const char *scope = json_text(error, ERROR(scope));
            bool is_told = told && json_agree(told, error, ERROR(library));
            if (is_from(job->walker, error) && !is_hung(error) &&
                (text_equal(scope, SCOPE_SOURCE) || (text_equal(scope, SCOPE_DEVICE) && !is_told))) {
                raise_failure(subject, job->source, error);
                told = error;
            }
        }
    }
}

static char *explain(const struct subject *subject, struct gap gap)
{
    const char *status = document_source_status(subject->document, gap.source->name);
    char *cause = evidence_describe_gap(subject->document, gap);
    char *text;
    if (gap.error && text_equal(json_text(gap.error, ERROR(scope)), SCOPE_ATTRIBUTE) &&
        !text_equal(json_text(gap.error, ERROR(kind)), KIND_DENIED))
        text = format_text("(%s). If that lasts, look in dmesg and reset the GPU.", cause);
    else if (gap.error)
        text = format_text("(%s). %s", cause, advise(subject, gap.source, gap.error));
    else if (text_equal(status, SOURCE_SKIPPED))
        text = format_text("(%s). %s.", cause,
                           gap.source->area == AREA_LOG
                               ? "Run gpuinv with that source, where it has /dev/kmsg and CAP_SYSLOG"
                               : "Add it to --source");
    else if (text_equal(status, SOURCE_ABSENT) && gap.source->walkers[0]->library)
        text = format_text("(%s). Install it, or name its folder with --driver-root.", cause);
    else
        text = format_text("(%s). Run gpuinv where it may use every GPU, outside any job's limits.", cause);
    free(cause);
    return text;
}

char *checks_explain_gap(const cJSON *document, struct gap gap)
{
    return explain(&(struct subject){.document = document, .gpus = json_get(document, DOCUMENT(gpus))}, gap);
}

static void raise_gap(const struct subject *subject, const char *what, struct gap gap)
{
    char *explanation = explain(subject, gap);
    raise_finding(subject, "%s could not be read %s", what, explanation);
    free(explanation);
}

/* A GPU that is lost or has no working driver has a finding of its own. */
static struct gap find_health_gap(const struct subject *subject, const cJSON *gpu)
{
    struct gap gap = {0};
    bool is_owed = (document_gpu_is_ready(gpu) || document_gpu_is(gpu, STATE_UNKNOWN)) &&
                   document_counts_gpu(subject->gpus, gpu);
    for (enum area area = AREA_DRIVER; is_owed && area <= AREA_PCIE && !gap.source; area++)
        gap = evidence_gpu_gap(subject->document, gpu, area);
    return gap;
}

void check_health_is_known(const struct subject *subject)
{
    struct gap gap = find_health_gap(subject, subject->gpu);
    if (gap.source)
        raise_gap(subject, "The GPU's health", gap);
}

void check_gpus_are_known(const struct subject *subject)
{
    struct gap gap = evidence_node_gap(subject->document, AREA_PCIE);
    if (gap.source) {
        raise_gap(subject, "The list of PCI devices", gap);
        return;
    }
    bool is_in_doubt = gpu_count_is_in_doubt(subject);
    for (const cJSON *gpu = subject->gpus->child; gpu && is_in_doubt; gpu = gpu->next)
        if (find_health_gap(subject, gpu).source || gpu_waits_for_fabric(subject->document, gpu))
            return;
    if (is_in_doubt)
        raise_finding(subject,
                      "The usable GPUs could not be counted, because a source was left out or failed. "
                      "Run gpuinv with all sources, where it may open the GPUs.");
}
