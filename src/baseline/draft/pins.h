/* What a drafted baseline pins, and one node's values for it. */
#ifndef GPUINV_BASELINE_DRAFT_PINS_H
#define GPUINV_BASELINE_DRAFT_PINS_H

#include "query/path.h"

enum pin_form {
    PIN_VALUE,   /* one of the values that the vote allows */
    PIN_RISING,  /* the same, where a higher value is never the fault; true is above false */
    PIN_ADVISED, /* as PIN_RISING, but a warning */
    PIN_NUMBER,  /* a count */
    PIN_MINIMUM,
    PIN_ROUGH_MINIMUM, /* a size, with some room below */
    PIN_ACTIVE_COUNT,  /* of a list's items */
    PIN_ITEMS,         /* each item of a list must be there */
};

struct pin {
    const char *path;
    enum pin_form form;
    const char *heading; /* a comment that starts a group of pins, or NULL */
};

enum {
    PIN_COUNT = 23
};
extern const struct pin pins[PIN_COUNT];

/* Every set here is an object whose keys are its members. */
struct draft_node {
    char *id;
    enum verdict verdict;
    bool is_outvoted; /* it breaks a rule of the draft, or gets no profile */
    bool has_mig;
    char *product;    /* or NULL */
    cJSON *chips;     /* the PCI device ids of the GPUs that count */
    cJSON *all_chips; /* with that of an integrated GPU beside them */
    cJSON *values[PIN_COUNT];
    bool is_whole[PIN_COUNT]; /* every device has a value, and there is one */
    /* NULL where its NICs are not known: */
    cJSON *rates;         /* the count of NICs with an active port, by the rates of their ports */
    cJSON *boards;        /* the count of NICs by board id */
    cJSON *firmware;      /* a set of versions by board id */
    cJSON *firmware_gaps; /* the boards of which a NIC gave no version */
};

/* From a document that today's checks have judged. */
struct draft_node *draft_node_read(const cJSON *document);
/* Takes NULL. */
void draft_node_free(void *item);
/* Adds one to the count under this key. */
void draft_count(cJSON *counts, const char *key);

#endif
