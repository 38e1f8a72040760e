/* Reading, comparing and describing values by their type. */
#include "query/test.h"

#include "base/text.h"
#include "base/version_order.h"
#include "probe/values.h"

#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static enum shape_kind kind_of(const struct query_path *path)
{
    return path ? query_path_item(path)->kind : SHAPE_INTEGER;
}

static char *read_flag(const char *text, struct error *error)
{
    bool flag;
    if (text_to_flag(text, &flag))
        return copy_text(flag ? "true" : "false");
    fail(error, "'%.80s' is neither true nor false", text);
    return NULL;
}

static char *read_integer(const struct query_path *path, const char *text, struct error *error)
{
    static const struct symbol sizes[] = {
        {1, ""}, {1ULL << 10, "KiB"}, {1ULL << 20, "MiB"}, {1ULL << 30, "GiB"}, {1ULL << 40, "TiB"}, {0}};
    const char *unit = path && path->field ? path->field->unit : NULL;
    bool is_negative = path && *text == '-';
    const char *digits = text + is_negative;
    size_t length = strspn(digits, "0123456789");
    const struct symbol *size = sizes;
    while (size->name && strcmp(size->name, digits + length + strspn(digits + length, " ")) != 0)
        size++;
    char *copy = text_clean(digits, length);
    uint64_t number;
    bool valid = size->name && (size == sizes || text_equal(unit, "bytes")) &&
                 text_to_unsigned(copy, 10, &number) && !__builtin_mul_overflow(number, size->value, &number);
    free(copy);
    if (valid)
        return format_text("%s%s", is_negative && number ? "-" : "", text_from_unsigned(number).text);
    fail(error, "'%.80s' is not a whole number%s%s%s", text, unit ? " of " : "", unit ? unit : "",
         text_equal(unit, "bytes") ? ", KiB, MiB, GiB or TiB" : "");
    return NULL;
}

static bool matches(const char *expression, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, expression, REG_EXTENDED | REG_NOSUB) != 0)
        memory_exhausted();
    bool is_match = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_match;
}

#define PCI_ADDRESS "[0-9a-f]{4,5}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]"

/* The keys whose text has one form. Both are regular expressions. */
static const struct form {
    const char *paths;
    const char *values;
    const char *description;
    bool is_hexadecimal;
} forms[] = {
    {"pci\\..*(vendor|device)_id$", "^[0-9a-f]{4}$", "four hexadecimal digits, such as 2330", true},
    {"pci\\..*revision$", "^[0-9a-f]{2}$", "two hexadecimal digits, such as a1", true},
    {"(pci\\.address|bridges?|nics\\.id|nic_id|gpus\\.id|gpu_id)$", "^(" PCI_ADDRESS "|[a-z_]+-[0-9]+)$",
     "a PCI address, such as 0000:3a:00.0", true},
    {"^gpus\\.compute_capability$", "^1?[0-9](\\.[0-9])?$", "a number such as 9.0, which sm_90 stands for",
     false},
    {"(_date|_at)$", "^[0-9]{4}(-[0-9]{2}(-[0-9]{2}(T[0-9:]+Z)?)?)?$",
     "a date such as 2026-03-01, or a time such as 2026-03-01T08:00:00Z", false},
};

static void make_lower_case(char *text)
{
    for (; *text; text++)
        *text = (char)tolower((unsigned char)*text);
}

/* Respells the text as documents have it. */
static bool check_form(const struct query_path *path, char *text, struct error *error)
{
    for (const struct form *form = forms; path->field && form < forms + COUNT(forms); form++) {
        if (!matches(form->paths, path->text))
            continue;
        if (form->is_hexadecimal)
            make_lower_case(text);
        if (form->is_hexadecimal && text_starts(text, "0x"))
            memmove(text, text + 2, strlen(text + 2) + 1);
        if (!strchr(text, '*') && !matches(form->values, text))
            return fail(error, "%s is never '%.80s'; it is %s", path->text, text, form->description);
    }
    return !(path->traits & STARTS_WITH_DIGIT) ||
           !matches("^[^0-9*]|[ ,;|/]|\\.[xX]?$|^[0-9.]+\\+$|^[0-9]+-[0-9]+$|^[0-9]{3}[0-9.]*-[0-9]{3}",
                    text) ||
           fail(error,
                "%s is never '%.80s'; it is one version that must start with a digit, such as 570 or 12.8",
                path->text, text);
}

/* Takes the text. Under "not" or "where", a misspelt word would match nothing and let every node pass. */
static char *read_text(const struct query_path *path, char *text, struct error *error)
{
    size_t sign = strspn(text, "<>=!~ ");
    bool is_valid = !(path->traits & IS_VERSION && sign && isdigit((unsigned char)text[sign])) ||
                    fail(error, "'%.80s' is no version; a baseline compares with {min: A} or {max: B}", text);
    is_valid = is_valid && check_form(path, text, error);
    if (path->words)
        make_lower_case(text);
    if (path->words && !strchr(text, '*') && (strchr(text, ' ') || !text_has_word(path->words, text)))
        is_valid = fail(error, "%s is never '%.80s'; its values are: %s", path->text, text, path->words);
    if (is_valid)
        return text;
    free(text);
    return NULL;
}

char *value_read(const struct query_path *path, const char *text, struct error *error)
{
    char *clean = text_clean(text, strlen(text));
    if (kind_of(path) == SHAPE_STRING)
        return read_text(path, clean, error);
    char *value = kind_of(path) == SHAPE_BOOLEAN ? read_flag(clean, error) : read_integer(path, clean, error);
    free(clean);
    return value;
}

bool value_check_bound(const struct query_path *path, const char *bound, struct error *error)
{
    bool is_name = path && kind_of(path) == SHAPE_STRING && path->field &&
                   (path->words || !strpbrk(bound, "0123456789"));
    return !is_name ||
           fail(error, "%s has no order in which '%.80s' has a place; name the values that you mean",
                path->text, bound);
}

const char *value_text(const cJSON *value)
{
    return cJSON_IsBool(value) ? (cJSON_IsTrue(value) ? "true" : "false") : value ? value->valuestring : NULL;
}

static bool is_vbios(const struct query_path *path)
{
    return path && path->field && text_equal(path->field->key, GPU(vbios_version));
}

int value_compare(const struct query_path *path, const char *a, const char *b)
{
    if (kind_of(path) == SHAPE_INTEGER && (*a == '-' || *b == '-'))
        return *a == *b ? version_compare(b, a) : *a == '-' ? -1 : 1;
    return version_compare(a, b);
}

/* Only the star is special, since names from pci.ids hold brackets. */
static bool fits(const char *pattern, const char *value, bool ignores_case)
{
    if (!strchr(pattern, '*'))
        return (ignores_case ? strcasecmp : strcmp)(pattern, value) == 0;
    struct buffer escaped = {0};
    for (const char *at = pattern; *at; at++) {
        buffer_add(&escaped, strchr("?[\\", *at) ? "\\" : "");
        buffer_append(&escaped, at, 1);
    }
    bool is_match = fnmatch(escaped.data, value, ignores_case ? FNM_CASEFOLD : 0) == 0;
    buffer_free(&escaped);
    return is_match;
}

/* As 570.124.06 is of the branch 570. */
static bool is_of_branch(const char *value, const char *branch)
{
    return text_starts(value, branch) && (value[strlen(branch)] == '.' || value[strlen(branch)] == '-');
}

static bool is_named(const char *pattern, const struct query_path *path, const char *value)
{
    /* Tools disagree on the case of hexadecimal digits, and of the names of cards. */
    bool ignores_case =
        is_vbios(path) ||
        (path && (path->traits & (ANY_CASE | IDENTIFIES_THE_CARD | VARIES_BY_SOURCE | NAMES_THE_IDS) ||
                  text_contains(path->text, ".pci.")));
    return fits(pattern, value, ignores_case) ||
           (path && path->traits & STARTS_WITH_DIGIT &&
            (is_of_branch(value, pattern) || !version_compare(value, pattern))) ||
           (path && path->traits & IS_DATE && text_starts(value, pattern));
}

/* "a, b" may be one value or two. Only a list of processors has values that are parts of others. */
static bool is_listed(const char *list, const struct query_path *path, const char *value)
{
    if (!strchr(list, ',') || text_contains(path->text, GPU(pci.local_cpus)))
        return false;
    char *copy = copy_text(list);
    bool is_found = false;
    for (char *rest = copy, *part; !is_found && (part = strsep(&rest, ","));)
        is_found = is_named(text_trim(part), path, value);
    free(copy);
    return is_found;
}

static bool is_among(const struct names *patterns, bool takes_commas, const struct query_path *path,
                     const char *value)
{
    for (size_t i = 0; value && i < patterns->count; i++)
        if (is_named(patterns->items[i], path, value) ||
            (takes_commas && path && is_listed(patterns->items[i], path, value)))
            return true;
    return false;
}

/* A bound is as exact as it was written: 570.124.06 is neither above nor below 570. */
static int compare_with_bound(const struct query_path *path, const char *value, const char *bound)
{
    bool is_within =
        path && ((path->traits & (IS_VERSION | STARTS_WITH_DIGIT) && is_of_branch(value, bound)) ||
                 (path->traits & IS_DATE && text_starts(value, bound)));
    return is_within ? 0 : value_compare(path, value, bound);
}

bool value_test_holds(const struct value_test *test, const struct query_path *path, const char *value)
{
    return (!test->allowed.count || is_among(&test->allowed, test->allows_by_commas, path, value)) &&
           !is_among(&test->refused, true, path, value) &&
           (!test->least ||
            (value && compare_with_bound(path, value, test->least) >= (int)test->least_is_excluded)) &&
           (!test->most ||
            (value && -compare_with_bound(path, value, test->most) >= (int)test->most_is_excluded));
}

bool value_test_has_room(const struct value_test *test, const struct query_path *path)
{
    return !test->least || !test->most || compare_with_bound(path, test->least, test->most) <= 0;
}

static void add_names(struct buffer *out, size_t start, const char *before, const struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        buffer_format(out, "%s%s%s",
                      i                     ? ""
                      : out->length > start ? " and "
                                            : "",
                      i ? " or " : before, *names->items[i] ? names->items[i] : "\"\"");
}

void value_test_describe(const struct value_test *test, struct buffer *out)
{
    size_t start = out->length;
    add_names(out, start, "", &test->allowed);
    add_names(out, start, "at least ", &(struct names){(char **)&test->least, test->least != NULL});
    add_names(out, start, "at most ", &(struct names){(char **)&test->most, test->most != NULL});
    add_names(out, start, "not ", &test->refused);
}

bool value_test_is_empty(const struct value_test *test)
{
    return !test->allowed.count && !test->refused.count && !test->least && !test->most;
}

void value_test_free(struct value_test *test)
{
    names_free(&test->allowed);
    names_free(&test->refused);
    free(test->least);
    free(test->most);
}
