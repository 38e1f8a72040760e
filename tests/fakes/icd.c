/* A fake OpenCL driver with one platform, for the real ICD loader to load. */
#include "replay.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEVICE_NOT_FOUND = -1,
    INVALID_VALUE = -30,
    TYPE_DEFAULT = 1,
    TYPE_CUSTOM = 16,
    MOST_DEVICES = 256
};

typedef void (*function)(void);

struct object {
    const function *dispatch;
};

static struct object platform;
static struct object devices[MOST_DEVICES];

static int32_t give(struct reply reply, size_t room, void *value, size_t *size)
{
    if (reply.code == 0 && value && room < reply.size)
        return INVALID_VALUE;
    if (size)
        *size = reply.size;
    return value ? replay_copy(reply, value, room) : reply.code;
}

static int32_t get_platform_info(const struct object *object, uint32_t code, size_t room, void *value,
                                 size_t *size)
{
    (void)object;
    return give(replay("clGetPlatformInfo", 0, code, INVALID_VALUE), room, value, size);
}

static int32_t get_device_info(const struct object *device, uint32_t code, size_t room, void *value,
                               size_t *size)
{
    static const char *const names[] = {"SPV_first", "SPV_second"};
    struct reply reply = replay("clGetDeviceInfo", device - devices, code, INVALID_VALUE);
    int32_t result = give(reply, room, value, size);
    /* The two SPIR-V queries that answer with pointers, which no file can hold. */
    if (result == 0 && value && (code == 0x12B9 || code == 0x12BA) && reply.size == sizeof names)
        memcpy(value, names, sizeof names);
    return result;
}

static int32_t get_devices(const struct object *object, uint64_t wanted, uint32_t room, struct object **out,
                           uint32_t *count)
{
    (void)object;
    uint32_t total = 0;
    uint32_t found = 0;
    int32_t code = replay_copy(replay("clGetDeviceIDs", 0, 0, 0), &total, sizeof total);
    /* Intel's driver then lists each of a card's two stacks by itself. */
    const char *hierarchy = getenv("ZE_FLAT_DEVICE_HIERARCHY");
    bool is_flat = hierarchy && strcmp(hierarchy, "COMPOSITE") != 0;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    for (uint32_t i = 0; i < total && !(visible && !*visible); i++) {
        uint64_t type = 0;
        replay_copy(replay("type", i, 0, 0), &type, sizeof type);
        bool is_hidden = type == TYPE_CUSTOM && wanted != TYPE_CUSTOM;
        if (is_hidden || !((type | (i ? 0 : TYPE_DEFAULT)) & wanted))
            continue;
        for (int stack = 0; stack <= is_flat; stack++, found++)
            if (out && found < room)
                out[found] = &devices[i];
    }
    if (count)
        *count = found;
    return code ? code : found ? 0 : DEVICE_NOT_FOUND;
}

static int32_t get_platforms(uint32_t room, struct object **platforms, uint32_t *count)
{
    static const function dispatch[256] = {NULL, (function)get_platform_info, (function)get_devices,
                                           (function)get_device_info};
    platform.dispatch = dispatch;
    for (size_t i = 0; i < MOST_DEVICES; i++)
        devices[i].dispatch = dispatch;
    if (platforms && room)
        *platforms = &platform;
    if (count)
        *count = 1;
    return replay("clGetPlatformIDs", 0, 0, 0).code;
}

function clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (function)get_platforms;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (function)get_platform_info : NULL;
}
