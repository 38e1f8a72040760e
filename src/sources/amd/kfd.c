/* Reading KFD's topology from sysfs. */
#include "sources/amd/kfd.h"

#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LINK_TYPE_XGMI = 11,
    HOP_WEIGHT = 15,
    NO_ROUTE_WEIGHT = 182,
    HEAP_PUBLIC_VRAM = 1,
    HEAP_PRIVATE_VRAM = 2,
};

static uint64_t property(const char *properties, const char *name)
{
    char *text = files_find_value(properties, name, ' ');
    uint64_t value;
    if (!text_to_unsigned(text, 10, &value))
        value = 0;
    free(text);
    return value;
}

static void take_bank(struct kfd_node *node, const char *properties)
{
    uint64_t heap = property(properties, "heap_type");
    if (heap == HEAP_PUBLIC_VRAM || heap == HEAP_PRIVATE_VRAM)
        node->memory_bytes += property(properties, "size_in_bytes");
}

static void take_link(struct kfd_node *node, const char *properties)
{
    /* Each hop weighs 15. Between partitioned cards the weight is 41, and the bandwidth 0, however direct. */
    uint64_t weight = property(properties, "weight");
    if (property(properties, "type") != LINK_TYPE_XGMI || weight == NO_ROUTE_WEIGHT ||
        (weight > HOP_WEIGHT && weight % HOP_WEIGHT == 0))
        return;
    node->peers = grow(node->peers, node->peer_count, sizeof *node->peers);
    node->peers[node->peer_count++] = property(properties, "node_to");
}

static void read_each(int folder, const char *list, struct kfd_node *node,
                      void (*take)(struct kfd_node *, const char *))
{
    struct names names;
    files_list(folder, list, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_text("%s/%s/properties", list, names.items[i]);
        char *properties = files_read_text(folder, path);
        take(node, properties);
        free(properties);
        free(path);
    }
    names_free(&names);
}

/* False for a CPU's node, which has no SIMDs. */
static bool take_node(struct kfd_node *node, const char *properties)
{
    uint64_t simds = property(properties, "simd_count");
    uint64_t simds_per_unit = property(properties, "simd_per_cu");
    uint64_t location = property(properties, "location_id");
    node->compute_units = simds_per_unit ? simds / simds_per_unit : 0;
    node->waves_per_unit = simds_per_unit * property(properties, "max_waves_per_simd");
    node->wave_size = property(properties, "wave_front_size");
    node->gfx_target = property(properties, "gfx_target_version");
    node->hive_id = property(properties, "hive_id");
    node->unique_id = property(properties, "unique_id");
    node->vendor_id = property(properties, "vendor_id");
    node->device_id = property(properties, "device_id");
    node->max_clock_mhz = property(properties, "max_engine_clk_fcompute");
    node->xcc_count = property(properties, "num_xcc");
    node->render_minor = property(properties, "drm_render_minor");
    return simds && address_make(property(properties, "domain"), location >> 8, location >> 3 & 0x1F,
                                 location & 7, &node->address);
}

static void read_node(int root, const char *name, struct kfd *kfd)
{
    struct kfd_node node = {0};
    char *path = format_text(KFD_NODES "/%s", name);
    int folder = files_open_folder(root, path);
    char *properties = folder < 0 ? NULL : files_read_text(folder, "properties");
    if (!properties && errno != ENOENT && errno != ENOTDIR)
        kfd->hidden_errno = errno;
    if (text_to_unsigned(name, 10, &node.number) && take_node(&node, properties)) {
        read_each(folder, "mem_banks", &node, take_bank);
        read_each(folder, "io_links", &node, take_link);
        kfd->nodes = grow(kfd->nodes, kfd->count, sizeof *kfd->nodes);
        kfd->nodes[kfd->count++] = node;
    }
    if (folder >= 0)
        close(folder);
    free(properties);
    free(path);
}

static int compare_nodes(const void *left, const void *right)
{
    const struct kfd_node *a = left;
    const struct kfd_node *b = right;
    int order = address_compare(a->address, b->address);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

struct kfd kfd_read(int root)
{
    struct kfd kfd = {0};
    struct names names;
    if (!files_list(root, KFD_NODES, &names) && errno != ENOENT)
        kfd.hidden_errno = errno;
    for (size_t i = 0; i < names.count; i++)
        read_node(root, names.items[i], &kfd);
    names_free(&names);
    if (kfd.count)
        qsort(kfd.nodes, kfd.count, sizeof *kfd.nodes, compare_nodes);
    return kfd;
}

void kfd_free(struct kfd *kfd)
{
    for (size_t i = 0; i < kfd->count; i++)
        free(kfd->nodes[i].peers);
    free(kfd->nodes);
}
