/* The worker's end of the pipe: how a walker tells what it finds.
 *
 * A walk reports its groups and their attributes, then the number of devices, then each device. Name each
 * call that could crash or hang before making it, so that a fault can be blamed on it. */
#ifndef GPUINV_PROBE_EMIT_H
#define GPUINV_PROBE_EMIT_H

#include "base/library.h"
#include "base/shape.h"
#include "probe/answer.h"
#include "probe/protocol.h"

struct emitter {
    int pipe;
    struct mailbox *mailbox;
    struct device_range devices; /* those that this worker asks */
    bool is_starved;             /* of descriptors: a failure then says nothing about the driver */
    struct buffer line;
};

enum problem {
    PROBLEM_ERROR,
    PROBLEM_DENIED,
    PROBLEM_TIMEOUT,
};

#define NO_CODE INT64_MIN

void emit_call(struct emitter *emitter, const char *call);
/* The same for a call that takes the attribute as an argument. */
void emit_query(struct emitter *emitter, const char *call, const char *attribute);
void emit_path(struct emitter *emitter, const char *path);
void emit_group(struct emitter *emitter);
void emit_count(struct emitter *emitter, size_t devices);
/* False when this device is another worker's; otherwise finish it with emit_device_end. */
bool emit_device(struct emitter *emitter, size_t device, size_t group);
void emit_device_end(struct emitter *emitter);
/* Takes the value; NULL reports nothing. Rows of one group or device go in rising order. */
void emit_value(struct emitter *emitter, size_t row, cJSON *value);
/* The same for each of the table's keys that the object has. Takes the object. */
void emit_values(struct emitter *emitter, const struct shape *table, cJSON *values);
/* The named call failed, and cost one attribute. */
void emit_error(struct emitter *emitter, enum problem problem, int64_t code, const char *message);
/* The named call failed, and cost the device or, outside one, the walk. */
void emit_failure(struct emitter *emitter, enum problem problem, int64_t code, const char *message);
/* After a file gave no value: an error by errno, unless the file or its value is simply not there. */
void emit_file_error(struct emitter *emitter);
/* A failure by errno. */
void emit_file_failure(struct emitter *emitter);
void emit_absent(struct emitter *emitter);
/* The walker may not look, and that is no trouble to tell of. */
void emit_skipped(struct emitter *emitter);
void emit_end(struct emitter *emitter);

/* Reports a library that did not open as absent, denied or failed. */
void emit_unopened(struct emitter *emitter, enum library_result result, const struct error *error);

#endif
