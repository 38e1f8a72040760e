/* The nvml source: the library, and the kernel driver's own notes beside it. */
#include "base/text.h"
#include "base/vendors.h"
#include "sources/nvidia/access.h"
#include "sources/nvidia/nvml/abi.h"
#include "sources/nvidia/nvml/table.h"
#include "sources/nvidia/view.h"

static bool lists(const struct answer *nvml, const char *address)
{
    for (size_t i = 0; i < nvml->device_count; i++)
        if (text_equal(json_text(nvml->devices[i].attributes, PROCFS(pci_bus_id)), address))
            return true;
    return false;
}

/* NVML leaves out, without any error, the GPUs that a job or container was not given. Each gets a denial in
 * the answer of /proc, so that "could not look" is not taken for "ok". */
static void mark_withheld_gpus(struct collection *collection)
{
    struct answer *procfs = collection_find(collection, &procfs_walker);
    const struct answer *nvml = collection_find(collection, &nvml_walker);
    /* After a failure the source is not ok anyway, and a handle without an address could be any GPU. */
    if (!procfs || !nvml || nvml->walk.outcome != OUTCOME_OK || answer_first_failure(nvml))
        return;
    for (struct record *gpu = procfs->devices; gpu < procfs->devices + procfs->device_count; gpu++) {
        if (!cJSON_IsFalse(json_get(gpu->attributes, PROCFS(device_file_usable))) ||
            json_is_true(gpu->attributes, PROCFS(excluded)) ||
            lists(nvml, json_text(gpu->attributes, PROCFS(pci_bus_id))))
            continue;
        cJSON *error = cJSON_CreateObject();
        json_set(error, ERROR(kind), json_string(KIND_DENIED));
        json_set(error, ERROR(message),
                 json_string("NVML leaves out a GPU whose device file this run cannot open"));
        record_fail(gpu, OUTCOME_DENIED, error);
    }
}

static enum area area_of_error(const cJSON *error)
{
    /* Parts of the names of calls. The modes say whether a GPU should have links at all. */
    static const struct {
        const char *call;
        enum area area;
    } queries[] = {
        {"FieldValues", AREA_DRIVER},        {"Reasons", AREA_DRIVER},
        {"GridLicensable", AREA_DRIVER},     {"EccError", AREA_MEMORY},
        {"RemappedRows", AREA_MEMORY},       {"RetiredPages", AREA_MEMORY},
        {"RowRemapper", AREA_MEMORY},        {"RepairStatus", AREA_MEMORY},
        {"Unrepairable", AREA_MEMORY},       {"NvLinkState", AREA_LINKS},
        {"GpuFabricInfo", AREA_LINKS},       {"MigMode", AREA_LINKS},
        {"VirtualizationMode", AREA_LINKS},  {"ConfComputeState", AREA_LINKS},
        {"ConfComputeSettings", AREA_LINKS},
    };
    for (size_t i = 0; i < COUNT(queries) && json_count(error, ERROR(code)) != NV_FUNCTION_NOT_FOUND; i++)
        if (text_contains(json_text(error, ERROR(call)), queries[i].call))
            return queries[i].area;
    return AREA_NONE;
}

static bool error_shortens(const cJSON *error, const char *path)
{
    return text_contains(json_text(error, ERROR(call)), text_equal(path, GPU(links)) ? "NvLink" : "Mig");
}

const struct source nvml_source = {
    .name = "nvml",
    .walkers = (const struct walker *const[]){&nvml_walker, &procfs_walker, NULL},
    .reconcile = mark_withheld_gpus,
    .drivers = NVIDIA_DRIVER,
    .vendor = VENDOR_NVIDIA,
    .area_of_error = area_of_error,
    .error_shortens = error_shortens,
    .lists_links = true,
};
