/* One function and one row for each format. */
#include "cli/fleet_formats.h"

#include "base/host_list.h"
#include "base/text.h"
#include "cli/output.h"
#include "fleet/ansible.h"
#include "fleet/keys.h"
#include "fleet/slurm.h"
#include "render/columns.h"
#include "report/page.h"

#include <stdlib.h>
#include <strings.h>

/* These render no document. */
static const struct format html_format = {.name = "html"}, hostlist_format = {.name = "hostlist"},
                           ansible_format = {.name = "ansible"}, slurm_format = {.name = "slurm"};

static void produce_rows(struct sink *sink, void *context)
{
    struct fleet *fleet = context;
    if (fleet->maker.questions->columns.count)
        questions_write_heading(fleet->maker.questions, &sink->text);
    else if (fleet->maker.write_row == csv_row)
        csv_heading(&sink->text);
    for (size_t i = 0; i < fleet->node_count && sink_drain(sink); i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++)
            if (fleet_lists(gpu) && gpu->row.length)
                spool_read(&fleet->maker.spool, gpu->row, &sink->text);
        if (node->rows.length &&
            (fleet->maker.row_kind == ROWS_OF_NICS || !fleet->maker.search || fleet_lists_some(node)))
            spool_read(&fleet->maker.spool, node->rows, &sink->text);
        sink->reason = sink->reason ? sink->reason : fleet->maker.spool.reason;
    }
}

static enum status write_rows(const struct fleet_answer *answer)
{
    return output_stream(answer->options, produce_rows, answer->fleet);
}

/* Frees both. */
static enum status write_with_omissions(const struct fleet_answer *answer, struct buffer *text,
                                        cJSON *omitted)
{
    for (const cJSON *id = omitted->child; id; id = id->next)
        if (!id->next || !text_equal(id->valuestring, id->next->valuestring))
            diagnose("the id '%s' could be taken for something other than one host, and is left out",
                     id->valuestring);
    enum status status =
        status_worst(omitted->child ? STATUS_USAGE : STATUS_OK, output_write(answer->options, text));
    cJSON_Delete(omitted);
    return status;
}

static enum status write_inventory(const struct fleet_answer *answer)
{
    struct buffer text = {0};
    cJSON *omitted = cJSON_CreateArray();
    cJSON *inventory = ansible_make_inventory(answer->fleet, &answer->settings, omitted);
    json_format.render(inventory, JSON_INDENTED, &text);
    cJSON_Delete(inventory);
    return write_with_omissions(answer, &text, omitted);
}

static enum status write_node_lines(const struct fleet_answer *answer)
{
    struct buffer text = {0};
    cJSON *omitted = cJSON_CreateArray();
    slurm_print_nodes(answer->fleet, omitted, &text);
    return write_with_omissions(answer, &text, omitted);
}

static enum status write_host_list(const struct fleet_answer *answer)
{
    const struct fleet *fleet = answer->fleet;
    cJSON *ids = cJSON_CreateArray();
    cJSON *omitted = cJSON_CreateArray();
    for (size_t i = 0; i < fleet->node_count; i++)
        if (!fleet->maker.search || fleet_lists_some(fleet->nodes[i]))
            json_append(ids, cJSON_CreateString(fleet->nodes[i]->id));
    struct buffer text = {0};
    char *list = host_list_for_commands(ids, omitted);
    if (*list)
        print_line(&text, "%s", list);
    free(list);
    cJSON_Delete(ids);
    return write_with_omissions(answer, &text, omitted);
}

static enum status write_table(const struct fleet_answer *answer)
{
    struct buffer text = {0};
    roll_up_print(answer->roll_up, &text);
    roll_up_print_groups(answer->roll_up, &answer->fleet->maker.questions->groups, &text);
    return output_write(answer->options, &text);
}

static enum status write_table_of_matches(const struct fleet_answer *answer)
{
    return output_stream(answer->options, roll_up_print_matches, answer->fleet);
}

static enum status write_tree(const struct fleet_answer *answer)
{
    return output_render(answer->options, output_format(answer->options), answer->roll_up);
}

static enum status write_matches(const struct fleet_answer *answer)
{
    cJSON *rest = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(rest, ROLL_UP(bad_files), answer->fleet->archive.documents.bad_files);
    enum status status = output_list(
        answer->options, (struct long_list){ROLL_UP(matches), roll_up_next_match,
                                            &(struct match_cursor){.fleet = answer->fleet}, .rest = rest});
    cJSON_Delete(rest);
    return status;
}

static enum status write_page(const struct fleet_answer *answer)
{
    return output_stream(answer->options, page_write,
                         &(struct page){answer->fleet, &answer->settings, answer->roll_up});
}

static const struct fleet_format rows[] = {
    {&table_format, write_table, write_table_of_matches, .shows_roll_up = true, .shows_groups = true},
    {&json_format, write_tree, write_matches, .shows_roll_up = true, .shows_groups = true},
    {&yaml_format, write_tree, write_matches, .shows_roll_up = true, .shows_groups = true},
    {&csv_format, write_rows, write_rows, .write_row = csv_row},
    {&ndjson_format, write_rows, write_rows, .write_row = ndjson_row},
    {&hostlist_format, write_host_list, .write_found = write_host_list},
    {&ansible_format, write_inventory, .needs_labels = true},
    {&slurm_format, write_node_lines, .describe = slurm_describe_node},
    {&html_format, write_page, .describe = page_describe_node, .needs_labels = true, .shows_roll_up = true,
     .shows_trends = true},
};

const struct fleet_format *fleet_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT(rows); i++)
        if (strcasecmp(rows[i].format->name, name) == 0)
            return &rows[i];
    return NULL;
}
