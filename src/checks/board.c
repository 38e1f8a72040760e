/* The boards that gpuinv knows. NVIDIA's ids are those of g_nv_name_released.h in its driver. */
#include "checks/board.h"

#include "base/text.h"

/* The A800 and H800 are sold with fewer links than their chips have. Older modules are also found alone or in
 * pairs on adapters, and a Grace tray may have one superchip. The first row that fits counts. */
/* clang-format off */
static const struct board boards[] = {
    {"A800-SXM",       "10de", "20bd 20f3",           8,  8, 4, 3},
    {"NVIDIA H800",    "10de", "2324",                8,  8, 4, 3},
    {"A100-SXM",       "10de", "20b0 20b2 20b3",      12, 8, 4, 3},
    {"GB200",          "10de", "2941",                18, 4, 4, 3},
    {"GB300",          "10de", "31c2",                18, 4, 4, 3},
    {"NVIDIA B200",    "10de", "2901",                18, 8, 8, 1},
    {"NVIDIA B300",    "10de", "3182",                18, 8, 8, 1},
    {"V100-SXM",       "10de", "1db1 1db5 1db8 1df5", 0,  8, 0, 0},
    {"H100 80GB HBM3", "10de", "2330 2335 2339",      18, 8, 4, 3},
    {"SXM",            "10de", "2329 232c",           0,  8, 0, 0},
    {NULL,             "1002", AMD_OAM_MODULES,       0,  8, 8, 5},
    {NULL,             "1da3", "1020 1060",           0,  8, 8, 5}, /* Gaudi 2 and 3 */
};
/* clang-format on */

const struct board *board_of(const cJSON *gpu)
{
    const char *model = json_text(gpu, GPU(model));
    if (text_contains(model, "PCIe") || text_has_word(model, "NVL") ||
        text_equal(json_text(gpu, GPU(kind)), "virtual"))
        return NULL;
    const char *vendor_id = json_text(gpu, GPU(pci.vendor_id));
    const char *device_id = json_text(gpu, GPU(pci.device_id));
    for (const struct board *board = boards; board < boards + COUNT(boards); board++)
        if (text_equal(vendor_id, board->vendor_id) && ((board->name && text_contains(model, board->name)) ||
                                                        text_has_word(board->device_ids, device_id)))
            return board;
    return NULL;
}

/* One that has lost its driver goes by another name, but is still on the board. */
bool board_has_twin(const struct subject *subject, const cJSON *other)
{
    return json_agree(subject->gpu, other,
                      evidence_answers(subject->document, other, ROLE_MANAGEMENT) ? GPU(model)
                                                                                  : GPU(pci.device_id));
}

bool board_is_whole(const struct subject *subject)
{
    enum {
        USUAL_BOARD = 8,
        SMALLEST_BOARD = 4
    };
    const struct board *board = board_of(subject->gpu);
    size_t count = 0;
    for (const cJSON *other = subject->gpus->child; other; other = other->next)
        count += board_has_twin(subject, other);
    return count >= (board ? board->gpus : gpu_is_in_guest(subject) ? USUAL_BOARD : SMALLEST_BOARD);
}
