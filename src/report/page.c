/* Putting the page together. What many nodes have in common stands in it once. */
#include "report/page.h"

#include "base/set.h"
#include "base/text.h"
#include "base/version.h"
#include "checks/checks.h"
#include "report/charts.h"
#include "report/keys.h"
#include "report/trends.h"

#include <sha2.h>
#include <stdlib.h>
#include <string.h>

/* The Makefile knows of these files too. */
#define FILE_OF(name) ".incbin \"src/report/page/" name "\"\n"
#define EMBED(name, files)                                                                                   \
    __asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection");                              \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT(bugprone-macro-parentheses) */

EMBED(page_markup, FILE_OF("report.html"));
EMBED(page_style, FILE_OF("report.css"));
/* clang-format off */
EMBED(page_script,
      FILE_OF("text.js")
      FILE_OF("elements.js")
      FILE_OF("fleet.js")
      FILE_OF("host_list.js")
      FILE_OF("actions.js")
      FILE_OF("totals.js")
      FILE_OF("trends.js")
      FILE_OF("map.js")
      FILE_OF("search.js")
      FILE_OF("table.js")
      FILE_OF("details.js")
      FILE_OF("address.js")
      FILE_OF("report.js"));
/* clang-format on */

static cJSON *describe_host(const cJSON *document)
{
    return json_pick(json_get(document, DOCUMENT(host)),
                     (const char *const[]){HOST(vendor), HOST(product), HOST(os), HOST(kernel),
                                           HOST(bios_version), HOST(bmc_version), HOST(cpu_model),
                                           HOST(cpu_count), NULL});
}

static cJSON *describe_nics(const cJSON *document)
{
    cJSON *nics = cJSON_CreateArray();
    const cJSON *nic;
    cJSON_ArrayForEach (nic, json_get(document, DOCUMENT(nics))) {
        cJSON *entry =
            json_pick(nic, (const char *const[]){NIC(id), NIC(model), NIC(board_id), NIC(firmware_version),
                                                 NIC(rdma_device), NIC(interfaces), NULL});
        cJSON *ports = cJSON_AddArrayToObject(entry, NIC(ports));
        const cJSON *port;
        cJSON_ArrayForEach (port, json_get(nic, NIC(ports))) {
            cJSON *shown = json_pick(port, (const char *const[]){PORT(index), PORT(link_layer), PORT(state),
                                                                 PORT(rate_mbps), NULL});
            json_set(shown, PAGE(is_faulty),
                     checks_blame_port(document, nic, port) ? cJSON_CreateTrue() : NULL);
            json_append(ports, shown);
        }
        json_append(nics, entry);
    }
    return nics;
}

/* What not every card has, for each GPU and then each NIC, up to the last that has any. */
static cJSON *describe_cards(const cJSON *document)
{
    cJSON *cards = cJSON_CreateArray();
    for (const struct device_kind *kind = device_kinds; kind < device_kinds + DEVICE_KINDS; kind++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, json_get(document, kind->list)) {
            cJSON *card = json_pick(
                device, (const char *const[]){kind == &device_kinds[NICS] ? NIC(serial) : GPU(chip_serial),
                                              GPU(chassis), NULL});
            const cJSON *partition;
            cJSON_ArrayForEach (partition, json_get(device, GPU(partitions))) {
                cJSON *list = json_get(card, GPU(partitions));
                json_append(list ? list : cJSON_AddArrayToObject(card, GPU(partitions)),
                            json_pick(partition, (const char *const[]){PARTITION(kind), PARTITION(profile),
                                                                       PARTITION(uuid), NULL}));
            }
            json_append(cards, card);
        }
    }
    while (cards->child && !cards->child->prev->child)
        cJSON_Delete(cJSON_DetachItemViaPointer(cards, cards->child->prev));
    return cards;
}

/* Without what differs from node to node, so that the pool has few of them. */
void page_describe_node(struct fleet_node *node, const cJSON *document, struct text_pool *pool)
{
    cJSON *findings = json_copy(json_get(document, DOCUMENT(findings)));
    for (cJSON *finding = findings->child; finding; finding = finding->next)
        json_set(finding, PAGE(mark), json_string(concerns_mark_finding(finding)));
    node->details[DETAIL_FINDINGS] = text_pool_keep_tree(pool, findings);
    node->details[DETAIL_HOST] = text_pool_keep_tree(pool, describe_host(document));
    node->details[DETAIL_CARDS] = text_pool_keep_tree(pool, describe_cards(document));
    node->details[DETAIL_NICS] = text_pool_keep_tree(pool, describe_nics(document));
}

/* The trees of the pool that nodes refer to by index. */
struct shared {
    void *index;
    cJSON *values;
    size_t count;
};

struct shared_value {
    const cJSON *tree;
    size_t number;
};

static int compare_values(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(cJSON *));
}

static cJSON *share(struct shared *shared, const cJSON *tree)
{
    struct shared_value wanted = {tree, shared->count};
    struct shared_value **place = set_add(&shared->index, &wanted, compare_values);
    if (*place == &wanted) {
        cJSON_AddItemReferenceToArray(shared->values, (cJSON *)tree);
        *place = allocate(1, sizeof wanted);
        **place = (struct shared_value){tree, shared->count++};
    }
    return json_unsigned((*place)->number);
}

static cJSON *share_gpus(const struct page *page, struct shared *shared, const struct fleet_node *node)
{
    cJSON *gpus = cJSON_CreateArray();
    for (const struct fleet_gpu *gpu = node->gpus; gpu < node->gpus + node->gpu_count; gpu++) {
        cJSON *entry = json_add_object(gpus);
        json_set(entry, GPU(id), json_string(gpu->facts[FACT_ID]));
        json_set(entry, GPU(state), json_string(gpu->facts[FACT_STATE]));
        json_set(entry, GPU(model), json_string(gpu->counted_model));
        json_set(entry, GPU(memory_bytes),
                 gpu->facts[FACT_MEMORY] ? cJSON_CreateRaw(gpu->facts[FACT_MEMORY]) : NULL);
        json_set(entry, GPU(vbios_version), json_string(gpu->facts[FACT_VBIOS]));
        json_set(entry, GPU(firmware_version), json_string(gpu->facts[FACT_FIRMWARE]));
        json_set_path(entry, GPU(driver.version), json_string(gpu->facts[FACT_DRIVER]));
        json_set_path(entry, GPU(pci.slot), json_string(gpu->facts[FACT_SLOT]));
        json_set(entry, GPU(usable), cJSON_CreateBool(roll_up_is_usable(page->settings, node, gpu)));
    }
    return share(shared, text_pool_keep_tree(&page->fleet->maker.texts, gpus));
}

static cJSON *text_or_empty(const char *text)
{
    return cJSON_CreateString(text ? text : "");
}

static cJSON *describe_node(const struct page *page, const struct fleet_node *node, struct shared *shared)
{
    cJSON *row = cJSON_CreateArray();
    cJSON *uuids = cJSON_CreateArray();
    cJSON *serials = cJSON_CreateArray();
    for (size_t i = 0; i < node->gpu_count; i++) {
        json_append(uuids, text_or_empty(node->gpus[i].uuid));
        json_append(serials, text_or_empty(node->gpus[i].serial));
    }
    json_append(row, text_or_empty(node->id));
    json_append(row, json_signed(node->collected));
    json_append(row, text_or_empty(concerns_mark_node(page, node)));
    json_append(row, text_or_empty(node->serial));
    json_append(row, share(shared, node->details[DETAIL_HOST]));
    json_append(row, share(shared, node->labels));
    json_append(row, share_gpus(page, shared, node));
    json_append(row, share(shared, node->details[DETAIL_NICS]));
    json_append(row, share(shared, node->details[DETAIL_FINDINGS]));
    json_append(row, share(shared, node->details[DETAIL_CARDS]));
    json_append(row, uuids);
    json_append(row, serials);
    return row;
}

/* In JSON a "<" can stand only within a string, and escaped it cannot end the script element. Takes the
 * value. */
static void add_json(struct buffer *out, cJSON *value)
{
    struct buffer text = {0};
    json_print(value, JSON_COMPACT, &text);
    for (char *rest = text.data, *piece; (piece = strsep(&rest, "<"));) {
        buffer_add(out, piece);
        buffer_add(out, rest ? "\\u003c" : "");
    }
    buffer_free(&text);
    cJSON_Delete(value);
}

/* A list of the nodes, and last an object with everything else. */
static void add_data(struct sink *sink, const struct page *page)
{
    struct shared shared = {.values = cJSON_CreateArray()};
    buffer_add(&sink->text, "[");
    for (size_t i = 0; i < page->fleet->node_count && sink_drain(sink); i++) {
        add_json(&sink->text, describe_node(page, page->fleet->nodes[i], &shared));
        buffer_add(&sink->text, ",\n");
    }
    tdestroy(shared.index, free);
    cJSON *rest = cJSON_CreateObject();
    json_set(rest, PAGE(version), json_string(GPUINV_VERSION));
    json_set(rest, PAGE(as_of), json_signed(page->settings->now));
    json_set(rest, PAGE(shared), shared.values);
    json_set(rest, PAGE(unpicked_count), json_unsigned(page->fleet->all_count - page->fleet->node_count));
    json_set(rest, PAGE(summary), json_copy(json_get(page->roll_up, ROLL_UP(summary))));
    json_set(rest, PAGE(models), json_copy(json_get(page->roll_up, ROLL_UP(models))));
    json_set(rest, PAGE(missing), json_copy(json_get(page->roll_up, ROLL_UP(missing_nodes))));
    concerns_describe(page, rest);
    charts_describe(page->fleet, rest);
    trends_describe(page->fleet, page->settings, rest);
    add_json(&sink->text, rest);
    buffer_add(&sink->text, "]");
}

/* For a reader whose mail program runs no script. */
static void add_plain_report(struct buffer *out, const cJSON *report)
{
    struct buffer text = {0};
    roll_up_print(report, &text);
    for (const char *at = text.data; *at; at++) {
        const char *entity = *at == '<' ? "&lt;" : *at == '&' ? "&amp;" : NULL;
        buffer_append(out, entity ? entity : at, entity ? strlen(entity) : 1);
    }
    buffer_free(&text);
}

/* As a Content-Security-Policy names the one script or style that it allows: in base 64. */
static void add_hash(struct buffer *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t hash[SHA256_DIGEST_LENGTH + 1] = {0};
    SHA2_CTX state;
    SHA256Init(&state);
    SHA256Update(&state, (const uint8_t *)text, strlen(text));
    SHA256Final(hash, &state);
    buffer_add(out, "sha256-");
    for (size_t bit = 0; bit / 8 < SHA256_DIGEST_LENGTH; bit += 6) {
        unsigned pair = (unsigned)hash[bit / 8] << 8 | hash[bit / 8 + 1];
        buffer_append(out, &digits[pair >> (10 - bit % 8) & 63], 1);
    }
    buffer_add(out, "=");
}

void page_write(struct sink *sink, void *context)
{
    const struct page *page = context;
    const char *at = page_markup;
    for (const char *slot; (slot = strstr(at, "{{")); at = strstr(slot, "}}") + strlen("}}")) {
        buffer_append(&sink->text, at, (size_t)(slot - at));
        if (text_starts(slot, "{{data}}"))
            add_data(sink, page);
        else if (text_starts(slot, "{{text}}"))
            add_plain_report(&sink->text, page->roll_up);
        else if (text_starts(slot, "{{style_hash}}"))
            add_hash(&sink->text, page_style);
        else if (text_starts(slot, "{{script_hash}}"))
            add_hash(&sink->text, page_script);
        else
            buffer_add(&sink->text, text_starts(slot, "{{style}}") ? page_style : page_script);
    }
    buffer_add(&sink->text, at);
}
