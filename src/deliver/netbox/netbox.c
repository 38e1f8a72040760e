/* The sync: read, compare and write, in rounds, until a round finds nothing to write. No round relies on an
 * earlier one, so a lost answer, a lost race and a killed run are all mended in the same way. */
#include "deliver/netbox/netbox.h"

#include "base/text.h"
#include "deliver/http/credential.h"
#include "deliver/http/url.h"
#include "deliver/netbox/change.h"
#include "deliver/netbox/device.h"
#include "deliver/netbox/keys.h"
#include "deliver/netbox/type.h"

#include <stdlib.h>
#include <string.h>

/* A first sync makes four. */
#define WRITE_LIMIT 64

struct sync {
    struct netbox_api api;
    const cJSON *document;
    cJSON *cards;
    cJSON *device;
    bool is_doubtful; /* whether the device is this node */
    cJSON *types;     /* netbox_find_type's cache */
    struct error *error;
};

struct round {
    cJSON *bays;
    cJSON *modules;
    cJSON *sample;
    struct netbox_places places;
    cJSON *names;
    struct netbox_batch new_bays;
    struct netbox_batch new_modules;
    struct netbox_batch changed_modules;
    struct netbox_batch changed_bays;
};

bool netbox_check_url(const char *url, struct error *error)
{
    return url_check(url, error) &&
           (!strpbrk(url, "@?#{") ||
            fail(error, "give the URL of NetBox's front page, without a user, query or placeholder"));
}

bool netbox_check(const struct netbox_options *options, const struct http_options *http, struct error *error)
{
    if (!options->token_file)
        return fail(error, "--netbox needs --netbox-token-file");
    return http_check_privacy(http, options->url, error) || fail(error, "--netbox: %s", error->message);
}

bool netbox_check_files(const struct netbox_options *options, struct error *error)
{
    return credential_check("--netbox-token-file", options->token_file, error);
}

static const char *name_of(const cJSON *object)
{
    return json_text(object, NETBOX(name)) ? json_text(object, NETBOX(name)) : "(no name)";
}

static bool read_state(struct sync *sync, struct round *round)
{
    const char *id = json_get(sync->device, NETBOX(id))->valuestring;
    round->bays = netbox_list(&sync->api, &netbox_bays, "device_id", NETBOX(device.id), id, sync->error);
    round->modules = round->bays ? netbox_list(&sync->api, &netbox_modules, "device_id", NETBOX(device.id),
                                               id, sync->error)
                                 : NULL;
    if (!round->modules)
        return false;
    round->places = netbox_match(sync->document, sync->cards, round->bays, round->modules);
    if (sync->is_doubtful && netbox_places_are_foreign(&round->places))
        return fail(sync->error,
                    "the device '%s' has this host's short name, but another serial and other cards; correct "
                    "its serial, or name the right device with --netbox-device",
                    name_of(sync->device));
    /* Every module shows every custom field, and seeing one needs no further permission. */
    round->sample = round->modules->child || !sync->cards->child
                        ? json_copy(round->modules)
                        : netbox_sample(&sync->api, &netbox_modules, sync->error);
    return round->sample != NULL;
}

static bool is_disabled(const struct netbox_place *place)
{
    return !place->module && cJSON_IsFalse(json_get(place->bay, NETBOX(enabled)));
}

static bool plan_module(struct sync *sync, struct round *round, const struct netbox_place *place,
                        const char *bay_name)
{
    const cJSON *type = NULL;
    if (netbox_needs_type(place, sync->document)) {
        type = netbox_find_type(&sync->api, place->card, sync->types, sync->error);
        if (!type)
            return false;
    }
    cJSON *row =
        netbox_change_module(place, sync->document, json_get(round->sample->child, NETBOX(custom_fields)));
    struct buffer subject = {0};
    buffer_format(&subject, "module in %s", bay_name);
    if (type && !json_equal(json_get(type, NETBOX(id)), json_get(place->module, NETBOX(module_type.id)))) {
        json_set(row, NETBOX(module_type), json_copy(json_get(type, NETBOX(id))));
        buffer_format(&subject, ", as %s", json_text(type, NETBOX(model)));
    }
    if (place->card && !place->module) {
        json_set(row, NETBOX(device), json_copy(json_get(sync->device, NETBOX(id))));
        json_set(row, NETBOX(module_bay), json_copy(json_get(place->bay, NETBOX(id))));
    }
    netbox_batch_add(place->module ? &round->changed_modules : &round->new_modules, row, place->module,
                     subject.data);
    buffer_free(&subject);
    return true;
}

static bool plan_place(struct sync *sync, struct round *round, const struct netbox_place *place)
{
    cJSON *row = netbox_change_bay(place, sync->document, round->names);
    bool planned = plan_module(sync, round, place, name_of(place->bay ? place->bay : row));
    if (!place->bay)
        json_set(row, NETBOX(device), json_copy(json_get(sync->device, NETBOX(id))));
    char *subject = place->bay ? format_text("bay %s", name_of(place->bay)) : copy_text("bay");
    netbox_batch_add(place->bay ? &round->changed_bays : &round->new_bays, row, place->bay, subject);
    free(subject);
    return planned;
}

static bool make_plan(struct sync *sync, struct round *round)
{
    const struct netbox_place *end = round->places.items + round->places.count;
    for (const struct netbox_place *place = round->places.items; place < end; place++)
        if (place->bay && !netbox_is_renamed(place, sync->document))
            json_set(round->names, name_of(place->bay), cJSON_CreateTrue());
    for (const struct netbox_place *place = round->places.items; place < end; place++)
        if (place->is_ours && !is_disabled(place) && !plan_place(sync, round, place))
            return false;
    return true;
}

/* New bays are read back before they are filled, in case another run has made them too. A bay changes after
 * its module, because until then its old PCI ids may be the only sign of a swap. */
static bool carry_out(struct sync *sync, struct round *round)
{
    struct netbox_api *api = &sync->api;
    bool has_new_bays = round->new_bays.rows != NULL;
    return netbox_write(api, &netbox_modules, &round->changed_modules, NULL, sync->error) &&
           netbox_write(api, &netbox_bays, &round->changed_bays, NULL, sync->error) &&
           netbox_write(api, &netbox_bays, &round->new_bays, NULL, sync->error) &&
           ((has_new_bays && !api->plan) ||
            netbox_write(api, &netbox_modules, &round->new_modules, NULL, sync->error));
}

static void tell_what_is_left(const struct round *round)
{
    for (size_t i = 0; i < round->places.count; i++) {
        const struct netbox_place *place = &round->places.items[i];
        const char *address = json_text(place->card, CARD(address));
        if (place->rival && place->bay)
            diagnose("NetBox: GPU %s is recorded twice, in the bays '%s' and '%s'; delete the first of them",
                     address, name_of(place->bay), name_of(place->rival));
        else if (place->rival)
            diagnose(
                "NetBox: GPU %s is not added, since it may be the card in the bay '%s'; run again once a "
                "driver gives its serial",
                address, name_of(place->rival));
        else if (address && !place->is_ours)
            diagnose("NetBox: GPU %s is left alone in the bay '%s'; to hand it over, start that bay's "
                     "description with the word " NETBOX_MARK,
                     address, name_of(place->bay));
        else if (address && is_disabled(place))
            diagnose("NetBox: GPU %s is not recorded, since the bay '%s' is disabled", address,
                     name_of(place->bay));
    }
}

static void free_round(struct round *round)
{
    netbox_batch_free(&round->new_bays);
    netbox_batch_free(&round->new_modules);
    netbox_batch_free(&round->changed_modules);
    netbox_batch_free(&round->changed_bays);
    netbox_places_free(&round->places);
    cJSON_Delete(round->names);
    cJSON_Delete(round->sample);
    cJSON_Delete(round->modules);
    cJSON_Delete(round->bays);
}

static bool run_rounds(struct sync *sync)
{
    while (sync->api.write_count < WRITE_LIMIT) {
        struct round round = {.names = cJSON_CreateObject()};
        size_t before = sync->api.write_count;
        bool went_well = read_state(sync, &round) && make_plan(sync, &round) && carry_out(sync, &round);
        bool is_last = went_well && sync->api.write_count == before;
        if (is_last)
            tell_what_is_left(&round);
        free_round(&round);
        if (is_last || (!went_well && !netbox_recover(&sync->api, sync->error)))
            return is_last;
    }
    return fail(sync->error, "the device keeps changing; does another node match it too?");
}

static bool run(struct sync *sync, const char *device_name)
{
    struct buffer *plan = sync->api.plan;
    const cJSON *host = json_get(sync->document, DOCUMENT(host));
    sync->device = netbox_find_device(&sync->api, device_name, host, sync->error);
    if (!sync->device)
        return false;
    sync->is_doubtful = !device_name && netbox_device_is_doubtful(sync->device, host);
    if (!plan)
        return run_rounds(sync);
    char *name = text_printable(name_of(sync->device));
    buffer_format(plan, "NetBox device %s (id %s)\n", name, json_get(sync->device, NETBOX(id))->valuestring);
    free(name);
    size_t heading = plan->length;
    bool planned = run_rounds(sync);
    buffer_add(plan, planned && plan->length == heading ? "no change\n" : "");
    return planned;
}

enum status netbox_deliver(const struct netbox_options *options, struct http *http, const cJSON *document,
                           struct buffer *plan)
{
    struct error error;
    char *token =
        http_check_files(http->options, &error)
            ? credential_read_word("--netbox-token-file", options->token_file, http->deadline, &error)
            : NULL;
    if (!token) {
        diagnose("%s", error.message);
        return STATUS_USAGE;
    }
    struct sync sync = {.document = document,
                        .cards = netbox_cards_seen(document),
                        .types = cJSON_CreateObject(),
                        .error = &error};
    netbox_api_start(&sync.api, http, options->url, token, plan);
    bool done = run(&sync, options->device);
    if (!done)
        diagnose("NetBox at %s: %s", options->url, error.message);
    netbox_api_free(&sync.api);
    cJSON_Delete(sync.device);
    cJSON_Delete(sync.types);
    cJSON_Delete(sync.cards);
    free(token);
    return done ? STATUS_OK : STATUS_OUTPUT;
}
