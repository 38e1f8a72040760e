/* The physical slots that firmware names. */
#ifndef GPUINV_SOURCES_PCI_SLOTS_H
#define GPUINV_SOURCES_PCI_SLOTS_H

#include "base/address.h"
#include "sources/pci/ids.h"

#include <stddef.h>

struct pci_function {
    struct address address;
    struct pci_identity identity;
    const char *slot; /* or NULL */
};

struct pci_slot {
    struct address address; /* of the device in it, with function 0 */
    char *name;
};

struct pci_slots {
    struct pci_slot *items; /* by address */
    size_t count;
};

struct pci_slots pci_slots_read(int root);
void pci_slots_free(struct pci_slots *slots);
/* Sets the slot of each function. A slot on a bridge goes to the card behind it, if that is the only one
 * among these functions. */
void pci_assign_slots(int devices, const struct pci_slots *slots, struct pci_function *functions,
                      size_t count);

#endif
