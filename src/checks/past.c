/* Checks of what a document's past tells: cards that have left, counters that grow, and faults that return.
 */
#include "base/clock.h"
#include "base/text.h"
#include "checks/check.h"
#include "checks/checks.h"
#include "checks/counters.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_known(struct buffer *out, const char *before, const cJSON *card, const char *key)
{
    if (json_text(card, key))
        buffer_format(out, "%s%s", before, json_text(card, key));
}

void checks_name_missing(const cJSON *card, struct buffer *out)
{
    buffer_add(out, finding_subject(card) ? finding_subject(card) : "");
    add_known(out, " in slot ", card, MISSING(slot));
    add_known(out, ", ", card, MISSING(model));
    add_known(out, ", serial ", card, MISSING(serial));
    add_known(out, ", last seen ", card, MISSING(seen_at));
}

bool past_lacks_gpus(const cJSON *document)
{
    const cJSON *card;
    cJSON_ArrayForEach (card, json_get(document, DOCUMENT(past.missing)))
        if (json_get(card, MISSING(gpu_id)))
            return true;
    return false;
}

/* It is about the whole node, since another card may have the address by now. */
void check_vanished_gpus(const struct subject *subject)
{
    if (!past_lacks_gpus(subject->document) || !evidence_has_pci_list(subject->document) ||
        has_expected_cards(subject))
        return;
    struct buffer cards = {0};
    const cJSON *card;
    cJSON_ArrayForEach (card, json_get(subject->document, DOCUMENT(past.missing))) {
        if (!json_get(card, MISSING(gpu_id)))
            continue;
        buffer_add(&cards, cards.length ? "; " : "");
        checks_name_missing(card, &cards);
    }
    raise_finding(subject,
                  "No longer on the PCI bus: %s. Drain the node and power-cycle it; if the GPU was taken out "
                  "on purpose, run gpuinv forget with its address.",
                  buffer_text(&cards));
    buffer_free(&cards);
}

void check_vanished_nics(const struct subject *subject)
{
    const cJSON *card;
    cJSON_ArrayForEach (card, json_get(subject->document, DOCUMENT(past.missing))) {
        if (!json_get(card, MISSING(nic_id)) || !json_get(subject->document, DOCUMENT(nics)))
            continue;
        struct buffer name = {0};
        checks_name_missing(card, &name);
        raise_finding(subject,
                      "No longer on the PCI bus: %s. Power-cycle the node; if the NIC was taken out on "
                      "purpose, run gpuinv forget with its address.",
                      buffer_text(&name));
        json_set(subject->findings->child->prev, FINDING(nic_id), json_copy(json_get(card, MISSING(nic_id))));
        buffer_free(&name);
    }
}

static bool is_about_subject(const struct subject *subject, const cJSON *item)
{
    return text_equal(finding_subject(item), json_text(subject->gpu ? subject->gpu : subject->nic, GPU(id)));
}

/* amdgpu retires up to 16 pages for one error. */
static double tolerance(const struct subject *subject, const struct counter *counter)
{
    return text_equal(counter->path, GPU(health.retired_pages)) &&
                   text_equal(json_text(subject->gpu, GPU(driver.name)), "amdgpu")
               ? 16
               : 1;
}

bool judge_growth(const struct subject *subject, const char *code, const char *advice)
{
    const cJSON *growth;
    cJSON_ArrayForEach (growth, json_get(subject->document, DOCUMENT(past.growth))) {
        const struct counter *counter = counter_find(json_text(growth, GROWTH(counter)));
        uint64_t increase = json_count(growth, GROWTH(increase));
        uint64_t seconds = json_count(growth, GROWTH(seconds));
        if (!counter || !text_equal(counter->code, code) || !is_about_subject(subject, growth) ||
            counter_excess(counter, increase, seconds) < tolerance(subject, counter))
            continue;
        char *time = clock_describe((int64_t)(seconds & INT32_MAX));
        bool has_port = json_get(growth, GROWTH(port));
        raise_finding(subject, "%s%s%s have grown by %" PRIu64 " in %s. %s", counter->noun,
                      has_port ? " on port " : "",
                      has_port ? text_from_unsigned(json_count(growth, GROWTH(port))).text : "", increase,
                      time, advice);
        free(time);
        return true;
    }
    return false;
}

void check_flapping(const struct subject *subject)
{
    judge_growth(subject, "link_flapping", "Replace its cable or transceiver, or try another switch port.");
}

void check_relapses(const struct subject *subject)
{
    enum {
        FEWEST_EPISODES = 3
    };
    const cJSON *relapse;
    cJSON_ArrayForEach (relapse, json_get(subject->document, DOCUMENT(past.relapses))) {
        uint64_t count = json_count(relapse, RELAPSE(count));
        if (count >= FEWEST_EPISODES && is_about_subject(subject, relapse)) {
            raise_finding(subject,
                          "The GPU has had %s %" PRIu64
                          " times in 30 days. A reset does not mend it, so have it replaced; after any other "
                          "repair, run gpuinv forget with its address.",
                          json_text(relapse, RELAPSE(code)), count);
            return;
        }
    }
}
