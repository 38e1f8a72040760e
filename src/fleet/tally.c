/* Grouping by sorting. */
#include "fleet/tally.h"
#include "base/version_order.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

void tally_add(struct tally *tally, struct mark mark)
{
    mark.position = tally->count;
    tally->marks = grow(tally->marks, tally->count, sizeof *tally->marks);
    tally->marks[tally->count++] = mark;
}

/* The marks that have the same keys. A fleet has few kinds of them, so only these need sorting. */
struct bin {
    const char *keys[TALLY_KEYS];
    size_t count;
    size_t next; /* the place of its next mark in the sorted order */
};

static int compare_pointers(const void *a, const void *b)
{
    return memcmp(((const struct bin *)a)->keys, ((const struct bin *)b)->keys,
                  sizeof((const struct bin *)a)->keys);
}

static int compare_bins(const void *left, const void *right)
{
    const struct bin *a = *(struct bin *const *)left;
    const struct bin *b = *(struct bin *const *)right;
    for (size_t i = 0; i < TALLY_KEYS; i++)
        if (a->keys[i] != b->keys[i])
            return !a->keys[i] ? 1 : !b->keys[i] ? -1 : version_compare_any(a->keys[i], b->keys[i]);
    return 0;
}

struct bins {
    void *index;
    struct bin **items;
    size_t count;
};

static struct bin *find_bin(struct bins *bins, const struct mark *mark)
{
    struct bin wanted = {0};
    memcpy(wanted.keys, mark->keys, sizeof wanted.keys);
    struct bin **place = tsearch(&wanted, &bins->index, compare_pointers);
    if (!place)
        memory_exhausted();
    if (*place == &wanted) {
        *place = allocate(1, sizeof wanted);
        **place = wanted;
        bins->items = grow(bins->items, bins->count, sizeof(struct bin *));
        bins->items[bins->count++] = *place;
    }
    return *place;
}

static void sort_marks(struct tally *tally)
{
    struct bins bins = {0};
    struct bin **bin_of = allocate(tally->count, sizeof(struct bin *));
    for (size_t i = 0; i < tally->count; i++) {
        bool is_as_before =
            i && memcmp(tally->marks[i].keys, tally->marks[i - 1].keys, sizeof tally->marks->keys) == 0;
        bin_of[i] = is_as_before ? bin_of[i - 1] : find_bin(&bins, &tally->marks[i]);
        bin_of[i]->count++;
    }
    if (bins.count > 1) {
        qsort(bins.items, bins.count, sizeof(struct bin *), compare_bins);
        for (size_t i = 1; i < bins.count; i++)
            bins.items[i]->next = bins.items[i - 1]->next + bins.items[i - 1]->count;
        struct mark *sorted = reallocate(NULL, tally->count, sizeof *sorted);
        for (size_t i = 0; i < tally->count; i++)
            sorted[bin_of[i]->next++] = tally->marks[i];
        free(tally->marks);
        tally->marks = sorted;
    }
    tdestroy(bins.index, free);
    free(bins.items);
    free(bin_of);
}

struct group tally_sort(struct tally *tally)
{
    if (!tally->is_sorted)
        sort_marks(tally);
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
