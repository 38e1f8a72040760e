/* Classifying and naming PCI functions. */
#include "sources/pci/ids.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/vendors.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool pci_class_is_candidate(uint64_t class)
{
    return class >> 8 == 0x03 || class == CLASS_ACCELERATOR;
}

bool pci_class_may_be_gpu(uint64_t class)
{
    return pci_class_is_candidate(class) || class == CLASS_OTHER_MEMORY || class == CLASS_OTHER_PERIPHERAL ||
           class == CLASS_COPROCESSOR || class == CLASS_UNASSIGNED;
}

/* Accelerators for which gpuinv has no source, so that a bound driver is all it can know of them. The first
 * row that fits counts. */
static const struct accelerator {
    uint16_t vendor;
    uint16_t class;
    uint16_t first_device;
    uint16_t last_device;
    const char *drivers; /* NULL for any that does not only hold it for a guest */
} accelerators[] = {
    {0x1d0f, CLASS_OTHER_PERIPHERAL, 0x7064, 0x7fff, "neuron-driver"}, /* Inferentia and Trainium */
    {0x1ae0, CLASS_UNASSIGNED, 0x0027, 0x0027, NULL},                  /* Cloud TPU v2 and v3 */
    {0x1ae0, CLASS_UNASSIGNED, 0x0056, 0x005e, NULL},                  /* v4 */
    {0x1ae0, CLASS_UNASSIGNED, 0x0062, 0x00ff, "vfio-pci"}, /* later ones are driven from user space */
    {0x1d94, CLASS_COPROCESSOR, 0, 0xffff, NULL},           /* Hygon, whose driver has had several names */
    {0x19e5, CLASS_ACCELERATOR, 0xd000, 0xdfff, "devdrv_device_driver"}, /* Ascend */
    {0x1e52, CLASS_ACCELERATOR, 0, 0xffff, "tenstorrent"},
    {0x1ed5, 0x0300, 0, 0xffff, "mtgpu"}, /* Moore Threads */
    {0x1ed5, 0x0302, 0, 0xffff, "mtgpu"},
};

static const struct accelerator *find_accelerator(struct pci_identity identity)
{
    for (const struct accelerator *row = accelerators; row < accelerators + COUNT(accelerators); row++)
        if (row->vendor == identity.vendor && row->class == identity.class &&
            row->first_device <= identity.device && identity.device <= row->last_device)
            return row;
    return NULL;
}

/* gim is AMD's host driver, which only hands out virtual functions. */
bool pci_driver_is_for_guests(const char *driver)
{
    return text_contains(driver, "vfio") || text_has_word("pci-stub pciback xen-pciback gim", driver);
}

bool pci_is_ready_with(struct pci_identity identity, const char *driver)
{
    const struct accelerator *row = find_accelerator(identity);
    if (row && row->drivers)
        return text_has_word(row->drivers, driver);
    bool is_of_other_vendor =
        identity.class == CLASS_ACCELERATOR && !vendor_name(identity.vendor) && !pci_is_fpga(identity);
    return (row || is_of_other_vendor) && driver && !pci_driver_is_for_guests(driver);
}

bool pci_is_gpu(struct pci_identity identity)
{
    /* A device of 0 stands for all of the vendor's display controllers. */
    static const struct {
        uint16_t vendor;
        uint16_t device;
    } consoles[] = {
        {0x1002, 0x4752}, /* ATI Rage XL */
        {0x1002, 0x515e}, /* ATI ES1000 */
        {0x1013, 0},      /* Cirrus */
        {0x102b, 0},      /* Matrox */
        {0x1234, 0},      /* QEMU */
        {0x126f, 0},      /* Silicon Motion */
        {0x1414, 0},      /* Hyper-V and WSL */
        {0x15ad, 0},      /* VMware */
        {0x18ca, 0},      /* XGI */
        {0x19e5, 0},      /* Huawei iBMC */
        {0x1a03, 0},      /* ASPEED */
        {0x1ab8, 0},      /* Parallels */
        {0x1ae0, 0},      /* Google */
        {0x1af4, 0},      /* virtio */
        {0x1b36, 0},      /* QXL */
        {0x1d0f, 0},      /* Amazon */
        {0x80ee, 0},      /* VirtualBox */
        {0xfb5d, 0},      /* bhyve */
    };
    for (size_t i = 0; i < COUNT(consoles) && identity.class >> 8 == 0x03; i++)
        if (consoles[i].vendor == identity.vendor &&
            (!consoles[i].device || consoles[i].device == identity.device))
            return false;
    /* Kunpeng processors list their compression, cipher and RAID engines as accelerators. */
    bool is_offload_engine = identity.vendor == 0x19e5 && identity.device >> 4 == 0xa25;
    bool is_vector_engine = identity.class == CLASS_COPROCESSOR && identity.vendor == VENDOR_NEC;
    bool is_alveo = identity.class == CLASS_OTHER_MEMORY && identity.vendor == VENDOR_XILINX &&
                    identity.device >> 8 == 0x50;
    return (pci_class_is_candidate(identity.class) && !is_offload_engine) || is_vector_engine || is_alveo ||
           find_accelerator(identity);
}

bool pci_is_fpga(struct pci_identity identity)
{
    static const uint16_t intel_cards[] = {0x09c4, 0x09c5, 0x0b2b, 0x0b30, 0xbcbd,
                                           0xbcbf, 0xbcc0, 0xbcc1, 0xbcce};
    for (size_t i = 0; i < COUNT(intel_cards); i++)
        if (identity.vendor == VENDOR_INTEL && identity.device == intel_cards[i])
            return true;
    return identity.vendor == VENDOR_XILINX || identity.vendor == VENDOR_ALTERA;
}

/* AMD's Instinct GPUs have the PCI class of an accelerator. */
const char *pci_class_name(struct pci_identity identity)
{
    if (pci_is_fpga(identity))
        return "fpga";
    return identity.class >> 8 == 0x03 || identity.vendor == VENDOR_AMD || identity.vendor == VENDOR_NVIDIA
               ? "gpu"
               : "accelerator";
}

bool pci_is_nic(struct pci_identity identity)
{
    return identity.class >> 8 == 0x02 || identity.class == 0x0c06;
}

struct pci_ids pci_ids_open(void)
{
    static const char *const usual[] = {"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids",
                                        "/usr/share/pci.ids"};
    const char *chosen = getenv("GPUINV_PCI_IDS");
    for (size_t i = 0; i < COUNT(usual); i++) {
        int file = open(chosen && *chosen ? chosen : usual[i], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file < 0)
            continue;
        struct stat status;
        void *text = fstat(file, &status) == 0
                         ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                         : MAP_FAILED;
        close(file);
        if (text != MAP_FAILED)
            return (struct pci_ids){text, (size_t)status.st_size};
    }
    return (struct pci_ids){"", 0};
}

void pci_ids_close(struct pci_ids ids)
{
    if (ids.length)
        munmap((void *)ids.text, ids.length);
}

/* The text from the name on the line that starts with the indent and this id. */
static struct pci_ids find_line(struct pci_ids ids, const char *indent, uint64_t id)
{
    char start[32];
    size_t length = (size_t)snprintf(start, sizeof start, "\n%s%04x  ", indent, (unsigned)id);
    const char *name = memmem(ids.text, ids.length, start, length);
    if (ids.length >= length && memcmp(ids.text, start + 1, length - 1) == 0)
        name = ids.text + length - 1;
    else if (name)
        name += length;
    return name ? (struct pci_ids){name, ids.length - (size_t)(name - ids.text)} : (struct pci_ids){"", 0};
}

static char *name_at(struct pci_ids rest)
{
    const char *end = memchr(rest.text, '\n', rest.length);
    return rest.length ? text_clean(rest.text, end ? (size_t)(end - rest.text) : rest.length) : NULL;
}

char *pci_ids_vendor(struct pci_ids ids, uint64_t vendor)
{
    return name_at(find_line(ids, "", vendor));
}

char *pci_ids_device(struct pci_ids ids, uint64_t vendor, uint64_t device)
{
    struct pci_ids rest = find_line(ids, "", vendor);
    struct pci_ids name = find_line(rest, "\t", device);
    /* A hit after the next vendor's line is that vendor's device. */
    for (const char *at = rest.text; name.length && (at = memchr(at, '\n', (size_t)(name.text - at))); at++)
        if (!strchr("\t#\r\n", at[1]))
            return NULL;
    return name_at(name);
}
