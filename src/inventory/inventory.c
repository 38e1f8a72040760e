/* Putting the document together. */
#include "inventory/inventory.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/version.h"
#include "checks/checks.h"
#include "checks/digest.h"
#include "document/fingerprint.h"
#include "document/paths.h"
#include "inventory/card.h"
#include "inventory/sources.h"

static void count_one(cJSON *object, const char *key)
{
    json_set(object, key, json_unsigned(json_count(object, key) + 1));
}

static int compare_models(const cJSON *a, const cJSON *b)
{
    return text_compare(json_text(a, MODEL(model)), json_text(b, MODEL(model)));
}

static void count_model(cJSON *models, const char *name)
{
    cJSON *model = models->child;
    while (model && !text_equal(json_text(model, MODEL(model)), name))
        model = model->next;
    if (!model) {
        model = cJSON_CreateObject();
        json_set(model, MODEL(model), json_string(name));
        json_append(models, model);
    }
    count_one(model, MODEL(count));
}

static cJSON *summarize(const cJSON *gpus, int64_t expected)
{
    cJSON *states = cJSON_CreateObject();
    cJSON *models = cJSON_CreateArray();
    uint64_t memory = 0;
    for (enum gpu_state state = 0; state < STATE_COUNT; state++)
        json_set(states, state_name(state), json_unsigned(0));
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, gpus) {
        count_one(states, json_text(gpu, GPU(state)));
        if (json_text(gpu, GPU(model)))
            count_model(models, json_text(gpu, GPU(model)));
        if (document_counts_gpu(gpus, gpu) &&
            __builtin_add_overflow(memory, json_count(gpu, GPU(memory_bytes)), &memory))
            memory = UINT64_MAX;
    }
    json_sort(models, compare_models);
    cJSON *summary = cJSON_CreateObject();
    json_set(summary, SUMMARY(gpu_count), json_signed(cJSON_GetArraySize(gpus)));
    json_set(summary, SUMMARY(expected_gpu_count), expected == NO_EXPECTATION ? NULL : json_signed(expected));
    json_set(summary, SUMMARY(memory_bytes), json_unsigned(memory));
    json_set(summary, SUMMARY(states), states);
    json_set(summary, SUMMARY(models), models);
    return summary;
}

static bool is_complete(const struct node *node)
{
    for (const struct answer **answer = node->answers; *answer; answer++)
        if (answer_first_failure(*answer) && !sources_is_unneeded(node, *answer))
            return false;
    return sources_are_all_asked(node->collection->options);
}

cJSON *inventory_describe(const struct inventory_options *options, const struct collection *collection,
                          time_t began)
{
    cJSON *document = cJSON_CreateObject();
    json_set(document, DOCUMENT(schema_version), json_string(SCHEMA_VERSION));
    json_set_path(document, DOCUMENT(generator.name), json_string("gpuinv"));
    json_set_path(document, DOCUMENT(generator.version), json_string(GPUINV_VERSION));
    json_set(document, DOCUMENT(collected_at), json_take_string(clock_format(began)));

    struct node node;
    join(collection, &node);
    cJSON *gpus = cJSON_CreateArray();
    for (size_t i = 0; i < node.card_count; i++)
        card_judge(node.cards[i]);
    for (size_t i = 0; i < node.card_count; i++)
        json_append(gpus, card_describe(node.cards[i]));
    cJSON *labels = json_copy(options->labels);
    json_sort(labels, json_compare_keys);

    json_set(document, DOCUMENT(complete), cJSON_CreateBool(is_complete(&node)));
    json_set_path(document, DOCUMENT(host.id), json_string(options->node_id));
    json_set(document, DOCUMENT(labels), labels);
    json_set(document, DOCUMENT(summary), summarize(gpus, options->expected_gpus));
    json_set(document, DOCUMENT(gpus), gpus);
    for (const struct answer **answer = node.answers; *answer; answer++)
        if ((*answer)->job.walker->interpreter->describe_node)
            (*answer)->job.walker->interpreter->describe_node(&node, *answer, document);
    paths_set_nearest_nics(document);
    json_set(document, DOCUMENT(sources), sources_describe(&node));
    if (options->has_memory)
        memory_file_fold(&options->memory, document);
    json_set(document, DOCUMENT(findings), checks_run(document));
    json_set(document, DOCUMENT(fingerprint), json_take_string(fingerprint_make(document)));
    policy_apply(&options->policy, document);
    digest_set(document);
    shape_arrange(document_shape(), document);
    node_free(&node);
    return document;
}

cJSON *inventory_take(const struct inventory_options *options)
{
    struct collection collection;
    time_t began = time(NULL);
    collect(&options->collect, &collection);
    cJSON *document = inventory_describe(options, &collection, began);
    collection_free(&collection);
    return document;
}
