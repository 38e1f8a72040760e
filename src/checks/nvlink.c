/* Checks of a GPU's NVLinks, against what its board should have. */
#include "checks/nvlink.h"

#include "base/text.h"
#include "checks/board.h"

/* The driver shows no links in MIG mode, and a host of vGPUs trains them only when a guest starts. Where a
 * query failed, the GPU may be in any such mode. */
bool nvlinks_are_wanted(const struct subject *subject, const cJSON *gpu)
{
    struct gap gap = evidence_gpu_gap(subject->document, gpu, AREA_LINKS);
    return text_equal(json_text(gpu, GPU(pci.vendor_id)), "10de") &&
           (document_gpu_is_ready(gpu) || document_gpu_is(gpu, STATE_DRIVER_ERROR)) &&
           !text_equal(json_text(gpu, GPU(kind)), "virtual") &&
           !text_starts(json_text(gpu, GPU(settings.virtualization)), "host_") &&
           !json_is_true(gpu, GPU(settings.nvlink_disabled)) &&
           !json_is_true(gpu, GPU(settings.protected_pcie)) &&
           !json_is_true(gpu, GPU(settings.confidential_computing)) &&
           !json_is_true(gpu, GPU(settings.mig)) && !gap.source;
}

/* The GPU itself is one of them. */
struct twins {
    size_t count;
    size_t linkable; /* those that should have links */
    size_t most_active;
    bool have_switch;
};

static struct twins survey(const struct subject *subject)
{
    struct twins twins = {0};
    for (const cJSON *other = subject->gpus->child; other; other = other->next) {
        if (!board_has_twin(subject, other))
            continue;
        const cJSON *links = json_get(other, GPU(links));
        size_t active = document_count_active(links);
        twins.count++;
        twins.linkable += nvlinks_are_wanted(subject, other);
        twins.most_active = active > twins.most_active ? active : twins.most_active;
        for (const cJSON *link = links->child; link; link = link->next)
            twins.have_switch |= text_equal(json_text(link, LINK(peer_kind)), "switch");
    }
    return twins;
}

struct links {
    size_t active;
    size_t expected; /* 0 when they cannot be judged */
    bool are_starting;
};

static size_t count_expected(const struct subject *subject, const struct twins *twins, size_t active,
                             size_t listed)
{
    enum {
        SMALLEST_BOARD = 4
    };
    const struct board *board = board_of(subject->gpu);
    /* B200's switches are not on the PCI bus. */
    bool is_switched =
        twins->have_switch || (board && (json_count(subject->document, DOCUMENT(summary.nvswitch_count)) ||
                                         json_get(subject->gpu, GPU(fabric.state))));
    /* The links to GPUs that a guest was not given are off. Switches treat its own GPUs alike. */
    if (gpu_is_in_guest(subject) && !board_is_whole(subject))
        return is_switched ? twins->most_active : 0;
    /* A GPU joins its fabric over its links, so a driver that shows none at all has only kept them to itself.
     */
    if (!listed && !twins->most_active &&
        text_equal(json_text(subject->gpu, GPU(fabric.state)), FABRIC_COMPLETED))
        return 0;
    /* Without switches, links lead only to peers that use theirs. On the smallest board each GPU has the same
     * peers; on a larger one, nothing tells which are its own. */
    if (!is_switched && twins->linkable < twins->count)
        return !board || twins->count != SMALLEST_BOARD || twins->linkable < 2 ? 0
               : twins->most_active || !board->links
                   ? twins->most_active
                   : board->links / (SMALLEST_BOARD - 1) * (twins->linkable - 1);
    /* Bridges leave links unused, and a module can sit alone on an adapter. */
    if (!is_switched && (active || !board || twins->count < SMALLEST_BOARD))
        return active ? twins->most_active : 0;
    size_t own = board && board->links && (!listed || board->links <= listed) ? board->links
                 : is_switched                                                ? listed
                                                                              : 0;
    return own > twins->most_active ? own : twins->most_active;
}

static struct links judge(const struct subject *subject)
{
    const cJSON *gpu = subject->gpu;
    size_t listed = (size_t)cJSON_GetArraySize(json_get(gpu, GPU(links)));
    struct links links = {.active = document_count_active(json_get(gpu, GPU(links)))};
    /* Nearly every GPU of a fleet has all the links of its board, and needs no survey. */
    const struct board *board = board_of(gpu);
    if (board && board->links && links.active >= board->links)
        return links;
    if (!nvlinks_are_wanted(subject, gpu) || (!listed && !evidence_get(subject->document, gpu, GPU(links))))
        return links;
    struct twins twins = survey(subject);
    links.expected = count_expected(subject, &twins, links.active, listed);
    /* Before Hopper there is no fabric state, and Fabric Manager brings all links up together. */
    const char *state = json_text(gpu, GPU(fabric.state));
    links.are_starting = links.active < links.expected && evidence_is_early(subject->document) &&
                         (state ? !text_equal(state, FABRIC_COMPLETED) : !twins.most_active);
    return links;
}

bool nvlinks_are_starting(const struct subject *subject)
{
    return evidence_is_early(subject->document) && judge(subject).are_starting;
}

void check_nvlink_isolation(const struct subject *subject)
{
    bool has_link = json_is_true(json_get(subject->gpu, GPU(links))->child, LINK(active));
    struct links links = has_link ? (struct links){0} : judge(subject);
    if (links.expected && !links.active && !links.are_starting)
        raise_finding(subject,
                      "None of its %zu NVLinks is up, so jobs on several GPUs fail or crawl. Drain the node, "
                      "check Fabric Manager's log, and reset the GPUs.",
                      links.expected);
}

void check_nvlinks(const struct subject *subject)
{
    bool has_links = json_get(subject->gpu, GPU(links))->child;
    struct links links = has_links ? judge(subject) : (struct links){0};
    if (links.active && links.active < links.expected && !links.are_starting)
        raise_finding(subject,
                      "Only %zu of its %zu NVLinks are up. Check nvidia-smi nvlink -s and Fabric Manager's "
                      "log, then reset the GPUs.",
                      links.active, links.expected);
}
