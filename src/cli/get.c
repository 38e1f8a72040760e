/* gpuinv get: chosen attributes of each device. */
#include "base/nearest.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"
#include "document/catalog.h"
#include "document/evidence.h"
#include "render/columns.h"

#include <stdlib.h>
#include <string.h>

struct answer_keys {
    char results, sources;
    char source, scope, gpu_id, name, attributes; /* of each result */
};
#define ANSWER(path) KEY_PATH(answer_keys, path)

struct query {
    struct catalog wanted;
    bool *found;        /* for each of them */
    struct names paths; /* the operands that are keys of gpus[] */
    cJSON *results;
};

/* A name that is also a raw attribute means that, as it always has, unless it starts with "gpus.". */
static const char *as_gpu_path(const char *name)
{
    const char *path = text_starts(name, "gpus.") ? name + strlen("gpus.") : name;
    for (const struct key_path *key = keys_of(OF_GPU); key->path; key++)
        if (text_starts(key->path, path) && strchr(".", key->path[strlen(path)]))
            return path;
    return NULL;
}

static char *suggest(const struct catalog *catalog, const char *name)
{
    struct nearest nearest = {.wanted = name};
    for (const struct key_path *key = keys_of(OF_GPU); key->path && strchr(name, '.'); key++)
        nearest_offer(&nearest, key->path);
    return nearest.name ? format_text("; did you mean %s?", nearest.name) : catalog_suggest(catalog, name);
}

/* Keeps the entries that some operand names. False, after a diagnostic, when an operand names none. */
static bool choose(const struct options *options, struct catalog *catalog, struct names *paths)
{
    bool *is_wanted = allocate(catalog->count, sizeof *is_wanted);
    bool all_known = true;
    for (size_t i = 0; i < options->operand_count; i++) {
        bool known = false;
        for (size_t j = 0; j < catalog->count; j++)
            if (entry_is_named(&catalog->entries[j], options->operands[i]))
                known = is_wanted[j] = true;
        const char *path = known ? NULL : as_gpu_path(options->operands[i]);
        if (path)
            names_add(paths, copy_text(path));
        if (known || path)
            continue;
        char *suggestion = suggest(catalog, options->operands[i]);
        diagnose("no attribute is named '%s'%s", options->operands[i],
                 *suggestion ? suggestion : "; search with gpuinv attributes");
        free(suggestion);
        all_known = false;
    }
    size_t kept = 0;
    for (size_t j = 0; j < catalog->count; j++)
        if (is_wanted[j])
            catalog->entries[kept++] = catalog->entries[j];
    catalog->count = kept;
    free(is_wanted);
    return all_known;
}

/* holder is a device, a platform or a source: whatever has "attributes". */
static void pick(struct query *query, const struct source *source, const struct walker *walker,
                 const char *scope, const cJSON *holder)
{
    const cJSON *attributes = json_get(holder, DEVICE(attributes));
    cJSON *picked = NULL;
    for (size_t i = 0; i < query->wanted.count; i++) {
        const struct catalog_entry *entry = &query->wanted.entries[i];
        const cJSON *value = json_get(attributes, entry->field->key);
        if (entry->walker != walker || entry->of_device != text_equal(scope, "device") || !value)
            continue;
        if (!picked)
            picked = cJSON_CreateObject();
        json_set(picked, entry->field->key, json_copy(value));
        query->found[i] = true;
    }
    if (!picked)
        return;
    cJSON *result = cJSON_CreateObject();
    json_set(result, ANSWER(source), json_string(source->name));
    json_set(result, ANSWER(scope), json_string(scope));
    json_set(result, ANSWER(gpu_id), json_copy(json_get(holder, DEVICE(gpu_id))));
    const char *name_key = text_equal(scope, "device") ? walker->outline.name : walker->outline.group_name;
    json_set(result, ANSWER(name), name_key ? json_copy(json_get(attributes, name_key)) : NULL);
    json_set(result, ANSWER(attributes), picked);
    json_append(query->results, result);
}

/* Notes would only repeat what the source's first walker has said, when that works. */
static bool only_repeats(const struct query *query, const struct source *source, const struct walker *walker,
                         const cJSON *entry)
{
    bool repeats = walker->role == ROLE_NOTES && text_equal(json_text(entry, SOURCE(status)), SOURCE_OK);
    for (size_t i = 0; i < query->wanted.count && repeats; i++)
        repeats = query->wanted.entries[i].walker != walker ||
                  shape_find(source->walkers[0]->device_table, query->wanted.entries[i].field->key);
    return repeats;
}

static void pick_from(struct query *query, const struct source *source, const struct walker *walker,
                      const cJSON *entry)
{
    pick(query, source, walker, "driver", entry);
    if (!walker->list || only_repeats(query, source, walker, entry))
        return;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(entry, walker->list)) {
        pick(query, source, walker, walker->lists_groups ? "platform" : "device", item);
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(item, GROUP(devices)))
            pick(query, source, walker, "device", device);
    }
}

static enum status pick_from_gpus(const struct query *query, const cJSON *document)
{
    bool *found = allocate(query->paths.count, sizeof *found);
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, (query->paths.count ? json_get(document, DOCUMENT(gpus)) : NULL)) {
        cJSON *result = cJSON_CreateObject();
        json_set(result, ANSWER(source), json_string(DOCUMENT(gpus)));
        json_set(result, ANSWER(scope), json_string("gpu"));
        json_set(result, ANSWER(gpu_id), json_copy(json_get(gpu, GPU(id))));
        json_set(result, ANSWER(name), json_copy(json_get(gpu, GPU(model))));
        cJSON *picked = cJSON_AddObjectToObject(result, ANSWER(attributes));
        for (size_t i = 0; i < query->paths.count; i++) {
            const cJSON *value = evidence_get(document, gpu, query->paths.items[i]);
            json_set(picked, query->paths.items[i], json_copy(value));
            found[i] |= value != NULL;
        }
        if (picked->child)
            json_append(query->results, result);
        else
            cJSON_Delete(result);
    }
    enum status status = STATUS_OK;
    for (size_t i = 0; i < query->paths.count; i++) {
        if (found[i])
            continue;
        diagnose("no GPU here has '%s'", query->paths.items[i]);
        status = STATUS_NO;
    }
    free(found);
    return status;
}

static void print_results(const cJSON *answer, struct buffer *out)
{
    struct columns columns = {.width = 5};
    const cJSON *result;
    cJSON_ArrayForEach (result, json_get(answer, ANSWER(results))) {
        if (!columns.count)
            columns_add_heading(&columns, "SOURCE GPU NAME ATTRIBUTE VALUE");
        const cJSON *value;
        cJSON_ArrayForEach (value, json_get(result, ANSWER(attributes))) {
            columns_add(&columns, json_text(result, ANSWER(source)));
            columns_add(&columns, json_text(result, ANSWER(gpu_id)));
            columns_add(&columns, json_text(result, ANSWER(name)));
            columns_add(&columns, value->string);
            columns_take(&columns, show_value(value));
        }
    }
    columns_print(&columns, out);
}

static void add_source(struct query *query, const struct source *source, const cJSON *document,
                       cJSON *statuses)
{
    const cJSON *entry = document_source(document, source->name);
    if (!entry)
        return;
    for (const struct walker *const *walker = source->walkers; *walker; walker++)
        pick_from(query, source, *walker, entry);
    cJSON *status = cJSON_AddObjectToObject(statuses, source->name);
    json_set(status, SOURCE(status), json_copy(json_get(entry, SOURCE(status))));
    json_set(status, SOURCE(errors), json_copy(json_get(entry, SOURCE(errors))));
    const cJSON *error = cJSON_GetArrayItem(json_get(entry, SOURCE(errors)), 0);
    if (error && !text_equal(json_text(entry, SOURCE(status)), SOURCE_OK))
        diagnose("the %s source is incomplete: %s", source->name, json_text(error, ERROR(message)));
}

static bool tell_missing(const struct query *query, const char *name, const cJSON *document)
{
    struct buffer reasons = {0};
    bool found = false;
    for (size_t i = 0; i < query->wanted.count; i++) {
        const struct catalog_entry *entry = &query->wanted.entries[i];
        if (!entry_is_named(entry, name))
            continue;
        found |= query->found[i];
        const char *id = entry->source->name;
        const cJSON *source = document_source(document, id);
        if (!text_contains(reasons.data, id))
            buffer_format(&reasons, "%s%s: %s", reasons.length ? ", " : "", id,
                          !source ? "not known to the gpuinv that wrote this"
                          : !entry->walker->list || json_get(source, entry->walker->list)
                              ? json_text(source, SOURCE(status))
                              : "left out of a brief document");
    }
    found |= !reasons.length; /* it is a key of gpus[] */
    if (!found)
        diagnose("nothing here has '%s' (%s)", name, buffer_text(&reasons));
    buffer_free(&reasons);
    return !found;
}

static enum status answer_from(const struct options *options, struct query *query, source_set asked,
                               const cJSON *document)
{
    cJSON *answer = cJSON_CreateObject();
    query->results = cJSON_AddArrayToObject(answer, ANSWER(results));
    cJSON *statuses = cJSON_AddObjectToObject(answer, ANSWER(sources));
    for (const struct source *const *source = sources; *source; source++)
        if (asked & source_bit(*source))
            add_source(query, *source, document, statuses);
    enum status status = pick_from_gpus(query, document);
    status = status_worst(status, output_result(options, answer, print_results));
    for (size_t i = 0; i < options->operand_count; i++)
        if (tell_missing(query, options->operands[i], document))
            status = status_worst(status, STATUS_NO);
    cJSON_Delete(answer);
    return status;
}

static enum status run_get(const struct options *options)
{
    struct query query = {.wanted = catalog_list()};
    enum status status = STATUS_NO;
    if (choose(options, &query.wanted, &query.paths)) {
        source_set asked = query.paths.count ? EVERY_SOURCE : 0;
        for (size_t i = 0; i < query.wanted.count; i++)
            asked |= source_bit(query.wanted.entries[i].source);
        query.found = allocate(query.wanted.count, sizeof *query.found);
        /* A portable API's addresses can lack the domain, so only the PCI list gives the inventory's ids. */
        source_set extra = asked & sources_in_role(ROLE_PORTABLE) ? sources_in_role(ROLE_BUS) : 0;
        cJSON *document = document_obtain(options, asked | extra);
        status = document ? answer_from(options, &query, asked, document) : STATUS_USAGE;
        cJSON_Delete(document);
    }
    names_free(&query.paths);
    free(query.found);
    free(query.wanted.entries);
    return status;
}

const struct command get_command = {"get",
                                    "NAME...",
                                    1,
                                    SIZE_MAX,
                                    GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_NODE,
                                    "print these attributes, or keys of gpus[], of each device",
                                    run_get,
                                    RESULT_FORMATS,
                                    .example = "get driver.version max_threads_per_block"};
