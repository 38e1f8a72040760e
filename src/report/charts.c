/* Counting the cards of each version. */
#include "report/charts.h"

#include "base/text.h"
#include "base/version_order.h"
#include "report/keys.h"
#include "report/selection.h"

#include <stdlib.h>

static const struct chart {
    const char *title;
    enum fact version;
    bool is_per_vendor; /* and not per model */
} charts[] = {{"Driver", FACT_DRIVER, true},
              {"CUDA", FACT_CUDA, true},
              {"VBIOS", FACT_VBIOS, false},
              {"NIC firmware", FACT_FIRMWARE, false}};

static struct tally tally_cards(const struct fleet *fleet, const struct chart *chart)
{
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        bool is_of_nics = chart->version == FACT_FIRMWARE;
        for (size_t j = 0; j < (is_of_nics ? node->nic_count : node->gpu_count); j++) {
            const char *const *facts = is_of_nics ? node->nics[j].facts : node->gpus[j].facts;
            const char *subject = chart->is_per_vendor ? facts[FACT_MAKER]
                                  : is_of_nics         ? facts[FACT_MODEL]
                                                       : node->gpus[j].counted_model;
            tally_add(&tally, (struct mark){.keys = {subject, facts[FACT_BOARD], facts[chart->version]},
                                            .node = node});
        }
    }
    return tally;
}

/* NULL where no card tells its version, as no AMD card tells one of CUDA. Every card should have a driver. */
static cJSON *describe_chart(const struct fleet *fleet, const struct chart *chart, struct group cards,
                             cJSON *versions)
{
    if (chart->version != FACT_DRIVER && !group_commonest(cards).count)
        return NULL;
    const char *const *keys = cards.marks->keys;
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, PAGE(title), json_string(chart->title));
    json_set(entry, PAGE(subject),
             json_take_string(format_text("%s%s%s", keys[0] ? keys[0] : "", keys[0] && keys[1] ? ", " : "",
                                          keys[1] ? keys[1] : "")));
    json_set(entry, PAGE(noun), json_string(chart->version == FACT_FIRMWARE ? "NIC" : "GPU"));
    cJSON *bars = cJSON_AddArrayToObject(entry, PAGE(bars));
    for (struct group alike = {0}; group_next(cards, TALLY_KEYS, &alike);) {
        struct selection who = selection_of(alike);
        cJSON *bar = json_add_object(bars);
        json_set(bar, PAGE(version), json_string(alike.marks->keys[2]));
        json_set(bar, PAGE(count), json_unsigned(alike.count));
        json_set(bar, PAGE(who), selection_end(&who, fleet));
        json_append(versions, json_string(alike.marks->keys[2]));
    }
    return entry;
}

static int compare_versions(const cJSON *a, const cJSON *b)
{
    return version_compare_any(a->valuestring, b->valuestring);
}

void charts_describe(const struct fleet *fleet, cJSON *data)
{
    cJSON *list = cJSON_AddArrayToObject(data, PAGE(charts));
    cJSON *versions = cJSON_AddArrayToObject(data, PAGE(version_order));
    for (const struct chart *chart = charts; chart < charts + COUNT(charts); chart++) {
        struct tally tally = tally_cards(fleet, chart);
        for (struct group cards = {0}; group_next(tally_sort(&tally), 2, &cards);)
            json_append(list, describe_chart(fleet, chart, cards, versions));
        free(tally.marks);
    }
    json_sort(versions, compare_versions);
}
