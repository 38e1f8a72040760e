/* The gaudi source: accelerators that habanalabs drives, from sysfs. */
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/vendors.h"
#include "inventory/card.h"
#include "sources/pci/driver_files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define ATTRIBUTE ATTRIBUTE_KEY
struct gaudi_keys {
#include "sources/gaudi/device.def"
};
#undef ATTRIBUTE
#define GAUDI(path) KEY_PATH(gaudi_keys, path)

/* clang-format off */
#define ATTRIBUTE ATTRIBUTE_ROW
static const struct driver_file files[] = {
#include "sources/gaudi/device.def"
};
/* clang-format on */
static const struct shape table = OBJECT_OF(files);

/* An accel device has the files in its PCI function's folder. Older drivers have a class of their own. */
static int open_folder(const struct card_folder *function)
{
    static const char class[] = "sys/class/habanalabs";
    if (faccessat(function->folder, "status", F_OK, 0) == 0)
        return dup(function->folder);
    int found = -1;
    struct names names;
    files_list(function->root, class, &names);
    for (size_t i = 0; i < names.count && found < 0; i++) {
        char *folder = format_text("%s/%s", class, names.items[i]);
        char *file = format_text("%s/pci_addr", folder);
        char *address = files_read_text(function->root, file);
        if (text_equal(address, address_text(function->address).text))
            found = files_open_folder(function->root, folder);
        free(address);
        free(file);
        free(folder);
    }
    names_free(&names);
    return found;
}

static void walk_gaudi(struct emitter *emitter, const struct job *job)
{
    driver_files_walk(emitter, job, job->source->drivers, open_folder);
}

/* A later row replaces an earlier one. */
static const struct mapping mappings[] = {
    {GAUDI(device_type), GPU(architecture), true},
    {GAUDI(module_id), GPU(module_id), false},
    {GAUDI(armcp_version), GPU(firmware_version), true},
    {GAUDI(cpucp_version), GPU(firmware_version), true},
    {GAUDI(pcie_serial), GPU(chip_serial), true},
    {GAUDI(max_power_milliwatts), GPU(settings.enforced_power_limit_milliwatts), false},
};

/* The driver and its documents disagree on the letter case. */
static bool has_status(const cJSON *attributes, const char *wanted)
{
    const char *status = json_text(attributes, GAUDI(status));
    return status && strcasecmp(status, wanted) == 0;
}

static void view_card(struct view *view)
{
    static const char *const others[] = {GAUDI(os_version), GAUDI(preboot_version), GAUDI(uboot_version),
                                         GAUDI(cpld_version)};
    const cJSON *attributes = view->record->attributes;
    view_parse_address(view, json_text(attributes, GAUDI(address)));
    view->is_gpu = view->address_count;
    view->vendor = VENDOR_HABANA;
    view_map(view, attributes, mappings, COUNT(mappings));
    for (size_t i = 0; i < COUNT(others); i++) {
        char *path = format_text("%s.%.*s", GPU(firmware), (int)strcspn(others[i], "_"), others[i]);
        json_set_path(view->facts, path, json_copy(json_get(attributes, others[i])));
        free(path);
    }
    if (has_status(attributes, "needs reset"))
        json_set_path(view->facts, GPU(health.recovery_action), json_string("gpu_reset"));
}

static void judge(struct card *card, const struct answer *answer)
{
    const cJSON *attributes = card_attributes(card, answer->job.walker);
    /* The driver resets a card briefly after every job. */
    if (card_diagnose_files(card, answer) || !card_answers(card, answer->job.walker) ||
        has_status(attributes, "operational") || has_status(attributes, "in reset after device release"))
        return;
    card_diagnose(card, (struct diagnosis){STATE_DRIVER_ERROR, BY_VERDICT, .answer = answer,
                                           .symptom = "habanalabs does not give its status as Operational"});
}

static const struct walker walker = {
    .role = ROLE_MANAGEMENT,
    .walk = walk_gaudi,
    .device_table = &table,
    .list = "devices",
    .outline = {.name = GAUDI(device_type)},
    .interpreter = &(const struct interpreter){.view = view_card, .judge = judge},
};

const struct source gaudi_source = {
    .name = "gaudi",
    .since = 1,
    .drivers = "habanalabs",
    .walkers = (const struct walker *const[]){&walker, NULL},
};
