/* Getters that fall back on older calls, look twice, or sum up a struct. */
#include "sources/nvidia/nvml/composite.h"
#include "base/library.h"
#include "base/memory.h"
#include "base/text.h"
#include "sources/nvidia/nvml/abi.h"

#include <unistd.h>

bool nvml_is_unsupported(int code)
{
    return code == NV_NOT_SUPPORTED || code == NV_INVALID_ARGUMENT || code == NV_NOT_FOUND ||
           code == NV_FUNCTION_NOT_FOUND || code == NV_VGPU_ECC_NOT_SUPPORTED ||
           code == NV_ARGUMENT_VERSION_MISMATCH || code == NV_DEPRECATED;
}

static int ask(const struct nvml_query *query, const char *symbol, void *out)
{
    emit_call(query->emitter, symbol);
    int (*function)(void *, void *) = (int (*)(void *, void *))library_find(query->library, symbol);
    return function ? function(query->device, out) : NV_FUNCTION_NOT_FOUND;
}

/* Each field has a code of its own too. Returns the first failure, of the call or of a field; or else
 * whether any field is supported. */
static int ask_fields(const struct nvml_query *query, struct nvml_field *fields, int count)
{
    static const char symbol[] = "nvmlDeviceGetFieldValues";
    int (*function)(void *, int, void *) = (int (*)(void *, int, void *))library_find(query->library, symbol);
    int code = function ? function(query->device, count, fields) : NV_FUNCTION_NOT_FOUND;
    if (code != NV_SUCCESS)
        return code;
    code = NV_NOT_SUPPORTED;
    for (const struct nvml_field *field = fields; field < fields + count; field++) {
        if (field->code == NV_SUCCESS)
            code = NV_SUCCESS;
        else if (!nvml_is_unsupported((int)field->code))
            return (int)field->code;
    }
    return code;
}

static int ask_fabric(const struct nvml_query *query, struct nvml_fabric *fabric)
{
    int code = ask(query, query->getter->symbol, fabric);
    if (code == NV_ARGUMENT_VERSION_MISMATCH || code == NV_INVALID_ARGUMENT) {
        *fabric = (struct nvml_fabric){.version = NV_FABRIC_VERSION_2};
        code = ask(query, query->getter->symbol, fabric);
    }
    /* Drivers before 550. */
    return code == NV_FUNCTION_NOT_FOUND ? ask(query, "nvmlDeviceGetGpuFabricInfo", fabric->cluster_uuid)
                                         : code;
}

/* One sample of the power brake can be a passing event, so that bit is kept only if it stays. */
static int ask_clock_reasons(const struct nvml_query *query, uint64_t *reasons)
{
    enum {
        LOOKS = 3,
        PAUSE_MICROSECONDS = 50000
    };
    /* Drivers before 535 have only the older name. */
    const char *symbol = library_find(query->library, query->getter->symbol)
                             ? query->getter->symbol
                             : "nvmlDeviceGetCurrentClocksThrottleReasons";
    int code = ask(query, symbol, reasons);
    for (int look = 1; look < LOOKS && code == NV_SUCCESS && *reasons & NV_REASON_POWER_BRAKE; look++) {
        usleep(PAUSE_MICROSECONDS);
        *reasons = 0;
        code = ask(query, symbol, reasons);
    }
    return code;
}

static int ask_recovery_action(const struct nvml_query *query, uint32_t *action)
{
    struct nvml_field field = {.id = NV_FI_DEV_GET_GPU_RECOVERY_ACTION};
    int code = ask_fields(query, &field, 1);
    *action = field.value.word;
    if (!nvml_is_unsupported(code))
        return code;

    /* Older drivers have a flag for each of two actions. The graver comes last. */
    static const uint32_t actions[] = {NV_GPU_RECOVERY_ACTION_GPU_RESET,
                                       NV_GPU_RECOVERY_ACTION_DRAIN_AND_RESET};
    struct nvml_field flags[] = {{.id = NV_FI_DEV_RESET_STATUS}, {.id = NV_FI_DEV_DRAIN_AND_RESET_STATUS}};
    code = ask_fields(query, flags, COUNT(flags));
    *action = 0;
    for (size_t i = 0; i < COUNT(flags); i++)
        *action = flags[i].code == NV_SUCCESS && flags[i].value.word ? actions[i] : *action;
    return code;
}

/* In MIG mode the call is unsupported, and only the fields answer. */
static int ask_remapped_rows(const struct nvml_query *query, struct nvml_rows *rows)
{
    typedef int (*four_out_function)(void *device, void *, void *, void *, void *);
    four_out_function function = (four_out_function)library_find(query->library, query->getter->symbol);
    uint32_t *words = rows->words;
    int code =
        function ? function(query->device, words, words + 1, words + 2, words + 3) : NV_FUNCTION_NOT_FOUND;
    memset(rows->is_known, true, sizeof rows->is_known);
    if (!nvml_is_unsupported(code))
        return code;
    struct nvml_field fields[] = {{.id = NV_FI_DEV_REMAPPED_COR},
                                  {.id = NV_FI_DEV_REMAPPED_UNC},
                                  {.id = NV_FI_DEV_REMAPPED_PENDING},
                                  {.id = NV_FI_DEV_REMAPPED_FAILURE}};
    code = ask_fields(query, fields, COUNT(fields));
    for (size_t i = 0; i < COUNT(fields); i++) {
        words[i] = fields[i].value.word;
        rows->is_known[i] = fields[i].code == NV_SUCCESS;
    }
    return code;
}

/* Bare metal and passthrough compute without a licence, whatever features they list. */
static int ask_licence(const struct nvml_query *query, uint32_t *is_licensed)
{
    uint32_t mode = 0;
    if (ask(query, "nvmlDeviceGetVirtualizationMode", &mode) != NV_SUCCESS ||
        mode != NV_GPU_VIRTUALIZATION_MODE_VGPU)
        return NV_NOT_SUPPORTED;
    struct nvml_licences licences = {0};
    int code = ask(query, query->getter->symbol, &licences);
    bool is_needed = false;
    for (size_t i = 0; licences.is_supported && i < licences.count && i < COUNT(licences.features); i++) {
        is_needed |= licences.features[i].is_enabled != 0;
        *is_licensed |= licences.features[i].is_enabled && licences.features[i].is_licensed;
    }
    return code == NV_SUCCESS && !is_needed ? NV_NOT_SUPPORTED : code;
}

/* A link that sleeps to save power is up. Only the field is documented to tell it from one that is down. */
static int ask_link_state(const struct nvml_query *query, uint32_t *state)
{
    emit_query(query->emitter, query->getter->symbol, text_from_unsigned(query->argument).text);
    int (*function)(void *, unsigned, void *) =
        (int (*)(void *, unsigned, void *))library_find(query->library, query->getter->symbol);
    int code = function ? function(query->device, query->argument, state) : NV_FUNCTION_NOT_FOUND;
    struct nvml_field field = {.id = NV_FI_DEV_NVLINK_GET_STATE, .scope = query->argument};
    if (code != NV_SUCCESS || *state)
        return code;
    code = ask_fields(query, &field, 1);
    *state = code == NV_SUCCESS && field.value.word == NV_NVLINK_STATE_SLEEP;
    return nvml_is_unsupported(code) ? NV_SUCCESS : code;
}

/* Which counters a GPU has differs with every chip and driver, so one that fails is only left out. */
static int ask_counters(const struct nvml_query *query, struct nvml_counters *counters)
{
    struct nvml_field fields[COUNT(counters->items)];
    size_t count = 0;
    for (; count < COUNT(fields) && query->getter[count].signature == CALL_COUNTERS; count++)
        fields[count] = (struct nvml_field){
            .id = query->getter[count].field_id, .scope = query->argument, .code = NV_NOT_SUPPORTED};
    int code = ask_fields(query, fields, (int)count);
    for (const struct nvml_field *field = fields; field < fields + count; field++) {
        counters->items[counters->count].id = field->id;
        counters->items[counters->count].value =
            field->type == NV_VALUE_TYPE_UNSIGNED_INT ? field->value.word : field->value.wide;
        counters->count += field->code == NV_SUCCESS;
    }
    return code == NV_GPU_IS_LOST ? code : NV_SUCCESS;
}

int nvml_ask_composite(const struct nvml_query *query, void *out)
{
    switch (query->getter->signature) {
    case CALL_FABRIC:
        return ask_fabric(query, out);
    case CALL_CLOCK_REASONS:
        return ask_clock_reasons(query, out);
    case CALL_RECOVERY_ACTION:
        return ask_recovery_action(query, out);
    case CALL_REMAPPED_ROWS:
        return ask_remapped_rows(query, out);
    case CALL_COUNTERS:
        return ask_counters(query, out);
    case CALL_LICENCE:
        return ask_licence(query, out);
    default:
        return ask_link_state(query, out);
    }
}
