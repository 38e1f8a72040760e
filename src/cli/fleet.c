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
        problem = "--find does not go with html, which has a search of its own";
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
        found |= fleet_lists_some(fleet->nodes[i]);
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
    for (size_t i = 0; i < fleet->labels.count && fleet->servers.count; i++)
        if (!fleet->has_label[i])
            diagnose("no node has the label '%s'", fleet->labels.items[i]);
    if (fleet->node_count || !fleet->servers.count)
        return STATUS_OK;
    diagnose("--where picks no node; a value must match whole, and * stands for any text");
    return is_strict ? STATUS_NO : STATUS_OK;
}

static enum status answer(const struct options *options, const struct fleet_format *format,
                          struct fleet *fleet)
{
    bool is_roll_up = format->shows_roll_up && !fleet->maker.search;
    struct roll_up_settings settings = {options->at && options->at < time(NULL) ? options->at : time(NULL),
                                        options->stale, &options->expected_nodes};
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
    const struct fleet_format *format = fleet_format_of(output_format(options));
    if (!check_usage(options, format))
        return STATUS_USAGE;
    struct fleet fleet = FLEET_EMPTY;
    fleet.maker.policy = &options->inventory.policy;
    fleet.maker.questions = &options->questions;
    fleet.maker.search = options->find;
    fleet.maker.write_row = format->write_row;
    fleet.maker.describe = format->describe;
    fleet.until = options->at;
    fleet_read(&fleet, options->operands, options->operand_count);

    struct error error;
    enum status status = fleet.documents.bad_files->child ? STATUS_USAGE : STATUS_OK;
    if (options->at && !fleet.servers.count && !status) {
        diagnose("no document is as old as --at asks");
        status = STATUS_NO;
    }
    if (!spool_check(&fleet.maker.spool, &error)) {
        diagnose("%s", error.message);
        status = STATUS_OUTPUT;
    } else if (fleet.servers.count || !options->output || text_equal(options->output, "-")) {
        /* With nothing read, an empty report must not take the place of a file's last good one. */
        status = status_worst(status, answer(options, format, &fleet));
    }
    fleet_free(&fleet);
    return status;
}

const struct command fleet_command = {
    .name = "fleet",
    .operands = "PATH...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = GROUP_FORMAT | GROUP_FLEET | GROUP_FIND | GROUP_VERDICT | GROUP_STRICT,
    .help = "roll up saved documents, from files and folders",
    .run = run_fleet,
    .formats = "table, json, yaml, ndjson, csv, html or hostlist",
    .example = "fleet nodes/ --where 'gpus.driver.version<580' --format hostlist"};
