/* Grouping by sorting. */
#include "fleet/tally.h"
#include "base/version_order.h"

#include <stdlib.h>
#include <string.h>

void tally_add(struct tally *tally, struct mark mark)
{
    mark.position = tally->count;
    tally->marks = grow(tally->marks, tally->count, sizeof *tally->marks);
    tally->marks[tally->count++] = mark;
}

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left;
    const struct mark *b = right;
    for (size_t i = 0; i < TALLY_KEYS; i++)
        if (a->keys[i] != b->keys[i])
            return !a->keys[i] ? 1 : !b->keys[i] ? -1 : version_compare_any(a->keys[i], b->keys[i]);
    return a->position < b->position ? -1 : 1;
}

struct group tally_sort(struct tally *tally)
{
    /* In most fleets, most tallies are in order already. */
    for (size_t i = 1; !tally->is_sorted && i < tally->count; i++)
        if (compare_marks(&tally->marks[i - 1], &tally->marks[i]) > 0)
            qsort(tally->marks, tally->count, sizeof *tally->marks, compare_marks);
    tally->is_sorted = true;
    /* Loops add the count to the pointer, which C does not allow of NULL. */
    static const struct mark none;
    return (struct group){tally->marks ? tally->marks : &none, tally->count};
}

bool group_next(struct group whole, size_t key_count, struct group *part)
{
    size_t start = part->marks ? (size_t)(part->marks - whole.marks) + part->count : 0;
    if (start >= whole.count)
        return false;
    *part = (struct group){whole.marks + start, 1};
    while (start + part->count < whole.count &&
           memcmp(part->marks->keys, part->marks[part->count].keys, key_count * sizeof(char *)) == 0)
        part->count++;
    return true;
}

size_t group_node_count(struct group group)
{
    size_t count = 0;
    for (size_t i = 0; i < group.count; i++)
        count += !i || group.marks[i].node != group.marks[i - 1].node;
    return count;
}

cJSON *group_node_ids(struct group group)
{
    cJSON *ids = cJSON_CreateArray();
    for (size_t i = 0; i < group.count; i++)
        if (!i || group.marks[i].node != group.marks[i - 1].node)
            json_append(ids, cJSON_CreateStringReference(group.marks[i].node->id));
    return ids;
}

struct group group_commonest(struct group peers)
{
    struct group best = {0};
    size_t best_count = 0;
    for (struct group alike = {0}; group_next(peers, TALLY_KEYS, &alike);) {
        if (alike.marks->keys[2] && group_node_count(alike) > best_count) {
            best = alike;
            best_count = group_node_count(alike);
        }
    }
    return best;
}
