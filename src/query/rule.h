/* A path with what is asked of it: the part that a baseline's expect, match and where share with --where. */
#ifndef GPUINV_QUERY_RULE_H
#define GPUINV_QUERY_RULE_H

#include "query/test.h"

struct rule;

struct rules {
    struct rule *items;
    size_t count;
};

struct rule {
    struct query_path path;
    struct value_test value; /* of the value, or of each item of a list of plain values */
    bool is_whole_list;      /* value.allowed is that list, in any order */
    bool wants_same;
    /* For a list: */
    struct rules where; /* picks the items for these two */
    struct value_test count;
    struct rules expect;
    bool is_warning;
};

/* In rising order, so that "and" is the least and "or" the greatest. */
enum truth {
    TRUTH_NO,
    TRUTH_UNKNOWN,
    TRUTH_YES,
};

/* A new rule at the end, all zeros. It lasts until the next is added. */
struct rule *rules_add(struct rules *rules);
void rules_free(struct rules *rules);
bool rules_are_raw(const struct rules *rules);

/* Whether each rule holds for at least one of the values that its path leads to. */
enum truth rules_hold_for_some(const struct rules *rules, const struct found *start);
/* The same, where rules under one list must hold for one and the same item. */
enum truth rules_hold_together(const struct rules *rules, const struct found *start);
/* Whether the rule holds for one value at its path, leaving aside "same" and "expect". For a count, the
 * number of items that are known to count is stored. */
enum truth rule_holds(const struct rule *rule, const struct found *found, size_t *count);
/* What it asks of one value, such as "18 where active is true". */
void rule_describe(const struct rule *rule, struct buffer *out);

#endif
