/* Reading the command line. getopt_long cannot be told to refuse abbreviations. */
#include "cli/arguments.h"

#include "base/nearest.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/config.h"
#include "document/placeholders.h"

#include <stdlib.h>
#include <string.h>

/* These decide whether and how the config file is read. */
#define BEFORE_CONFIG (GROUP_GENERAL | GROUP_FROM)

/* An option as it was given. */
struct flag {
    const struct option *option;
    char *value;
};

static const struct option *find_letter(char letter)
{
    for (const struct option *option = option_table; option->name; option++)
        if (option->letter == letter)
            return option;
    return NULL;
}

static const struct format *find_format(const char *name)
{
    for (const struct format *const *format = formats; *format; format++)
        if (text_equal((*format)->name, name))
            return *format;
    return fleet_command.find_format(name);
}

/* Messages show only an option's name: its value may be a secret. */
static void refuse_option(const char *argument, int length, const char *name, struct error *error)
{
    const struct option *nearest = option_nearest(name);
    const struct format *format = option_find(name) ? NULL : find_format(name);
    if (format)
        fail(error, "unknown option %.*s; did you mean --format %s?", length, argument, format->name);
    else if (nearest && length > 2)
        fail(error, "unknown option %.*s; did you mean --%s?", length, argument, nearest->name);
    else
        fail(error, "unknown option %.*s; see gpuinv --help", length, argument);
}

static bool identify(char *argument, struct flag *flag, struct error *error)
{
    bool is_long = argument[1] == '-';
    int length = (int)strcspn(argument, "=");
    char *name = format_text("%.*s", length - 1 - is_long, argument + 1 + is_long);
    flag->option = is_long ? option_find(name) : option_find(name) ? NULL : find_letter(argument[1]);
    flag->value =
        is_long ? (argument[length] ? argument + length + 1 : NULL) : (argument[2] ? argument + 2 : NULL);
    if (!flag->option)
        refuse_option(argument, length, name, error);
    free(name);
    return flag->option != NULL;
}

/* Reads one option, and its value if that is the next argument. */
static bool read_flag(char ***arguments, struct flag *flag, struct error *error)
{
    if (!identify(**arguments, flag, error))
        return false;
    const struct option *option = flag->option;
    if (!option->argument)
        return !flag->value || fail(error, "--%s takes no value", option->name);
    if (flag->value)
        return true;
    flag->value = *++*arguments;
    return (flag->value && !text_starts(flag->value, "--")) ||
           fail(error, "--%s needs a value: %s", option->name, option->argument);
}

static bool choose_command(const char *word, struct options *options, struct error *error)
{
    struct nearest nearest = {.wanted = word};
    for (const struct command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, word))
            options->command = *command;
        nearest_offer(&nearest, (*command)->name);
    }
    if (options->command)
        return true;
    return nearest.name ? fail(error, "unknown command '%s'; did you mean %s?", word, nearest.name)
                        : fail(error, "unknown command '%s'; see gpuinv --help", word);
}

static bool take_word(char *word, const struct flag *last, struct options *options, struct error *error)
{
    if (!options->command && choose_command(word, options, error))
        return true;
    /* The word may well be the header's value, and so a secret. */
    if (last && last->option->value == VALUE_HEADER)
        return fail(error, "a stray word follows --header; put the whole header in quotes: 'Name: value'");
    if (options->command)
        options->operands[options->operand_count++] = word;
    return options->command != NULL;
}

static bool split(char **arguments, struct options *options, struct flag *flags, struct error *error)
{
    bool only_operands = false;
    const struct flag *last = NULL;
    for (; *arguments; arguments++) {
        char *argument = *arguments;
        if (!only_operands && strcmp(argument, "--") == 0) {
            only_operands = true;
        } else if (!only_operands && argument[0] == '-' && argument[1]) {
            last = flags;
            if (!read_flag(&arguments, flags++, error))
                return false;
        } else if (!take_word(argument, last, options, error)) {
            return false;
        }
    }
    if (!options->command)
        options->command = commands[0];
    return true;
}

/* A list that is given twice becomes one. Of two other values, neither is known to be the one that is meant.
 */
static bool merge_repeats(struct flag *flags, struct options *options, struct error *error)
{
    for (struct flag *flag = flags; flag->option; flag++) {
        const struct flag *last = NULL;
        for (const struct flag *earlier = flags; earlier < flag; earlier++)
            last = earlier->option == flag->option ? earlier : last;
        if (!last || !flag->value || text_equal(last->value, flag->value) || option_adds_up(flag->option))
            continue;
        if (flag->option->value != VALUE_LIST)
            return fail(error, "--%s is given twice, with different values; give it once",
                        flag->option->name);
        flag->value = format_text("%s,%s", last->value, flag->value);
        names_add(&options->config_values, flag->value);
    }
    return true;
}

/* Sets the options of some groups. */
static bool apply(const struct flag *flags, unsigned groups, struct options *options, struct error *error)
{
    const struct command *command = options->command;
    const struct format *format = NULL;
    for (const struct flag *flag = flags; flag->option; flag++) {
        const struct option *option = flag->option;
        if (!(option->group & groups))
            continue;
        if (!((command->groups | GROUP_GENERAL) & option->group))
            return fail(error, "--%s does not go with %s; see gpuinv --help", option->name,
                        command->name ? command->name : "plain gpuinv");
        const struct format *before = options->format;
        options->format = NULL;
        if (!option_apply(options, option, flag->value, error))
            return fail(error, "--%s: %s", option->name, error->message);
        if (format && options->format && options->format != format)
            return fail(error, "two formats are named, %s and %s; choose one", format->name,
                        options->format->name);
        if (options->format)
            format = options->format;
        else
            options->format = before;
        options->given |= option->group;
    }
    return true;
}

static bool writes(const struct command *command, const struct format *format)
{
    char *listed = format_text("%s,", format->name);
    bool is_listed = !command->formats || text_has_word(command->formats, format->name) ||
                     text_has_word(command->formats, listed);
    free(listed);
    return is_listed;
}

/* Neither is an error, because release 1.0 took any name as it was typed. */
static void warn_of_output_name(const struct options *options)
{
    const char *name = options->output ? options->output : "";
    const char *brace = strchr(name, '{');
    while (brace && (placeholder_length(brace) || !strchr(brace, '}')))
        brace = strchr(brace + 1, '{');
    if (brace && options->command->groups & GROUP_DOCUMENT)
        diagnose("%.*s stays as it is in the file's name; the placeholders are " PLACEHOLDER_NAMES,
                 (int)strcspn(brace, "}") + 1, brace);
    const char *ending = strrchr(name, '.');
    const struct format *format =
        ending ? find_format(text_equal(ending, ".yml") ? "yaml" : ending + 1) : NULL;
    if (format && format != &json_format && !options->format && writes(options->command, format) &&
        options->command != &baseline_command && (format->render || options->command == &fleet_command))
        diagnose("%s gets JSON; its name does not choose the format, but --format %s does", name,
                 format->name);
}

/* A name with placeholders is an output of its own, so that the timer's -o does not replace a history. */
static void set_named_output_apart(struct options *options)
{
    if (!(options->command->groups & GROUP_DOCUMENT) || !placeholder_find(options->output))
        return;
    options->named_output = options->output;
    options->named_format = options->format ? options->format : &json_format;
    options->output = NULL;
}

/* The config file goes first, so that flags win. Its format is that of its own destinations: the timer's
 * "-o node.json" must get JSON whatever the file says. */
static bool apply_over_config(const struct flag *flags, struct options *options, struct error *error)
{
    if (!options->help && !options->version && !config_read(options, error))
        return false;
    if (placeholder_find(options->output))
        warn_of_output_name(options);
    set_named_output_apart(options);
    const struct format *format = options->format;
    const char *output = options->output;
    const char *baseline = options->baseline_path;
    options->format = NULL;
    if (!apply(flags, ~(unsigned)BEFORE_CONFIG, options, error))
        return false;
    options->baseline_is_configured = baseline == options->baseline_path;
    options->delivery.post.format = options->format ? options->format : format ? format : &json_format;
    if (output && !text_equal(output, options->output))
        diagnose("-o replaces the config file's output, so %s is not written", output);
    else if (output && output == options->output && !options->format)
        options->format = format;
    warn_of_output_name(options);
    set_named_output_apart(options);
    return true;
}

static bool check_usage(const struct options *options, struct error *error)
{
    const struct command *command = options->command;
    if (options->help || options->version)
        return true;
    if (options->format && !writes(command, options->format))
        return fail(error, "%s writes %s, not %s", command->name, command->formats, options->format->name);
    if (options->operand_count < command->fewest_operands)
        return fail(error, "usage: gpuinv %s %s", command->name, command->operands);
    if (options->operand_count > command->most_operands)
        return fail(error, "unexpected '%s'; usage: gpuinv %s %s", options->operands[command->most_operands],
                    command->name, command->operands);
    return options_check_conflicts(options, error);
}

/* Before any driver starts. The timer's run goes on with a broken baseline, and its document says so. So does
 * any run that asks for no verdict, if only the config file names the baseline. */
static bool load_baseline(struct options *options, struct error *error)
{
    const struct command *command = options->command;
    bool is_wanted =
        (command->groups & GROUP_VERDICT || (command == &diff_command && options->operand_count == 1)) &&
        !options->help && !options->version && !options->only_check;
    if (!is_wanted || !options->baseline_path || text_equal(options->baseline_path, "none"))
        return true;
    options->inventory.policy.baseline = &options->baseline;
    baseline_free(&options->baseline);
    if (baseline_load(&options->baseline, options->baseline_path, error))
        return true;
    if (command != &push_command && (!options->baseline_is_configured || command == &check_command ||
                                     command == &diff_command || options->strict))
        return false;
    diagnose("%s", error->message);
    baseline_free(&options->baseline);
    options->baseline.problem = copy_text(error->message);
    return true;
}

bool arguments_read(int count, char **arguments, struct options *options, struct error *error)
{
    struct flag *flags = allocate((size_t)count + 1, sizeof *flags);
    options->operands = allocate((size_t)count, sizeof *options->operands);
    bool valid = split(arguments + (count > 0), options, flags, error) &&
                 merge_repeats(flags, options, error) && apply(flags, BEFORE_CONFIG, options, error) &&
                 apply_over_config(flags, options, error) && check_usage(options, error) &&
                 load_baseline(options, error);
    free(flags);

    return valid;
}
