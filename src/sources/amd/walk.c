/* Walks AMD GPUs by amdgpu's and KFD's files in sysfs.
 *
 * Never add xgmi_error (it clears on read), pcie_bw (it sleeps), pp_dpm_* (they wake the card), rom or vpd.
 */
#include "base/files.h"
#include "base/text.h"
#include "probe/emit.h"
#include "probe/values.h"
#include "sources/amd/amdgpu.h"
#include "sources/amd/health.h"
#include "sources/amd/kfd.h"
#include "sources/pci/driver_files.h"
#include "sources/pci/topology.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_MEMBER SIZE_MAX

struct machine {
    int root;
    int devices;
    struct kfd kfd;
    struct address *gpus; /* in order */
    size_t count;
};

struct gpu {
    const struct machine *machine;
    struct address address;
    struct card_folder files;
    const struct kfd_node *nodes; /* its partitions, or its one node */
    size_t node_count;
};

struct amdgpu_attribute {
    struct field field;
    /* NULL when there is no value, with errno set if a file is why. */
    cJSON *(*read)(const struct gpu *gpu, const struct amdgpu_attribute *attribute);
    cJSON *(*read_folder)(int folder); /* for read_health */
    const char *file;                  /* amdgpu's file, or NULL */
    size_t member;                     /* the offset in struct kfd_node that serves where the file does not */
    int base;                          /* of a number in the file */
    bool is_summed;                    /* over the partitions */
    bool asks_hardware;                /* so it is not read from a suspended card */
    bool is_extra;                     /* a failure to read it says nothing about the card */
};

static uint64_t member_of(const struct kfd_node *node, size_t member)
{
    uint64_t value;
    memcpy(&value, (const char *)node + member, sizeof value);
    return value;
}

/* 0 when neither amdgpu nor KFD gives it. */
static uint64_t number_of(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    uint64_t value = 0;
    if (attribute->file &&
        pci_read_number(gpu->machine->devices, gpu->address, attribute->file, attribute->base, &value))
        return value;
    for (size_t i = 0;
         attribute->member != NO_MEMBER && i < gpu->node_count && (i == 0 || attribute->is_summed); i++)
        value += member_of(&gpu->nodes[i], attribute->member);
    return value;
}

static cJSON *unless_zero(uint64_t value)
{
    return value ? json_unsigned(value) : NULL;
}

static cJSON *read_number(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    return unless_zero(number_of(gpu, attribute));
}

/* In the base that amdgpu's file has it in. */
static cJSON *read_identifier(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    uint64_t value = number_of(gpu, attribute);
    int digits = value >> 16 || attribute->member == offsetof(struct kfd_node, unique_id) ? 16 : 4;
    if (!value)
        return NULL;
    return json_take_string(attribute->base == 10 ? format_text("%" PRIu64, value)
                                                  : format_text("%0*" PRIx64, digits, value));
}

static cJSON *read_text(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    char *text = pci_read_text(gpu->machine->devices, gpu->address, attribute->file);
    cJSON *value = text && *text ? json_string(text) : NULL;
    free(text);
    return value;
}

static cJSON *read_address(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    (void)attribute;
    return json_string(address_text(gpu->address).text);
}

static cJSON *read_power(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    return driver_file_milliwatts(&gpu->files, attribute->file);
}

static cJSON *read_health(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    return attribute->read_folder(gpu->files.folder);
}

/* From the MI300 and RDNA on, pcie_replay_count always reads 0. */
static cJSON *read_replays(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    enum {
        FIRST_WITHOUT_COUNT = 90400
    };
    cJSON *replays = amdgpu_read_replays(gpu->files.folder);
    uint64_t count;
    if (replays || !files_read_number(gpu->files.folder, attribute->file, 10, &count))
        return replays;
    return count || (gpu->node_count && gpu->nodes->gfx_target < FIRST_WITHOUT_COUNT) ? json_unsigned(count)
                                                                                      : NULL;
}

static cJSON *read_marketing_name(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    (void)attribute;
    uint64_t device;
    uint64_t revision;
    if (!files_read_number(gpu->files.folder, "device", 16, &device) ||
        !files_read_number(gpu->files.folder, "revision", 16, &revision))
        return NULL;
    return json_take_string(amdgpu_marketing_name(gpu->files.root, device, revision));
}

/* A block that the chip lacks has the version 0. */
static cJSON *read_firmware(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    cJSON *versions = NULL;
    struct names names;
    files_list(gpu->files.folder, attribute->file, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_text("%s/%s", attribute->file, names.items[i]);
        const char *suffix = strstr(names.items[i], "_fw_version");
        char *name = text_clean(names.items[i], suffix ? (size_t)(suffix - names.items[i]) : 0);
        uint64_t version;
        if (*name && files_read_number(gpu->files.folder, path, 16, &version) && version) {
            versions = versions ? versions : cJSON_CreateObject();
            json_set(versions, name, json_take_string(format_text("0x%08" PRIx64, version)));
        }
        free(name);
        free(path);
    }
    names_free(&names);
    return versions;
}

/* 90010 is gfx90a. */
static cJSON *read_target(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    uint64_t version = number_of(gpu, attribute);
    return version ? json_take_string(format_text("gfx%" PRIu64 "%" PRIx64 "%" PRIx64, version / 10000,
                                                  version / 100 % 100, version % 100))
                   : NULL;
}

static cJSON *read_nodes(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    (void)attribute;
    cJSON *nodes = gpu->node_count ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; i < gpu->node_count; i++) {
        const struct kfd_node *node = &gpu->nodes[i];
        cJSON *entry = json_add_object(nodes);
        json_set(entry, KFD_NODE(node), json_unsigned(node->number));
        json_set(entry, KFD_NODE(address), json_string(address_text(node->address).text));
        json_set(entry, KFD_NODE(compute_units), unless_zero(node->compute_units));
        json_set(entry, KFD_NODE(memory_bytes), unless_zero(node->memory_bytes));
        json_set(entry, KFD_NODE(render_minor), unless_zero(node->render_minor));
        json_set(entry, KFD_NODE(xcc_count), unless_zero(node->xcc_count));
    }
    return nodes;
}

static bool is_listed(const struct machine *machine, struct address address)
{
    for (size_t i = 0; i < machine->count; i++)
        if (address_compare(machine->gpus[i], address) == 0)
            return true;
    return false;
}

/* A node at a function that is not on the bus is a partition of function 0. */
static struct address owner_of(const struct machine *machine, const struct kfd_node *node)
{
    struct address address = node->address;
    if (address.function && !is_listed(machine, address))
        address.function = 0;
    return address;
}

static bool links_to(const struct gpu *gpu, uint64_t number)
{
    for (size_t i = 0; i < gpu->node_count; i++)
        for (size_t j = 0; j < gpu->nodes[i].peer_count; j++)
            if (gpu->nodes[i].peers[j] == number)
                return true;
    return false;
}

static cJSON *read_peers(const struct gpu *gpu, const struct amdgpu_attribute *attribute)
{
    (void)attribute;
    const struct kfd *kfd = &gpu->machine->kfd;
    cJSON *peers = NULL;
    struct address last = gpu->address;
    for (size_t i = 0; i < kfd->count; i++) {
        struct address peer = owner_of(gpu->machine, &kfd->nodes[i]);
        if (!address_compare(peer, gpu->address) || !address_compare(peer, last) ||
            !links_to(gpu, kfd->nodes[i].number))
            continue;
        if (!peers)
            peers = cJSON_CreateArray();
        json_append(peers, json_string(address_text(peer).text));
        last = peer;
    }
    return peers;
}

static const struct field node_fields[] = {
    {FIELD(KFD_NODE(node), &shape_integer, "KFD's number for it.")},
    {FIELD(KFD_NODE(address), &shape_string, "Its address, with the partition's number as the function.")},
    {FIELD(KFD_NODE(compute_units), &shape_integer, "Its compute units.")},
    {FIELD(KFD_NODE(memory_bytes), &shape_integer, "Its memory."), .unit = "bytes"},
    {FIELD(KFD_NODE(render_minor), &shape_integer, "The N of /dev/dri/renderDN.")},
    {FIELD(KFD_NODE(xcc_count), &shape_integer, "Its compute dies.")},
};
static const struct shape node_shape = OBJECT_OF(node_fields);
static const struct shape nodes_shape = ARRAY_OF(&node_shape);

#define AS(shape, reader) ROW_TYPE(shape, "sysfs text"), .read = (reader)
#define TEXT(name) AS(&shape_string, read_text), .file = (name)
#define NUMBER AS(&shape_integer, read_number), .base = 10
#define IDENTIFIER(name, radix) AS(&shape_string, read_identifier), .file = (name), .base = (radix)
#define HEALTH(shape, reader, name) AS(shape, read_health), .read_folder = (reader), .file = (name), VOLATILE
#define KFD(name) .member = offsetof(struct kfd_node, name)

/* clang-format off */
#define ATTRIBUTE ATTRIBUTE_ROW

static const struct amdgpu_attribute attributes[] = {
#include "sources/amd/device.def"
};
/* clang-format on */
static const struct shape table = OBJECT_OF(attributes);

/* A job may be given some partitions of a card, and their sum is then not the card's. */
static bool may_be_partly_hidden(const struct machine *machine, struct address address)
{
    if (!machine->kfd.hidden_errno)
        return false;
    char *mode = pci_read_text(machine->devices, address, "current_compute_partition");
    bool is_split = mode && !text_equal(mode, "SPX");
    free(mode);
    return is_split;
}

static void walk_gpu(struct emitter *emitter, const struct machine *machine, struct address address)
{
    struct gpu gpu = {
        .machine = machine,
        .address = address,
        .files = {machine->root, files_open_folder(machine->devices, address_text(address).text), address}};
    for (size_t i = 0; i < machine->kfd.count; i++)
        if (address_compare(owner_of(machine, &machine->kfd.nodes[i]), address) == 0 && gpu.node_count++ == 0)
            gpu.nodes = &machine->kfd.nodes[i];
    bool is_suspended = pci_is_suspended(machine->devices, address);
    emit_query(emitter, "read", "current_compute_partition");
    if (!is_suspended && may_be_partly_hidden(machine, address))
        gpu.node_count = 0;
    bool in_reset = false;
    for (size_t row = 0; row < COUNT(attributes); row++) {
        const struct amdgpu_attribute *attribute = &attributes[row];
        if (attribute->asks_hardware && (is_suspended || in_reset))
            continue;
        emit_query(emitter, "read", attribute->file ? attribute->file : KFD_NODES);
        errno = 0;
        cJSON *value = attribute->read(&gpu, attribute);
        errno = attribute->is_extra ? 0 : errno;
        /* These files need no privilege: EPERM and EBUSY are amdgpu's words for a reset. One that a job's
         * hang caused is over in seconds, so it leaves the card unseen, not broken. */
        bool is_refused = errno == EPERM || errno == EBUSY;
        if (is_refused && !is_suspended && !in_reset) {
            in_reset = true;
            emit_error(emitter, PROBLEM_ERROR, EBUSY, "the GPU is being reset");
        } else if (!value && !is_refused) {
            emit_file_error(emitter);
        }
        emit_value(emitter, row, value);
    }
    if (gpu.files.folder >= 0)
        close(gpu.files.folder);
    if (gpu.node_count == 0 && machine->kfd.hidden_errno) {
        emit_call(emitter, KFD_NODES);
        errno = machine->kfd.hidden_errno;
        emit_file_error(emitter);
    }
}

static void add_gpu(struct machine *machine, struct address address)
{
    if (is_listed(machine, address))
        return;
    machine->gpus = grow(machine->gpus, machine->count, sizeof *machine->gpus);
    machine->gpus[machine->count++] = address;
}

static void list_gpus(struct machine *machine)
{
    size_t count;
    struct address *bound = pci_list_bound(machine->devices, "amdgpu", &count);
    for (size_t i = 0; i < count; i++)
        add_gpu(machine, bound[i]);
    free(bound);
    for (size_t i = 0; i < machine->kfd.count; i++)
        add_gpu(machine, owner_of(machine, &machine->kfd.nodes[i]));
    if (machine->count)
        qsort(machine->gpus, machine->count, sizeof *machine->gpus, address_compare_items);
}

static void walk_amdgpu(struct emitter *emitter, const struct job *job)
{
    emit_call(emitter, KFD_NODES);
    struct machine machine = {
        .root = job->root, .devices = files_open_folder(job->root, PCI_DEVICES), .kfd = kfd_read(job->root)};
    /* Without a PCI list, any folder that has no such files gives the right ENOENT. */
    if (machine.devices < 0)
        machine.devices = dup(job->root);
    list_gpus(&machine);
    errno = machine.kfd.hidden_errno;
    if (machine.count)
        emit_count(emitter, machine.count);
    else if (errno)
        emit_file_failure(emitter);
    else
        emit_absent(emitter);
    for (size_t i = 0; i < machine.count; i++) {
        if (!emit_device(emitter, i, 0))
            continue;
        walk_gpu(emitter, &machine, machine.gpus[i]);
        emit_device_end(emitter);
    }
    close(machine.devices);
    kfd_free(&machine.kfd);
    free(machine.gpus);
}

const struct walker amdgpu_walker = {
    .role = ROLE_MANAGEMENT,
    .walk = walk_amdgpu,
    .usual_milliseconds = 1,
    .device_table = &table,
    .list = "devices",
    .outline = {.name = AMDGPU(product_name)},
    .interpreter = &amdgpu_interpreter,
};

static enum area area_of_error(const cJSON *error)
{
    const char *call = json_text(error, ERROR(call));
    if (json_count(error, ERROR(code)) == EBUSY || text_contains(call, "compute_partition"))
        return AREA_DRIVER;
    return text_contains(call, "(ras") ? AREA_MEMORY : AREA_NONE;
}

/* KFD names a link by the node at its other end. */
const struct source amdgpu_source = {
    .name = "amdgpu",
    .walkers = (const struct walker *const[]){&amdgpu_walker, NULL},
    .drivers = "amdgpu",
    .area_of_error = area_of_error,
    .lists_links = true,
    .links_need_peers = true,
};
