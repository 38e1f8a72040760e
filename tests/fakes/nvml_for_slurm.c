/* The calls that Slurm's NVML plugin makes and gpuinv does not. It is preloaded beside the fake NVML. */

enum {
    NOT_SUPPORTED = 3
};

int nvmlShutdown(void)
{
    return 0;
}

const char *nvmlErrorString(int code)
{
    return code == NOT_SUPPORTED ? "Not Supported" : "Unknown Error";
}

int nvmlDeviceGetCpuAffinity(const char *device, unsigned word_count, unsigned long *words)
{
    (void)device;
    for (unsigned i = 0; i < word_count; i++)
        words[i] = i == 0;
    return 0;
}

/* clang-format off */
#define REFUSED(name) int nvmlDevice##name(void) { return NOT_SUPPORTED; }
REFUSED(GetApplicationsClock) REFUSED(GetSupportedGraphicsClocks) REFUSED(GetSupportedMemoryClocks)
REFUSED(ResetApplicationsClocks) REFUSED(SetApplicationsClocks)
    /* clang-format on */
