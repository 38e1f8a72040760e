/* Reading the keys that have the trait IDENTIFIES_THE_CARD. */
#include "document/identity.h"

#include "base/text.h"

#include <strings.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_EACH_KEY(key) for (const struct key_path *key = keys_identifying(); key->path; key++)

static enum identity compare_at(const cJSON *a, const cJSON *b, const char *path)
{
    const char *left = json_text(a, path);
    const char *right = left ? json_text(b, path) : NULL;
    return !right ? IDENTITY_UNSURE : strcasecmp(left, right) == 0 ? IDENTITY_SAME : IDENTITY_OTHER;
}

bool identity_is_certain(const cJSON *a, const cJSON *b)
{
    FOR_EACH_KEY (key)
        if (key->key->traits & IS_UNIQUE && compare_at(a, b, key->path) == IDENTITY_SAME)
            return true;
    return false;
}

enum identity identity_compare(const cJSON *a, const cJSON *b)
{
    if (identity_is_certain(a, b))
        return IDENTITY_SAME;
    enum identity result = compare_at(a, b, GPU(pci.vendor_id)) == IDENTITY_OTHER ||
                                   compare_at(a, b, GPU(pci.device_id)) == IDENTITY_OTHER
                               ? IDENTITY_OTHER
                               : IDENTITY_UNSURE;
    FOR_EACH_KEY (key) {
        enum identity own = compare_at(a, b, key->path);
        result = own > result ? own : result;
    }
    return result;
}

static const char *first_value(const cJSON *device, unsigned uniqueness)
{
    FOR_EACH_KEY (key)
        if ((key->key->traits & IS_UNIQUE) == uniqueness && json_text(device, key->path))
            return json_text(device, key->path);
    return NULL;
}

const char *identity_uuid(const cJSON *device)
{
    return first_value(device, IS_UNIQUE);
}

const char *identity_serial(const cJSON *device)
{
    return first_value(device, 0);
}

void identity_fill(cJSON *object, const cJSON *device)
{
    FOR_EACH_KEY (key)
        if (!json_get(object, key->path))
            json_set(object, key->path, json_copy(json_get(device, key->path)));
}

bool identity_mentions(const cJSON *device, const char *text)
{
    FOR_EACH_KEY (key)
        if (json_text(device, key->path) && strcasestr(json_text(device, key->path), text))
            return true;
    if (json_get(device, GPU(last_known)) && identity_mentions(json_get(device, GPU(last_known)), text))
        return true;
    const cJSON *partition;
    cJSON_ArrayForEach (partition, json_get(device, GPU(partitions)))
        if (identity_mentions(partition, text))
            return true;
    return false;
}

bool identity_is_named(const cJSON *device, const char *text)
{
    FOR_EACH_KEY (key) {
        const char *name = json_text(device, key->path);
        if (name && (strcasecmp(name, text) == 0 ||
                     (text_starts(name, "GPU-") && strcasecmp(name + strlen("GPU-"), text) == 0)))
            return true;
    }
    return json_get(device, GPU(last_known)) && identity_is_named(json_get(device, GPU(last_known)), text);
}
