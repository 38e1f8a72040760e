/* Where a PCI function sits: the bridges above it, and the link that carries its card. */
#ifndef GPUINV_SOURCES_PCI_TOPOLOGY_H
#define GPUINV_SOURCES_PCI_TOPOLOGY_H

#include "base/address.h"

#include <stddef.h>

#define PCI_DEVICES "sys/bus/pci/devices"

struct pci_place {
    struct address card; /* the card's end of its link: the function itself, or a switch on the card */
    bool has_port;
    struct address port;        /* the other end */
    char root_complex[16];      /* empty when the tree is not visible */
    struct address bridges[32]; /* from the root port down */
    size_t bridge_count;
    size_t bridges_above_card;
};

/* A file of a function, below the folder PCI_DEVICES; as files_read_text and files_read_number. */
char *pci_read_text(int devices, struct address address, const char *file);
bool pci_read_number(int devices, struct address address, const char *file, int base, uint64_t *value);
/* The lanes of a link, or 0. */
uint64_t pci_read_width(int devices, struct address address, const char *file);
/* Its PCIe generation, from a file that holds its speed; or 0. */
uint64_t pci_read_generation(int devices, struct address address, const char *file);
/* The name that one of its links points to, such as its driver's; as files_link_name. */
char *pci_link_name(int devices, struct address address, const char *link);
/* The functions that are bound to one of these drivers, in order. The caller frees the array. */
struct address *pci_list_bound(int devices, const char *drivers, size_t *count);

/* Whether reading its link files or config space would wake it. */
bool pci_is_suspended(int devices, struct address address);

struct pci_place pci_find_place(int devices, struct address address);
/* Whether its maker is a hypervisor, in which case its width says nothing about a real slot. */
bool pci_port_is_emulated(int devices, struct address port);

#endif
