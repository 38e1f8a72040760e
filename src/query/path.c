/* Checking a path against the document's shape, and following it through a document. */
#include "query/path.h"

#include "base/text.h"
#include "checks/check.h"
#include "document/evidence.h"
#include "document/verdict.h"
#include "probe/answer.h"

#include <stdlib.h>
#include <string.h>

#define ATTRIBUTES "attributes."

static const struct shape *item_of(const struct shape *shape)
{
    while (shape->kind == SHAPE_ARRAY)
        shape = shape->item;
    return shape;
}

const struct shape *query_path_item(const struct query_path *path)
{
    return item_of(path->shape);
}

struct suggestion {
    const char *wanted;
    char *path;
    size_t distance;
};

/* A path is near also when only its start was left out, as in "ecc" or "driver.version". */
static void search(const struct shape *shape, const char *parent, struct suggestion *best)
{
    shape = item_of(shape);
    for (size_t row = 0; shape->kind == SHAPE_OBJECT && row < shape->row_count && best->distance; row++) {
        char *path = format_text("%s%s%s", parent, *parent ? "." : "", shape_field(shape, row)->key);
        size_t penalty =
            text_starts(path, DOCUMENT(sources)) && !text_starts(best->wanted, DOCUMENT(sources)) ? 2 : 0;
        for (const char *tail = path; *tail; tail += strcspn(tail, "."), tail += *tail == '.') {
            size_t distance = 2 * text_distance(tail, best->wanted) + (tail != path) + penalty;
            if (distance >= best->distance)
                continue;
            free(best->path);
            best->path = copy_text(path);
            best->distance = distance;
        }
        search(shape_field(shape, row)->shape, path, best);
        free(path);
    }
}

static bool refuse(const struct query_path *start, const char *text, struct error *error)
{
    struct suggestion best = {text, NULL, SIZE_MAX};
    search(start ? start->shape : document_shape(), "", &best);
    fail(error, "%s%s no path '%.200s'", start ? start->text : "the document has", start ? " have" : "",
         text);
    if (best.path)
        fail(error, "%s; the nearest is %s", error->message, best.path);
    free(best.path);
    return false;
}

static void add_key(struct query_path *path, char *key)
{
    path->keys = grow(path->keys, path->key_count, sizeof *path->keys);
    path->keys[path->key_count++] = key;
    char *text = format_text("%s%s%s", path->text, *path->text ? "." : "", key);
    free(path->text);
    path->text = text;
}

static void note_field(struct query_path *path, const struct shape *object, const struct field *field)
{
    path->field = field;
    path->shape = field->shape;
    /* The rows of sources and of their errors are no rows of keys.def. */
    if (object->row_size != sizeof(struct key) || text_starts(path->text, DOCUMENT(sources)) ||
        path->attributes.count)
        return;
    const struct key *key = (const struct key *)field;
    path->since = key->since > path->since ? key->since : path->since;
    path->traits = key->traits;
    path->words = key->words;
}

/* Returns the field of the first, whose type the others must share. */
static const struct field *find_attributes(struct query_path *path, const char *name, struct error *error)
{
    struct catalog all = catalog_list();
    struct catalog_entry *kept = allocate(all.count, sizeof *kept);
    size_t count = 0;
    for (const struct catalog_entry *entry = all.entries; entry < all.entries + all.count; entry++)
        if (entry->of_device && entry->walker->role != ROLE_NO_GPUS && entry_is_named(entry, name) &&
            (!count || entry->field->shape->kind == kept->field->shape->kind))
            kept[count++] = *entry;
    path->attributes = (struct catalog){kept, count};
    if (!count) {
        char *suggestion = catalog_suggest(&all, name);
        fail(error, "no attribute of a GPU is named '%.200s'%s", name,
             *suggestion ? suggestion : "; search with gpuinv attributes");
        free(suggestion);
    }
    free(all.entries);
    return count ? kept->field : NULL;
}

bool query_path_read(struct query_path *path, const struct query_path *start, const char *text,
                     struct error *error)
{
    *path = (struct query_path){.text = copy_text(start ? start->text : ""),
                                .shape = start ? query_path_item(start) : document_shape(),
                                .since = start ? start->since : 0};
    for (const char *at = text; *at;) {
        const struct shape *parent = query_path_item(path);
        path->has_list |= path->shape->kind == SHAPE_ARRAY;
        /* The name of a label may hold dots. */
        size_t length = parent->kind == SHAPE_MAP ? strlen(at) : strcspn(at, ".[");
        bool is_attribute = parent == &gpu_shape && text_starts(at, ATTRIBUTES);
        length = is_attribute ? strlen(ATTRIBUTES) + strcspn(at + strlen(ATTRIBUTES), ".[") : length;
        char *key = format_text("%.*s", (int)length, at);
        const struct field *field = is_attribute ? find_attributes(path, key + strlen(ATTRIBUTES), error)
                                    : parent->kind == SHAPE_OBJECT ? shape_find(parent, key)
                                                                   : NULL;
        add_key(path, key);
        if (is_attribute && !field)
            return false;
        at += length + (text_starts(at + length, "[]") ? strlen("[]") : 0);
        if ((!field && parent->kind != SHAPE_MAP) || (*at && (*at++ != '.' || !*at)))
            return refuse(start, text, error);
        if (field) {
            note_field(path, parent, field);
        } else {
            path->field = NULL;
            path->shape = parent->item;
        }
    }
    return *text || start || fail(error, "the path is empty");
}

void query_path_free(struct query_path *path)
{
    for (size_t i = 0; i < path->key_count; i++)
        free(path->keys[i]);
    free(path->keys);
    free(path->text);
    free(path->attributes.entries);
}

bool query_path_is_raw(const struct query_path *path)
{
    bool is_raw = path->attributes.count;
    for (size_t i = 0; i < path->key_count && text_starts(path->text, DOCUMENT(sources)); i++)
        is_raw |= document_is_raw_list(path->keys[i]);
    return is_raw;
}

bool query_path_is_of_raw_device(const struct query_path *path)
{
    const struct source *source =
        query_path_is_raw(path) && !path->attributes.count ? source_find(path->keys[1]) : NULL;
    return source && source_role(source) != ROLE_NO_GPUS;
}

static const cJSON *find_attribute(const struct query_path *path, const struct found *found)
{
    const cJSON *value = NULL;
    for (size_t i = 0; i < path->attributes.count && !value; i++)
        value = entry_read(&path->attributes.entries[i], found->document, json_text(found->gpu, GPU(id)));
    return value;
}

struct found query_step(const struct query_path *path, size_t depth, struct found found)
{
    const char *key = path->keys[depth];
    found.value = found.value != found.gpu       ? cJSON_GetObjectItemCaseSensitive(found.value, key)
                  : text_starts(key, ATTRIBUTES) ? find_attribute(path, &found)
                                                 : evidence_get(found.document, found.gpu, key);
    return found;
}

/* False for an item that is passed over. */
static bool enter_item(struct found *found, const cJSON *list, const cJSON *item)
{
    found->value = item;
    if (text_equal(list->string, DOCUMENT(gpus))) {
        found->gpu = item;
        return document_counts_gpu(list, item);
    }
    if (text_equal(list->string, DOCUMENT(nics))) {
        bool is_other = found->nic && found->nic != item;
        found->nic = item;
        return !is_other;
    }
    if (!json_get(item, DEVICE(attributes)) || json_get(item, GROUP(devices)))
        return true;
    const cJSON *owner = document_find_device(found->document, json_text(item, DEVICE(gpu_id)));
    bool is_other = found->is_narrowed && owner != found->gpu;
    found->gpu = owner;
    return !is_other;
}

static void descend(const struct query_path *path, size_t depth, struct found found, query_visitor *visit,
                    void *context)
{
    if (!found.value || depth == path->key_count) {
        visit(&found, context);
    } else if (cJSON_IsArray(found.value)) {
        for (const cJSON *item = found.value->child; item; item = item->next) {
            struct found inner = found;
            if (enter_item(&inner, found.value, item))
                descend(path, depth, inner, visit, context);
        }
        /* "Could not look" is not "no GPUs". */
        if (!found.value->child && text_equal(found.value->string, DOCUMENT(gpus)) &&
            evidence_may_lack_gpus(found.document))
            visit(&(struct found){.document = found.document}, context);
    } else {
        descend(path, depth + 1, query_step(path, depth, found), visit, context);
    }
}

void query_visit(const struct query_path *path, const struct found *start, query_visitor *visit,
                 void *context)
{
    descend(path, 0, *start, visit, context);
}

void query_visit_items(const struct found *list, query_visitor *visit, void *context)
{
    for (const cJSON *item = list->value->child; item; item = item->next) {
        struct found inner = *list;
        if (enter_item(&inner, list->value, item))
            visit(&inner, context);
    }
}

static bool holds_for_some(bool (*test)(const cJSON *document, const cJSON *device), const cJSON *document,
                           const char *list)
{
    const cJSON *device;
    cJSON_ArrayForEach (device, json_get(document, list))
        if (test(document, device))
            return true;
    return false;
}

/* A card that pci.ids lacks goes by its ids, unless a source that was left out has a name for it. */
static bool is_poorly_described(const cJSON *document, const cJSON *gpu)
{
    const char *vendor_id = json_text(gpu, GPU(pci.vendor_id));
    return evidence_is_poor(document, gpu) || (!json_is_true(document, DOCUMENT(complete)) && vendor_id &&
                                               text_starts(json_text(gpu, GPU(model)), vendor_id));
}

static bool gpu_value_is_in_doubt(const struct query_path *path, const cJSON *document, const cJSON *gpu)
{
    /* Only the bus tells a card's class, and whether this is an integrated GPU that would be passed over. */
    if ((text_equal(path->text, OF_GPUS(class)) || document_gpu_is_minor(gpu) ||
         !json_get(gpu, GPU(pci.device_id))) &&
        evidence_may_lack_gpus(document))
        return true;
    if (text_equal(path->text, OF_GPUS(usable)))
        return gpu_state_is_in_doubt(document, gpu) ||
               (!json_is_true(gpu, GPU(usable)) && document_verdict(document) == VERDICT_UNVERIFIED);
    if (text_equal(path->text, OF_GPUS(state)))
        return gpu_state_is_in_doubt(document, gpu);
    if (text_starts(path->text, OF_GPUS(nearest_nics)))
        return holds_for_some(evidence_of_nic_is_poor, document, DOCUMENT(nics));
    /* NVIDIA's driver shows no links in MIG mode. */
    if (text_starts(path->text, OF_GPUS(links)) && json_is_true(gpu, GPU(settings.mig)))
        return true;
    return path->traits & VARIES_BY_SOURCE && is_poorly_described(document, gpu);
}

/* A value that is made from all the GPUs. */
static bool total_is_in_doubt(const char *path, const cJSON *document)
{
    if (text_starts(path, DOCUMENT(summary.states)))
        return evidence_may_lack_gpus(document) ||
               holds_for_some(gpu_state_is_in_doubt, document, DOCUMENT(gpus));
    if (text_starts(path, DOCUMENT(summary.models)) || text_equal(path, DOCUMENT(summary.model)) ||
        text_equal(path, DOCUMENT(summary.memory_bytes)))
        return evidence_may_lack_gpus(document) ||
               holds_for_some(is_poorly_described, document, DOCUMENT(gpus));
    return (text_equal(path, DOCUMENT(gpus)) || text_equal(path, DOCUMENT(summary.gpu_count))) &&
           evidence_may_lack_gpus(document);
}

bool query_is_in_doubt(const struct query_path *path, const struct found *found)
{
    const cJSON *document = found->document;
    if (path->traits & SETTLES_AFTER_BOOT && !found->is_settled && evidence_is_early(document))
        return true;
    if (found->value && found->gpu)
        return gpu_value_is_in_doubt(path, document, found->gpu);
    if (found->value)
        return total_is_in_doubt(path->text, document);
    if (text_starts(path->text, DOCUMENT(labels)))
        return false;
    if ((query_path_is_raw(path) && document_is_brief(document)) ||
        path->since > document_minor_version(document) || path->traits & NEEDS_ROOT)
        return true;
    if (found->gpu)
        return evidence_is_poor(document, found->gpu) ||
               text_has_word("links partitions", path->key_count ? path->keys[0] : NULL);
    if (found->nic)
        return evidence_of_nic_is_poor(document, found->nic);
    return !text_starts(path->text, DOCUMENT(host)) || json_get(document, DOCUMENT(host.errors));
}
