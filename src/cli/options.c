/* Every option, and how its value is read. */
#include "cli/options.h"

#include "archive/node_list.h"
#include "base/clock.h"
#include "base/nearest.h"
#include "base/text.h"
#include "deliver/http/headers.h"
#include "deliver/http/url.h"
#include "probe/values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SECOND INT64_C(1000)
#define HOUR (3600 * SECOND)
#define DAY (24 * HOUR)

#define UNUSED __attribute__((unused))
#define SETTER(name)                                                                                         \
    static bool name(struct options *options, UNUSED const struct option *option, UNUSED char *value,        \
                     UNUSED struct error *error)

static void *member_of(struct options *options, const struct option *option)
{
    return (char *)options + option->member;
}

SETTER(set_switch)
{
    *(bool *)member_of(options, option) = true;
    return true;
}

SETTER(set_text)
{
    *(const char **)member_of(options, option) = value;
    return *value || fail(error, "the value is empty");
}

SETTER(set_search)
{
    return set_text(options, option, value[strspn(value, " \t")] ? text_trim(value) : value, error);
}

SETTER(set_count)
{
    uint64_t count;
    if (!text_to_unsigned(value, 10, &count) || count > 100000)
        return fail(error, "'%s' is not a whole number from 0 to 100000", value);
    *(int64_t *)member_of(options, option) = (int64_t)count;
    return true;
}

static bool read_duration(const char *text, int64_t *duration)
{
    static const struct symbol units[] = {
        {SECOND, ""}, {SECOND, "s"}, {60 * SECOND, "m"}, {HOUR, "h"}, {DAY, "d"}, {1, "ms"}, {0}};
    char *end;
    double number = strtod(text, &end);
    const struct symbol *unit = units;
    while (unit->name && strcmp(unit->name, end + (*end == ' ')) != 0)
        unit++;
    double milliseconds = number * (double)unit->value;
    if (end != text + strspn(text, "0123456789.") || milliseconds < 1 || milliseconds > (double)(3650 * DAY))
        return false;
    *duration = (int64_t)milliseconds;
    return true;
}

SETTER(set_duration)
{
    return read_duration(value, member_of(options, option)) ||
           fail(error, "'%s' is not a time above zero, such as 30, 2.5s, 10m, 24h or 7d", value);
}

/* A date stands for that whole day in UTC. A bare number could be a year, so an age needs its unit. */
SETTER(set_moment)
{
    time_t *moment = member_of(options, option);
    bool is_as_in_file_name = strlen(value) == strlen("20260301T080000Z") && value[8] == 'T';
    char *spelt_out =
        is_as_in_file_name
            ? format_text("%.4s-%.2s-%.5s:%.2s:%s", value, value + 4, value + 6, value + 11, value + 13)
            : format_text("%sT%sZ", value, moment == &options->at ? "23:59:59" : "00:00:00");
    int64_t age;
    bool valid = clock_parse_any(spelt_out, moment) || clock_parse_any(value, moment);
    free(spelt_out);
    if (!valid && value[strspn(value, "0123456789.")] && (valid = read_duration(value, &age)))
        *moment = time(NULL) - (time_t)(age / SECOND);
    if (valid && moment == &options->since && *moment > time(NULL))
        diagnose("--since %s is in the future", value);
    return (valid && *moment > 0) ||
           fail(error, "'%s' is not a date, time or age, such as 2026-03-01, 2026-03-01T08:00:00Z or 7d",
                value);
}

SETTER(set_where)
{
    return questions_add_condition(&options->questions, value, error);
}

SETTER(set_group_by)
{
    return questions_set_groups(&options->questions, value, error);
}

SETTER(set_columns)
{
    return questions_set_columns(&options->questions, value, error);
}

SETTER(set_nodes)
{
    struct stat file;
    if (*value != '@' && stat(value, &file) == 0 && S_ISREG(file.st_mode))
        diagnose("%s is taken for a node's name; to read the file, write @%s", value, value);
    return node_list_read(value, member_of(options, option), error);
}

SETTER(set_format)
{
    const char *name = value ? value : option->name;
    struct buffer names = {0};
    const struct format *const *format = formats;
    options->format =
        options->command && options->command->find_format ? options->command->find_format(name) : NULL;
    if (options->format)
        return true;
    for (; *format && strcasecmp((*format)->name, name) != 0; format++)
        buffer_format(&names, "%s%s", names.length ? ", " : "", (*format)->name);
    options->format = *format;
    if (!*format)
        fail(error, "'%s' is none of %s", name,
             options->command && options->command->formats ? options->command->formats : buffer_text(&names));
    buffer_free(&names);
    return *format != NULL;
}

SETTER(set_rows)
{
    (void)option;
    static const char *const names[] = {
        [ROWS_OF_GPUS] = "gpu", [ROWS_OF_NICS] = "nic", [ROWS_OF_NODES] = "node"};
    for (options->rows = ROWS_OF_GPUS; options->rows < COUNT(names); options->rows++)
        if (strcasecmp(value, names[options->rows]) == 0)
            return true;
    return fail(error, "'%s' is none of gpu, nic or node", value);
}

/* A list of names, with commas between them, as the bits that they stand for. */
static bool read_list(const char *list, const struct symbol *names, unsigned *bits, struct error *error)
{
    char *copy = copy_text(list);
    const struct symbol *name = names;
    *bits = 0;
    for (char *rest = copy, *word; name->name && (word = strsep(&rest, ","));) {
        struct buffer known = {0};
        word = text_trim(word);
        for (name = names; name->name && strcasecmp(name->name, word) != 0; name++)
            buffer_format(&known, "%s%s", known.length ? ", " : "", name->name);
        if (!name->name)
            fail(error, "'%s' is none of %s", word, buffer_text(&known));
        *bits |= (unsigned)name->value;
        buffer_free(&known);
    }
    free(copy);
    return name->name != NULL;
}

SETTER(set_sources)
{
    struct symbol names[8 * sizeof(source_set) + 1] = {{0}};
    size_t count = 0;
    for (; sources[count]; count++)
        names[count] = (struct symbol){source_bit(sources[count]), sources[count]->name};
    names[count] = (struct symbol){EVERY_SOURCE, "all"};
    return read_list(value, names, member_of(options, option), error);
}

SETTER(set_device_types)
{
    enum {
        ALL = 1 << 16
    };
    static const struct symbol names[] = {
        {ALL, "all"},
        {DEVICE_TYPE_GPU, "gpu"},
        {DEVICE_TYPE_CPU, "cpu"},
        {DEVICE_TYPE_ACCELERATOR, "accelerator"},
        {DEVICE_TYPE_CUSTOM, "custom"},
        {DEVICE_TYPE_DEFAULT, "default"},
        {0},
    };
    unsigned *types = member_of(options, option);
    bool valid = read_list(value, names, types, error);
    if (*types & ALL)
        *types = 0;
    return valid;
}

SETTER(set_folder)
{
    struct stat status;
    if (stat(value, &status) != 0)
        return fail(error, "%s: %s", value, strerror(errno));
    return S_ISDIR(status.st_mode) ? set_text(options, option, value, error)
                                   : fail(error, "%s is not a folder", value);
}

/* An operator's container may make the folder only later, and until then the inventory must go on. */
SETTER(set_driver_root)
{
    if (!set_folder(options, option, value, error))
        diagnose("--%s: %s", option->name, error->message);
    return set_text(options, option, value, error);
}

SETTER(set_name)
{
    char *shown = text_printable(value);
    bool is_plain = strcmp(shown, value) == 0 && *text_trim(shown);
    free(shown);
    return is_plain ? set_text(options, option, value, error)
                    : fail(error, "it must be UTF-8 text, not empty and without control characters");
}

SETTER(set_label)
{
    const char *equals = strchr(value, '=');
    if (!text_is_utf8(value, strlen(value)))
        return fail(error, "'%s' is not UTF-8", value);
    char *key = text_clean(value, equals ? (size_t)(equals - value) : 0);
    bool valid = equals && *key;
    if (valid)
        json_set(options->inventory.labels, key, json_string(equals + 1));
    free(key);
    return valid || fail(error, "'%s' is not KEY=VALUE", value);
}

SETTER(set_fail_on)
{
    options->strict = true;
    return policy_escalate(&options->inventory.policy, value, error);
}

SETTER(set_ignore)
{
    return policy_ignore(&options->inventory.policy, value, error);
}

SETTER(set_post)
{
    return (value[0] == '@' || url_check(value, error)) && set_text(options, option, value, error);
}

SETTER(set_method)
{
    static const char *const methods[] = {"POST", "PUT", "PATCH"};
    for (size_t i = 0; i < COUNT(methods); i++)
        if (strcasecmp(value, methods[i]) == 0)
            return set_text(options, option, (char *)methods[i], error);
    return fail(error, "'%s' is none of POST, PUT and PATCH", value);
}

SETTER(set_header)
{
    struct post_options *post = &options->delivery.post;
    post->headers = grow(post->headers, post->header_count, sizeof *post->headers);
    post->headers[post->header_count++] = value;
    return value[0] == '@' || header_check(value, error);
}

SETTER(set_token_file)
{
    options->delivery.post.headers_before_token = options->delivery.post.header_count;
    return set_text(options, option, value, error);
}

SETTER(set_netbox)
{
    return netbox_check_url(value, error) && set_text(options, option, value, error);
}

#define IN(name) offsetof(struct options, name)

/* clang-format off */
const struct option option_table[] = {
    {"json", 0, GROUP_FORMAT, NULL, "write JSON", .set = set_format, .scope = SCOPE_PUSH, .is_common = true},
    {"yaml", 0, GROUP_FORMAT, NULL, "write YAML", .set = set_format, .scope = SCOPE_PUSH, .is_common = true},
    {"format", 0, GROUP_FORMAT, "FORMAT", "table (default), json, yaml, ndjson, csv, prometheus or nfd", .set = set_format, .scope = SCOPE_PUSH, .is_common = true},
    {"compact", 0, GROUP_FORMAT, NULL, "JSON on one line", .set = set_switch, .member = IN(compact), .scope = SCOPE_PUSH},
    {"output", 'o', GROUP_FORMAT, "FILE", "replace FILE atomically; JSON unless a format is named", .set = set_text, .member = IN(output), .value = VALUE_PATH, .scope = SCOPE_PUSH, .is_common = true},

    {"brief", 0, GROUP_DOCUMENT, NULL, "leave out the raw devices and platforms under sources", .set = set_switch, .member = IN(brief), .scope = SCOPE_PUSH, .is_common = true},
    {"redact", 0, GROUP_DOCUMENT, NULL, "replace names, serials and labels, for a bug report", .set = set_switch, .member = IN(redact), .excludes = "post netbox"},
    {"from", 0, GROUP_FROM, "FILE", "take a saved document (- is standard input); do not collect", .set = set_text, .member = IN(from), .value = VALUE_PATH, .is_common = true},

    {"strict", 0, GROUP_STRICT, NULL, "exit as check does; in a fleet, a stale or missing node fails", .set = set_switch, .member = IN(strict), .scope = SCOPE_PUSH, .is_common = true},
    {"verbose", 0, GROUP_CHECK, NULL, "with check: also list each area as fine, faulty or not seen", .set = set_switch, .member = IN(verbose)},
    {"fail-on", 0, GROUP_VERDICT, "CODES", "these warnings, or 'warning' for all, fail the node; implies --strict", .set = set_fail_on, .value = VALUE_ITEM, .scope = SCOPE_THIS_NODE},
    {"ignore", 0, GROUP_VERDICT, "CODE[:ID]", "this finding fails nothing; repeatable", .set = set_ignore, .value = VALUE_ITEM, .scope = SCOPE_THIS_NODE},

    {"baseline", 0, GROUP_VERDICT, "FILE", "check against this baseline; 'none' sets the config file's aside", .set = set_text, .member = IN(baseline_path), .value = VALUE_PATH_OR_NONE, .scope = SCOPE_THIS_NODE, .is_common = true},
    {"source", 0, GROUP_COLLECT, "LIST", "the sources to ask, with commas between them (default: all)", .set = set_sources, .member = IN(inventory.collect.sources), .value = VALUE_LIST, .scope = SCOPE_EVERY_RUN, .is_common = true},
    {"device-type", 0, GROUP_COLLECT, "LIST", "OpenCL: all (default), gpu, cpu, accelerator, custom, default", .set = set_device_types, .member = IN(inventory.collect.device_types), .value = VALUE_LIST, .scope = SCOPE_EVERY_RUN},
    {"timeout", 0, GROUP_COLLECT, "SECONDS", "one deadline for the whole collection (default: 60)", .set = set_duration, .member = IN(inventory.collect.timeout), .scope = SCOPE_EVERY_RUN},
    {"sysroot", 0, GROUP_COLLECT, "DIR", "read sys/, proc/ and the host's identity under DIR", .set = set_folder, .member = IN(inventory.collect.sysroot), .value = VALUE_PATH, .scope = SCOPE_EVERY_RUN},
    {"driver-root", 0, GROUP_COLLECT, "DIR", "look for the vendors' libraries under DIR first", .set = set_driver_root, .member = IN(inventory.collect.driver_root), .value = VALUE_PATH, .scope = SCOPE_EVERY_RUN},
    {"label", 0, GROUP_COLLECT, "KEY=VALUE", "add site data, such as the rack; repeatable", .set = set_label, .value = VALUE_LABEL, .scope = SCOPE_EVERY_RUN, .is_common = true},
    {"node-id", 0, GROUP_COLLECT, "ID", "the node's key in the fleet (default: the host name)", .set = set_name, .member = IN(inventory.node_id), .scope = SCOPE_EVERY_RUN},
    {"expect-gpus", 0, GROUP_COLLECT, "N", "a finding unless exactly N GPUs are ready or passed through", .set = set_count, .member = IN(inventory.expected_gpus), .scope = SCOPE_EVERY_RUN, .is_common = true},

    {"post", 0, GROUP_POST, "URL", "send the document; {node_id}, {hostname} and {collected_at} are filled in", .set = set_post, .member = IN(delivery.post.url), .value = VALUE_URL, .scope = SCOPE_PUSH, .is_common = true},
    {"method", 0, GROUP_POST, "METHOD", "POST (default), PUT or PATCH", .set = set_method, .member = IN(delivery.post.method), .scope = SCOPE_PUSH},
    {"header", 0, GROUP_POST, "HEADER", "'Name: value', or @FILE with one a line; repeatable", .set = set_header, .value = VALUE_HEADER, .scope = SCOPE_PUSH},
    {"token-file", 0, GROUP_POST, "FILE", "send the token in FILE as a Bearer token", .set = set_token_file, .member = IN(delivery.post.token_file), .value = VALUE_PATH, .scope = SCOPE_PUSH},
    {"envelope", 0, GROUP_POST, "KEY", "send {\"KEY\": document}", .set = set_name, .member = IN(delivery.post.envelope), .scope = SCOPE_PUSH},
    {"transform", 0, GROUP_POST, "FILE", "send each value that this jq program makes of the document", .set = set_text, .member = IN(delivery.post.transform), .value = VALUE_PATH, .scope = SCOPE_PUSH},
    {"accept", 0, GROUP_POST, "FILTER", "a 2xx answer counts only if this jq filter is true of it", .set = set_text, .member = IN(delivery.post.accept), .scope = SCOPE_PUSH},
    {"show-bodies", 0, GROUP_POST, NULL, "with --dry-run, also print the body of each request", .set = set_switch, .member = IN(delivery.post.shows_bodies), .scope = SCOPE_PUSH, .needs = "dry-run"},
    {"gzip", 0, GROUP_POST, NULL, "compress what is sent", .set = set_switch, .member = IN(delivery.post.gzip), .scope = SCOPE_PUSH},
    {"state-dir", 0, GROUP_STATE_FOLDER, "DIR", "keep the node's memory, and undelivered documents, in DIR", .set = set_text, .member = IN(delivery.post.state_folder), .value = VALUE_PATH, .scope = SCOPE_STATE},
    {"if-changed", 0, GROUP_STATE, NULL, "send or keep only a new digest; needs --state-dir", .set = set_switch, .member = IN(delivery.post.if_changed), .scope = SCOPE_PUSH},
    {"heartbeat", 0, GROUP_STATE, "TIME", "with --if-changed, still send this often (default: 24h)", .set = set_duration, .member = IN(delivery.post.heartbeat), .scope = SCOPE_PUSH},

    {"netbox", 0, GROUP_NETBOX, "URL", "keep this node's GPUs right in NetBox", .set = set_netbox, .member = IN(delivery.netbox.url), .value = VALUE_URL, .scope = SCOPE_PUSH},
    {"netbox-token-file", 0, GROUP_NETBOX, "FILE", "the file with NetBox's API token", .set = set_text, .member = IN(delivery.netbox.token_file), .value = VALUE_PATH, .scope = SCOPE_PUSH},
    {"netbox-device", 0, GROUP_NETBOX, "NAME", "the device (default: by serial, else by host name)", .set = set_name, .member = IN(delivery.netbox.device), .scope = SCOPE_PUSH},

    {"cacert", 0, GROUP_SEND, "FILE", "trust these certificates in place of the system's", .set = set_text, .member = IN(delivery.http.cacert), .value = VALUE_PATH, .scope = SCOPE_PUSH},
    {"cert", 0, GROUP_SEND, "FILE", "the client's certificate, for mutual TLS", .set = set_text, .member = IN(delivery.http.cert), .value = VALUE_PATH, .scope = SCOPE_PUSH},
    {"key", 0, GROUP_SEND, "FILE", "its private key, unless that is in the same file", .set = set_text, .member = IN(delivery.http.key), .value = VALUE_PATH, .scope = SCOPE_PUSH},
    {"allow-http-token", 0, GROUP_SEND, NULL, "send credentials over plain http beyond this host", .set = set_switch, .member = IN(delivery.http.allow_http_token), .scope = SCOPE_PUSH},
    {"retries", 0, GROUP_SEND, "N", "more tries after a network error, 408, 429 or 5xx (default: 3)", .set = set_count, .member = IN(delivery.http.retries), .scope = SCOPE_PUSH},
    {"connect-timeout", 0, GROUP_SEND, "SECONDS", "longest wait for one connection (default: 10)", .set = set_duration, .member = IN(delivery.http.connect_timeout), .scope = SCOPE_PUSH},
    {"delivery-timeout", 0, GROUP_SEND, "SECONDS", "one deadline for all delivery (default: 180)", .set = set_duration, .member = IN(delivery.timeout), .scope = SCOPE_PUSH},
    {"dry-run", 0, GROUP_SEND, NULL, "print what would be sent or changed, and do neither", .set = set_switch, .member = IN(delivery.dry_run), .scope = SCOPE_PUSH},
    {"check", 0, GROUP_PUSH, NULL, "with push: only check the config and options, not the files named", .set = set_switch, .member = IN(only_check)},

    {"stale", 0, GROUP_FLEET, "TIME", "a node is stale after this long (default: 48h)", .set = set_duration, .member = IN(stale)},
    {"where", 0, GROUP_PICK, "PATH=VALUE", "pick nodes, and GPUs in lists; also != < <= > >=; repeatable", .set = set_where, .value = VALUE_ITEM},
    {"group-by", 0, GROUP_FLEET, "LIST", "count nodes and GPUs by the values at these paths", .set = set_group_by, .value = VALUE_LIST, .excludes = "find"},
    {"columns", 0, GROUP_FLEET, "LIST", "the columns of csv, by name or path", .set = set_columns, .value = VALUE_LIST},
    {"rows", 0, GROUP_FLEET, "KIND", "what a row of csv or ndjson stands for: gpu (default), nic or node", .set = set_rows},
    {"at", 0, GROUP_FLEET, "WHEN", "the fleet as it was then: a date, a time or an age", .set = set_moment, .member = IN(at)},
    {"expect-nodes", 0, GROUP_FLEET, "NODES", "these should report: 'gpu[001-128]' or @FILE; repeatable", .set = set_nodes, .member = IN(expected_nodes), .value = VALUE_ITEM},
    {"find", 0, GROUP_FIND, "TEXT", "only the cards whose serial or UUID holds TEXT", .set = set_search, .member = IN(find)},
    {"node", 0, GROUP_NODE, "NODES", "only these: an id, 'gpu[001-128]' or @FILE; repeatable", .set = set_nodes, .member = IN(nodes), .value = VALUE_ITEM},
    {"summary", 0, GROUP_HISTORY, NULL, "with history: episodes, hours lost and counters, by node and card", .set = set_switch, .member = IN(summary), .excludes = "find"},
    {"since", 0, GROUP_HISTORY, "WHEN", "only from then on: a date, a time or an age", .set = set_moment, .member = IN(since)},

    {"all", 0, GROUP_COMPARE, NULL, "with compare: also the attributes that are equal or volatile", .set = set_switch, .member = IN(all)},
    {"validate", 0, GROUP_BASELINE, "FILE", "write no baseline, but look for mistakes in this one", .set = set_text, .member = IN(baseline_to_validate), .value = VALUE_PATH},
    {"schema", 0, GROUP_BASELINE, NULL, "write no baseline, but its JSON Schema", .set = set_switch, .member = IN(wants_baseline_schema)},

    {"config", 0, GROUP_GENERAL, "FILE", "read this in place of /etc/gpuinv/config.yaml, when collecting", .set = set_text, .member = IN(config), .value = VALUE_PATH, .excludes = "no-config"},
    {"no-config", 0, GROUP_GENERAL, NULL, "read no config file", .set = set_switch, .member = IN(no_config)},
    {"help", 'h', GROUP_GENERAL, NULL, "print this help", .set = set_switch, .member = IN(help), .is_common = true},
    {"version", 'V', GROUP_GENERAL, NULL, "print the version", .set = set_switch, .member = IN(version), .is_common = true},
    {0},
};
/* clang-format on */

void options_start(struct options *options)
{
    *options = (struct options){
        .inventory = {.collect = {.sources = EVERY_SOURCE, .timeout = 60 * SECOND},
                      .labels = cJSON_CreateObject(),
                      .expected_gpus = NO_EXPECTATION},
        .delivery = {.timeout = 180 * SECOND,
                     .http = {.connect_timeout = 10 * SECOND, .retries = 3},
                     .post = {.method = "POST", .heartbeat = DAY}},
        .stale = 48 * HOUR,
    };
}

void options_free(struct options *options)
{
    cJSON_Delete(options->inventory.labels);
    free(options->inventory.memory.configured_folder);
    policy_free(&options->inventory.policy);
    questions_free(&options->questions);
    names_free(&options->expected_nodes);
    names_free(&options->nodes);
    baseline_free(&options->baseline);
    free(options->operands);
    buffer_free(&options->applied);
    free(options->delivery.post.headers);
    names_free(&options->config_values);
}

bool option_apply(struct options *options, const struct option *option, char *value, struct error *error)
{
    buffer_format(&options->applied, "%s ", option->name);
    return option->set(options, option, value, error);
}

bool options_check_conflicts(const struct options *options, struct error *error)
{
    for (const struct option *option = option_table; option->name; option++) {
        if (!text_has_word(options->applied.data, option->name))
            continue;
        if (option->needs && !text_has_word(options->applied.data, option->needs))
            return fail(error, "--%s needs --%s", option->name, option->needs);
        for (const struct option *other = option_table; other->name; other++)
            if (text_has_word(option->excludes, other->name) &&
                text_has_word(options->applied.data, other->name))
                return fail(error, "--%s does not go with --%s", option->name, other->name);
    }
    return true;
}

bool option_adds_up(const struct option *option)
{
    return option->value >= VALUE_ITEM;
}

const struct option *option_find(const char *name)
{
    for (const struct option *option = option_table; option->name; option++)
        if (strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

const struct option *option_nearest(const char *name)
{
    struct nearest nearest = {.wanted = name};
    for (const struct option *option = option_table; option->name; option++)
        nearest_offer(&nearest, option->name);
    return nearest.name ? option_find(nearest.name) : NULL;
}
