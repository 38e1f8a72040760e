/* gpuinv fleet: roll up, search or list many documents. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "fleet/host_list.h"
#include "fleet/keys.h"
#include "fleet/page.h"
#include "fleet/report.h"
#include "render/columns.h"
#include "render/rows.h"

#include <stdlib.h>

#define NEVER_REPORTED "never reported"

static bool check_usage(const struct options *options, const struct format *format)
{
    bool is_list = format == &csv_format || format == &ndjson_format || format == &hostlist_format;
    const char *problem = NULL;
    if (options->questions.columns.count && format != &csv_format)
        problem = "--columns needs --format csv";
    else if (options->questions.groups.count && options->find)
        problem = "--group-by does not go with --find";
    else if (options->questions.groups.count && (is_list || format == &html_format))
        problem = "--group-by goes only with the report as a table, JSON or YAML";
    else if (options->find && format == &html_format)
        problem = "--find does not go with html, which has a search of its own";
    if (problem)
        diagnose("%s", problem);
    return !problem;
}

static void write_rows(struct sink *sink, void *context)
{
    struct fleet *fleet = context;
    if (fleet->questions->columns.count)
        questions_write_heading(fleet->questions, &sink->text);
    else if (fleet->rows == ROWS_CSV)
        csv_heading(&sink->text);
    for (size_t i = 0; i < fleet->node_count && sink_drain(sink); i++) {
        const struct fleet_node *node = fleet->nodes[i];
        for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++)
            if (fleet_lists(gpu))
                spool_read(&fleet->spool, gpu->row, &sink->text);
        sink->reason = sink->reason ? sink->reason : fleet->spool.reason;
    }
}

static bool lists_some(const struct fleet_node *node)
{
    for (size_t i = 0; i < node->gpu_count; i++)
        if (fleet_lists(&node->gpus[i]))
            return true;
    return false;
}

static enum status write_host_list(const struct options *options, const struct fleet *fleet)
{
    cJSON *ids = cJSON_CreateArray();
    enum status status = STATUS_OK;
    for (size_t i = 0; i < fleet->node_count; i++) {
        const char *id = fleet->nodes[i]->id;
        if (fleet->search && !lists_some(fleet->nodes[i]))
            continue;
        /* The line goes into commands, and an id is whatever a node has called itself. */
        if (host_list_can_hold(id)) {
            json_append(ids, cJSON_CreateString(id));
        } else {
            diagnose("the id '%s' is no host name, and is left out of the list", id);
            status = STATUS_USAGE;
        }
    }
    struct buffer text = {0};
    char *list = host_list(ids, "");
    if (*list)
        print_line(&text, "%s", list);
    free(list);
    cJSON_Delete(ids);
    return status_worst(status, output_write(options, &text));
}

static enum status write_matches(const struct options *options, struct fleet *fleet)
{
    if (output_format(options) == &table_format)
        return output_stream(options, report_print_matches, fleet);
    cJSON *rest = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(rest, REPORT(bad_files), fleet->shelf.bad_files);
    enum status status =
        output_list(options, (struct long_list){REPORT(matches), report_next_match,
                                                &(struct match_cursor){.fleet = fleet}, .rest = rest});
    cJSON_Delete(rest);
    return status;
}

static enum status write_result(const struct options *options, struct fleet *fleet,
                                const struct report_settings *settings, const cJSON *report)
{
    const struct format *format = output_format(options);
    if (fleet->rows)
        return output_stream(options, write_rows, fleet);
    if (format == &hostlist_format)
        return write_host_list(options, fleet);
    if (fleet->search)
        return write_matches(options, fleet);
    if (format == &html_format)
        return output_stream(options, page_write, &(struct page){fleet, settings, report});
    if (format != &table_format)
        return output_render(options, format, report);
    struct buffer text = {0};
    report_print_fleet(report, &text);
    report_print_groups(report, &fleet->questions->groups, &text);
    return output_write(options, &text);
}

/* A list has no place to say that a node could not look. */
static enum status judge_list(const struct fleet *fleet)
{
    size_t incomplete = 0;
    bool found = !fleet->search;
    for (size_t i = 0; i < fleet->node_count; i++) {
        incomplete += !fleet->nodes[i]->complete;
        found |= lists_some(fleet->nodes[i]);
    }
    if (!found)
        diagnose("no GPU's serial or UUID holds '%s'", fleet->search);
    if (incomplete && (!found || !fleet->search))
        diagnose("%zu of %zu nodes could not see everything; gpuinv fleet with no options names them",
                 incomplete, fleet->node_count);
    return found ? STATUS_OK : STATUS_NO;
}

static void name_nodes(const char *what, const cJSON *nodes)
{
    if (!cJSON_GetArraySize(nodes))
        return;
    char *list = host_list(nodes, cJSON_IsString(nodes->child) ? "" : ENTRY(node_id));
    diagnose("%s (%d): %s", what, cJSON_GetArraySize(nodes), list);
    free(list);
}

/* Says why, unless the result has. */
static enum status judge_strictly(const cJSON *report, bool is_shown)
{
    static const struct {
        const char *key;
        const char *what;
        enum status status;
    } lists[] = {{REPORT(failing), "failing", STATUS_NO},
                 {REPORT(unverified_nodes), "unverified", STATUS_UNVERIFIED},
                 {REPORT(clock_ahead), "dated in the future", STATUS_UNVERIFIED},
                 {REPORT(stale), "stale", STATUS_NO},
                 {REPORT(missing_nodes), NEVER_REPORTED, STATUS_NO}};
    enum status status = STATUS_OK;
    for (size_t i = 0; i < COUNT(lists); i++) {
        const cJSON *nodes = json_get(report, lists[i].key);
        status = cJSON_GetArraySize(nodes) ? status_worst(status, lists[i].status) : status;
        if (!is_shown)
            name_nodes(lists[i].what, nodes);
    }
    return status;
}

/* An empty answer may come from a typo, and must not pass for a healthy fleet. */
static enum status judge_questions(const struct fleet *fleet, bool is_strict)
{
    for (size_t i = 0; i < fleet->labels.count && fleet->servers.count; i++)
        if (!fleet->has_label[i])
            diagnose("no node has the label '%s'", fleet->labels.items[i]);
    if (fleet->node_count || !fleet->servers.count)
        return STATUS_OK;
    diagnose("--where picks no node; a value must match whole, and * stands for any text");
    return is_strict ? STATUS_NO : STATUS_OK;
}

static enum status answer(const struct options *options, struct fleet *fleet)
{
    bool is_report = !fleet->rows && !fleet->search && output_format(options) != &hostlist_format;
    struct report_settings settings = {options->at && options->at < time(NULL) ? options->at : time(NULL),
                                       options->stale, &options->expected_nodes};
    cJSON *report =
        is_report || options->strict || settings.expected->count ? report_fleet(fleet, &settings) : NULL;
    enum status status = write_result(options, fleet, &settings, report);
    status = status_worst(status, judge_questions(fleet, options->strict));
    if (fleet->rows || fleet->search)
        status = status_worst(status, judge_list(fleet));
    if (options->strict)
        status = status_worst(status,
                              judge_strictly(report, is_report && output_format(options) == &table_format));
    else if (!is_report)
        name_nodes(NEVER_REPORTED, json_get(report, REPORT(missing_nodes)));
    for (const cJSON *name = fleet->unused_profiles->child; name && !is_report; name = name->next)
        diagnose("the baseline's profile '%s' fits no node", name->valuestring);
    name_nodes("left out, because a value for --where could not be read", fleet->doubtful);
    cJSON_Delete(report);
    return status;
}

static enum status run_fleet(const struct options *options)
{
    const struct format *format = output_format(options);
    if (!check_usage(options, format))
        return STATUS_USAGE;
    char *search = options->find ? copy_text(options->find) : NULL;
    struct fleet fleet = FLEET_EMPTY;
    fleet.policy = &options->inventory.policy;
    fleet.questions = &options->questions;
    fleet.search = search && *text_trim(search) ? text_trim(search) : options->find;
    fleet.rows = format == &csv_format ? ROWS_CSV : format == &ndjson_format ? ROWS_NDJSON : ROWS_NONE;
    fleet.keeps_details = format == &html_format;
    fleet.until = options->at;
    fleet_read(&fleet, options->operands, options->operand_count);

    struct error error;
    enum status status = fleet.shelf.bad_files->child ? STATUS_USAGE : STATUS_OK;
    if (options->at && !fleet.servers.count && !status) {
        diagnose("no document is as old as --at asks");
        status = STATUS_NO;
    }
    if (!spool_check(&fleet.spool, &error)) {
        diagnose("%s", error.message);
        status = STATUS_OUTPUT;
    } else if (fleet.servers.count || !options->output || text_equal(options->output, "-")) {
        /* With nothing read, an empty report must not take the place of a file's last good one. */
        status = status_worst(status, answer(options, &fleet));
    }
    fleet_free(&fleet);
    free(search);
    return status;
}

const struct command fleet_command = {.name = "fleet",
                                      .operands = "PATH...",
                                      .fewest_operands = 1,
                                      .most_operands = SIZE_MAX,
                                      .groups = GROUP_FORMAT | GROUP_FLEET | GROUP_FIND | GROUP_VERDICT |
                                                GROUP_STRICT,
                                      .help = "roll up saved documents, from files and folders",
                                      .run = run_fleet,
                                      .formats = "table, json, yaml, ndjson, csv, html or hostlist"};
