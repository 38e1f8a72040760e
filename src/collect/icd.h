/* Which OpenCL drivers (ICDs) are registered. gpuinv lists them itself, to give each its own worker. */
#ifndef GPUINV_COLLECT_ICD_H
#define GPUINV_COLLECT_ICD_H

#include <stddef.h>

struct icd {
    char *library;  /* NULL when its file could not be read or names none */
    char *named_in; /* the .icd file, folder or variable */
    int reason;     /* errno, when library is NULL */
};

/* Follows OCL_ICD_VENDORS, OPENCL_VENDOR_PATH and OCL_ICD_FILENAMES as the loaders do. Each library comes
 * once, in order of name. The caller frees the array and its strings. */
struct icd *icd_list(size_t *count);

#endif
