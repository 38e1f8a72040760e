/* Reading --fail-on and --ignore, and marking findings. */
#include "baseline/policy.h"
#include "base/nearest.h"
#include "base/text.h"
#include "checks/checks.h"
#include "document/document.h"

#include <stdlib.h>
#include <string.h>

bool policy_check_code(const char *code, struct error *error)
{
    struct nearest nearest = {.wanted = code};
    for (size_t i = 0; checks_code(i); i++) {
        if (text_equal(code, checks_code(i)))
            return true;
        nearest_offer(&nearest, checks_code(i));
    }
    return nearest.name
               ? fail(error, "no finding has the code '%s'; did you mean %s?", code, nearest.name)
               : fail(error, "no finding has the code '%s'; health.md in gpuinv's manual lists them", code);
}

static bool check_escalated(const char *item, struct error *error)
{
    return text_has_word(SEVERITY_WARNING " " SEVERITY_ERROR, item) || policy_check_code(item, error);
}

static bool check_ignored(const char *item, struct error *error)
{
    const char *colon = strchrnul(item, ':');
    char *code = text_clean(item, (size_t)(colon - item));
    bool valid = policy_check_code(code, error) &&
                 (!*colon || colon[1] || fail(error, "'%s' has no id after the colon", item));
    free(code);
    return valid;
}

static bool add_items(struct names *names, const char *list,
                      bool (*check)(const char *item, struct error *error), struct error *error)
{
    char *copy = copy_text(list);
    bool valid = true;
    for (char *rest = copy, *item; valid && (item = strsep(&rest, ","));) {
        valid = check(text_trim(item), error);
        names_add(names, copy_text(text_trim(item)));
    }
    free(copy);
    return valid;
}

bool policy_escalate(struct policy *policy, const char *list, struct error *error)
{
    return add_items(&policy->escalated, list, check_escalated, error);
}

bool policy_ignore(struct policy *policy, const char *list, struct error *error)
{
    return add_items(&policy->ignored, list, check_ignored, error);
}

void policy_free(struct policy *policy)
{
    names_free(&policy->escalated);
    names_free(&policy->ignored);
}

/* The device is NULL for a finding about the whole node. */
static bool ignores_for(const struct policy *policy, const char *code, const cJSON *document,
                        const cJSON *device)
{
    bool is_named = false;
    for (size_t i = 0; i < policy->ignored.count && !is_named; i++) {
        const char *item = policy->ignored.items[i];
        if (!text_starts(item, code))
            continue;
        char *id = text_clean(item + strlen(code), strlen(item) - strlen(code));
        is_named =
            !*id || (*id == ':' && device && document_device_is_named(document, device, text_trim(id + 1)));
        free(id);
    }
    return is_named;
}

/* One gpu_missing tells of all the cards that have left, so each must be named. */
static bool ignores(const struct policy *policy, const cJSON *document, const cJSON *finding)
{
    const char *code = json_text(finding, FINDING(code));
    if (ignores_for(policy, code, document, document_find_device(document, finding_subject(finding))))
        return true;
    size_t counts[2] = {0};
    const cJSON *missing;
    cJSON_ArrayForEach (missing, json_get(document, DOCUMENT(past.missing))) {
        if (!text_equal(code, json_get(missing, MISSING(gpu_id)) ? "gpu_missing" : "nic_missing") ||
            (finding_subject(finding) && !text_equal(finding_subject(finding), finding_subject(missing))))
            continue;
        cJSON *card = json_copy(missing);
        json_set(card, GPU(id), json_string(finding_subject(missing)));
        counts[ignores_for(policy, code, NULL, card)]++;
        cJSON_Delete(card);
    }
    return counts[true] && !counts[false];
}

static bool has_finding(const cJSON *document, const char *code, const char *path)
{
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings)))
        if (text_equal(json_text(finding, FINDING(code)), code) &&
            !text_compare(json_text(finding, FINDING(path)), path))
            return true;
    return false;
}

/* "warning" stands for the warnings that show a fault, and less evidence is none. */
static bool only_lacks_evidence(const cJSON *document, const char *code)
{
    return text_has_word("health_unverified fabric_starting baseline_unverified", code) ||
           (text_equal(code, "source_failed") &&
            (!evidence_of_failed_source(document) || has_finding(document, "fabric_starting", NULL)));
}

static bool escalates(const struct policy *policy, const cJSON *document, const char *code)
{
    for (size_t i = 0; i < policy->escalated.count; i++)
        if (text_equal(policy->escalated.items[i], code) ||
            (text_equal(policy->escalated.items[i], SEVERITY_WARNING) &&
             !only_lacks_evidence(document, code)))
            return true;
    return false;
}

/* The log and the NICs raise only warnings, so a pass rests on them only where --fail-on names one. */
static void require_evidence(const char *code, cJSON *document)
{
    enum area area = checks_area(code);
    struct gap gap =
        area == AREA_LOG || area == AREA_NICS ? evidence_node_gap(document, area) : (struct gap){0};
    char *path = gap.source ? format_text("%s.%s", DOCUMENT(sources), gap.source->name) : NULL;
    if (path && !has_finding(document, "health_unverified", path)) {
        char *explanation = checks_explain_gap(document, gap);
        cJSON *finding = cJSON_CreateObject();
        json_set(finding, FINDING(code), json_string("health_unverified"));
        json_set(finding, FINDING(severity), json_string(SEVERITY_WARNING));
        json_set(finding, FINDING(message),
                 json_take_string(
                     format_text("--fail-on names %s, which could not be checked %s", code, explanation)));
        json_set(finding, FINDING(path), json_string(path));
        json_append(json_get(document, DOCUMENT(findings)), finding);
        free(explanation);
    }
    free(path);
}

static void sum_up_gpus(cJSON *document)
{
    bool is_mixed;
    json_set_path(document, DOCUMENT(summary.model),
                  json_copy(document_shared_value(document, GPU(model), &is_mixed)));
    json_set_path(document, DOCUMENT(summary.driver_version),
                  json_copy(document_shared_value(document, GPU(driver.version), &is_mixed)));
}

static void mark_usable_gpus(cJSON *document)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    for (cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        bool is_usable = document_gpu_is_ready(gpu) && document_counts_gpu(gpus, gpu);
        const cJSON *finding;
        cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
            const char *id = json_text(finding, FINDING(gpu_id));
            bool is_harmless = json_is_true(finding, FINDING(ignored)) ||
                               (finding_verdict(finding) == VERDICT_PASS &&
                                !text_equal(json_text(finding, FINDING(code)), "compute_prohibited"));
            is_usable &= is_harmless || (id && !text_equal(id, json_text(gpu, GPU(id))));
        }
        json_set(gpu, GPU(usable), cJSON_CreateBool(is_usable));
    }
}

static void mark(const struct policy *policy, cJSON *document)
{
    cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        if (ignores(policy, document, finding))
            json_set(finding, FINDING(ignored), cJSON_CreateTrue());
        if (text_equal(json_text(finding, FINDING(severity)), SEVERITY_WARNING) &&
            escalates(policy, document, json_text(finding, FINDING(code))))
            json_set(finding, FINDING(escalated), cJSON_CreateTrue());
    }
    mark_usable_gpus(document);
}

void policy_apply(const struct policy *policy, cJSON *document)
{
    sum_up_gpus(document);
    if (policy->baseline) {
        /* For its rules, as the other findings have it. */
        mark(policy, document);
        baseline_check(policy->baseline, document);
    }
    for (size_t i = 0; i < policy->escalated.count; i++)
        require_evidence(policy->escalated.items[i], document);
    mark(policy, document);
    verdict_record(document);
}

void policy_judge_again(const struct policy *policy, cJSON *document)
{
    json_set(document, DOCUMENT(findings), checks_run(document));
    policy_apply(policy, document);
}
