/* Turning the YAML of a baseline into rules. Whatever could be meant in two ways is refused. */
#include "baseline/profiles.h"

#include "base/text.h"
#include "document/read/yaml.h"

#include <stdlib.h>
#include <string.h>

#define PROFILE_LIMIT 1000

struct reader {
    size_t *line;
    struct error *error;
};

/* Where rules stand. */
enum section {
    SECTION_EXPECT,
    SECTION_CONDITION, /* match or where */
};

/* For a failure: points to the value, and returns the error. */
static struct error *at(const struct reader *reader, const cJSON *value)
{
    *reader->line = yaml_line(value);
    return reader->error;
}

static bool is_missing(const cJSON *value)
{
    return cJSON_IsNull(value) ||
           (yaml_is_unquoted(value) &&
            (!*value->valuestring || text_has_word("~ null Null NULL", value->valuestring)));
}

/* The keys have spaces between them. */
static bool check_keys(const struct reader *reader, const cJSON *mapping, const char *what, const char *keys)
{
    if (!cJSON_IsObject(mapping))
        return fail(at(reader, mapping), "%s must be a mapping, with the keys: %s", what, keys);
    for (const cJSON *item = mapping->child; item; item = item->next)
        if (strchr(item->string, ' ') || !text_has_word(keys, item->string))
            return fail(at(reader, item), "unknown key '%.80s'; %s has the keys: %s", item->string, what,
                        keys);
    return true;
}

/* The text of a scalar, or NULL. */
static const char *read_scalar(const struct reader *reader, const cJSON *value)
{
    const char *text = value_text(value);
    uint32_t unusual = yaml_is_unquoted(value) ? text_find_unusual(text, strlen(text)) : 0;
    if (is_missing(value))
        fail(at(reader, value), "the value is missing");
    else if (!text)
        fail(at(reader, value), "one value is expected here, not a list or mapping");
    else if (unusual)
        fail(at(reader, value), "retype '%.80s', or put it in plain quotes", text);
    else
        return text;
    return NULL;
}

/* The path is NULL for a count. */
static char *read_value(const struct reader *reader, const struct query_path *path, const cJSON *value)
{
    enum shape_kind kind = path ? query_path_item(path)->kind : SHAPE_INTEGER;
    if (kind == SHAPE_OBJECT || kind == SHAPE_MAP) {
        const struct shape *item = query_path_item(path);
        fail(at(reader, value), "%s has no value of its own; %sname a key below it, such as %s.%s",
             path->text, path->shape->kind == SHAPE_ARRAY ? "write {count: N}, or " : "", path->text,
             kind == SHAPE_MAP ? "NAME" : shape_field(item, 0)->key);
        return NULL;
    }
    const char *text = read_scalar(reader, value);
    return text ? value_read(path, text, at(reader, value)) : NULL;
}

static bool read_values(const struct reader *reader, const struct query_path *path, const cJSON *values,
                        struct names *names)
{
    bool is_list = cJSON_IsArray(values);
    for (const cJSON *value = is_list ? values->child : values; value; value = is_list ? value->next : NULL) {
        char *text = read_value(reader, path, value);
        if (!text)
            return false;
        names_add(names, text);
    }
    return true;
}

static bool read_bound(const struct reader *reader, const struct query_path *path, const cJSON *value,
                       char **bound)
{
    if (!value)
        return true;
    if (path && query_path_item(path)->kind == SHAPE_BOOLEAN)
        return fail(at(reader, value), "%s is true or false, and has no %s", path->text, value->string);
    *bound = read_value(reader, path, value);
    return *bound && (!strchr(*bound, '*') || fail(at(reader, value), "%s cannot hold a *", value->string)) &&
           value_check_bound(path, *bound, at(reader, value));
}

static bool read_value_test(const struct reader *reader, const struct query_path *path, const cJSON *tests,
                            struct value_test *test)
{
    const cJSON *allowed = json_get(tests, BASELINE(one_of));
    const cJSON *refused = json_get(tests, BASELINE_NOT);
    for (const cJSON *item = tests->child; item; item = item->next)
        if ((item == allowed || item == refused) && cJSON_IsArray(item) && !item->child)
            return fail(at(reader, item), "the list of %s is empty", item->string);
    if (yaml_is_unquoted(refused) && strchr(refused->valuestring, ','))
        return fail(at(reader, refused), "write several values as [a, b], or put one with a comma in quotes");
    if (allowed && !cJSON_IsArray(allowed))
        return fail(at(reader, allowed), "one_of takes a list, as in [a, b]");
    if (!read_values(reader, path, allowed, &test->allowed) ||
        !read_values(reader, path, refused, &test->refused) ||
        !read_bound(reader, path, json_get(tests, BASELINE(min)), &test->least) ||
        !read_bound(reader, path, json_get(tests, BASELINE(max)), &test->most))
        return false;
    return value_test_has_room(test, path) ||
           fail(at(reader, tests), "min is above max, so nothing can pass");
}

static bool read_count(const struct reader *reader, const cJSON *count, struct rule *rule)
{
    if (!cJSON_IsObject(count))
        return read_scalar(reader, count) && read_values(reader, NULL, count, &rule->count.allowed);
    return check_keys(reader, count, BASELINE(count), "min max one_of not") &&
           read_value_test(reader, NULL, count, &rule->count) &&
           (!value_test_is_empty(&rule->count) || fail(at(reader, count), "count is empty"));
}

static bool read_rules(const struct reader *reader, const struct query_path *start, enum section section,
                       const cJSON *mapping, struct rules *rules);
static bool read_rule(const struct reader *reader, const struct query_path *start, const char *path,
                      enum section section, const cJSON *value, struct rules *rules);

static void make_warnings(struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        rules->items[i].is_warning = true;
        make_warnings(&rules->items[i].expect);
    }
}

static bool read_list_tests(const struct reader *reader, const cJSON *tests, struct rule *rule)
{
    const cJSON *count = json_get(tests, BASELINE(count));
    const cJSON *where = json_get(tests, BASELINE(where));
    const cJSON *expect = json_get(tests, BASELINE(expect));
    if (!count && !where && !expect)
        return true;
    if (rule->path.shape->kind != SHAPE_ARRAY)
        return fail(at(reader, tests), "%s is no list, so it takes no count, where or expect",
                    rule->path.text);
    if (!count && !expect)
        return fail(at(reader, where), "where needs a count or an expect beside it");
    bool has_keys = query_path_item(&rule->path)->kind == SHAPE_OBJECT;
    return (!count || read_count(reader, count, rule)) &&
           (!where ||
            (has_keys ? read_rules(reader, &rule->path, SECTION_CONDITION, where, &rule->where)
                      : read_rule(reader, &rule->path, "", SECTION_CONDITION, where, &rule->where))) &&
           (!expect || read_rules(reader, &rule->path, SECTION_EXPECT, expect, &rule->expect));
}

static bool read_same(const struct reader *reader, const cJSON *same, struct rule *rule)
{
    static const struct query_path flag = {.shape = &shape_boolean};
    enum shape_kind kind = rule->path.shape->kind;
    char *value = read_value(reader, &flag, same);
    bool is_read = value != NULL;
    rule->wants_same = text_equal(value, "true");
    free(value);
    return is_read && (rule->wants_same || fail(at(reader, same), "same can only be true")) &&
           ((rule->path.has_list &&
             (kind == SHAPE_STRING || kind == SHAPE_INTEGER || kind == SHAPE_BOOLEAN)) ||
            fail(at(reader, same), "same needs a path through a list to a plain value, such as gpus.model"));
}

static bool read_severity(const struct reader *reader, const cJSON *severity, struct rule *rule)
{
    const char *text = read_scalar(reader, severity);
    rule->is_warning = text_equal(text, SEVERITY_WARNING);
    if (rule->is_warning)
        make_warnings(&rule->expect);
    return text && (rule->is_warning || text_equal(text, SEVERITY_ERROR) ||
                    fail(at(reader, severity), "severity is error or warning, not '%.80s'", text));
}

static bool read_tests(const struct reader *reader, enum section section, const cJSON *tests,
                       struct rule *rule)
{
    const struct shape *item = query_path_item(&rule->path);
    const char *first = tests->child ? tests->child->string : "";
    if (!check_keys(reader, tests, "a test",
                    section == SECTION_EXPECT ? "one_of not min max count where expect same severity"
                                              : "one_of not min max count where")) {
        if (item->kind == SHAPE_MAP || (item->kind == SHAPE_OBJECT && shape_find(item, first)))
            fail(reader->error, "%s; write a path on one line, as in %s.%s", reader->error->message,
                 rule->path.text, first);
        return false;
    }
    const cJSON *same = json_get(tests, BASELINE(same));
    const cJSON *severity = json_get(tests, BASELINE(severity));
    if (cJSON_GetArraySize(tests) == (severity != NULL))
        return fail(at(reader, tests), "%s has no test; for one value with a severity, write one_of: [VALUE]",
                    rule->path.text);
    return read_value_test(reader, &rule->path, tests, &rule->value) &&
           read_list_tests(reader, tests, rule) && (!same || read_same(reader, same, rule)) &&
           (!severity || read_severity(reader, severity, rule));
}

static bool read_rule(const struct reader *reader, const struct query_path *start, const char *path,
                      enum section section, const cJSON *value, struct rules *rules)
{
    struct rule *rule = rules_add(rules);
    if (!query_path_read(&rule->path, start, path, at(reader, value)))
        return false;
    if (cJSON_IsObject(value))
        return read_tests(reader, section, value, rule);
    rule->is_whole_list = cJSON_IsArray(value);
    if (rule->is_whole_list && rule->path.shape->kind != SHAPE_ARRAY)
        return fail(at(reader, value), "%s has one value; to allow several, write {one_of: [a, b]}",
                    rule->path.text);
    return read_values(reader, &rule->path, value, &rule->value.allowed);
}

static bool read_rules(const struct reader *reader, const struct query_path *start, enum section section,
                       const cJSON *mapping, struct rules *rules)
{
    if (!cJSON_IsObject(mapping))
        return fail(at(reader, mapping),
                    "%s takes lines of 'path: value', indented below it and without dashes", mapping->string);
    for (const cJSON *item = mapping->child; item; item = item->next) {
        /* A key stands only once, so several rules for one path make a list. */
        bool has_several = cJSON_IsArray(item) && cJSON_IsObject(item->child);
        for (const cJSON *value = has_several ? item->child : item; value;
             value = has_several ? value->next : NULL)
            if (!read_rule(reader, start, item->string, section, value, rules))
                return false;
    }
    return true;
}

static bool read_profile(const struct reader *reader, const cJSON *mapping, struct baseline *baseline)
{
    if (!check_keys(reader, mapping, "a profile", "name match expect"))
        return false;
    const cJSON *name = json_get(mapping, BASELINE(name));
    const cJSON *match = json_get(mapping, BASELINE(match));
    const cJSON *expect = json_get(mapping, BASELINE(expect));
    if (!name || !expect)
        return fail(at(reader, mapping), "the profile has no %s", name ? BASELINE(expect) : BASELINE(name));
    const char *text = read_scalar(reader, name);
    if (!text)
        return false;
    if (baseline->count == PROFILE_LIMIT)
        return fail(at(reader, mapping), "more than %d profiles", PROFILE_LIMIT);
    baseline->profiles = grow(baseline->profiles, baseline->count, sizeof *baseline->profiles);
    struct profile *profile = &baseline->profiles[baseline->count++];
    profile->name = text_clean(text, strlen(text));
    for (const struct profile *other = baseline->profiles; other < profile; other++)
        if (text_equal(other->name, profile->name))
            return fail(at(reader, name), "another profile is already named '%.80s'", text);
    return (!match || read_rules(reader, FROM_DOCUMENT, SECTION_CONDITION, match, &profile->match)) &&
           read_rules(reader, FROM_DOCUMENT, SECTION_EXPECT, expect, &profile->expect);
}

bool profiles_read(struct baseline *baseline, const cJSON *tree, size_t *line, struct error *error)
{
    struct reader reader = {line, error};
    const cJSON *version = json_get(tree, BASELINE(baseline));
    const cJSON *profiles = json_get(tree, BASELINE(profiles));
    *line = yaml_line(tree);
    if (!version)
        return fail(error, "not a baseline: it has no line 'baseline: %d'", BASELINE_VERSION);
    if (!text_equal(value_text(version), text_from_unsigned(BASELINE_VERSION).text))
        return fail(at(&reader, version), "this gpuinv reads only 'baseline: %d'", BASELINE_VERSION);
    if (!check_keys(&reader, tree, "a baseline", "baseline profiles"))
        return false;
    if (!cJSON_IsArray(profiles) || !profiles->child)
        return fail(at(&reader, profiles ? profiles : tree),
                    "profiles must be a list, whose items start with '- name:'");
    for (const cJSON *profile = profiles->child; profile; profile = profile->next)
        if (!read_profile(&reader, profile, baseline))
            return false;
    return true;
}
