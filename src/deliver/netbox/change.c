/* Comparing a card with its bay and module. */
#include "deliver/netbox/change.h"

#include "base/text.h"
#include "deliver/netbox/keys.h"
#include "deliver/netbox/text.h"
#include "document/evidence.h"

#include <stdlib.h>
#include <string.h>

static bool is_swapped(const struct netbox_place *place)
{
    return place->module && netbox_cards_compare(place->card, place->known) == IDENTITY_OTHER;
}

static bool would_blank(const struct netbox_place *place, const char *key)
{
    return json_get(place->known, key) && !json_get(place->card, key);
}

/* A poor scan may blank nothing, and the old card's serial beside the new one's UUID would describe neither.
 * So such a swap waits for a better scan. */
static bool must_wait(const struct netbox_place *place, const cJSON *document)
{
    bool blanks = would_blank(place, "serial");
    for (const struct netbox_fact *fact = netbox_facts; fact->key; fact++)
        blanks = blanks || would_blank(place, fact->key);
    return blanks && is_swapped(place) && !json_is_true(document, DOCUMENT(complete));
}

static bool has_news(const struct netbox_place *place, const cJSON *document)
{
    return place->card && !must_wait(place, document);
}

/* What a scan does not see of a card stays as it was last seen. */
static const char *latest(const struct netbox_place *place, const char *key)
{
    return json_text(json_get(place->card, key) ? place->card : place->known, key);
}

static void set_if_other(cJSON *row, const char *key, const char *old, const char *value)
{
    if (strcmp(old ? old : "", value ? value : "") != 0)
        json_set(row, key, json_string(value ? value : ""));
}

static char *place_name(const struct netbox_place *place)
{
    return netbox_card_place(would_blank(place, "slot") ? place->known : place->card);
}

/* A name that a person chose stays. */
bool netbox_is_renamed(const struct netbox_place *place, const cJSON *document)
{
    if (!place->is_ours || !has_news(place, document))
        return false;
    char *old = netbox_card_place(place->known);
    char *new = place_name(place);
    const char *name = json_text(place->bay, NETBOX(name));
    bool is_automatic =
        old && text_starts(name, old) && (!name[strlen(old)] || text_starts(name + strlen(old), " #"));
    bool is_renamed = new && (!place->bay || (is_automatic && !text_equal(old, new)));
    free(new);
    free(old);
    return is_renamed;
}

static char *take_free_name(const struct netbox_place *place, cJSON *names)
{
    char *plain = place_name(place);
    char *name = copy_text(plain);
    for (int number = 2; cJSON_GetObjectItemCaseSensitive(names, name); number++) {
        free(name);
        name = format_text("%s #%d", plain, number);
    }
    json_set(names, name, cJSON_CreateTrue());
    free(plain);
    return name;
}

/* NetBox puts the position into the names of a module type's ports, in place of {module}. It refuses such a
 * module in a bay without a position, and two GPUs in one slot must not get the same names. */
static void set_position(cJSON *row, const struct netbox_place *place)
{
    const char *name = json_text(json_get(row, NETBOX(name)) ? row : place->bay, NETBOX(name));
    bool has_own_slot = latest(place, CARD(slot)) && !(name && strstr(name, " #"));
    char *position =
        netbox_fit(latest(place, has_own_slot ? CARD(slot) : CARD(address)), NETBOX_POSITION_LIMIT);
    set_if_other(row, NETBOX(position), json_text(place->bay, NETBOX(position)), position);
    free(position);
}

cJSON *netbox_change_bay(const struct netbox_place *place, const cJSON *document, cJSON *names)
{
    cJSON *row = cJSON_CreateObject();
    if (!has_news(place, document))
        return row;
    bool is_renamed = netbox_is_renamed(place, document);
    if (is_renamed)
        json_set(row, NETBOX(name), json_take_string(take_free_name(place, names)));
    const char *position = json_text(place->bay, NETBOX(position));
    if (is_renamed || (!place->module && !(position && *position)))
        set_position(row, place);
    const char *old = json_text(place->bay, NETBOX(description));
    char *description = copy_text(old && *old ? old : NETBOX_MARK);
    for (const char *const *key = netbox_bay_keys; *key; key++)
        netbox_set_word(&description, *key, latest(place, *key));
    set_if_other(row, NETBOX(description), old, description);
    free(description);
    return row;
}

/* Where there is no PCI list at all, a complete scan says nothing about the cards on the bus. */
static bool is_gone(const struct netbox_place *place, const cJSON *document)
{
    return json_is_true(document, DOCUMENT(complete)) &&
           evidence_rules_out(document, json_text(place->known, CARD(address)));
}

/* A status that gpuinv never sets, such as decommissioning, is a person's word on that card. */
static const char *choose_status(const struct netbox_place *place, const cJSON *document)
{
    const char *status = json_text(place->known, CARD(status));
    const char *state = json_text(place->card, CARD(state));
    bool is_new_card = place->card && (!place->module || is_swapped(place));
    if (!is_new_card && !text_has_word("active failed offline", status ? status : "active"))
        return status;
    if (!place->card)
        return place->module && is_gone(place, document) ? "offline" : status;
    if (text_equal(state, "lost"))
        return "failed";
    /* Being on the bus does not show that a failed card works again. */
    bool works = text_equal(state, "ready") || text_equal(state, "passthrough");
    return text_equal(status, "failed") && !works && !is_new_card ? status : "active";
}

static void change_facts(const struct netbox_place *place, const cJSON *custom_fields, cJSON *row)
{
    bool is_other = is_swapped(place);
    set_if_other(row, NETBOX(serial), json_text(place->module, NETBOX(serial)),
                 is_other ? json_text(place->card, CARD(serial)) : latest(place, CARD(serial)));
    const char *old = json_text(place->module, NETBOX(description));
    char *description = copy_text(old ? old : "");
    cJSON *fields = cJSON_CreateObject();
    for (const struct netbox_fact *fact = netbox_facts; fact->key; fact++) {
        const char *value = is_other ? json_text(place->card, fact->key) : latest(place, fact->key);
        bool has_field = json_get(custom_fields, fact->custom_field) != NULL;
        if (has_field)
            set_if_other(fields, fact->custom_field,
                         json_text(json_get(place->module, NETBOX(custom_fields)), fact->custom_field),
                         value);
        netbox_set_word(&description, fact->key, has_field ? NULL : value);
    }
    set_if_other(row, NETBOX(description), old, description);
    free(description);
    if (fields->child)
        json_set(row, NETBOX(custom_fields), fields);
    else
        cJSON_Delete(fields);
}

cJSON *netbox_change_module(const struct netbox_place *place, const cJSON *document,
                            const cJSON *custom_fields)
{
    cJSON *row = cJSON_CreateObject();
    set_if_other(row, NETBOX(status), json_text(place->known, CARD(status)), choose_status(place, document));
    if (has_news(place, document))
        change_facts(place, custom_fields, row);
    return row;
}

char *netbox_variant_model(const cJSON *card)
{
    const char *part = json_text(card, CARD(part_number));
    char *model =
        part ? netbox_fit(json_text(card, CARD(model)), NETBOX_NAME_LIMIT - text_width(part) - strlen(" ()"))
             : NULL;
    char *variant = model ? format_text("%s (%s)", model, part) : NULL;
    free(model);
    return variant;
}

bool netbox_needs_type(const struct netbox_place *place, const cJSON *document)
{
    if (!has_news(place, document))
        return false;
    if (!place->module || (is_swapped(place) && netbox_cards_differ(place->card, place->known, CARD(chip))))
        return true;
    const char *known = json_text(place->known, CARD(model));
    const char *model = json_text(place->card, CARD(model));
    char *variant = netbox_variant_model(place->card);
    bool fits = text_equal(known, model) ||
                (variant ? text_equal(known, variant)
                         : text_starts(known, model) && text_starts(known + strlen(model), " ("));
    free(variant);
    return json_is_true(place->card, CARD(is_named)) && (is_swapped(place) || !fits);
}
