/* What a PCI function says of a card. */
#include "base/text.h"
#include "inventory/card.h"
#include "sources/pci/ids.h"
#include "sources/pci/pci.h"

static const struct mapping mappings[] = {
    {PCI(vendor_name), GPU(vendor), false},
    {PCI(device_name), GPU(model), false},
    {PCI(driver), GPU(driver.name), false},
    {PCI(driver_version), GPU(driver.version), false},
    {PCI(vendor_id), GPU(pci.vendor_id), false},
    {PCI(device_id), GPU(pci.device_id), false},
    {PCI(subsystem_vendor_id), GPU(pci.subsystem_vendor_id), false},
    {PCI(subsystem_device_id), GPU(pci.subsystem_device_id), false},
    {PCI(revision), GPU(pci.revision), false},
    {PCI(slot), GPU(pci.slot), false},
    {PCI(numa_node), GPU(pci.numa_node), false},
    {PCI(local_cpus), GPU(pci.local_cpus), false},
    {PCI(iommu_group), GPU(pci.iommu_group), false},
    {PCI(sriov_total_functions), GPU(pci.sriov_total_functions), false},
    {PCI(removable), GPU(pci.removable), false},
    {PCI(link_width), GPU(pci.link.width), false},
    {PCI(max_link_width), GPU(pci.link.max_width), false},
    {PCI(link_generation), GPU(pci.link.generation), false},
    {PCI(max_link_generation), GPU(pci.link.max_generation), false},
    {PCI(port_max_link_width), GPU(pci.link.port_max_width), false},
    {PCI(port_max_link_generation), GPU(pci.link.port_max_generation), false},
    {PCI(port_emulated), GPU(pci.link.port_emulated), false},
    {PCI(root_complex), GPU(pci.root_complex), false},
    {PCI(bridges), GPU(pci.bridges), false},
    {PCI(narrowest_link), GPU(pci.narrowest_link), false},
    {PCI(acs_redirect), GPU(pci.acs_redirect), false},
    {PCI(bridge_aer_errors), GPU(pci.bridge_errors), false},
    {PCI(slowed_link), GPU(pci.slowed_link), false},
    {PCI(aer_errors), GPU(pci.errors), false},
};

void pci_map_function(struct view *view, const cJSON *attributes)
{
    view_map(view, attributes, mappings, COUNT(mappings));
}

static uint64_t id_of(const cJSON *attributes, const char *key)
{
    uint64_t id;
    return text_to_unsigned(json_text(attributes, key), 16, &id) ? id : 0;
}

static struct pci_identity identity_of(const cJSON *attributes)
{
    return (struct pci_identity){id_of(attributes, PCI(class)) >> 8, id_of(attributes, PCI(vendor_id)),
                                 id_of(attributes, PCI(device_id))};
}

static bool is_ready_by_its_driver(const struct record *record)
{
    return pci_is_ready_with(identity_of(record->attributes), json_text(record->attributes, PCI(driver)));
}

/* A guest sees no parent, so there only the device id tells that a function is virtual. */
static bool is_virtual_function(struct pci_identity identity)
{
    static const uint64_t amd_functions[] = {0x686c, 0x692f, 0x7362, 0x7390, 0x73ae, 0x73ce,
                                             0x7410, 0x7461, 0x74b4, 0x74b5, 0x74b6, 0x74b9,
                                             0x74bc, 0x74bd, 0x75b0, 0x75b2, 0x75b3};
    for (size_t i = 0; i < COUNT(amd_functions); i++)
        if (identity.vendor == VENDOR_AMD && identity.device == amd_functions[i])
            return true;
    return false;
}

static bool is_on_die(struct pci_identity identity, struct address address)
{
    /* AMD's cards have the ids between those of its processors' and chipsets' GPUs. */
    if (identity.vendor == VENDOR_AMD)
        return identity.device && (identity.device < 0x2000 || identity.device >= 0x9600);
    if (identity.vendor == VENDOR_NVIDIA)
        return identity.device == DEVICE_GB10;
    /* Intel's processors keep their GPU at 00:02.0, and their NPU at 00:0b.0. */
    return identity.vendor == VENDOR_INTEL && !address.domain && !address.bus &&
           address.device == (identity.class == CLASS_ACCELERATOR ? 0x0b : 0x02);
}

static enum binding binding_of(const struct record *record)
{
    const char *driver = json_text(record->attributes, PCI(driver));
    if (!driver)
        return record->outcome == OUTCOME_OK ? BINDING_NONE : BINDING_UNKNOWN;
    return pci_driver_is_for_guests(driver) && !is_ready_by_its_driver(record) ? BINDING_FOR_GUESTS
                                                                               : BINDING_DRIVER;
}

/* An Alveo card has one function for management and one for its user. */
static bool is_second_function(const struct view *view, struct pci_identity identity)
{
    struct address first = view->addresses[0];
    first.function = 0;
    for (const struct record *other = view->answer->devices; pci_is_fpga(identity) && other < view->record;
         other++)
        if (text_equal(json_text(other->attributes, PCI(address)), address_text(first).text))
            return !json_get(view->record->attributes, PCI(physical_function));
    return false;
}

static void view_function(struct view *view)
{
    const cJSON *attributes = view->record->attributes;
    struct pci_identity identity = identity_of(attributes);
    view_parse_address(view, json_text(attributes, PCI(address)));
    view->is_gpu = pci_is_gpu(identity) && view->address_count && !is_second_function(view, identity);
    json_set(view->facts, GPU(class), json_string(pci_class_name(identity)));
    view->vendor = identity.vendor;
    view->binding = binding_of(view->record);
    view->parent = json_text(attributes, PCI(physical_function));
    pci_map_function(view, attributes);

    bool is_mi300a = identity.vendor == VENDOR_AMD && identity.device == DEVICE_MI300A;
    if (view->parent || is_virtual_function(identity))
        json_set(view->facts, GPU(kind), json_string("virtual"));
    else if (is_on_die(identity, view->addresses[0]) || is_mi300a)
        json_set(view->facts, GPU(kind), json_string("integrated"));
    json_set(view->facts, GPU(server_grade), is_mi300a ? cJSON_CreateTrue() : NULL);
}

static void judge(struct card *card, const struct answer *answer)
{
    const struct view *view = card_bus_view(card);
    if (!view)
        return;
    if (cJSON_IsFalse(json_get(view->record->attributes, PCI(responding))))
        card_diagnose(card, (struct diagnosis){STATE_LOST, BY_VERDICT, .answer = answer,
                                               .symptom = text_starts(json_text(view->record->attributes,
                                                                                PCI(runtime_status)),
                                                                      "suspend")
                                                              ? "it is suspended, and its port has lost it"
                                                              : "its PCI config space reads all ones"});
    else if (view->record->outcome == OUTCOME_FAULT)
        card_diagnose(card, (struct diagnosis){STATE_LOST, BY_DEVICE_FAILURE, .answer = answer,
                                               .failed = view->record});
    else if (view->binding == BINDING_NONE || view->binding == BINDING_FOR_GUESTS)
        card_diagnose(card,
                      (struct diagnosis){view->binding == BINDING_NONE ? STATE_NO_DRIVER : STATE_PASSTHROUGH,
                                         BY_VERDICT, .answer = answer});
    else if (is_ready_by_its_driver(view->record))
        card_diagnose(card, (struct diagnosis){STATE_READY, BY_VERDICT, .answer = answer});
}

static void count_switches(const struct node *node, const struct answer *answer, cJSON *document)
{
    /* The nForce chipsets have functions of the same class. */
    enum {
        FIRST_AFTER_NFORCE = 0x1000
    };
    uint64_t count = 0;
    for (size_t i = 0; i < answer->device_count; i++) {
        const cJSON *attributes = answer->devices[i].attributes;
        count += id_of(attributes, PCI(vendor_id)) == VENDOR_NVIDIA &&
                 id_of(attributes, PCI(device_id)) >= FIRST_AFTER_NFORCE &&
                 id_of(attributes, PCI(class)) >> 8 == CLASS_OTHER_BRIDGE;
    }
    if (node->has_pci_list)
        json_set_path(document, DOCUMENT(summary.nvswitch_count), json_unsigned(count));
}

const struct interpreter pci_interpreter = {
    .view = view_function, .judge = judge, .describe_node = count_switches};
