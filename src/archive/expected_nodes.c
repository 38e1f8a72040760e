/* Matching nodes against a list of names. */
#include "archive/expected_nodes.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct call {
    const char *name;
    _Atomic bool is_answered;
};

static int compare_calls(const void *a, const void *b)
{
    return strcasecmp(((const struct call *)a)->name, ((const struct call *)b)->name);
}

struct expected_nodes expected_nodes_start(const struct names *names)
{
    struct call *calls = allocate(names->count, sizeof *calls);
    for (size_t i = 0; i < names->count; i++)
        calls[i].name = names->items[i];
    qsort(calls, names->count, sizeof *calls, compare_calls);
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (!count || compare_calls(&calls[count - 1], &calls[i]) != 0)
            calls[count++].name = calls[i].name;
    return (struct expected_nodes){calls, count};
}

static bool answer(const struct expected_nodes *wanted, const char *name, bool without_domain)
{
    if (!name)
        return false;
    char *text = format_text("%.*s", (int)strcspn(name, without_domain ? "." : ""), name);
    struct call *call =
        bsearch(&(struct call){.name = text}, wanted->calls, wanted->count, sizeof *call, compare_calls);
    free(text);
    if (call)
        call->is_answered = true;
    return call != NULL;
}

static int compare_starts(const void *start, const void *call)
{
    return strncasecmp(start, ((const struct call *)call)->name, strlen(start));
}

/* A name without a domain must not answer for two that differ in theirs. */
static bool answer_in_any_domain(const struct expected_nodes *wanted, const char *name)
{
    if (!name)
        return false;
    char *start = format_text("%s.", name);
    struct call *call = bsearch(start, wanted->calls, wanted->count, sizeof *call, compare_starts);
    bool is_alone = call && (call == wanted->calls || compare_starts(start, call - 1) != 0) &&
                    (call + 1 == wanted->calls + wanted->count || compare_starts(start, call + 1) != 0);
    free(start);
    if (is_alone)
        call->is_answered = true;
    return is_alone;
}

bool expected_nodes_answer(const struct expected_nodes *wanted, const char *id, const char *hostname)
{
    bool has_domain = text_contains(id, ".") || text_contains(hostname, ".");
    return answer(wanted, id, false) || answer(wanted, hostname, false) || answer(wanted, id, true) ||
           answer(wanted, hostname, true) ||
           (!has_domain && (answer_in_any_domain(wanted, id) || answer_in_any_domain(wanted, hostname)));
}

static int compare_names(const cJSON *a, const cJSON *b)
{
    return strverscmp(a->valuestring, b->valuestring);
}

cJSON *expected_nodes_end(struct expected_nodes *wanted)
{
    cJSON *missing = cJSON_CreateArray();
    for (const struct call *call = wanted->calls; call < wanted->calls + wanted->count; call++)
        json_append(missing, call->is_answered ? NULL : json_string(call->name));
    json_sort(missing, compare_names);
    free(wanted->calls);
    return missing;
}
