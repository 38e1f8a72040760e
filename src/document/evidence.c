/* Reading a document's values together with what its sources said of their own trouble. */
#include "document/evidence.h"

#include "base/address.h"
#include "base/text.h"
#include "base/vendors.h"

/* A source of a later version is taken for a vendor's own. */
static enum role role_of(const char *name)
{
    const struct source *source = source_find(name);
    return source ? source_role(source) : ROLE_MANAGEMENT;
}

static unsigned trust_in(const char *name)
{
    enum role role = role_of(name);
    return role == ROLE_BUS ? 0 : ROLE_COUNT - role;
}

const char *evidence_best_source(const cJSON *gpu)
{
    const char *best = NULL;
    unsigned best_trust = 0;
    for (const cJSON *name = json_get(gpu, GPU(seen_by))->child; name; name = name->next) {
        unsigned trust = trust_in(name->valuestring);
        if (trust >= best_trust) {
            best = name->valuestring;
            best_trust = trust;
        }
    }
    return best ? best : "";
}

static const cJSON *of_best_source(const cJSON *document, const cJSON *gpu, const char *key)
{
    return json_get(document_source(document, evidence_best_source(gpu)), key);
}

static bool is_conclusive(const cJSON *error)
{
    return !text_equal(json_text(error, ERROR(kind)), KIND_DENIED) &&
           !json_is_true(error, ERROR(inconclusive));
}

bool evidence_blames_device(const cJSON *error)
{
    return text_equal(json_text(error, ERROR(scope)), SCOPE_DEVICE) && is_conclusive(error);
}

bool evidence_answers(const cJSON *document, const cJSON *gpu, enum role role)
{
    for (const cJSON *name = json_get(gpu, GPU(seen_by))->child; name; name = name->next) {
        bool answers = role_of(name->valuestring) == role;
        const cJSON *error;
        cJSON_ArrayForEach (error, json_get(document_source(document, name->valuestring), SOURCE(errors)))
            answers &= !text_equal(json_text(error, ERROR(scope)), SCOPE_DEVICE) ||
                       !text_equal(json_text(error, ERROR(gpu_id)), json_text(gpu, GPU(id)));
        if (answers)
            return true;
    }
    return false;
}

bool evidence_is_first_hand(const cJSON *document, const cJSON *gpu)
{
    return document_gpu_is_ready(gpu) &&
           (json_is_true(document, DOCUMENT(complete)) || evidence_answers(document, gpu, ROLE_MANAGEMENT));
}

bool evidence_is_poor(const cJSON *document, const cJSON *gpu)
{
    return !evidence_is_first_hand(document, gpu) || evidence_next_error(document, gpu, NULL);
}

bool evidence_of_nic_is_poor(const cJSON *document, const cJSON *nic)
{
    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources))) {
        const cJSON *error;
        cJSON_ArrayForEach (error, json_get(source, SOURCE(errors)))
            if (text_equal(json_text(error, ERROR(device)), json_text(nic, NIC(id))))
                return true;
    }
    return false;
}

const cJSON *evidence_next_error(const cJSON *document, const cJSON *gpu, const cJSON *after)
{
    const cJSON *error =
        after ? after->next : cJSON_GetArrayItem(of_best_source(document, gpu, SOURCE(errors)), 0);
    while (error && !text_equal(json_text(error, ERROR(gpu_id)), json_text(gpu, GPU(id))))
        error = error->next;
    return error;
}

bool evidence_lacks_peers(const cJSON *document, const cJSON *gpu)
{
    const struct source *source = source_find(evidence_best_source(gpu));
    return source && source->links_need_peers &&
           (!text_equal(document_source_status(document, source->name), SOURCE_OK) ||
            cJSON_GetArraySize(of_best_source(document, gpu, SOURCE(errors))));
}

/* Whether the GPU's walk broke off, or a query failed that this list rests on. */
static bool has_lost_some(const cJSON *document, const cJSON *gpu, const char *path)
{
    const struct source *source = source_find(evidence_best_source(gpu));
    for (const cJSON *error = NULL; (error = evidence_next_error(document, gpu, error));)
        if (!source || !source->error_shortens || !document_gpu_is_ready(gpu) ||
            text_equal(json_text(error, ERROR(scope)), SCOPE_DEVICE) || source->error_shortens(error, path))
            return true;
    return false;
}

const cJSON *evidence_get(const cJSON *document, const cJSON *gpu, const char *path)
{
    const cJSON *value = json_get(gpu, path);
    bool is_links = text_equal(path, GPU(links));
    /* SR-IOV functions come from the PCI list, and are first only when there is no other partition. */
    if (!is_links &&
        (!text_equal(path, GPU(partitions)) || text_equal(json_text(value->child, PARTITION(kind)), "sriov")))
        return value;
    const char *best = evidence_best_source(gpu);
    const struct source *source = source_find(best);
    bool is_whole = *best && (!source || source->lists_links) && !has_lost_some(document, gpu, path) &&
                    !(is_links && evidence_lacks_peers(document, gpu));
    return is_whole ? value : NULL;
}

static const struct source *bus_source(void)
{
    const struct source *const *source = sources;
    while (source_role(*source) != ROLE_BUS)
        source++;
    return *source;
}

bool evidence_has_pci_list(const cJSON *document)
{
    return text_equal(document_source_status(document, bus_source()->name), SOURCE_OK);
}

/* The GPU of a Jetson or another small board is on no PCI bus, and WSL hides the real one. */
static bool may_have_gpus_off_the_bus(const cJSON *document)
{
    const char *kernel = json_text(document, DOCUMENT(host.kernel));
    return text_contains(kernel, "tegra") || text_contains(kernel, "microsoft") ||
           (json_get(document, DOCUMENT(host.product)) && !json_get(document, DOCUMENT(host.vendor)));
}

bool evidence_may_lack_gpus(const cJSON *document)
{
    return !json_is_true(document, DOCUMENT(complete)) &&
           (!evidence_has_pci_list(document) || may_have_gpus_off_the_bus(document));
}

bool evidence_rules_out(const cJSON *document, const char *id)
{
    struct address address;
    return address_parse(id, &address) ? evidence_has_pci_list(document)
                                       : json_is_true(document, DOCUMENT(complete));
}

bool evidence_is_early(const cJSON *document)
{
    enum {
        STARTING_SECONDS = 600
    };
    uint64_t uptime;
    return json_to_unsigned(document, DOCUMENT(host.uptime_seconds), &uptime)
               ? uptime < STARTING_SECONDS
               : json_get(document, DOCUMENT(host.errors)) != NULL;
}

/* Arm has no flag for a hypervisor, so there the firmware must name a maker of servers, or a real board. */
static bool firmware_shows_bare_metal(const cJSON *document)
{
    static const char *const makers[] = {"Supermicro", "Dell", "HPE",    "Lenovo", "NVIDIA",  "Giga",
                                         "Quanta",     "ASUS", "ASRock", "Wiwynn", "Foxconn", "Pegatron"};
    const char *vendor = json_text(document, DOCUMENT(host.vendor));
    const char *product = json_text(document, DOCUMENT(host.product));
    for (size_t i = 0; vendor && i < COUNT(makers); i++)
        if (strcasestr(vendor, makers[i]))
            return true;
    return vendor ? text_contains(product, ".metal") : text_starts(product, "NVIDIA");
}

/* A hypervisor can hide any one sign of itself, so each sign of a guest outweighs all others. */
bool evidence_of_bare_metal(const cJSON *document)
{
    const char *vendor = json_text(document, DOCUMENT(host.vendor));
    const cJSON *flag = json_get(document, DOCUMENT(host.virtual_machine));
    if (cJSON_IsTrue(flag) || text_has_word("QEMU Xen Bochs", vendor) || text_starts(vendor, "VMware") ||
        text_contains(json_text(document, DOCUMENT(host.product)), "Virtual Machine"))
        return false;
    bool is_proven = flag || firmware_shows_bare_metal(document);
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus))) {
        const char *mode = json_text(gpu, GPU(settings.virtualization));
        if (text_has_word("passthrough vgpu", mode) || json_is_true(gpu, GPU(pci.link.port_emulated)))
            return false;
        is_proven |= mode != NULL;
    }
    return is_proven;
}

bool evidence_of_failed_source(const cJSON *document)
{
    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources))) {
        const cJSON *error;
        cJSON_ArrayForEach (error, json_get(source, SOURCE(errors)))
            if (!text_equal(json_text(error, ERROR(scope)), SCOPE_ATTRIBUTE) && is_conclusive(error))
                return true;
    }
    return false;
}

const struct source *evidence_health_source(const cJSON *document, const cJSON *gpu)
{
    const char *driver = json_text(gpu, GPU(driver.name));
    for (const struct source *const *source = sources; *source; source++)
        if (driver ? text_has_word((*source)->drivers, driver)
                   : !document_gpu_is_minor(gpu) &&
                         text_equal(vendor_name((*source)->vendor), json_text(gpu, GPU(vendor))))
            return document_source(document, (*source)->name) ? *source : NULL;
    return NULL;
}

static const cJSON *errors_of(const cJSON *document, const struct source *source)
{
    return json_get(document_source(document, source->name), SOURCE(errors));
}

/* The error that cost this GPU, or else one that cost the source or a device without a name. */
static struct gap whole_gap(const cJSON *document, const struct source *source, const char *gpu_id)
{
    struct gap gap = {source, NULL};
    const cJSON *error;
    cJSON_ArrayForEach (error, errors_of(document, source)) {
        const char *id = json_text(error, ERROR(gpu_id));
        if (!text_equal(json_text(error, ERROR(scope)), SCOPE_ATTRIBUTE) &&
            (text_equal(id, gpu_id) || (!gap.error && (!id || !gpu_id))))
            gap.error = error;
    }
    return gap;
}

struct gap evidence_gpu_gap(const cJSON *document, const cJSON *gpu, enum area area)
{
    const struct source *source = area == AREA_PCIE ? bus_source() : evidence_health_source(document, gpu);
    const char *id = json_text(gpu, GPU(id));
    if (!source)
        return (struct gap){0};
    if (area != AREA_PCIE &&
        (!evidence_answers(document, gpu, ROLE_MANAGEMENT) || document_gpu_is(gpu, STATE_UNKNOWN)))
        return whole_gap(document, source, id);
    const cJSON *error;
    cJSON_ArrayForEach (error, (source->area_of_error ? errors_of(document, source) : NULL))
        if ((text_equal(json_text(error, ERROR(gpu_id)), id) || !json_get(error, ERROR(device))) &&
            source->area_of_error(error) == area)
            return (struct gap){source, error};
    return (struct gap){0};
}

struct gap evidence_node_gap(const cJSON *document, enum area area)
{
    for (const struct source *const *source = sources; *source; source++) {
        const char *status = document_source_status(document, (*source)->name);
        if ((area == AREA_PCIE ? *source == bus_source() : (*source)->area == area) && status &&
            !status_is_sound(status))
            return whole_gap(document, *source, NULL);
    }
    return (struct gap){0};
}

char *evidence_describe_gap(const cJSON *document, struct gap gap)
{
    const char *name = gap.source->name;
    const char *status = document_source_status(document, name);
    const char *library = gap.error ? json_text(gap.error, ERROR(library)) : gap.source->walkers[0]->library;
    if (gap.error)
        return error_describe(library ? library : name, gap.error);
    if (text_equal(status, SOURCE_SKIPPED))
        return format_text("the %s source was left out%s", name,
                           gap.source->area == AREA_LOG ? " or denied" : "");
    if (text_equal(status, SOURCE_ABSENT) && library)
        return format_text("%s is not installed", library);
    return format_text("the %s source does not list it", name);
}
