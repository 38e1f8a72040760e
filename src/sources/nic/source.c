/* The nic source: the network functions on the PCI bus, from sysfs. */
#include "base/files.h"
#include "base/text.h"
#include "document/keys.h"
#include "inventory/join.h"
#include "probe/watch.h"
#include "sources/nic/nic.h"
#include "sources/pci/function.h"
#include "sources/pci/pci.h"

#include <stdlib.h>

#define TEXT ROW_TYPE(&shape_string, "sysfs text")

static const struct shape ports_shape = ARRAY_OF(&port_shape);

/* clang-format off */
#define ATTRIBUTE ATTRIBUTE_ROW
static const struct { struct field field; } attributes[] = {
#include "sources/nic/device.def"
};
/* clang-format on */
static const struct shape table = OBJECT_OF(attributes);

/* Only in a guest has a virtual function no link to its parent. */
static bool has_parent(int devices, struct address address)
{
    char *parent = pci_link_name(devices, address, "physfn");
    bool has_one = parent != NULL;
    free(parent);
    return has_one;
}

/* The NICs and the GPUs, which may share a slot with them, by address. These files are the kernel's own
 * notes. */
static size_t list_cards(int devices, const struct names *names, struct pci_function *functions)
{
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        struct pci_function function = {0};
        struct pci_identity *identity = &function.identity;
        if (!address_parse(names->items[i], &function.address) || has_parent(devices, function.address) ||
            !pci_read_number(devices, function.address, "class", 16, &identity->class))
            continue;
        identity->class >>= 8;
        if (!pci_is_nic(*identity) && !pci_class_may_be_gpu(identity->class))
            continue;
        pci_read_number(devices, function.address, "vendor", 16, &identity->vendor);
        pci_read_number(devices, function.address, "device", 16, &identity->device);
        functions[count++] = function;
    }
    qsort(functions, count, sizeof *functions, address_compare_items);
    return count;
}

struct listed_nic {
    const struct pci_bus *bus;
    const struct pci_function *function;
};

static int compare_ports(const cJSON *a, const cJSON *b)
{
    return (json_count(a, PORT(index)) > json_count(b, PORT(index))) -
           (json_count(a, PORT(index)) < json_count(b, PORT(index)));
}

static cJSON *read_nic(const void *argument)
{
    const struct listed_nic *listed = argument;
    struct address_text address = address_text(listed->function->address);
    struct nic nic = {listed->bus->root, listed->bus->devices, address.text, cJSON_CreateObject(),
                      cJSON_CreateArray()};
    json_set(nic.attributes, NIC_ATTRIBUTE(pci_function), pci_function_read(listed->bus, listed->function));
    json_set(nic.attributes, NIC_ATTRIBUTE(nic_ports), nic.ports);
    nic_read_rdma(&nic);
    nic_read_interfaces(&nic);
    /* The driver of a NIC that has stopped answering goes on showing what it last knew. */
    const cJSON *responding =
        json_get(json_get(nic.attributes, NIC_ATTRIBUTE(pci_function)), PCI(responding));
    for (cJSON *port = nic.ports->child; port && cJSON_IsFalse(responding); port = port->next) {
        cJSON_Delete(json_detach(port, PORT(state)));
        cJSON_Delete(json_detach(port, PORT(physical_state)));
        cJSON_Delete(json_detach(port, PORT(rate_mbps)));
    }
    json_sort(nic.ports, compare_ports);
    shape_arrange(&ports_shape, nic.ports);
    return nic.attributes;
}

static void walk_nics(struct emitter *emitter, const struct job *job)
{
    struct names names;
    emit_call(emitter, PCI_DEVICES);
    /* The pci source tells why there is no list. */
    if (!files_list(job->root, PCI_DEVICES, &names)) {
        emit_skipped(emitter);
        return;
    }
    struct pci_bus bus = pci_bus_open(job->root);
    struct pci_function *functions = allocate(names.count, sizeof *functions);
    size_t card_count = list_cards(bus.devices, &names, functions);
    pci_assign_slots(bus.devices, &bus.slots, functions, card_count);
    size_t count = 0;
    for (size_t i = 0; i < card_count; i++)
        if (pci_is_nic(functions[i].identity))
            functions[count++] = functions[i];
    if (count)
        emit_count(emitter, count);
    else
        emit_absent(emitter);
    for (size_t i = 0; i < count; i++) {
        if (!emit_device(emitter, i, 0))
            continue;
        emit_call(emitter, address_text(functions[i].address).text);
        emit_values(emitter, &table, watch_run(emitter, read_nic, &(struct listed_nic){&bus, &functions[i]}));
        emit_device_end(emitter);
    }
    free(functions);
    pci_bus_close(&bus);
    names_free(&names);
}

static const struct mapping mappings[] = {
    {NIC_ATTRIBUTE(rdma_name), NIC(rdma_device), false},
    {NIC_ATTRIBUTE(nic_board_id), NIC(board_id), false},
    {NIC_ATTRIBUTE(nic_serial), NIC(serial), false},
    {NIC_ATTRIBUTE(nic_firmware_version), NIC(firmware_version), false},
    {NIC_ATTRIBUTE(node_guid), NIC(guid), false},
    {NIC_ATTRIBUTE(permanent_address), NIC(mac_address), false},
    {NIC_ATTRIBUTE(interface_names), NIC(interfaces), false},
    {NIC_ATTRIBUTE(nic_stopped), NIC(stopped), false},
    {NIC_ATTRIBUTE(nic_ports), NIC(ports), false},
};

static void view_nic(struct view *view)
{
    const cJSON *function = json_get(view->record->attributes, NIC_ATTRIBUTE(pci_function));
    view_parse_address(view, json_text(function, PCI(address)));
    pci_map_function(view, function);
    view_map(view, view->record->attributes, mappings, COUNT(mappings));
    json_set(view->facts, NIC(id), json_copy(json_get(function, PCI(address))));
    json_set_path(view->facts, NIC(pci.address), json_copy(json_get(function, PCI(address))));
    if (cJSON_IsFalse(json_get(function, PCI(responding))))
        json_set(view->facts, NIC(lost), cJSON_CreateTrue());
    const char *vendor = json_text(function, PCI(vendor_id));
    const char *device = json_text(function, PCI(device_id));
    if (!json_get(view->facts, NIC(model)) && vendor && device)
        json_set(view->facts, NIC(model), json_take_string(format_text("%s:%s", vendor, device)));
}

static void describe_nics(const struct node *node, const struct answer *answer, cJSON *document)
{
    if (answer->walk.outcome != OUTCOME_OK && answer->walk.outcome != OUTCOME_ABSENT)
        return;
    cJSON *nics = cJSON_AddArrayToObject(document, DOCUMENT(nics));
    const char *last = NULL;
    for (size_t i = 0; i < node->view_count; i++) {
        const struct view *view = &node->views[i];
        const char *id = json_text(view->facts, NIC(id));
        if (view->answer != answer || !view->address_count || !json_get(view->facts, NIC(ports)) ||
            (last && address_compare_ids(last, id) >= 0))
            continue;
        json_append(nics, json_copy(view->facts));
        last = id;
    }
    json_set_path(document, DOCUMENT(summary.nic_count), json_signed(cJSON_GetArraySize(nics)));
}

static const struct walker walker = {
    .role = ROLE_NO_GPUS,
    .walk = walk_nics,
    .usual_milliseconds = 2,
    .device_table = &table,
    .list = "devices",
    .outline = {.name = NIC_ATTRIBUTE(rdma_name)},
    .interpreter = &(const struct interpreter){.view = view_nic, .describe_node = describe_nics},
};

const struct source nic_source = {
    .name = "nic",
    .since = 1,
    .area = AREA_NICS,
    .walkers = (const struct walker *const[]){&walker, NULL},
    .advice = "Look in dmesg for trouble with the NICs' firmware.",
};
