/* A fake libcuda.so.1. Like the real one, it obeys CUDA_VISIBLE_DEVICES. */
#include "replay.h"

#include <stdlib.h>

enum {
    INVALID_VALUE = 1,
    NO_DEVICE = 100
};

int cuInit(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return flags ? INVALID_VALUE : visible && !*visible ? NO_DEVICE : replay(__func__, 0, 0, 0).code;
}

int cuDriverGetVersion(int *version)
{
    return replay_copy(replay(__func__, 0, 0, INVALID_VALUE), version, sizeof *version);
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return getenv("CUDA_VISIBLE_DEVICES")
               ? 0
               : replay_copy(replay(__func__, 0, 0, INVALID_VALUE), count, sizeof *count);
}

int cuDeviceGet(int *device, int ordinal)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    *device = visible ? (int)strtol(visible, NULL, 10) : ordinal;
    return replay(__func__, *device, 0, 0).code;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    return replay_copy(replay(__func__, device, attribute, INVALID_VALUE), value, sizeof *value);
}

#define TEXT(name)                                                                                           \
    int name(char *text, int room, int device)                                                               \
    {                                                                                                        \
        return replay_copy(replay(__func__, device, 0, INVALID_VALUE), text, (size_t)room);                  \
    }
#define OUT(name, size)                                                                                      \
    int name(void *out, int device)                                                                          \
    {                                                                                                        \
        return replay_copy(replay(__func__, device, 0, INVALID_VALUE), out, size);                           \
    }

/* clang-format off */
TEXT(cuDeviceGetName)
TEXT(cuDeviceGetPCIBusId)
OUT(cuDeviceGetUuid, 16)
OUT(cuDeviceGetUuid_v2, 16)
OUT(cuDeviceTotalMem_v2, sizeof(size_t))
/* clang-format on */
