/* Searching the attribute tables. */
#include "document/catalog.h"

#include "base/nearest.h"
#include "base/text.h"
#include "document/document.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void add_table(struct catalog *catalog, const struct source *source, const struct walker *walker,
                      const struct shape *table)
{
    for (size_t row = 0; table && row < table->row_count; row++) {
        catalog->entries = grow(catalog->entries, catalog->count, sizeof *catalog->entries);
        catalog->entries[catalog->count++] =
            (struct catalog_entry){source, walker, shape_field(table, row), table == walker->device_table};
    }
}

struct catalog catalog_list(void)
{
    struct catalog catalog = {0};
    for (const struct source *const *source = sources; *source; source++) {
        for (const struct walker *const *walker = (*source)->walkers; *walker; walker++) {
            add_table(&catalog, *source, *walker, (*walker)->group_table);
            add_table(&catalog, *source, *walker, (*walker)->device_table);
        }
    }
    return catalog;
}

/* Edits from the name to the nearest way of writing the key: whole, or without one of the prefixes. */
static size_t distance_to_key(const char *key, const char *prefixes, const char *name)
{
    size_t best = key ? nearest_distance(name, key) : SIZE_MAX;
    for (const char *prefix = prefixes; key && prefix && *prefix; prefix += strspn(prefix, " ")) {
        size_t length = strcspn(prefix, " ");
        size_t distance = strncmp(key, prefix, length) == 0 ? nearest_distance(name, key + length) : SIZE_MAX;
        best = distance < best ? distance : best;
        prefix += length;
    }
    return best;
}

static size_t distance_to(const struct catalog_entry *entry, const char *name)
{
    size_t to_key = distance_to_key(entry->field->key, entry->walker->prefixes, name);
    size_t to_alias = distance_to_key(entry->field->alias, entry->walker->prefixes, name);
    return to_key < to_alias ? to_key : to_alias;
}

bool entry_is_named(const struct catalog_entry *entry, const char *name)
{
    return distance_to(entry, name) == 0;
}

static bool key_holds(const char *key, const char *text)
{
    char *pattern = format_text("*%s*", text);
    for (char *at = pattern; (at = strpbrk(at, "- ")); at++)
        *at = '_';
    bool found = key && fnmatch(pattern, key, FNM_CASEFOLD) == 0;
    free(pattern);
    return found;
}

bool entry_mentions(const struct catalog_entry *entry, const char *text)
{
    /* The APIs' own words for the precisions. */
    static const char *const synonyms[][3] = {{"fp64", "double_fp", "width_double"},
                                              {"fp64", "double_precision", NULL},
                                              {"fp32", "single_fp", "width_float"},
                                              {"fp16", "half_fp", "width_half"}};
    for (size_t i = 0; i < COUNT(synonyms); i++)
        for (size_t j = 1; j < COUNT(synonyms[i]) && strcasecmp(text, synonyms[i][0]) == 0; j++)
            if (synonyms[i][j] && (key_holds(entry->field->key, synonyms[i][j]) ||
                                   text_equal(entry->field->key, "CL_DEVICE_EXTENSIONS")))
                return true;
    return key_holds(entry->field->key, text) || key_holds(entry->field->alias, text) ||
           strcasestr(entry->field->meaning, text);
}

char *catalog_suggest(const struct catalog *catalog, const char *name)
{
    enum {
        MOST = 5
    };
    size_t tolerance = 1 + strnlen(name, 64) / 3;
    size_t *ranks = allocate(catalog->count, sizeof *ranks);
    for (size_t i = 0; i < catalog->count; i++) {
        ranks[i] = distance_to(&catalog->entries[i], name);
        if (ranks[i] > tolerance && key_holds(catalog->entries[i].field->key, name))
            ranks[i] = tolerance;
    }
    struct buffer keys = {0};
    size_t count = 0;
    for (size_t rank = 0; rank <= tolerance; rank++) {
        for (size_t i = 0; i < catalog->count && count < MOST; i++) {
            const char *key = catalog->entries[i].field->key;
            if (ranks[i] == rank && !text_has_word(keys.data, key))
                buffer_format(&keys, count++ ? " or %s" : "%s", key);
        }
    }
    char *suggestion = count ? format_text("; did you mean %s?", keys.data) : copy_text("");
    buffer_free(&keys);
    free(ranks);
    return suggestion;
}

static const cJSON *read_in(const cJSON *list, const char *key, const char *gpu_id)
{
    const cJSON *value = NULL;
    for (const cJSON *item = list ? list->child : NULL; item && !value; item = item->next)
        value = text_equal(json_text(item, DEVICE(gpu_id)), gpu_id)
                    ? json_get(json_get(item, DEVICE(attributes)), key)
                    : read_in(json_get(item, GROUP(devices)), key, gpu_id);
    return value;
}

const cJSON *entry_read(const struct catalog_entry *entry, const cJSON *document, const char *gpu_id)
{
    return read_in(json_get(document_source(document, entry->source->name), entry->walker->list),
                   entry->field->key, gpu_id);
}
