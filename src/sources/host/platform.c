/* Reading the platform's facts. */
#include "sources/host/platform.h"

#include "base/files.h"
#include "base/text.h"
#include "document/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The trimmed rest of a line "label   : rest", or NULL. */
static char *find_labelled(const char *text, const char *label)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (!text_starts(line, label))
            continue;
        const char *colon = line + strlen(label) + strspn(line + strlen(label), " \t");
        if (*colon == ':')
            return text_clean(colon + 1, strcspn(colon + 1, "\n"));
    }
    return NULL;
}

static cJSON *one_line(const char *text)
{
    char *shown = text_printable(text);
    bool is_plain = text_equal(shown, text) && !text_contains(text, "\uFFFD");
    free(shown);
    return is_plain ? json_string(text) : NULL;
}

/* Only x86 has these flags. */
static cJSON *has_hypervisor(const char *text)
{
    char *flags = find_labelled(text, "flags");
    cJSON *value = flags ? cJSON_CreateBool(text_has_word(flags, "hypervisor")) : NULL;
    free(flags);
    return value;
}

static cJSON *name_of_processor(const char *text)
{
    char *name = find_labelled(text, "model name");
    cJSON *value = text_is_placeholder(name) ? NULL : one_line(name);
    free(name);
    return value;
}

/* SMBIOS's kinds of chassis. */
static cJSON *is_portable(const char *text)
{
    return text_has_word("8 9 10 14 30 31 32", text) ? cJSON_CreateTrue() : NULL;
}

/* SMBIOS has it as MM/DD/YYYY. */
static cJSON *reorder_date(const char *text)
{
    struct tm date = {0};
    const char *end = strptime(text, "%m/%d/%Y", &date);
    return end && !*end && date.tm_year >= 0
               ? json_take_string(
                     format_text("%d-%02d-%02d", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday))
               : NULL;
}

/* Such as "0-47,96-143". */
static cJSON *count_ranges(const char *text)
{
    uint64_t count = 0;
    for (char *end; isdigit((unsigned char)*text); text = end + (*end == ',')) {
        uint64_t first = strtoull(text, &end, 10);
        uint64_t last = *end == '-' ? strtoull(end + 1, &end, 10) : first;
        if (last < first || last > UINT32_MAX)
            return NULL;
        count += last - first + 1;
    }
    return count && !*text ? json_unsigned(count) : NULL;
}

static cJSON *total_memory(const char *text)
{
    char *total = find_labelled(text, "MemTotal");
    char *unit = NULL;
    uint64_t kibibytes = total && isdigit((unsigned char)*total) ? strtoull(total, &unit, 10) : 0;
    bool is_size = text_equal(unit, " kB") && kibibytes <= UINT64_MAX >> 10;
    free(total);
    return is_size ? json_unsigned(kibibytes << 10) : NULL;
}

/* Such as "6.4.1-83", which ends with the number of the build. */
static cJSON *release_of(const char *text)
{
    return isdigit((unsigned char)*text) ? json_bytes(text, strspn(text, "0123456789.")) : NULL;
}

/* clang-format off */
static const struct {
    const char *key;
    const char *pattern;
    cJSON *(*refine)(const char *text);
} facts[] = {
    {HOST(virtual_machine), "proc/cpuinfo", has_hypervisor},
    {HOST(cpu_model), "proc/cpuinfo", name_of_processor},
    {HOST(boot_id), "proc/sys/kernel/random/boot_id", one_line},
    {HOST(laptop), "sys/class/dmi/id/chassis_type", is_portable},
    {HOST(bios_version), "sys/class/dmi/id/bios_version", one_line},
    {HOST(bios_date), "sys/class/dmi/id/bios_date", reorder_date},
    {HOST(cpu_count), "sys/devices/system/cpu/online", count_ranges},
    {HOST(threads_per_core), "sys/devices/system/cpu/cpu0/topology/thread_siblings_list", count_ranges},
    {HOST(threads_per_socket), "sys/devices/system/cpu/cpu0/topology/core_siblings_list", count_ranges},
    {HOST(memory_bytes), "proc/meminfo", total_memory},
    {HOST(rocm_version), "opt/rocm/.info/version", release_of},
    /* The kernel asks the BMC itself, which may be slow or dead. */
    {HOST(bmc_version), "sys/devices/platform/ipmi_bmc.*/firmware_revision", one_line},
};
/* clang-format on */

/* A group's type is the kernel's default, unless a driver such as vfio has chosen another. */
static cJSON *read_iommu(int root)
{
    enum {
        GROUPS_ASKED = 9
    };
    struct names groups;
    if (!files_list(root, "sys/kernel/iommu_groups", &groups))
        return NULL;
    size_t identity = 0;
    size_t translated = 0;
    size_t step = groups.count / GROUPS_ASKED + 1;
    for (size_t i = 0; i < groups.count; i += step) {
        char *path = format_text("sys/kernel/iommu_groups/%s/type", groups.items[i]);
        char *type = files_read_text(root, path);
        identity += text_equal(type, "identity");
        translated += text_starts(type, "DMA");
        free(type);
        free(path);
    }
    const char *mode = !groups.count           ? "off"
                       : identity > translated ? "passthrough"
                       : translated            ? "translated"
                                               : NULL;
    names_free(&groups);
    return json_string(mode);
}

static cJSON *list_gpudirect_modules(int root)
{
    static const char *const names[] = {"efa_nv_peermem", "gdrdrv", "nv_peer_mem", "nvidia_fs",
                                        "nvidia_peermem"};
    int modules = files_open_folder(root, "sys/module");
    if (modules < 0)
        return NULL;
    cJSON *loaded = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT(names); i++)
        if (faccessat(modules, names[i], F_OK, 0) == 0)
            json_append(loaded, json_string(names[i]));
    close(modules);
    return loaded;
}

cJSON *platform_read(const void *root)
{
    int folder = *(const int *)root;
    cJSON *values = cJSON_CreateObject();
    char *text = NULL;
    for (size_t i = 0; i < COUNT(facts); i++) {
        if (!i || !text_equal(facts[i].pattern, facts[i - 1].pattern)) {
            /* Even looking for a file may hang, as /opt does on a dead file server, and only a read is
             * watched. */
            char *path = strchr(facts[i].pattern, '*') ? files_match(folder, facts[i].pattern)
                                                       : copy_text(facts[i].pattern);
            free(text);
            text = path ? files_read_text(folder, path) : NULL;
            free(path);
        }
        json_set(values, facts[i].key,
                 text_is_placeholder(text) && !text_equal(text, "0") ? NULL : facts[i].refine(text));
    }
    free(text);
    json_set(values, HOST(iommu), read_iommu(folder));
    json_set(values, HOST(gpudirect_modules), list_gpudirect_modules(folder));
    return values;
}
