/* The intel source: GPUs that i915 or xe drives, from sysfs. */
#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/vendors.h"
#include "sources/intel/intel.h"
#include "sources/pci/driver_files.h"
#include "sources/pci/pci.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ATTRIBUTE ATTRIBUTE_KEY
struct intel_keys {
#include "sources/intel/device.def"
};
#undef ATTRIBUTE
#define INTEL(path) KEY_PATH(intel_keys, path)

/* The first of three lines such as 0:101.0.10.2177, which start with the platform. */
static cJSON *read_firmware(const struct card_folder *card, const char *pattern)
{
    cJSON *lines = driver_file_text(card, pattern);
    const char *colon = lines ? strchr(lines->valuestring, ':') : NULL;
    cJSON *version = colon ? json_bytes(colon + 1, strcspn(colon + 1, "\n")) : NULL;
    cJSON_Delete(lines);
    return version;
}

/* Only root can read this file, but it exists only in that mode. */
static cJSON *is_there(const struct card_folder *card, const char *pattern)
{
    return faccessat(card->folder, pattern, F_OK, 0) == 0 ? cJSON_CreateTrue() : NULL;
}

static cJSON *check_render_node(const struct card_folder *card, const char *pattern)
{
    char *node = files_match(card->folder, pattern);
    char *path = node ? format_text("dev/dri/%s", basename(node)) : NULL;
    cJSON *value = path ? cJSON_CreateBool(faccessat(card->root, path, R_OK | W_OK, 0) == 0) : NULL;
    free(path);
    free(node);
    return value;
}

/* clang-format off */
#define ATTRIBUTE ATTRIBUTE_ROW
static const struct driver_file files[] = {
#include "sources/intel/device.def"
};
/* clang-format on */
static const struct shape table = OBJECT_OF(files);

static void walk_intel(struct emitter *emitter, const struct job *job)
{
    driver_files_walk(emitter, job, job->source->drivers, NULL);
}

/* A later row replaces an earlier one. OpenCL's memory size is in the fingerprint, so the driver's stays raw.
 */
static const struct mapping mappings[] = {
    {INTEL(firmware_version), GPU(firmware_version), true},
    {INTEL(pcie_serial), GPU(chip_serial), true},
    {INTEL(unique_id), GPU(chip_serial), true},
    {INTEL(package_power_limit_milliwatts), GPU(settings.enforced_power_limit_milliwatts), false},
    {INTEL(card_power_limit_milliwatts), GPU(settings.enforced_power_limit_milliwatts), false},
};

static void view_card(struct view *view)
{
    view_parse_address(view, json_text(view->record->attributes, INTEL(address)));
    view->is_gpu = view->address_count;
    view->vendor = VENDOR_INTEL;
    view_map(view, view->record->attributes, mappings, COUNT(mappings));
}

static void judge(struct card *card, const struct answer *answer)
{
    if (!card_diagnose_files(card, answer) &&
        json_is_true(card_attributes(card, answer->job.walker), INTEL(survivability_mode)))
        card_diagnose(
            card, (struct diagnosis){STATE_DRIVER_ERROR, BY_VERDICT, .answer = answer,
                                     .symptom = "xe is in survivability mode, and waits for new firmware"});
}

static const struct walker walker = {
    .role = ROLE_MANAGEMENT,
    .walk = walk_intel,
    .device_table = &table,
    .list = "devices",
    .interpreter = &(const struct interpreter){.view = view_card, .judge = judge},
};

const struct source intel_source = {
    .name = "intel",
    .since = 1,
    .drivers = "i915 xe",
    .walkers = (const struct walker *const[]){&walker, NULL},
};

/* The upper bytes of the ids of DG1, DG2 and Flex, Max, and Battlemage. For a processor's GPU, support
 * depends on which of two packages is installed. */
bool intel_opencl_should_list(const struct card *card)
{
    const char *id = json_text(card_attributes(card, &pci_walker), PCI(device_id));
    char family[3] = "";
    strncat(family, id ? id : "", 2);
    return card_answers(card, &walker) && text_has_word("49 4f 56 0b e2", family) &&
           !cJSON_IsFalse(json_get(card_attributes(card, &walker), INTEL(render_node_usable)));
}
