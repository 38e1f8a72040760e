/* What can be read from any document. */
#include "document/document.h"

#include "base/address.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct device_kind device_kinds[DEVICE_KINDS] = {
    [GPUS] = {"GPU", "gpu", DOCUMENT(gpus), FINDING(gpu_id), &gpu_shape, OF_GPU},
    [NICS] = {"NIC", "nic", DOCUMENT(nics), FINDING(nic_id), &nic_shape, OF_NIC},
};

const char *state_name(enum gpu_state state)
{
    return shape_field(&states_shape, state)->key;
}

bool document_gpu_is(const cJSON *gpu, enum gpu_state state)
{
    return text_equal(json_text(gpu, GPU(state)), state_name(state));
}

bool document_gpu_is_ready(const cJSON *gpu)
{
    return document_gpu_is(gpu, STATE_READY);
}

bool document_gpu_is_minor(const cJSON *gpu)
{
    return text_equal(json_text(gpu, GPU(kind)), "integrated") && !json_is_true(gpu, GPU(server_grade));
}

size_t document_count_active(const cJSON *links)
{
    size_t count = 0;
    const cJSON *link;
    cJSON_ArrayForEach (link, links)
        count += json_is_true(link, LINK(active));
    return count;
}

bool document_port_is_active(const cJSON *port)
{
    return text_starts(json_text(port, PORT(state)), PORT_ACTIVE);
}

uint64_t document_nic_rate(const cJSON *nic)
{
    uint64_t rate = 0;
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(nic, NIC(ports)))
        rate += document_port_is_active(port) ? json_count(port, PORT(rate_mbps)) : 0;
    return rate;
}

bool document_share_card(const cJSON *nic, const cJSON *other)
{
    const char *id = json_text(nic, NIC(id));
    return strncmp(id, json_text(other, NIC(id)), strcspn(id, ".")) == 0;
}

size_t document_count_active_ports(const cJSON *nic)
{
    size_t count = 0;
    const cJSON *port;
    cJSON_ArrayForEach (port, json_get(nic, NIC(ports)))
        count += document_port_is_active(port);
    return count;
}

bool document_counts_gpu(const cJSON *gpus, const cJSON *gpu)
{
    for (const cJSON *other = gpus->child; other && document_gpu_is_minor(gpu); other = other->next)
        if (!document_gpu_is_minor(other))
            return false;
    return true;
}

size_t document_count_cards(const cJSON *gpus)
{
    size_t count = 0;
    for (const cJSON *gpu = gpus->child; gpu; gpu = gpu->next)
        count += !document_gpu_is_minor(gpu);
    return count;
}

static bool is_at(const char *id, const char *text)
{
    struct address address;
    char *with_domain = format_text("0000:%s", text);
    bool is_address = address_parse(text, &address) || address_parse(with_domain, &address);
    free(with_domain);
    return is_address && text_equal(id, address_text(address).text);
}

bool document_device_is_named(const cJSON *document, const cJSON *device, const char *text)
{
    uint64_t index;
    if (text_to_unsigned(text, 10, &index) && index <= INT_MAX &&
        cJSON_GetArrayItem(json_get(document, DOCUMENT(gpus)), (int)index) == device)
        return true;
    static const char *const names[] = {GPU(id), NIC(rdma_device)};
    for (size_t i = 0; i < COUNT(names); i++)
        if (json_text(device, names[i]) && strcasecmp(json_text(device, names[i]), text) == 0)
            return true;
    const cJSON *interface;
    cJSON_ArrayForEach (interface, json_get(device, NIC(interfaces)))
        if (text_equal(interface->valuestring, text))
            return true;
    return identity_is_named(device, text) || is_at(json_text(device, GPU(id)), text);
}

const cJSON *document_find_device(const cJSON *document, const char *id)
{
    for (size_t kind = 0; kind < DEVICE_KINDS; kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, device_kinds[kind].list))
            if (text_equal(json_text(device, GPU(id)), id))
                return device;
    }
    return NULL;
}

const char *finding_subject(const cJSON *finding)
{
    return json_text(finding, json_get(finding, FINDING(gpu_id)) ? FINDING(gpu_id) : FINDING(nic_id));
}

unsigned document_minor_version(const cJSON *document)
{
    const char *version = json_text(document, DOCUMENT(schema_version));
    const char *dot = version ? strchr(version, '.') : NULL;
    unsigned long minor = dot ? strtoul(dot + 1, NULL, 10) : 0;
    return minor < UINT16_MAX ? (unsigned)minor : UINT16_MAX;
}

const cJSON *document_source(const cJSON *document, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(json_get(document, DOCUMENT(sources)), name);
}

const char *document_source_status(const cJSON *document, const char *name)
{
    return json_text(document_source(document, name), SOURCE(status));
}

bool status_is_sound(const char *status)
{
    return text_equal(status, SOURCE_OK) || text_equal(status, SOURCE_ABSENT);
}

bool status_lowers_complete(const char *source_name, const char *status)
{
    const struct source *source = source_find(source_name);
    if (text_equal(status, SOURCE_SKIPPED))
        return source && !source->since;
    return status && !status_is_sound(status);
}

bool document_is_raw_list(const char *key)
{
    for (const struct source *const *source = sources; *source; source++)
        for (const struct walker *const *walker = (*source)->walkers; *walker; walker++)
            if (text_equal((*walker)->list, key))
                return true;
    return false;
}

void document_abridge(cJSON *document)
{
    cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources))) {
        for (cJSON *item = cJSON_IsObject(source) ? source->child : NULL, *next; item; item = next) {
            next = item->next;
            if (document_is_raw_list(item->string))
                cJSON_Delete(cJSON_DetachItemViaPointer(source, item));
        }
    }
}

bool document_has_same_digest(const cJSON *document, const cJSON *other)
{
    const char *key = json_get(document, DOCUMENT(digest)) && json_get(other, DOCUMENT(digest))
                          ? DOCUMENT(digest)
                          : DOCUMENT(fingerprint);
    return text_equal(json_text(document, key), json_text(other, key));
}

bool document_is_brief(const cJSON *document)
{
    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(document, DOCUMENT(sources)))
        for (const cJSON *item = cJSON_IsObject(source) ? source->child : NULL; item; item = item->next)
            if (document_is_raw_list(item->string))
                return false;
    return true;
}

bool finding_is_same(const cJSON *a, const cJSON *b)
{
    return json_agree(a, b, FINDING(code)) && json_agree(a, b, FINDING(path)) &&
           !text_compare(finding_subject(a), finding_subject(b));
}

bool document_has_whole_past(const cJSON *document, time_t collected)
{
    time_t since;
    return json_get(document, DOCUMENT(past.forgotten_at)) ||
           (clock_parse(json_text(document, DOCUMENT(past.since)), &since) &&
            since <= collected - PAST_SECONDS);
}

const cJSON *document_recall(const cJSON *gpu, const char *path)
{
    const cJSON *known = json_get(json_get(gpu, GPU(last_known)), path);
    return known ? known : json_get(gpu, path);
}

const cJSON *document_shared_value(const cJSON *document, const char *path, bool *is_mixed)
{
    const cJSON *gpus = json_get(document, DOCUMENT(gpus));
    bool has_ready = false;
    for (const cJSON *gpu = gpus->child; gpu && !has_ready; gpu = gpu->next)
        has_ready = document_gpu_is_ready(gpu) && document_counts_gpu(gpus, gpu);
    const cJSON *shared = NULL;
    *is_mixed = false;
    for (const cJSON *gpu = gpus->child; gpu && !*is_mixed; gpu = gpu->next) {
        const cJSON *value = document_recall(gpu, path);
        if (!value || (has_ready && !document_gpu_is_ready(gpu)) || !document_counts_gpu(gpus, gpu))
            continue;
        *is_mixed = shared && !json_equal(shared, value);
        shared = value;
    }
    return *is_mixed ? NULL : shared;
}

bool document_has_finding(const cJSON *document, const cJSON *wanted)
{
    const cJSON *finding;
    cJSON_ArrayForEach (finding, json_get(document, DOCUMENT(findings)))
        if (finding_is_same(finding, wanted))
            return true;
    return false;
}

bool document_is_nic(const cJSON *device)
{
    return json_get(device, NIC(ports));
}
