/* From a baseline's file to its YAML tree, within limits. */
#include "base/text.h"
#include "baseline/baseline.h"
#include "baseline/profiles.h"
#include "document/read/input.h"
#include "document/read/reader.h"
#include "document/read/settings_file.h"

#include <stdlib.h>
#include <string.h>

#define SIZE_MEBIBYTES 1

static bool read_tree(const cJSON *tree, size_t *line, void *context, struct error *error)
{
    struct baseline *baseline = context;
    *line = yaml_line(tree);
    return baseline->count ? fail(error, "a second YAML document starts here; put all profiles in one list")
                           : profiles_read(baseline, tree, line, error);
}

bool baseline_parse(struct baseline *baseline, const char *name, const char *text, size_t length,
                    struct error *error)
{
    return settings_file_parse(name, text, length, read_tree, baseline, error) &&
           (baseline->count ||
            fail(error, "%s: it is empty; gpuinv baseline writes one to start from", name));
}

bool baseline_load(struct baseline *baseline, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool valid = input_read_all(path, SIZE_MEBIBYTES, &text, error)
                     ? baseline_parse(baseline, read_name(path), buffer_text(&text), text.length, error)
                     : fail(error, "cannot read the baseline %s: %s", read_name(path), error->message);
    buffer_free(&text);
    return valid;
}

void baseline_free(struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        free(baseline->profiles[i].name);
        rules_free(&baseline->profiles[i].match);
        rules_free(&baseline->profiles[i].expect);
    }
    free(baseline->profiles);
    free(baseline->problem);
    *baseline = (struct baseline){0};
}
