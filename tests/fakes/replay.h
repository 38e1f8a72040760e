/* What every fake driver shares: it answers from the file LIBRARY.replay beside its own copy.
 * Lines are sorted, and hold KEY, result code, action and hexadecimal bytes, with tabs between them. */
#ifndef GPUINV_FAKES_REPLAY_H
#define GPUINV_FAKES_REPLAY_H

#include <stdbool.h>
#include <stddef.h>

struct reply {
    bool found;
    int code;
    size_t size; /* as the driver claims it */
    const char *hex;
    size_t hex_bytes;
};

/* Looks up "CALL DEVICE ARGUMENT", and first does what the line says: crash, hang and so on.
 * A call that has no line gets the given code. */
struct reply replay(const char *call, long device, long argument, int otherwise);
/* Copies the reply's bytes, as many as fit, when it is a success. Returns its code. */
int replay_copy(struct reply reply, void *out, size_t room);

#endif
