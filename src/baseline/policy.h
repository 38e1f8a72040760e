/* The operator's say on findings: --baseline, --fail-on and --ignore. It is written into the findings, so
 * that whoever reads the document later reaches the same verdict. */
#ifndef GPUINV_BASELINE_POLICY_H
#define GPUINV_BASELINE_POLICY_H

#include "base/error.h"
#include "base/files.h"
#include "base/json/json.h"
#include "baseline/baseline.h"

/* Start with {0}. */
struct policy {
    struct names escalated;          /* codes, or "warning" */
    struct names ignored;            /* CODE or CODE:ID */
    const struct baseline *baseline; /* or NULL; the caller owns it */
};

/* False, with the nearest one, for a code that no check has. */
bool policy_check_code(const char *code, struct error *error);
/* Each takes a list with commas. False for a code that no check has. */
bool policy_escalate(struct policy *policy, const char *list, struct error *error);
bool policy_ignore(struct policy *policy, const char *list, struct error *error);
void policy_free(struct policy *policy);

/* Checks the document against its baseline, adds its marks to the findings, and records the verdict. */
void policy_apply(const struct policy *policy, cJSON *document);
/* The same for a saved document, after today's checks have renewed its findings. */
void policy_judge_again(const struct policy *policy, cJSON *document);

#endif
