/* Walks the devices of the CUDA Driver API. It makes no context. */
#include "sources/nvidia/cuda/table.h"

#include "base/library.h"
#include "base/text.h"
#include "sources/nvidia/access.h"
#include "sources/nvidia/cuda/abi.h"
#include "sources/nvidia/view.h"

static const struct field driver_fields[] = {
    {FIELD(CUDA_DRIVER(driver_version), &shape_version, "Highest CUDA version that the driver supports."),
     .native = "int"},
};
static const struct shape driver_table = OBJECT_OF(driver_fields);

struct cuda {
    struct emitter *emitter;
    void *library;
    cuda_attribute_function get_attribute;
};

/* The stub library fails even cuGetErrorName. */
static const char *describe(int code)
{
#define CUDA_DESCRIBE(name, number, meaning) {number, "CUDA_ERROR_" #name ": " meaning},
    static const struct symbol errors[] = {CUDA_ERRORS(CUDA_DESCRIBE){0}};
    const char *text = symbol_name(errors, (uint64_t)code);
    return text ? text : "the driver returned an error";
}

static library_function find(const struct cuda *cuda, const char *symbol)
{
    emit_call(cuda->emitter, symbol);
    return library_find(cuda->library, symbol);
}

static int get_text(const struct cuda *cuda, const char *symbol, int device, cJSON **value)
{
    char text[256] = "";
    cuda_text_function get = (cuda_text_function)find(cuda, symbol);
    int code = get ? get(text, sizeof text, device) : CUDA_CODE_NOT_SUPPORTED;
    if (code == CUDA_CODE_SUCCESS)
        *value = json_bytes(text, sizeof text);
    return code;
}

static int get_bus_id(const struct cuda *cuda, int device, cJSON **value)
{
    cJSON *text = NULL;
    int code = get_text(cuda, "cuDeviceGetPCIBusId", device, &text);
    *value = value_address(json_text(text, ""));
    cJSON_Delete(text);
    return code;
}

static int get_uuid(const struct cuda *cuda, const char *symbol, int device, cJSON **value)
{
    struct cuda_uuid uuid = {0};
    cuda_uuid_function get = (cuda_uuid_function)find(cuda, symbol);
    int code = get ? get(&uuid, device) : CUDA_CODE_NOT_SUPPORTED;
    if (code == CUDA_CODE_SUCCESS)
        *value = json_take_string(text_uuid(uuid.bytes));
    return code;
}

static int get_memory(const struct cuda *cuda, int device, cJSON **value)
{
    size_t bytes = 0;
    /* The plain name resolves too, and is 32-bit. */
    cuda_memory_function get = (cuda_memory_function)find(cuda, "cuDeviceTotalMem_v2");
    int code = get ? get(&bytes, device) : CUDA_CODE_NOT_SUPPORTED;
    if (code == CUDA_CODE_SUCCESS)
        *value = json_unsigned(bytes);
    return code;
}

static int get_attribute(const struct cuda *cuda, const struct cuda_attribute *attribute, int device,
                         cJSON **value)
{
    int number = 0;
    emit_query(cuda->emitter, "cuDeviceGetAttribute", attribute->field.key);
    int code =
        cuda->get_attribute ? cuda->get_attribute(&number, attribute->code, device) : CUDA_CODE_NOT_SUPPORTED;
    const struct shape *shape = attribute->field.shape;
    if (code != CUDA_CODE_SUCCESS)
        return code;
    if (shape == &shape_boolean)
        *value = cJSON_CreateBool(number != 0);
    else if (shape == &shape_flags)
        *value = value_flags((unsigned)number, attribute->symbols);
    else if (shape == &shape_enum)
        *value = value_enum((unsigned)number, attribute->symbols);
    else
        *value = json_signed(number);
    return code;
}

static int get(const struct cuda *cuda, const struct cuda_attribute *attribute, int device, cJSON **value)
{
    switch (attribute->getter) {
    case GET_NAME:
        return get_text(cuda, "cuDeviceGetName", device, value);
    case GET_BUS_ID:
        return get_bus_id(cuda, device, value);
    case GET_UUID: /* drivers before 11.4 lack the second version */
        return get_uuid(cuda,
                        library_find(cuda->library, "cuDeviceGetUuid_v2") ? "cuDeviceGetUuid_v2"
                                                                          : "cuDeviceGetUuid",
                        device, value);
    case GET_PHYSICAL_UUID:
        return get_uuid(cuda, "cuDeviceGetUuid", device, value);
    case GET_MEMORY:
        return get_memory(cuda, device, value);
    default:
        return get_attribute(cuda, attribute, device, value);
    }
}

static void walk_device(const struct cuda *cuda, int ordinal)
{
    int device = 0;
    cuda_device_function get_device = (cuda_device_function)find(cuda, "cuDeviceGet");
    int code = get_device ? get_device(&device, ordinal) : CUDA_CODE_NOT_SUPPORTED;
    if (code != CUDA_CODE_SUCCESS) {
        emit_failure(cuda->emitter, PROBLEM_ERROR, code, describe(code));
        return;
    }
    for (size_t row = 0; row < cuda_device_table.row_count; row++) {
        const struct cuda_attribute *attribute =
            (const struct cuda_attribute *)shape_field(&cuda_device_table, row);
        cJSON *value = NULL;
        code = get(cuda, attribute, device, &value);
        emit_value(cuda->emitter, row, value);
        if (code == CUDA_CODE_SUCCESS || code == CUDA_CODE_INVALID_VALUE || code == CUDA_CODE_NOT_SUPPORTED)
            continue;
        enum problem problem = code == CUDA_CODE_NOT_PERMITTED ? PROBLEM_DENIED : PROBLEM_ERROR;
        if (attribute->getter == GET_NAME) {
            emit_failure(cuda->emitter, problem, code, describe(code));
            return;
        }
        emit_error(cuda->emitter, problem, code, describe(code));
    }
}

static int get_number(const struct cuda *cuda, const char *symbol, int *number)
{
    cuda_number_function get_it = (cuda_number_function)find(cuda, symbol);
    return get_it ? get_it(number) : CUDA_CODE_NOT_SUPPORTED;
}

static void walk_cuda(struct emitter *emitter, const struct job *job)
{
    struct cuda cuda = {emitter, nvidia_open(emitter, job), NULL};
    if (!cuda.library)
        return;
    cuda.get_attribute = (cuda_attribute_function)library_find(cuda.library, "cuDeviceGetAttribute");
    int number = 0;
    emit_group(emitter);
    if (get_number(&cuda, "cuDriverGetVersion", &number) == CUDA_CODE_SUCCESS && number > 0)
        emit_value(emitter, 0, value_cuda_version((uint64_t)number));

    cuda_init_function init = (cuda_init_function)find(&cuda, "cuInit");
    int code = init ? init(0) : CUDA_CODE_NOT_SUPPORTED;
    if (code == CUDA_CODE_SUCCESS)
        code = get_number(&cuda, "cuDeviceGetCount", &number);
    if (code != CUDA_CODE_SUCCESS) {
        enum problem problem = cuda_is_verdict((uint64_t)code) ? PROBLEM_ERROR
                               : code == CUDA_CODE_NOT_PERMITTED
                                   ? PROBLEM_DENIED
                                   : nvidia_start_problem(job, code == CUDA_CODE_OUT_OF_MEMORY);
        /* A GPU in MIG mode with no instances gives this too. */
        if (code == CUDA_CODE_NO_DEVICE && problem != PROBLEM_DENIED)
            emit_absent(emitter);
        else
            emit_failure(emitter, problem, code, describe(code));
        return;
    }
    emit_count(emitter, number > 0 ? (size_t)number : 0);
    for (int i = 0; i < number; i++) {
        if (!emit_device(emitter, (size_t)i, 0))
            continue;
        walk_device(&cuda, i);
        emit_device_end(emitter);
    }
}

static const struct variable variables[] = {
    /* The inventory is of the node, not of the job that gpuinv happens to run in. */
    {"CUDA_VISIBLE_DEVICES", NULL},
    {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"},
    /* cuInit would join a job's MPS server, or queue for one of its own until that job ends. */
    {"CUDA_MPS_PIPE_DIRECTORY", "/dev/null/mps"},
    /* Nothing is compiled, so no cache need be made in anyone's home. */
    {"CUDA_CACHE_DISABLE", "1"},
    {0},
};

const struct walker cuda_walker = {
    .role = ROLE_COMPUTE,
    .walk = walk_cuda,
    .library = CUDA_LIBRARY,
    .driver = NVIDIA_DRIVER,
    .usual_milliseconds = 200,
    .inherits = NVIDIA_VARIABLES,
    .variables = variables,
    .group_table = &driver_table,
    .device_table = &cuda_device_table,
    .list = "devices",
    .prefixes = "CU_ CU_DEVICE_ CU_DEVICE_ATTRIBUTE_",
    .outline = {.name = CUDA(name)},
    .interpreter = &cuda_interpreter,
};

const struct source cuda_source = {
    .name = "cuda",
    .walkers = (const struct walker *const[]){&cuda_walker, NULL},
};
