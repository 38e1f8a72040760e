/* Comparing the sources of two documents. */
#include "document/sight.h"

#include "base/address.h"
#include "base/text.h"

static struct sight survey(const cJSON *document, const cJSON *beside)
{
    struct sight sight = {.document = document, .other = beside};
    bool is_explained = json_is_true(document, DOCUMENT(complete));
    for (const struct source *const *source = sources; *source; source++)
        sight.sees_less_around |= source_role(*source) == ROLE_NO_GPUS &&
                                  status_is_sound(document_source_status(beside, (*source)->name)) &&
                                  !status_is_sound(document_source_status(document, (*source)->name));
    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources))) {
        const char *own = json_text(source, SOURCE(status));
        const char *other = document_source_status(beside, source->string);
        const struct source *known = source_find(source->string);
        if (known && source_role(known) == ROLE_NO_GPUS) {
            is_explained |= status_lowers_complete(source->string, own);
            continue;
        }
        /* A source that the other side's version lacks hides nothing that both could have seen. */
        if (!own || (!other && !text_equal(own, SOURCE_PARTIAL) && !text_equal(own, SOURCE_FAILED)))
            continue;
        is_explained |= status_lowers_complete(source->string, own);
        if (!status_is_sound(own) || (text_equal(own, SOURCE_ABSENT) && text_equal(other, SOURCE_OK)))
            sight.unseen |= source_bit(known);
        if (text_equal(own, SOURCE_SKIPPED) && !text_equal(other, SOURCE_SKIPPED) &&
            (status_lowers_complete(source->string, own) || !text_equal(other, SOURCE_ABSENT)))
            sight.skipped |= source_bit(known);
    }
    /* A --device-type filter leaves no other trace. */
    if (!is_explained)
        sight.unseen |= sources_in_role(ROLE_PORTABLE);
    return sight;
}

void sight_compare(const cJSON *first, const cJSON *second, struct sight sights[2])
{
    sights[0] = survey(first, second);
    sights[1] = survey(second, first);
    sights[0].differs = sights[1].differs = sights[0].unseen != sights[1].unseen;
}

static source_set seen_by(const cJSON *gpu)
{
    source_set seen = 0;
    const cJSON *name;
    cJSON_ArrayForEach (name, json_get(gpu, GPU(seen_by)))
        seen |= source_bit(source_find(name->valuestring));
    return seen;
}

bool sight_has_firm_id(const struct sight *sight, const cJSON *gpu)
{
    struct address address;
    return address_parse(json_text(gpu, GPU(id)), &address) || !sight->differs;
}

bool sight_may_miss(const struct sight *sight, const cJSON *gpu)
{
    source_set seen = seen_by(gpu);
    if (seen & sources_in_role(ROLE_BUS))
        seen = sources_in_role(ROLE_BUS);
    bool may_be_filtered = seen && !(seen & ~sources_in_role(ROLE_PORTABLE)) &&
                           !json_is_true(sight->document, DOCUMENT(complete));
    return (seen & sight->unseen) || may_be_filtered || !sight_has_firm_id(sight, gpu);
}

bool sight_may_miss_values(const struct sight *sight, const cJSON *own, const cJSON *twin)
{
    /* A source that is only partial may have answered in full for this card. */
    source_set silent = sight->unseen & ~(document_gpu_is_ready(own) ? seen_by(own) : 0);
    bool has_same_state = text_equal(json_text(own, GPU(state)), json_text(twin, GPU(state)));
    return (seen_by(twin) & silent) ||
           (sight->skipped && !(document_gpu_is_ready(twin) && document_gpu_is_ready(own))) ||
           (!document_gpu_is_ready(own) && (!has_same_state || (sight->differs && silent)));
}

/* A query that fails on both sides hides the same values on both. */
bool sight_has_own_error(const struct sight *sight, const cJSON *own, const cJSON *twin)
{
    for (const cJSON *error = NULL;
         document_gpu_is_ready(own) && (error = evidence_next_error(sight->document, own, error));) {
        const cJSON *alike = NULL;
        do
            alike = evidence_next_error(sight->other, twin, alike);
        while (alike && !json_agree(alike, error, ERROR(call)));
        if (!alike)
            return true;
    }
    return false;
}
