/* Reading a baseline's profiles from its YAML tree. */
#ifndef GPUINV_BASELINE_PROFILES_H
#define GPUINV_BASELINE_PROFILES_H

#include "base/key.h"
#include "baseline/baseline.h"

/* The words of the file. "not" has none, because a header may define it. */
struct baseline_keys {
    char baseline, profiles;
    char name, match, expect;
    char one_of, min, max, count, where, same, severity;
};
#define BASELINE(path) KEY_PATH(baseline_keys, path)
#define BASELINE_NOT "not"

/* The tree is from read_yaml_as_text. A failure sets the line. */
bool profiles_read(struct baseline *baseline, const cJSON *tree, size_t *line, struct error *error);

#endif
