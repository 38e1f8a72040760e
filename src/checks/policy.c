/* Reading --fail-on and --ignore, and marking findings. */
#include "checks/policy.h"
#include "base/text.h"
#include "checks/checks.h"
#include "document/document.h"

#include <stdlib.h>
#include <string.h>

bool policy_check_code(const char *code, struct error *error)
{
    const char *nearest = NULL;
    size_t best = 2 + strnlen(code, 64) / 3;
    for (size_t i = 0; checks_code(i); i++) {
        if (text_equal(code, checks_code(i)))
            return true;
        size_t distance = text_distance(code, checks_code(i));
        nearest = distance < best ? checks_code(i) : nearest;
        best = distance < best ? distance : best;
    }
    return nearest
               ? fail(error, "no finding has the code '%s'; did you mean %s?", code, nearest)
               : fail(error, "no finding has the code '%s'; findings.md in gpuinv's manual lists them", code);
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

static bool ignores(const char *item, const cJSON *document, const cJSON *finding)
{
    const char *code = json_text(finding, FINDING(code));
    if (!text_starts(item, code))
        return false;
    char *id = text_clean(item + strlen(code), strlen(item) - strlen(code));
    const cJSON *device = document_find_device(document, finding_subject(finding));
    bool is_named =
        !*id || (*id == ':' && device && document_device_is_named(document, device, text_trim(id + 1)));
    free(id);
    return is_named;
}

void policy_apply(const struct policy *policy, cJSON *document)
{
    if (policy->baseline)
        baseline_check(policy->baseline, document);
    cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        for (size_t i = 0; i < policy->ignored.count; i++)
            if (ignores(policy->ignored.items[i], document, finding))
                json_set(finding, FINDING(ignored), cJSON_CreateTrue());
        bool is_warning = text_equal(json_text(finding, FINDING(severity)), SEVERITY_WARNING);
        for (size_t i = 0; is_warning && i < policy->escalated.count; i++)
            if (text_equal(policy->escalated.items[i], SEVERITY_WARNING) ||
                text_equal(policy->escalated.items[i], json_text(finding, FINDING(code))))
                json_set(finding, FINDING(escalated), cJSON_CreateTrue());
    }
    verdict_record(document);
}

void policy_judge_again(const struct policy *policy, cJSON *document)
{
    json_set(document, DOCUMENT(findings), checks_run(document));
    policy_apply(policy, document);
}
