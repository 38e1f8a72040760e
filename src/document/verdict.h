/* Whether a node is fit for jobs. Every command, format and script shows what these functions decide. */
#ifndef GPUINV_DOCUMENT_VERDICT_H
#define GPUINV_DOCUMENT_VERDICT_H

#include "base/json/json.h"
#include "base/status.h"

/* A finding's severity. */
#define SEVERITY_ERROR "error"
#define SEVERITY_WARNING "warning"

/* The warnings that say that gpuinv could not look. */
#define UNVERIFYING_CODES "health_unverified fabric_starting baseline_unverified baseline_unmatched"

/* From best to worst. */
enum verdict {
    VERDICT_PASS,
    VERDICT_UNVERIFIED,
    VERDICT_FAIL,
    VERDICT_COUNT,
};

/* What this finding alone makes of its node. */
enum verdict finding_verdict(const cJSON *finding);
bool finding_fails(const cJSON *finding);

/* The worst verdict of its findings. */
enum verdict document_verdict(const cJSON *document);
/* Sets summary.verdict, and summary.passed where that is known. */
void verdict_record(cJSON *document);

const char *verdict_name(enum verdict verdict);
enum status verdict_status(enum verdict verdict);

#endif
