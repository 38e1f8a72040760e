/* Counting values, and leaving out those that look like a fault. */
#include "baseline/draft/vote.h"

#include "base/majority.h"
#include "base/text.h"
#include "base/version_order.h"

#include <stdlib.h>

static int compare_members(const cJSON *a, const cJSON *b)
{
    return version_compare(a->string, b->string);
}

static uint64_t gibibytes_in(uint64_t bytes)
{
    return bytes >> 30;
}

/* Like servers differ a little in what their kernel keeps, so the median stands for them. */
uint64_t vote_least_size(const cJSON *spread)
{
    enum {
        ROOM_PERCENT = 2
    };
    uint64_t total = 0;
    for (const cJSON *value = spread->child; value; value = value->next)
        total += json_count(value, "");
    const cJSON *median = spread->child;
    for (uint64_t below = 0; median && 2 * (below += json_count(median, "")) <= total;)
        median = median->next;
    return median ? gibibytes_in(strtoull(median->string, NULL, 10) / 100 * (100 - ROOM_PERCENT)) : 0;
}

/* Faults only take away, so a count gives way to a higher one that is as common. Any other value gives way
 * only as an outlier does. So does a count of none, which is as likely a server that was built otherwise. */
static bool is_outvoted(const cJSON *spread, const cJSON *value, size_t voter_count, enum pin_form form)
{
    bool is_count = form == PIN_NUMBER || form == PIN_ACTIVE_COUNT;
    uint64_t needed = json_count(value, "") * (is_count && !text_equal(value->string, "0") ? 1 : ODDS);
    /* A node with unlike GPUs has several values, and does not vote against its own. */
    if (voter_count - json_count(value, "") < needed)
        return false;
    for (const cJSON *other = form == PIN_VALUE ? spread->child : value->next; other; other = other->next)
        if (json_count(other, "") >= needed)
            return true;
    return false;
}

static void allow_values(const struct vote *vote, size_t voter_count, enum pin_form form)
{
    uint64_t least = form == PIN_ROUGH_MINIMUM ? vote_least_size(vote->spread) : 0;
    for (const cJSON *value = vote->spread->child; value; value = value->next)
        if (form == PIN_ROUGH_MINIMUM ? gibibytes_in(strtoull(value->string, NULL, 10)) >= least
                                      : !is_outvoted(vote->spread, value, voter_count, form))
            cJSON_AddItemToObject(vote->allowed, value->string, json_copy(value));
}

struct vote vote_hold(struct node_kind kind, cJSON *const *sets, enum pin_form form)
{
    struct vote vote = {cJSON_CreateObject(), cJSON_CreateObject()};
    const cJSON *member;
    size_t voter_count = 0;
    for (size_t i = 0; i < kind.count; i++) {
        voter_count += sets[i] && sets[i]->child;
        cJSON_ArrayForEach (member, sets[i])
            draft_count(vote.spread, member->string);
    }
    json_sort(vote.spread, compare_members);
    allow_values(&vote, voter_count, form);
    for (size_t i = 0; i < kind.count; i++)
        cJSON_ArrayForEach (member, sets[i])
            kind.nodes[i]->is_outvoted |= !cJSON_GetObjectItemCaseSensitive(vote.allowed, member->string);
    return vote;
}

void vote_free(struct vote *vote)
{
    cJSON_Delete(vote->spread);
    cJSON_Delete(vote->allowed);
}
