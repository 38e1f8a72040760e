/* gpuinv attributes: find an attribute whose name one has forgotten. */
#include "cli/command.h"
#include "cli/output.h"
#include "document/catalog.h"
#include "render/columns.h"

#include <stdlib.h>

struct listing_keys {
    char attributes;
    char name, alias, source, type, native_type, unit, meaning; /* of each of them */
};
#define LISTING(path) KEY_PATH(listing_keys, path)

/* Not a member's name in C. */
#define LISTING_VOLATILE "volatile"

static cJSON *describe(const struct catalog_entry *entry)
{
    const struct field *field = entry->field;
    cJSON *attribute = cJSON_CreateObject();
    json_set(attribute, LISTING(name), json_string(field->key));
    json_set(attribute, LISTING(alias), json_string(field->alias));
    json_set(attribute, LISTING(source), json_string(entry->source->name));
    json_set(attribute, LISTING(type), json_string(shape_type_name(field->shape)));
    json_set(attribute, LISTING(native_type), json_string(field->native));
    json_set(attribute, LISTING(unit), json_string(field->unit));
    json_set(attribute, LISTING_VOLATILE, cJSON_CreateBool(field->is_volatile));
    json_set(attribute, LISTING(meaning), json_string(field->meaning));
    return attribute;
}

static void print_attributes(const cJSON *result, struct buffer *out)
{
    static const char *const keys[] = {LISTING(name), LISTING(source), LISTING(native_type), LISTING(unit),
                                       LISTING(meaning)};
    struct columns columns = {.width = COUNT(keys)};
    const cJSON *attribute;
    cJSON_ArrayForEach (attribute, json_get(result, LISTING(attributes))) {
        if (!columns.count)
            columns_add_heading(&columns, "NAME SOURCE TYPE UNIT MEANING");
        for (size_t i = 0; i < COUNT(keys); i++)
            columns_add(&columns, json_text(attribute, keys[i]));
    }
    columns_print(&columns, out);
}

static enum status run_attributes(const struct options *options)
{
    const char *pattern = options->operand_count ? options->operands[0] : "";
    struct catalog catalog = catalog_list();
    cJSON *result = cJSON_CreateObject();
    cJSON *found = cJSON_AddArrayToObject(result, LISTING(attributes));
    for (size_t i = 0; i < catalog.count; i++)
        if (entry_mentions(&catalog.entries[i], pattern))
            json_append(found, describe(&catalog.entries[i]));
    enum status status = output_result(options, result, print_attributes);
    if (!found->child) {
        char *suggestion = catalog_suggest(&catalog, pattern);
        diagnose("no attribute matches '%s'%s", pattern, suggestion);
        free(suggestion);
        status = status_worst(status, STATUS_NO);
    }
    cJSON_Delete(result);
    free(catalog.entries);
    return status;
}

const struct command attributes_command = {"attributes",
                                           "[PATTERN]",
                                           0,
                                           1,
                                           GROUP_FORMAT,
                                           "search the known attributes by name or meaning",
                                           run_attributes,
                                           RESULT_FORMATS,
                                           .example = "attributes memory"};
