/* Following sysfs from a PCI function up to its root bus. */
#include "sources/pci/topology.h"

#include "base/files.h"
#include "base/text.h"
#include "sources/pci/ids.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct path {
    char text[128];
};

static struct path path_of(struct address address, const char *file)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", address_text(address).text, file);
    return path;
}

char *pci_read_text(int devices, struct address address, const char *file)
{
    return files_read_text(devices, path_of(address, file).text);
}

bool pci_read_number(int devices, struct address address, const char *file, int base, uint64_t *value)
{
    return files_read_number(devices, path_of(address, file).text, base, value);
}

uint64_t pci_read_width(int devices, struct address address, const char *file)
{
    /* An unknown width reads 0, 63 or 255. */
    uint64_t lanes;
    return pci_read_number(devices, address, file, 10, &lanes) && lanes <= 32 ? lanes : 0;
}

uint64_t pci_read_generation(int devices, struct address address, const char *file)
{
    static const unsigned long speeds[] = {2, 5, 8, 16, 32, 64, 128}; /* whole GT/s */
    char *text = pci_read_text(devices, address, file);
    unsigned long speed = text ? strtoul(text, NULL, 10) : 0;
    free(text);
    for (size_t i = 0; i < COUNT(speeds); i++)
        if (speed == speeds[i])
            return i + 1;
    return 0;
}

char *pci_link_name(int devices, struct address address, const char *link)
{
    return files_link_name(devices, path_of(address, link).text);
}

struct address *pci_list_bound(int devices, const char *drivers, size_t *count)
{
    struct names names;
    files_list(devices, ".", &names);
    struct address *found = allocate(names.count, sizeof *found);
    *count = 0;
    for (size_t i = 0; i < names.count; i++) {
        char *driver = address_parse(names.items[i], &found[*count])
                           ? pci_link_name(devices, found[*count], "driver")
                           : NULL;
        *count += text_has_word(drivers, driver);
        free(driver);
    }
    names_free(&names);
    qsort(found, *count, sizeof *found, address_compare_items);
    return found;
}

bool pci_is_suspended(int devices, struct address address)
{
    char *status = pci_read_text(devices, address, "power/runtime_status");
    bool suspended = text_starts(status, "suspend");
    free(status);
    return suspended;
}

static uint64_t id_of(int devices, struct address address, const char *file)
{
    uint64_t id;
    return pci_read_number(devices, address, file, 16, &id) ? id : 0;
}

/* The function's link in PCI_DEVICES leads through the folder of its root bus, pciDOMAIN:BUS, and then
 * through those of its bridges. Behind Intel's VMD there is a second root bus, which is the one that counts.
 */
static void list_bridges(int devices, struct address address, struct pci_place *place)
{
    char target[PATH_MAX];
    ssize_t size = readlinkat(devices, address_text(address).text, target, sizeof target - 1);
    target[size < 0 ? 0 : size] = '\0';
    for (char *rest = target, *part; (part = strsep(&rest, "/")) && rest;) {
        char root[32];
        struct address found;
        snprintf(root, sizeof root, "%.20s:00.0", text_starts(part, "pci") ? part + strlen("pci") : "");
        if (address_parse(root, &found)) {
            snprintf(place->root_complex, sizeof place->root_complex, "%04x:%02x", found.domain, found.bus);
            place->bridge_count = 0;
        } else if (address_parse(part, &found) && place->bridge_count < COUNT(place->bridges)) {
            place->bridges[place->bridge_count++] = found;
        }
    }
}

/* AMD cards since Vega and Intel's discrete ones have a switch of their own in front of the GPU. The link
 * behind it always reads x16 (AMD) or x1 (Intel), whatever the slot gives. */
static bool is_switch_on_card(int devices, uint64_t vendor, struct address upstream)
{
    /* A family is the upper byte of a device id. AMD's chipsets and Intel's Thunderbolt are switches too. */
    static const struct {
        uint16_t gpu_vendor;
        uint16_t vendor;
        uint8_t family;
    } switches[] = {
        {VENDOR_AMD, VENDOR_AMD, 0x14},     {VENDOR_AMD, 0x1022, 0x14},
        {VENDOR_AMD, 0x1022, 0x15},         {VENDOR_INTEL, VENDOR_INTEL, 0x0b},
        {VENDOR_INTEL, VENDOR_INTEL, 0x49}, {VENDOR_INTEL, VENDOR_INTEL, 0x4f},
        {VENDOR_INTEL, VENDOR_INTEL, 0xe2},
    };
    uint64_t maker = id_of(devices, upstream, "vendor");
    uint64_t family = id_of(devices, upstream, "device") >> 8;
    for (size_t i = 0; i < COUNT(switches); i++)
        if (switches[i].gpu_vendor == vendor && switches[i].vendor == maker && switches[i].family == family)
            return true;
    return false;
}

struct pci_place pci_find_place(int devices, struct address address)
{
    struct pci_place place = {.card = address};
    list_bridges(devices, address, &place);
    size_t above = place.bridge_count;
    if (above >= 3 &&
        is_switch_on_card(devices, id_of(devices, address, "vendor"), place.bridges[above - 2])) {
        above -= 2;
        place.card = place.bridges[above];
    }
    place.bridges_above_card = above;
    place.has_port = above > 0;
    place.port = place.bridges[above ? above - 1 : 0];
    return place;
}

bool pci_port_is_emulated(int devices, struct address port)
{
    /* Arm has no hypervisor flag, so there the port's maker decides: QEMU, VMware, Hyper-V, Amazon, Google.
     */
    static const uint64_t hypervisors[] = {0x1b36, 0x15ad, 0x1414, 0x1d0f, 0x1ae0};
    uint64_t vendor = id_of(devices, port, "vendor");
    for (size_t i = 0; i < COUNT(hypervisors); i++)
        if (vendor == hypervisors[i])
            return true;
    return false;
}
