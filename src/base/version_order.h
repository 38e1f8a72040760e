/* The one order of versions. */
#ifndef GPUINV_BASE_VERSION_ORDER_H
#define GPUINV_BASE_VERSION_ORDER_H

/* As GNU sort -V has it, but two that are written in pairs of hexadecimal digits, as NVIDIA's VBIOS versions
 * are, compare as numbers. */
int version_compare(const char *a, const char *b);
/* For texts that may also be names. It is 0 only for equal texts. */
int version_compare_any(const char *a, const char *b);

#endif
