/* What --where, --group-by and --columns ask. Start with {0}. */
#ifndef GPUINV_FLEET_QUESTIONS_H
#define GPUINV_FLEET_QUESTIONS_H

#include "query/rule.h"

#define GROUP_PATH_LIMIT 4

/* A path that is followed from each GPU if it leads through gpus, and else from the document. */
struct selector {
    char *name;                    /* as it was typed */
    const struct key_path *column; /* for the name of one of CSV's own columns; or NULL, and then: */
    struct query_path path;
    bool is_of_gpu;
};

struct selectors {
    struct selector *items;
    size_t count;
};

struct fleet_questions {
    struct rules of_node;
    struct rules of_findings; /* on their code or severity */
    struct rules of_gpu;      /* all must hold for one GPU */
    struct rules of_raw;      /* on raw devices, which belong to their GPU, or to none */
    /* As of_gpu, but a card without a driver gets its model only from the whole fleet. */
    struct rules of_model;
    struct selectors groups;
    struct selectors columns;
};

bool questions_add_condition(struct fleet_questions *questions, const char *condition, struct error *error);
/* These two take a list with commas, which replaces any earlier one. */
bool questions_set_groups(struct fleet_questions *questions, const char *list, struct error *error);
bool questions_set_columns(struct fleet_questions *questions, const char *list, struct error *error);
/* The columns for rows of NICs, or else of nodes, when none are named. */
void questions_set_usual_columns(struct fleet_questions *questions, bool of_nics);
void questions_free(struct fleet_questions *questions);

/* Adds the name of each label that they ask about. */
void questions_list_labels(const struct fleet_questions *questions, struct names *labels);
/* Whether they need what --brief leaves out. */
bool questions_are_raw(const struct fleet_questions *questions);
/* The conditions on a GPU, apart from its model; or for NULL those on the node. */
enum truth questions_accept(const struct fleet_questions *questions, const cJSON *document, const cJSON *gpu);
/* Those on the node, with its lists of NICs cut down to this one. */
bool questions_accept_nic(const struct fleet_questions *questions, const cJSON *document, const cJSON *nic);
/* Whether the node meets the conditions on GPUs and raw devices without any GPU of its own that does. */
enum truth questions_need_no_gpu(const struct fleet_questions *questions, const cJSON *document);
/* All of it, for a document alone. */
enum truth questions_pick(const struct fleet_questions *questions, const cJSON *document);
bool questions_accept_model(const struct fleet_questions *questions, const char *model);
/* The different values that it leads to, with spaces between them; "" for none. The caller frees it. The
 * device is a GPU, a NIC or NULL. */
char *selector_read(const struct selector *selector, const cJSON *document, const cJSON *device);
/* The heading, and the line of one GPU, NIC or node, of CSV with the chosen columns. */
void questions_write_heading(const struct fleet_questions *questions, struct buffer *out);
void questions_write_row(const struct fleet_questions *questions, const cJSON *document, const cJSON *device,
                         struct buffer *out);

#endif
