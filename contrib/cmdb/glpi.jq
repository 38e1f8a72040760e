# A partial inventory for GLPI, with the node's graphics cards and nothing else. README.md gives the reasons.

# Set this to false if GLPI answers that "serial" is not allowed, as its schema did before version 1.2.1.
def sends_serials: true;

def known: with_entries(select(.value != null));

# Another id would make GLPI delete its record of the node's own agent.
def device_id:
  .labels["glpi-deviceid"] // "" | if . != "" then . else error("set the label glpi-deviceid; see README.md") end;

def gpu:
  {
    name: (.model // .id),
    chipset: .architecture,
    memory: (if .memory_bytes then .memory_bytes / 1048576 | floor else null end),
    pcislot: .pci.address,
    serial: (.serial // .chip_serial)
  };

# GLPI deletes the cards that "videos" leaves out, so it must also hold those that are no GPUs, such as the BMC's.
def other_adapters:
  .sources.pci
  | if .status == "absent" then [] else .devices // error("GLPI needs the list of PCI devices; leave out --brief") end
  | .[]
  | select(.gpu_id == null)
  | .attributes
  | select(.class // "" | startswith("03"))
  | {name: (.device_name // "PCI device \(.vendor_id):\(.device_id)"), pcislot: .address};

# GLPI tells the cards of one model apart by serial and busID.
def video: if sends_serials then .busID = .pcislot else del(.serial) end | known;

# GLPI cannot be told that a card was not looked at. It would delete the card, or forget its serial number.
select(.complete)
| {
    action: "inventory",
    deviceid: device_id,
    itemtype: "Computer",
    partial: true,
    content: {
      versionclient: "gpuinv_v\(.generator.version)",
      # There is no "bios", because GLPI would replace the computer's firmware components with it.
      hardware: ({name: (.labels["glpi-name"] // (.host.hostname // .host.id | split(".")[0])), uuid: .host.uuid} | known),
      videos: [(.gpus[] | gpu), other_adapters | video]
    }
  }
