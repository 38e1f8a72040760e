/* Putting the answers into the document. */
#include "inventory/sources.h"

#include "base/text.h"

#include <stdlib.h>

bool sources_is_unneeded(const struct node *node, const struct answer *answer)
{
    const struct interpreter *interpreter = answer->job.walker->interpreter;
    return interpreter->is_unneeded && interpreter->is_unneeded(node, answer);
}

static bool has_answered(const struct answer *answer)
{
    for (size_t i = 0; i < answer->device_count; i++)
        if (answer->devices[i].outcome == OUTCOME_OK)
            return true;
    return answer->walk.outcome == OUTCOME_OK && answer->device_count == 0;
}

static const char *status_of(const struct node *node, const struct source *source)
{
    const struct collection *collection = node->collection;
    bool some_answered = false;
    bool some_failed = false;
    bool is_skipped = !(collection->options->sources & source_bit(source));
    for (const struct answer *answer = collection->answers; answer < collection->answers + collection->count;
         answer++) {
        if (answer->job.source != source || sources_is_unneeded(node, answer))
            continue;

        some_answered |= has_answered(answer) && answer->job.walker->role != ROLE_NOTES;
        is_skipped |= answer->walk.outcome == OUTCOME_SKIPPED;
        some_failed |= answer_first_failure(answer) != NULL;
    }
    if (is_skipped)
        return SOURCE_SKIPPED;
    if (some_failed)
        return some_answered ? SOURCE_PARTIAL : SOURCE_FAILED;
    return some_answered ? SOURCE_OK : SOURCE_ABSENT;
}

static cJSON *name_device(const struct view *view)
{
    if (view->address_count && !view->is_guess)
        return json_string(address_text(view->addresses[0]).text);
    if (view->name)
        return json_string(view->name);
    return json_take_string(format_text("index %td", view->record - view->answer->devices));
}

void sources_add_errors(cJSON *errors, const struct answer *answer, const struct record *record,
                        const struct view *view)
{
    const cJSON *reported;
    cJSON_ArrayForEach (reported, record->errors) {
        if (reported != record->errors->child && json_equal(reported, reported->prev))
            continue;
        cJSON *error = json_copy(reported);
        bool is_failure = reported == record->failure;
        json_set(error, ERROR(scope),
                 json_string(!is_failure ? SCOPE_ATTRIBUTE
                             : view      ? SCOPE_DEVICE
                                         : SCOPE_SOURCE));
        json_set(error, ERROR(inconclusive),
                 is_failure && record->outcome == OUTCOME_UNKNOWN ? cJSON_CreateTrue() : NULL);
        json_set(error, ERROR(library), json_string(answer->job.library));
        json_set(error, ERROR(device), view ? name_device(view) : NULL);
        json_set(error, ERROR(gpu_id), view && view->card ? json_string(view->card->id) : NULL);

        json_append(errors, error);
    }
}

static cJSON *take_attributes(const struct record *record)
{
    cJSON *attributes = cJSON_CreateObject();
    attributes->child = record->attributes->child;
    record->attributes->child = NULL;
    return attributes;
}

static int compare_views(const void *left, const void *right)
{
    const struct view *a = *(const struct view *const *)left;
    const struct view *b = *(const struct view *const *)right;
    int order = 0;
    if (a->address_count && b->address_count)
        order = address_compare(a->addresses[0], b->addresses[0]);
    else
        order = (b->address_count != 0) - (a->address_count != 0);
    if (!order)
        order = address_compare_ids(a->card ? a->card->id : NULL, b->card ? b->card->id : NULL);
    if (!order)
        order = text_compare(a->name, b->name);
    return order ? order : a < b ? -1 : 1;
}

static void add_devices(const struct node *node, const struct answer *answer, size_t group, cJSON *devices,
                        cJSON *errors)
{
    const struct view **views = allocate(answer->device_count, sizeof(struct view *));
    size_t count = 0;
    for (size_t i = 0; i < node->view_count; i++)
        if (node->views[i].answer == answer && node->views[i].record->group == group)
            views[count++] = &node->views[i];
    qsort(views, count, sizeof(struct view *), compare_views);
    for (size_t i = 0; i < count; i++) {
        sources_add_errors(errors, answer, views[i]->record, views[i]);
        if (!views[i]->record->attributes->child)
            continue;
        cJSON *device = json_add_object(devices);
        json_set(device, DEVICE(gpu_id), views[i]->card ? json_string(views[i]->card->id) : NULL);
        json_set(device, DEVICE(attributes), take_attributes(views[i]->record));
    }
    free(views);
}

static int compare_groups(const void *left, const void *right, void *answer)
{
    const struct answer *own = answer;
    const char *key = own->job.walker->outline.group_name;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    int order =
        text_compare(json_text(own->groups[a].attributes, key), json_text(own->groups[b].attributes, key));
    return order ? order : a < b ? -1 : 1;
}

/* A loader lists them in an order of its own, which depends on their devices. */
static void add_groups(const struct node *node, const struct answer *answer, cJSON *list, cJSON *errors)
{
    size_t *order = allocate(answer->group_count, sizeof *order);
    for (size_t i = 0; i < answer->group_count; i++)
        order[i] = i;
    qsort_r(order, answer->group_count, sizeof *order, compare_groups, (void *)answer);
    for (size_t i = 0; i < answer->group_count; i++) {
        cJSON *group = cJSON_CreateObject();
        json_set(group, GROUP(library), json_string(answer->job.library));
        json_set(group, GROUP(attributes), take_attributes(&answer->groups[order[i]]));
        add_devices(node, answer, order[i], cJSON_AddArrayToObject(group, GROUP(devices)), errors);
        json_append(list, group);
    }
    free(order);
}

static void add_answer(const struct node *node, const struct answer *answer, cJSON *source, cJSON *list)
{
    cJSON *errors = json_get(source, SOURCE(errors));
    sources_add_errors(errors, answer, &answer->walk, NULL);
    if (answer->job.walker->lists_groups) {
        add_groups(node, answer, list, errors);
        return;
    }
    if (answer->group_count && answer->groups[0].attributes->child && answer->walk.outcome != OUTCOME_ABSENT)
        json_set(source, SOURCE(attributes), take_attributes(&answer->groups[0]));
    add_devices(node, answer, 0, list, errors);
}

static cJSON *describe_source(const struct node *node, const struct source *source)
{
    const struct collection *collection = node->collection;
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, SOURCE(status), json_string(status_of(node, source)));
    json_set(entry, SOURCE(errors), cJSON_CreateArray());
    for (const struct walker *const *walker = source->walkers; *walker; walker++) {
        cJSON *list = (*walker)->list ? cJSON_AddArrayToObject(entry, (*walker)->list) : NULL;
        for (const struct answer *answer = collection->answers;
             answer < collection->answers + collection->count; answer++)
            if (answer->job.walker == *walker && !sources_is_unneeded(node, answer))
                add_answer(node, answer, entry, list);
    }
    return entry;
}

cJSON *sources_describe(const struct node *node)
{
    cJSON *entries = cJSON_CreateObject();
    for (const struct source *const *source = sources; *source; source++)
        json_set(entries, (*source)->name, describe_source(node, *source));
    return entries;
}
