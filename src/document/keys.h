/* The keys of the document, as checked paths and as data. Their rows are in keys.def. */
#ifndef GPUINV_DOCUMENT_KEYS_H
#define GPUINV_DOCUMENT_KEYS_H

#include "document/source_shapes.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define OBJECT(object) struct object##_keys {
#define END(object)                                                                                          \
    }                                                                                                        \
    ;
#define TEXT(name, ...) char name;
#define TEXTS TEXT
#define NUMBER TEXT
#define FLAG TEXT
#define LIST TEXT
#define OTHER TEXT
#define NESTED(name, object, ...) struct object##_keys name;
/* NOLINTEND(bugprone-macro-parentheses) */
#include "document/keys.def"
#undef OBJECT
#undef END
#undef TEXT
#undef TEXTS
#undef NUMBER
#undef FLAG
#undef LIST
#undef OTHER
#undef NESTED

#define DOCUMENT(path) KEY_PATH(root_keys, path)
/* From the root, through the list. */
#define OF_GPUS(path)                                                                                        \
    (&("gpus." #path)[0 * offsetof(struct gpu_keys, path)]) /* NOLINT(bugprone-macro-parentheses) */
#define OF_NICS(path)                                                                                        \
    (&("nics." #path)[0 * offsetof(struct nic_keys, path)]) /* NOLINT(bugprone-macro-parentheses) */
#define OF_PORTS(path)                                                                                       \
    (&("nics.ports." #path)[0 * offsetof(struct port_keys, path)]) /* NOLINT(bugprone-macro-parentheses) */
#define OF_NEAREST_NICS(path)                                                                                \
    (&("gpus.nearest_nics." #path)[0 * offsetof(struct nearest_nic_keys,                                     \
                                                path)]) /* NOLINT(bugprone-macro-parentheses) */
#define HOST(path) KEY_PATH(host_keys, path)
#define SUMMARY(path) KEY_PATH(summary_keys, path)
#define MODEL(path) KEY_PATH(model_keys, path)
#define GPU(path) KEY_PATH(gpu_keys, path)
#define STATE_REASON(path) KEY_PATH(state_reason_keys, path)
#define PARTITION(path) KEY_PATH(partition_keys, path)
#define LINK(path) KEY_PATH(link_keys, path)
#define XID(path) KEY_PATH(xid_keys, path)
#define LOG_EVENT(path) KEY_PATH(log_event_keys, path)
#define SLOWED_LINK(path) KEY_PATH(slowed_link_keys, path)
#define NARROWEST_LINK(path) KEY_PATH(narrowest_link_keys, path)
#define PCI_ERRORS(path) KEY_PATH(pci_errors_keys, path)
#define NEAREST_NIC(path) KEY_PATH(nearest_nic_keys, path)
#define NIC(path) KEY_PATH(nic_keys, path)
#define PORT(path) KEY_PATH(port_keys, path)
#define PAST(path) KEY_PATH(past_keys, path)
#define MISSING(path) KEY_PATH(missing_keys, path)
#define GROWTH(path) KEY_PATH(growth_keys, path)
#define RELAPSE(path) KEY_PATH(relapse_keys, path)
#define FINDING(path) KEY_PATH(finding_keys, path)

/* Where else a key's value goes. In a row, each is a macro that takes the key's place in that list, counting
 * from 1. Places never change: a new key takes the next free one. */
enum key_use {
    USE_FINGERPRINT, /* FINGERPRINT(place). This list is closed, or an upgrade would change every node */
    USE_CSV,         /* CSV(place, column) */
    USE_METRIC,      /* METRIC(place, name, help): a Prometheus gauge for each GPU */
    USE_INFO_LABEL,  /* INFO_LABEL(place, name): a label of gpuinv_node_info, gpu_info or nic_info */
    USE_NFD,         /* NFD(place, name): a Kubernetes label */
    USE_PEERS,       /* PEERS(place): fleet names the nodes that differ in it from their peers */
    USE_COUNT,
};

/* What comparisons need to know of a key. */
enum key_trait {
    NOT_COMPARED = 1 << 0,        /* a difference is no change */
    IDENTIFIES_THE_CARD = 1 << 1, /* it differs whenever the card was replaced */
    IS_UNIQUE = 1 << 14,          /* and no other device has the same */
    OF_THE_SLOT = 1 << 2,         /* it may differ whenever the card has moved */
    VARIES_BY_SOURCE = 1 << 3,    /* sources disagree on it for one and the same card */
    NAMES_THE_IDS = 1 << 4,  /* it changes with pci.ids and with permissions, so PCI ids count in its place */
    FOLLOWS_DRIVER = 1 << 5, /* a driver upgrade brings a new value with it */
    IS_VERSION = 1 << 6,
    NEEDS_ROOT = 1 << 7,          /* or an awake card; so it stays out of the digest */
    HASHED_APART = 1 << 8,        /* the digest takes only a part of it, or none */
    IS_ROUGH = 1 << 9,            /* a size, of which less than a hundredth is no change */
    SETTLES_AFTER_BOOT = 1 << 10, /* links and ports take minutes to come up */
    ANY_CASE = 1 << 11,           /* tools disagree on its letter case */
    STARTS_WITH_DIGIT = 1 << 12,  /* a version that never has a prefix */
    IS_DATE = 1 << 13,            /* or a time; it starts with YYYY-MM-DD */
};

struct key {
    struct field field;
    unsigned since; /* SINCE(minor): the version 1.minor that added it, and all that it holds */
    unsigned traits;
    const char *words; /* WORDS("a b"): all the values that it can have, or NULL */
    struct {
        unsigned place; /* 0 when it has no such use */
        const char *name;
        const char *help;
    } uses[USE_COUNT];
};

/* What a path starts from. */
enum key_owner {
    OF_NODE,
    OF_GPU,
    OF_PARTITION,
    OF_NIC,
};

/* A key that is no nested object, with its whole path. Lists of these end with a NULL path, and last for
 * ever. */
struct key_path {
    const char *path;
    const struct key *key;
    enum key_owner owner;
    unsigned since;   /* its own, or that of an object on its path */
    bool is_volatile; /* likewise */
};

extern const struct shape host_shape, gpu_shape, nic_shape, states_shape, xid_shape, port_shape,
    pci_errors_shape, narrowest_link_shape, slowed_link_shape, log_event_shape;
const struct shape *document_shape(void);

/* In the document's order. */
const struct key_path *keys_of(enum key_owner owner);

/* The keys of the node, a GPU or a partition that have this use, by place. */
const struct key_path *keys_for(enum key_use use);

/* Those of a GPU and of a NIC that have the trait IDENTIFIES_THE_CARD. */
const struct key_path *keys_identifying(void);

/* NULL for a path that is no such key. */
const struct key_path *keys_find(enum key_owner owner, const char *path);

/* Makes all of these lists now, so that several threads may then use them. */
void keys_prepare(void);

#endif
