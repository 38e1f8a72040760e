/* The topology as a list of pairs, and as the matrix that nvidia-smi topo has made familiar. */
#include "render/topology.h"

#include "base/text.h"
#include "document/document.h"
#include "document/evidence.h"
#include "document/paths.h"
#include "render/columns.h"

#include <ctype.h>
#include <stdlib.h>

struct topology_keys {
    char paths;
    char from, to, pcie, links; /* of each of them */
};
#define TOPOLOGY(path) KEY_PATH(topology_keys, path)

struct end {
    const cJSON *device;
    const struct device_kind *kind;
    size_t number;
};

/* GPUs, then NICs, then one without a device. The caller frees the array. */
static struct end *list_ends(const cJSON *document)
{
    struct end *ends = NULL;
    size_t count = 0;
    for (const struct device_kind *kind = device_kinds; kind < device_kinds + DEVICE_KINDS; kind++) {
        size_t number = 0;
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, kind->list)) {
            ends = grow(ends, count, sizeof *ends);
            ends[count++] = (struct end){device, kind, number++};
        }
    }
    return grow(ends, count, sizeof *ends);
}

struct pairs {
    const cJSON *document;
    struct end *ends;
    const struct end *from;
    const struct end *to;
};

static cJSON *next_path(void *context)
{
    struct pairs *pairs = context;
    if (pairs->to->device && !(++pairs->to)->device && (++pairs->from)->device)
        pairs->to = pairs->from + 1;
    if (!pairs->to->device)
        return NULL;
    const cJSON *from = pairs->from->device;
    const cJSON *to = pairs->to->device;
    cJSON *path = cJSON_CreateObject();
    json_set(path, TOPOLOGY(from), json_copy(json_get(from, GPU(id))));
    json_set(path, TOPOLOGY(to), json_copy(json_get(to, GPU(id))));
    json_set(path, TOPOLOGY(pcie), json_string(pcie_path_name(paths_find_pcie(pairs->document, from, to))));
    if (pairs->to->kind == &device_kinds[NICS] ||
        (evidence_get(pairs->document, from, GPU(links)) && evidence_get(pairs->document, to, GPU(links))))
        json_set(path, TOPOLOGY(links), json_unsigned(paths_count_links(from, to)));
    return path;
}

struct long_list topology_open(const cJSON *document)
{
    static const cJSON nothing = {.type = cJSON_Object};
    struct pairs *pairs = allocate(1, sizeof *pairs);
    struct end *ends = list_ends(document);
    *pairs = (struct pairs){document, ends, ends, ends};
    return (struct long_list){TOPOLOGY(paths), next_path, pairs, .rest = &nothing};
}

void topology_close(struct long_list paths)
{
    free(((struct pairs *)paths.context)->ends);
    free(paths.context);
}

static char *show_path(const cJSON *document, const cJSON *from, const cJSON *to)
{
    if (from == to)
        return copy_text("X");
    size_t links = paths_count_links(from, to);
    if (links)
        return format_text(
            "%s%zu",
            text_equal(json_text(cJSON_GetArrayItem(json_get(from, GPU(links)), 0), LINK(kind)), "xgmi")
                ? "XGMI"
                : "NV",
            links);
    const char *name = pcie_path_name(paths_find_pcie(document, from, to));
    char *text = copy_text(name ? name : "?");
    for (char *at = text; *at; at++)
        *at = (char)toupper(*at);
    return text;
}

static char *show_end(const struct end *end)
{
    return format_text("%s%zu", end->kind->noun, end->number);
}

/* Takes the text. */
static void add_cell(struct buffer *out, char *text, size_t width, bool is_last)
{
    buffer_format(out, "%-*s%s", is_last ? 0 : (int)width, text, is_last ? "\n" : "  ");
    free(text);
}

static void print_matrix(const cJSON *document, const struct end *ends, struct sink *sink)
{
    size_t width = strlen("GPU0");
    for (const struct end *end = ends; end->device; end++) {
        size_t own = strlen(end->kind->noun) + strlen(text_from_unsigned(end->number).text);
        own = text_equal(json_text(cJSON_GetArrayItem(json_get(end->device, GPU(links)), 0), LINK(kind)),
                         "xgmi") &&
                      own < strlen("XGMI1")
                  ? strlen("XGMI1")
                  : own;
        width = own > width ? own : width;
    }
    add_cell(&sink->text, copy_text(" "), width, false);
    for (const struct end *end = ends; end->device; end++)
        add_cell(&sink->text, show_end(end), width, !end[1].device);
    for (const struct end *from = ends; from->device && sink_drain(sink); from++) {
        add_cell(&sink->text, show_end(from), width, false);
        for (const struct end *to = ends; to->device; to++)
            add_cell(&sink->text, show_path(document, from->device, to->device), width, !to[1].device);
    }
}

static void print_devices(const struct end *ends, struct buffer *out)
{
    struct columns columns = {.width = 6};
    columns_add_heading(&columns, "DEVICE ID NAME NUMA CPUS MODEL");
    for (const struct end *end = ends; end->device; end++) {
        columns_take(&columns, show_end(end));
        columns_add(&columns, json_text(end->device, GPU(id)));
        columns_take(&columns, show_nic_names(end->device));
        columns_take(&columns, show_value(json_get(end->device, GPU(pci.numa_node))));
        columns_add(&columns, json_text(end->device, GPU(pci.local_cpus)));
        columns_add(&columns, json_text(end->device, GPU(model)));
    }
    columns_print(&columns, out);
}

void topology_print(struct sink *sink, void *document)
{
    struct buffer *out = &sink->text;
    struct end *ends = list_ends(document);
    if (ends->device) {
        print_matrix(document, ends, sink);
        buffer_add(out, "\n");
        print_devices(ends, out);
        buffer_add(out, "\n"
                        "NV#, XGMI#  that many NVLinks or XGMI links, direct or through switches\n"
                        "PIX         through one PCIe switch at most\n"
                        "PXB         through several PCIe switches, but not the processor\n"
                        "PHB         through one root complex of the processor\n"
                        "NODE        between root complexes of one NUMA node\n"
                        "SYS         between NUMA nodes\n"
                        "?           the PCI tree does not tell, as in many virtual machines\n");
    } else {
        buffer_add(out, "No GPUs or NICs were seen.\n");
    }
    free(ends);
}
