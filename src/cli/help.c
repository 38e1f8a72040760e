/* The help text, from the tables of commands and options. */
#include "cli/help.h"

#include "base/text.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/output.h"
#include "probe/values.h"

#include <stdlib.h>
#include <string.h>

static const char *heading_of(enum option_group group)
{
    static const struct symbol headings[] = {
        {GROUP_FORMAT, "Output"},
        {GROUP_DOCUMENT | GROUP_FROM | GROUP_COMPARE, "Document"},
        {GROUP_STRICT | GROUP_CHECK | GROUP_VERDICT, "Verdict"},
        {GROUP_COLLECT, "Collection"},
        {GROUP_STATE | GROUP_STATE_FOLDER | GROUP_POST, "Delivery"},
        {GROUP_NETBOX, "NetBox"},
        {GROUP_SEND | GROUP_PUSH, "Delivery and NetBox"},
        {GROUP_FLEET | GROUP_PICK | GROUP_NODE | GROUP_FIND | GROUP_HISTORY, "Fleet and history"},
        {GROUP_BASELINE, "Baseline"},
        {UINT64_MAX, "General"},
    };
    const struct symbol *heading = headings;
    while (!(heading->value & group))
        heading++;
    return heading->name;
}

static void add_row(struct buffer *out, char *left, const char *help)
{
    buffer_format(out, "  %-29s  %s\n", left, help);
    free(left);
}

static void add_help(const struct command *chosen, struct buffer *out)
{
    buffer_add(out, "Inventory of a node's GPUs.\n\nSources:");
    for (const struct source *const *source = sources; *source; source++)
        buffer_format(out, " %s%s", (*source)->name, source[1] ? "," : "\n\nUsage:\n");
    for (const struct command *const *each = commands; *each; each++) {
        const struct command *command = *each;
        if (!chosen->name || chosen == command)
            add_row(out,
                    format_text("gpuinv %s%s%s", command->name ? command->name : "", command->name ? " " : "",
                                command->operands),
                    command->help);
    }
    buffer_format(out, "\nExample:\n    $ gpuinv %s\n", chosen->example);
    const char *heading = "";
    for (const struct option *option = option_table; option->name; option++) {
        if (chosen->name ? !((chosen->groups | GROUP_GENERAL) & option->group) : !option->is_common)
            continue;
        if (strcmp(heading, heading_of(option->group)) != 0)
            buffer_format(out, "\n%s:\n", heading_of(option->group));
        heading = heading_of(option->group);
        char letter[] = {'-', option->letter, ',', '\0'};
        add_row(out,
                format_text("%3s --%s %s", option->letter ? letter : "", option->name,
                            option->argument ? option->argument : ""),
                chosen->formats && text_equal(option->name, "format") ? chosen->formats : option->help);
    }
    if (!chosen->name)
        buffer_add(
            out,
            "\nEach command has its own --help. That of push has all options for collection and delivery.\n");
    buffer_add(out, "\nExit status: 0 done, also when a driver failed; 1 the answer is no; 2 bad usage or "
                    "input;\n3 not written or not delivered; 4 unverified. See gpuinv(1).\n");
}

enum status help_print(const struct options *options)
{
    struct buffer text = {0};
    if (options->help)
        add_help(options->command, &text);
    else
        buffer_add(&text, "gpuinv " GPUINV_VERSION " (schema " SCHEMA_VERSION ")\n");
    return output_write(&(struct options){0}, &text);
}
