/* Summing up each area from the findings and the evidence. */
#include "checks/areas.h"

#include "base/text.h"
#include "checks/checks.h"

#include <stdlib.h>

struct sight {
    const char *state;
    char *reason;
};

static struct sight not_seen(const char *reason)
{
    return (struct sight){AREA_NOT_SEEN, copy_text(reason)};
}

static bool shows(const cJSON *document, const cJSON *gpu, enum area area)
{
    switch (area) {
    case AREA_MEMORY:
        return json_get(gpu, GPU(health.ecc_uncorrectable)) || json_get(gpu, GPU(health.row_remap_failed)) ||
               json_get(gpu, GPU(health.retired_pages));
    case AREA_LINKS:
        return cJSON_GetArraySize(evidence_get(document, gpu, GPU(links)));
    case AREA_PCIE:
        return json_get(gpu, GPU(pci));
    default:
        return document_gpu_is_ready(gpu) || evidence_answers(document, gpu, ROLE_MANAGEMENT);
    }
}

static struct sight look_at_gpus(const cJSON *document, enum area area)
{
    static const char *const what[] = {[AREA_DRIVER] = "answering",
                                       [AREA_MEMORY] = "with error counts",
                                       [AREA_LINKS] = "with links",
                                       [AREA_PCIE] = "on the bus"};
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    size_t count = 0;
    size_t shown = 0;
    bool could_show = false;
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        if (!document_counts_gpu(gpus, gpu))
            continue;
        struct gap gap = evidence_gpu_gap(document, gpu, area);
        if (gap.source)
            return (struct sight){AREA_NOT_SEEN, evidence_describe_gap(document, gap)};
        count++;
        shown += shows(document, gpu, area);
        could_show |= area == AREA_LINKS && evidence_get(document, gpu, GPU(links));
    }
    if (!count)
        return evidence_may_lack_gpus(document) ? not_seen("no GPU could be listed")
                                                : (struct sight){AREA_FINE, copy_text("the node has no GPU")};
    return (struct sight){shown || could_show ? AREA_FINE : AREA_NOT_SEEN,
                          format_text("GPUs %s: %zu of %zu", what[area], shown, count)};
}

static struct sight look_at_nics(const cJSON *document)
{
    const cJSON *nics = json_get(document, DOCUMENT(nics));
    size_t active = 0;
    const cJSON *nic;
    cJSON_ArrayForEach (nic, nics)
        active += document_count_active_ports(nic);
    return (struct sight){AREA_FINE,
                          format_text("NICs: %d; active ports: %zu", cJSON_GetArraySize(nics), active)};
}

static struct sight look_at(const cJSON *document, enum area area)
{
    struct gap gap = evidence_node_gap(document, area);
    const cJSON *profiles = json_get(document, DOCUMENT(summary.baseline_profiles));
    if (gap.source)
        return (struct sight){AREA_NOT_SEEN, evidence_describe_gap(document, gap)};
    if (area <= AREA_PCIE)
        return look_at_gpus(document, area);
    const char *since = json_text(document, DOCUMENT(past.since));
    if (area == AREA_PAST)
        return since ? (struct sight){AREA_FINE, format_text("remembered since %s", since)}
                     : not_seen("no run has kept a memory yet");
    if (area == AREA_BASELINE)
        return profiles ? (struct sight){AREA_FINE, format_text("profiles that fit and hold: %d",
                                                                cJSON_GetArraySize(profiles))}
                        : not_seen("no baseline was given");
    if (!document_minor_version(document))
        return not_seen("the document is too old to hold it");
    return area == AREA_NICS ? look_at_nics(document)
                             : (struct sight){AREA_FINE, copy_text("it holds no fault of the hardware")};
}

/* The codes of the area's findings that show a fault, or else of those that leave it unverified. */
static struct sight sum_up_findings(const cJSON *document, enum area area)
{
    struct buffer codes[2] = {{0}};
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        const char *code = json_text(finding, FINDING(code));
        struct buffer *list = &codes[finding_verdict(finding) == VERDICT_UNVERIFIED];
        const char *note = json_is_true(finding, FINDING(ignored))    ? " (ignored)"
                           : finding_verdict(finding) == VERDICT_PASS ? " (a warning)"
                                                                      : "";
        char *item = format_text("%s%s", code, note);
        if ((json_get(finding, FINDING(nic_id)) && checks_area(code) <= AREA_PCIE &&
                     checks_area(code) >= AREA_LINKS
                 ? AREA_NICS
                 : checks_area(code)) == area &&
            !text_contains(buffer_text(list), item))
            buffer_format(list, "%s%s", list->length ? ", " : "", item);
        free(item);
    }
    struct sight sight = {codes[0].length ? AREA_FAULTY : AREA_NOT_SEEN,
                          codes[0].length ? codes[0].data : codes[1].data};
    if (codes[0].length)
        buffer_free(&codes[1]);
    return sight;
}

cJSON *areas_describe(const cJSON *document)
{
    static const char *const names[AREA_COUNT] = {
        [AREA_DRIVER] = "driver",     [AREA_MEMORY] = "memory", [AREA_LINKS] = "links",
        [AREA_PCIE] = "pcie",         [AREA_NICS] = "nics",     [AREA_LOG] = "log",
        [AREA_BASELINE] = "baseline", [AREA_PAST] = "past"};
    cJSON *areas = cJSON_CreateArray();
    for (enum area area = AREA_DRIVER; area < AREA_COUNT; area++) {
        struct sight sight = sum_up_findings(document, area);
        if (!sight.reason)
            sight = look_at(document, area);
        cJSON *entry = json_add_object(areas);
        json_set(entry, AREA(name), json_string(names[area]));
        json_set(entry, AREA(state), json_string(sight.state));
        json_set(entry, AREA(reason), json_take_string(sight.reason));
    }
    return areas;
}
