/* Walks the platforms and devices of one ICD, through the ICD loader. */
#include "sources/opencl/table.h"

#include "base/library.h"
#include "base/text.h"
#include "probe/driver_root.h"
#include "probe/emit.h"
#include "sources/opencl/opencl.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LOADER "libOpenCL.so.1"
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFFU

enum {
    CL_SUCCESS = 0,
    CL_DEVICE_NOT_FOUND = -1,
    CL_INVALID_VALUE = -30,
    CL_INVALID_DEVICE_TYPE = -31,
    CL_INVALID_OPERATION = -59,
    CL_PLATFORM_NOT_FOUND_KHR = -1001,
    LARGEST_ANSWER = 1 << 20,
    SLACK = 64, /* drivers write more than they announce */
};

typedef int32_t (*get_platforms_function)(uint32_t room, void **platforms, uint32_t *count);
typedef int32_t (*get_devices_function)(void *platform, uint64_t type, uint32_t room, void **devices,
                                        uint32_t *count);
typedef int32_t (*get_info_function)(void *object, uint32_t code, size_t room, void *value, size_t *size);

/* Platforms and devices are asked in the same way. */
struct level {
    const char *call;
    const struct shape *table;
    const char *version_key;
    const char *extensions_key;
    const char *vital_key; /* one that every working object answers */
    get_info_function get_info;
};

struct device {
    void *handle;
    size_t platform;
};

struct walk {
    struct emitter *emitter;
    get_devices_function get_devices;
    struct device *devices;
    size_t device_count;
};

static const char *describe(int32_t code)
{
    switch (code) {
    case -2:
        return "CL_DEVICE_NOT_AVAILABLE";
    case -5:
        return "CL_OUT_OF_RESOURCES";
    case -6:
        return "CL_OUT_OF_HOST_MEMORY";
    case CL_INVALID_VALUE:
        return "CL_INVALID_VALUE";
    case -32:
        return "CL_INVALID_PLATFORM";
    case -33:
        return "CL_INVALID_DEVICE";
    default:
        return "the driver returned an error";
    }
}

static const struct opencl_query *query_named(const struct level *level, const char *key)
{
    return (const struct opencl_query *)shape_find(level->table, key);
}

/* NULL with *code 0 when the answer has an impossible size. */
static uint8_t *fetch(struct emitter *emitter, const struct level *level, void *object,
                      const struct opencl_query *query, size_t *size, int32_t *code)
{
    emit_query(emitter, level->call, query->field.key);
    *size = 0;
    *code = level->get_info(object, query->code, 0, NULL, size);
    if (*code != CL_SUCCESS || *size > LARGEST_ANSWER)
        return NULL;
    uint8_t *bytes = allocate(*size + SLACK, 1);
    if (*size)
        *code = level->get_info(object, query->code, *size, bytes, NULL);
    if (*code == CL_SUCCESS)
        return bytes;
    free(bytes);
    return NULL;
}

static char *fetch_text(struct emitter *emitter, const struct level *level, void *object, const char *key)
{
    size_t size;
    int32_t code;
    uint8_t *bytes = fetch(emitter, level, object, query_named(level, key), &size, &code);
    char *text = text_clean(bytes, bytes ? size : 0);
    free(bytes);
    return text;
}

/* What decides whether a query may be asked: vendors reuse codes, so outside its gate one means something
 * else. */
struct gate {
    bool known;
    unsigned version;
    char *extensions;
    bool luid_valid;
};

static void read_gate(struct emitter *emitter, const struct level *level, void *object, struct gate *gate)
{
    char *version = fetch_text(emitter, level, object, level->version_key);
    char *dot = version;
    unsigned long major =
        text_starts(version, "OpenCL ") ? strtoul(version + strlen("OpenCL "), &dot, 10) : 0;
    unsigned long minor = *dot == '.' ? strtoul(dot + 1, NULL, 10) : 0;
    gate->version = major && major < 100 ? (unsigned)(major * 10 + (minor < 9 ? minor : 9)) : 10;
    gate->extensions = fetch_text(emitter, level, object, level->extensions_key);
    gate->known = true;
    free(version);
}

static bool may_ask(const struct opencl_query *query, const struct gate *gate)
{
    if (query->form == FORM_LUID && !gate->luid_valid)
        return false;
    if (query->since && gate->version >= query->since)
        return true;
    return text_has_word(gate->extensions, query->extensions[0]) ||
           text_has_word(gate->extensions, query->extensions[1]);
}

static cJSON *ask(struct emitter *emitter, const struct level *level, void *object,
                  const struct opencl_query *query)
{
    size_t size;
    int32_t code;
    uint8_t *bytes = fetch(emitter, level, object, query, &size, &code);
    cJSON *value = bytes ? opencl_decode(query, bytes, size) : NULL;
    free(bytes);
    if (code != CL_SUCCESS && text_equal(query->field.key, level->vital_key)) {
        emit_failure(emitter, PROBLEM_ERROR, code, describe(code));
    } else if (code != CL_SUCCESS && code != CL_INVALID_VALUE && code != CL_INVALID_OPERATION) {
        emit_error(emitter, PROBLEM_ERROR, code, describe(code));
    } else if (code == CL_SUCCESS && !value && size) {
        struct error why;
        fail(&why, "the driver's answer of %zu bytes is no %s", size, query->field.native);
        emit_error(emitter, PROBLEM_ERROR, NO_CODE, why.message);
    }
    return value;
}

static void ask_all(struct emitter *emitter, const struct level *level, void *object)
{
    struct gate gate = {0};
    for (size_t row = 0; row < level->table->row_count; row++) {
        const struct opencl_query *query = (const struct opencl_query *)shape_field(level->table, row);
        if (query->since != 10 && !gate.known)
            read_gate(emitter, level, object, &gate);
        if (query->since != 10 && !may_ask(query, &gate))
            continue;
        cJSON *value = ask(emitter, level, object, query);
        if (strcmp(query->field.key, OPENCL(CL_DEVICE_LUID_VALID_KHR)) == 0)
            gate.luid_valid = cJSON_IsTrue(value);
        emit_value(emitter, row, value);
    }
    free(gate.extensions);
}

static void add_devices(struct walk *walk, void *platform, size_t index, uint64_t type, bool optional)
{
    enum {
        ROOM = 1024
    };
    void *handles[ROOM] = {0};
    uint32_t count = 0;
    emit_call(walk->emitter, "clGetDeviceIDs");
    int32_t code = walk->get_devices(platform, type, ROOM, handles, &count);
    if (code != CL_SUCCESS) {
        if (!optional && code != CL_DEVICE_NOT_FOUND && code != CL_INVALID_DEVICE_TYPE)
            emit_failure(walk->emitter, PROBLEM_ERROR, code, describe(code));
        return;
    }
    for (size_t i = 0; i < count && i < ROOM; i++) {
        bool known = !handles[i];
        for (size_t j = 0; j < walk->device_count; j++)
            known |= walk->devices[j].handle == handles[i];
        if (known)
            continue;
        walk->devices = grow(walk->devices, walk->device_count, sizeof *walk->devices);
        walk->devices[walk->device_count++] = (struct device){handles[i], index};
    }
}

static void list_devices(struct walk *walk, void *platform, size_t index, unsigned types)
{
    if (!types) {
        /* CL_DEVICE_TYPE_ALL leaves out custom devices, a type that drivers before 1.2 reject. */
        add_devices(walk, platform, index, CL_DEVICE_TYPE_ALL, false);
        add_devices(walk, platform, index, DEVICE_TYPE_CUSTOM, true);
    }
    for (unsigned type = 1; type <= types; type <<= 1)
        if (types & type)
            add_devices(walk, platform, index, type, false);
}

static void fail_icd(struct emitter *emitter, const struct job *job, const char *reason)
{
    struct error why;
    fail(&why, "%s names %s, which cannot be used: %s", job->named_in, job->library, reason);
    emit_failure(emitter, PROBLEM_ERROR, NO_CODE, why.message);
}

/* Loaders skip in silence an ICD that will not load, so it is opened here first, for the reason. */
static bool open_icd(struct emitter *emitter, const struct job *job)
{
    struct error why;
    void *icd;
    if (!job->library) {
        emit_call(emitter, job->named_in);
        errno = job->listing_errno;
        if (errno == ENODATA)
            emit_failure(emitter, PROBLEM_ERROR, NO_CODE, "this file names no library");
        else if (errno == ETIMEDOUT)
            emit_failure(emitter, PROBLEM_TIMEOUT, NO_CODE, "its file system does not answer");
        else
            emit_file_failure(emitter);
        return false;
    }
    char *path;
    enum library_result result = driver_open(emitter, job, &icd, &path, &why);
    if (result != LIBRARY_OPEN) {
        if (result == LIBRARY_UNSAFE)
            emit_unopened(emitter, result, &why);
        else
            fail_icd(emitter, job, why.message);
        return false;
    }
    /* It takes both variables to hold ocl-icd, the Khronos loader and the CUDA toolkit's to one ICD. */
    setenv("OCL_ICD_VENDORS", path ? path : job->library, true);
    setenv("OCL_ICD_FILENAMES", path ? path : job->library, true);
    free(path);
    if (library_find(icd, "clGetExtensionFunctionAddress") || library_find(icd, "clIcdGetPlatformIDsKHR"))
        return true;
    fail_icd(emitter, job, "it is not an OpenCL driver");
    return false;
}

void opencl_walk(struct emitter *emitter, const struct job *job)
{
    void *loader;
    struct error why;
    /* A loader that reads these as it loads must not start every ICD. */
    setenv("OCL_ICD_VENDORS", job->library ? job->library : "", true);
    setenv("OCL_ICD_FILENAMES", job->library ? job->library : "", true);
    emit_query(emitter, "dlopen", LOADER);
    emit_unopened(emitter, library_open(LOADER, &loader, &why), &why);
    if (!loader || !open_icd(emitter, job))
        return;

    struct level platform = {"clGetPlatformInfo",
                             &opencl_platform_table,
                             OPENCL_PLATFORM(CL_PLATFORM_VERSION),
                             OPENCL_PLATFORM(CL_PLATFORM_EXTENSIONS),
                             NULL,
                             (get_info_function)library_find(loader, "clGetPlatformInfo")};
    struct level device = {
        "clGetDeviceInfo",         &opencl_device_table,
        OPENCL(CL_DEVICE_VERSION), OPENCL(CL_DEVICE_EXTENSIONS),
        OPENCL(CL_DEVICE_TYPE),    (get_info_function)library_find(loader, "clGetDeviceInfo")};
    struct walk walk = {emitter, (get_devices_function)library_find(loader, "clGetDeviceIDs"), NULL, 0};
    get_platforms_function get_platforms = (get_platforms_function)library_find(loader, "clGetPlatformIDs");
    if (!platform.get_info || !device.get_info || !walk.get_devices || !get_platforms) {
        emit_failure(emitter, PROBLEM_ERROR, NO_CODE, LOADER " lacks the OpenCL 1.0 calls");
        return;
    }

    void *platforms[PROTOCOL_GROUP_LIMIT] = {0};
    uint32_t count = 0;
    emit_call(emitter, "clGetPlatformIDs");
    int32_t code = get_platforms(PROTOCOL_GROUP_LIMIT, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0)) {
        emit_absent(emitter);
        return;
    }
    if (code != CL_SUCCESS) {
        emit_failure(emitter, PROBLEM_ERROR, code, describe(code));
        return;
    }
    for (size_t i = 0; i < count && i < PROTOCOL_GROUP_LIMIT; i++) {
        emit_group(emitter);
        ask_all(emitter, &platform, platforms[i]);
        list_devices(&walk, platforms[i], i, job->options->device_types);
    }
    emit_count(emitter, walk.device_count);
    for (size_t i = 0; i < walk.device_count; i++) {
        if (!emit_device(emitter, i, walk.devices[i].platform))
            continue;
        ask_all(emitter, &device, walk.devices[i].handle);
        emit_device_end(emitter);
    }
    free(walk.devices);
}
