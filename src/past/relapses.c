/* An episode begins with a finding, and ends when a document could have shown it and does not. */
#include "past/relapses.h"

#include "base/clock.h"
#include "base/text.h"
#include "checks/checks.h"

#define MOST_EPISODES 16

static void begin(cJSON *card, const char *code, uint64_t now)
{
    cJSON *faults = json_get(card, MEMORY(faults));
    faults = faults ? faults : cJSON_AddArrayToObject(card, MEMORY(faults));
    cJSON *fault = faults->child;
    while (fault && !text_equal(json_text(fault, MEMORY(code)), code))
        fault = fault->next;
    if (!fault) {
        fault = json_add_object(faults);
        json_set(fault, MEMORY(code), json_string(code));
        cJSON_AddArrayToObject(fault, MEMORY(starts));
    }
    if (!json_is_true(fault, MEMORY(open)))
        json_append(json_get(fault, MEMORY(starts)), json_unsigned(now));
    json_set(fault, MEMORY(open), cJSON_CreateTrue());
}

static bool is_over(const char *code, const cJSON *gpu, const cJSON *document, const cJSON *findings)
{
    for (const cJSON *finding = findings->child; finding; finding = finding->next)
        if (text_equal(json_text(finding, FINDING(code)), code) &&
            text_equal(finding_subject(finding), json_text(gpu, GPU(id))))
            return false;
    return gpu && document_gpu_is_ready(gpu) && !evidence_gpu_gap(document, gpu, checks_area(code)).source;
}

static void age(cJSON *starts, uint64_t now)
{
    for (cJSON *start = starts->child, *next; start; start = next) {
        next = start->next;
        uint64_t time = json_count(start, "");
        if (time > now || now - time >= PAST_SECONDS || cJSON_GetArraySize(starts) > MOST_EPISODES)
            cJSON_Delete(cJSON_DetachItemViaPointer(starts, start));
    }
}

void relapses_advance(cJSON *card, const cJSON *gpu, const cJSON *document, const cJSON *findings,
                      uint64_t now)
{
    if (!gpu)
        begin(card, "gpu_lost", now);
    for (const cJSON *finding = findings->child; gpu && finding; finding = finding->next) {
        const char *code = json_text(finding, FINDING(code));
        /* A driver that is still starting has no part in the memory's faults. */
        if (text_equal(finding_subject(finding), json_text(gpu, GPU(id))) &&
            (checks_area(code) == AREA_MEMORY || !evidence_is_early(document)))
            begin(card, code, now);
    }
    cJSON *fault;
    cJSON_ArrayForEach (fault, json_get(card, MEMORY(faults))) {
        if (is_over(json_text(fault, MEMORY(code)), gpu, document, findings))
            json_set(fault, MEMORY(open), cJSON_CreateFalse());
        age(json_get(fault, MEMORY(starts)), now);
    }
}

void relapses_describe(const cJSON *card, cJSON *list)
{
    const cJSON *fault;
    cJSON_ArrayForEach (fault, json_get(card, MEMORY(faults))) {
        const cJSON *starts = json_get(fault, MEMORY(starts));
        if (cJSON_GetArraySize(starts) < 2)
            continue;
        cJSON *item = json_add_object(list);
        json_set(item, RELAPSE(gpu_id), json_copy(json_get(card, GPU(id))));
        json_set(item, RELAPSE(code), json_copy(json_get(fault, MEMORY(code))));
        json_set(item, RELAPSE(count), json_signed(cJSON_GetArraySize(starts)));
        json_set(item, RELAPSE(first_at),
                 json_take_string(clock_format((time_t)json_count(starts->child, ""))));
        json_set(item, RELAPSE(last_at),
                 json_take_string(clock_format((time_t)json_count(starts->child->prev, ""))));
    }
}
