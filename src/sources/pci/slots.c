/* Finding the slot of each card, which on some servers is that of a switch above it. */
#include "sources/pci/slots.h"

#include "base/files.h"
#include "sources/pci/topology.h"

#include <stdlib.h>

#define SLOTS "sys/bus/pci/slots"

struct pci_slots pci_slots_read(int root)
{
    struct pci_slots slots = {0};
    struct names names;
    files_list(root, SLOTS, &names);
    slots.items = allocate(names.count, sizeof *slots.items);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_text(SLOTS "/%s/address", names.items[i]);
        char *place = files_read_text(root, path);
        char *function = format_text("%s.0", place ? place : "");
        if (address_parse(function, &slots.items[slots.count].address))
            slots.items[slots.count++].name = copy_text(names.items[i]);
        free(function);
        free(place);
        free(path);
    }
    names_free(&names);
    qsort(slots.items, slots.count, sizeof *slots.items, address_compare_items);
    return slots;
}

void pci_slots_free(struct pci_slots *slots)
{
    for (size_t i = 0; i < slots->count; i++)
        free(slots->items[i].name);
    free(slots->items);
}

static const struct pci_slot *find_slot(const struct pci_slots *slots, struct address device)
{
    device.function = 0;
    const struct pci_slot *slot =
        bsearch(&device, slots->items, slots->count, sizeof *slots->items, address_compare_items);
    while (slot && slot > slots->items && address_compare(slot[-1].address, device) == 0)
        slot--;
    return slot;
}

/* The cards that are behind a slot. */
struct tenants {
    size_t count;
    struct address last;
};

/* Returns the nearest slot above the card, or NULL. */
static const struct pci_slot *move_in(const struct pci_slots *slots, const struct pci_place *place,
                                      struct tenants *tenants)
{
    const struct pci_slot *nearest = NULL;
    struct address card = place->card;
    card.function = 0;
    for (size_t i = 0; i < place->bridges_above_card; i++) {
        const struct pci_slot *slot = find_slot(slots, place->bridges[i]);
        if (!slot)
            continue;
        struct tenants *own = &tenants[slot - slots->items];
        own->count += !own->count || address_compare(own->last, card) != 0;
        own->last = card;
        nearest = slot;
    }
    return nearest;
}

void pci_assign_slots(int devices, const struct pci_slots *slots, struct pci_function *functions,
                      size_t count)
{
    struct tenants *tenants = allocate(slots->count, sizeof *tenants);
    const struct pci_slot **above = allocate(count, sizeof(struct pci_slot *));
    for (size_t i = 0; i < count && slots->count; i++) {
        struct pci_place place = pci_find_place(devices, functions[i].address);
        const struct pci_slot *own = find_slot(slots, place.card);
        own = own ? own : find_slot(slots, functions[i].address);
        functions[i].slot = own ? own->name : NULL;
        /* An NVSwitch or a GPU's audio function is no rival for a slot. */
        if (pci_is_gpu(functions[i].identity) || pci_is_nic(functions[i].identity))
            above[i] = move_in(slots, &place, tenants);
    }
    for (size_t i = 0; i < count; i++)
        if (!functions[i].slot && above[i] && tenants[above[i] - slots->items].count == 1)
            functions[i].slot = above[i]->name;
    free(above);
    free(tenants);
}
