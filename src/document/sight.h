/* Could this run see what another saw? */
#ifndef GPUINV_DOCUMENT_SIGHT_H
#define GPUINV_DOCUMENT_SIGHT_H

#include "document/evidence.h"

/* What a document could not see, beside another of the same node. */
struct sight {
    const cJSON *document;
    const cJSON *other;
    source_set unseen;     /* the sources that failed, were not asked, or are installed only in the other */
    source_set skipped;    /* of those, the ones that only this document did not ask */
    bool differs;          /* the other has other unseen sources */
    bool sees_less_around; /* a source for the rest of the node is sound only in the other */
};

/* Fills in the sight of each document beside the other. */
void sight_compare(const cJSON *first, const cJSON *second, struct sight sights[2]);
/* Whether the GPU's id means the same in both. A name such as cuda-0 depends on which sources answered. */
bool sight_has_firm_id(const struct sight *sight, const cJSON *gpu);
/* Whether the document may lack this GPU of the other merely because it could not look. */
bool sight_may_miss(const struct sight *sight, const cJSON *gpu);
/* The same for values of its own GPU, which the other document has as its twin. */
bool sight_may_miss_values(const struct sight *sight, const cJSON *own, const cJSON *twin);
/* Whether its GPU is ready, but a query failed for it and not for its twin. */
bool sight_has_own_error(const struct sight *sight, const cJSON *own, const cJSON *twin);

#endif
