/* Every attribute that gpuinv knows, for finding one by name. */
#ifndef GPUINV_DOCUMENT_CATALOG_H
#define GPUINV_DOCUMENT_CATALOG_H

#include "base/json/json.h"
#include "probe/source.h"

struct catalog_entry {
    const struct source *source;
    const struct walker *walker;
    const struct field *field;
    bool of_device; /* or else of a driver or platform */
};

struct catalog {
    struct catalog_entry *entries; /* by source, then in the table's order; free() it */
    size_t count;
};

struct catalog catalog_list(void);
/* Whether the name is its key or alias: in any letter case, with or without the API's prefix. */
bool entry_is_named(const struct catalog_entry *entry, const char *name);
/* Whether its key, alias or meaning holds the text, or its key matches it as a shell pattern. */
bool entry_mentions(const struct catalog_entry *entry, const char *text);
/* "; did you mean ...?" with the nearest keys, or "" when none is near. The caller frees it. */
char *catalog_suggest(const struct catalog *catalog, const char *name);
/* Its value in a document, for the first of the source's devices that belongs to this GPU; or NULL. */
const cJSON *entry_read(const struct catalog_entry *entry, const cJSON *document, const char *gpu_id);

#endif
