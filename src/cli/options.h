/* The options: one table that the command line, the config file and --help all read. */
#ifndef GPUINV_CLI_OPTIONS_H
#define GPUINV_CLI_OPTIONS_H

#include "base/files.h"
#include "base/status.h"
#include "deliver/delivery.h"
#include "fleet/node.h"
#include "inventory/inventory.h"
#include "render/format.h"

/* A command takes the options of some groups. */
enum option_group {
    GROUP_GENERAL = 1 << 0,
    GROUP_FORMAT = 1 << 1,
    GROUP_DOCUMENT = 1 << 2, /* what to do with a node's document */
    GROUP_COLLECT = 1 << 3,
    GROUP_FROM = 1 << 4,
    GROUP_FLEET = 1 << 5,
    GROUP_POST = 1 << 6,
    GROUP_NETBOX = 1 << 7,
    GROUP_SEND = 1 << 8, /* what --post and --netbox share */
    GROUP_PUSH = 1 << 9,
    GROUP_VERDICT = 1 << 10, /* what fails a node, whether its document is new or saved */
    GROUP_BASELINE = 1 << 11,
    GROUP_STATE = 1 << 12, /* what --post shares with a dated file */
    GROUP_STRICT = 1 << 13,
    GROUP_FIND = 1 << 14,
    GROUP_HISTORY = 1 << 15,
    GROUP_STATE_FOLDER = 1 << 16,
    GROUP_CHECK = 1 << 17,
    GROUP_PICK = 1 << 18,
    GROUP_NODE = 1 << 19,
    GROUP_COMPARE = 1 << 20,
};

struct options;

struct command {
    const char *name;     /* NULL for plain gpuinv */
    const char *operands; /* as --help shows them */
    size_t fewest_operands;
    size_t most_operands;
    unsigned groups; /* the option_groups that it takes */
    const char *help;
    enum status (*run)(const struct options *options);
    const char *formats; /* those that it writes, in words and the default first; NULL for all */
    const char *example;
    const struct format *(*find_format)(const char *name); /* optional, for formats of its own */
};

/* Strings point into argv or config_values, and last until options_free. */
struct options { /* NOLINT(clang-analyzer-optin.performance.Padding): there is one, ordered by meaning */
    const struct command *command;
    char **operands;
    size_t operand_count;
    unsigned given;        /* the groups of the options on the command line */
    struct buffer applied; /* the names of all that hold, with spaces between them */
    bool help;
    bool version;
    const char *config;
    bool no_config;
    bool only_check;
    struct names config_values;

    const struct format *format; /* NULL when none was named */
    bool compact;
    const char *output;
    const char *named_output; /* one with placeholders, for a node's document */
    const struct format *named_format;

    bool brief;
    bool redact;
    bool strict;
    bool verbose;
    struct inventory_options inventory;
    const char *from;
    const char *baseline_path;
    bool baseline_is_configured; /* and not named on the command line */
    bool wants_baseline_schema;
    struct baseline baseline;
    const char *baseline_to_validate;
    struct delivery_options delivery;

    int64_t stale; /* milliseconds */
    const char *find;
    enum row_kind rows;
    bool all;
    struct fleet_questions questions;
    struct names expected_nodes;

    time_t at; /* or 0 */
    bool summary;
    time_t since; /* or 0 */
    struct names nodes;
};

enum option_value {
    VALUE_PLAIN, /* or none */
    VALUE_PATH,  /* which in the config file starts at its folder */
    VALUE_PATH_OR_NONE,
    VALUE_URL,  /* or @FILE */
    VALUE_LIST, /* with commas; a second one is joined to the first */
    /* These may be given again and again: */
    VALUE_ITEM,
    VALUE_LABEL,
    VALUE_HEADER, /* or @FILE */
};

/* Which runs take an option from the config file. */
enum option_scope {
    SCOPE_NONE, /* it goes on the command line */
    SCOPE_PUSH,
    SCOPE_STATE,     /* push, and the commands for the state folder */
    SCOPE_THIS_NODE, /* those without --from, since a saved document may be another node's */
    SCOPE_EVERY_RUN,
};

struct option { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of the table's columns */
    const char *name;
    char letter; /* or 0 */
    enum option_group group;
    const char *argument; /* its name in --help; NULL for a switch */
    const char *help;
    /* A switch gets NULL. The error says what is wrong with the value; the caller adds where it stood. */
    bool (*set)(struct options *options, const struct option *option, char *value, struct error *error);
    size_t member; /* for the setters that only store */
    enum option_value value;
    enum option_scope scope;
    const char *needs;    /* another option, or NULL */
    const char *excludes; /* other options, with spaces between them */
    bool is_common;       /* plain --help shows it */
};

/* Ends with a NULL name. */
extern const struct option option_table[];

void options_start(struct options *options);
void options_free(struct options *options);
/* Calls its setter. */
bool option_apply(struct options *options, const struct option *option, char *value, struct error *error);
bool options_check_conflicts(const struct options *options, struct error *error);
/* Whether it may be given again, to add to what it has said. */
bool option_adds_up(const struct option *option);

/* By exact name; NULL when there is none. */
const struct option *option_find(const char *name);
/* The option whose name is likely meant, or NULL. */
const struct option *option_nearest(const char *name);

#endif
