/* One row for each server, GPU and NIC. */
#include "history/summary_text.h"

#include "base/text.h"
#include "document/document.h"
#include "history/keys.h"
#include "render/columns.h"
#include "render/rows.h"

#include <stdlib.h>

/* Such as "remapped_rows 0 to 19", for those that have moved. */
static char *show_counters(const cJSON *device)
{
    struct buffer text = {0};
    const cJSON *counter;
    cJSON_ArrayForEach (counter, json_get(device, TIMELINE(counters)))
        if (json_count(counter, TIMELINE(first)) != json_count(counter, TIMELINE(last)))
            buffer_format(&text, "%s%s %s to %s", text.length ? ", " : "", json_text(counter, TIMELINE(name)),
                          json_get(counter, TIMELINE(first))->valuestring,
                          json_get(counter, TIMELINE(last))->valuestring);
    return text.data;
}

static void add_cells(struct columns *columns, const cJSON *item, const char *const *keys)
{
    for (; *keys; keys++)
        columns_take(columns, show_value(json_get(item, *keys)));
}

void summary_print(const cJSON *result, struct buffer *out)
{
    struct columns nodes = {.width = 4};
    struct columns devices = {.width = 6};
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(result, TIMELINE(nodes))) {
        if (!json_count(item, TIMELINE(episodes)) && !json_count(item, TIMELINE(hours_silent)))
            continue;
        if (!nodes.count)
            columns_add_heading(&nodes, "NODE EPISODES HOURS_FAILING HOURS_SILENT");
        add_cells(&nodes, item,
                  (const char *const[]){TIMELINE(node_id), TIMELINE(episodes), TIMELINE(hours_failing),
                                        TIMELINE(hours_silent), NULL});
    }
    cJSON_ArrayForEach (item, json_get(result, TIMELINE(devices))) {
        char *counters = show_counters(item);
        if (!counters && !json_count(item, TIMELINE(episodes)))
            continue;
        if (!devices.count)
            columns_add_heading(&devices, "NODE DEVICE SERIAL EPISODES HOURS_UNUSABLE COUNTERS");
        columns_add(&devices, json_text(item, TIMELINE(node_id)));
        columns_add(&devices, finding_subject(item));
        add_cells(
            &devices, item,
            (const char *const[]){TIMELINE(serial), TIMELINE(episodes), TIMELINE(hours_unusable), NULL});
        columns_take(&devices, counters);
    }
    const char *between = nodes.count && devices.count   ? "\n"
                          : nodes.count || devices.count ? ""
                                                         : "No episodes, and no counter has moved.\n";
    columns_print(&nodes, out);
    buffer_add(out, between);
    columns_print(&devices, out);
}

static void print_row(const cJSON *item, struct buffer *out)
{
    static const char *const keys[] = {
        TIMELINE(model),         TIMELINE(serial),       TIMELINE(uuid),
        TIMELINE(first_at),      TIMELINE(last_at),      TIMELINE(episodes),
        TIMELINE(hours_failing), TIMELINE(hours_silent), TIMELINE(hours_unusable)};
    buffer_add(out, json_get(item, TIMELINE(gpu_id))   ? "gpu,"
                    : json_get(item, TIMELINE(nic_id)) ? "nic,"
                                                       : "node,");
    csv_add_text(out, json_text(item, TIMELINE(node_id)));
    buffer_add(out, ",");
    csv_add_text(out, finding_subject(item) ? finding_subject(item) : "");
    for (size_t i = 0; i < COUNT(keys); i++) {
        buffer_add(out, ",");
        csv_add_text(out, json_get(item, keys[i]) ? json_get(item, keys[i])->valuestring : "");
    }
    char *counters = show_counters(item);
    buffer_add(out, ",");
    csv_add_text(out, counters ? counters : "");
    buffer_add(out, "\n");
    free(counters);
}

void summary_print_csv(const cJSON *result, struct buffer *out)
{
    buffer_add(out, "kind,node_id,device_id,model,serial,uuid,first_at,last_at,episodes,hours_failing,hours_"
                    "silent,hours_unusable,counters\n");
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(result, TIMELINE(nodes)))
        print_row(item, out);
    cJSON_ArrayForEach (item, json_get(result, TIMELINE(devices)))
        print_row(item, out);
}
