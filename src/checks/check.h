/* What a check is given. A false alarm drains a node, so a check that cannot be sure says nothing. */
#ifndef GPUINV_CHECKS_CHECK_H
#define GPUINV_CHECKS_CHECK_H

#include "document/evidence.h"

struct subject {
    const cJSON *document;
    const cJSON *gpus;
    const cJSON *gpu; /* NULL unless a GPU is checked */
    const cJSON *nic; /* likewise */
    const struct check *check;
    cJSON *findings;
};

/* Adds a finding with the check's code and severity. The message says what is wrong, then what to do. */
void raise_finding(const struct subject *subject, const char *format, ...) PRINTF_LIKE(2);

/* The same with the GPU's state_reason between the two parts. */
void raise_with_reason(const struct subject *subject, const char *problem, const char *advice);

/* Whether the GPU has a driver_error with this cause. */
bool state_is_caused_by(const cJSON *gpu, const char *cause);

/* Whether a GPU is handed to a virtual machine, which may then have only a part of a board. */
bool gpu_is_in_guest(const struct subject *subject);
/* Whether CUDA refuses a GPU only because the node has just booted. */
bool gpu_waits_for_fabric(const cJSON *document, const cJSON *gpu);
/* Whether a GPU that is not ready may be usable, for all that this run could see. */
bool gpu_state_is_in_doubt(const cJSON *document, const cJSON *gpu);
/* Whether the number of usable GPUs differs from --expect-gpus, but may do so only for want of evidence. */
bool gpu_count_is_in_doubt(const struct subject *subject);

/* Whether the node has as many cards as --expect-gpus says. The operator then knows of any that is gone. */
bool has_expected_cards(const struct subject *subject);
bool past_lacks_gpus(const cJSON *document);
/* Raises a finding, and says so, if a counter with this code grows too fast on the GPU or NIC. */
bool judge_growth(const struct subject *subject, const char *code, const char *advice);

#define GPU_CHECK(code, severity, area, since, function) void function(const struct subject *subject);
#define NODE_CHECK GPU_CHECK
#define LOAD_CHECK GPU_CHECK
#define NIC_CHECK GPU_CHECK
#define BASELINE_CHECK(code, severity)
#include "checks/list.def"
#undef GPU_CHECK
#undef NODE_CHECK
#undef LOAD_CHECK
#undef NIC_CHECK
#undef BASELINE_CHECK

#endif
