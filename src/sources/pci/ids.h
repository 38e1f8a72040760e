/* What PCI ids mean: which functions are GPUs, and their names in pci.ids. */
#ifndef GPUINV_SOURCES_PCI_IDS_H
#define GPUINV_SOURCES_PCI_IDS_H

#include "base/vendors.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLASS_AUDIO = 0x0403,
    CLASS_OTHER_MEMORY = 0x0580,
    CLASS_OTHER_BRIDGE = 0x0680,
    CLASS_OTHER_PERIPHERAL = 0x0880,
    CLASS_COPROCESSOR = 0x0b40,
    CLASS_ACCELERATOR = 0x1200,
    CLASS_UNASSIGNED = 0xff00,
};

struct pci_identity {
    uint64_t class; /* without the programming interface: 0x0302 */
    uint64_t vendor;
    uint64_t device;
};

/* A display controller or a processing accelerator, whoever made it. */
bool pci_class_is_candidate(uint64_t class);
/* The same, but for a BMC's or a hypervisor's VGA and a processor's offload engines, and with the cards that
 * claim another class. */
bool pci_is_gpu(struct pci_identity identity);
/* Whether any function of this class can be one. */
bool pci_class_may_be_gpu(uint64_t class);
/* Whether it is an accelerator that no source can vouch for, and this is its own driver. */
bool pci_is_ready_with(struct pci_identity identity, const char *driver);
bool pci_driver_is_for_guests(const char *driver);
/* Of the GPUs: */
bool pci_is_fpga(struct pci_identity identity);
/* gpu, accelerator or fpga. */
const char *pci_class_name(struct pci_identity identity);

/* A network controller, or an InfiniBand adapter of the older class. */
bool pci_is_nic(struct pci_identity identity);

/* The text of pci.ids; empty where none is installed. */
struct pci_ids {
    const char *text;
    size_t length;
};

/* Maps $GPUINV_PCI_IDS or the distribution's file. */
struct pci_ids pci_ids_open(void);
void pci_ids_close(struct pci_ids ids);
/* Each returns a string that the caller frees, or NULL for an id that is not listed. */
char *pci_ids_vendor(struct pci_ids ids, uint64_t vendor);
char *pci_ids_device(struct pci_ids ids, uint64_t vendor, uint64_t device);

#endif
