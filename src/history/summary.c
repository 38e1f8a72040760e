/* Adding up one server's documents. Each stands until the next, or until the node counts as silent. */
#include "history/summary.h"

#include "base/clock.h"
#include "base/text.h"
#include "checks/counters.h"
#include "history/keys.h"

#include <stdlib.h>

/* As fleet's default for --stale. */
#define SILENT_AFTER ((time_t)48 * SECONDS_PER_HOUR)

struct summary_card {
    const struct device_kind *kind;
    cJSON *facts; /* its id, model and identity, as a device has them */
    cJSON *counters;
    time_t first;
    time_t last;
    struct downtime unusable;
    bool is_there; /* in the last document, or missing from it */
};

static int64_t counted(const struct summary *summary, time_t from, time_t to)
{
    from = from > summary->since ? from : summary->since;
    return to > from ? to - from : 0;
}

static void pass_time(struct summary *summary, time_t now)
{
    time_t heard_until = now - summary->last < SILENT_AFTER ? now : summary->last + SILENT_AFTER;
    int64_t seconds = counted(summary, summary->last, heard_until);
    summary->silent_seconds += counted(summary, heard_until, now);
    summary->failing.seconds += summary->failing.is_down ? seconds : 0;
    for (struct summary_card *card = summary->cards; card && card < summary->cards + summary->card_count;
         card++)
        card->unusable.seconds += card->is_there && card->unusable.is_down ? seconds : 0;
}

static void note(const struct summary *summary, struct downtime *downtime, bool is_down, time_t now)
{
    downtime->episodes += is_down && now >= summary->since && (!downtime->is_down || !downtime->episodes);
    downtime->is_down = is_down;
}

static struct summary_card *find_card(struct summary *summary, const struct device_kind *kind,
                                      const cJSON *device)
{
    for (size_t i = 0; i < summary->card_count; i++)
        if (identity_is_certain(summary->cards[i].facts, device))
            return &summary->cards[i];
    for (size_t i = summary->card_count; i--;)
        if (summary->cards[i].kind == kind && json_agree(summary->cards[i].facts, device, GPU(id)) &&
            identity_compare(summary->cards[i].facts, device) != IDENTITY_OTHER)
            return &summary->cards[i];
    summary->cards = grow(summary->cards, summary->card_count, sizeof *summary->cards);
    summary->cards[summary->card_count] =
        (struct summary_card){kind, cJSON_CreateObject(), cJSON_CreateObject(), .first = summary->last};
    return &summary->cards[summary->card_count++];
}

/* Those of a NIC's ports are added up. */
static void note_counters(struct summary_card *card, const cJSON *device)
{
    for (const struct counter *counter = counters; counter->name; counter++) {
        uint64_t value = 0;
        bool is_known =
            !(counter->owners & COUNTER_OF_PORT) && json_to_unsigned(device, counter->path, &value);
        const cJSON *port;
        cJSON_ArrayForEach (port, json_get(device, NIC(ports))) {
            is_known |= json_get(port, counter->path) != NULL;
            value += json_count(port, counter->path);
        }
        cJSON *entry = json_get(card->counters, counter->name);
        if (is_known && !entry) {
            entry = cJSON_AddObjectToObject(card->counters, counter->name);
            json_set(entry, TIMELINE(name), json_string(counter->name));
            json_set(entry, TIMELINE(first), json_unsigned(value));
        }
        if (is_known)
            json_set(entry, TIMELINE(last), json_unsigned(value));
    }
}

static bool is_unusable(const cJSON *document, const cJSON *device)
{
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings)))
        if (text_equal(finding_subject(finding), json_text(device, GPU(id))) &&
            (finding_fails(finding) || text_equal(json_text(finding, FINDING(code)), "nic_degraded")))
            return true;
    return false;
}

static bool is_missing(const cJSON *document, const struct summary_card *card)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, DOCUMENT(past.missing)))
        if (text_equal(finding_subject(item), json_text(card->facts, GPU(id))))
            return true;
    return false;
}

void summary_advance(struct summary *summary, const cJSON *document, time_t collected)
{
    if (summary->host)
        pass_time(summary, collected);
    summary->first = summary->host ? summary->first : collected;
    summary->last = collected;
    cJSON *host = json_pick(json_get(document, DOCUMENT(host)),
                            (const char *const[]){HOST(product), HOST(serial), NULL});
    if (summary->host)
        json_fill(host, summary->host);
    summary->host = host;
    note(summary, &summary->failing, document_verdict(document) == VERDICT_FAIL, collected);
    for (const struct device_kind *kind = device_kinds; kind < device_kinds + DEVICE_KINDS; kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, kind->list)) {
            struct summary_card *card = find_card(summary, kind, device);
            json_set(card->facts, GPU(id), json_copy(json_get(device, GPU(id))));
            if (!json_get(card->facts, GPU(model)) || document_gpu_is_ready(device))
                json_set(card->facts, GPU(model), json_copy(json_get(device, GPU(model))));
            identity_fill(card->facts, device);
            card->last = collected;
            note(summary, &card->unusable, is_unusable(document, device), collected);
            if (collected >= summary->since)
                note_counters(card, device);
        }
    }
    for (struct summary_card *card = summary->cards; card && card < summary->cards + summary->card_count;
         card++) {
        card->is_there = card->last == collected || (card->is_there && is_missing(document, card));
        if (card->is_there && card->last != collected)
            note(summary, &card->unusable, true, collected);
    }
}

static cJSON *hours(int64_t seconds)
{
    return json_signed((seconds + SECONDS_PER_HOUR / 2) / SECONDS_PER_HOUR);
}

static void add_dates(cJSON *item, time_t first, time_t last)
{
    json_set(item, TIMELINE(first_at), json_take_string(clock_format(first)));
    json_set(item, TIMELINE(last_at), json_take_string(clock_format(last)));
}

static void describe_card(const struct summary *summary, const struct summary_card *card, cJSON *item)
{
    json_set(item, TIMELINE(node_id), json_string(summary->node_id));
    json_set(item, card->kind->finding_key, json_copy(json_get(card->facts, GPU(id))));
    json_set(item, TIMELINE(model), json_copy(json_get(card->facts, GPU(model))));
    json_set(item, TIMELINE(serial), json_string(identity_serial(card->facts)));
    json_set(item, TIMELINE(uuid), json_string(identity_uuid(card->facts)));
    add_dates(item, card->first, card->last);
    json_set(item, TIMELINE(episodes), json_unsigned(card->unusable.episodes));
    json_set(item, TIMELINE(hours_unusable), hours(card->unusable.seconds));
    cJSON *list = cJSON_AddArrayToObject(item, TIMELINE(counters));
    for (const cJSON *counter = card->counters->child; counter; counter = counter->next)
        json_append(list, json_copy(counter));
}

void summary_end(struct summary *summary, time_t now, cJSON *result)
{
    if (!summary->host)
        return;
    pass_time(summary, now);
    cJSON *node = json_add_object(json_get(result, TIMELINE(nodes)));
    json_set(node, TIMELINE(node_id), json_string(summary->node_id));
    json_set(node, TIMELINE(model), json_copy(json_get(summary->host, HOST(product))));
    json_set(node, TIMELINE(serial), json_copy(json_get(summary->host, HOST(serial))));
    add_dates(node, summary->first, summary->last);
    json_set(node, TIMELINE(episodes), json_unsigned(summary->failing.episodes));
    json_set(node, TIMELINE(hours_failing), hours(summary->failing.seconds));
    json_set(node, TIMELINE(hours_silent), hours(summary->silent_seconds));
    for (struct summary_card *card = summary->cards; card && card < summary->cards + summary->card_count;
         card++) {
        if (card->last >= summary->since || card->is_there)
            describe_card(summary, card, json_add_object(json_get(result, TIMELINE(devices))));
        cJSON_Delete(card->facts);
        cJSON_Delete(card->counters);
    }
    free(summary->cards);
    cJSON_Delete(summary->host);
}

static int compare_harm(const cJSON *a, const cJSON *b)
{
    static const char *const keys[] = {TIMELINE(hours_failing), TIMELINE(hours_unusable), TIMELINE(episodes),
                                       TIMELINE(hours_silent)};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (json_count(a, keys[i]) != json_count(b, keys[i]))
            return json_count(a, keys[i]) > json_count(b, keys[i]) ? -1 : 1;
    return 0;
}

void summary_sort(cJSON *result)
{
    json_sort(json_get(result, TIMELINE(nodes)), compare_harm);
    json_sort(json_get(result, TIMELINE(devices)), compare_harm);
}
