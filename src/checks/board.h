/* Boards that come with a fixed number of GPU modules. A PCIe card is on none: its bridges are optional. */
#ifndef GPUINV_CHECKS_BOARD_H
#define GPUINV_CHECKS_BOARD_H

#include "checks/check.h"

/* The MI300X and its successors. */
#define AMD_OAM_MODULES "74a1 74a2 74a5 74a8 74a9 75a0 75a3"

struct board {
    const char *name; /* a part of the model, or NULL */
    const char *vendor_id;
    const char *device_ids;
    size_t links; /* NVLinks of a module; 0 where only its twins can tell */
    size_t gpus;  /* on a whole board with switches */
    /* Where the PCI bus shows no switches: the GPUs of the smallest board, and the fewest that can only be
     * what is left of one. Both are 0 where boards come in too many sizes. */
    size_t smallest;
    size_t fewest_left;
};

/* NULL for a GPU that is no known module. */
const struct board *board_of(const cJSON *gpu);
/* Whether another GPU is of the same kind as the one that is checked. */
bool board_has_twin(const struct subject *subject, const cJSON *other);
/* Whether the node has all GPUs of a board with switches, as a guest may not. */
bool board_is_whole(const struct subject *subject);

#endif
