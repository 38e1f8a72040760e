/* Grouping the cards by model and version. */
#include "report/charts.h"

#include "base/text.h"
#include "base/version_order.h"
#include "fleet/tally.h"
#include "report/keys.h"
#include "report/selection.h"

#include <stdlib.h>

static const struct chart {
    const char *title;
    enum fact per;
    enum fact version;
    bool is_of_nics;
} kinds[] = {
    {"Driver", FACT_COUNT, FACT_DRIVER, false},
    {"CUDA", FACT_COUNT, FACT_CUDA, false},
    {"VBIOS", FACT_MODEL, FACT_VBIOS, false},
    {"NIC firmware", FACT_MODEL, FACT_FIRMWARE, true},
};

static struct tally tally_cards(const struct fleet *fleet, const struct chart *kind)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (size_t j = 0; j < (kind->is_of_nics ? node->nic_count : node->gpu_count); j++) {
            const char *const *facts = kind->is_of_nics ? node->nics[j].facts : node->gpus[j].facts;
            const char *subject = kind->is_of_nics          ? facts[FACT_MODEL]
                                  : kind->per == FACT_MODEL ? node->gpus[j].counted_model
                                                            : NULL;
            if (facts[kind->version])
                tally_add(&tally, (struct mark){.keys = {subject, facts[FACT_BOARD], facts[kind->version]},
                                                .node = node});
        }
    }
    return tally;
}

static cJSON *describe_bar(const struct fleet *fleet, struct group alike)
{
    cJSON *bar = cJSON_CreateObject();
    struct selection who = selection_of(alike);
    json_set(bar, PAGE(version), json_string(alike.marks->keys[2]));
    json_set(bar, PAGE(card_count), json_unsigned(alike.count));
    json_set(bar, PAGE(who), selection_end(&who, fleet));
    return bar;
}

static int compare_versions(const cJSON *a, const cJSON *b)
{
    return version_compare_any(a->valuestring, b->valuestring);
}

void charts_describe(const struct page *page, cJSON *data)
{
    cJSON *charts = cJSON_AddArrayToObject(data, PAGE(charts));
    cJSON *order = cJSON_AddArrayToObject(data, PAGE(version_order));
    for (const struct chart *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        struct tally tally = tally_cards(page->fleet, kind);
        for (struct group cards = {0}; group_next(tally_sort(&tally), 2, &cards);) {
            const char *const *keys = cards.marks->keys;
            cJSON *chart = cJSON_CreateObject();
            json_set(chart, PAGE(title), json_string(kind->title));
            json_set(chart, PAGE(subject),
                     json_take_string(format_text("%s%s%s", keys[0] ? keys[0] : "",
                                                  keys[0] && keys[1] ? ", " : "", keys[1] ? keys[1] : "")));
            json_set(chart, PAGE(noun), json_string(device_kinds[kind->is_of_nics ? NICS : GPUS].noun));
            cJSON *bars = cJSON_AddArrayToObject(chart, PAGE(bars));
            for (struct group alike = {0}; group_next(cards, TALLY_KEYS, &alike);) {
                json_append(bars, describe_bar(page->fleet, alike));
                json_append(order, json_string(alike.marks->keys[2]));
            }
            json_append(charts, chart);
        }
        free(tally.marks);
    }
    json_sort(order, compare_versions);
}
