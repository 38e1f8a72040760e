/* Walks the devices of NVML. It calls getters only. */
#include "sources/nvidia/nvml/table.h"

#include "base/library.h"
#include "base/text.h"
#include "sources/nvidia/access.h"
#include "sources/nvidia/nvml/abi.h"
#include "sources/nvidia/nvml/composite.h"
#include "sources/nvidia/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    TEXT_ROOM = 256,
    MOST_LINKS = 64,
    MOST_INSTANCES = 64,
};

typedef int (*plain_function)(void);
typedef int (*system_out_function)(void *out);
typedef int (*system_text_function)(void *text, unsigned room);
typedef int (*index_function)(unsigned index, void *out);
typedef int (*out_function)(void *device, void *out);
typedef int (*text_function)(void *device, void *text, unsigned room);
typedef int (*argument_out_function)(void *device, unsigned argument, void *out);
typedef int (*argument_text_function)(void *device, unsigned argument, void *text, unsigned room);
typedef int (*two_out_function)(void *device, void *first, void *second);
typedef int (*errors_function)(void *device, unsigned type, unsigned counter, void *count);
typedef int (*retired_function)(void *device, unsigned cause, void *count, void *addresses);

union result {
    uint8_t bytes[2 * TEXT_ROOM];
    uint32_t words[4];
    struct nvml_counters counters;
    void *handle;
    uint64_t aligned;
};

struct nvml {
    struct emitter *emitter;
    void *library;
    bool device_failed;
    size_t broken_count; /* of the calls about this device, those that failed for no stated reason */
    struct {
        const char *symbol;
        enum nvml_signature signature;
        void *device;
        unsigned argument;
        int code;
        union result result;
    } last;
};

static const char *describe(int code)
{
#define NVML_DESCRIBE(name, number, meaning) {number, "NVML_ERROR_" #name ": " meaning},
    static const struct symbol errors[] = {NVML_ERRORS(NVML_DESCRIBE){0}};
    const char *text = symbol_name(errors, (uint64_t)code);
    return text ? text : "the driver returned an error";
}

static enum problem problem_of(int code)
{
    return code == NV_NO_PERMISSION || code == NV_OPERATING_SYSTEM ? PROBLEM_DENIED : PROBLEM_ERROR;
}

static library_function find(const struct nvml *nvml, const char *symbol)
{
    emit_call(nvml->emitter, symbol);
    return library_find(nvml->library, symbol);
}

static bool takes_argument(const struct nvml_getter *getter)
{
    return getter->signature == CALL_ARGUMENT_OUT || getter->signature == CALL_ARGUMENT_TEXT ||
           getter->signature == CALL_UNCORRECTED || getter->signature == CALL_CORRECTED ||
           getter->signature == CALL_RETIRED;
}

static int invoke(const struct nvml *nvml, const struct nvml_getter *getter, void *device, unsigned argument,
                  union result *out)
{
    library_function function = find(nvml, getter->symbol);
    uint32_t *words = out->words;
    *out = (union result){0};
    words[0] = getter->version;
    if (getter->signature >= CALL_FABRIC)
        return nvml_ask_composite(
            &(struct nvml_query){nvml->emitter, nvml->library, getter, device, argument}, out);
    if (!function)
        return NV_FUNCTION_NOT_FOUND;
    if (takes_argument(getter)) {
        /* An error then tells which of the call's queries it cost. */
        char text[16];
        snprintf(text, sizeof text, "%u", argument);
        emit_query(nvml->emitter, getter->symbol, text);
    }
    switch (getter->signature) {
    case CALL_TEXT:
        return ((text_function)function)(device, out, TEXT_ROOM);
    case CALL_ARGUMENT_OUT:
        return ((argument_out_function)function)(device, argument, out);
    case CALL_ARGUMENT_TEXT:
        return ((argument_text_function)function)(device, argument, out, TEXT_ROOM);
    case CALL_TWO_OUT:
        return ((two_out_function)function)(device, &words[0], &words[1]);
    case CALL_UNCORRECTED:
        return ((errors_function)function)(device, NV_MEMORY_ERROR_TYPE_UNCORRECTED, argument, out);
    case CALL_CORRECTED:
        return ((errors_function)function)(device, NV_MEMORY_ERROR_TYPE_CORRECTED, argument, out);
    case CALL_RETIRED: {
        /* Given room for no address, it tells how many there are. */
        int code = ((retired_function)function)(device, argument, &words[0], &words[2]);
        return code == NV_INSUFFICIENT_SIZE ? NV_SUCCESS : code;
    }
    case CALL_SYSTEM_OUT:
        return ((system_out_function)function)(out);
    case CALL_SYSTEM_TEXT:
        return ((system_text_function)function)(out, TEXT_ROOM);
    default:
        return ((out_function)function)(device, out);
    }
}

/* A healthy GPU may fail a call or two that way. One whose firmware is dead still has its name and UUID in
 * the driver's memory, and fails all that must reach it. */
static bool has_broken_too_often(struct nvml *nvml, const struct nvml_getter *getter, int code)
{
    enum {
        MOST_BROKEN = 4
    };
    const struct nvml_getter *own = nvml_device_table.rows;
    bool is_broken =
        code == NV_UNKNOWN || code == NV_TIMEOUT || code == NV_GPU_NOT_FOUND || code == NV_IRQ_ISSUE;
    for (size_t row = 0; is_broken && row < nvml_device_table.row_count; row++)
        if (getter == &own[row])
            return ++nvml->broken_count > MOST_BROKEN;
    return false;
}

static void report_code(struct nvml *nvml, const struct nvml_getter *getter, void *device, int code)
{
    if (code == NV_SUCCESS || nvml_is_unsupported(code))
        return;
    /* A GPU that cannot give its own address or name does not answer at all. */
    bool is_vital = getter == nvml_device_table.rows ||
                    getter == (const void *)shape_find(&nvml_device_table, NVML(name));
    if (device &&
        (code == NV_GPU_IS_LOST || code == NV_RESET_REQUIRED ||
         (is_vital && problem_of(code) == PROBLEM_ERROR) || has_broken_too_often(nvml, getter, code))) {
        /* One that only needs a reset can still tell why. */
        nvml->device_failed = code != NV_RESET_REQUIRED;
        emit_failure(nvml->emitter, PROBLEM_ERROR, code, describe(code));
    } else {
        emit_error(nvml->emitter, problem_of(code), code, describe(code));
    }
}

/* The call's result, which lasts until the next call; NULL when it failed. */
static const union result *call(struct nvml *nvml, const struct nvml_getter *getter, void *device,
                                unsigned argument)
{
    if (nvml->device_failed)
        return NULL;
    if (!text_equal(nvml->last.symbol, getter->symbol) || nvml->last.device != device ||
        nvml->last.argument != argument || nvml->last.signature != getter->signature) {
        nvml->last.symbol = getter->symbol;
        nvml->last.signature = getter->signature;
        nvml->last.device = device;
        nvml->last.argument = argument;
        nvml->last.code = invoke(nvml, getter, device, argument, &nvml->last.result);
        report_code(nvml, getter, device, nvml->last.code);
    }
    return nvml->last.code == NV_SUCCESS ? &nvml->last.result : NULL;
}

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint32_t word;
    uint64_t wide;
    memcpy(&word, bytes, sizeof word);
    memcpy(&wide, bytes, sizeof wide);
    return size == 1 ? bytes[0] : size == 4 ? word : wide;
}

static cJSON *decode(const struct nvml_getter *getter, const union result *result)
{
    if (!result || (getter->needs && !result->bytes[getter->needs]))
        return NULL;
    const uint8_t *bytes = result->bytes + getter->offset;
    uint64_t number = number_at(bytes, getter->size);
    switch (getter->form) {
    case AS_TEXT:
        return bytes[0] ? json_bytes(bytes, getter->size) : NULL;
    case AS_BOOLEAN:
        return cJSON_CreateBool(number != 0);
    case AS_ENUM:
        return value_enum(number, getter->symbols);
    case AS_FLAGS:
        return value_flags(number, getter->symbols);
    case AS_HEX:
        return json_take_string(format_text("%0*" PRIx64, (int)getter->size * 2, number));
    case AS_UUID:
        return json_take_string(text_uuid(bytes));
    case AS_ADDRESS:
        return value_address((const char *)bytes);
    case AS_CUDA_VERSION:
        return value_cuda_version(number);
    case AS_COUNTER:
        for (size_t i = 0; i < result->counters.count; i++)
            if (result->counters.items[i].id == getter->field_id)
                return json_unsigned(result->counters.items[i].value);
        return NULL;
    case AS_CAPABILITY:
        return json_take_string(format_text("%u.%u", result->words[0], result->words[1]));
    default:
        return json_unsigned(number);
    }
}

static const struct nvml_getter *getter_at(const struct shape *table, size_t row)
{
    return (const struct nvml_getter *)shape_field(table, row);
}

static cJSON *get_instances(struct nvml *nvml, const struct nvml_getter *list, void *device)
{
    static const struct nvml_getter most = {.symbol = "nvmlDeviceGetMaxMigDeviceCount",
                                            .signature = CALL_OUT};
    const struct nvml_getter handle = {.symbol = list->symbol, .signature = CALL_ARGUMENT_OUT};
    const union result *result = call(nvml, &most, device, 0);
    if (!result)
        return NULL;
    cJSON *instances = cJSON_CreateArray();
    /* Indexes have gaps, which answer "not found". */
    for (unsigned index = 0, count = result->words[0]; index < count && index < MOST_INSTANCES; index++) {
        if (!(result = call(nvml, &handle, device, index)))
            continue;
        void *instance = result->handle;
        cJSON *attributes = cJSON_CreateObject();
        for (size_t row = 0; row < nvml_instance_table.row_count; row++) {
            const struct nvml_getter *getter = getter_at(&nvml_instance_table, row);
            json_set(attributes, getter->field.key, decode(getter, call(nvml, getter, instance, 0)));
        }
        json_append(instances, attributes);
    }
    return instances;
}

static cJSON *get_links(struct nvml *nvml, void *device)
{
    cJSON *links = NULL;
    for (unsigned index = 0; index < MOST_LINKS; index++) {
        if (!call(nvml, getter_at(&nvml_link_table, 1), device, index)) {
            /* Without the call, an empty list must not pass for a GPU that has no links. */
            if (nvml->last.code == NV_FUNCTION_NOT_FOUND && !nvml->device_failed)
                emit_error(nvml->emitter, PROBLEM_ERROR, nvml->last.code, describe(nvml->last.code));
            /* One link may be unsupported between others. Any other answer holds for all that follow. */
            if (nvml->last.code == NV_NOT_SUPPORTED)
                continue;
            break;
        }
        cJSON *link = cJSON_CreateObject();
        json_set(link, NVML_LINK(index), json_unsigned(index));
        for (size_t row = 1;
             row < nvml_link_table.row_count && (row == 1 || json_is_true(link, NVML_LINK(active))); row++) {
            const struct nvml_getter *getter = getter_at(&nvml_link_table, row);
            json_set(link, getter->field.key, decode(getter, call(nvml, getter, device, index)));
        }
        if (!links)
            links = cJSON_CreateArray();
        json_append(links, link);
    }
    return links;
}

static void ask_all(struct nvml *nvml, const struct shape *table, void *device)
{
    bool has_mig = false;
    for (size_t row = 0; row < table->row_count && !nvml->device_failed; row++) {
        const struct nvml_getter *getter = getter_at(table, row);
        cJSON *value = NULL;
        if (getter->signature == CALL_LINKS)
            value = get_links(nvml, device);
        else if (getter->signature != CALL_INSTANCES)
            value = decode(getter, call(nvml, getter, device, getter->argument));
        else if (has_mig)
            value = get_instances(nvml, getter, device);
        has_mig |= cJSON_IsTrue(value) && text_equal(getter->field.key, NVML(mig_mode));
        emit_value(nvml->emitter, row, value);
    }
    nvml->device_failed = false;
    nvml->broken_count = 0;
}

static void walk_device(struct nvml *nvml, unsigned index)
{
    void *device = NULL;
    index_function get_handle = (index_function)find(nvml, "nvmlDeviceGetHandleByIndex_v2");
    int code = get_handle ? get_handle(index, (void *)&device) : NV_FUNCTION_NOT_FOUND;
    if (code == NV_SUCCESS)
        ask_all(nvml, &nvml_device_table, device);
    else
        emit_failure(nvml->emitter, problem_of(code), code, describe(code));
}

static void walk_nvml(struct emitter *emitter, const struct job *job)
{
    struct nvml nvml = {.emitter = emitter, .library = nvidia_open(emitter, job)};
    if (!nvml.library)
        return;
    unsigned count = 0;
    plain_function init = (plain_function)find(&nvml, "nvmlInit_v2");
    int code = init ? init() : NV_FUNCTION_NOT_FOUND;
    if (code == NV_SUCCESS) {
        emit_group(emitter);
        ask_all(&nvml, &nvml_system_table, NULL);
        system_out_function get_count = (system_out_function)find(&nvml, "nvmlDeviceGetCount_v2");
        code = get_count ? get_count(&count) : NV_FUNCTION_NOT_FOUND;
    }
    if (code != NV_SUCCESS) {
        bool is_plain = problem_of(code) == PROBLEM_DENIED || code == NV_LIB_RM_VERSION_MISMATCH;
        emit_failure(emitter, is_plain ? problem_of(code) : nvidia_start_problem(job, code == NV_MEMORY),
                     code, describe(code));
        return;
    }
    emit_count(emitter, count);
    for (unsigned i = 0; i < count; i++) {
        if (!emit_device(emitter, i, 0))
            continue;
        walk_device(&nvml, i);
        emit_device_end(emitter);
    }
}

const struct walker nvml_walker = {
    .role = ROLE_MANAGEMENT,
    .walk = walk_nvml,
    .library = NVML_LIBRARY,
    .driver = NVIDIA_DRIVER,
    .usual_milliseconds = 40,
    .inherits = NVIDIA_VARIABLES,
    .group_table = &nvml_system_table,
    .device_table = &nvml_device_table,
    .list = "devices",
    .outline = {.name = NVML(name)},
    .interpreter = &nvml_interpreter,
};
