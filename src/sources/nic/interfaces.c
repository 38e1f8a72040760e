/* A NIC's network interfaces, and what they say of its Ethernet ports. */
#include "base/files.h"
#include "base/text.h"
#include "document/document.h"
#include "sources/nic/nic.h"

#include <fnmatch.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdlib.h>
#include <string.h>

/* In switchdev mode, a function has an interface for each of its virtual functions, with a port name such as
 * pf0vf12. */
static bool is_representor(const struct nic *nic, const char *folder)
{
    char *name = nic_read_text(nic, folder, "phys_port_name");
    bool is_one = name && fnmatch("*pf[0-9]*", name, 0) == 0;
    free(name);
    return is_one;
}

/* A bond gives its members its own address. */
static cJSON *read_permanent_address(const struct nic *nic, const char *folder)
{
    cJSON *address = nic_read_fact(nic, folder, "bonding_slave/perm_hwaddr");
    char *origin = address ? NULL : nic_read_text(nic, folder, "addr_assign_type");
    if (text_equal(origin, "0"))
        address = nic_read_fact(nic, folder, "address");
    free(origin);
    if (address && strlen(address->valuestring) == strlen("00:00:00:00:00:00") &&
        !address->valuestring[strspn(address->valuestring, "0123456789abcdef:")])
        return address;
    cJSON_Delete(address);
    return NULL;
}

/* It replaces what the RDMA device said, because a bonded one tells of the whole bond. */
static void read_port(const struct nic *nic, const char *folder, cJSON *port)
{
    enum {
        FASTEST = 100000000
    };
    if (!json_get(port, PORT(link_layer)))
        json_set(port, PORT(link_layer), json_string("ethernet"));
    json_set(port, PORT(link_downs), nic_read_count(nic, folder, "carrier_down_count"));
    char *state = nic_read_text(nic, folder, "operstate");
    bool is_up =
        text_equal(state, "up") || (text_equal(state, "unknown") && nic_read_number(nic, folder, "carrier"));
    bool is_down = text_has_word("down lowerlayerdown", state);
    free(state);
    if (is_up) {
        /* Some drivers give an unknown speed as 65535 or 2^32-1, and the others as -1. */
        uint64_t speed = nic_read_number(nic, folder, "speed");
        json_set(port, PORT(state), json_string(PORT_ACTIVE));
        json_set(port, PORT(physical_state), json_string(PORT_LINK_UP));
        json_set(port, PORT(rate_mbps),
                 speed && speed != UINT16_MAX && speed <= FASTEST ? json_unsigned(speed) : NULL);
    } else if (is_down) {
        bool is_enabled = nic_read_number(nic, folder, "flags") & IFF_UP;
        json_set(port, PORT(state), json_string(PORT_DOWN));
        json_set(port, PORT(physical_state), json_string(is_enabled ? "polling" : "disabled"));
        cJSON_Delete(json_detach(port, PORT(rate_mbps)));
        /* The state follows the carrier up to a second late. */
        if (is_enabled && nic_read_number(nic, folder, "carrier_up_count") &&
            !nic_read_number(nic, folder, "carrier"))
            json_set(port, PORT(lost_link), cJSON_CreateTrue());
    }
}

/* A virtio NIC has its interface below a device of the virtio bus. */
static char *find_interfaces(const struct nic *nic)
{
    char *found = NULL;
    for (const char *const *place = (const char *const[]){"net", "virtio*/net", NULL}; *place && !found;
         place++) {
        char *pattern = format_text("%s/%s", nic->address, *place);
        found = files_match(nic->devices, pattern);
        free(pattern);
    }
    return found;
}

static void read_interface(const struct nic *nic, const char *folder)
{
    if (nic_read_number(nic, folder, "type") != ARPHRD_ETHER || nic_has(nic, "ieee80211"))
        return;
    if (!json_get(nic->attributes, NIC_ATTRIBUTE(permanent_address)))
        json_set(nic->attributes, NIC_ATTRIBUTE(permanent_address), read_permanent_address(nic, folder));
    /* Some drivers count dev_port across the card, where each function has one port. */
    uint64_t index = nic_read_number(nic, folder, "dev_port") % UINT16_MAX + 1;
    bool is_alone = cJSON_GetArraySize(json_get(nic->attributes, NIC_ATTRIBUTE(interface_names))) == 1 &&
                    cJSON_GetArraySize(nic->ports) == 1;
    read_port(nic, folder, is_alone ? nic->ports->child : nic_port(nic, index));
}

void nic_read_interfaces(const struct nic *nic)
{
    char *parent = find_interfaces(nic);
    struct names names = {0};
    struct names folders = {0};
    if (parent)
        files_list(nic->devices, parent, &names);
    cJSON *listed = cJSON_AddArrayToObject(nic->attributes, NIC_ATTRIBUTE(interface_names));
    for (size_t i = 0; i < names.count; i++) {
        char *folder = format_text("%s/%s", parent, names.items[i]);
        if (names.count > 1 && is_representor(nic, folder)) {
            free(folder);
            continue;
        }
        json_append(listed, json_string(names.items[i]));
        names_add(&folders, folder);
    }
    for (size_t i = 0; i < folders.count; i++)
        read_interface(nic, folders.items[i]);
    names_free(&folders);
    names_free(&names);
    free(parent);
}
