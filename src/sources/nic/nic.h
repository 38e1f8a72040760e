/* What the files of the nic source share. */
#ifndef GPUINV_SOURCES_NIC_NIC_H
#define GPUINV_SOURCES_NIC_NIC_H

#include "base/json/json.h"
#include "base/key.h"

#define ATTRIBUTE ATTRIBUTE_KEY
struct nic_attribute_keys {
#include "sources/nic/device.def"
};
#undef ATTRIBUTE
#define NIC_ATTRIBUTE(path) KEY_PATH(nic_attribute_keys, path)

/* A NIC while it is read. */
struct nic {
    int root;
    int devices; /* the folder that the paths start from */
    const char *address;
    cJSON *attributes;
    cJSON *ports;
};

/* The text of a file, or NULL. The caller frees it. */
char *nic_read_text(const struct nic *nic, const char *folder, const char *file);
/* The same as a value; NULL also for what firmware gives in place of one. */
cJSON *nic_read_fact(const struct nic *nic, const char *folder, const char *file);
/* The number that the file starts with, in any base that C can write; 0 for none. */
uint64_t nic_read_number(const struct nic *nic, const char *folder, const char *file);
/* A file that holds one decimal number, or NULL. */
cJSON *nic_read_count(const struct nic *nic, const char *folder, const char *file);
/* Whether its own folder has this entry. */
bool nic_has(const struct nic *nic, const char *name);
/* The port with this index, which is added if it is new. */
cJSON *nic_port(const struct nic *nic, uint64_t index);

/* Call them in this order: the second refines the ports of the first. */
void nic_read_rdma(const struct nic *nic);
void nic_read_interfaces(const struct nic *nic);

#endif
