/* The keys of the memory. Times in it are seconds since 1970, and come from collected_at. */
#ifndef GPUINV_PAST_KEYS_H
#define GPUINV_PAST_KEYS_H

#include "document/document.h"

#define MEMORY_FORMAT 1

struct memory_keys {
    char format, since, at, forgotten_at, product, serial_hash, uuid_hash, boot_id, booted_at, cards;
    /* Of a card, beside its keys from gpus or nics. */
    char is_nic, seen_at, known_at, missing, may_leave, is_forgotten, counters, faults;
    char name, port, last, steps; /* of a counter */
    char code, open, starts;      /* of a fault */
};
#define MEMORY(path) KEY_PATH(memory_keys, path)

#endif
