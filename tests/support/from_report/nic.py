"""Replays the nic source."""
from . import pci, sysfs

STATES = ("down", "init", "armed", "active", "active_defer")
PHYSICAL_STATES = ("sleep", "polling", "disabled", "training", "link_up", "error_recovery", "phy_test")
LAYERS = {"infiniband": "InfiniBand", "ethernet": "Ethernet"}
VERBS_FILES = {"nic_board_id": "board_id", "nic_firmware_version": "fw_ver", "node_guid": "node_guid"}
SLINGSHOT_FILES = {"nic_board_id": "fru/part_number", "nic_serial": "fru/serial_number",
                   "nic_firmware_version": "uc/qspi_blob_version"}
COUNTERS = {"link_downs": "link_downed", "symbol_errors": "symbol_error", "receive_errors": "port_rcv_errors"}
ETHERNET, INFINIBAND = 1, 32


def rdma_port(port):
    files = {"link_layer": LAYERS.get(port.get("link_layer"), "Unknown")}
    for key, name, words in ("state", "state", STATES), ("physical_state", "phys_state", PHYSICAL_STATES):
        if key in port:
            files[name] = f"{words.index(port[key]) + 1}: {port[key]}"
    if "rate_mbps" in port:
        files["rate"] = f"{port['rate_mbps'] / 1000:g} Gb/sec"
    return {**files, **{f"counters/{file}": port[key] for key, file in COUNTERS.items() if key in port}}


def ethernet_port(port):
    return {"type": ETHERNET, "dev_port": port["index"] - 1,
            "operstate": {"active": "up", "down": "down"}.get(port.get("state"), "dormant"),
            "speed": port.get("rate_mbps", -1), "flags": int(port.get("physical_state") != "disabled"),
            **({"carrier_down_count": port["link_downs"]} if "link_downs" in port else {}),
            "carrier_up_count": int(port.get("lost_link", False))}


def interfaces(attributes):
    """A report does not say which interface serves which port, so they are paired in order."""
    ports = [port for port in attributes.get("nic_ports", []) if port.get("link_layer") in ("ethernet", "slingshot")]
    nets = [{"name": name, **(ethernet_port(ports[number]) if number < len(ports) else {"type": INFINIBAND})}
            for number, name in enumerate(attributes.get("interface_names", []))]
    if nets and "permanent_address" in attributes:
        nets[0].update(address=attributes["permanent_address"], addr_assign_type=0)
    return nets


def replay_nic(draft, address, attributes):
    device, name = draft.device(address), attributes.get("rdma_name")
    if name and name.startswith("cxi"):
        sysfs.put(draft, address, f"cxi/{name}/dev", "234:0")
        for key in SLINGSHOT_FILES.keys() & attributes.keys():
            sysfs.put(draft, address, SLINGSHOT_FILES[key], attributes[key])
    elif name:
        device["rdma"] = {"name": name, **{file: attributes[key] for key, file in VERBS_FILES.items()
                                           if key in attributes},
                          "ports": {port["index"]: rdma_port(port) for port in attributes.get("nic_ports", [])}}
    if nets := interfaces(attributes):
        device["net"] = nets[0]
        if nets[1:]:
            device["other_nets"] = [{**dict.fromkeys(nets[0]), **net} for net in nets[1:]]


def replay(draft, name, answers):
    nics = [device["attributes"] for device in answers["devices"] if "pci_function" in device["attributes"]]
    pci.replay_functions(draft, name, [attributes["pci_function"] for attributes in nics])
    for attributes in nics:
        replay_nic(draft, attributes["pci_function"]["address"], attributes)
    for error in answers["errors"]:
        draft.cannot_replay(name, error)
