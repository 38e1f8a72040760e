/* The program's version, and the version of the document format that it writes. */
#ifndef GPUINV_BASE_VERSION_H
#define GPUINV_BASE_VERSION_H

#define GPUINV_VERSION "1.2.0"
#define SCHEMA_VERSION "1.2.0"
#define SCHEMA_MAJOR 1
#define SCHEMA_MINOR 2

#endif
