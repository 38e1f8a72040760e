/* A NIC's RDMA device: InfiniBand, Omni-Path, RoCE, EFA or Slingshot. */
#include "base/files.h"
#include "base/text.h"
#include "document/document.h"
#include "probe/values.h"
#include "sources/nic/nic.h"
#include "sources/pci/pci.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The files start with these numbers, which are InfiniBand's own. */
static const struct symbol states[] = {{1, PORT_DOWN},   {2, PORT_INIT},      {3, "armed"},
                                       {4, PORT_ACTIVE}, {5, "active_defer"}, {0}};
static const struct symbol physical_states[] = {
    {1, "sleep"},      {2, "polling"},        {3, "disabled"}, {4, "training"},
    {5, PORT_LINK_UP}, {6, "error_recovery"}, {7, "phy_test"}, {0}};

/* Such as "2.5 Gb/sec (1X SDR)". */
static cJSON *read_rate(const struct nic *nic, const char *folder)
{
    enum {
        FASTEST = 100000
    };
    char *text = nic_read_text(nic, folder, "rate");
    char *unit = NULL;
    double gigabits = text && isdigit((unsigned char)*text) ? strtod(text, &unit) : 0;
    bool is_rate = gigabits >= 1 && gigabits <= FASTEST && text_starts(unit, " Gb/sec");
    free(text);
    return is_rate ? json_unsigned((uint64_t)(gigabits * 1000)) : NULL;
}

static void read_counters(const struct nic *nic, const char *folder, cJSON *port)
{
    json_set(port, PORT(link_downs), nic_read_count(nic, folder, "counters/link_downed"));
    json_set(port, PORT(symbol_errors), nic_read_count(nic, folder, "counters/symbol_error"));
    json_set(port, PORT(receive_errors), nic_read_count(nic, folder, "counters/port_rcv_errors"));
}

static bool is_driven_by(const struct nic *nic, const char *driver)
{
    return text_equal(json_text(json_get(nic->attributes, NIC_ATTRIBUTE(pci_function)), PCI(driver)), driver);
}

static void read_port(const struct nic *nic, const char *folder, cJSON *port)
{
    char *layer = nic_read_text(nic, folder, "link_layer");
    bool is_infiniband = text_equal(layer, "InfiniBand");
    bool is_efa = is_driven_by(nic, "efa");
    json_set(port, PORT(link_layer),
             json_string(is_efa                          ? "efa"
                         : is_infiniband                 ? "infiniband"
                         : text_equal(layer, "Ethernet") ? "ethernet"
                                                         : NULL));
    free(layer);

    const char *state = symbol_name(states, nic_read_number(nic, folder, "state"));
    const char *physical_state = symbol_name(physical_states, nic_read_number(nic, folder, "phys_state"));
    json_set(port, PORT(state), json_string(state));
    json_set(port, PORT(physical_state), json_string(physical_state));
    if (is_infiniband)
        read_counters(nic, folder, port);
    /* Without a link, the file shows a made-up rate. */
    if (state ? !text_equal(state, PORT_DOWN) : text_equal(physical_state, PORT_LINK_UP))
        json_set(port, PORT(rate_mbps), read_rate(nic, folder));
    else if (state && json_count(port, PORT(link_downs)) &&
             !text_has_word("disabled " PORT_LINK_UP, physical_state))
        json_set(port, PORT(lost_link), cJSON_CreateTrue());
}

/* In switchdev mode mlx5 shows a further port for each virtual function, and has one real one. */
static bool has_its_only_port(const struct nic *nic)
{
    return is_driven_by(nic, "mlx5_core") &&
           text_equal(json_text(nic->ports->child, PORT(link_layer)), "ethernet");
}

static void read_verbs_device(const struct nic *nic, const char *folder)
{
    json_set(nic->attributes, NIC_ATTRIBUTE(nic_board_id), nic_read_fact(nic, folder, "board_id"));
    json_set(nic->attributes, NIC_ATTRIBUTE(nic_firmware_version), nic_read_fact(nic, folder, "fw_ver"));
    cJSON *guid = nic_read_fact(nic, folder, "node_guid");
    if (guid && strlen(guid->valuestring) == strlen("0000:0000:0000:0000") &&
        !guid->valuestring[strspn(guid->valuestring, "0123456789abcdef:")])
        json_set(nic->attributes, NIC_ATTRIBUTE(node_guid), guid);
    else
        cJSON_Delete(guid);

    char *path = format_text("%s/ports", folder);
    struct names numbers;
    files_list(nic->devices, path, &numbers);
    for (size_t i = 0; i < numbers.count && !has_its_only_port(nic); i++) {
        uint64_t index;
        char *port = format_text("%s/%s", path, numbers.items[i]);
        if (text_to_unsigned(numbers.items[i], 10, &index))
            read_port(nic, port, nic_port(nic, index));
        free(port);
    }
    names_free(&numbers);
    free(path);
}

/* Its port is told by its Ethernet interface. */
static void read_slingshot(const struct nic *nic)
{
    json_set(nic->attributes, NIC_ATTRIBUTE(nic_board_id),
             nic_read_fact(nic, nic->address, "fru/part_number"));
    json_set(nic->attributes, NIC_ATTRIBUTE(nic_serial),
             nic_read_fact(nic, nic->address, "fru/serial_number"));
    json_set(nic->attributes, NIC_ATTRIBUTE(nic_firmware_version),
             nic_read_fact(nic, nic->address, "uc/qspi_blob_version"));
    json_set(nic_port(nic, 1), PORT(link_layer), json_string("slingshot"));
}

static char *find_device(const struct nic *nic, const char *class)
{
    char *pattern = format_text("%s/%s/*", nic->address, class);
    char *folder = files_match(nic->devices, pattern);
    free(pattern);
    if (folder)
        json_set(nic->attributes, NIC_ATTRIBUTE(rdma_name), json_string(strrchr(folder, '/') + 1));
    return folder;
}

/* An InfiniBand function gets its RDMA device and its interface only through the module mlx5_ib. */
static bool lacks_its_module(const struct nic *nic)
{
    const cJSON *function = json_get(nic->attributes, NIC_ATTRIBUTE(pci_function));
    return !text_starts(json_text(function, PCI(class)), "0200") &&
           faccessat(nic->root, "sys/module/mlx5_core", F_OK, 0) == 0 &&
           faccessat(nic->root, "sys/module/mlx5_ib", F_OK, 0) != 0;
}

void nic_read_rdma(const struct nic *nic)
{
    char *folder = find_device(nic, "infiniband");
    if (folder)
        read_verbs_device(nic, folder);
    else if ((folder = find_device(nic, "cxi")))
        read_slingshot(nic);
    /* Even where another namespace hides the devices, their folders stay. */
    else if (is_driven_by(nic, "mlx5_core") && !nic_has(nic, "infiniband") && !nic_has(nic, "net") &&
             !lacks_its_module(nic))
        json_set(nic->attributes, NIC_ATTRIBUTE(nic_stopped), cJSON_CreateTrue());
    free(folder);
}
