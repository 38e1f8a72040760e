/* Reading the config file into options. */
#include "cli/config.h"

#include "base/text.h"
#include "base/text_file.h"
#include "cli/command.h"
#include "deliver/http/credential.h"
#include "deliver/http/headers.h"
#include "deliver/http/url.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#define SIZE_LIMIT ((size_t)128 << 10)
#define NOT_IN_A_FILE                                                                                        \
    (GROUP_GENERAL | GROUP_FROM | GROUP_FLEET | GROUP_FIND | GROUP_HISTORY | GROUP_PUSH | GROUP_BASELINE |   \
     GROUP_CHECK)

/* The options that may be given many times, also as a mapping. */
static const struct repeatable {
    const char *name;
    const char *plural;
    const char *separator;
} repeatables[] = {{"label", "labels", "="}, {"header", "headers", ": "}};

struct reader {
    const char *path;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t line;                 /* of the event, or of the syntax error */
    const struct option *option; /* whose value is being read */
    cJSON *lines;                /* of the keys so far */
    cJSON *names;                /* in the mappings of this key so far */
    uint32_t unusual;            /* the first such character outside quotes */
    size_t unusual_line;
    struct options *options;
    struct options unused; /* takes the keys that do not hold for this command */
    struct error *error;
};

static bool fail_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    reader->option = NULL;
    if (parser->error == YAML_READER_ERROR) {
        reader->line = 1;
        for (size_t i = 0; i < parser->problem_offset && reader->text[i]; i++)
            reader->line += reader->text[i] == '\n';
        return fail(reader->error, "%s; save the file as plain UTF-8 text", parser->problem);
    }
    if (!parser->problem)
        memory_exhausted();
    /* An open quote or a key without a colon is noticed only lines later; a tab, where the scanner stands. */
    bool is_late = parser->error == YAML_SCANNER_ERROR && parser->context && *parser->buffer.pointer != '\t';
    reader->line = 1 + (is_late ? parser->context_mark : parser->problem_mark).line;
    return fail(reader->error,
                "not YAML: %s; indent with spaces, and quote a value that starts with @ or { or holds ': '",
                parser->problem);
}

static bool is(const struct reader *reader, yaml_event_type_t type)
{
    return reader->event.type == type;
}

static char *scalar(const struct reader *reader)
{
    return (char *)reader->event.data.scalar.value;
}

static void note_unusual(struct reader *reader)
{
    if (reader->unusual || reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return;
    reader->unusual = text_find_unusual(scalar(reader), reader->event.data.scalar.length);
    reader->unusual_line = reader->line;
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        return fail_syntax(reader);
    reader->line = reader->event.start_mark.line + 1;
    if (is(reader, YAML_ALIAS_EVENT))
        return fail(reader->error, "aliases are not read; write the value out");
    if (is(reader, YAML_SCALAR_EVENT))
        note_unusual(reader);
    return !is(reader, YAML_SCALAR_EVENT) || strlen(scalar(reader)) == reader->event.data.scalar.length ||
           fail(reader->error, "the text holds a NUL");
}

/* Whether the event is one of these words, in any case. */
static bool is_word(const struct reader *reader, const char *const *words)
{
    for (; is(reader, YAML_SCALAR_EVENT) && *words; words++)
        if (strcasecmp(scalar(reader), *words) == 0)
            return true;
    return false;
}

static bool is_null(const struct reader *reader)
{
    return is_word(reader, (const char *const[]){"", "~", "null", NULL}) &&
           reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static const struct repeatable *find_repeatable(const char *key)
{
    for (size_t i = 0; i < COUNT(repeatables); i++)
        if (text_equal(key, repeatables[i].name) || text_equal(key, repeatables[i].plural))
            return &repeatables[i];
    return NULL;
}

static char *spell_as_option(const char *name)
{
    char *key = copy_text(name);
    for (char *at = key; (at = strchr(at, '_'));)
        *at = '-';
    return key;
}

static bool takes(const struct reader *reader, const char *argument)
{
    return text_equal(reader->option->argument, argument);
}

/* A copy of the value, in which a relative path starts at the config file's folder. */
static char *anchor(const struct reader *reader, const char *value)
{
    bool is_marked = value[0] == '@' && (takes(reader, "HEADER") || takes(reader, "URL"));
    const char *path = value + is_marked;
    const char *slash = strrchr(reader->path, '/');
    if (!(is_marked || takes(reader, "FILE") || takes(reader, "DIR")) || !slash ||
        text_starts(reader->path, "/dev/") || !path[0] || path[0] == '/' || text_equal(path, "-") ||
        (reader->option->group == GROUP_VERDICT && text_equal(path, "none")) || credential_is_provided(path))
        return copy_text(value);
    return format_text("%s%.*s/%s", is_marked ? "@" : "", (int)(slash - reader->path), reader->path, path);
}

static bool set(struct reader *reader, const char *text)
{
    const struct option *option = reader->option;
    bool is_push = reader->options->command == &push_command;
    /* The file speaks of this node, and a saved document may be another's. */
    bool holds = option->group == GROUP_VERDICT ? !reader->options->from
                                                : option->group == GROUP_COLLECT || is_push ||
                                                      (option->group == GROUP_STATE_FOLDER &&
                                                       reader->options->command == &queue_command);
    struct options *options = holds ? reader->options : &reader->unused;
    const struct format *format = options->format;
    char *value = text ? anchor(reader, text) : NULL;
    struct names *kept = &options->config_values;
    names_add(kept, value);
    if (!option->set(options, option, value, reader->error))
        return false;
    /* Ansible discards the output of a fact that exits with any status but 0. */
    options->strict &= is_push;
    if (format && format != options->format)
        return fail(reader->error, "%s is named already; choose one format", format->name);
    bool is_secret = value && value[0] != '@' &&
                     ((takes(reader, "HEADER") && header_is_secret(value)) ||
                      (takes(reader, "URL") && url_has_secret(value)));
    return !is_secret ||
           fail(reader->error,
                "the config file holds no secret; put this in a file of its own, and write \"@FILE\" here");
}

static const char *const words_for_on[] = {"true", "yes", "on", "y", "1", NULL};
static const char *const words_for_off[] = {"false", "no", "off", "n", "0", NULL};

static bool read_switch(struct reader *reader)
{
    if (is_word(reader, words_for_on))
        return set(reader, NULL);
    return is_word(reader, words_for_off) || fail(reader->error, "the value must be true or false");
}

static bool expect_scalar(struct reader *reader)
{
    return is(reader, YAML_SCALAR_EVENT) ||
           fail(reader->error,
                "one value is expected here, not a list or mapping; quote it if it starts with { or [");
}

/* Whether the name, with the value at hand, would be a setting if it were not indented. A label such as
 * "source: leased" would not. */
static bool is_setting(const struct reader *reader, const char *name)
{
    char *key = spell_as_option(name);
    const struct option *option = option_find(key);
    free(key);
    if (!option || option->group & NOT_IN_A_FILE)
        return false;
    if (strchr(option->name, '-') || !is(reader, YAML_SCALAR_EVENT))
        return true;
    if (!option->argument)
        return is_word(reader, words_for_on) || is_word(reader, words_for_off);
    /* HTTP has a header of this name, which holds a media type. */
    if (takes(reader, "HEADER") && text_equal(name, "accept") && strchr(scalar(reader), '/'))
        return false;
    struct options trial = {0};
    options_start(&trial);
    bool is_taken = option->set(&trial, option, scalar(reader), &(struct error){0});
    options_free(&trial);
    return is_taken;
}

/* The event is the name. */
static bool read_pair(struct reader *reader, const char *name, const char *separator, bool is_in_braces)
{
    bool may_be_key = !is_in_braces && reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    size_t line = reader->line;
    if (!advance(reader))
        return false;
    if (may_be_key && is_setting(reader, name)) {
        reader->line = line;
        return fail(
            reader->error,
            "%s is a key of the config file; remove its indentation, or quote it if it is a %s's name", name,
            reader->option->name);
    }
    if (!expect_scalar(reader))
        return false;
    if (is_in_braces && is_null(reader) && !*scalar(reader))
        return fail(reader->error, "'%s' has no value; write {name: value}, with a space after the colon",
                    name);
    char *pair = format_text("%s%s%s", name, separator, text_trim(scalar(reader)));
    bool valid = set(reader, pair);
    free(pair);
    return valid;
}

static bool read_pairs(struct reader *reader, const char *separator)
{
    bool is_in_braces = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    while (advance(reader)) {
        if (is(reader, YAML_MAPPING_END_EVENT))
            return true;
        if (!expect_scalar(reader))
            return false;
        if (strchr(scalar(reader), separator[0]))
            return fail(reader->error, "a name cannot hold '%c'", separator[0]);
        const char *name = text_trim(scalar(reader));
        if (cJSON_GetObjectItemCaseSensitive(reader->names, name))
            return fail(reader->error, "%s is given twice", name);
        json_set(reader->names, name, cJSON_CreateTrue());
        char *kept = copy_text(name);
        bool valid = read_pair(reader, kept, separator, is_in_braces);
        free(kept);
        if (!valid)
            return false;
    }
    return false;
}

/* "- Name: value" without quotes is a mapping to YAML, so a list may hold mappings too. */
static bool read_item(struct reader *reader, const struct repeatable *repeatable)
{
    if (repeatable && is(reader, YAML_MAPPING_START_EVENT))
        return read_pairs(reader, repeatable->separator);
    if (repeatable && is(reader, YAML_SCALAR_EVENT) &&
        reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        reader->event.end_mark.line > reader->event.start_mark.line)
        return fail(reader->error, "YAML joins these lines into one value; start each with '- '");
    return expect_scalar(reader) && set(reader, text_trim(scalar(reader)));
}

static bool read_items(struct reader *reader, const struct repeatable *repeatable)
{
    while (advance(reader)) {
        if (is(reader, YAML_SEQUENCE_END_EVENT))
            return true;
        if (!read_item(reader, repeatable))
            return false;
    }
    return false;
}

/* A list that the command line would write with commas. */
static bool read_joined(struct reader *reader)
{
    struct buffer list = {0};
    size_t line = reader->line;
    while (advance(reader) && !is(reader, YAML_SEQUENCE_END_EVENT) && expect_scalar(reader))
        buffer_format(&list, "%s%s", list.length ? "," : "", scalar(reader));
    bool valid = is(reader, YAML_SEQUENCE_END_EVENT);
    if (valid)
        reader->line = line;
    valid = valid && set(reader, buffer_text(&list));
    buffer_free(&list);
    return valid;
}

static bool read_value(struct reader *reader)
{
    const struct repeatable *repeatable = find_repeatable(reader->option->name);
    /* A bare "post:" is more likely a template's mistake than a wish to send nothing. */
    if (is_null(reader))
        return option_adds_up(reader->option) || *scalar(reader) ||
               fail(reader->error, "the value is missing");
    if (!reader->option->argument)
        return read_switch(reader);
    if (is(reader, YAML_SEQUENCE_START_EVENT) && repeatable)
        return read_items(reader, repeatable);
    if (is(reader, YAML_SEQUENCE_START_EVENT) && takes(reader, "LIST"))
        return read_joined(reader);
    if (is(reader, YAML_SEQUENCE_START_EVENT) && option_adds_up(reader->option))
        return read_items(reader, NULL);
    return read_item(reader, repeatable);
}

static bool read_key(struct reader *reader)
{
    if (!expect_scalar(reader))
        return false;
    char *key = spell_as_option(scalar(reader));
    const struct repeatable *repeatable = find_repeatable(key);
    const struct option *option = option_find(repeatable ? repeatable->name : key);
    const struct option *nearest = option ? NULL : option_nearest(key);
    free(key);
    if (nearest && !(nearest->group & NOT_IN_A_FILE))
        return fail(reader->error, "unknown key '%s'; did you mean %s?", scalar(reader), nearest->name);
    if (!option)
        return fail(reader->error, "unknown key '%s'; the keys are the long options of gpuinv push --help",
                    scalar(reader));
    /* A plain run would leave the key unused, and show what it was meant to hide. */
    if (option->group & NOT_IN_A_FILE || text_equal(option->name, "redact"))
        return fail(reader->error, "%s goes on the command line, not in the config file", option->name);
    if (json_get(reader->lines, option->name))
        return fail(reader->error, "%s is already set on line %zu", option->name,
                    (size_t)json_count(reader->lines, option->name));
    json_set(reader->lines, option->name, json_unsigned(reader->line));
    reader->option = option;
    cJSON_Delete(reader->names);
    reader->names = cJSON_CreateObject();
    return true;
}

static bool read_settings(struct reader *reader)
{
    while (advance(reader)) {
        if (is(reader, YAML_MAPPING_END_EVENT))
            return true;
        if (!read_key(reader) || !advance(reader) || !read_value(reader))
            return false;
        reader->option = NULL;
    }
    return false;
}

/* Settings may follow a second "---", as when snippets are joined. A key still stands only once. */
static bool read_stream(struct reader *reader)
{
    while (advance(reader)) {
        if (is(reader, YAML_STREAM_END_EVENT))
            return true;
        if (is(reader, YAML_MAPPING_START_EVENT) && !read_settings(reader))
            return false;
        if (is(reader, YAML_SEQUENCE_START_EVENT) || (is(reader, YAML_SCALAR_EVENT) && !is_null(reader)))
            return fail(reader->error, "lines of 'key: value' are expected, with a space after the colon");
    }
    return false;
}

bool config_parse(const char *path, const char *text, size_t length, struct options *options,
                  struct error *error)
{
    struct reader reader = {
        .path = path, .text = text, .lines = cJSON_CreateObject(), .options = options, .error = error};
    options_start(&reader.unused);
    if (!yaml_parser_initialize(&reader.parser))
        memory_exhausted();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    bool valid = read_stream(&reader);
    uint32_t unusual = valid ? 0 : text_find_unusual_on_line(text, length, reader.line);
    if (unusual)
        fail(error, "%s; the line has U+%04X, which is not ASCII", error->message, unusual);
    if (valid && reader.unusual)
        diagnose("%s:%zu: U+%04X is taken as part of the value; retype it, or put the value in plain quotes",
                 path, reader.unusual_line, reader.unusual);
    if (!valid)
        fail(error, "%s:%zu: %s%s%s", path, reader.line, reader.option ? reader.option->name : "",
             reader.option ? ": " : "", error->message);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    options_free(&reader.unused);
    cJSON_Delete(reader.lines);
    cJSON_Delete(reader.names);
    return valid;
}

/* A file that only root may read must not keep everyone else from looking at the GPUs. But it may name a
 * baseline, so the node cannot pass. */
static bool do_without(const char *path, struct options *options, struct error *error)
{
    int reason = errno;
    if (!options->config && reason == ENOENT)
        return true;
    fail(error, "cannot read the config file %s: %s", path, strerror(reason));
    if (options->config || reason != EACCES || options->command == &push_command)
        return false;
    diagnose("%s; going on without it", error->message);
    options->baseline.problem = copy_text(error->message);
    options->inventory.policy.baseline = options->from ? NULL : &options->baseline;
    return true;
}

bool config_read(struct options *options, struct error *error)
{
    if (options->config && options->no_config)
        return fail(error, "--config and --no-config do not go together");
    if (options->no_config || !(options->command->groups & (GROUP_COLLECT | GROUP_STATE_FOLDER)))
        return true;
    const char *path = options->config ? options->config : CONFIG_PATH;
    struct buffer text = {0};
    bool valid;
    if (!files_read(AT_FDCWD, path, SIZE_LIMIT, &text))
        valid = do_without(path, options, error);
    else if (!text_file_decode(&text, error))
        valid = fail(error, "%s: %s", path, error->message);
    else
        valid = config_parse(path, buffer_text(&text), text.length, options, error);
    buffer_free(&text);
    return valid;
}
