/* Reading the paths and conditions of the command line. */
#include "fleet/questions.h"

#include "base/text.h"
#include "baseline/policy.h"
#include "document/evidence.h"
#include "render/rows.h"

#include <stdlib.h>
#include <string.h>

/* A path through gpus starts at a GPU instead. */
static bool read_path(struct query_path *path, const char *text, bool *is_of_gpu, struct error *error)
{
    if (!query_path_read(path, FROM_DOCUMENT, text, error))
        return *text && !strchr(text, '.')
                   ? fail(error, "%s; a label would be labels.%.200s", error->message, text)
                   : false;
    const struct shape *item = query_path_item(path);
    if (item->kind == SHAPE_OBJECT || item->kind == SHAPE_MAP)
        return fail(error, "%s has no value of its own; name a key below it, such as %s.%s", path->text,
                    path->text, item->kind == SHAPE_MAP ? "NAME" : shape_field(item, 0)->key);
    *is_of_gpu = text_equal(path->keys[0], DOCUMENT(gpus));
    if (*is_of_gpu) {
        free(path->keys[0]);
        memmove(path->keys, path->keys + 1, --path->key_count * sizeof *path->keys);
    }
    return true;
}

/* Takes the value. */
static bool set_test(struct rule *rule, const char *sign, char *value, struct error *error)
{
    struct value_test *test = &rule->value;
    if (*sign == '=' || *sign == '!') {
        test->allows_by_commas = true;
        names_add(*sign == '=' ? &test->allowed : &test->refused, value);
        return true;
    }
    *(*sign == '>' ? &test->least : &test->most) = value;
    *(*sign == '>' ? &test->least_is_excluded : &test->most_is_excluded) = sign[1] != '=';
    if (query_path_item(&rule->path)->kind == SHAPE_BOOLEAN || strchr(value, '*'))
        return fail(error, "only = and != take true, false or a *");
    return value_check_bound(&rule->path, value, error);
}

static bool is_of_finding(const struct query_path *path, const char *key)
{
    return text_equal(path->keys[0], DOCUMENT(findings)) && text_equal(path->keys[1], key);
}

static struct rules *rules_for(struct fleet_questions *questions, const struct query_path *path,
                               bool is_of_gpu)
{
    if (is_of_gpu)
        return text_equal(path->keys[0], GPU(model)) ? &questions->of_model : &questions->of_gpu;
    if (query_path_is_of_raw_device(path))
        return &questions->of_raw;
    return is_of_finding(path, FINDING(code)) || is_of_finding(path, FINDING(severity))
               ? &questions->of_findings
               : &questions->of_node;
}

static bool add_value(struct rule *rule, const char *sign, const char *text, struct error *error)
{
    char *value = text_equal(text, "*") ? copy_text(text) : value_read(&rule->path, text, error);
    return value && set_test(rule, sign, value, error) &&
           (!is_of_finding(&rule->path, FINDING(code)) || strchr(value, '*') ||
            policy_check_code(value, error));
}

/* Where a key has a fixed set of words, a comma can only stand between two of them. */
static bool add_values(struct rule *rule, const char *sign, const char *text, struct error *error)
{
    if (!strchr("=!", *sign) || (!rule->path.words && !is_of_finding(&rule->path, FINDING(code))))
        return add_value(rule, sign, text, error);
    char *copy = copy_text(text);
    bool valid = true;
    for (char *rest = copy, *word; valid && (word = strsep(&rest, ","));)
        valid = add_value(rule, sign, text_trim(word), error);
    free(copy);
    return valid;
}

bool questions_add_condition(struct fleet_questions *questions, const char *condition, struct error *error)
{
    const char *sign = condition + strcspn(condition, "=!<>");
    const char *text = *sign ? sign + 1 + (sign[1] == '=') : sign;
    if (!*sign || (*sign == '!' && sign[1] != '=') || (*text && strchr("=<>", *text)))
        return fail(error, "'%s' is not PATH=VALUE, or the same with !=, <, <=, > or >=; put it in quotes",
                    condition);
    if (!text[strspn(text, " ")])
        return fail(error, "'%s' has no value; PATH!=* picks what has none", condition);
    char *name = text_clean(condition, (size_t)(sign - condition));
    struct query_path path;
    bool is_of_gpu = false;
    bool valid = read_path(&path, name, &is_of_gpu, error);
    free(name);
    struct rule *rule = rules_add(valid ? rules_for(questions, &path, is_of_gpu) : &questions->of_node);
    rule->path = path;
    return valid && add_values(rule, sign, text, error);
}

static void free_selectors(struct selectors *selectors)
{
    for (size_t i = 0; i < selectors->count; i++) {
        free(selectors->items[i].name);
        query_path_free(&selectors->items[i].path);
    }
    free(selectors->items);
    *selectors = (struct selectors){0};
}

static const struct key_path *find_column(const char *name)
{
    const struct key_path *column = keys_for(USE_CSV);
    while (column->path && !text_equal(column->key->uses[USE_CSV].name, name))
        column++;
    return column->path ? column : NULL;
}

static bool read_selectors(struct selectors *selectors, const char *list, bool takes_columns,
                           struct error *error)
{
    free_selectors(selectors);
    char *copy = copy_text(list);
    bool valid = true;
    for (char *rest = copy, *name; valid && (name = strsep(&rest, ","));) {
        selectors->items = grow(selectors->items, selectors->count, sizeof *selectors->items);
        struct selector *selector = &selectors->items[selectors->count++];
        selector->name = copy_text(text_trim(name));
        selector->column = takes_columns ? find_column(selector->name) : NULL;
        valid = selector->column || read_path(&selector->path, selector->name, &selector->is_of_gpu, error);
    }
    free(copy);
    return valid;
}

bool questions_set_groups(struct fleet_questions *questions, const char *list, struct error *error)
{
    return read_selectors(&questions->groups, list, false, error) &&
           (questions->groups.count <= GROUP_PATH_LIMIT ||
            fail(error, "more than %d paths", GROUP_PATH_LIMIT));
}

bool questions_set_columns(struct fleet_questions *questions, const char *list, struct error *error)
{
    return read_selectors(&questions->columns, list, true, error);
}

void questions_set_usual_columns(struct fleet_questions *questions, bool of_nics)
{
    static const char *const node_columns[] = {"hostname,host_vendor,host_product,host_serial,collected_at",
                                               DOCUMENT(summary.verdict),
                                               DOCUMENT(summary.gpu_count),
                                               DOCUMENT(summary.model),
                                               DOCUMENT(summary.driver_version),
                                               DOCUMENT(summary.nic_count),
                                               NULL};
    static const char *const nic_columns[] = {DOCUMENT(collected_at),
                                              OF_NICS(id),
                                              OF_NICS(model),
                                              OF_NICS(board_id),
                                              OF_NICS(firmware_version),
                                              OF_NICS(serial),
                                              OF_NICS(guid),
                                              OF_NICS(mac_address),
                                              OF_NICS(rdma_device),
                                              OF_NICS(pci.slot),
                                              OF_PORTS(link_layer),
                                              OF_PORTS(state),
                                              OF_PORTS(rate_mbps),
                                              NULL};
    struct buffer list = {0};
    buffer_add(&list, "node_id,");
    for (const char *const *column = of_nics ? nic_columns : node_columns; *column; column++)
        buffer_format(&list, "%s,", *column);
    buffer_add(&list, "findings,labels");
    questions_set_columns(questions, list.data, &(struct error){0});
    buffer_free(&list);
}

void questions_free(struct fleet_questions *questions)
{
    rules_free(&questions->of_node);
    rules_free(&questions->of_findings);
    rules_free(&questions->of_gpu);
    rules_free(&questions->of_raw);
    rules_free(&questions->of_model);
    free_selectors(&questions->groups);
    free_selectors(&questions->columns);
}

static void add_label(const struct query_path *path, struct names *labels)
{
    if (path->key_count == 2 && text_equal(path->keys[0], DOCUMENT(labels)))
        names_add(labels, copy_text(path->keys[1]));
}

void questions_list_labels(const struct fleet_questions *questions, struct names *labels)
{
    for (size_t i = 0; i < questions->of_node.count; i++)
        add_label(&questions->of_node.items[i].path, labels);
    for (size_t i = 0; i < questions->groups.count; i++)
        add_label(&questions->groups.items[i].path, labels);
    for (size_t i = 0; i < questions->columns.count; i++)
        add_label(&questions->columns.items[i].path, labels);
}

static bool selectors_are_raw(const struct selectors *selectors)
{
    for (size_t i = 0; i < selectors->count; i++)
        if (query_path_is_raw(&selectors->items[i].path))
            return true;
    return false;
}

bool questions_are_raw(const struct fleet_questions *questions)
{
    return rules_are_raw(&questions->of_node) || rules_are_raw(&questions->of_gpu) ||
           questions->of_raw.count || selectors_are_raw(&questions->groups) ||
           selectors_are_raw(&questions->columns);
}

/* Whoever asks for findings.code!=X wants the nodes without X, and not those with something else beside it.
 */
static bool findings_meet(const struct rule *rule, const cJSON *document, const cJSON *gpu)
{
    bool is_refusal = rule->value.refused.count;
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings))) {
        bool holds = value_test_holds(&rule->value, &rule->path, json_text(finding, rule->path.keys[1]));
        if (is_refusal ? !holds
                       : holds && (!gpu || row_has_finding(gpu, finding) ||
                                   (!document_is_nic(gpu) && !json_get(finding, FINDING(gpu_id)))))
            return !is_refusal;
    }
    return is_refusal;
}

/* Whether a finding may be absent only because the node could not look. An empty code stands for any. */
static bool may_hide_code(const char *code, const cJSON *document)
{
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings)))
        if (finding_verdict(finding) == VERDICT_UNVERIFIED && !text_has_word(UNVERIFYING_CODES, code) &&
            (!*code || finding_is_of_baseline(finding) == text_starts(code, "baseline_")))
            return true;
    return false;
}

static bool may_hide_finding(const struct rule *rule, const cJSON *document)
{
    const struct names *codes = rule->value.refused.count ? &rule->value.refused : &rule->value.allowed;
    if (!is_of_finding(&rule->path, FINDING(code)) || !codes->count)
        return may_hide_code("", document);
    for (size_t i = 0; i < codes->count; i++)
        if (may_hide_code(codes->items[i], document))
            return true;
    return false;
}

static enum truth least(enum truth a, enum truth b)
{
    return a < b ? a : b;
}

static enum truth raw_devices_meet(const struct fleet_questions *questions, const cJSON *document,
                                   const cJSON *gpu)
{
    return rules_hold_together(
        &questions->of_raw,
        &(struct found){.document = document, .gpu = gpu, .value = document, .is_narrowed = true});
}

enum truth questions_accept(const struct fleet_questions *questions, const cJSON *document, const cJSON *gpu)
{
    enum truth truth = gpu ? raw_devices_meet(questions, document, gpu) : TRUTH_YES;
    for (const struct rule *rule = questions->of_findings.items;
         rule && rule < questions->of_findings.items + questions->of_findings.count; rule++) {
        bool is_met = findings_meet(rule, document, gpu);
        bool is_absent = is_met == (rule->value.refused.count != 0);
        truth = least(truth, is_absent && may_hide_finding(rule, document) ? TRUTH_UNKNOWN
                             : is_met                                      ? TRUTH_YES
                                                                           : TRUTH_NO);
    }
    return least(truth,
                 rules_hold_together(
                     gpu ? &questions->of_gpu : &questions->of_node,
                     &(struct found){.document = document, .gpu = gpu, .value = gpu ? gpu : document}));
}

bool questions_accept_nic(const struct fleet_questions *questions, const cJSON *document, const cJSON *nic)
{
    for (size_t i = 0; i < questions->of_findings.count; i++)
        if (!findings_meet(&questions->of_findings.items[i], document, nic))
            return false;
    return rules_hold_together(&questions->of_node,
                               &(struct found){.document = document, .nic = nic, .value = document}) ==
           TRUTH_YES;
}

enum truth questions_need_no_gpu(const struct fleet_questions *questions, const cJSON *document)
{
    if (questions->of_gpu.count || questions->of_model.count)
        return !json_get(document, DOCUMENT(gpus))->child && evidence_may_lack_gpus(document) ? TRUTH_UNKNOWN
                                                                                              : TRUTH_NO;
    return raw_devices_meet(questions, document, NULL);
}

enum truth questions_pick(const struct fleet_questions *questions, const cJSON *document)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    enum truth best = questions_need_no_gpu(questions, document);
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next) {
        enum truth own = questions_accept(questions, document, gpu);
        if (own > best && document_counts_gpu(gpus, gpu) &&
            questions_accept_model(questions, json_text(document_recall(gpu, GPU(model)), "")))
            best = own;
    }
    return least(best, questions_accept(questions, document, NULL));
}

bool questions_accept_model(const struct fleet_questions *questions, const char *model)
{
    const struct rule *rules = questions->of_model.items;
    for (size_t i = 0; i < questions->of_model.count; i++)
        if (!value_test_holds(&rules[i].value, &rules[i].path, model))
            return false;
    return true;
}

/* The set is an object whose keys are its members. */
static void collect_values(const struct found *found, void *set)
{
    bool is_list = cJSON_IsArray(found->value);
    for (const cJSON *value = is_list ? found->value->child : found->value; value;
         value = is_list ? value->next : NULL)
        if (value_text(value))
            json_set(set, value_text(value), cJSON_CreateTrue());
}

char *selector_read(const struct selector *selector, const cJSON *document, const cJSON *device)
{
    cJSON *set = cJSON_CreateObject();
    const cJSON *gpu = document_is_nic(device) ? NULL : device;
    struct found start = {.document = document, .nic = gpu ? NULL : device, .value = document};
    if (gpu && (selector->is_of_gpu || query_path_is_of_raw_device(&selector->path)))
        start =
            (struct found){document, gpu, .value = selector->is_of_gpu ? gpu : document, .is_narrowed = true};
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    if (gpu || !selector->is_of_gpu)
        query_visit(&selector->path, &start, collect_values, set);
    for (const cJSON *each = gpus->child; each && !gpu && selector->is_of_gpu; each = each->next)
        if (document_counts_gpu(gpus, each))
            query_visit(&selector->path, &(struct found){document, each, .value = each}, collect_values, set);
    json_sort(set, json_compare_keys);
    struct buffer text = {0};
    for (const cJSON *member = set->child; member; member = member->next) {
        buffer_add(&text, member->string);
        buffer_add(&text, member->next ? " " : "");
    }
    cJSON_Delete(set);
    return buffer_take(&text);
}

void questions_write_heading(const struct fleet_questions *questions, struct buffer *out)
{
    for (size_t i = 0; i < questions->columns.count; i++) {
        csv_add_text(out, questions->columns.items[i].name);
        buffer_add(out, i + 1 < questions->columns.count ? "," : "\n");
    }
}

void questions_write_row(const struct fleet_questions *questions, const cJSON *document, const cJSON *device,
                         struct buffer *out)
{
    for (size_t i = 0; i < questions->columns.count; i++) {
        const struct selector *selector = &questions->columns.items[i];
        char *text = selector->column ? NULL : selector_read(selector, document, device);
        if (!text)
            csv_add_cell(out, selector->column, document, device);
        else if (query_path_item(&selector->path)->kind == SHAPE_INTEGER && !strchr(text, ' '))
            buffer_add(out, text);
        else
            csv_add_text(out, text);
        free(text);
        buffer_add(out, i + 1 < questions->columns.count ? "," : "\n");
    }
}
