/* Deciding whether a card is usable. */
#include "base/text.h"
#include "collect/cuda_abi.h"
#include "collect/nvml_abi.h"
#include "collect/pci_ids.h"
#include "inventory/card.h"

static bool has_failed(const struct record *record)
{
    return record->outcome == OUTCOME_FAILED || record->outcome == OUTCOME_FAULT;
}

static bool blame(struct card *card, const struct answer *answer, const struct record *record)
{
    card->culprit = answer;
    card->cause = record;
    return true;
}

static bool is_lost(struct card *card)
{
    if (cJSON_IsFalse(json_get(card_attributes(card, &pci_walker), "responding")))
        return true;
    for (size_t i = 0; i < card->view_count; i++) {
        const struct view *view = card->views[i];
        const struct walker *walker = view->answer->job.walker;
        bool is_handle = walker == &nvml_walker || walker == &cuda_walker;
        bool is_file = walker == &amdgpu_walker || (walker == &pci_walker && !view->is_part);
        if (is_handle ? has_failed(view->record) : is_file && view->record->outcome == OUTCOME_FAULT)
            return blame(card, view->answer, view->record);
    }
    return false;
}

static bool is_passthrough_driver(const char *driver)
{
    /* gim is AMD's host driver, which only hands out virtual functions. */
    return text_contains(driver, "vfio") || text_has_word("pci-stub pciback xen-pciback gim", driver);
}

/* A container or an ordinary user that may not open the devices learns nothing from what fails then.
 * With the kernel driver bound, "not loaded" means that the device files were not passed in. */
static bool is_shut_out(const struct node *node)
{
    const struct answer *nvml = collection_find(node->collection, &nvml_walker);
    const struct answer *cuda = collection_find(node->collection, &cuda_walker);
    return (nvml &&
            (nvml->walk.outcome == OUTCOME_DENIED || record_code(&nvml->walk) == NV_DRIVER_NOT_LOADED)) ||
           (cuda && cuda->walk.outcome == OUTCOME_DENIED);
}

static bool library_fails_for(const struct node *node, const struct card *card, const struct answer *answer)
{
    const struct walker *walker = answer->job.walker;
    if (!has_failed(&answer->walk))
        return false;
    if (walker == &nvml_walker || walker == &cuda_walker)
        return card_is_nvidias(card) && !is_shut_out(node);
    /* An ICD that has no path never loaded: its file is a leftover, and nothing is installed. */
    if (walker != &opencl_walker || view_icd_vendor(answer->job.library) != card->vendor || !card->vendor)
        return false;
    if (answer->walk.outcome == OUTCOME_FAILED && !answer->path)
        return false;
    return card->vendor != VENDOR_NVIDIA || (card_is_nvidias(card) && !is_shut_out(node));
}

/* The higher, the more a failure says about the cause. */
static int rank_of(const struct answer *answer)
{
    uint64_t code = record_code(&answer->walk);
    if (answer->job.walker == &nvml_walker)
        return code == NV_LIB_RM_VERSION_MISMATCH ? 5 : 3;
    if (answer->job.walker != &cuda_walker)
        return 1;
    return code >= CUDA_CODE_SYSTEM_NOT_READY && code <= CUDA_CODE_COMPAT_NOT_SUPPORTED_ON_DEVICE ? 4 : 2;
}

static bool has_driver_error(const struct node *node, struct card *card)
{
    const struct collection *collection = node->collection;
    for (const struct answer *answer = collection->answers; answer < collection->answers + collection->count;
         answer++)
        if (library_fails_for(node, card, answer) &&
            (!card->culprit || rank_of(answer) > rank_of(card->culprit)))
            blame(card, answer, &answer->walk);
    for (size_t i = 0; i < card->view_count && !card->culprit; i++) {
        const struct view *view = card->views[i];
        bool is_vendors = view->answer->job.walker == &amdgpu_walker ||
                          (card->vendor && view_icd_vendor(view->answer->job.library) == card->vendor);
        if (is_vendors && has_failed(view->record))
            blame(card, view->answer, view->record);
    }
    return card->culprit != NULL;
}

void card_judge(const struct node *node, struct card *card)
{
    const struct view *pci = card_view(card, &pci_walker);
    const char *driver = pci ? json_text(pci->record->attributes, "driver") : NULL;
    if (is_lost(card))
        card->state = STATE_LOST;
    else if (pci && !driver && pci->record->outcome == OUTCOME_OK)
        card->state = STATE_NO_DRIVER;
    else if (driver && is_passthrough_driver(driver))
        card->state = STATE_PASSTHROUGH;
    else if (has_driver_error(node, card))
        card->state = STATE_DRIVER_ERROR;
    else
        card->state = card_answers(card, NULL) ? STATE_READY : STATE_UNKNOWN;
}
