/* What can be read from any document, collected or saved. */
#ifndef GPUINV_DOCUMENT_DOCUMENT_H
#define GPUINV_DOCUMENT_DOCUMENT_H

#include "document/identity.h"
#include "document/verdict.h"
#include "probe/answer.h"

#include <time.h>

/* In the order of the rows of "states" in keys.def. */
enum gpu_state {
    STATE_READY,
    STATE_NO_DRIVER,
    STATE_PASSTHROUGH,
    STATE_LOST,
    STATE_DRIVER_ERROR,
    STATE_UNKNOWN,
    STATE_COUNT,
};

/* A source's status. */
#define SOURCE_OK "ok"
#define SOURCE_ABSENT "absent"
#define SOURCE_SKIPPED "skipped"
#define SOURCE_PARTIAL "partial"
#define SOURCE_FAILED "failed"

/* The cause in a GPU's state_reason. */
#define CAUSE_VERSION_MISMATCH "version_mismatch"
#define CAUSE_FABRIC_NOT_READY "fabric_not_ready"
#define CAUSE_FOREIGN_LIBRARY "foreign_library" /* not the one that came with the driver */
#define CAUSE_FOREIGN_DRIVER "foreign_driver"   /* a kernel driver that the vendor's libraries cannot use */
#define CAUSE_UNLISTED "unlisted"               /* the vendor's library works, but not for this GPU */
#define CAUSE_OTHER "other"

/* A fabric's state, and its health. */
#define FABRIC_IN_PROGRESS "in_progress"
#define FABRIC_COMPLETED "completed"
#define FABRIC_HEALTHY "healthy"
#define FABRIC_DEGRADED "degraded"
#define FABRIC_UNHEALTHY "unhealthy"

/* A port's state, and its physical state. */
#define PORT_ACTIVE "active"
#define PORT_DOWN "down"
#define PORT_INIT "init"
#define PORT_LINK_UP "link_up"

/* The events in the kernel's log that a job can cause. */
#define LOG_HANG "hang"
#define LOG_RESET "reset"

/* GPUs or NICs. */
struct device_kind {
    const char *noun;   /* for people */
    const char *prefix; /* of its keys and codes, as in gpu_id */
    const char *list;   /* its path in the document */
    const char *finding_key;
    const struct shape *shape;
    enum key_owner owner;
};
enum {
    GPUS,
    NICS,
    DEVICE_KINDS
};
extern const struct device_kind device_kinds[DEVICE_KINDS];

const char *state_name(enum gpu_state state);
bool document_gpu_is(const cJSON *gpu, enum gpu_state state);
bool document_gpu_is_ready(const cJSON *gpu);

/* Whether it is the small GPU of a processor. */
bool document_gpu_is_minor(const cJSON *gpu);
/* How many of a list of links are up. */
size_t document_count_active(const cJSON *links);

/* Takes a GPU, a NIC or NULL. */
bool document_is_nic(const cJSON *device);
bool document_port_is_active(const cJSON *port);
/* What a NIC's active ports carry together. */
uint64_t document_nic_rate(const cJSON *nic);
/* Whether two NICs are functions of one card. */
bool document_share_card(const cJSON *nic, const cJSON *other);
size_t document_count_active_ports(const cJSON *nic);
/* Whether a GPU counts toward the node's memory and --expect-gpus: a minor one does only when alone. */
bool document_counts_gpu(const cJSON *gpus, const cJSON *gpu);
/* The GPUs that are not minor, in any state. */
size_t document_count_cards(const cJSON *gpus);

/* Whether a person could mean this GPU or NIC by the text: its id in any spelling of an address, its UUID or
 * a serial, a GPU's index, or one of a NIC's names. */
bool document_device_is_named(const cJSON *document, const cJSON *device, const char *text);
/* The GPU or NIC with this id, or NULL. */
const cJSON *document_find_device(const cJSON *document, const char *id);

/* The id of what a finding is about; NULL for the node. */
const char *finding_subject(const cJSON *finding);
/* Whether two findings have the same code, subject and rule. */
bool finding_is_same(const cJSON *a, const cJSON *b);

bool document_has_finding(const cJSON *document, const cJSON *wanted);

/* The 1 of schema version 1.1.0. */
unsigned document_minor_version(const cJSON *document);

/* A source's entry, and its status; NULL in a document from before that source. */
const cJSON *document_source(const cJSON *document, const char *name);
const char *document_source_status(const cJSON *document, const char *name);

/* Whether a status means that the source said all there is to say. */
bool status_is_sound(const char *status);

/* Whether it makes a document incomplete. Leaving out a source that came after 1.0 does not. */
bool status_lowers_complete(const char *source_name, const char *status);

/* Whether a key of a source holds its raw devices or platforms. */
bool document_is_raw_list(const char *key);

/* Removes those lists, for --brief. */
void document_abridge(cJSON *document);
/* Whether they say the same of their node: by the digest, or by the fingerprint if one of them has none. */
bool document_has_same_digest(const cJSON *document, const cJSON *other);
bool document_is_brief(const cJSON *document);

/* How far back the past of a node is told. */
#define PAST_SECONDS ((time_t)30 * 86400)
/* Whether its own past goes back as far as any that older documents could add. */
bool document_has_whole_past(const cJSON *document, time_t collected);
/* A GPU's model, serial or UUID; for one that is not ready, the last that was known. Any other path is read
 * as it is. */
const cJSON *document_recall(const cJSON *gpu, const char *path);
/* The value that the GPUs which count agree on, or NULL; *is_mixed tells why. A card that has lost its driver
 * goes by another name, so it has no vote beside a ready one. */
const cJSON *document_shared_value(const cJSON *document, const char *path, bool *is_mixed);

#endif
