/* What the files of the opencl source share. */
#ifndef GPUINV_SOURCES_OPENCL_OPENCL_H
#define GPUINV_SOURCES_OPENCL_OPENCL_H

#include "inventory/view.h"
#include "sources/opencl/table.h"

extern const struct interpreter opencl_interpreter;

/* Walks the ICD that the job names. */
void opencl_walk(struct emitter *emitter, const struct job *job);

/* The PCI vendor whose own ICD this library is, or 0 for Mesa, PoCL and the like. */
uint64_t opencl_icd_vendor(const char *library);
/* What its worker could get stuck in, as in struct job. */
const char *opencl_icd_driver(const char *library);

#endif
