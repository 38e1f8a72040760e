/* What the views of all sources share. */
#include "inventory/view.h"

#include "base/text.h"

#include <inttypes.h>

void view_map(struct view *view, const cJSON *attributes, const struct mapping *mappings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const cJSON *value = json_get(attributes, mappings[i].attribute);
        const char *text = json_text(value, "");
        if (text && (!*text || (mappings[i].may_be_filler && text_is_placeholder(text))))
            continue;
        json_set_path(view->facts, mappings[i].fact, json_copy(value));
    }
}

const cJSON *view_group(const struct view *view)
{
    return view->record->group < view->answer->group_count
               ? view->answer->groups[view->record->group].attributes
               : NULL;
}

void view_add_address(struct view *view, struct address address)
{
    if (address_compare(address, (struct address){0}) != 0)
        view->addresses[view->address_count++] = address;
}

void view_parse_address(struct view *view, const char *text)
{
    struct address address;
    if (address_parse(text, &address))
        view_add_address(view, address);
}

void view_set_capability(struct view *view, uint64_t major, uint64_t minor)
{
    static const struct {
        uint64_t first; /* 75 for 7.5 */
        const char *name;
    } architectures[] = {
        {130, NULL},     {100, "Blackwell"}, {90, "Hopper"}, {89, "Ada Lovelace"},
        {80, "Ampere"},  {75, "Turing"},     {70, "Volta"},  {60, "Pascal"},
        {50, "Maxwell"}, {30, "Kepler"},     {20, "Fermi"},  {0, NULL},
    };
    if (!major)
        return;
    json_set(view->facts, "compute_capability",
             json_take_string(format_text("%" PRIu64 ".%" PRIu64, major, minor)));
    size_t i = 0;
    while (major * 10 + minor < architectures[i].first)
        i++;
    json_set(view->facts, "architecture", json_string(architectures[i].name));
}

cJSON *view_add_entry(struct view *view, const char *list, const char *kind)
{
    if (!json_get(view->facts, list))
        json_set(view->facts, list, cJSON_CreateArray());
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, "kind", json_string(kind));
    json_append(json_get(view->facts, list), entry);
    return entry;
}
