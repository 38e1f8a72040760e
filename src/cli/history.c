/* gpuinv history: the timeline of a node, a card or the fleet. */
#include "history/history.h"

#include "base/clock.h"
#include "base/host_list.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "history/keys.h"
#include "history/summary_text.h"
#include "past/replay.h"

#include <stdlib.h>

static cJSON *list_misdated(const struct archive *archive)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < archive->misdated.count; i++) {
        struct stamp stamp = archive->misdated.items[i].stamp;
        cJSON *entry = json_add_object(list);
        json_set(entry, TIMELINE(file), json_string(archive->documents.files.items[stamp.file].path));
        json_set(entry, TIMELINE(collected_at), json_take_string(clock_format(stamp.collected)));
    }
    if (list->child)
        diagnose("documents that are left out because their clock was wrong: %zu, such as %s, dated %s",
                 archive->misdated.count, json_text(list->child, TIMELINE(file)),
                 json_text(list->child, TIMELINE(collected_at)));
    return list;
}

static enum status write_summary(const struct options *options, cJSON *summary)
{
    struct buffer text = {0};
    if (output_format(options) != &csv_format)
        return output_result(options, summary, summary_print);
    summary_print_csv(summary, &text);
    return output_write(options, &text);
}

static enum status write_history(const struct options *options, struct history *history, cJSON *misdated)
{
    if (history->summary)
        return write_summary(options, history->summary);
    if (history->is_for_people)
        return output_stream(options, history_print, history);
    cJSON *rest = cJSON_CreateObject();
    json_set(rest, TIMELINE(sightings), options->find ? history_describe_card_places(history) : NULL);
    cJSON_AddItemReferenceToObject(rest, TIMELINE(misdated), misdated);
    cJSON_AddItemReferenceToObject(rest, TIMELINE(bad_files), history->archive->documents.bad_files);
    enum status status =
        output_list(options, (struct long_list){TIMELINE(events), history_next_event, history, .rest = rest});
    cJSON_Delete(rest);
    return status;
}

static void name_absent(struct expected_nodes *nodes)
{
    cJSON *absent = expected_nodes_end(nodes);
    char *list = host_list(absent, "");
    if (absent->child)
        diagnose("no document is from %s", list);
    free(list);
    cJSON_Delete(absent);
}

/* As in fleet, --where asks each node's newest document. Returns whether any is picked. */
static bool pick(const struct options *options, struct archive *archive)
{
    bool is_any = false;
    for (size_t i = 0; i < archive->servers.count; i++) {
        struct archived_list *list = archive->servers.items[i]->data;
        cJSON *document = replay_load(archive, list, list->count - 1,
                                      questions_are_raw(&options->questions) ? READ_WHOLE : READ_UNORDERED);
        if (document)
            policy_judge_again(&options->inventory.policy, document);
        enum truth truth = document ? questions_pick(&options->questions, document) : TRUTH_UNKNOWN;
        if (truth == TRUTH_UNKNOWN)
            diagnose("%s is left out, because a value for --where could not be read",
                     archive->servers.items[i]->id);
        list->is_wanted &= truth == TRUTH_YES;
        is_any |= truth == TRUTH_YES;
        cJSON_Delete(document);
    }
    if (!is_any && archive->servers.count)
        diagnose("--where picks no node");
    return is_any;
}

static enum status run_history(const struct options *options)
{
    if (output_format(options) == &csv_format && !options->summary) {
        diagnose("history writes csv only with --summary");
        return STATUS_USAGE;
    }
    struct expected_nodes nodes = expected_nodes_start(&options->nodes);
    struct archive archive = ARCHIVE_EMPTY;
    archive.nodes = nodes.count ? &nodes : NULL;
    archive.search = options->find;
    archive.drops_misdated = true;
    archive.extent = questions_are_raw(&options->questions) ? READ_WHOLE : READ_UNORDERED;
    /* Where a card has been, and when it was first seen, takes all of the past. */
    archive.history_from = options->since && !options->find && !options->summary ? options->since : 1;
    archive.span.from = archive.history_from > 1 || archive.nodes ? time(NULL) : 0;
    archive_read(&archive, options->operands, options->operand_count);
    bool is_picked = !(options->given & GROUP_PICK) || pick(options, &archive);
    struct history history = {.archive = &archive,
                              .since = options->since,
                              .summary = options->summary ? cJSON_CreateObject() : NULL,
                              .is_for_people = output_format(options) == &table_format};
    history_make(&history);

    cJSON *misdated = list_misdated(&archive);
    enum status status =
        archive.documents.bad_files->child || history.has_lost_documents ? STATUS_USAGE : STATUS_OK;
    bool is_found = is_picked && archive.servers.count && (!archive.search || history.card_places.count);
    name_absent(&nodes);
    if (!is_found && archive.search && archive.servers.count)
        diagnose("no card's serial or UUID holds '%s'", archive.search);
    if (!is_found)
        status = status_worst(status, STATUS_NO);
    if (!archive_check(&archive))
        status = STATUS_OUTPUT;
    else if (is_found || (!history.is_for_people && !options->output))
        status = status_worst(status, write_history(options, &history, misdated));
    cJSON_Delete(misdated);
    cJSON_Delete(history.summary);
    history_free(&history);
    archive_free(&archive);
    return status;
}

const struct command history_command = {.name = "history",
                                        .operands = "PATH...",
                                        .fewest_operands = 1,
                                        .most_operands = SIZE_MAX,
                                        .groups = GROUP_FORMAT | GROUP_FIND | GROUP_HISTORY | GROUP_NODE |
                                                  GROUP_PICK,
                                        .help = "what changed, when and where, from saved documents",
                                        .run = run_history,
                                        .formats = "table, json, yaml or csv",
                                        .example = "history archive/ --since 7d"};
