/* Matching nodes against a list of names. */
#include "fleet/roll_call.h"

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

struct roll_call roll_call_start(const struct names *names)
{
    struct call *calls = allocate(names->count, sizeof *calls);
    for (size_t i = 0; i < names->count; i++)
        calls[i].name = names->items[i];
    qsort(calls, names->count, sizeof *calls, compare_calls);
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (!count || compare_calls(&calls[count - 1], &calls[i]) != 0)
            calls[count++].name = calls[i].name;
    return (struct roll_call){calls, count};
}

static bool answer(const struct roll_call *roll_call, const char *name, bool without_domain)
{
    if (!name)
        return false;
    char *text = format_text("%.*s", (int)strcspn(name, without_domain ? "." : ""), name);
    struct call *call = bsearch(&(struct call){.name = text}, roll_call->calls, roll_call->count,
                                sizeof *call, compare_calls);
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
static bool answer_in_any_domain(const struct roll_call *roll_call, const char *name)
{
    if (!name)
        return false;
    char *start = format_text("%s.", name);
    struct call *call = bsearch(start, roll_call->calls, roll_call->count, sizeof *call, compare_starts);
    bool is_alone = call && (call == roll_call->calls || compare_starts(start, call - 1) != 0) &&
                    (call + 1 == roll_call->calls + roll_call->count || compare_starts(start, call + 1) != 0);
    free(start);
    if (is_alone)
        call->is_answered = true;
    return is_alone;
}

bool roll_call_answer(const struct roll_call *roll_call, const char *id, const char *hostname)
{
    bool has_domain = text_contains(id, ".") || text_contains(hostname, ".");
    return answer(roll_call, id, false) || answer(roll_call, hostname, false) ||
           answer(roll_call, id, true) || answer(roll_call, hostname, true) ||
           (!has_domain &&
            (answer_in_any_domain(roll_call, id) || answer_in_any_domain(roll_call, hostname)));
}

static int compare_names(const cJSON *a, const cJSON *b)
{
    return strverscmp(a->valuestring, b->valuestring);
}

cJSON *roll_call_end(struct roll_call *roll_call)
{
    cJSON *missing = cJSON_CreateArray();
    for (const struct call *call = roll_call->calls; call < roll_call->calls + roll_call->count; call++)
        json_append(missing, call->is_answered ? NULL : json_string(call->name));
    json_sort(missing, compare_names);
    free(roll_call->calls);
    return missing;
}
