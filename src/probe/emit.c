/* Writing a worker's lines. */
#include "probe/emit.h"

#include "base/files.h"
#include "base/library.h"
#include "base/text.h"

#include <errno.h>

#include <string.h>

/* A failed write needs no handling: the main process misses the end marker. */
static void flush(struct emitter *emitter)
{
    uint32_t length = emitter->mailbox->length;
    emitter->mailbox->length = 0;
    if (length <= sizeof emitter->mailbox->lines)
        files_write_all(emitter->pipe, emitter->mailbox->lines, length);
}

/* Takes the value, which may be NULL. */
static void send_line(struct emitter *emitter, enum tag tag, const size_t *numbers, size_t count,
                      cJSON *value)
{
    struct mailbox *mailbox = emitter->mailbox;
    struct buffer *line = &emitter->line;
    line->length = 0;
    buffer_append(line, &(char){(char)tag}, 1);
    for (size_t i = 0; i < count; i++) {
        buffer_add(line, text_from_unsigned(numbers[i]).text);
        buffer_add(line, " ");
    }
    if (value)
        json_print(value, JSON_COMPACT, line);
    buffer_add(line, "\n");
    if (mailbox->length + line->length > sizeof mailbox->lines)
        flush(emitter);
    if (line->length > sizeof mailbox->lines) {
        files_write_all(emitter->pipe, line->data, line->length);
    } else {
        memcpy(mailbox->lines + mailbox->length, line->data, line->length);
        mailbox->length += (uint32_t)line->length;
    }
    cJSON_Delete(value);
}

static void send_tag(struct emitter *emitter, enum tag tag, cJSON *value)
{
    send_line(emitter, tag, NULL, 0, value);
}

static void name_call(struct emitter *emitter, const char *const *parts, size_t count)
{
    char *at = emitter->mailbox->call;
    for (size_t i = 0; i < count; i++)
        at = mempcpy(
            at, parts[i],
            strnlen(parts[i], (size_t)(emitter->mailbox->call + sizeof emitter->mailbox->call - 1 - at)));
    *at = '\0';
}

void emit_call(struct emitter *emitter, const char *call)
{
    name_call(emitter, &call, 1);
}

void emit_query(struct emitter *emitter, const char *call, const char *attribute)
{
    name_call(emitter, (const char *[]){call, "(", attribute, ")"}, 4);
}

void emit_path(struct emitter *emitter, const char *path)
{
    if (path)
        send_tag(emitter, TAG_PATH, json_string(path));
}

void emit_group(struct emitter *emitter)
{
    send_tag(emitter, TAG_GROUP, NULL);
}

void emit_count(struct emitter *emitter, size_t devices)
{
    send_line(emitter, TAG_COUNT, &devices, 1, NULL);
}

bool emit_device(struct emitter *emitter, size_t device, size_t group)
{
    if (device < emitter->devices.first || device >= emitter->devices.end)
        return false;
    send_line(emitter, TAG_DEVICE, (size_t[]){device, group}, 2, NULL);
    /* The main process times each device from here. */
    flush(emitter);
    return true;
}

void emit_device_end(struct emitter *emitter)
{
    send_tag(emitter, TAG_DEVICE_END, NULL);
}

void emit_value(struct emitter *emitter, size_t row, cJSON *value)
{
    if (value)
        send_line(emitter, TAG_VALUE, &row, 1, value);
}

void emit_values(struct emitter *emitter, const struct shape *table, cJSON *values)
{
    for (size_t row = 0; row < table->row_count; row++)
        emit_value(emitter, row, json_detach(values, shape_field(table, row)->key));
    cJSON_Delete(values);
}

static cJSON *describe(const struct emitter *emitter, enum problem problem, int64_t code, const char *message)
{
    static const char *const kinds[] = {
        [PROBLEM_ERROR] = KIND_ERROR, [PROBLEM_DENIED] = KIND_DENIED, [PROBLEM_TIMEOUT] = KIND_TIMEOUT};
    cJSON *error = cJSON_CreateObject();
    json_set(error, ERROR(kind), json_string(kinds[problem]));
    json_set(error, ERROR(call), json_bytes(emitter->mailbox->call, sizeof emitter->mailbox->call));
    json_set(error, ERROR(code), code == NO_CODE ? NULL : json_signed(code));
    json_set(error, ERROR(message), json_string(message));
    return error;
}

void emit_error(struct emitter *emitter, enum problem problem, int64_t code, const char *message)
{
    send_tag(emitter, TAG_ERROR, describe(emitter, problem, code, message));
}

void emit_failure(struct emitter *emitter, enum problem problem, int64_t code, const char *message)
{
    send_tag(emitter, TAG_FAILURE,
             describe(emitter, emitter->is_starved ? PROBLEM_DENIED : problem, code, message));
}

static enum problem problem_of(int reason)
{
    return reason == EACCES || reason == EPERM ? PROBLEM_DENIED : PROBLEM_ERROR;
}

void emit_file_error(struct emitter *emitter)
{
    int reason = errno;
    /* sysfs answers EINVAL or EOPNOTSUPP for an attribute that the hardware lacks. */
    if (reason && reason != ENOENT && reason != ENOTDIR && reason != ENODATA && reason != EINVAL &&
        reason != EOPNOTSUPP)
        emit_error(emitter, problem_of(reason), reason, strerror(reason));
}

void emit_file_failure(struct emitter *emitter)
{
    int reason = errno;
    emit_failure(emitter, problem_of(reason), reason, strerror(reason));
}

void emit_absent(struct emitter *emitter)
{
    send_tag(emitter, TAG_ABSENT, NULL);
}

void emit_skipped(struct emitter *emitter)
{
    send_tag(emitter, TAG_SKIPPED, NULL);
}

void emit_end(struct emitter *emitter)
{
    send_tag(emitter, TAG_END, NULL);
    flush(emitter);
}

void emit_unopened(struct emitter *emitter, enum library_result result, const struct error *error)
{
    if (result == LIBRARY_MISSING)
        emit_absent(emitter);
    else if (result != LIBRARY_OPEN)
        emit_failure(emitter, result == LIBRARY_UNSAFE ? PROBLEM_DENIED : PROBLEM_ERROR, NO_CODE,
                     error->message);
}
