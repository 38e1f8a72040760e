/* A fake libnvidia-ml.so.1. A handle is a place in an array, and its index names the device's lines. */
#include "replay.h"

#include <stdint.h>
#include <string.h>

enum {
    NOT_SUPPORTED = 3,
    NOT_FOUND = 6,
    INSUFFICIENT_SIZE = 7,
    VERSION_MISMATCH = 25,
    ROOM = 104
};

static char handles[65536];

static struct reply ask(const char *call, const char *device, unsigned argument)
{
    return replay(call, device ? device - handles : 0, argument, NOT_SUPPORTED);
}

static int give_words(struct reply reply, uint32_t *const *outs, size_t count)
{
    uint32_t words[4] = {0};
    replay_copy(reply, words, sizeof words);
    for (size_t i = 0; i < count && reply.code == 0; i++)
        *outs[i] = words[i];
    return reply.code;
}

static int give_versioned(struct reply reply, void *out)
{
    uint32_t version = 0;
    replay_copy(reply, &version, sizeof version);
    return reply.code == 0 && memcmp(out, &version, sizeof version) != 0 ? VERSION_MISMATCH
                                                                         : replay_copy(reply, out, ROOM);
}

/* A driver knows the versions up to its own, each of which is a start of the next. */
int nvmlDeviceGetGpuFabricInfoV(const char *device, uint32_t *out)
{
    struct reply reply = ask(__func__, device, 0);
    uint32_t asked = *out;
    uint32_t own = 0;
    replay_copy(reply, &own, sizeof own);
    if (reply.code == 0 && asked != own && asked >> 24 >= own >> 24)
        return VERSION_MISMATCH;
    return replay_copy(reply, out, asked & 0xFFFF);
}

struct field_value {
    uint32_t id, scope, times[4], type, code;
    uint64_t value;
};

/* The argument is the field's id, plus 1000 times its scope. */
int nvmlDeviceGetFieldValues(const char *device, int count, struct field_value *fields)
{
    for (struct field_value *field = fields; field < fields + count; field++)
        field->code = (uint32_t)replay_copy(ask(__func__, device, field->id + 1000 * field->scope),
                                            &field->value, sizeof field->value);
    return 0;
}

int nvmlDeviceGetGridLicensableFeatures_v4(const char *device, void *out)
{
    enum {
        SIZE = 860
    };
    return replay_copy(ask(__func__, device, 0), out, SIZE);
}

int nvmlInit_v2(void)
{
    return replay(__func__, 0, 0, 0).code;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, char **device)
{
    *device = handles + index;
    return replay(__func__, index, 0, 0).code;
}

int nvmlDeviceGetMigDeviceHandleByIndex(const char *device, unsigned index, char **instance)
{
    uint32_t number = 0;
    int code = replay_copy(replay(__func__, device - handles, index, NOT_FOUND), &number, sizeof number);
    *instance = handles + number;
    return code;
}

int nvmlDeviceGetTotalEccErrors(const char *device, unsigned type, unsigned counter, void *count)
{
    return replay_copy(ask(__func__, device, type * 10 + counter), count, 8);
}

int nvmlDeviceGetRetiredPages(const char *device, unsigned cause, uint32_t *count, void *addresses)
{
    (void)addresses;
    uint32_t room = *count;
    int code = replay_copy(ask(__func__, device, cause), count, sizeof *count);
    return code == 0 && *count > room ? INSUFFICIENT_SIZE : code;
}

int nvmlDeviceGetRemappedRows(const char *device, uint32_t *a, uint32_t *b, uint32_t *c, uint32_t *d)
{
    return give_words(ask(__func__, device, 0), (uint32_t *[]){a, b, c, d}, 4);
}

/* clang-format off */
#define SYSTEM_OUT(name) int name(void *out) { return replay_copy(ask(__func__, NULL, 0), out, ROOM); }
#define SYSTEM_TEXT(name) int name(char *text, unsigned room) { return replay_copy(ask(__func__, NULL, 0), text, room); }
#define OUT(name) int nvmlDeviceGet##name(const char *device, void *out) { return replay_copy(ask(__func__, device, 0), out, ROOM); }
#define VERSIONED(name) int nvmlDeviceGet##name(const char *device, void *out) { return give_versioned(ask(__func__, device, 0), out); }
#define TEXT(name) int nvmlDeviceGet##name(const char *device, char *text, unsigned room) { return replay_copy(ask(__func__, device, 0), text, room); }
#define PAIR(name) int nvmlDeviceGet##name(const char *device, uint32_t *a, uint32_t *b) { return give_words(ask(__func__, device, 0), (uint32_t *[]){a, b}, 2); }
#define WITH(name) int nvmlDeviceGet##name(const char *device, unsigned argument, void *out) { return replay_copy(ask(__func__, device, argument), out, ROOM); }

SYSTEM_OUT(nvmlDeviceGetCount_v2) SYSTEM_OUT(nvmlSystemGetCudaDriverVersion) SYSTEM_OUT(nvmlSystemGetConfComputeState)
SYSTEM_TEXT(nvmlSystemGetDriverVersion) SYSTEM_TEXT(nvmlSystemGetNVMLVersion)
OUT(PciInfo_v3) OUT(ModuleId) OUT(MinorNumber) OUT(BoardId) OUT(MultiGpuBoard) OUT(Brand) OUT(Architecture)
OUT(NumGpuCores) OUT(GspFirmwareVersion) OUT(MemoryInfo) OUT(BAR1MemoryInfo) OUT(MemoryBusWidth)
OUT(PowerManagementLimit) OUT(EnforcedPowerLimit) OUT(PowerManagementDefaultLimit) OUT(CurrPcieLinkGeneration)
OUT(CurrPcieLinkWidth) OUT(MaxPcieLinkGeneration) OUT(GpuMaxPcieLinkGeneration) OUT(MaxPcieLinkWidth)
OUT(PersistenceMode) OUT(ComputeMode) OUT(VirtualizationMode) OUT(RetiredPagesPendingStatus) OUT(GpuFabricInfo)
OUT(RowRemapperHistogram) OUT(MaxMigDeviceCount) OUT(GpuInstanceId) OUT(ComputeInstanceId) OUT(Attributes_v2)
OUT(PerformanceState) OUT(CurrentClocksEventReasons) OUT(CurrentClocksThrottleReasons) OUT(PcieReplayCounter) OUT(UnrepairableMemoryFlag_v1)
SYSTEM_OUT(nvmlSystemGetConfComputeSettings) SYSTEM_OUT(nvmlSystemGetConfComputeGpusReadyState)
VERSIONED(Pdi) VERSIONED(MemoryInfo_v2) VERSIONED(SramEccErrorStatus) VERSIONED(RepairStatus) VERSIONED(PlatformInfo)
TEXT(UUID) TEXT(Name) TEXT(Serial) TEXT(BoardPartNumber) TEXT(VbiosVersion) TEXT(InforomImageVersion)
PAIR(CudaComputeCapability) PAIR(PowerManagementLimitConstraints) PAIR(EccMode) PAIR(MigMode)
WITH(MaxClockInfo) WITH(NvLinkState) WITH(NvLinkVersion) WITH(NvLinkRemoteDeviceType) WITH(NvLinkRemotePciInfo_v2)
    /* clang-format on */

    int nvmlDeviceGetInforomVersion(const char *device, unsigned object, char *text, unsigned room)
{
    return replay_copy(ask(__func__, device, object), text, room);
}
