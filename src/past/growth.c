/* A counter is its last value and its recent steps, each [from, to, increase]. Steps that end in the same
 * part of the window become one. Those parts are fixed in time, so the result does not depend on where the
 * fold began. */
#include "past/growth.h"

#include "base/clock.h"
#include "base/text.h"
#include "checks/counters.h"
#include "document/evidence.h"

enum {
    STEP_FROM,
    STEP_TO,
    STEP_INCREASE,
    PARTS_OF_WINDOW = 8
};

static uint64_t part_of(const cJSON *step, int part)
{
    return json_count(cJSON_GetArrayItem(step, part), "");
}

static uint64_t window_of(const struct counter *counter)
{
    return counter->period > SECONDS_PER_DAY ? counter->period : SECONDS_PER_DAY;
}

static void add_step(cJSON *entry, const struct counter *counter, uint64_t now, uint64_t increase)
{
    cJSON *steps = json_get(entry, MEMORY(steps));
    steps = steps ? steps : cJSON_AddArrayToObject(entry, MEMORY(steps));
    cJSON *last = steps->child ? steps->child->prev : NULL;
    uint64_t from = json_count(entry, MEMORY(at));
    uint64_t length = counter->period < SECONDS_PER_DAY ? counter->period : counter->period / PARTS_OF_WINDOW;
    if (last && part_of(last, STEP_TO) / length == now / length) {
        from = part_of(last, STEP_FROM);
        increase += part_of(last, STEP_INCREASE);
        cJSON_Delete(cJSON_DetachItemViaPointer(steps, last));
    }
    cJSON *step = cJSON_CreateArray();
    json_append(step, json_unsigned(from));
    json_append(step, json_unsigned(now));
    json_append(step, json_unsigned(increase));
    json_append(steps, step);
}

/* Links make errors and go down while they train, in the first minutes after a boot. */
static void count(cJSON *card, const struct counter *counter, const cJSON *owner, const cJSON *document,
                  uint64_t now)
{
    uint64_t value;
    if (!json_to_unsigned(owner, counter->path, &value))
        return;
    const cJSON *port = counter->owners & COUNTER_OF_PORT ? json_get(owner, PORT(index)) : NULL;
    cJSON *entries = json_get(card, MEMORY(counters));
    entries = entries ? entries : cJSON_AddArrayToObject(card, MEMORY(counters));
    cJSON *entry = entries->child;
    while (entry && !(text_equal(json_text(entry, MEMORY(name)), counter->name) &&
                      json_equal(json_get(entry, MEMORY(port)), port)))
        entry = entry->next;
    uint64_t last = entry ? json_count(entry, MEMORY(last)) : value;
    if (!entry) {
        entry = json_add_object(entries);
        json_set(entry, MEMORY(name), json_string(counter->name));
        json_set(entry, MEMORY(port), json_copy(port));
    }
    if (value < last || now < json_count(entry, MEMORY(at)) ||
        (!counter->is_for_life && evidence_is_early(document)))
        cJSON_Delete(json_detach(entry, MEMORY(steps)));
    else if (value > last)
        add_step(entry, counter, now, value - last);
    json_set(entry, MEMORY(last), json_unsigned(value));
    json_set(entry, MEMORY(at), json_unsigned(now));
}

static void age(cJSON *entries, struct moment moment)
{
    for (cJSON *entry = entries ? entries->child : NULL, *next; entry; entry = next) {
        next = entry->next;
        const struct counter *counter = counter_find(json_text(entry, MEMORY(name)));
        cJSON *steps = json_get(entry, MEMORY(steps));
        while (counter && steps && steps->child &&
               part_of(steps->child, STEP_TO) + window_of(counter) <= moment.now)
            cJSON_DeleteItemFromArray(steps, 0);
        if (!counter || (moment.is_new_boot && !counter->is_for_life))
            cJSON_Delete(cJSON_DetachItemViaPointer(entries, entry));
    }
}

void growth_advance(cJSON *card, const cJSON *device, const cJSON *document, struct moment moment)
{
    age(json_get(card, MEMORY(counters)), moment);
    unsigned own = json_is_true(card, MEMORY(is_nic)) ? COUNTER_OF_NIC : COUNTER_OF_GPU;
    for (const struct counter *counter = counters; device && counter->name; counter++) {
        if (counter->owners & own)
            count(card, counter, device, document, moment.now);
        if (!(counter->owners & COUNTER_OF_PORT))
            continue;
        const cJSON *port;
        cJSON_ArrayForEach (port, json_get(device, NIC(ports)))
            count(card, counter, port, document, moment.now);
    }
}

/* The run of steps with the greatest excess, so that a trickle does not water a storm down. */
static void describe_steepest(const struct counter *counter, const cJSON *steps, cJSON *item)
{
    double greatest = -1;
    for (const cJSON *first = steps->child; first; first = first->next) {
        uint64_t increase = 0;
        for (const cJSON *last = first; last; last = last->next) {
            uint64_t seconds = part_of(last, STEP_TO) - part_of(first, STEP_FROM);
            increase += part_of(last, STEP_INCREASE);
            if (counter_excess(counter, increase, seconds) <= greatest)
                continue;
            greatest = counter_excess(counter, increase, seconds);
            json_set(item, GROWTH(increase), json_unsigned(increase));
            json_set(item, GROWTH(seconds), json_unsigned(seconds));
        }
    }
}

void growth_describe(const cJSON *card, cJSON *list)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(card, MEMORY(counters))) {
        const struct counter *counter = counter_find(json_text(entry, MEMORY(name)));
        const cJSON *steps = json_get(entry, MEMORY(steps));
        if (!counter || !steps || !steps->child)
            continue;
        cJSON *item = json_add_object(list);
        json_set(item, json_is_true(card, MEMORY(is_nic)) ? GROWTH(nic_id) : GROWTH(gpu_id),
                 json_copy(json_get(card, GPU(id))));
        json_set(item, GROWTH(port), json_copy(json_get(entry, MEMORY(port))));
        json_set(item, GROWTH(counter), json_string(counter->name));
        describe_steepest(counter, steps, item);
    }
}
