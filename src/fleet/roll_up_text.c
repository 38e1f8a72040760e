/* The fleet report for people. The layout is not an interface. */
#include "fleet/roll_up.h"

#include "base/host_list.h"
#include "base/text.h"
#include "fleet/keys.h"
#include "render/columns.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* In the spread of versions, a longer list of nodes is left to the JSON. */
#define LONGEST_LIST 60

static char *count_of(uint64_t count, const char *noun)
{
    return format_text("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_listed_values(struct columns *columns, const cJSON *entry, const char *const *keys)
{
    for (; *keys; keys++)
        columns_take(columns, show_value(json_get(entry, *keys)));
}

#define ADD_VALUES(columns, entry, ...)                                                                      \
    add_listed_values(columns, entry, (const char *const[]){__VA_ARGS__, NULL})

static void add_nodes(struct columns *columns, const cJSON *items, const char *path)
{
    columns_take(columns, format_text("%d", cJSON_GetArraySize(items)));
    columns_take(columns, host_list(items, path));
}

/* Prints nothing for a table that has only its heading. */
static void print_table(struct columns *columns, const char *title, struct buffer *out)
{
    struct buffer table = {0};
    bool has_rows = columns->count > columns->width;
    columns_print(columns, &table);
    if (has_rows)
        buffer_format(out, "\n%s%s%s", title, *title ? "\n" : "", table.data);
    buffer_free(&table);
}

static struct columns start_table(const char *heading)
{
    struct columns columns = {.width = 1};
    for (const char *at = heading; *at; at++)
        columns.width += *at == ' ';
    columns_add_heading(&columns, heading);
    return columns;
}

static char *show_states(const cJSON *states)
{
    struct buffer text = {0};
    for (const cJSON *state = states->child; state; state = state->next)
        if (json_count(state, ""))
            buffer_format(&text, "%s%s %s", text.length ? ", " : "", state->valuestring, state->string);
    return buffer_take(&text);
}

static void print_totals(const cJSON *roll_up, struct buffer *out)
{
    char *nodes = count_of(json_count(roll_up, ROLL_UP(summary.node_count)), "node");
    char *gpus = count_of(json_count(roll_up, ROLL_UP(summary.gpu_count)), "GPU");
    char *states = show_states(json_get(roll_up, ROLL_UP(summary.states)));
    print_line(out, "%s, %s%s%s", nodes, gpus, *states ? ": " : "", states);
    free(nodes);
    free(gpus);
    free(states);

    struct columns columns = start_table("MODEL GPUS NODES STATES");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(models))) {
        ADD_VALUES(&columns, entry, ENTRY(model), ENTRY(gpu_count), ENTRY(node_count));
        columns_take(&columns, show_states(json_get(entry, ENTRY(states))));
    }
    print_table(&columns, "", out);
}

static void print_versions(const cJSON *roll_up, struct buffer *out)
{
    struct columns columns = start_table("OF VERSION CARDS NODES WHICH");
    const cJSON *versions;
    cJSON_ArrayForEach (versions, json_get(roll_up, ROLL_UP(versions))) {
        for (const cJSON *entry = versions->child; entry; entry = entry->next) {
            const char *model =
                json_text(entry, json_get(entry, ENTRY(board_id)) ? ENTRY(board_id) : ENTRY(model));
            char *list = host_list(json_get(entry, ENTRY(node_ids)), "");
            columns_take(&columns,
                         format_text("%s%s%s", versions->string, model ? ", " : "", model ? model : ""));
            ADD_VALUES(&columns, entry, ENTRY(version),
                       json_get(entry, ENTRY(nic_count)) ? ENTRY(nic_count) : ENTRY(gpu_count));
            columns_take(&columns, format_text("%d", cJSON_GetArraySize(json_get(entry, ENTRY(node_ids)))));
            columns_add(&columns, strlen(list) <= LONGEST_LIST ? list : "(see --json)");
            free(list);
        }
    }
    print_table(&columns, "Versions", out);
}

static void print_outliers(const cJSON *outliers, const char *title, struct buffer *out)
{
    struct columns columns = start_table("PRODUCT MODEL FIELD VALUE USUAL NODES WHICH");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, outliers) {
        ADD_VALUES(&columns, entry, ENTRY(product), ENTRY(model), ENTRY(field), ENTRY(value),
                   ENTRY(usual_value));
        add_nodes(&columns, json_get(entry, ENTRY(nodes)), ENTRY(node_id));
    }
    print_table(&columns, title, out);
}

static void print_findings(const cJSON *roll_up, struct buffer *out)
{
    struct columns columns = start_table("SEVERITY CODE NODES WHICH");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(findings))) {
        ADD_VALUES(&columns, entry, ENTRY(severity), ENTRY(code));
        add_nodes(&columns, json_get(entry, ENTRY(node_ids)), "");
    }
    print_table(&columns, "Findings", out);
}

static void print_baseline(const cJSON *roll_up, struct buffer *out)
{
    struct columns columns = start_table("CODE PROFILE PATH EXPECTED ACTUAL NODES WHICH");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(baseline))) {
        ADD_VALUES(&columns, entry, ENTRY(code), ENTRY(profile), ENTRY(path), ENTRY(expected), ENTRY(actual));
        add_nodes(&columns, json_get(entry, ENTRY(node_ids)), "");
    }
    print_table(&columns, "Baseline", out);
    columns = start_table("PROFILE");
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(unused_profiles)))
        columns_add(&columns, entry->valuestring);
    print_table(&columns, "Profiles that fit no node", out);
}

static void print_node_lists(const cJSON *roll_up, struct buffer *out)
{
    static const struct {
        const char *key;
        const char *title;
    } lists[] = {{ROLL_UP(failing), "Failing"},
                 {ROLL_UP(unverified_nodes), "Unverified"},
                 {ROLL_UP(missing_nodes), "Never reported"},
                 {ROLL_UP(unexpected_nodes), "Not expected"},
                 {ROLL_UP(stale), "Stale"},
                 {ROLL_UP(clock_ahead), "Dated in the future"},
                 {ROLL_UP(incomplete), "Incomplete"},
                 {ROLL_UP(unknown_gpus), "With GPUs in an unknown state"}};
    for (size_t i = 0; i < COUNT(lists); i++) {
        const cJSON *nodes = json_get(roll_up, lists[i].key);
        if (!nodes || !nodes->child)
            continue;
        char *list = host_list(nodes, cJSON_IsString(nodes->child) ? "" : ENTRY(node_id));
        buffer_add(out, "\n");
        print_line(out, "%s (%d): %s", lists[i].title, cJSON_GetArraySize(nodes), list);
        free(list);
    }
}

static void print_conflicts(const cJSON *roll_up, struct buffer *out)
{
    struct columns columns = start_table("NODE SERIAL COLLECTED FILE");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(id_conflicts)))
        ADD_VALUES(&columns, entry, ENTRY(node_id), ENTRY(host_serial), ENTRY(collected_at), ENTRY(file));
    print_table(&columns, "One id on several servers", out);

    columns = start_table("UUID NODE GPU COLLECTED");
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(duplicate_uuids))) {
        const cJSON *place;
        cJSON_ArrayForEach (place, json_get(entry, ENTRY(places))) {
            ADD_VALUES(&columns, entry, ENTRY(uuid));
            ADD_VALUES(&columns, place, ENTRY(node_id), ENTRY(gpu_id), ENTRY(collected_at));
        }
    }
    print_table(&columns, "One GPU on several nodes", out);
}

void roll_up_print(const cJSON *roll_up, struct buffer *out)
{
    print_totals(roll_up, out);
    print_versions(roll_up, out);
    size_t length = out->length;
    print_outliers(json_get(roll_up, ROLL_UP(outliers)), "Outliers", out);
    print_outliers(json_get(roll_up, ROLL_UP(splits)), "Splits", out);
    print_findings(roll_up, out);
    print_baseline(roll_up, out);
    print_node_lists(roll_up, out);
    print_conflicts(roll_up, out);
    int bad_count = cJSON_GetArraySize(json_get(roll_up, ROLL_UP(bad_files)));
    if (bad_count)
        buffer_format(out, "\nSkipped as bad: %d, named on standard error\n", bad_count);
    if (out->length == length && json_count(roll_up, ROLL_UP(summary.node_count)))
        buffer_add(out, "\nNothing stands out.\n");
}

void roll_up_print_groups(const cJSON *roll_up, const struct selectors *paths, struct buffer *out)
{
    struct columns columns = {.width = paths->count + 5};
    for (size_t i = 0; i < paths->count; i++)
        columns_add(&columns, paths->items[i].name);
    columns_add_heading(&columns, "NODES GPUS USABLE STATES WHICH");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(roll_up, ROLL_UP(groups))) {
        for (const cJSON *key = json_get(entry, ENTRY(key))->child; key; key = key->next)
            columns_add(&columns, key->valuestring);
        ADD_VALUES(&columns, entry, ENTRY(node_count), ENTRY(gpu_count), ENTRY(usable_gpu_count));
        columns_take(&columns, show_states(json_get(entry, ENTRY(states))));
        columns_take(&columns, host_list(json_get(entry, ENTRY(node_ids)), ""));
    }
    print_table(&columns, "Groups", out);
}

/* A long list goes in blocks, each aligned by itself. */
void roll_up_print_matches(struct sink *sink, void *context)
{
    enum {
        BLOCK_ROWS = 1000
    };
    struct match_cursor cursor = {.fleet = context};
    struct columns columns = start_table("NODE GPU SLOT MODEL STATE SERIAL UUID COLLECTED LABELS");
    size_t count = 0;
    for (cJSON *match; sink_drain(sink) && (match = roll_up_next_match(&cursor)); cJSON_Delete(match)) {
        struct buffer labels = {0};
        const cJSON *label;
        cJSON_ArrayForEach (label, json_get(match, ENTRY(labels)))
            buffer_format(&labels, "%s=%s%s", label->string, label->valuestring, label->next ? " " : "");
        ADD_VALUES(&columns, match, ENTRY(node_id), ENTRY(gpu_id), ENTRY(pci_slot), ENTRY(model),
                   ENTRY(state), ENTRY(serial), ENTRY(uuid), ENTRY(collected_at));
        columns_take(&columns, buffer_take(&labels));
        if (++count % BLOCK_ROWS == 0)
            columns_print(&columns, &sink->text);
    }
    columns_print(&columns, &sink->text);
    if (!count)
        sink->text.length = 0;
}
