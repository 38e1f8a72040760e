/* Walks the PCI list in sysfs for GPUs and their company. It needs no driver and wakes no card. */
#include "base/files.h"
#include "base/text.h"
#include "probe/emit.h"
#include "sources/pci/function.h"
#include "sources/pci/pci.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Candidates for gpus[], NVSwitches, and the audio function that follows a candidate. */
static bool is_listed(const struct pci_function *function, const struct pci_function *previous)
{
    struct address first = function->address;
    first.function = 0;
    if (function->identity.class == CLASS_AUDIO)
        return previous && address_compare(previous->address, first) == 0;
    if (function->identity.class == CLASS_OTHER_BRIDGE)
        return function->identity.vendor == VENDOR_NVIDIA;
    return pci_class_is_candidate(function->identity.class) || pci_is_gpu(function->identity);
}

static int compare_addresses(const void *a, const void *b)
{
    return address_compare(((const struct pci_function *)a)->address,
                           ((const struct pci_function *)b)->address);
}

static size_t list_functions(struct emitter *emitter, const struct pci_bus *bus, const struct names *names,
                             struct pci_function *functions)
{
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        struct pci_function function = {0};
        struct pci_identity *identity = &function.identity;
        if (!address_parse(names->items[i], &function.address))
            continue;
        emit_query(emitter, "read class", names->items[i]);
        if (!pci_read_number(bus->devices, function.address, "class", 16, &identity->class)) {
            /* It could be a GPU, so the list is not whole; unless it has just been unplugged. */
            if (errno != ENOENT && errno != ENODEV)
                emit_file_failure(emitter);
            continue;
        }
        identity->class >>= 8;
        if (!pci_class_may_be_gpu(identity->class) && identity->class != CLASS_AUDIO &&
            identity->class != CLASS_OTHER_BRIDGE)
            continue;
        pci_read_number(bus->devices, function.address, "vendor", 16, &identity->vendor);
        pci_read_number(bus->devices, function.address, "device", 16, &identity->device);
        functions[count++] = function;
    }
    qsort(functions, count, sizeof *functions, compare_addresses);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_listed(&functions[i], kept ? &functions[kept - 1] : NULL))
            functions[kept++] = functions[i];
    return kept;
}

static void walk_pci(struct emitter *emitter, const struct job *job)
{
    struct names names;
    emit_call(emitter, PCI_DEVICES);
    if (!files_list(job->root, PCI_DEVICES, &names)) {
        /* A kernel without PCI still has its other buses. Without those, sysfs is hidden. */
        int reason = errno;
        bool has_no_pci = reason == ENOENT && faccessat(job->root, "sys/bus/platform", F_OK, 0) == 0;
        errno = reason;
        if (has_no_pci)
            emit_absent(emitter);
        else
            emit_file_failure(emitter);
        return;
    }

    struct pci_bus bus = pci_bus_open(job->root);
    struct pci_function *functions = allocate(names.count, sizeof *functions);
    size_t count = list_functions(emitter, &bus, &names, functions);
    pci_assign_slots(bus.devices, &bus.slots, functions, count);
    emit_count(emitter, count);
    for (size_t i = 0; i < count; i++) {
        if (!emit_device(emitter, i, 0))
            continue;
        pci_function_report(emitter, &bus, &functions[i]);
        emit_device_end(emitter);
    }
    free(functions);
    pci_bus_close(&bus);
    names_free(&names);
}

const struct walker pci_walker = {
    .role = ROLE_BUS,
    .walk = walk_pci,
    .usual_milliseconds = 2,
    .device_table = &pci_function_table,
    .list = "devices",
    .outline = {.name = PCI(device_name)},
    .interpreter = &pci_interpreter,
};

static enum area area_of_error(const cJSON *error)
{
    return text_equal(json_text(error, ERROR(call)), "read(config)") ? AREA_PCIE : AREA_NONE;
}

const struct source pci_source = {
    .name = "pci",
    .advice = "Run gpuinv where it can read /sys/bus/pci.",
    .area_of_error = area_of_error,
    .walkers = (const struct walker *const[]){&pci_walker, NULL},
};
