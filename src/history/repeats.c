/* Counting each node's faults, in runs whose episodes are at most 30 days apart. */
#include "history/repeats.h"

#include "base/clock.h"
#include "base/set.h"
#include "base/text.h"
#include "diff/changes.h"

#include <search.h>
#include <stdlib.h>

struct run {
    size_t line_count;
    size_t raisings;
    time_t last_raised;
};

struct fault {
    char *name;
    struct run *runs;
    size_t run_count;
    size_t run; /* these two say how far repeats_fold has come */
    size_t line;
};

static int compare_faults(const void *a, const void *b)
{
    return strcmp(((const struct fault *)a)->name, ((const struct fault *)b)->name);
}

static bool is_raising(const cJSON *line)
{
    return text_equal(json_text(json_get(line, DIFF_LINE(facts)), CHANGE(kind)), "finding_raised");
}

/* NULL for a line that is about no finding. */
static struct fault *fault_of(struct repeats *repeats, const char *node_id, const cJSON *line)
{
    const cJSON *facts = json_get(line, DIFF_LINE(facts));
    if (!text_starts(json_text(facts, CHANGE(kind)), "finding_"))
        return NULL;
    struct buffer name = {0};
    cJSON *subject = json_pick(
        facts, (const char *const[]){CHANGE(code), CHANGE(field), CHANGE(gpu_ids), CHANGE(nic_ids), NULL});
    buffer_add(&name, node_id);
    json_print(subject, JSON_COMPACT, &name);
    cJSON_Delete(subject);
    struct fault wanted = {.name = name.data};
    struct fault **place = set_add(&repeats->index, &wanted, compare_faults);
    if (*place == &wanted) {
        *place = allocate(1, sizeof wanted);
        (*place)->name = buffer_take(&name);
    }
    buffer_free(&name);
    return *place;
}

void repeats_count(struct repeats *repeats, const char *node_id, time_t moment, const cJSON *lines)
{
    const cJSON *line;
    cJSON_ArrayForEach (line, lines) {
        struct fault *fault = fault_of(repeats, node_id, line);
        if (!fault)
            continue;
        if (!fault->run_count ||
            (is_raising(line) && moment - fault->runs[fault->run_count - 1].last_raised > PAST_SECONDS))
            fault->runs = grow(fault->runs, fault->run_count++, sizeof *fault->runs);
        struct run *run = &fault->runs[fault->run_count - 1];
        run->line_count++;
        run->raisings += is_raising(line);
        run->last_raised = is_raising(line) ? moment : run->last_raised;
    }
}

/* Returns whether the line is told. */
static bool fold_line(struct fault *fault, cJSON *line)
{
    const struct run *run = &fault->runs[fault->run];
    bool is_first = fault->line++ == 0;
    bool is_last = fault->line == run->line_count;
    fault->run += is_last;
    fault->line = is_last ? 0 : fault->line;
    if (is_first && run->raisings > 1) {
        char *last = clock_format(run->last_raised);
        json_set(line, DIFF_LINE(text),
                 json_take_string(format_text("%s (%zu times, the last at %s)",
                                              json_text(line, DIFF_LINE(text)), run->raisings, last)));
        json_set(json_get(line, DIFF_LINE(facts)), CHANGE(new), json_copy(json_get(line, DIFF_LINE(text))));
        free(last);
    }
    return is_first || run->raisings < 2 || (is_last && !is_raising(line));
}

/* A GPU's state comes and goes with its error. */
static bool follows(const cJSON *line, const cJSON *dropped)
{
    const cJSON *facts = json_get(line, DIFF_LINE(facts));
    for (const cJSON *other = dropped->child;
         other && text_equal(json_text(facts, CHANGE(field)), GPU(state)); other = other->next)
        if (json_agree(facts, json_get(other, DIFF_LINE(facts)), CHANGE(gpu_ids)) &&
            text_equal(json_text(json_get(other, DIFF_LINE(facts)), CHANGE(severity)), SEVERITY_ERROR))
            return true;
    return false;
}

void repeats_fold(struct repeats *repeats, const char *node_id, cJSON *lines)
{
    cJSON *dropped = cJSON_CreateArray();
    for (cJSON *line = lines ? lines->child : NULL, *next; line; line = next) {
        next = line->next;
        struct fault *fault = fault_of(repeats, node_id, line);
        if (fault && fault->run < fault->run_count && !fold_line(fault, line))
            json_append(dropped, cJSON_DetachItemViaPointer(lines, line));
    }
    for (cJSON *line = lines ? lines->child : NULL, *next; line; line = next) {
        next = line->next;
        if (follows(line, dropped))
            cJSON_Delete(cJSON_DetachItemViaPointer(lines, line));
    }
    cJSON_Delete(dropped);
}

static void free_fault(void *item)
{
    struct fault *fault = item;
    free(fault->name);
    free(fault->runs);
    free(fault);
}

void repeats_free(struct repeats *repeats)
{
    tdestroy(repeats->index, free_fault);
}
