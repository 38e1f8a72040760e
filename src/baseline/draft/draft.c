/* Sorting nodes into kinds, and writing a profile that fits each kind and no other. */
#include "baseline/draft/draft.h"

#include "base/host_list.h"
#include "base/majority.h"
#include "base/text.h"
#include "baseline/baseline.h"
#include "baseline/draft/rules.h"
#include "checks/checks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void *keep_newer(void *newer, void *older, void *context)
{
    (void)context;
    draft_node_free(older);
    return newer;
}

/* That an earlier baseline did not cover a node is a reason to draft from it, and none against. */
static void judge(cJSON *document)
{
    cJSON *findings = checks_run(document);
    cJSON *finding;
    cJSON_ArrayForEach (finding, findings)
        if (finding_is_of_baseline(finding) &&
            !text_equal(json_text(finding, FINDING(severity)), SEVERITY_ERROR))
            json_set(finding, FINDING(ignored), cJSON_CreateTrue());
    json_set(document, DOCUMENT(findings), findings);
}

void draft_add(cJSON *document, struct stamp stamp, void *draft)
{
    struct servers *servers = &((struct draft *)draft)->servers;
    if (!servers_is_newest(servers, document, stamp))
        return;
    judge(document);
    struct draft_node *node = draft_node_read(document);
    bool is_newest;
    struct server *server = servers_hold(servers, document, stamp, &is_newest);
    server->data = is_newest ? keep_newer(node, server->data, NULL) : keep_newer(server->data, node, NULL);
    servers_release(servers);
}

static void free_node(void *node, void *context)
{
    keep_newer(NULL, node, context);
}

void draft_free(struct draft *draft)
{
    document_set_free(&draft->documents);
    servers_drop(&draft->servers, NULL, free_node, NULL);
    free(draft->servers.items);
    free(draft->nodes);
}

static int compare_kinds(const void *left, const void *right)
{
    const struct draft_node *a = *(struct draft_node *const *)left;
    const struct draft_node *b = *(struct draft_node *const *)right;
    int order = text_compare(a->product, b->product);
    const cJSON *one = a->chips->child;
    const cJSON *other = b->chips->child;
    for (; !order && one && other; one = one->next, other = other->next)
        order = json_compare_keys(one, other);
    return order ? order : (one != NULL) - (other != NULL);
}

/* Within a kind, the nodes that pass come first. */
static int compare_nodes(const void *left, const void *right)
{
    const struct draft_node *a = *(struct draft_node *const *)left;
    const struct draft_node *b = *(struct draft_node *const *)right;
    int order = compare_kinds(left, right);
    order = order ? order : (int)a->verdict - (int)b->verdict;
    return order ? order : strverscmp(a->id, b->id);
}

/* How many nodes of other kinds would look like this one if they lost some cards. */
static size_t count_richer(const struct draft *draft, const struct draft_node *node)
{
    size_t count = 0;
    for (struct draft_node **other = draft->nodes; other < draft->nodes + draft->node_count; other++) {
        const cJSON *chip = node->chips->child;
        while (chip && cJSON_GetObjectItemCaseSensitive((*other)->all_chips, chip->string))
            chip = chip->next;
        count += !chip && !text_compare(node->product, (*other)->product) && compare_kinds(&node, other);
    }
    return count;
}

/* Such as poweredge-xe9680, with a number if that is taken. */
static void write_name(const struct draft_node *node, cJSON *taken, struct buffer *out)
{
    struct buffer name = {0};
    for (const char *at = node->product; at && *at; at++)
        if (isascii(*at) && isalnum(*at))
            buffer_format(&name, "%s%c", name.length && !isalnum((unsigned char)at[-1]) ? "-" : "",
                          tolower(*at));
    buffer_add(&name, name.length ? "" : "node");
    size_t length = name.length;
    for (size_t number = 2; cJSON_GetObjectItemCaseSensitive(taken, name.data); number++) {
        name.length = length;
        buffer_format(&name, "-%zu", number);
    }
    draft_count(taken, name.data);
    buffer_add(out, "  - name: ");
    draft_write_text(name.data, out);
    buffer_add(out, "\n");
    buffer_free(&name);
}

/* PCI ids, unlike a model's name, stay when the driver fails. They are named only where the product does not
 * tell the kind, so that a node which loses all its GPUs still fits, and fails. */
static void write_chips(const struct draft *draft, const struct draft_node *node, struct buffer *out)
{
    cJSON *chips = cJSON_CreateObject();
    bool has_rival = false;
    bool shares_chip = false;
    for (size_t i = 0; i < draft->node_count; i++) {
        const struct draft_node *other = draft->nodes[i];
        bool is_rival = compare_kinds(&node, &other) != 0;
        /* A sick node that shows no GPUs is no sign that the product is also built without them. */
        if (text_compare(node->product, other->product) != 0 ||
            (other->verdict != VERDICT_PASS && !other->chips->child))
            continue;
        has_rival |= is_rival;
        for (const cJSON *chip = other->chips->child; chip; chip = chip->next) {
            draft_count(chips, chip->string);
            shares_chip |= is_rival && cJSON_GetObjectItemCaseSensitive(node->chips, chip->string);
        }
    }
    if (has_rival && !shares_chip && node->chips->child) {
        buffer_add(out, "      gpus.pci.device_id: ");
        draft_write_text(node->chips->child->string, out);
        buffer_add(out, "\n");
    } else if (has_rival) {
        buffer_add(out, "      gpus:\n");
        for (const cJSON *chip = chips->child; chip; chip = chip->next) {
            buffer_format(out, "        - {count: %s, where: {pci.device_id: ",
                          cJSON_GetObjectItemCaseSensitive(node->chips, chip->string) ? "{min: 1}" : "0");
            draft_write_text(chip->string, out);
            buffer_add(out, "}}\n");
        }
    }
    cJSON_Delete(chips);
}

static void write_ids(struct node_kind kind, struct buffer *out)
{
    buffer_add(
        out,
        "      # Named, because a node that has lost cards would fit too. A label can take their place.\n"
        "      host.id: {one_of: [");
    for (size_t i = 0; i < kind.count; i++) {
        draft_write_text(kind.nodes[i]->id, out);
        buffer_add(out, i + 1 < kind.count ? ", " : "]}\n");
    }
}

static void write_match(const struct draft *draft, struct node_kind kind, struct buffer *out)
{
    const struct draft_node *node = kind.nodes[0];
    struct buffer rules = {0};
    if (node->product) {
        buffer_add(&rules, "      host.product: ");
        draft_write_text(node->product, &rules);
        buffer_add(&rules, "\n");
    } else if (draft->nodes[draft->node_count - 1]->product) {
        buffer_add(&rules, "      host.product: {not: \"*\"}\n");
    }
    write_chips(draft, node, &rules);
    if (count_richer(draft, node))
        write_ids(kind, &rules);
    if (rules.length)
        buffer_format(out, "    match:\n%s", rules.data);
    buffer_free(&rules);
}

static void write_profile(const struct draft *draft, struct node_kind kind, cJSON *names, struct buffer *out)
{
    if (names->child)
        buffer_add(out, "\n");
    else
        buffer_format(
            out,
            "# What each kind of node should be, for gpuinv check --baseline. Edit it, and keep it in git.\n"
            "# Every profile whose match fits a node applies to it. The tests are a plain value, one_of, "
            "not,\n"
            "# min, max, count and same. With \"severity: warning\", a rule does not fail the node.\n"
            "baseline: %d\nprofiles:\n",
            BASELINE_VERSION);
    if (draft->node_count > 1)
        buffer_format(out, "  # From %zu node%s.\n", kind.count, kind.count > 1 ? "s" : "");
    write_name(kind.nodes[0], names, out);
    write_match(draft, kind, out);
    struct buffer rules = {0};
    draft_write_rules(kind, &rules);
    buffer_format(out, "    expect:%s\n%s", rules.length ? "" : " {}", buffer_text(&rules));
    buffer_free(&rules);
}

/* Returns the worst verdict. */
static enum verdict name_left_out(const struct draft *draft)
{
    static const char *const reasons[VERDICT_COUNT] = {
        [VERDICT_PASS] = "these nodes differ from most of their kind, and the draft does not allow that",
        [VERDICT_UNVERIFIED] =
            "the draft learns nothing from unverified nodes; gpuinv check says what they lack",
        [VERDICT_FAIL] =
            "the draft learns nothing from failing nodes; gpuinv check says what is wrong with them"};
    enum verdict worst = VERDICT_PASS;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        cJSON *ids = cJSON_CreateArray();
        for (struct draft_node **node = draft->nodes; node < draft->nodes + draft->node_count; node++)
            if ((*node)->verdict == verdict && (verdict != VERDICT_PASS || (*node)->is_outvoted))
                json_append(ids, json_string((*node)->id));
        char *list = host_list(ids, "");
        if (ids->child) {
            diagnose("%s: %s", reasons[verdict], list);
            worst = verdict;
        }
        free(list);
        cJSON_Delete(ids);
    }
    return worst;
}

enum verdict draft_write(struct draft *draft, struct buffer *out)
{
    servers_settle(&draft->servers, keep_newer, NULL);
    document_set_name_ahead(&draft->documents, &draft->servers);
    draft->nodes = allocate(draft->servers.count, sizeof(struct draft_node *));
    for (; draft->node_count < draft->servers.count; draft->node_count++)
        draft->nodes[draft->node_count] = draft->servers.items[draft->node_count]->data;
    qsort(draft->nodes, draft->node_count, sizeof(struct draft_node *), compare_nodes);
    cJSON *names = cJSON_CreateObject();
    for (size_t start = 0, end = 0; start < draft->node_count; start = end) {
        struct node_kind kind = {draft->nodes + start, 0};
        for (; end < draft->node_count && compare_kinds(kind.nodes, &draft->nodes[end]) == 0; end++)
            kind.count += draft->nodes[end]->verdict == VERDICT_PASS;
        /* So few have probably lost their cards already. Without a profile, they are unverified. */
        if (ODDS * kind.count > count_richer(draft, kind.nodes[0]))
            write_profile(draft, kind, names, out);
        else
            for (size_t i = 0; i < kind.count; i++)
                kind.nodes[i]->is_outvoted = true;
    }
    cJSON_Delete(names);
    return name_left_out(draft);
}
