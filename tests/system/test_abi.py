"""The hand-written CUDA and NVML declarations agree with NVIDIA's headers.

The headers are looked for in $NVIDIA_HEADERS (folders, with colons between them) and in the toolkit's usual places.
"""
import os
import re
import subprocess
from pathlib import Path

import pytest

from machine import TESTS
from needs import need, need_tool

pytestmark = pytest.mark.plain
NVIDIA = TESTS.parent / "src/sources/nvidia"

# gpuinv's struct, NVIDIA's, and the members that correspond.
NVML_STRUCTS = [
    ("nvml_pci", "nvmlPciInfo_t", "legacy_bus_id=busIdLegacy domain=domain bus=bus device=device "
                                  "device_id=pciDeviceId subsystem_id=pciSubSystemId bus_id=busId"),
    ("nvml_memory", "nvmlMemory_t", "total=total free=free used=used"),
    ("nvml_memory", "nvmlBAR1Memory_t", "total=bar1Total"),
    ("nvml_memory_v2", "nvmlMemory_v2_t", "version=version total=total reserved=reserved"),
    ("nvml_fabric", "nvmlGpuFabricInfo_v3_t", "version=version cluster_uuid=clusterUuid status=status state=state "
                                              "clique_id=cliqueId health_mask=healthMask health_summary=healthSummary"),
    ("nvml_sram", "nvmlEccSramErrorStatus_v1_t", "version=version threshold_exceeded=bThresholdExceeded"),
    ("nvml_repair", "nvmlRepairStatus_v1_t", "channel_pending=bChannelRepairPending tpc_pending=bTpcRepairPending"),
    ("nvml_field", "nvmlFieldValue_t", "id=fieldId scope=scopeId code=nvmlReturn value=value"),
    ("nvml_feature", "nvmlGridLicensableFeature_t", "is_licensed=featureState is_enabled=featureEnabled"),
    ("nvml_licences", "nvmlGridLicensableFeatures_t", "is_supported=isGridLicenseSupported "
                                                      "count=licensableFeaturesCount features=gridLicensableFeatures"),
    ("nvml_confidential_settings", "nvmlSystemConfComputeSettings_v1_t", "multi_gpu_mode=multiGpuMode"),
    ("nvml_platform", "nvmlPlatformInfo_v2_t", "version=version chassis_serial=chassisSerialNumber slot=slotNumber "
                                               "tray=trayIndex host_id=hostId module_id=moduleId"),
    ("nvml_pdi", "nvmlPdi_v1_t", "version=version value=value"),
    ("nvml_instance", "nvmlDeviceAttributes_t", "multiprocessors=multiprocessorCount memory_mib=memorySizeMB"),
    ("nvml_confidential", "nvmlConfComputeSystemState_t", "feature=ccFeature developer_tools=devToolsMode"),
]
# The parameters of each kind of call: d for the device, n for a number, p for a pointer.
SIGNATURES = {"OUT": "dp", "TEXT": "dpn", "ARGUMENT_OUT": "dnp", "ARGUMENT_TEXT": "dnpn", "TWO_OUT": "dpp",
              "FOUR_OUT": "dpppp", "UNCORRECTED": "dnnp", "RETIRED": "dnpp", "FABRIC": "dp", "SYSTEM_OUT": "p",
              "SYSTEM_TEXT": "pn", "INSTANCES": "dnp", "LINKS": "dnp", "CLOCK_REASONS": "dp", "RECOVERY_ACTION": "dnp",
              "CORRECTED": "dnnp", "COUNTERS": "dnp",
              "LICENCE": "dp", "LINK_STATE": "dnp", "REMAPPED_ROWS": "dpppp"}


def find_header(name, newest):
    folders = [*os.environ.get("NVIDIA_HEADERS", "").split(":"), *Path("/usr/local").glob("cuda*/include"),
               "/usr/include"]
    headers = (Path(folder) / name for folder in folders if folder)
    return need(next((path for path in headers if path.exists() and newest in path.read_text()), None),
                f"{name} of CUDA 13.2 or later")


def compile_claims(header, own, claims, more=""):
    source = f'#include "{header}"\n#include "{NVIDIA / own}"\n#include <stddef.h>\n{more}\n'
    source += "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    result = subprocess.run([need_tool("cc"), "-fsyntax-only", "-Werror=incompatible-pointer-types", "-xc", "-"],
                            input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def tables(source):
    return "".join(path.read_text() for path in [NVIDIA / source / "table.c", *(NVIDIA / source).glob("*.def")])


def symbols(table, prefix):
    return [f"{name} == {value}" for value, name in re.findall(rf'\{{(\d+), "({prefix}\w+)"\}}', table)]


def test_cuda():
    header = find_header("cuda.h", "CU_DEVICE_ATTRIBUTE_ATOMIC_REDUCTION_SUPPORTED")
    table = tables("cuda")
    codes = re.findall(r'ATTRIBUTE\((CU_\w+),.*\.code = (\d+)', table)
    assert [int(code) for _, code in codes] == list(range(1, 149))
    codes += [(alias, code) for code, alias in re.findall(r'\.code = (\d+).*ALIAS\("(\w+)"', table)]
    claims = [f"{name} == {code}" for name, code in codes] + symbols(table, "CU_")
    compile_claims(header, "cuda/abi.h", [*claims, "sizeof(CUuuid) == sizeof(struct cuda_uuid)"], """
        #define SAME(name, code, meaning) _Static_assert(CUDA_ERROR_##name == (code), #name);
        CUDA_ERRORS(SAME)
        #undef cuDeviceGetUuid
        CUresult (*init)(unsigned) = cuInit;
        CUresult (*numbers[])(int *) = {cuDriverGetVersion, cuDeviceGetCount};
        CUresult (*device)(int *, int) = cuDeviceGet;
        CUresult (*texts[])(char *, int, int) = {cuDeviceGetName, cuDeviceGetPCIBusId};
        CUresult (*uuid)(CUuuid *, int) = cuDeviceGetUuid_v2;
        CUresult (*memory)(size_t *, int) = cuDeviceTotalMem_v2;
        CUresult (*attribute)(int *, CUdevice_attribute, int) = cuDeviceGetAttribute;""")


def test_nvml_constants_and_structs():
    claims = symbols(tables("nvml"), "NVML_")
    assert len(claims) > 40
    claims += [f"NVML_FI_DEV_{name} == {code}" for name, code in re.findall(r"COUNTER\((\w+), (\d+)", tables("nvml"))]
    claims.append("offsetof(nvmlRowRemapperHistogramValues_t, none) == 16")
    for ours, theirs, members in NVML_STRUCTS:
        claims.append(f"sizeof(struct {ours}) == sizeof({theirs})")
        for own, other in (pair.split("=") for pair in members.split()):
            claims += [f"offsetof(struct {ours}, {own}) == offsetof({theirs}, {other})",
                       f"sizeof(((struct {ours} *)0)->{own}) == sizeof((({theirs} *)0)->{other})"]
    claims += [f"NV_STRUCT_VERSION(struct nvml_{ours}, {number}) == nvml{theirs}_v{number}" for ours, theirs, number in
               [("memory_v2", "Memory", 2), ("fabric", "GpuFabricInfo", 3), ("platform", "PlatformInfo", 2),
                ("pdi", "Pdi", 1), ("sram", "EccSramErrorStatus", 1), ("repair", "RepairStatus", 1),
                ("confidential_settings", "SystemConfComputeSettings", 1)]]
    claims += [*symbols(tables("nvml"), "nvmlClocks"), "NV_FABRIC_VERSION_2 == nvmlGpuFabricInfo_v2",
               "NV_REASON_IDLE == nvmlClocksEventReasonGpuIdle",
               "NV_REASON_HARDWARE_THERMAL == nvmlClocksThrottleReasonHwThermalSlowdown",
               "NV_REASON_POWER_BRAKE == nvmlClocksThrottleReasonHwPowerBrakeSlowdown"]
    claims.append("offsetof(nvmlGpuFabricInfo_t, state) + 4 == offsetof(struct nvml_fabric, state)")
    compile_claims(find_header("nvml.h", "nvmlUnrepairableMemoryStatus_v1_t"), "nvml/abi.h", claims, """
        #define SAME_ERROR(name, code, meaning) _Static_assert(NVML_ERROR_##name == (code), #name);
        #define SAME(name, value) _Static_assert(NVML_##name == (value), #name);
        NVML_ERRORS(SAME_ERROR) NVML_CONSTANTS(SAME)""")


def test_nvml_calls_have_the_parameters_that_the_table_says():
    header = find_header("nvml.h", "nvmlUnrepairableMemoryStatus_v1_t").read_text()
    calls = re.findall(r'(DEVICE|SYSTEM)(?:_WITH)?\("(\w+)", CALL_(\w+)', tables("nvml"))
    assert len(calls) > 60
    for owner, name, signature in calls:
        parameters = re.search(rf"DECLDIR nvml{owner.title()}Get{name}\s*\(([^)]*)\)", header)[1].split(",")
        assert "".join("p" if "*" in text else "d" if "nvmlDevice_t" in text else "n"
                       for text in parameters) == SIGNATURES[signature], name
