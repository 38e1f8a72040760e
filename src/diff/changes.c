/* What all kinds of change have in common. */
#include "diff/changes.h"
#include <stdlib.h>

cJSON *change_add(cJSON *changes, const char *kind)
{
    cJSON *change = json_add_object(changes);
    json_set(change, CHANGE(kind), json_string(kind));
    json_set(change, CHANGE(gpu_ids), cJSON_CreateArray());
    return change;
}

cJSON *change_add_for(cJSON *changes, const struct device_kind *kind, const char *what)
{
    char *name = format_text("%s_%s", kind->prefix, what);
    cJSON *change = change_add(changes, name);
    free(name);
    return change;
}

void change_add_device(cJSON *change, const struct device_kind *kind, const char *id)
{
    const char *key = kind == &device_kinds[NICS] ? CHANGE(nic_ids) : CHANGE(gpu_ids);
    if (!json_get(change, key))
        json_set(change, key, cJSON_CreateArray());
    json_append(json_get(change, key), id ? cJSON_CreateString(id) : NULL);
}

cJSON *change_ids(const cJSON *change)
{
    return json_get(change, json_get(change, CHANGE(nic_ids)) ? CHANGE(nic_ids) : CHANGE(gpu_ids));
}
