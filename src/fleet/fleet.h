/* Many nodes at once: the newest document of each, judged by today's checks and reduced to the facts that the
 * report needs.
 *
 * Start with FLEET_EMPTY and the settings, call fleet_read, and then read the nodes. Every
 * string that is const is the fleet's one copy of that text, so equal texts have equal pointers. NULL
 * is unknown. */
#ifndef GPUINV_FLEET_FLEET_H
#define GPUINV_FLEET_FLEET_H

#include "base/spool.h"
#include "checks/policy.h"
#include "fleet/questions.h"
#include "fleet/shelf.h"

enum fact {
    FACT_ID,
    FACT_STATE,
    FACT_MODEL,
    FACT_SLOT,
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

/* What nodes of one kind should have in common, beside their GPUs. */
enum node_fact {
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
    bool counts;    /* as document_counts_gpu has it */
    bool is_unfit;  /* a finding about it or the whole node keeps the node from passing */
    bool is_picked; /* by --where */
    bool is_found;  /* by the search, or there is none */
};

/* A finding as its severity and code, or a source that is not sound as its status and name. */
struct trouble {
    const char *degree;
    const char *name;
    bool is_source;
    /* For a finding of the baseline: */
    const char *message;
    const char *profile;
    const char *path;
    const char *expected;
    const char *actual;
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
    bool has_pci_list;
    bool shares_id;        /* with another server */
    enum truth is_picked;  /* by the conditions of --where on the node */
    bool has_gpu_in_doubt; /* for which those on a GPU cannot be told */
    /* A rule of the baseline takes the place of the vote on these: */
    bool has_rule_for_count;
    bool has_rule_for_nic_firmware;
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
    /* As JSON, and only where the fleet keeps details: */
    const char *labels;
    const char *findings;
    const char *host;
    const char *nic_details;
};

enum row_format {
    ROWS_NONE,
    ROWS_CSV,
    ROWS_NDJSON,
};

struct fleet {
    const struct policy *policy;
    const struct fleet_questions *questions;
    const char *search;   /* a part of a serial or UUID, in any letter case; or NULL */
    enum row_format rows; /* to keep in the spool, for each GPU that is found */
    bool keeps_details;
    time_t until; /* later documents are passed over; 0 for no limit */

    struct shelf shelf;
    struct servers servers; /* all of them, each with its fleet_node */
    struct spool spool;
    struct fleet_node **nodes; /* those that are picked, by id */
    size_t node_count;
    cJSON *doubtful;        /* the ids of nodes that are not picked only because a value could not be read */
    cJSON *unused_profiles; /* the names of the baseline's profiles that fit no node, picked or not */
    _Atomic size_t document_count;
    struct names labels;     /* that the questions ask about */
    _Atomic bool *has_label; /* for each, whether any document has it */

    pthread_rwlock_t texts_lock;
    void *texts;
};
#define FLEET_EMPTY                                                                                          \
    ((struct fleet){.servers = SERVERS_EMPTY, .spool = SPOOL_EMPTY, .texts_lock = PTHREAD_RWLOCK_INITIALIZER})

/* Reads the paths, and picks the nodes. */
void fleet_read(struct fleet *fleet, char *const *paths, size_t count);
void fleet_free(struct fleet *fleet);

/* The fleet's copy of a text; NULL for NULL. */
const char *fleet_keep(struct fleet *fleet, const char *text);
/* The number of keys that peers are compared in. */
size_t fleet_compared_count(void);
/* Whether a GPU goes into a list of GPUs. */
bool fleet_lists(const struct fleet_gpu *gpu);

#endif
