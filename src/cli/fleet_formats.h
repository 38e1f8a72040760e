/* The ways in which gpuinv fleet writes its answer. */
#ifndef GPUINV_CLI_FLEET_FORMATS_H
#define GPUINV_CLI_FLEET_FORMATS_H

#include "cli/options.h"
#include "fleet/roll_up.h"

struct fleet_answer {
    const struct options *options;
    struct fleet *fleet;
    struct roll_up_settings settings;
    const cJSON *roll_up; /* NULL unless the format or an option needs it */
};

struct fleet_format {
    const struct format *format;
    /* These diagnose a failure. */
    enum status (*write)(const struct fleet_answer *answer);
    enum status (*write_found)(
        const struct fleet_answer *answer); /* for --find; NULL if it has no such form */
    row_function *write_row;                /* for one that lists GPUs */
    node_describer *describe;               /* for one that needs more of a node than the roll-up does */
    bool needs_labels;
    bool shows_roll_up;
    bool shows_trends;
    bool shows_groups;
};

/* NULL for a format that fleet does not write. */
const struct fleet_format *fleet_format_named(const char *name);

#endif
