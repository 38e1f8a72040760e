/* A document reduced to the facts that a roll-up needs. Every string that is const is in the maker's pool, so
 * equal texts have equal pointers. NULL is unknown. */
#ifndef GPUINV_FLEET_NODE_H
#define GPUINV_FLEET_NODE_H

#include "base/spool.h"
#include "baseline/policy.h"
#include "fleet/questions.h"
#include "fleet/text_pool.h"
#include "render/rows.h"

#include <time.h>

enum fact {
    FACT_ID,
    FACT_STATE,
    FACT_MODEL,
    FACT_SLOT,
    FACT_MAKER,
    FACT_VENDOR,
    FACT_CHIP,
    FACT_MEMORY,
    FACT_VBIOS,
    FACT_DRIVER,
    FACT_CUDA,
    FACT_FIRMWARE,
    FACT_BOARD,
    FACT_COUNT,
};

/* What nodes of one kind should have in common. */
enum node_fact {
    NODE_GPU_COUNT,
    NODE_NIC_COUNT,
    NODE_NIC_PORTS,
    NODE_BIOS,
    NODE_BMC,
    NODE_FACT_COUNT,
};

struct fleet_nic {
    const char *facts[FACT_COUNT];
};

struct fleet_gpu {
    const char *facts[FACT_COUNT];
    char *uuid;
    char *serial;
    const char *
        *compared; /* a value for each key of keys_for(USE_PEERS), and then for each path of --group-by */
    const char *counted_model; /* its own, or for one that is not ready that of its working twins */
    struct spooled row;
    bool is_ready;
    bool counts; /* as document_counts_gpu has it */
    bool is_usable;
    bool is_recalled; /* its identity is only the last that was known */
    bool is_picked;   /* by --where */
    bool is_found;    /* by the search, or there is none */
};

/* What a line of csv or ndjson stands for. */
enum row_kind {
    ROWS_OF_GPUS,
    ROWS_OF_NICS,
    ROWS_OF_NODES,
};

/* A finding as its severity and code, or a source that is not sound as its status and name. */
struct trouble {
    const char *degree;
    const char *name;
    bool is_source;
    /* For a finding of the baseline: */
    const char *message;
    const cJSON *rule; /* the finding without its device and its marks */
};

struct fleet_node {
    const char *id; /* these two are its server's, once settled */
    const char *serial;
    char *hostname;
    const char *product;
    const char *file;
    time_t collected;
    bool complete;
    enum verdict verdict;
    bool shares_id;         /* with another server */
    enum truth is_picked;   /* by the conditions of --where on the node */
    enum truth without_gpu; /* what those on GPUs and raw devices give if none of its GPUs is picked */
    bool is_brief;
    struct spooled rows;            /* of its NICs, or its own */
    bool has_rule_for_nic_firmware; /* which takes the place of the vote on it */
    struct fleet_gpu *gpus;
    size_t gpu_count;
    const char *
        *compared; /* holds those of all its GPUs, and for a node without any the values of --group-by */
    struct fleet_nic *nics;
    size_t nic_count;
    const char *facts[NODE_FACT_COUNT];
    struct trouble *troubles;
    size_t trouble_count;
    size_t *profiles; /* the indexes of those that fit it, in the fleet's baseline */
    size_t profile_count;
    size_t place;            /* among the nodes that are picked */
    const cJSON *labels;     /* if the maker needs them */
    const cJSON *details[4]; /* the describer's */
};

/* Keeps more of a document in the node's details. */
typedef void node_describer(struct fleet_node *node, const cJSON *document, struct text_pool *pool);

struct node_maker {
    const struct policy *policy;
    const struct fleet_questions *questions;
    const char *search;      /* a part of a serial or UUID, in any letter case; or NULL */
    row_function *write_row; /* to keep in the spool, for each GPU that is listed; or NULL */
    enum row_kind row_kind;
    bool needs_labels;
    node_describer *describe; /* or NULL */
    struct spool spool;
    struct text_pool texts;
};

/* Any thread may call these. The node keeps nothing that points into the document. */
struct fleet_node *fleet_node_make(struct node_maker *maker, const cJSON *document);
/* Takes NULL. */
void fleet_node_free(void *item);
/* The number of keys that peers are compared in. */
size_t fleet_compared_count(void);
/* Whether a GPU goes into a list of GPUs, and whether any of a node's does. */
bool fleet_lists(const struct fleet_gpu *gpu);
bool fleet_lists_some(const struct fleet_node *node);
bool fleet_has_unknown_gpu(const struct fleet_node *node);

#endif
