/* What every user of tsearch would repeat. */
#include "base/set.h"

#include "base/memory.h"

#include <string.h>

void *set_add(void **set, const void *item, set_order *compare)
{
    void *place = tsearch(item, set, compare);
    if (!place)
        memory_exhausted();
    return place;
}

static void keep_item(void *item)
{
    (void)item;
}

void set_forget(void *set)
{
    tdestroy(set, keep_item);
}

int set_compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}
