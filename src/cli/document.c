/* Getting a command its document. */
#include "cli/document.h"
#include "checks/digest.h"
#include "cli/command.h"
#include "cli/from_folder.h"
#include "cli/output.h"
#include "document/fingerprint.h"
#include "document/redact.h"

cJSON *document_load(const char *path, enum read_extent extent)
{
    struct error error;
    cJSON *document = read_document(path, extent, &error);
    if (!document)
        diagnose("%s", error.message);
    return document;
}

/* Applying a label or a node id to a saved document would leave it with a false fingerprint. */
bool document_check_uncollected(const struct options *options, const char *because)
{
    if (options->given & GROUP_COLLECT)
        diagnose("collection options, such as --source, --label and --node-id, do not go with %s: a saved "
                 "document is taken as it is",
                 because);
    return !(options->given & GROUP_COLLECT);
}

static void renew_digest(cJSON *document)
{
    if (json_get(document, DOCUMENT(digest)))
        digest_set(document);
    shape_arrange(document_shape(), document);
}

void document_redact(cJSON *document)
{
    redact(document);
    json_set(document, DOCUMENT(fingerprint), json_take_string(fingerprint_make(document)));
    renew_digest(document);
}

/* A document that is only converted or passed on stays as it was saved. */
static bool shows_verdict(const struct options *options)
{
    const struct format *format = output_format(options);
    return options->command == &check_command || options->strict || options->given & GROUP_VERDICT ||
           ((format != &json_format && format != &yaml_format) && !delivery_is_wanted(&options->delivery) &&
            !options->named_output);
}

cJSON *document_judge(const struct options *options, cJSON *document)
{
    if (document && shows_verdict(options)) {
        policy_judge_again(&options->inventory.policy, document);
        renew_digest(document);
    }
    return document;
}

cJSON *document_obtain(const struct options *options, source_set wanted)
{
    if (options->nodes.count && !is_folder(options->from)) {
        diagnose("--node needs a folder in --from");
        return NULL;
    }
    if (options->from && !document_check_uncollected(options, "--from"))
        return NULL;
    if (options->from)
        return document_judge(options, is_folder(options->from) && options->command->groups & GROUP_NODE
                                           ? folder_load_newest(options)
                                           : document_load(options->from, READ_WHOLE));
    struct inventory_options inventory = options->inventory;
    inventory.collect.sources &= wanted;
    inventory.has_memory = true;
    inventory.memory.sysroot = inventory.collect.sysroot;
    if (options->delivery.dry_run && options->delivery.post.state_folder)
        inventory.memory.configured_folder = (char *)options->delivery.post.state_folder;
    else
        inventory.memory.state_folder = options->delivery.post.state_folder;
    return inventory_take(&inventory);
}
