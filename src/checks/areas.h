/* What a run looked at, for a person who wants to know what a verdict rests on. */
#ifndef GPUINV_CHECKS_AREAS_H
#define GPUINV_CHECKS_AREAS_H

#include "document/document.h"

struct area_keys {
    char name, state, reason;
};
#define AREA(path) KEY_PATH(area_keys, path)

/* An area's state. */
#define AREA_FINE "fine"
#define AREA_FAULTY "faulty"
#define AREA_NOT_SEEN "not_seen"

/* An entry for each area of a judged document. The caller owns the list. */
cJSON *areas_describe(const cJSON *document);

#endif
