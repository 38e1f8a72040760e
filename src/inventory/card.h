/* What follows for one card from all its views. */
#ifndef GPUINV_INVENTORY_CARD_H
#define GPUINV_INVENTORY_CARD_H

#include "document/document.h"
#include "inventory/view.h"
#include "probe/collect.h"

/* How much a diagnosis says about the cause. Of two that are equal, the more trusted source's counts. */
enum certainty {
    BY_ABSENCE, /* a list that should hold the card does not */
    BY_DEVICE_FAILURE,
    BY_LIBRARY_FAILURE,
    BY_VERDICT, /* the driver or the hardware says what is wrong */
};

struct diagnosis {
    enum gpu_state state;
    enum certainty certainty;
    const char *cause; /* a CAUSE_; NULL for CAUSE_OTHER */
    const struct answer *answer;
    const struct record *failed; /* the record whose failure shows it, or NULL */
    const char *symptom;         /* or else what was seen */
};

struct card {
    const struct node *node;
    char *id;
    bool has_address;
    struct address address;
    uint64_t vendor;
    struct view **views; /* the most trusted first, after those of PCI */
    size_t view_count;

    /* Set by card_judge: */
    struct diagnosis diagnosis;
};

struct node {
    const struct collection *collection;
    const struct answer **answers; /* in the order of their roles, ending with NULL */
    bool has_pci_list;
    struct view *views;
    size_t view_count;
    struct card **cards; /* by id */
    size_t card_count;
};

/* The card's own view from this walker, not a partition's; or NULL. */
const struct view *card_view(const struct card *card, const struct walker *walker);

/* That view's attributes, or NULL. */
const cJSON *card_attributes(const struct card *card, const struct walker *walker);

/* Its own view from the bus, or NULL. */
const struct view *card_bus_view(const struct card *card);

/* Its kernel driver as the bus tells it, or NULL. */
const char *card_driver(const struct card *card);

/* Whether a view from this walker, or with NULL from any that can vouch for a GPU, was answered in full. */
bool card_answers(const struct card *card, const struct walker *walker);

/* The first of its devices in this answer that failed, or NULL. */
const struct record *card_failed_device(const struct card *card, const struct answer *answer);

/* Whether the answer got as far as its list of devices, and that list is known not to hold the card. */
bool card_is_left_out(const struct card *card, const struct answer *answer);

/* Whether any interpreter says so of it. */
bool card_is_out_of_reach(const struct card *card);

/* For an interpreter's judge. The card keeps the gravest diagnosis, and of those the most certain. */
void card_diagnose(struct card *card, struct diagnosis diagnosis);

/* For the judge of a walker that reads sysfs: a card whose files hang is lost, and one whose files fail has a
 * driver error. False when neither is so. */
bool card_diagnose_files(struct card *card, const struct answer *answer);

/* Sets its diagnosis. */
void card_judge(struct card *card);

/* Its entry in gpus[], which the caller owns. Judge all cards first: it uses up the views' facts. */
cJSON *card_describe(struct card *card);

#endif
