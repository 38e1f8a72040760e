/* Paths of the schema as people write them, such as gpus.settings.ecc, and the values that they lead to. */
#ifndef GPUINV_QUERY_PATH_H
#define GPUINV_QUERY_PATH_H

#include "document/catalog.h"
#include "document/document.h"

struct query_path {
    char *text;  /* from the document's root, without brackets */
    char **keys; /* from where the path starts */
    size_t key_count;
    const struct shape *shape; /* of its end */
    const struct field *field; /* likewise; NULL within a map, and for a list's own items */
    unsigned since;
    unsigned traits;
    const char *words;         /* as in struct key */
    bool has_list;             /* on the way from its start, so that it may lead to several values */
    struct catalog attributes; /* for gpus.attributes.NAME, which is one key: all that go by that name */
};

/* The place where a path starts: the document, or an item of the list at another path. */
#define FROM_DOCUMENT NULL

/* The error names the nearest path that there is. Free the path also after a failure. An empty text leads to
 * the items of a list of plain values. */
bool query_path_read(struct query_path *path, const struct query_path *start, const char *text,
                     struct error *error);
void query_path_free(struct query_path *path);
/* The type of its values; for a list, that of the items. */
const struct shape *query_path_item(const struct query_path *path);
/* Whether it leads into what --brief leaves out. */
bool query_path_is_raw(const struct query_path *path);

/* Whether it leads to what a source says of each GPU or other compute device. */
bool query_path_is_of_raw_device(const struct query_path *path);

/* A value, and where it stands. */
struct found {
    const cJSON *document;
    const cJSON *gpu;   /* the entry of gpus[] that it belongs to, or NULL */
    const cJSON *nic;   /* likewise */
    const cJSON *value; /* NULL when it is not there */
    bool is_narrowed;   /* lists of raw devices hold only that GPU's, or without one those that are no GPU */
    bool is_settled;    /* takes links and ports as they are, also just after the boot */
};

typedef void query_visitor(const struct found *found, void *context);

/* Visits the path's end below each item of the lists on the way. Where something on the way is missing, it
 * visits once, without a value. An integrated GPU beside others is passed over, as it is by --expect-gpus. */
void query_visit(const struct query_path *path, const struct found *start, query_visitor *visit,
                 void *context);
/* One step of it, from a value that is no list: the path's key at this depth. */
struct found query_step(const struct query_path *path, size_t depth, struct found found);
/* As query_visit, for each item of a list that was found. */
void query_visit_items(const struct found *list, query_visitor *visit, void *context);
/* Whether a value that is missing or unexpected may be so only because this run could not read it, or came
 * too soon after the boot. */
bool query_is_in_doubt(const struct query_path *path, const struct found *found);

#endif
