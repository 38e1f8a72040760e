/* The baseline: what each kind of node should be. docs/baseline.md describes the file. */
#ifndef GPUINV_BASELINE_BASELINE_H
#define GPUINV_BASELINE_BASELINE_H

#include "query/rule.h"

#define BASELINE_VERSION 1

struct profile {
    char *name;
    struct rules match;
    struct rules expect;
};

/* Start with {0}. */
struct baseline {
    struct profile *profiles;
    size_t count;
    char *problem; /* set by the caller for one that could not be read, of which documents should tell */
};

/* The error names the file, and the line if there is one. Free the baseline also after a failure. */
bool baseline_load(struct baseline *baseline, const char *path, struct error *error);
bool baseline_parse(struct baseline *baseline, const char *name, const char *text, size_t length,
                    struct error *error);
void baseline_free(struct baseline *baseline);

/* Whether it needs what --brief leaves out. */
bool baseline_is_raw(const struct baseline *baseline);
/* Replaces the findings of any earlier baseline, and sets summary.baseline_profiles. */
void baseline_check(const struct baseline *baseline, cJSON *document);
/* The indexes of the profiles that fit this checked document, which the caller frees. */
size_t *baseline_list_fitting(const struct baseline *baseline, const cJSON *document, size_t *count);
/* Whether it has a rule for the path. */
bool profile_covers(const struct profile *profile, const char *path);
bool finding_is_of_baseline(const cJSON *finding);

/* The JSON Schema of the file, which the caller owns. */
cJSON *baseline_schema(void);

#endif
