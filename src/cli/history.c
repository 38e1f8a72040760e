/* gpuinv history: the timeline of a node, a card or the fleet. */
#include "history/history.h"

#include "base/clock.h"
#include "base/host_list.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "history/keys.h"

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

static enum status write_history(const struct options *options, struct history *history, cJSON *misdated)
{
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

/* Ends the roll call. */
static void name_absent(struct expected_nodes *nodes)
{
    cJSON *absent = expected_nodes_end(nodes);
    char *list = host_list(absent, "");
    if (absent->child)
        diagnose("no document is from %s", list);
    free(list);
    cJSON_Delete(absent);
}

static enum status run_history(const struct options *options)
{
    struct expected_nodes nodes = expected_nodes_start(&options->nodes);
    struct archive archive = ARCHIVE_EMPTY;
    archive.nodes = nodes.count ? &nodes : NULL;
    archive.search = options->find;
    archive.drops_misdated = true;
    archive_read(&archive, options->operands, options->operand_count);
    struct history history = {.archive = &archive,
                              .since = options->since,
                              .is_for_people = output_format(options) == &table_format};
    history_make(&history);

    cJSON *misdated = list_misdated(&archive);
    enum status status =
        archive.documents.bad_files->child || history.has_lost_documents ? STATUS_USAGE : STATUS_OK;
    bool is_found = archive.servers.count && (!archive.search || history.card_places.count);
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
    history_free(&history);
    archive_free(&archive);
    return status;
}

const struct command history_command = {.name = "history",
                                        .operands = "PATH...",
                                        .fewest_operands = 1,
                                        .most_operands = SIZE_MAX,
                                        .groups = GROUP_FORMAT | GROUP_FIND | GROUP_HISTORY,
                                        .help = "what changed, when and where, from saved documents",
                                        .run = run_history,
                                        .formats = RESULT_FORMATS,
                                        .example = "history archive/ --since 7d"};
