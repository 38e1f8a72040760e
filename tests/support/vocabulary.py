"""The keys that a simulated machine's description may have. A misspelt key would otherwise change nothing, and
leave a test that passes for the wrong reason."""
import functools
import re

import expectations
import paths
from drivers import CUDA_CODES, QUERIES
from paths import Misspelt

ACTIONS = ("crash", "crash-at-exit", "exit", "hang", "hang-hard", "slow", "slower", "queue", "once", "print", "garble",
           "spawn", "claim-huge")
FILE_ACTIONS = ("hang", "deny")
PCI_FILES = """
    class config current_compute_partition current_link_speed current_link_width current_memory_partition device driver
    local_cpulist max_link_speed max_link_width mem_info_vram_total numa_node pcie_bw physfn power/runtime_status
    power_state
    pp_dpm_sclk product_name product_number ras/umc_err_count revision rom serial_number sriov_numvfs sriov_totalvfs
    subsystem_device subsystem_vendor unique_id vbios_version vendor vpd xgmi_error xgmi_hive_info/xgmi_hive_id
    fw_version/smc_fw_version fw_version/sos_fw_version fw_version/vce_fw_version pcie_replay_count
    hwmon/hwmon0/power1_cap hwmon/hwmon0/power1_max hwmon/hwmon0/power2_max survivability_mode drm/renderD128/dev
    drm/card0/lmem_total_bytes drm/card0/prelim_csc_unique_id xe.mei-gscfi.768/mei/mei0/fw_ver
    i915.mei-gscfi.768/mei/mei0/fw_ver status device_type module_id cpucp_ver armcp_ver fw_os_ver preboot_btl_ver
    uboot_ver cpld_ver hard_reset_cnt max_power eeprom aer_dev_correctable aer_dev_nonfatal aer_dev_fatal
    gpu_metrics ras/gpu_vram_bad_pages ras/aca_umc ras/gfx_err_count ras/xgmi_wafl_err_count net/.keep
    cxi/cxi0/dev fru/part_number fru/serial_number uc/qspi_blob_version ieee80211/phy0/index
""".split()
RDMA_FILES = ("board_id", "fw_ver", "node_guid")
PORT_FILES = ("lid", "link_layer", "phys_state", "rate", "sm_lid", "state", "counters/link_downed",
              "counters/symbol_error", "counters/port_rcv_errors")
NET_FILES = """
    addr_assign_type address bonding_slave/perm_hwaddr carrier carrier_up_count dev_port flags operstate phys_port_name
    speed type carrier_down_count
""".split()
PROCFS_LABELS = ("Bus Location", "Device Minor", "GPU Excluded", "GPU Firmware", "GPU UUID", "IRQ", "Model",
                 "Video BIOS")
KFD_KEYS = """
    denied device_id gfx_target_version hive_id max_engine_clk_fcompute max_waves_per_simd memory partitions simd_count
    simd_per_cu vendor_id wave_front_size num_xcc missing weights
""".split()


# A rule is a function of a value and of its place, which raises Misspelt.

def anything(value, place):
    pass


def one_of(words):
    def rule(value, place):
        if value not in words:
            raise Misspelt(place, value, words)
    return rule


def each(item_rule):
    """For the items of a list, or of a mapping with keys of the author's choice."""
    def rule(value, place):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value or []):
            item_rule(item, f"{place}.{key}")
    return rule


def keys(rules, name_of=lambda key: key):
    """For a mapping. What is not one, such as a plain answer or the null that removes, has no keys to misspell."""
    def rule(value, place):
        for key, item in value.items() if isinstance(value, dict) else []:
            if name_of(key) not in rules:
                raise Misspelt(place, key, rules)
            rules[name_of(key)](item, f"{place}.{key}")
    return rule


def named(names, rule=anything):
    return dict.fromkeys(names, rule)


def document_path(value, place):
    paths.check(value)


def expected_paths(value, place):
    for path, _ in expectations.spell_out(value):
        paths.check(path)


def names_in(library, start):
    """The names that a fake exports or looks for. They are read from its bytes, as it may be for another processor."""
    return {name.decode() for name in re.findall(start.encode() + rb"[A-Z]\w*(?=\0)", library.read_bytes())}


@functools.cache
def rules(fakes, case_names):
    """The rules for a whole description, and for one device."""
    answer = keys({**named(["hex", "pack", "values", "names", "error", "value"]), "do": one_of(ACTIONS)})
    file = keys({"hex": anything, "do": one_of(FILE_ACTIONS)})
    function = keys(named(PCI_FILES, file))
    bridge = keys({**named(PCI_FILES, file), **named(["acs", "slot"])})
    port = keys(named(PORT_FILES, file))
    net = keys({**named(NET_FILES, file), **named(["name", "under"])})
    cuda, nvml, icd = (names_in(fakes / f"{name}.so", start)
                       for name, start in (("cuda", "cu"), ("nvml", "nvml"), ("icd", "cl")))
    getters = [name.removeprefix("nvmlDeviceGet") for name in nvml if name.startswith("nvmlDeviceGet")]
    variables = one_of(names_in(fakes / "system.so", "FAKE_"))
    case = one_of(case_names)

    def library(calls, **more):
        return keys({**named(["load", *calls], answer), "lacks": each(one_of(calls)), **more})

    def environment(value, place):
        each(variables)([name for name in value if name.startswith("FAKE")], place)

    device = keys({
        **named(["card", "uuid", "serial", "slot", "iommu_group", "root_bus", "bridges", "mac", "guid", "vfs"]),
        "pci": function, "port": bridge, "card_switch": each(bridge),
        "rdma": keys({**named(RDMA_FILES, file), "name": anything, "port": port, "ports": each(port)}),
        "net": net, "other_nets": each(net),
        "procfs": keys(named(PROCFS_LABELS)),
        "kfd": keys(named(KFD_KEYS)),
        "cuda": keys(named([*cuda, *CUDA_CODES], answer)),
        "nvml": keys(named(getters, answer), lambda key: re.sub(r" \d+$", "", key)),
        "nvlinks": keys(named(["count", "down", "peer_type", "peers"])),
        "mig": each(keys(named(["profile", "memory", "units", "uuid", "gpu_instance"]))),
        "opencl": each(keys({**named(QUERIES, answer), "place": anything})),
        "platforms": each(keys(named(QUERIES, answer))),
    })
    machine = keys({
        **named(["about", "driver_version", "cuda_version", "icd_files", "pci_bus", "args", "unprivileged", "exit",
                 "driver_folder", "iommu_type", "veths"]),
        **named(["like", "same_fingerprint_as", "other_fingerprint_than", "same_digest_as", "other_digest_than"], case),
        "devices": each(device), "gpus": each(device), "each": device,
        "bridges": each(bridge), "each_bridge": bridge,
        "kernel_log": each(keys(named(["text", "priority", "seconds", "times"]))),
        "host": keys(named(["name", "product", "serial", "kernel"])),
        "cuda": library(cuda, reversed=anything),
        "nvml": library(nvml),
        "icds": each(library(icd, **named(QUERIES, answer))),
        "files": each(file),
        "env": environment,
        "expect": expected_paths,
    })
    return {"machine": machine, "device": device}
