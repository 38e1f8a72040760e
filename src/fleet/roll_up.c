/* Rolling a fleet up. */
#include "fleet/roll_up.h"

#include "archive/expected_nodes.h"
#include "base/clock.h"
#include "base/text.h"
#include "document/document.h"
#include "fleet/keys.h"
#include "fleet/outliers.h"
#include "fleet/tally.h"

#include <stdlib.h>
#include <string.h>

#define NO_FACT FACT_COUNT

static cJSON *describe_place(const struct fleet_node *node)
{
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, ENTRY(node_id), json_string(node->id));
    json_set(entry, ENTRY(collected_at), json_take_string(clock_format(node->collected)));
    json_set(entry, ENTRY(file), json_string(node->file));
    return entry;
}

static cJSON *add_node(cJSON *list, const struct fleet_node *node)
{
    cJSON *entry = describe_place(node);
    json_append(list, entry);
    return entry;
}

static const char *fact_of(const struct fleet_gpu *gpu, enum fact fact)
{
    return fact == NO_FACT ? NULL : fact == FACT_MODEL ? gpu->counted_model : gpu->facts[fact];
}

static struct tally tally_gpus(const struct fleet *fleet, enum fact first, enum fact second,
                               bool needs_second)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++)
            if (!needs_second || fact_of(gpu, second))
                tally_add(&tally, (struct mark){.keys = {fact_of(gpu, first), fact_of(gpu, second)},
                                                .node = node,
                                                .gpu = gpu});
    }
    return tally;
}

/* A state from a newer gpuinv counts as unknown, so that the sum stays true. */
static cJSON *count_states(struct group group)
{
    uint64_t counts[STATE_COUNT] = {0};
    for (size_t i = 0; i < group.count; i++) {
        const struct fleet_gpu *gpu = group.marks[i].gpu;
        enum gpu_state state = STATE_READY;
        while (gpu && !gpu->is_ready && state < STATE_UNKNOWN &&
               !text_equal(state_name(state), gpu->facts[FACT_STATE]))
            state++;
        counts[state] += gpu != NULL;
    }
    cJSON *states = cJSON_CreateObject();
    for (enum gpu_state state = 0; state < STATE_COUNT; state++)
        json_set(states, state_name(state), json_unsigned(counts[state]));
    return states;
}

bool roll_up_is_stale(const struct roll_up_settings *settings, const struct fleet_node *node)
{
    return ((int64_t)settings->now - node->collected) * 1000 > settings->stale;
}

bool roll_up_is_usable(const struct roll_up_settings *settings, const struct fleet_node *node,
                       const struct fleet_gpu *gpu)
{
    return gpu->is_usable && !roll_up_is_stale(settings, node);
}

static cJSON *count_usable(const struct roll_up_settings *settings, struct group group)
{
    uint64_t count = 0;
    for (const struct mark *mark = group.marks; mark < group.marks + group.count; mark++)
        count += mark->gpu && roll_up_is_usable(settings, mark->node, mark->gpu);
    return json_unsigned(count);
}

static void add_group_marks(const struct selectors *paths, const struct fleet_node *node, struct tally *tally)
{
    for (size_t i = 0; i < node->gpu_count || !i; i++) {
        struct mark mark = {.node = node, .gpu = node->gpu_count ? &node->gpus[i] : NULL};
        const char **values = (mark.gpu ? mark.gpu->compared : node->compared) + fleet_compared_count();
        for (size_t j = 0; j < paths->count; j++) {
            bool is_model = paths->items[j].is_of_gpu && text_equal(paths->items[j].path.keys[0], GPU(model));
            mark.keys[j] =
                is_model && mark.gpu && mark.gpu->counted_model ? mark.gpu->counted_model : values[j];
        }
        tally_add(tally, mark);
    }
}

static cJSON *list_groups(const struct fleet *fleet, const struct roll_up_settings *settings)
{
    const struct selectors *paths = &fleet->maker.questions->groups;
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++)
        add_group_marks(paths, fleet->nodes[i], &tally);
    cJSON *groups = cJSON_CreateArray();
    for (struct group group = {0}; group_next(tally_sort(&tally), TALLY_KEYS, &group);) {
        cJSON *entry = json_add_object(groups);
        uint64_t gpu_count = 0;
        for (size_t i = 0; i < group.count; i++)
            gpu_count += group.marks[i].gpu != NULL;
        json_set(entry, ENTRY(key), cJSON_CreateStringArray(group.marks->keys, (int)paths->count));
        json_set(entry, ENTRY(node_count), json_unsigned(group_node_count(group)));
        json_set(entry, ENTRY(gpu_count), json_unsigned(gpu_count));
        json_set(entry, ENTRY(usable_gpu_count), count_usable(settings, group));
        json_set(entry, ENTRY(states), count_states(group));
        json_set(entry, ENTRY(node_ids), group_node_ids(group));
    }
    free(tally.marks);
    return groups;
}

static void add_totals(const struct fleet *fleet, const struct roll_up_settings *settings, cJSON *roll_up)
{
    struct tally tally = tally_gpus(fleet, NO_FACT, FACT_MODEL, false);
    json_set_path(roll_up, ROLL_UP(summary.document_count), json_unsigned(fleet->archive.document_count));
    json_set_path(roll_up, ROLL_UP(summary.node_count), json_unsigned(fleet->node_count));
    json_set_path(roll_up, ROLL_UP(summary.gpu_count), json_unsigned(tally.count));
    json_set_path(roll_up, ROLL_UP(summary.usable_gpu_count), count_usable(settings, tally_sort(&tally)));
    json_set_path(roll_up, ROLL_UP(summary.states), count_states(tally_sort(&tally)));
    cJSON *models = cJSON_AddArrayToObject(roll_up, ROLL_UP(models));
    for (struct group group = {0}; group_next(tally_sort(&tally), TALLY_KEYS, &group);) {
        cJSON *entry = json_add_object(models);
        json_set(entry, ENTRY(model), json_string(group.marks->keys[1]));
        json_set(entry, ENTRY(gpu_count), json_unsigned(group.count));
        json_set(entry, ENTRY(node_count), json_unsigned(group_node_count(group)));
        json_set(entry, ENTRY(states), count_states(group));
    }
    free(tally.marks);
}

/* An entry for each group of marks, with its keys under these names and its size under one, if that is given.
 * Frees the tally. */
static cJSON *list_alike(struct tally tally, const char *const names[TALLY_KEYS], const char *size_name)
{
    cJSON *list = cJSON_CreateArray();
    for (struct group group = {0}; group_next(tally_sort(&tally), TALLY_KEYS, &group);) {
        cJSON *entry = json_add_object(list);
        const cJSON *value;
        cJSON_ArrayForEach (value, group.marks->value)
            json_set(entry, value->string, json_copy(value));
        /* A finding's code stands before its severity, by which it is sorted. */
        if (text_equal(names[1], ENTRY(code)))
            json_set(entry, ENTRY(code), json_string(group.marks->keys[1]));
        for (size_t i = 0; i < TALLY_KEYS && names[i]; i++)
            json_set(entry, names[i], json_string(group.marks->keys[i]));
        if (size_name)
            json_set(entry, size_name, json_unsigned(group.count));
        json_set(entry, ENTRY(node_ids), group_node_ids(group));
    }
    free(tally.marks);
    return list;
}

static cJSON *list_versions(const struct fleet *fleet, enum fact per, enum fact version)
{
    return list_alike(tally_gpus(fleet, per, version, true),
                      (const char *[TALLY_KEYS]){ENTRY(model), ENTRY(version)}, ENTRY(gpu_count));
}

static cJSON *list_nic_firmware(const struct fleet *fleet)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_nic *nic = node->nics; nic < node->nics + node->nic_count; nic++)
            if (nic->facts[FACT_FIRMWARE])
                tally_add(&tally, (struct mark){.keys = {nic->facts[FACT_MODEL], nic->facts[FACT_BOARD],
                                                         nic->facts[FACT_FIRMWARE]},
                                                .node = node});
    }
    return list_alike(tally, (const char *[TALLY_KEYS]){ENTRY(model), ENTRY(board_id), ENTRY(version)},
                      ENTRY(nic_count));
}

/* One entry for each code, or for all nodes that break a rule in the same way. */
static cJSON *list_findings(const struct fleet *fleet, bool by_rule)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        for (size_t j = 0; j < fleet->nodes[i]->trouble_count; j++) {
            const struct trouble *trouble = &fleet->nodes[i]->troubles[j];
            const char *message = by_rule ? trouble->message : NULL;
            if (!trouble->is_source && (message || !by_rule))
                tally_add(&tally, (struct mark){.keys = {trouble->degree, trouble->name, message},
                                                .node = fleet->nodes[i],
                                                .value = by_rule ? trouble->rule : NULL});
        }
    }
    return list_alike(tally, (const char *[TALLY_KEYS]){ENTRY(severity), ENTRY(code)}, NULL);
}

static cJSON *list_unsound_sources(const struct fleet_node *node)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < node->trouble_count; i++) {
        if (!node->troubles[i].is_source)
            continue;
        cJSON *entry = json_add_object(list);
        json_set(entry, ENTRY(source), json_string(node->troubles[i].name));
        json_set(entry, ENTRY(status), json_string(node->troubles[i].degree));
    }
    return list;
}

static void add_doubtful_nodes(const struct fleet *fleet, const struct roll_up_settings *settings,
                               cJSON *roll_up)
{
    cJSON *old = cJSON_AddArrayToObject(roll_up, ROLL_UP(stale));
    cJSON *ahead = cJSON_AddArrayToObject(roll_up, ROLL_UP(clock_ahead));
    cJSON *incomplete = cJSON_AddArrayToObject(roll_up, ROLL_UP(incomplete));
    cJSON *unknown = cJSON_AddArrayToObject(roll_up, ROLL_UP(unknown_gpus));
    cJSON *conflicts = cJSON_AddArrayToObject(roll_up, ROLL_UP(id_conflicts));
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        if (roll_up_is_stale(settings, node))
            add_node(old, node);
        else if (node->collected > settings->now + CLOCK_TOLERANCE)
            add_node(ahead, node);
        if (!node->complete)
            json_set(add_node(incomplete, node), ENTRY(sources), list_unsound_sources(node));
        if (fleet_has_unknown_gpu(node))
            add_node(unknown, node);
        if (node->shares_id)
            json_set(add_node(conflicts, node), ENTRY(host_serial), json_string(node->serial));
    }
}

static void add_verdicts(const struct fleet *fleet, cJSON *roll_up)
{
    cJSON *failing = cJSON_AddArrayToObject(roll_up, ROLL_UP(failing));
    cJSON *unverified = cJSON_AddArrayToObject(roll_up, ROLL_UP(unverified_nodes));
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        if (node->verdict == VERDICT_FAIL)
            add_node(failing, node);
        else if (node->verdict == VERDICT_UNVERIFIED)
            json_append(unverified, json_string(node->id));
    }
}

static int compare_uuids(const void *left, const void *right)
{
    const struct mark *a = left;
    const struct mark *b = right;
    int order = strcmp(a->gpu->uuid, b->gpu->uuid);
    return order ? order : a->position < b->position ? -1 : 1;
}

static cJSON *list_duplicates(const struct fleet *fleet)
{
    struct tally all = tally_gpus(fleet, NO_FACT, NO_FACT, false);
    struct tally tally = {.marks = all.marks};
    for (size_t i = 0; i < all.count; i++)
        if (all.marks[i].gpu->uuid && !all.marks[i].gpu->is_recalled)
            tally.marks[tally.count++] = all.marks[i];
    if (tally.count)
        qsort(tally.marks, tally.count, sizeof *tally.marks, compare_uuids);
    cJSON *duplicates = cJSON_CreateArray();
    for (size_t start = 0, end = 0; start < tally.count; start = end) {
        while (end < tally.count && strcmp(tally.marks[start].gpu->uuid, tally.marks[end].gpu->uuid) == 0)
            end++;
        if (tally.marks[start].node == tally.marks[end - 1].node)
            continue;
        cJSON *entry = json_add_object(duplicates);
        json_set(entry, ENTRY(uuid), json_string(tally.marks[start].gpu->uuid));
        cJSON *places = cJSON_AddArrayToObject(entry, ENTRY(places));
        for (const struct mark *mark = tally.marks + start; mark < tally.marks + end; mark++)
            json_set(add_node(places, mark->node), ENTRY(gpu_id), json_string(mark->gpu->facts[FACT_ID]));
    }
    free(tally.marks);
    return duplicates;
}

/* Nodes that --where has not picked have still reported, and nothing is known of those that --node leaves
 * out. */
static void add_expected_nodes(const struct fleet *fleet, const struct roll_up_settings *settings,
                               cJSON *roll_up)
{
    struct expected_nodes wanted = expected_nodes_start(settings->expected);
    cJSON *unexpected = cJSON_CreateArray();
    const char *last = NULL;
    for (size_t i = 0; i < fleet->all_count; i++) {
        const struct fleet_node *node = fleet->all[i];
        if (!expected_nodes_answer(&wanted, node->id, node->hostname) && node->is_picked == TRUTH_YES &&
            !text_equal(last, node->id)) {
            json_append(unexpected, json_string(node->id));
            last = node->id;
        }
    }
    cJSON *missing = expected_nodes_end(&wanted);
    struct expected_nodes asked = expected_nodes_start(settings->asked);
    for (cJSON *name = missing->child, *next; name && asked.count; name = next) {
        next = name->next;
        if (!expected_nodes_answer(&asked, name->valuestring, NULL))
            cJSON_Delete(cJSON_DetachItemViaPointer(missing, name));
    }
    cJSON_Delete(expected_nodes_end(&asked));
    json_set(roll_up, ROLL_UP(missing_nodes), missing);
    json_set(roll_up, ROLL_UP(unexpected_nodes), unexpected);
}

cJSON *roll_up_make(struct fleet *fleet, const struct roll_up_settings *settings)
{
    cJSON *roll_up = cJSON_CreateObject();
    add_totals(fleet, settings, roll_up);
    json_set_path(roll_up, ROLL_UP(versions.driver), list_versions(fleet, NO_FACT, FACT_DRIVER));
    json_set_path(roll_up, ROLL_UP(versions.cuda), list_versions(fleet, NO_FACT, FACT_CUDA));
    json_set_path(roll_up, ROLL_UP(versions.vbios), list_versions(fleet, FACT_MODEL, FACT_VBIOS));
    json_set_path(roll_up, ROLL_UP(versions.nic_firmware), list_nic_firmware(fleet));
    outliers_find(fleet, roll_up);
    json_set(roll_up, ROLL_UP(findings), list_findings(fleet, false));
    add_doubtful_nodes(fleet, settings, roll_up);
    json_set(roll_up, ROLL_UP(duplicate_uuids), list_duplicates(fleet));
    json_set(roll_up, ROLL_UP(baseline), list_findings(fleet, true));
    cJSON_AddItemReferenceToObject(roll_up, ROLL_UP(unused_profiles), fleet->unused_profiles);
    add_verdicts(fleet, roll_up);
    if (fleet->maker.questions->groups.count)
        json_set(roll_up, ROLL_UP(groups), list_groups(fleet, settings));
    if (settings->expected->count)
        add_expected_nodes(fleet, settings, roll_up);
    cJSON_AddItemReferenceToObject(roll_up, ROLL_UP(bad_files), fleet->archive.documents.bad_files);
    return roll_up;
}

cJSON *roll_up_next_match(void *context)
{
    struct match_cursor *cursor = context;
    for (; cursor->node < cursor->fleet->node_count; cursor->node++, cursor->gpu = 0) {
        const struct fleet_node *node = cursor->fleet->nodes[cursor->node];
        while (cursor->gpu < node->gpu_count) {
            const struct fleet_gpu *gpu = &node->gpus[cursor->gpu++];
            if (!fleet_lists(gpu))
                continue;
            cJSON *match = describe_place(node);
            json_set(match, ENTRY(gpu_id), json_string(gpu->facts[FACT_ID]));
            json_set(match, ENTRY(pci_slot), json_string(gpu->facts[FACT_SLOT]));
            json_set(match, ENTRY(model), json_string(gpu->facts[FACT_MODEL]));
            json_set(match, ENTRY(state), json_string(gpu->facts[FACT_STATE]));
            json_set(match, ENTRY(serial), json_string(gpu->serial));
            json_set(match, ENTRY(uuid), json_string(gpu->uuid));
            json_set(match, ENTRY(labels), json_copy(node->labels));
            return match;
        }
    }
    return NULL;
}
