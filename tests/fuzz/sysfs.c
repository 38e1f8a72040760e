/* Whatever sysfs, /proc, /etc, the kernel's log and pci.ids hold, the document is valid. The input has one
 * part for each file.
 */
#include "base/files.h"
#include "fuzz/support/answers.h"
#include "probe/emit.h"
#include "probe/scratch.h"
#include "sources/amd/kfd.h"
#include "sources/pci/topology.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE 60000
#define PORT "sys/devices/pci0000:00/0000:00:01.0/"
#define GPU PORT "0000:01:00.0/"
#define INTEL PCI_DEVICES "/0000:02:00.0/"
#define GAUDI PCI_DEVICES "/0000:03:00.0/"
#define NIC_FOLDER PCI_DEVICES "/0000:04:00.0/"
#define RDMA NIC_FOLDER "infiniband/mlx5_0/"

static const char *const paths[] = {
    GPU "class",
    GPU "vendor",
    GPU "device",
    GPU "numa_node",
    GPU "config",
    GPU "power/runtime_status",
    GPU "current_link_width",
    GPU "current_link_speed",
    GPU "max_link_width",
    GPU "max_link_speed",
    PORT "max_link_width",
    GPU "unique_id",
    GPU "product_name",
    GPU "mem_info_vram_total",
    "sys/bus/pci/slots/1/address",
    KFD_NODES "/1/properties",
    KFD_NODES "/1/mem_banks/0/properties",
    KFD_NODES "/1/io_links/0/properties",
    KFD_NODES "/2/properties",
    "proc/driver/nvidia/version",
    "proc/driver/nvidia/gpus/0000:01:00.0/information",
    "etc/os-release",
    "etc/hostname",
    "pci.ids",
    GPU "fw_version/smc_fw_version",
    GPU "hwmon/hwmon0/power1_cap",
    GPU "current_compute_partition",
    "usr/share/libdrm/amdgpu.ids",
    "proc/driver/nvidia/params",
    INTEL "xe.mei-gscfi.768/mei/mei0/fw_ver",
    INTEL "hwmon/hwmon0/power1_max",
    INTEL "survivability_mode",
    INTEL "drm/renderD128/dev",
    GAUDI "status",
    GAUDI "cpucp_ver",
    GAUDI "max_power",
    NIC_FOLDER "class",
    NIC_FOLDER "vendor",
    NIC_FOLDER "device",
    NIC_FOLDER "current_link_width",
    NIC_FOLDER "current_link_speed",
    NIC_FOLDER "aer_dev_fatal",
    RDMA "board_id",
    RDMA "fw_ver",
    RDMA "node_guid",
    RDMA "ports/1/link_layer",
    RDMA "ports/1/state",
    RDMA "ports/1/phys_state",
    RDMA "ports/1/rate",
    RDMA "ports/1/lid",
    RDMA "ports/1/sm_lid",
    NIC_FOLDER "net/eth0/type",
    NIC_FOLDER "net/eth0/address",
    NIC_FOLDER "net/eth0/addr_assign_type",
    NIC_FOLDER "net/eth0/dev_port",
    NIC_FOLDER "net/eth0/operstate",
    NIC_FOLDER "net/eth0/speed",
    NIC_FOLDER "net/eth0/flags",
    NIC_FOLDER "net/eth0/carrier_up_count",
    NIC_FOLDER "net/eth1/phys_port_name",
    NIC_FOLDER "net/eth1/type",
    PORT "config",
    "proc/cpuinfo",
    "proc/meminfo",
    "proc/stat",
    "sys/class/dmi/id/bios_date",
    "sys/devices/system/cpu/online",
    "opt/rocm/.info/version",
    "dev/kmsg",
    GPU "ras/gpu_vram_bad_pages",
    GPU "ras/umc_err_count",
    GPU "ras/aca_gfx",
    GPU "gpu_metrics",
    RDMA "ports/1/counters/link_downed",
    PORT "aer_dev_fatal",
};

static char *folder;
static int root;
static int files[COUNT(paths)];
static int pipe_file;

static void make_folders(const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        char *part = format_text("%.*s", (int)(slash - path), path);
        mkdirat(root, part, 0700);
        free(part);
    }
}

static void remove_tree(void)
{
    scratch_remove(folder, PATIENCE);
}

static void make_tree(void)
{
    setenv("TMPDIR", "/dev/shm", true);
    folder = scratch_make(PATIENCE);
    atexit(remove_tree);
    root = files_open_folder(AT_FDCWD, folder);
    for (size_t i = 0; i < COUNT(paths); i++) {
        make_folders(paths[i]);
        files[i] = openat(root, paths[i], O_WRONLY | O_CREAT, 0600);
    }
    make_folders(PCI_DEVICES "/");
    if (symlinkat("../../../devices/pci0000:00/0000:00:01.0/0000:01:00.0", root,
                  PCI_DEVICES "/0000:01:00.0") != 0 ||
        symlinkat("../../../devices/pci0000:00/0000:00:01.0", root, PCI_DEVICES "/0000:00:01.0") != 0 ||
        symlinkat("amdgpu", root, GPU "driver") != 0 || symlinkat("xe", root, INTEL "driver") != 0 ||
        symlinkat("habanalabs", root, GAUDI "driver") != 0)
        abort();
    char *ids = format_text("%s/pci.ids", folder);
    setenv("GPUINV_PCI_IDS", ids, true);
    free(ids);
    pipe_file = memfd_create("pipe", 0);
}

static void rewind_and_empty(int file)
{
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0)
        abort();
}

static void speak(const struct job *job, struct buffer *lines, void *context)
{
    (void)context;
    static struct mailbox mailbox;
    if (job->walker->library || job->library)
        return;
    struct emitter emitter = {.pipe = pipe_file, .mailbox = &mailbox, .devices = ALL_DEVICES};
    struct job rooted = *job;
    rooted.root = root;
    rewind_and_empty(pipe_file);
    job->walker->walk(&emitter, &rooted);
    emit_end(&emitter);
    buffer_free(&emitter.line);
    lseek(pipe_file, 0, SEEK_SET);
    files_read_all(pipe_file, SIZE_MAX, lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder)
        make_tree();
    for (size_t i = 0; i < COUNT(paths); i++) {
        const char *part;
        size_t length = take_part(&data, &size, &part);
        rewind_and_empty(files[i]);
        files_write_all(files[i], part, length);
    }
    describe_and_check(speak, NULL);
    return 0;
}
