/* How well the way from a function up to its root port works. Each result is NULL when it cannot be told. */
#ifndef GPUINV_SOURCES_PCI_LINK_HEALTH_H
#define GPUINV_SOURCES_PCI_LINK_HEALTH_H

#include "base/json/json.h"
#include "sources/pci/topology.h"

cJSON *pci_read_narrowest_link(int devices, const struct pci_place *place);
cJSON *pci_read_acs_redirect(int devices, const struct pci_place *place);
cJSON *pci_read_errors(int devices, struct address address);
cJSON *pci_read_bridge_errors(int devices, const struct pci_place *place);
cJSON *pci_read_slowed_link(int devices, const struct pci_place *place);

#endif
