/* Checks of an AMD GPU's XGMI links. */
#include "base/text.h"
#include "checks/board.h"
#include "document/paths.h"

#include <inttypes.h>

/* Modules that are built into a hive. The MI100 and MI210 are cards, whose bridges are optional. */
#define MESHED_MODULES "74a0 " AMD_OAM_MODULES /* each has a link to every other */
#define OTHER_MODULES "7408 740c"
/* A hypervisor may hide all their links, so only their twins can tell. */
#define VIRTUAL_FUNCTIONS "74b4 74b5 74b6 74b9 74bc 74bd 75b0 75b3"

struct hive {
    size_t own;   /* links of the GPU itself */
    size_t most;  /* links of its best twin */
    size_t peers; /* other GPUs with its hive id */
    size_t twins; /* other GPUs with its chip */
    size_t linked_twins;
};

static size_t whole_board(const cJSON *gpu)
{
    return json_is_true(gpu, GPU(server_grade)) ? 4 : 8;
}

/* All zeros for a GPU that is not judged. */
static struct hive survey(const struct subject *subject, const char *modules)
{
    const cJSON *gpu = subject->gpu;
    const cJSON *links = evidence_get(subject->document, gpu, GPU(links));
    struct hive hive = {0};
    if (!links || !document_gpu_is_ready(gpu) || !text_equal(json_text(gpu, GPU(pci.vendor_id)), "1002") ||
        !text_has_word(modules, json_text(gpu, GPU(pci.device_id))))
        return hive;
    hive.own = document_count_active(links);
    for (const cJSON *other = subject->gpus->child; other; other = other->next) {
        if (other == gpu || !document_gpu_is_ready(other) || !json_agree(gpu, other, GPU(pci.device_id)))
            continue;
        size_t theirs = document_count_active(json_get(other, GPU(links)));
        hive.twins++;
        hive.linked_twins += theirs != 0;
        hive.most = theirs > hive.most ? theirs : hive.most;
        /* One that has no link at all has a finding of its own, and is no fault of the others. */
        hive.peers +=
            theirs && json_get(gpu, GPU(fabric.hive_id)) && json_agree(gpu, other, GPU(fabric.hive_id));
    }
    return hive;
}

/* A guest with a few of a board's GPUs has no links. */
void check_xgmi_isolation(const struct subject *subject)
{
    struct hive hive = survey(subject, MESHED_MODULES " " OTHER_MODULES " " VIRTUAL_FUNCTIONS);
    bool is_on_whole_board = hive.twins + 1 >= whole_board(subject->gpu) &&
                             !text_equal(json_text(subject->gpu, GPU(kind)), "virtual");
    if (!hive.own && (hive.most || is_on_whole_board))
        raise_finding(subject, "It has no XGMI link to any other GPU, so jobs on several GPUs fail or crawl. "
                               "Drain the node, look in dmesg, and power-cycle it.");
}

static void report_lacking_peers(const struct subject *subject, size_t own, size_t expected)
{
    struct buffer peers = {0};
    size_t named = 0;
    for (const cJSON *other = subject->gpus->child; other; other = other->next)
        if (other != subject->gpu && document_count_active(json_get(other, GPU(links))) &&
            json_agree(subject->gpu, other, GPU(pci.device_id)) && !paths_count_links(subject->gpu, other))
            buffer_format(&peers, "%s%s", named++ ? ", " : ", and none to ", json_text(other, GPU(id)));
    /* Where there are more than it lacks, some belong to another hive, and nothing tells which. */
    raise_finding(subject,
                  "It has XGMI links to only %zu of its %zu peers%s. Check amd-smi xgmi and dmesg, then "
                  "power-cycle the node.",
                  own, expected, own + named <= expected ? buffer_text(&peers) : "");
    buffer_free(&peers);
}

void check_xgmi_links(const struct subject *subject)
{
    struct hive hive = survey(subject, MESHED_MODULES);
    uint64_t down = json_count(subject->gpu, GPU(health.xgmi_links_down));
    size_t expected = hive.peers > hive.most ? hive.peers : hive.most;
    /* A board whose hive has split has fewer peers on each side. */
    if (hive.twins + 1 == whole_board(subject->gpu) && hive.linked_twins > expected)
        expected = hive.linked_twins;
    if (hive.own && hive.own < expected)
        report_lacking_peers(subject, hive.own, expected);
    /* A guest with a part of a board sees the links to the rest as down. */
    else if (down && board_is_whole(subject) && !evidence_is_early(subject->document))
        raise_finding(subject,
                      "XGMI links that are down: %" PRIu64
                      ". Check amd-smi xgmi and dmesg, then power-cycle the node.",
                      down);
}
