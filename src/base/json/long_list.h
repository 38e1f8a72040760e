/* A result whose first key is a list too long to hold as a tree. It is written as the whole tree would be. */
#ifndef GPUINV_BASE_JSON_LONG_LIST_H
#define GPUINV_BASE_JSON_LONG_LIST_H

#include "base/json/json.h"
#include "base/sink.h"

struct long_list {
    const char *key;
    cJSON *(*next)(void *context); /* the next item, which the writer deletes; NULL after the last */
    void *context;
    const cJSON *rest; /* an object with the keys that follow */
    enum json_layout layout;
};

/* The context is a long_list. */
sink_producer json_write_list;

#endif
