/* Gathering nodes, and folding their names. */
#include "report/selection.h"

#include "base/host_list.h"
#include "base/text.h"
#include "report/keys.h"

#include <stdlib.h>

static void add_place(struct selection *selection, size_t place)
{
    selection->places = grow(selection->places, selection->count, sizeof *selection->places);
    selection->places[selection->count++] = place;
}

void selection_add(struct selection *selection, const struct fleet_node *node)
{
    add_place(selection, node->place);
}

struct selection selection_of(struct group group)
{
    struct selection selection = {0};
    for (size_t i = 0; i < group.count; i++)
        selection_add(&selection, group.marks[i].node);
    return selection;
}

static int compare_with_node(const void *id, const void *node)
{
    return strverscmp(id, (*(struct fleet_node *const *)node)->id);
}

void selection_add_ids(struct selection *selection, const struct fleet *fleet, const cJSON *items)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        const char *id = json_text(item, cJSON_IsString(item) ? "" : ENTRY(node_id));
        struct fleet_node **node =
            bsearch(id, fleet->nodes, fleet->node_count, sizeof(struct fleet_node *), compare_with_node);
        while (node && node > fleet->nodes && text_equal(node[-1]->id, id))
            node--;
        for (; node && node < fleet->nodes + fleet->node_count && text_equal((*node)->id, id); node++)
            selection_add(selection, *node);
    }
}

void selection_join(struct selection *selection, const struct selection *other)
{
    for (size_t i = 0; i < other->count; i++)
        add_place(selection, other->places[i]);
    selection->absent = other->absent ? other->absent : selection->absent;
}

static int compare_places(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

cJSON *selection_end(struct selection *selection, const struct fleet *fleet)
{
    cJSON *result = cJSON_CreateObject();
    cJSON *places = cJSON_AddArrayToObject(result, PAGE(nodes));
    cJSON *names = selection->absent ? json_copy(selection->absent) : cJSON_CreateArray();
    if (selection->count)
        qsort(selection->places, selection->count, sizeof *selection->places, compare_places);
    for (size_t i = 0; i < selection->count; i++) {
        if (i && selection->places[i] == selection->places[i - 1])
            continue;
        json_append(places, json_unsigned(selection->places[i]));
        json_append(names, cJSON_CreateString(fleet->nodes[selection->places[i]]->id));
    }
    char *hosts = host_list_for_commands(names, cJSON_AddArrayToObject(result, PAGE(omitted)));
    json_set(result, PAGE(hosts), json_take_string(hosts));
    json_set(result, PAGE(count), json_signed(cJSON_GetArraySize(names)));
    cJSON_Delete(names);
    free(selection->places);
    *selection = (struct selection){0};
    return result;
}
