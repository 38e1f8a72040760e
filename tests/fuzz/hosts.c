/* libFuzzer target: any text as a host list. Its names, folded and expanded again, must be the same names. */
#include "archive/node_list.h"
#include "base/host_list.h"

#include <stdlib.h>
#include <string.h>

/* More only takes longer. */
#define MOST_NAMES 300

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An object whose keys are the names, each its own value. */
static cJSON *make_set(const struct names *names)
{
    cJSON *set = cJSON_CreateObject();
    for (size_t i = 0; i < names->count; i++)
        json_set(set, names->items[i], cJSON_CreateString(names->items[i]));
    json_sort(set, json_compare_keys);
    return set;
}

static void fold_and_expand(const struct names *names)
{
    struct error error;
    struct names again = {0};
    cJSON *before = make_set(names);
    cJSON *omitted = cJSON_CreateArray();
    char *list = host_list_for_commands(before, omitted);
    for (const cJSON *name = omitted->child; name; name = name->next)
        cJSON_DeleteItemFromObjectCaseSensitive(before, name->valuestring);
    cJSON_Delete(omitted);
    bool is_valid = node_list_expand(list, MOST_NAMES, &again, &error);
    cJSON *after = make_set(&again);
    if (!is_valid || again.count != (size_t)cJSON_GetArraySize(before) || !json_equal(before, after))
        abort();
    cJSON_Delete(after);
    cJSON_Delete(before);
    names_free(&again);
    free(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct names names = {0};
    char *text = format_text("%.*s", (int)size, size ? (const char *)data : "");
    if (node_list_expand(text, MOST_NAMES, &names, &error))
        fold_and_expand(&names);
    names_free(&names);
    free(text);
    return 0;
}
