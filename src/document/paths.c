/* Working out paths from each device's bridges and links. */
#include "document/paths.h"

#include "base/memory.h"
#include "base/text.h"
#include "document/document.h"

#include <stdlib.h>
#include <string.h>

/* What a path depends on, looked up once for each device. */
struct position {
    const cJSON *device;
    const char *root_complex;
    const cJSON *bridges;
    const char *numa_node;
    bool is_in_guest;
    uint64_t rate;
};

const char *pcie_path_name(enum pcie_path path)
{
    static const char *const names[] = {"pix", "pxb", "phb", "node", "sys", NULL};
    return names[path];
}

static struct position locate(const cJSON *document, const cJSON *device)
{
    const cJSON *numa_node = json_get(device, GPU(pci.numa_node));
    return (struct position){
        .device = device,
        .root_complex = json_text(device, GPU(pci.root_complex)),
        .bridges = cJSON_GetArrayItem(json_get(device, GPU(pci.bridges)), 0),
        .numa_node = numa_node ? numa_node->valuestring : NULL,
        .is_in_guest = json_is_true(document, DOCUMENT(host.virtual_machine)) ||
                       json_is_true(device, GPU(pci.link.port_emulated)),
        .rate = document_nic_rate(device),
    };
}

static enum pcie_path find_path(const struct position *from, const struct position *to)
{
    if (!from->root_complex || !to->root_complex)
        return PATH_UNKNOWN;
    const cJSON *a = from->bridges;
    const cJSON *b = to->bridges;
    size_t shared = 0;
    for (; a && b && text_equal(a->valuestring, b->valuestring); a = a->next, b = b->next)
        shared++;
    /* A hypervisor puts devices wherever there is room. Only what it took trouble over stands for anything
     * real: a switch with a port for each device, a further root bus, and NUMA nodes. */
    bool is_made_up =
        from->is_in_guest || to->is_in_guest || (!from->bridges && !to->bridges && !from->numa_node);
    if (shared && (!is_made_up || (shared > 1 && a && b)))
        return (a && a->next) || (b && b->next) ? PATH_PXB : PATH_PIX;
    bool has_numa = from->numa_node && to->numa_node;
    bool is_added_bus = has_numa && !text_equal(strchr(from->root_complex, ':'), ":00");
    if ((!is_made_up || is_added_bus) && text_equal(from->root_complex, to->root_complex))
        return PATH_PHB;
    if (has_numa && !text_equal(from->numa_node, to->numa_node))
        return PATH_SYS;
    return has_numa && !text_equal(from->root_complex, to->root_complex) ? PATH_NODE : PATH_UNKNOWN;
}

enum pcie_path paths_find_pcie(const cJSON *document, const cJSON *from, const cJSON *to)
{
    struct position ends[] = {locate(document, from), locate(document, to)};
    return find_path(&ends[0], &ends[1]);
}

static size_t count_active(const cJSON *gpu, const char *key, const char *value)
{
    size_t count = 0;
    const cJSON *link;
    cJSON_ArrayForEach (link, json_get(gpu, GPU(links)))
        count += json_is_true(link, LINK(active)) && text_equal(json_text(link, key), value);
    return count;
}

size_t paths_count_links(const cJSON *from, const cJSON *to)
{
    size_t there = count_active(from, LINK(peer_address), json_text(to, GPU(id)));
    size_t back = count_active(to, LINK(peer_address), json_text(from, GPU(id)));
    size_t up = count_active(from, LINK(peer_kind), "switch");
    size_t down = count_active(to, LINK(peer_kind), "switch");
    /* Switches route only within one partition of their fabric. */
    const cJSON *cliques[] = {json_get(from, GPU(fabric.clique_id)), json_get(to, GPU(fabric.clique_id))};
    bool are_apart = cliques[0] && cliques[1] && !json_equal(cliques[0], cliques[1]);
    return (there > back ? there : back) + (are_apart ? 0 : up < down ? up : down);
}

static int compare_rates(const void *left, const void *right)
{
    const struct position *a = left;
    const struct position *b = right;
    return a->rate != b->rate ? (a->rate < b->rate) - (a->rate > b->rate)
                              : text_compare(json_text(a->device, NIC(id)), json_text(b->device, NIC(id)));
}

/* A bond has one RDMA device, which stands on the card's first function. */
static bool has_rdma(const cJSON *document, const cJSON *nic)
{
    if (json_get(nic, NIC(rdma_device)))
        return true;
    const cJSON *other;
    cJSON_ArrayForEach (other, json_get(document, DOCUMENT(nics)))
        if (text_contains(json_text(other, NIC(rdma_device)), "bond") && document_share_card(nic, other))
            return true;
    return false;
}

static size_t list_usable(const cJSON *document, bool needs_rdma, struct position *found)
{
    size_t count = 0;
    const cJSON *nic;
    cJSON_ArrayForEach (nic, json_get(document, DOCUMENT(nics)))
        if (document_count_active_ports(nic) && (!needs_rdma || has_rdma(document, nic)))
            found[count++] = locate(document, nic);
    qsort(found, count, sizeof *found, compare_rates);
    return count;
}

static cJSON *list_nearest(struct position gpu, const struct position *nics, size_t count)
{
    enum pcie_path best = PATH_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        enum pcie_path path = find_path(&gpu, &nics[i]);
        best = path < best ? path : best;
    }
    /* In a guest, a NIC that cannot be placed may well be nearer than one that is known to be far. */
    for (size_t i = 0; i < count && best >= PATH_NODE; i++)
        best = find_path(&gpu, &nics[i]) == PATH_UNKNOWN ? PATH_UNKNOWN : best;
    cJSON *nearest = best == PATH_UNKNOWN ? NULL : cJSON_CreateArray();
    for (size_t i = 0; nearest && i < count; i++) {
        if (find_path(&gpu, &nics[i]) != best)
            continue;
        cJSON *entry = json_add_object(nearest);
        json_set(entry, NEAREST_NIC(id), json_copy(json_get(nics[i].device, NIC(id))));
        json_set(entry, NEAREST_NIC(pcie), json_string(pcie_path_name(best)));
    }
    return nearest;
}

void paths_set_nearest_nics(cJSON *document)
{
    struct position *nics =
        allocate((size_t)cJSON_GetArraySize(json_get(document, DOCUMENT(nics))), sizeof *nics);
    size_t count = list_usable(document, true, nics);
    count = count ? count : list_usable(document, false, nics);
    cJSON *gpu;
    cJSON_ArrayForEach (gpu, json_get(document, DOCUMENT(gpus)))
        json_set(gpu, GPU(nearest_nics), list_nearest(locate(document, gpu), nics, count));
    free(nics);
}
