/* gpuinv fleet: roll up, search or list many documents. */
#include "base/host_list.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/fleet_formats.h"
#include "cli/output.h"
#include "fleet/keys.h"
#include "fleet/roll_up.h"

#include <stdlib.h>

#define NEVER_REPORTED "never reported"

static bool check_usage(const struct options *options, const struct fleet_format *format)
{
    const char *problem = NULL;
    if (options->questions.columns.count && format->format != &csv_format)
        problem = "--columns needs --format csv";
    else if (options->questions.groups.count && !format->shows_groups)
        problem = "--group-by goes only with the report as a table, JSON or YAML";
    else if (options->find && !format->write_found)
        problem = "--find does not go with html, which has a search of its own, or with ansible or slurm";
    else if (options->rows != ROWS_OF_GPUS && !format->write_row)
        problem = "--rows needs --format csv or ndjson";
    if (problem)
        diagnose("%s", problem);
    return !problem;
}

/* A list has no place to say that a node could not look. */
static enum status judge_list(const struct fleet *fleet)
{
    size_t incomplete = 0;
    bool found = !fleet->maker.search;
    for (size_t i = 0; i < fleet->node_count; i++) {
        incomplete += !fleet->nodes[i]->complete;
        found |= fleet->maker.row_kind == ROWS_OF_NICS ? fleet->nodes[i]->rows.length != 0
                                                       : fleet_lists_some(fleet->nodes[i]);
    }
    if (!found)
        diagnose("no GPU's serial or UUID holds '%s'", fleet->maker.search);
    if (incomplete && (!found || !fleet->maker.search))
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
static enum status judge_strictly(const cJSON *roll_up, bool is_shown)
{
    static const struct {
        const char *key;
        const char *what;
        enum status status;
    } lists[] = {{ROLL_UP(failing), "failing", STATUS_NO},
                 {ROLL_UP(unverified_nodes), "unverified", STATUS_UNVERIFIED},
                 {ROLL_UP(clock_ahead), "dated in the future", STATUS_UNVERIFIED},
                 {ROLL_UP(stale), "stale", STATUS_NO},
                 {ROLL_UP(missing_nodes), NEVER_REPORTED, STATUS_NO}};
    enum status status = STATUS_OK;
    for (size_t i = 0; i < COUNT(lists); i++) {
        const cJSON *nodes = json_get(roll_up, lists[i].key);
        status = cJSON_GetArraySize(nodes) ? status_worst(status, lists[i].status) : status;
        if (!is_shown)
            name_nodes(lists[i].what, nodes);
    }
    return status;
}

/* An empty answer may come from a typo, and must not pass for a healthy fleet. */
static enum status judge_questions(const struct fleet *fleet, bool is_strict)
{
    for (size_t i = 0; i < fleet->labels.count && fleet->all_count; i++)
        if (!fleet->has_label[i])
            diagnose("no node has the label '%s'", fleet->labels.items[i]);
    size_t brief = 0;
    for (size_t i = 0; i < fleet->all_count; i++)
        brief += fleet->all[i]->is_brief;
    if (brief)
        diagnose("the question needs raw attributes, but %zu of %zu nodes' documents are brief; collect them "
                 "without --brief",
                 brief, fleet->all_count);
    if (fleet->node_count || !fleet->all_count)
        return STATUS_OK;
    if (!fleet->doubtful->child)
        diagnose("--where picks no node; after =, a value must match whole, and * stands for any text");
    return is_strict ? STATUS_NO : STATUS_OK;
}

static time_t moment_of(const struct options *options)
{
    return options->at && options->at < time(NULL) ? options->at : time(NULL);
}

static enum status answer(const struct options *options, const struct fleet_format *format,
                          struct fleet *fleet)
{
    bool is_roll_up = format->shows_roll_up && !fleet->maker.search;
    struct roll_up_settings settings = {moment_of(options), options->stale, &options->expected_nodes,
                                        &options->nodes};
    cJSON *roll_up =
        is_roll_up || options->strict || settings.expected->count ? roll_up_make(fleet, &settings) : NULL;
    enum status status = (fleet->maker.search ? format->write_found : format->write)(
        &(struct fleet_answer){options, fleet, settings, roll_up});
    status = status_worst(status, judge_questions(fleet, options->strict));
    if (format->write_row || fleet->maker.search)
        status = status_worst(status, judge_list(fleet));
    if (options->strict)
        status = status_worst(status,
                              judge_strictly(roll_up, is_roll_up && output_format(options) == &table_format));
    else if (!is_roll_up)
        name_nodes(NEVER_REPORTED, json_get(roll_up, ROLL_UP(missing_nodes)));
    for (const cJSON *name = fleet->unused_profiles->child; name && !is_roll_up; name = name->next)
        diagnose("the baseline's profile '%s' fits no node", name->valuestring);
    name_nodes("left out, because a value for --where could not be read", fleet->doubtful);
    cJSON_Delete(roll_up);
    return status;
}

static enum status run_fleet(const struct options *options)
{
    const struct fleet_format *format = fleet_format_named(output_format(options)->name);
    if (!check_usage(options, format))
        return STATUS_USAGE;
    struct expected_nodes nodes = expected_nodes_start(&options->nodes);
    struct fleet fleet = FLEET_EMPTY;
    fleet.maker.policy = &options->inventory.policy;
    struct fleet_questions questions = options->questions;
    struct fleet_questions usual = {0};
    struct error error;
    if (format->format == &csv_format && options->rows != ROWS_OF_GPUS && !questions.columns.count) {
        questions_set_usual_columns(&usual, options->rows == ROWS_OF_NICS);
        questions.columns = usual.columns;
    }
    fleet.maker.questions = &questions;
    fleet.maker.row_kind = options->rows;
    fleet.maker.needs_labels = format->needs_labels || options->find;
    fleet.maker.search = options->find;
    fleet.maker.write_row = format->write_row;
    fleet.maker.describe = format->describe;
    fleet.archive.nodes = nodes.count ? &nodes : NULL;
    fleet.archive.span = (struct time_span){moment_of(options) - options->stale / 1000, options->at};
    fleet.archive.trend_from = format->shows_trends ? moment_of(options) - PAST_SECONDS : 0;
    fleet_read(&fleet, options->operands, options->operand_count);

    bool lacks_nodes = nodes.count && !fleet.all_count;
    cJSON *absent = expected_nodes_end(&nodes);
    name_nodes("no document is from these", absent);
    cJSON_Delete(absent);

    enum status status = fleet.archive.documents.bad_files->child ? STATUS_USAGE : STATUS_OK;
    if (options->at && !fleet.all_count && !status) {
        diagnose("no document is as old as --at asks");
        status = STATUS_NO;
    }
    status = lacks_nodes ? status_worst(status, STATUS_NO) : status;
    if (!archive_check(&fleet.archive)) {
        status = STATUS_OUTPUT;
    } else if (!spool_check(&fleet.maker.spool, &error)) {
        diagnose("%s", error.message);
        status = STATUS_OUTPUT;
    } else if (fleet.all_count || !options->output || text_equal(options->output, "-")) {
        /* With nothing read, an empty report must not take the place of a file's last good one. */
        status = status_worst(status, answer(options, format, &fleet));
    }
    fleet_free(&fleet);
    questions_free(&usual);
    return status;
}

static const struct format *find_format(const char *name)
{
    return fleet_format_named(name) ? fleet_format_named(name)->format : NULL;
}

const struct command fleet_command = {
    .name = "fleet",
    .operands = "PATH...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .groups =
        GROUP_FORMAT | GROUP_FLEET | GROUP_PICK | GROUP_NODE | GROUP_FIND | GROUP_VERDICT | GROUP_STRICT,
    .help = "roll up saved documents, from files and folders",
    .run = run_fleet,
    .formats = "table, json, yaml, ndjson, csv, html, hostlist, ansible or slurm",
    .find_format = find_format,
    .example = "fleet nodes/ --where 'gpus.driver.version<580' --format hostlist"};
