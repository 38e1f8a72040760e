/* Checks of whether the node has all its GPUs. */
#include "base/text.h"
#include "checks/board.h"
#include "checks/checks.h"

#include <inttypes.h>

#define MISSING_ADVICE "Drain the node and power-cycle it; if the GPU stays away, reseat or replace it."

bool gpu_state_is_in_doubt(const cJSON *document, const cJSON *gpu)
{
    return gpu_waits_for_fabric(document, gpu) ||
           (document_gpu_is(gpu, STATE_UNKNOWN) &&
            (!json_is_true(document, DOCUMENT(complete)) || evidence_health_source(document, gpu)));
}

struct census {
    uint64_t usable;
    uint64_t in_doubt; /* they may be usable, for all that this run could see */
    bool is_expected;
    uint64_t expected;
};

static struct census take_census(const struct subject *subject)
{
    const cJSON *document = subject->document;
    struct census census = {0};
    census.is_expected = json_to_unsigned(document, DOCUMENT(summary.expected_gpu_count), &census.expected);
    for (const cJSON *gpu = subject->gpus->child; gpu; gpu = gpu->next) {
        if (!document_counts_gpu(subject->gpus, gpu))
            continue;
        census.usable += document_gpu_is_ready(gpu) || document_gpu_is(gpu, STATE_PASSTHROUGH);
        census.in_doubt += gpu_state_is_in_doubt(document, gpu);
    }
    return census;
}

bool gpu_count_is_in_doubt(const struct subject *subject)
{
    struct census census = take_census(subject);
    if (!census.is_expected || census.usable == census.expected)
        return false;
    /* Only the bus tells an integrated GPU from a card, and a partition from a whole GPU. */
    if (evidence_node_gap(subject->document, AREA_PCIE).source)
        return true;
    return census.usable < census.expected &&
           (census.usable + census.in_doubt >= census.expected || evidence_may_lack_gpus(subject->document));
}

void check_gpu_count(const struct subject *subject)
{
    struct census census = take_census(subject);
    bool may_be_more = census.in_doubt && census.usable < census.expected;
    if (census.is_expected && census.usable != census.expected && !gpu_count_is_in_doubt(subject))
        raise_finding(subject,
                      "GPUs ready or passed through: %s%" PRIu64 ", expected: %" PRIu64
                      ". See the state of each; one that is not listed at all is off the PCI bus, or the "
                      "expected number is wrong.",
                      may_be_more ? "at most " : "", census.usable + (may_be_more ? census.in_doubt : 0),
                      census.expected);
}

/* An integrated GPU stands in for none. */
bool has_expected_cards(const struct subject *subject)
{
    struct census census = take_census(subject);
    return census.is_expected && census.expected == document_count_cards(subject->gpus);
}

/* A module on an adapter has no link and no fabric. */
static bool is_wired(const cJSON *gpu)
{
    return document_count_active(json_get(gpu, GPU(links))) || json_get(gpu, GPU(fabric.state)) ||
           !text_equal(json_text(gpu, GPU(pci.vendor_id)), "10de") || json_is_true(gpu, GPU(settings.mig));
}

/* Both are 0 where the GPUs fill their board, or nothing tells its size. */
struct shortfall {
    size_t places;
    size_t modules;
};

static struct shortfall measure_board(const struct subject *subject)
{
    enum {
        WITH_SWITCHES = 8
    };
    const struct board *board = NULL;
    size_t modules = 0;
    size_t nvidia_cards = 0;
    bool is_a_board = false;
    for (const cJSON *gpu = subject->gpus->child; gpu; gpu = gpu->next) {
        const struct board *own = board_of(gpu);
        board = board ? board : own;
        modules += own && text_equal(own->vendor_id, board->vendor_id);
        is_a_board |= own && (is_wired(gpu) || own->fewest_left == 1);
        nvidia_cards += text_equal(json_text(gpu, GPU(pci.vendor_id)), "10de");
    }
    size_t size = 0;
    if (json_count(subject->document, DOCUMENT(summary.nvswitch_count))) {
        /* Modules that are newer than this program cannot be told from a card for the display. */
        modules = board ? modules : nvidia_cards < WITH_SWITCHES ? nvidia_cards : WITH_SWITCHES;
        size = !modules || modules % WITH_SWITCHES ? WITH_SWITCHES : 0;
    } else if (is_a_board && board->smallest && modules >= board->fewest_left && modules % board->smallest) {
        size = board->smallest;
    }
    return size && evidence_of_bare_metal(subject->document)
               ? (struct shortfall){(modules / size + 1) * size, modules}
               : (struct shortfall){0};
}

/* Returns how many the log names. It outlives a reset, so only a GPU that is still away counts. */
static size_t list_fallen(const struct subject *subject, struct buffer *addresses)
{
    enum {
        FALLEN_OFF_THE_BUS = 79
    };
    size_t count = 0;
    const cJSON *xid;
    cJSON_ArrayForEach (xid, json_get(subject->document, DOCUMENT(host.xids))) {
        const char *address = json_text(xid, XID(address));
        if (json_count(xid, XID(code)) == FALLEN_OFF_THE_BUS &&
            text_equal(json_text(xid, XID(kind)), "xid") && address &&
            !document_find_device(subject->document, address))
            buffer_format(addresses, "%s%s", count++ ? ", " : "", address);
    }
    return count;
}

void check_missing_gpus(const struct subject *subject)
{
    if (!evidence_has_pci_list(subject->document) || has_expected_cards(subject) ||
        past_lacks_gpus(subject->document))
        return;
    struct buffer addresses = {0};
    struct shortfall board = measure_board(subject);
    if (list_fallen(subject, &addresses))
        raise_finding(subject,
                      "The GPU at %s fell off the PCI bus (Xid 79), and is not back. " MISSING_ADVICE,
                      addresses.data);
    else if (board.places)
        raise_finding(subject,
                      "The board has places for %zu GPUs, but %zu are on the PCI bus. Drain the node and "
                      "power-cycle it; if a GPU is out on purpose, set expect-gpus.",
                      board.places, board.modules);
    buffer_free(&addresses);
}

size_t checks_count_missing_gpus(const cJSON *document)
{
    struct subject subject = {.document = document, .gpus = json_get(document, DOCUMENT(gpus))};
    struct buffer addresses = {0};
    size_t fallen = list_fallen(&subject, &addresses);
    buffer_free(&addresses);
    struct shortfall board = measure_board(&subject);
    return board.places - board.modules > fallen ? board.places - board.modules : fallen;
}
