/* Could this run see it? How well a document, collected or saved, could see its node and each device. */
#ifndef GPUINV_DOCUMENT_EVIDENCE_H
#define GPUINV_DOCUMENT_EVIDENCE_H

#include "document/document.h"

/* Whether the PCI bus was read whole, so that a card which is not in gpus is not in the node. */
bool evidence_has_pci_list(const cJSON *document);
/* Whether the node may have GPUs that the document does not list. */
bool evidence_may_lack_gpus(const cJSON *document);
/* Whether a device with this id, which the document does not list, is known not to be in the node. */
bool evidence_rules_out(const cJSON *document, const char *id);
/* Whether the node may have booted so lately that its links and ports are still coming up. */
bool evidence_is_early(const cJSON *document);
/* Whether the node is proven to be no guest, and so has its boards whole. */
bool evidence_of_bare_metal(const cJSON *document);
/* Whether a source has failed by itself, and not for want of permission, time or processes. */
bool evidence_of_failed_source(const cJSON *document);

/* What kept a run from reading evidence that gpuinv knows how to read. */
struct gap {
    const struct source *source; /* NULL when nothing did */
    const cJSON *error;          /* NULL when the source gave none: its status tells why */
};

/* The source that reads this GPU's health; NULL where gpuinv, or the document's version of it, has none. */
const struct source *evidence_health_source(const cJSON *document, const cJSON *gpu);
/* The gap in one area of a GPU. */
struct gap evidence_gpu_gap(const cJSON *document, const cJSON *gpu, enum area area);
/* The gap in an area of the node as a whole: the PCI list for AREA_PCIE, the NICs, or the log. */
struct gap evidence_node_gap(const cJSON *document, enum area area);
/* Such as "the nvml source was left out". The caller frees it. */
char *evidence_describe_gap(const cJSON *document, struct gap gap);

/* The most trusted of the sources that list it; "" for none. */
const char *evidence_best_source(const cJSON *gpu);

/* Whether an error shows that a device failed, as a denial or gpuinv's own trouble does not. */
bool evidence_blames_device(const cJSON *error);

/* Whether a source in this role answered for it in full. */
bool evidence_answers(const cJSON *document, const cJSON *gpu, enum role role);

/* Whether its name and sizes are those of the best source that there is for it. A lesser one has its own. */
bool evidence_is_first_hand(const cJSON *document, const cJSON *gpu);
/* Whether a value of the GPU or NIC may be missing, or a lesser source's, because something failed. */
bool evidence_is_poor(const cJSON *document, const cJSON *gpu);
bool evidence_of_nic_is_poor(const cJSON *document, const cJSON *nic);

/* The next error about this GPU from the most trusted source that lists it, after the given one or, for
 * NULL, the first. NULL when there is no more. */
const cJSON *evidence_next_error(const cJSON *document, const cJSON *gpu, const cJSON *after);
/* Whether its record rests on other GPUs that could not be read: some sources name a link by its other end.
 */
bool evidence_lacks_peers(const cJSON *document, const cJSON *gpu);
/* A value of the GPU, as json_get gives it. But links and partitions, which are also there and empty when
 * nothing could tell, are NULL unless they are known to be whole. */
const cJSON *evidence_get(const cJSON *document, const cJSON *gpu, const char *path);

#endif
