/* The makers of GPUs, by their PCI ids. */
#ifndef GPUINV_BASE_VENDORS_H
#define GPUINV_BASE_VENDORS_H

#include <stdint.h>

enum {
    VENDOR_AMD = 0x1002,
    VENDOR_NVIDIA = 0x10de,
    VENDOR_INTEL = 0x8086,
    VENDOR_HABANA = 0x1da3,
    VENDOR_XILINX = 0x10ee,
    VENDOR_ALTERA = 0x1172,
    VENDOR_NEC = 0x1bcf,
};

enum {
    DEVICE_MI300A = 0x74a0,
    DEVICE_GB10 = 0x2e12,
};

/* A short name that does not depend on pci.ids, or NULL. */
const char *vendor_name(uint64_t id);

#endif
