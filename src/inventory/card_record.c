/* Merging a card's views into its entry in gpus[]. Where they disagree, the more trusted one wins. */
#include "base/text.h"
#include "base/vendors.h"
#include "inventory/card.h"

#include <inttypes.h>

static cJSON *list_sources(const struct card *card)
{
    source_set seen = 0;
    for (size_t i = 0; i < card->view_count; i++)
        if (view_role(card->views[i]) != ROLE_NOTES && card->views[i]->record->attributes->child)
            seen |= source_bit(card->views[i]->answer->job.source);
    if (!seen)
        seen = source_bit(card->views[0]->answer->job.source);
    cJSON *names = cJSON_CreateArray();
    for (const struct source *const *source = sources; *source; source++)
        if (seen & source_bit(*source))
            json_append(names, json_string((*source)->name));
    return names;
}

static cJSON *describe_reason(const struct diagnosis *diagnosis)
{
    if (diagnosis->state != STATE_LOST && diagnosis->state != STATE_DRIVER_ERROR)
        return NULL;
    const struct job *job = &diagnosis->answer->job;
    cJSON *reason = cJSON_CreateObject();
    json_set(reason, STATE_REASON(cause), json_string(diagnosis->cause ? diagnosis->cause : CAUSE_OTHER));
    json_set(reason, STATE_REASON(source), json_string(job->source->name));
    json_set(reason, STATE_REASON(library), json_string(diagnosis->answer->path));
    json_set(reason, STATE_REASON(message),
             diagnosis->failed
                 ? json_take_string(error_describe(job->library ? job->library : job->source->name,
                                                   diagnosis->failed->failure))
                 : json_string(diagnosis->symptom));
    return reason;
}

/* Then compute APIs see one partition, even where they give it the card's own address and name. */
static bool is_partitioned(const struct card *card)
{
    for (size_t i = 0; i < card->view_count; i++) {
        const struct view *view = card->views[i];
        if (view_role(view) != ROLE_BUS &&
            (view->is_part || view->is_split || json_get(view->facts, GPU(partitions))))
            return true;
    }
    return false;
}

static void take_facts(cJSON *gpu, struct view *view, bool partitioned)
{
    /* A driver that cannot tell the size may say 0. */
    if (!json_count(view->facts, GPU(memory_bytes)))
        cJSON_Delete(json_detach(view->facts, GPU(memory_bytes)));
    if (view->is_part ||
        (partitioned && (view_role(view) == ROLE_COMPUTE || view_role(view) == ROLE_PORTABLE))) {
        cJSON_Delete(json_detach(view->facts, GPU(memory_bytes)));
        cJSON_Delete(json_detach(view->facts, GPU(compute.units)));
    }
    if (view->is_part)
        cJSON_Delete(json_detach(view->facts, GPU(model)));
    json_fill(gpu, view->facts);
    view->facts = NULL;
}

static cJSON *make_fallbacks(const struct card *card, const cJSON *gpu)
{
    cJSON *fallbacks = cJSON_CreateObject();
    const char *vendor_id = json_text(gpu, GPU(pci.vendor_id));
    const char *device_id = json_text(gpu, GPU(pci.device_id));
    json_set(fallbacks, GPU(kind), json_string("discrete"));
    json_set(fallbacks, GPU(class), json_string("gpu"));
    if (card->vendor)
        json_set(fallbacks, GPU(vendor), json_take_string(format_text("%04" PRIx64, card->vendor)));
    if (vendor_id && device_id)
        json_set(fallbacks, GPU(model), json_take_string(format_text("%s:%s", vendor_id, device_id)));
    json_set(fallbacks, GPU(partitions), cJSON_CreateArray());
    json_set(fallbacks, GPU(links), cJSON_CreateArray());
    return fallbacks;
}

cJSON *card_describe(struct card *card)
{
    cJSON *gpu = cJSON_CreateObject();
    json_set(gpu, GPU(id), json_string(card->id));
    json_set(gpu, GPU(state), json_string(state_name(card->diagnosis.state)));
    json_set(gpu, GPU(state_reason), describe_reason(&card->diagnosis));
    json_set(gpu, GPU(seen_by), list_sources(card));
    json_set(gpu, GPU(vendor), json_string(vendor_name(card->vendor)));

    /* sysfs knows best about the bus, and least about everything else. */
    const struct view *pci = card_bus_view(card);
    json_set(gpu, GPU(pci), pci ? json_detach(pci->facts, GPU(pci)) : NULL);
    json_set(gpu, GPU(kind), pci ? json_copy(json_get(pci->facts, GPU(kind))) : NULL);
    json_set(gpu, GPU(class), pci ? json_copy(json_get(pci->facts, GPU(class))) : NULL);
    bool partitioned = is_partitioned(card);
    for (size_t i = pci ? 1 : 0; i < card->view_count; i++)
        if (view_role(card->views[i]) != ROLE_BUS)
            take_facts(gpu, card->views[i], partitioned);
    if (pci)
        take_facts(gpu, card->views[0], false);
    json_fill(gpu, make_fallbacks(card, gpu));
    /* The link of a GPU inside a processor is only a placeholder. */
    if (text_equal(json_text(gpu, GPU(kind)), "integrated"))
        cJSON_Delete(json_detach(gpu, GPU(pci.link)));
    if (card->has_address)
        json_set_path(gpu, GPU(pci.address), json_string(card->id));
    else
        cJSON_Delete(json_detach(gpu, GPU(pci)));

    for (size_t i = 1; i < card->view_count && view_role(card->views[i]) == ROLE_BUS; i++) {
        cJSON *partition = cJSON_CreateObject();
        json_set(partition, PARTITION(kind), json_string("sriov"));
        json_set(partition, PARTITION(address), json_string(address_text(card->views[i]->addresses[0]).text));
        json_append(json_get(gpu, GPU(partitions)), partition);
    }

    return gpu;
}
