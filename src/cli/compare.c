/* gpuinv compare: the attributes in which GPUs differ. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/output.h"
#include "document/catalog.h"
#include "render/columns.h"

#include <stdlib.h>
#include <unistd.h>

struct comparison_keys {
    char devices, attributes;
    char file, node_id, gpu_id, model; /* of a device */
    char source, name, values;         /* of an attribute */
};
#define COMPARISON(path) KEY_PATH(comparison_keys, path)

struct side {
    cJSON *document;
    const cJSON *gpu;
};

/* An address has colons too, so the file is the shortest start that exists. Without one, this node is
 * collected once. */
static bool open_side(const struct options *options, const char *operand, cJSON **own, struct side *side,
                      cJSON *devices)
{
    char *file = NULL;
    const char *name = operand;
    for (const char *colon = operand; !file && (colon = strchr(colon, ':')); colon++) {
        file = format_text("%.*s", (int)(colon - operand), operand);
        name = colon + 1;
        if (access(file, F_OK) != 0) {
            free(file);
            file = NULL;
            name = operand;
        }
    }
    if (!file && !*own)
        *own = document_obtain(options, EVERY_SOURCE);
    side->document = file ? document_load(file, READ_WHOLE) : json_copy(*own);
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(side->document, DOCUMENT(gpus)))
        side->gpu = !side->gpu && document_device_is_named(side->document, gpu, name) ? gpu : side->gpu;
    if (side->document && !side->gpu)
        diagnose("'%s' names no GPU; write FILE:DEVICE, with a file that exists and a GPU's index, address, "
                 "UUID or serial",
                 operand);
    else if (side->document && document_is_brief(side->document))
        diagnose("%s is brief, so its raw attributes cannot be compared", file ? file : "the document");
    cJSON *device = json_add_object(devices);
    json_set(device, COMPARISON(file), json_take_string(file));
    json_set(device, COMPARISON(node_id), json_copy(json_get(side->document, DOCUMENT(host.id))));
    json_set(device, COMPARISON(gpu_id), json_copy(json_get(side->gpu, GPU(id))));
    json_set(device, COMPARISON(model), json_copy(json_get(side->gpu, GPU(model))));
    return side->gpu;
}

/* Takes the values, in which null is one that a device lacks. */
static void add_attribute(cJSON *list, const char *source, const char *name, cJSON *values, bool wants_all)
{
    bool is_known = false;
    bool differs = false;
    for (const cJSON *value = values->child; value; value = value->next) {
        is_known |= !cJSON_IsNull(value);
        differs |= !json_equal(value, values->child);
    }
    /* Two lists of one source may give the same. */
    bool is_repeated = false;
    for (const cJSON *other = list->child; other; other = other->next)
        is_repeated |= text_equal(json_text(other, COMPARISON(name)), name) &&
                       text_equal(json_text(other, COMPARISON(source)), source) &&
                       json_equal(json_get(other, COMPARISON(values)), values);
    if (!is_known || is_repeated || !(differs || wants_all)) {
        cJSON_Delete(values);
        return;
    }
    cJSON *attribute = json_add_object(list);
    json_set(attribute, COMPARISON(source), json_string(source));
    json_set(attribute, COMPARISON(name), json_string(name));
    json_set(attribute, COMPARISON(values), values);
}

static void add_value(cJSON *values, const cJSON *value)
{
    json_append(values, value ? json_copy(value) : cJSON_CreateNull());
}

static void compare(const struct side *sides, size_t count, bool wants_all, cJSON *list)
{
    for (const struct key_path *key = keys_of(OF_GPU); key->path; key++) {
        if (key->is_volatile && !wants_all)
            continue;
        cJSON *values = cJSON_CreateArray();
        for (size_t i = 0; i < count; i++)
            add_value(values, json_get(sides[i].gpu, key->path));
        add_attribute(list, DOCUMENT(gpus), key->path, values, wants_all);
    }
    for (size_t i = 0; i < count; i++)
        if (document_is_brief(sides[i].document))
            return;
    struct catalog catalog = catalog_list();
    for (const struct catalog_entry *entry = catalog.entries; entry < catalog.entries + catalog.count;
         entry++) {
        if (!entry->of_device || (entry->field->is_volatile && !wants_all))
            continue;
        cJSON *values = cJSON_CreateArray();
        for (size_t i = 0; i < count; i++)
            add_value(values, entry_read(entry, sides[i].document, json_text(sides[i].gpu, GPU(id))));
        add_attribute(list, entry->source->name, entry->field->key, values, wants_all);
    }
    free(catalog.entries);
}

/* Of a list of names, those that not all devices have. A list of objects shows its length. */
static char *show_own(const cJSON *value, const cJSON *values)
{
    if (cJSON_IsNull(value) || !cJSON_IsArray(value))
        return cJSON_IsNull(value) ? NULL : show_value(value);
    if (cJSON_IsObject(value->child))
        return format_text("%d entries", cJSON_GetArraySize(value));
    cJSON *own = cJSON_CreateArray();
    for (const cJSON *item = value->child; item; item = item->next) {
        bool is_common = cJSON_IsString(item) && values->child->next;
        for (const cJSON *other = values->child; other && is_common; other = other->next) {
            const cJSON *theirs = other->child;
            while (theirs && !json_equal(theirs, item))
                theirs = theirs->next;
            is_common = theirs;
        }
        json_append(own, is_common ? NULL : json_copy(item));
    }
    int common = cJSON_GetArraySize(value) - cJSON_GetArraySize(own);
    char *shown = own->child ? show_value(own) : copy_text("");
    char *text =
        common ? format_text("%s%s%d in common", shown, *shown ? " and " : "", common) : copy_text(shown);
    free(shown);
    cJSON_Delete(own);
    return text;
}

static void print_comparison(const cJSON *result, struct buffer *out)
{
    const cJSON *devices = json_get(result, COMPARISON(devices));
    struct columns columns = {.width = 2 + (size_t)cJSON_GetArraySize(devices)};
    columns_add_heading(&columns, "SOURCE ATTRIBUTE");
    const cJSON *item;
    cJSON_ArrayForEach (item, devices)
        columns_take(&columns,
                     format_text("%s:%s",
                                 json_text(item, json_get(item, COMPARISON(file)) ? COMPARISON(file)
                                                                                  : COMPARISON(node_id)),
                                 json_text(item, COMPARISON(gpu_id))));
    cJSON_ArrayForEach (item, json_get(result, COMPARISON(attributes))) {
        const cJSON *values = json_get(item, COMPARISON(values));
        columns_add(&columns, json_text(item, COMPARISON(source)));
        columns_add(&columns, json_text(item, COMPARISON(name)));
        for (const cJSON *value = values->child; value; value = value->next)
            columns_take(&columns, show_own(value, values));
    }
    columns_print(&columns, out);
}

static enum status run_compare(const struct options *options)
{
    size_t count = options->operand_count;
    struct side *sides = allocate(count, sizeof *sides);
    cJSON *own = NULL;
    cJSON *result = cJSON_CreateObject();
    cJSON *devices = cJSON_AddArrayToObject(result, COMPARISON(devices));
    bool is_open = true;
    for (size_t i = 0; i < count && is_open; i++)
        is_open = open_side(options, options->operands[i], &own, &sides[i], devices);
    if (is_open)
        compare(sides, count, options->all || count == 1,
                cJSON_AddArrayToObject(result, COMPARISON(attributes)));
    enum status status = is_open ? output_result(options, result, print_comparison) : STATUS_USAGE;
    for (size_t i = 0; i < count; i++)
        cJSON_Delete(sides[i].document);
    free(sides);
    cJSON_Delete(own);
    cJSON_Delete(result);
    return status;
}

const struct command compare_command = {.name = "compare",
                                        .operands = "[FILE:]DEVICE...",
                                        .fewest_operands = 1,
                                        .most_operands = SIZE_MAX,
                                        .groups = GROUP_FORMAT | GROUP_COLLECT | GROUP_FROM | GROUP_COMPARE,
                                        .help = "the attributes in which GPUs differ",
                                        .run = run_compare,
                                        .formats = RESULT_FORMATS,
                                        .example = "compare h100.json:0 a100.json:0"};
