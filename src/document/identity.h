/* Is it the same card? These take a GPU or a NIC, or any object that has its keys. */
#ifndef GPUINV_DOCUMENT_IDENTITY_H
#define GPUINV_DOCUMENT_IDENTITY_H

#include "document/keys.h"

enum identity {
    IDENTITY_UNSURE,
    IDENTITY_SAME,
    IDENTITY_OTHER,
};

/* By the UUID, GUID or MAC address; else by the serial numbers, which the GPUs of one board share. Other PCI
 * ids also make another card. Letter case is ignored. */
enum identity identity_compare(const cJSON *a, const cJSON *b);
/* Whether they share a UUID, GUID or MAC address. */
bool identity_is_certain(const cJSON *a, const cJSON *b);
/* The first of those that it has, and likewise its serial number; or NULL. */
const char *identity_uuid(const cJSON *device);
const char *identity_serial(const cJSON *device);
/* Copies to an object what tells the card from others, as far as the object lacks it. */
void identity_fill(cJSON *object, const cJSON *device);
/* Whether one of those values, or a partition's UUID, holds the text in any letter case. */
bool identity_mentions(const cJSON *device, const char *text);
/* Whether one of them is the text, in any letter case and with or without "GPU-". */
bool identity_is_named(const cJSON *device, const char *text);

#endif
