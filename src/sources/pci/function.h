/* Reading the attributes of one PCI function, be it a GPU or a NIC. */
#ifndef GPUINV_SOURCES_PCI_FUNCTION_H
#define GPUINV_SOURCES_PCI_FUNCTION_H

#include "probe/emit.h"
#include "sources/pci/ids.h"
#include "sources/pci/slots.h"
#include "sources/pci/topology.h"

struct pci_bus {
    int root;
    int devices; /* the folder PCI_DEVICES */
    bool is_in_guest;
    struct pci_ids ids;
    struct pci_slots slots;
};

/* The rows of device.def. */
extern const struct shape pci_function_table;

struct pci_bus pci_bus_open(int root);
void pci_bus_close(struct pci_bus *bus);
/* For a GPU, which is lost when its own files hang: reports each row as it is read. */
void pci_function_report(struct emitter *emitter, const struct pci_bus *bus,
                         const struct pci_function *function);
/* For a watched task: all rows as an object, which the caller owns. */
cJSON *pci_function_read(const struct pci_bus *bus, const struct pci_function *function);

#endif
