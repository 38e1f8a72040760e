/* Whether rules hold, where "not known" is a third answer. */
#include "query/rule.h"

#include "base/text.h"
#include "document/evidence.h"

#include <stdlib.h>
#include <string.h>

struct rule *rules_add(struct rules *rules)
{
    rules->items = grow(rules->items, rules->count, sizeof *rules->items);
    return &rules->items[rules->count++];
}

void rules_free(struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        struct rule *rule = &rules->items[i];
        query_path_free(&rule->path);
        value_test_free(&rule->value);
        value_test_free(&rule->count);
        rules_free(&rule->where);
        rules_free(&rule->expect);
    }
    free(rules->items);
    *rules = (struct rules){0};
}

bool rules_are_raw(const struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        if (query_path_is_raw(&rules->items[i].path))
            return true;
    return false;
}

struct counting {
    const struct rules *where;
    size_t by_truth[TRUTH_YES + 1];
};

static void count_item(const struct found *item, void *context)
{
    struct counting *counting = context;
    counting->by_truth[rules_hold_for_some(counting->where, item)]++;
}

/* The items that are in doubt may or may not count. */
static enum truth count_holds(const struct rule *rule, const struct found *list, size_t *count)
{
    struct counting counting = {.where = &rule->where};
    query_visit_items(list, count_item, &counting);
    *count = counting.by_truth[TRUTH_YES];
    size_t passing = 0;
    for (size_t more = 0; more <= counting.by_truth[TRUTH_UNKNOWN]; more++)
        passing += value_test_holds(&rule->count, NULL, text_from_unsigned(*count + more).text);
    return !passing ? TRUTH_NO : passing > counting.by_truth[TRUTH_UNKNOWN] ? TRUTH_YES : TRUTH_UNKNOWN;
}

static bool is_that_list(const struct rule *rule, const cJSON *list)
{
    const struct names *wanted = &rule->value.allowed;
    for (size_t i = 0; i < wanted->count; i++) {
        const struct value_test one = {.allowed = {&wanted->items[i], 1}};
        const cJSON *item = list->child;
        while (item && !value_test_holds(&one, &rule->path, value_text(item)))
            item = item->next;
        if (!item)
            return false;
    }
    for (const cJSON *item = list->child; item; item = item->next)
        if (!value_test_holds(&rule->value, &rule->path, value_text(item)))
            return false;
    return (size_t)cJSON_GetArraySize(list) == wanted->count;
}

/* An empty list of names has none of those that are asked for. */
static bool values_hold(const struct rule *rule, const cJSON *value, bool needs_all)
{
    if (rule->is_whole_list)
        return value && is_that_list(rule, value);
    if (!value || !cJSON_IsArray(value) || !value->child)
        return value_test_holds(&rule->value, &rule->path, value_text(value));
    /* A list that has a refused name is refused, whatever else it has. */
    const struct value_test refusal = {.refused = rule->value.refused};
    for (const cJSON *item = value->child; item; item = item->next)
        if (!value_test_holds(&refusal, &rule->path, value_text(item)))
            return false;
    for (const cJSON *item = value->child; item; item = item->next)
        if (value_test_holds(&rule->value, &rule->path, value_text(item)) != needs_all)
            return !needs_all;
    return needs_all;
}

static enum truth judge(const struct rule *rule, const struct found *found, bool needs_all, size_t *count)
{
    bool has_count = !value_test_is_empty(&rule->count);
    *count = 0;
    enum truth truth = values_hold(rule, found->value, needs_all) ? TRUTH_YES : TRUTH_NO;
    if (has_count) {
        enum truth counted = found->value ? count_holds(rule, found, count) : TRUTH_NO;
        truth = counted < truth ? counted : truth;
    }
    return (truth == TRUTH_NO || !found->value) && query_is_in_doubt(&rule->path, found) ? TRUTH_UNKNOWN
                                                                                         : truth;
}

enum truth rule_holds(const struct rule *rule, const struct found *found, size_t *count)
{
    return judge(rule, found, true, count);
}

struct search {
    const struct rule *rule;
    enum truth best;
};

static void try_value(const struct found *found, void *context)
{
    struct search *search = context;
    size_t count;
    enum truth truth = search->best == TRUTH_YES ? TRUTH_YES : judge(search->rule, found, false, &count);
    search->best = truth > search->best ? truth : search->best;
}

enum truth rules_hold_for_some(const struct rules *rules, const struct found *start)
{
    enum truth worst = TRUTH_YES;
    for (size_t i = 0; i < rules->count && worst != TRUTH_NO; i++) {
        struct search search = {&rules->items[i], TRUTH_NO};
        query_visit(&search.rule->path, start, try_value, &search);
        worst = search.best < worst ? search.best : worst;
    }
    return worst;
}

/* The rules whose paths agree with the leader's up to a depth. */
struct branch {
    const struct rules *rules;
    const struct rule *leader;
    size_t depth;
    enum truth best; /* over the items of a list */
    size_t item_count;
};

static bool shares_keys(const struct rule *a, const struct rule *b, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        if (i >= a->path.key_count || !text_equal(a->path.keys[i], b->path.keys[i]))
            return false;
    return true;
}

static enum truth hold_at(struct branch branch, const struct found *found);

static void try_item(const struct found *item, void *context)
{
    struct branch *branch = context;
    enum truth truth = branch->best == TRUTH_YES ? TRUTH_YES : hold_at(*branch, item);
    branch->best = truth > branch->best ? truth : branch->best;
    branch->item_count++;
}

/* A source that does not list a GPU says nothing of it, if that may be for want of sight. */
static enum truth hold_in_list(struct branch branch, const struct found *list)
{
    query_visit_items(list, try_item, &branch);
    bool is_unseen =
        !branch.item_count && list->is_narrowed && list->gpu && evidence_is_poor(list->document, list->gpu);
    return is_unseen ? TRUTH_UNKNOWN : branch.best;
}

static enum truth hold_at(struct branch branch, const struct found *found)
{
    enum truth worst = TRUTH_YES;
    const struct rule *rules = branch.rules->items;
    for (size_t i = 0, count; i < branch.rules->count && worst != TRUTH_NO; i++) {
        const struct rule *rule = &rules[i];
        if (rule->path.key_count <= branch.depth || !shares_keys(rule, branch.leader, branch.depth))
            continue;
        struct found next = found->value ? query_step(&rule->path, branch.depth, *found) : *found;
        struct branch deeper = {branch.rules, rule, branch.depth + 1, TRUTH_NO, 0};
        bool is_done = false;
        for (size_t j = 0; j < i; j++)
            is_done |= rules[j].path.key_count > deeper.depth && shares_keys(&rules[j], rule, deeper.depth);
        enum truth truth = rule->path.key_count == deeper.depth ? judge(rule, &next, false, &count)
                           : is_done                            ? TRUTH_YES
                           : cJSON_IsArray(next.value)          ? hold_in_list(deeper, &next)
                                                                : hold_at(deeper, &next);
        worst = truth < worst ? truth : worst;
    }
    return worst;
}

enum truth rules_hold_together(const struct rules *rules, const struct found *start)
{
    return hold_at((struct branch){.rules = rules}, start);
}

void rule_describe(const struct rule *rule, struct buffer *out)
{
    size_t start = out->length;
    for (size_t i = 0; rule->is_whole_list && i < rule->value.allowed.count; i++)
        buffer_format(out, "%s%s", i ? " " : "", rule->value.allowed.items[i]);
    if (rule->is_whole_list)
        buffer_add(out, out->length > start ? "" : "none");
    else
        value_test_describe(&rule->value, out);
    if (value_test_is_empty(&rule->count))
        return;
    buffer_add(out, out->length > start ? " and " : "");
    value_test_describe(&rule->count, out);
    for (size_t i = 0; i < rule->where.count; i++) {
        const struct rule *condition = &rule->where.items[i];
        const char *name = condition->path.text + strlen(rule->path.text);
        buffer_format(out, " %s %s is ", i ? "and" : "where", *name ? name + 1 : "it");
        rule_describe(condition, out);
    }
}
