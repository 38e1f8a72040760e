/* gpuinv diff: what changed between two documents, or since one. */
#include "diff/diff.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/document.h"
#include "cli/from_folder.h"
#include "cli/output.h"
#include "diff/keys.h"
#include "history/folder_diff.h"

static bool check_usage(const struct options *options, const char *new_path)
{
    if (text_equal(options->operands[0], "-") && text_equal(new_path, "-")) {
        diagnose("only one of OLD and NEW can be standard input");
        return false;
    }
    return !new_path || document_check_uncollected(options, "diff OLD NEW");
}

/* Without the old expectation, a GPU that is still missing would have its finding cleared. A run that
 * skips sources cannot count. */
static cJSON *collect_like(const cJSON *old, struct options options)
{
    uint64_t expected;
    if (options.inventory.expected_gpus == NO_EXPECTATION &&
        sources_are_all_asked(&options.inventory.collect) &&
        json_to_unsigned(old, DOCUMENT(summary.expected_gpu_count), &expected) && expected <= INT64_MAX)
        options.inventory.expected_gpus = (int64_t)expected;
    return document_obtain(&options, EVERY_SOURCE);
}

static enum status write_folder_diff(const struct options *options, struct archive *old, struct archive *new)
{
    struct folder_diff diff = folder_diff_make(old, new);
    enum status status = diff.has_lost_documents                    ? STATUS_USAGE
                         : json_is_true(diff.result, DIFF(changed)) ? STATUS_NO
                                                                    : STATUS_OK;
    if (!archive_check(old) || !archive_check(new))
        status = STATUS_OUTPUT;
    else
        status = status_worst(status, output_format(options) == &table_format
                                          ? output_stream(options, folder_diff_print, &diff)
                                          : output_render(options, output_format(options), diff.result));
    folder_diff_free(&diff);
    return status;
}

static enum status compare_fleets(const struct options *options)
{
    if (options->operand_count < 2) {
        diagnose("%s is a folder, so NEW must be given too; gpuinv history tells what changed within one",
                 options->operands[0]);
        return STATUS_USAGE;
    }
    struct archive archives[2];
    enum status status = STATUS_OK;
    for (size_t side = 0; side < COUNT(archives); side++) {
        archives[side] = ARCHIVE_EMPTY;
        archives[side].keeps_only_newest = true;
        archive_read(&archives[side], &options->operands[side], 1);
        status = archives[side].documents.bad_files->child ? STATUS_USAGE : status;
    }
    /* A side that could not be read at all does not show that every node is gone. */
    if (archives[0].servers.count && archives[1].servers.count)
        status = status_worst(status, write_folder_diff(options, &archives[0], &archives[1]));
    archive_free(&archives[0]);
    archive_free(&archives[1]);
    return status;
}

static enum status run_diff(const struct options *options)
{
    const char *new_path = options->operand_count > 1 ? options->operands[1] : NULL;
    if (!check_usage(options, new_path))
        return STATUS_USAGE;
    if (is_folder(options->operands[0]) || is_folder(new_path))
        return compare_fleets(options);
    cJSON *old = document_load(options->operands[0], READ_WHOLE);
    if (!old)
        return STATUS_USAGE;
    cJSON *new = new_path ? document_load(new_path, READ_WHOLE) : collect_like(old, *options);
    enum status status = STATUS_USAGE;
    if (new) {
        cJSON *diff = diff_make(old, new);
        status = status_worst(json_is_true(diff, DIFF(changed)) ? STATUS_NO : STATUS_OK,
                              output_result(options, diff, diff_print));
        cJSON_Delete(diff);
    }
    cJSON_Delete(new);
    cJSON_Delete(old);
    return status;
}

const struct command diff_command = {.name = "diff",
                                     .operands = "OLD [NEW]",
                                     .fewest_operands = 1,
                                     .most_operands = 2,
                                     .groups = GROUP_FORMAT | GROUP_COLLECT,
                                     .help =
                                         "what changed in a node or a folder; NEW defaults to this node now",
                                     .run = run_diff,
                                     .formats = RESULT_FORMATS,
                                     .example = "diff yesterday.json"};
