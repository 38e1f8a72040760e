/* Checking a document against a baseline. */
#include "base/text.h"
#include "baseline/baseline.h"
#include "checks/checks.h"

#include <stdlib.h>
#include <string.h>

#define MISMATCH "baseline_mismatch"
#define DRIFT "baseline_drift"
#define UNVERIFIED "baseline_unverified"
#define UNMATCHED "baseline_unmatched"

/* One rule at work. Its findings have no message yet. */
struct trial {
    const struct profile *profile;
    const struct rule *rule;
    cJSON *findings;
    cJSON *inner;  /* the finished findings of the rules in its "expect" */
    cJSON *values; /* the different ones, for "same"; false for one that is in doubt */
};

static cJSON *add_finding(cJSON *findings, const char *code)
{
    cJSON *finding = json_add_object(findings);
    json_set(finding, FINDING(code), json_string(code));
    json_set(finding, FINDING(severity),
             json_string(text_equal(code, MISMATCH) ? SEVERITY_ERROR : SEVERITY_WARNING));
    return finding;
}

static void add_once(struct buffer *list, const char *value)
{
    char *padded_list = format_text(", %s, ", buffer_text(list));
    char *padded = format_text(", %s, ", value);
    if (!strstr(padded_list, padded))
        buffer_format(list, "%s%s", list->length ? ", " : "", value);
    free(padded_list);
    free(padded);
}

/* A rule gives each device one finding, however many of its links or ports break it. NULL is a value that is
 * not known. */
static void note(const struct trial *trial, const struct found *found, const char *expected,
                 const char *actual)
{
    enum {
        LONGEST_LIST = 200
    };
    const char *code = !actual ? UNVERIFIED : trial->rule->is_warning ? DRIFT : MISMATCH;
    const char *id = json_text(found->gpu ? found->gpu : found->nic, GPU(id));
    cJSON *finding = trial->findings->child;
    while (finding && (text_compare(finding_subject(finding), id) ||
                       !text_equal(json_text(finding, FINDING(code)), code) ||
                       !text_equal(json_text(finding, FINDING(expected)), expected)))
        finding = finding->next;
    if (!finding) {
        finding = add_finding(trial->findings, code);
        json_set(finding, found->gpu ? FINDING(gpu_id) : FINDING(nic_id), json_string(id));
        json_set(finding, FINDING(profile), json_string(trial->profile->name));
        json_set(finding, FINDING(path), json_string(trial->rule->path.text));
        json_set(finding, FINDING(expected), json_string(expected));
    }
    struct buffer values = {0};
    if (json_text(finding, FINDING(actual)))
        buffer_add(&values, json_text(finding, FINDING(actual)));
    if (actual && values.length < LONGEST_LIST)
        add_once(&values, actual);
    json_set(finding, FINDING(actual), json_string(actual ? buffer_text(&values) : NULL));
    buffer_free(&values);
}

static void show_actual(const struct rule *rule, const cJSON *value, size_t count, struct buffer *out)
{
    if (!value_test_is_empty(&rule->count)) {
        buffer_add(out, text_from_unsigned(count).text);
        return;
    }
    for (const cJSON *item = value && cJSON_IsArray(value) ? value->child : NULL; item; item = item->next)
        buffer_format(out, "%s%s", out->length ? " " : "", value_text(item) ? value_text(item) : "...");
    if (!out->length)
        buffer_add(out, value_text(value) ? value_text(value) : "none");
}

static void try_rules(const struct profile *profile, const struct rules *rules, const struct found *start,
                      cJSON *findings);

static void try_item(const struct found *item, void *context)
{
    const struct trial *trial = context;
    enum truth is_picked = rules_hold_for_some(&trial->rule->where, item);
    if (is_picked == TRUTH_YES)
        try_rules(trial->profile, &trial->rule->expect, item, trial->inner);
    else if (is_picked == TRUTH_UNKNOWN)
        note(trial, item, "to tell whether its rules apply", NULL);
}

static void try_value(const struct found *found, void *context)
{
    struct trial *trial = context;
    const struct rule *rule = trial->rule;
    size_t count;
    /* Only a label is known not to be there. */
    bool is_known = found->value || text_starts(rule->path.text, DOCUMENT(labels));
    enum truth truth = is_known ? rule_holds(rule, found, &count) : TRUTH_UNKNOWN;
    if (truth != TRUTH_YES) {
        struct buffer expected = {0};
        struct buffer actual = {0};
        rule_describe(rule, &expected);
        if (truth == TRUTH_NO)
            show_actual(rule, found->value, count, &actual);
        note(trial, found,
             expected.length    ? expected.data
             : rule->wants_same ? "one value"
                                : "a list",
             actual.data);
        buffer_free(&expected);
        buffer_free(&actual);
    }
    if (found->value && rule->expect.count)
        query_visit_items(found, try_item, trial);
    const char *text = rule->wants_same ? value_text(found->value) : NULL;
    if (text && !cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(trial->values, text)))
        json_set(trial->values, text, cJSON_CreateBool(!query_is_in_doubt(&rule->path, found)));
}

static void try_sameness(const struct trial *trial, const struct found *start)
{
    const cJSON *first = trial->values->child;
    size_t sure_count = 0;
    for (const cJSON *value = first; value; value = value->next)
        sure_count += cJSON_IsTrue(value) != 0;
    for (const cJSON *value = first; value && first->next; value = value->next)
        if (!cJSON_IsTrue(value) || sure_count > 1)
            note(trial, start, "one value", cJSON_IsTrue(value) ? value->string : NULL);
}

/* For a count that is off: the cards that the past misses, and the ports that are not up. */
static void name_absent(const struct rule *rule, const cJSON *document, struct buffer *out)
{
    bool is_of_gpus = text_has_word("gpus summary.gpu_count", rule->path.text);
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(past.missing))) {
        if (!(json_get(item, MISSING(gpu_id)) ? is_of_gpus
                                              : text_has_word("nics summary.nic_count", rule->path.text)))
            continue;
        buffer_add(out, " Gone: ");
        checks_name_missing(item, out);
        buffer_add(out, ".");
    }
    if (!text_equal(rule->path.text, DOCUMENT(nics)))
        return;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(nics))) {
        const cJSON *port;
        cJSON_ArrayForEach (port, json_get(item, NIC(ports)))
            if (json_is_true(port, PORT(lost_link)))
                buffer_format(out, " Down: port %s of %s.", json_get(port, PORT(index))->valuestring,
                              json_text(item, NIC(id)));
    }
}

static void finish(cJSON *finding, const struct rule *rule, const cJSON *document)
{
    bool is_starting = evidence_is_early(document);
    struct buffer absent = {0};
    if (json_get(finding, FINDING(actual)))
        name_absent(rule, document, &absent);
    const char *actual = json_text(finding, FINDING(actual));
    json_set(finding, FINDING(message),
             json_take_string(
                 format_text("%s%s %s%s; the profile %s expects %s.%s",
                             value_test_is_empty(&rule->count) ? "" : "The count of ", rule->path.text,
                             actual        ? "is "
                             : is_starting ? "could not be read, or has not settled since the boot"
                                           : "could not be read",
                             actual ? actual : "", json_text(finding, FINDING(profile)),
                             json_text(finding, FINDING(expected)), buffer_text(&absent))));
    buffer_free(&absent);
}

/* So that devices with the same fault follow each other. */
static int compare_faults(const cJSON *a, const cJSON *b)
{
    return text_compare(json_text(a, FINDING(message)), json_text(b, FINDING(message)));
}

static void move_all(cJSON *from, cJSON *to)
{
    json_sort(from, compare_faults);
    while (from->child)
        json_append(to, cJSON_DetachItemViaPointer(from, from->child));
    cJSON_Delete(from);
}

/* Just after the boot, a rule that holds as things stand need not wait for the ports that are down. */
static bool already_holds(const struct profile *profile, struct rule *rule, struct found start)
{
    if (start.is_settled || !evidence_is_early(start.document))
        return false;
    start.is_settled = true;
    cJSON *findings = cJSON_CreateArray();
    try_rules(profile, &(struct rules){rule, 1}, &start, findings);
    bool holds = !findings->child;
    cJSON_Delete(findings);
    return holds;
}

static void try_rules(const struct profile *profile, const struct rules *rules, const struct found *start,
                      cJSON *findings)
{
    for (struct rule *rule = rules->items; rule && rule < rules->items + rules->count; rule++) {
        if (already_holds(profile, rule, *start))
            continue;
        struct trial trial = {profile, rule, cJSON_CreateArray(), cJSON_CreateArray(), cJSON_CreateObject()};
        query_visit(&rule->path, start, try_value, &trial);
        try_sameness(&trial, start);
        for (cJSON *finding = trial.findings->child; finding; finding = finding->next)
            finish(finding, rule, start->document);
        move_all(trial.findings, findings);
        move_all(trial.inner, findings);
        cJSON_Delete(trial.values);
    }
}

struct doubt {
    const struct rule *rule;
    bool is_found;
};

static void find_doubt(const struct found *found, void *context)
{
    struct doubt *doubt = context;
    doubt->is_found |= found->value && !found->nic && (!found->gpu || doubt->rule->value.refused.count) &&
                       query_is_in_doubt(&doubt->rule->path, found);
}

/* A count of GPUs, or a "not", may hold only because the run saw less. The rules of another kind of node
 * would then fail this one. */
static enum truth profile_fits(const struct profile *profile, const struct found *root)
{
    enum truth fits = rules_hold_for_some(&profile->match, root);
    struct doubt doubt = {0};
    for (size_t i = 0; i < profile->match.count && fits == TRUTH_YES; i++) {
        doubt.rule = &profile->match.items[i];
        query_visit(&doubt.rule->path, root, find_doubt, &doubt);
    }
    return doubt.is_found ? TRUTH_UNKNOWN : fits;
}

/* Whether the profile says that the node has just the cards that it has. */
static bool counts_the_cards(const struct profile *profile, const cJSON *document)
{
    const struct rules *rules = &profile->expect;
    for (const struct rule *rule = rules->items; rule && rule < rules->items + rules->count; rule++) {
        const struct names *numbers =
            &(value_test_is_empty(&rule->count) ? &rule->value : &rule->count)->allowed;
        if (text_has_word("gpus summary.gpu_count", rule->path.text) && !rule->where.count &&
            numbers->count == 1 &&
            text_equal(numbers->items[0],
                       text_from_unsigned(document_count_cards(json_get(document, DOCUMENT(gpus)))).text))
            return true;
    }
    return false;
}

/* A mark, so that a reader who lacks the baseline comes to the same verdict. NULL takes it back. */
static void excuse_missing_gpus(const cJSON *document, const struct profile *profile)
{
    cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        if (!text_equal(json_text(finding, FINDING(code)), "gpu_missing"))
            continue;
        if (!profile && json_get(finding, FINDING(profile))) {
            cJSON_Delete(json_detach(finding, FINDING(profile)));
            cJSON_Delete(json_detach(finding, FINDING(ignored)));
        } else if (profile && !json_is_true(finding, FINDING(ignored))) {
            json_set(finding, FINDING(profile), json_string(profile->name));
            json_set(finding, FINDING(ignored), cJSON_CreateTrue());
        }
    }
}

static void try_profiles(const struct baseline *baseline, const cJSON *document, cJSON *fitting,
                         cJSON *findings)
{
    const struct found root = {.document = document, .value = document};
    bool may_fit = false;
    bool has_match = false;
    bool may_match = false;
    for (const struct profile *profile = baseline->profiles;
         profile && profile < baseline->profiles + baseline->count; profile++) {
        enum truth fits = profile_fits(profile, &root);
        may_fit |= fits != TRUTH_NO;
        has_match |= profile->match.count > 0;
        may_match |= profile->match.count > 0 && fits != TRUTH_NO;
        if (fits == TRUTH_YES) {
            json_append(fitting, json_string(profile->name));
            try_rules(profile, &profile->expect, &root, findings);
            if (counts_the_cards(profile, document))
                excuse_missing_gpus(document, profile);
        } else if (fits == TRUTH_UNKNOWN) {
            cJSON *finding = add_finding(findings, UNVERIFIED);
            json_set(finding, FINDING(profile), json_string(profile->name));
            json_set(finding, FINDING(message),
                     json_take_string(format_text(
                         "The profile %s was not checked, because a value in its match could not be read.",
                         profile->name)));
        }
    }
    if (!may_fit)
        json_set(
            add_finding(findings, UNMATCHED), FINDING(message),
            json_string("No profile of the baseline fits this node. Add one, or see why the node differs."));
    /* Rules for every node must not hide a typo in the match that was meant for this one. */
    else if (has_match && !may_match && json_get(document, DOCUMENT(gpus))->child)
        json_set(
            add_finding(findings, UNMATCHED), FINDING(message),
            json_string("This node has GPUs, but fits only the profiles that have no match. Add one for its "
                        "kind, or see why the node differs."));
}

bool finding_is_of_baseline(const cJSON *finding)
{
    return text_has_word(MISMATCH " " DRIFT " " UNVERIFIED " " UNMATCHED, json_text(finding, FINDING(code)));
}

void baseline_check(const struct baseline *baseline, cJSON *document)
{
    cJSON *all = json_get(document, DOCUMENT(findings));
    cJSON *saved = cJSON_CreateArray();
    for (cJSON *finding = all->child, *next; finding; finding = next) {
        next = finding->next;
        if (finding_is_of_baseline(finding))
            json_append(saved, cJSON_DetachItemViaPointer(all, finding));
    }
    excuse_missing_gpus(document, NULL);
    cJSON *findings = cJSON_CreateArray();
    if (baseline->problem) {
        json_set(add_finding(findings, UNVERIFIED), FINDING(message),
                 json_take_string(format_text("The baseline was not checked: %s.", baseline->problem)));
    } else {
        cJSON *fitting = cJSON_CreateArray();
        try_profiles(baseline, document, fitting, findings);
        json_set_path(document, DOCUMENT(summary.baseline_profiles), fitting);
    }
    for (const cJSON *finding = saved->child; finding; finding = finding->next)
        checks_pass_marks_on(finding, findings);
    while (findings->child)
        json_append(all, cJSON_DetachItemViaPointer(findings, findings->child));
    cJSON_Delete(findings);
    cJSON_Delete(saved);
}

bool baseline_is_raw(const struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++)
        if (rules_are_raw(&baseline->profiles[i].match) || rules_are_raw(&baseline->profiles[i].expect))
            return true;
    return false;
}

static bool rules_cover(const struct rules *rules, const char *path)
{
    for (const struct rule *rule = rules->items; rule && rule < rules->items + rules->count; rule++)
        if (text_equal(rule->path.text, path)
                ? !rule->wants_same || !value_test_is_empty(&rule->value)
                : rules_cover(&rule->expect, path) || rules_cover(&rule->where, path))
            return true;
    return false;
}

bool profile_covers(const struct profile *profile, const char *path)
{
    return rules_cover(&profile->expect, path);
}

size_t *baseline_list_fitting(const struct baseline *baseline, const cJSON *document, size_t *count)
{
    /* The names are in the order of the profiles. */
    const cJSON *names = json_get(document, DOCUMENT(summary.baseline_profiles));
    const cJSON *name = cJSON_GetArrayItem(names, 0);
    size_t *indexes = allocate((size_t)cJSON_GetArraySize(names), sizeof *indexes);
    *count = 0;
    for (size_t i = 0; i < baseline->count && name; i++) {
        if (!text_equal(baseline->profiles[i].name, name->valuestring))
            continue;
        indexes[(*count)++] = i;
        name = name->next;
    }
    return indexes;
}
