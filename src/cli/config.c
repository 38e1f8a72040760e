/* Reading the config file into options. */
#include "cli/config.h"

#include "base/text.h"
#include "base/text_file.h"
#include "cli/command.h"
#include "deliver/http/credential.h"
#include "deliver/http/headers.h"
#include "deliver/http/url.h"
#include "document/read/settings_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define SIZE_LIMIT ((size_t)128 << 10)

struct reader {
    const char *path;
    size_t *line;                /* of what is being read */
    const struct option *option; /* whose value that is */
    cJSON *lines;                /* of the keys so far */
    cJSON *names;                /* in the mappings of this key so far */
    uint32_t unusual;            /* the first such character outside quotes */
    size_t unusual_line;
    struct options *options;
    struct options unused; /* takes the keys that do not hold for this command */
    struct error *error;
};

static bool is_null(const cJSON *value)
{
    return yaml_is_unquoted(value) && (!*value->valuestring || text_equal(value->valuestring, "~") ||
                                       strcasecmp(value->valuestring, "null") == 0);
}

static bool has_pairs(const struct option *option)
{
    return option->value == VALUE_LABEL || option->value == VALUE_HEADER;
}

/* A key may have _ for -, and those of labels and headers may be plurals. The caller frees it. */
static char *spell_as_option(const char *name)
{
    char *key = format_text(
        "%.*s", (int)strlen(name) - (text_equal(name, "labels") || text_equal(name, "headers")), name);
    for (char *at = key; (at = strchr(at, '_'));)
        *at = '-';
    return key;
}

/* A copy of the value, in which a relative path starts at the config file's folder. */
static char *anchor(const struct reader *reader, const char *value)
{
    enum option_value kind = reader->option->value;
    bool is_marked = value[0] == '@' && (kind == VALUE_HEADER || kind == VALUE_URL);
    bool is_path =
        is_marked || kind == VALUE_PATH || (kind == VALUE_PATH_OR_NONE && !text_equal(value, "none"));
    const char *path = value + is_marked;
    const char *slash = strrchr(reader->path, '/');
    if (!is_path || !slash || text_starts(reader->path, "/dev/") || !path[0] || path[0] == '/' ||
        text_equal(path, "-") || credential_is_provided(path))
        return copy_text(value);
    return format_text("%s%.*s/%s", is_marked ? "@" : "", (int)(slash - reader->path), reader->path, path);
}

static bool holds(enum option_scope scope, const struct options *options)
{
    if (scope == SCOPE_THIS_NODE)
        return !options->from;
    return scope == SCOPE_EVERY_RUN || options->command == &push_command ||
           (scope == SCOPE_STATE && !(options->command->groups & GROUP_COLLECT));
}

static bool set(struct reader *reader, const char *text)
{
    const struct option *option = reader->option;
    struct options *options = holds(option->scope, reader->options) ? reader->options : &reader->unused;
    const struct format *format = options->format;
    char *value = text ? anchor(reader, text) : NULL;
    names_add(&options->config_values, value);
    if (!option_apply(options, option, value, reader->error))
        return false;
    /* Any run reads the memory there. */
    if (option->scope == SCOPE_STATE && !reader->options->inventory.memory.configured_folder)
        reader->options->inventory.memory.configured_folder = copy_known(value);
    /* Ansible discards the output of a fact that exits with any status but 0. */
    options->strict &= reader->options->command == &push_command;
    if (format && format != options->format)
        return fail(reader->error, "%s is named already; choose one format", format->name);
    bool is_secret = value && value[0] != '@' &&
                     ((option->value == VALUE_HEADER && header_is_secret(value)) ||
                      (option->value == VALUE_URL && url_has_secret(value)));
    return !is_secret ||
           fail(reader->error,
                "the config file holds no secret; put this in a file of its own, and write \"@FILE\" here");
}

/* The value's text, without the space around it; NULL if it has none. */
static const char *scalar(struct reader *reader, const cJSON *value)
{
    *reader->line = yaml_line(value);
    if (!cJSON_IsString(value)) {
        fail(reader->error,
             "one value is expected here, not a list or mapping; quote it if it starts with { or [");
        return NULL;
    }
    if (!reader->unusual && yaml_is_unquoted(value)) {
        reader->unusual = text_find_unusual(value->valuestring, strlen(value->valuestring));
        reader->unusual_line = *reader->line;
    }
    return text_trim(value->valuestring);
}

/* Whether the pair would be a setting if it were not indented. A label such as "source: leased" would not. */
static bool is_setting(const struct reader *reader, const cJSON *pair)
{
    char *key = spell_as_option(pair->string);
    const struct option *option = option_find(key);
    free(key);
    if (!option || !option->scope)
        return false;
    if (strchr(option->name, '-') || !cJSON_IsString(pair))
        return true;
    if (!option->argument)
        return text_to_flag(pair->valuestring, &(bool){false});
    /* HTTP has a header of this name, which holds a media type. */
    if (reader->option->value == VALUE_HEADER && text_equal(pair->string, "accept") &&
        strchr(pair->valuestring, '/'))
        return false;
    struct options trial;
    options_start(&trial);
    bool is_taken = option_apply(&trial, option, pair->valuestring, &(struct error){0});
    options_free(&trial);
    return is_taken;
}

static bool read_pair(struct reader *reader, const cJSON *pair, bool is_in_braces)
{
    const char *separator = reader->option->value == VALUE_LABEL ? "=" : ": ";
    const char *name = text_trim(pair->string);
    *reader->line = yaml_line(pair);
    if (strchr(name, separator[0]))
        return fail(reader->error, "a name cannot hold '%c'", separator[0]);
    if (cJSON_GetObjectItemCaseSensitive(reader->names, name))
        return fail(reader->error, "%s is given twice", name);
    json_set(reader->names, name, cJSON_CreateTrue());
    if (!is_in_braces && !yaml_has_style(pair, STYLE_QUOTED_KEY) && is_setting(reader, pair))
        return fail(
            reader->error,
            "%s is a key of the config file; remove its indentation, or quote it if it is a %s's name", name,
            reader->option->name);
    const char *value = scalar(reader, pair);
    if (value && is_in_braces && is_null(pair) && !*value)
        return fail(reader->error, "'%s' has no value; write {name: value}, with a space after the colon",
                    name);
    char *text = value ? format_text("%s%s%s", name, separator, value) : NULL;
    bool valid = text && set(reader, text);
    free(text);
    return valid;
}

/* "- Name: value" without quotes is a mapping to YAML, so a list may hold mappings too. */
static bool read_item(struct reader *reader, const cJSON *item)
{
    if (has_pairs(reader->option) && cJSON_IsObject(item)) {
        const cJSON *pair = item->child;
        while (pair && read_pair(reader, pair, yaml_has_style(item, STYLE_BRACES)))
            pair = pair->next;
        return !pair;
    }
    const char *value = scalar(reader, item);
    if (value && has_pairs(reader->option) && yaml_has_style(item, STYLE_JOINED))
        return fail(reader->error, "YAML joins these lines into one value; start each with '- '");
    return value && set(reader, value);
}

/* A list that the command line would write with commas. */
static bool read_joined(struct reader *reader, const cJSON *items)
{
    struct buffer list = {0};
    const cJSON *item = items->child;
    for (const char *value; item && (value = scalar(reader, item)); item = item->next)
        buffer_format(&list, "%s%s", list.length ? "," : "", value);
    *reader->line = yaml_line(item ? item : items);
    bool valid = !item && set(reader, buffer_text(&list));
    buffer_free(&list);
    return valid;
}

static bool read_value(struct reader *reader, const cJSON *value)
{
    const struct option *option = reader->option;
    bool is_on;
    /* A bare "post:" is more likely a template's mistake than a wish to send nothing. */
    if (is_null(value))
        return option_adds_up(option) || *value->valuestring || fail(reader->error, "the value is missing");
    if (!option->argument)
        return text_to_flag(json_text(value, ""), &is_on)
                   ? !is_on || set(reader, NULL)
                   : fail(reader->error, "the value must be true or false");
    if (cJSON_IsArray(value) && option->value == VALUE_LIST)
        return read_joined(reader, value);
    if (!cJSON_IsArray(value) || !option_adds_up(option))
        return read_item(reader, value);
    const cJSON *item = value->child;
    while (item && read_item(reader, item))
        item = item->next;
    return !item;
}

static bool read_key(struct reader *reader, const char *name)
{
    char *key = spell_as_option(name);
    const struct option *option = option_find(key);
    const struct option *nearest = option ? NULL : option_nearest(key);
    free(key);
    if (nearest && nearest->scope)
        return fail(reader->error, "unknown key '%s'; did you mean %s?", name, nearest->name);
    if (!option)
        return fail(reader->error, "unknown key '%s'; the keys are the long options of gpuinv push --help",
                    name);
    if (!option->scope)
        return fail(reader->error, "%s goes on the command line, not in the config file", option->name);
    if (json_get(reader->lines, option->name))
        return fail(reader->error, "%s is already set on line %zu", option->name,
                    (size_t)json_count(reader->lines, option->name));
    json_set(reader->lines, option->name, json_unsigned(*reader->line));
    reader->option = option;
    cJSON_Delete(reader->names);
    reader->names = cJSON_CreateObject();
    return true;
}

/* Settings may follow a second "---", as when snippets are joined. A key still stands only once. */
static bool read_settings(const cJSON *tree, size_t *line, void *context, struct error *error)
{
    struct reader *reader = context;
    reader->line = line;
    *line = yaml_line(tree);
    if (!cJSON_IsObject(tree))
        return is_null(tree) ||
               fail(error, "lines of 'key: value' are expected, with a space after the colon");
    for (const cJSON *value = tree->child; value; value = value->next) {
        *line = yaml_line(value);
        if (!read_key(reader, value->string))
            return false;
        if (!read_value(reader, value))
            return fail(error, "%s: %s", reader->option->name, error->message);
    }
    return true;
}

bool config_parse(const char *path, const char *text, size_t length, struct options *options,
                  struct error *error)
{
    struct reader reader = {.path = path, .lines = cJSON_CreateObject(), .options = options, .error = error};
    options_start(&reader.unused);
    bool valid = settings_file_parse(path, text, length, read_settings, &reader, error);
    if (valid && reader.unusual)
        diagnose("%s:%zu: U+%04X is taken as part of the value; retype it, or put the value in plain quotes",
                 path, reader.unusual_line, reader.unusual);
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
