/* What a source is. Each has one descriptor, in its own folder under sources/, and one line in
 * sources/list.def. Nothing outside its folder names it. */
#ifndef GPUINV_PROBE_SOURCE_H
#define GPUINV_PROBE_SOURCE_H

#include "base/shape.h"

struct collection;
struct interpreter;
struct job;
struct emitter;

/* What kind of thing a walker asks. After the bus, this is also the order of trust: where two walkers
 * disagree on a GPU, the earlier role wins. */
enum role {
    ROLE_BUS,        /* the PCI list. It knows best where a card is, and least about everything else */
    ROLE_MANAGEMENT, /* the vendor's own account of whole cards, with their partitions and links */
    ROLE_NOTES,      /* a kernel driver's notes, which fill gaps but do not show that a card works */
    ROLE_COMPUTE,    /* the vendor's compute API, which sees a partition where there are any */
    ROLE_PORTABLE,   /* the same across vendors, where an address is only a hint */
    ROLE_NO_GPUS,    /* it tells of the rest of the node */
    ROLE_COUNT,
};

/* What the checks look at. */
enum area {
    AREA_NONE,
    AREA_DRIVER,
    AREA_MEMORY,
    AREA_LINKS,
    AREA_PCIE,
    AREA_NICS,
    AREA_LOG,
    AREA_BASELINE,
    AREA_PAST,
    AREA_COUNT,
};

/* A variable that a worker is given. A NULL value keeps it out. Lists of them end with a NULL name. */
struct variable {
    const char *name;
    const char *value;
};

/* Keys of the attributes by which a device or group is shown to people; any may be NULL. */
struct outline {
    const char *name;
    const char *group_name;
    /* For the table of devices that are no GPUs, which a walker has when it gives a heading: */
    const char *other_heading;
    const char *memory_bytes;
    const char *units;
};

/* One way to look at the node. */
struct walker {
    enum role role;
    /* Runs in a worker, never in the main process. */
    void (*walk)(struct emitter *emitter, const struct job *job);
    const char *library; /* what it opens, or NULL */
    const char *driver;  /* the kernel driver that it enters, where other sources do too; at most 8 letters */
    unsigned usual_milliseconds; /* the slowest walkers are started first */

    /* For a walker that has a job for each of several libraries: adds them with collection_add_job. */
    void (*list_jobs)(struct collection *collection, const struct job *pattern);

    /* Its worker's environment, beyond what every program needs; see probe/environment.h. */
    const char *inherits; /* shell patterns of variables that it is handed, with spaces between them */
    const struct variable *variables;
    const char *scratch_variable; /* one that is set to a private folder */

    const struct shape *group_table;  /* attributes of the driver, platform or host; may be NULL */
    const struct shape *device_table; /* attributes of a device; may be NULL */
    const char *list;                 /* the key under the source that holds its devices, or NULL */
    const char *list_meaning;         /* for the schema, where the list is not simply of every device */
    bool lists_groups;                /* that list is of groups, such as platforms, each with its devices */
    const char *prefixes;             /* of its keys, which a user may leave out; with spaces between them */
    struct outline outline;

    /* How its answers become GPUs, in inventory/view.h. */
    const struct interpreter *interpreter;
};

struct source {
    const char *name;
    unsigned since;                      /* the minor version of the document that added it */
    const struct walker *const *walkers; /* ends with NULL; the first speaks for the source */
    const char *advice;                  /* what to do when it fails; NULL for the general advice */
    /* Optional. Runs after all workers, to find the failures that no single one could see. */
    void (*reconcile)(struct collection *collection);

    /* For the checks: */
    const char *drivers; /* the kernel drivers whose cards' health only it reads, with spaces between them */
    uint64_t vendor;     /* whose cards it also reads where the bus shows no driver, as under WSL; or 0 */
    enum area area;      /* of the rest of the node, the one that only it reads */
    /* Optional: the area whose checks need the query that failed with this error. */
    enum area (*area_of_error)(const cJSON *error);

    /* For reading its saved errors. Optional: whether one that cost a single attribute may have cost entries
     * of the GPU's list at this path. Without it, any may have. */
    bool (*error_shortens)(const cJSON *error, const char *path);
    bool lists_links;      /* and partitions, so that an empty list means that there are none */
    bool links_need_peers; /* a link is missing when the GPU at its other end could not be read */
};

/* One bit for each source, by its place in the list. */
typedef uint32_t source_set;
#define EVERY_SOURCE UINT32_MAX

/* For --device-type, with the bits of cl_device_type. */
enum device_type {
    DEVICE_TYPE_DEFAULT = 1,
    DEVICE_TYPE_CPU = 2,
    DEVICE_TYPE_GPU = 4,
    DEVICE_TYPE_ACCELERATOR = 8,
    DEVICE_TYPE_CUSTOM = 16,
};

struct collect_options {
    source_set sources;
    unsigned device_types;   /* device_type bits, or 0 for all */
    int64_t timeout;         /* milliseconds */
    const char *sysroot;     /* NULL for the running system */
    const char *driver_root; /* or NULL */
};

/* One run of a walker. */
struct job {
    const struct source *source;
    const struct walker *walker;
    const struct collect_options *options;
    char *library;       /* NULL for none */
    const char *driver;  /* as in the walker; with NULL, the library or the source stands for it */
    char *named_in;      /* the file or variable that names the library, or NULL */
    int listing_errno;   /* why that file could not be read, or 0 */
    bool is_vendors_own; /* of several libraries that may list a card, this one knows it best */
    int root;            /* in the worker: the folder that holds sys/, proc/ and etc/ */
};

/* Those that the document lists, in its order, ending with NULL. */
extern const struct source *const sources[];

/* The node's own facts. It is always asked, and its answer is "host". */
extern const struct source host_source;

/* NULL for a name that is not in the list, such as that of a later version's source. */
const struct source *source_find(const char *name);

/* All sources that are not in the list share one more bit. Takes NULL. */
source_set source_bit(const struct source *source);

enum role source_role(const struct source *source);
source_set sources_in_role(enum role role);

/* Whether the options ask, without a filter, for every source that a complete document needs. */
bool sources_are_all_asked(const struct collect_options *options);

/* A job for every walker, the host's too, in the order in which they are started. Only the source and the
 * walker are set. The list ends with a NULL walker, and lasts for ever. */
const struct job *sources_list_walkers(void);

#endif
