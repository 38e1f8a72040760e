/* One function and one row for each concern. */
#include "report/concerns.h"

#include "base/clock.h"
#include "base/text.h"
#include "fleet/tally.h"
#include "report/keys.h"
#include "report/selection.h"

#include <inttypes.h>
#include <stdlib.h>

const char *concerns_mark_finding(const cJSON *finding)
{
    return json_is_true(finding, FINDING(ignored)) ? "notice"
           : finding_fails(finding)                ? "failing"
                                                   : "warning";
}

const char *concerns_mark_node(const struct page *page, const struct fleet_node *node)
{
    if (node->verdict == VERDICT_FAIL)
        return "failing";
    if (roll_up_is_stale(page->settings, node))
        return "stale";
    if (node->verdict == VERDICT_UNVERIFIED)
        return "unverified";
    bool is_in_doubt = !node->complete || fleet_has_unknown_gpu(node);
    for (const cJSON *finding = node->details[DETAIL_FINDINGS]->child; finding; finding = finding->next)
        is_in_doubt |= !json_is_true(finding, FINDING(ignored));
    return is_in_doubt ? "warning" : "passing";
}

/* The concern that is being worked out. */
struct search {
    const struct page *page;
    cJSON *cases;
    struct selection all;
    bool is_aside; /* it needs no action, whatever its mark */
};

/* Frees the selection. The detail is gpuinv's words and values from documents in turn, and ends with NULL. */
static void add_case(struct search *search, const char *title, struct selection *who,
                     const char *const *detail)
{
    cJSON *entry = cJSON_CreateObject();
    json_set(entry, PAGE(title), json_string(title));
    for (cJSON *pieces = cJSON_AddArrayToObject(entry, PAGE(detail)); *detail; detail++)
        json_append(pieces, cJSON_CreateString(*detail));
    selection_join(&search->all, who);
    json_set(entry, PAGE(who), selection_end(who, search->page->fleet));
    json_append(search->cases, entry);
}

#define ADD_CASE(search, title, who, ...)                                                                    \
    add_case(search, title, who, (const char *const[]){__VA_ARGS__, NULL})

static const cJSON *listed(const struct search *search, const char *key)
{
    return cJSON_GetArrayItem(json_get(search->page->roll_up, key), 0);
}

static const char *text_or_empty(const cJSON *object, const char *key)
{
    return json_text(object, key) ? json_text(object, key) : "";
}

static void add_listed(struct search *search, const char *key, const char *title, const char *detail)
{
    struct selection who = {0};
    selection_add_ids(&who, search->page->fleet, json_get(search->page->roll_up, key));
    if (who.count)
        ADD_CASE(search, title, &who, detail);
}

static void describe_rule(struct search *search, struct group alike, struct selection *who)
{
    const cJSON *finding = alike.marks->value;
    const char *actual = json_text(finding, FINDING(actual));
    const char *title = json_text(finding, json_get(finding, FINDING(path)) ? FINDING(path) : FINDING(code));
    if (json_get(finding, FINDING(expected)))
        ADD_CASE(search, title, who, actual ? "Found " : "Could not be read", actual ? actual : "",
                 ". Profile ", text_or_empty(finding, FINDING(profile)),
                 finding_fails(finding) ? " requires " : " expects ", json_text(finding, FINDING(expected)),
                 ".");
    else
        ADD_CASE(search, title, who, "", json_text(finding, FINDING(message)));
}

static void describe_code(struct search *search, struct group alike, struct selection *who)
{
    const cJSON *finding = alike.marks->value;
    const char *message = json_text(finding, FINDING(message));
    bool is_alike = true;
    for (size_t i = 0; i < alike.count; i++)
        is_alike &= text_equal(json_text(alike.marks[i].value, FINDING(message)), message);
    if (finding_is_of_baseline(finding))
        ADD_CASE(search, alike.marks->keys[0], who, "The rules are listed under Baseline.");
    else if (is_alike)
        ADD_CASE(search, alike.marks->keys[0], who, "", message);
    else
        ADD_CASE(search, alike.marks->keys[0], who, "On ", alike.marks->node->id, ": ", message);
}

static bool is_loss(const cJSON *finding)
{
    return text_has_word("gpu_missing nic_missing", json_text(finding, FINDING(code)));
}

static bool is_growth(const cJSON *finding)
{
    return text_has_word("memory_wearing link_errors link_flapping", json_text(finding, FINDING(code)));
}

static bool is_relapse(const cJSON *finding)
{
    return text_equal(json_text(finding, FINDING(code)), "fault_recurring");
}

static bool is_unverifying(const cJSON *finding)
{
    return finding_verdict(finding) == VERDICT_UNVERIFIED;
}

static bool is_warning(const cJSON *finding)
{
    return !finding_fails(finding) && !finding_is_of_baseline(finding) && !is_loss(finding) &&
           !is_growth(finding) && !is_relapse(finding) && !is_unverifying(finding);
}

/* A case for each code, or for each message where that tells of one card or rule. A failing node is not
 * unverified. */
static void add_findings(struct search *search, bool (*is_wanted)(const cJSON *finding))
{
    struct fleet *fleet = search->page->fleet;
    struct text_pool *pool = &fleet->maker.texts;
    bool is_by_rule = is_wanted == finding_is_of_baseline;
    bool is_by_message = is_wanted != finding_fails && is_wanted != is_warning && is_wanted != is_unverifying;
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++)
        for (const cJSON *finding = fleet->nodes[i]->details[DETAIL_FINDINGS]->child; finding;
             finding = finding->next)
            if (!json_is_true(finding, FINDING(ignored)) && is_wanted(finding) &&
                (is_wanted != is_unverifying || fleet->nodes[i]->verdict == VERDICT_UNVERIFIED))
                tally_add(
                    &tally,
                    (struct mark){.keys = {text_pool_keep(pool, json_text(finding, FINDING(code))),
                                           is_by_message
                                               ? text_pool_keep(pool, json_text(finding, FINDING(message)))
                                               : NULL},
                                  .node = fleet->nodes[i],
                                  .value = finding});
    for (struct group alike = {0}; group_next(tally_sort(&tally), TALLY_KEYS, &alike);) {
        struct selection who = selection_of(alike);
        (is_by_rule ? describe_rule : describe_code)(search, alike, &who);
    }
    free(tally.marks);
}

static void find_missing(struct search *search)
{
    struct selection who = {.absent = json_get(search->page->roll_up, ROLL_UP(missing_nodes))};
    search->is_aside = search->page->fleet->node_count < search->page->fleet->all_count;
    if (listed(search, ROLL_UP(missing_nodes)))
        ADD_CASE(search, "No document", &who,
                 search->is_aside ? "Without one, nothing tells whether --where would pick them."
                                  : "Expected, but not among the documents.");
}

static void find_stale(struct search *search)
{
    char *age = clock_describe(search->page->settings->stale / 1000);
    char *title = format_text("Older than %s", age);
    add_listed(search, ROLL_UP(stale), title, "Their GPUs do not count as usable.");
    free(title);
    free(age);
}

static void find_incomplete(struct search *search)
{
    struct fleet *fleet = search->page->fleet;
    struct tally tally = {0};
    for (size_t i = 0; i < fleet->node_count; i++) {
        const struct fleet_node *node = fleet->nodes[i];
        struct buffer title = {0};
        for (const struct trouble *trouble = node->troubles;
             node->troubles && trouble < node->troubles + node->trouble_count; trouble++)
            if (trouble->is_source)
                buffer_format(&title, "%s%s %s", title.length ? ", " : "", trouble->name, trouble->degree);
        if (!node->complete)
            tally_add(&tally, (struct mark){
                                  .keys = {text_pool_keep(&fleet->maker.texts,
                                                          title.length ? title.data : "Incomplete document")},
                                  .node = node});
        buffer_free(&title);
    }
    for (struct group alike = {0}; group_next(tally_sort(&tally), TALLY_KEYS, &alike);) {
        struct selection who = selection_of(alike);
        ADD_CASE(search, alike.marks->keys[0], &who, "GPUs or values may be missing.");
    }
    free(tally.marks);
    add_listed(search, ROLL_UP(unknown_gpus), "GPUs in an unknown state", "No source could check them.");
}

static void find_outliers(struct search *search)
{
    for (const char *const *key = (const char *const[]){ROLL_UP(outliers), ROLL_UP(splits), NULL}; *key;
         key++) {
        for (const cJSON *odd = listed(search, *key); odd; odd = odd->next) {
            struct selection who = {0};
            uint64_t peers = json_count(odd, ENTRY(usual_node_count));
            char *but = format_text(", but %" PRIu64 " %s ", peers, peers == 1 ? "peer has" : "peers have");
            selection_add_ids(&who, search->page->fleet, json_get(odd, ENTRY(nodes)));
            ADD_CASE(search, json_text(odd, ENTRY(field)), &who, "Found ", text_or_empty(odd, ENTRY(value)),
                     but, text_or_empty(odd, ENTRY(usual_value)), " (", text_or_empty(odd, ENTRY(product)),
                     json_get(odd, ENTRY(product)) && json_get(odd, ENTRY(model)) ? ", " : "",
                     text_or_empty(odd, ENTRY(model)), ").");
            free(but);
        }
    }
}

static void find_conflicts(struct search *search)
{
    add_listed(search, ROLL_UP(id_conflicts), "One id on several servers", "Give each its own --node-id.");
    struct selection who = {0};
    const cJSON *first = listed(search, ROLL_UP(duplicate_uuids));
    for (const cJSON *card = first; card; card = card->next)
        selection_add_ids(&who, search->page->fleet, json_get(card, ENTRY(places)));
    if (first)
        ADD_CASE(search, "One GPU on several nodes", &who,
                 "A card has moved, or a document was cloned: ", json_text(first, ENTRY(uuid)),
                 first->next ? " and others" : "");
    add_listed(search, ROLL_UP(clock_ahead), "Dated in the future",
               "The node's clock is wrong. Nothing tells how old its document is.");
}

static void find_unexpected(struct search *search)
{
    add_listed(search, ROLL_UP(unexpected_nodes), "Not on the list", "--expect-nodes does not name them.");
}

static void find_unused_profiles(struct search *search)
{
    for (const cJSON *name = listed(search, ROLL_UP(unused_profiles)); name; name = name->next)
        ADD_CASE(search, name->valuestring, &(struct selection){0}, "Its match fits no node.");
}

static void find_unread_files(struct search *search)
{
    for (const cJSON *bad = listed(search, ROLL_UP(bad_files)); bad; bad = bad->next) {
        const char *file = json_text(bad, BAD_FILE(file));
        const char *message = json_text(bad, BAD_FILE(message));
        bool names_file = text_starts(message, file) && text_starts(message + strlen(file), ": ");
        ADD_CASE(search, file, &(struct selection){0}, "",
                 message + (names_file ? strlen(file) + strlen(": ") : 0));
    }
}

/* The most urgent first. A notice needs no action. */
static const struct concern {
    const char *key;
    const char *title;
    const char *mark;
    /* It has one of these: */
    void (*find)(struct search *search);
    bool (*has_finding)(const cJSON *finding);
} concerns[] = {
    {"failing", "Failing", "failing", .has_finding = finding_fails},
    {"lost", "Missing cards", "warning", .has_finding = is_loss},
    {"missing", "Never reported", "missing", .find = find_missing},
    {"stale", "Stale", "stale", .find = find_stale},
    {"unverified", "Unverified", "unverified", .has_finding = is_unverifying},
    {"worsening", "Getting worse", "warning", .has_finding = is_growth},
    {"recurring", "Keeps coming back", "warning", .has_finding = is_relapse},
    {"incomplete", "Incomplete", "warning", .find = find_incomplete},
    {"baseline", "Baseline", "warning", .has_finding = finding_is_of_baseline},
    {"warnings", "Warnings", "warning", .has_finding = is_warning},
    {"conflicts", "Conflicts", "warning", .find = find_conflicts},
    {"unread", "Unread files", "warning", .find = find_unread_files},
    {"outliers", "Outliers", "notice", .find = find_outliers},
    {"unexpected", "Not expected", "notice", .find = find_unexpected},
    {"unused", "Unused profiles", "notice", .find = find_unused_profiles},
};

static int compare_cases(const cJSON *a, const cJSON *b)
{
    uint64_t left = json_count(json_get(a, PAGE(who)), PAGE(count));
    uint64_t right = json_count(json_get(b, PAGE(who)), PAGE(count));
    return (left < right) - (left > right);
}

/* As the lists count them, so a node that is stale and failing is among both. */
static cJSON *describe_legend(const struct page *page)
{
    cJSON *legend = cJSON_CreateObject();
    for (const char *const *mark =
             (const char *const[]){"failing", "missing", "stale", "unverified", "warning", "passing", NULL};
         *mark; mark++) {
        struct selection who = {
            .absent = text_equal(*mark, "missing") ? json_get(page->roll_up, ROLL_UP(missing_nodes)) : NULL};
        for (size_t i = 0; i < page->fleet->node_count; i++) {
            const struct fleet_node *node = page->fleet->nodes[i];
            if (text_equal(*mark, "stale")        ? roll_up_is_stale(page->settings, node)
                : text_equal(*mark, "unverified") ? node->verdict == VERDICT_UNVERIFIED
                                                  : text_equal(concerns_mark_node(page, node), *mark))
                selection_add(&who, node);
        }
        json_set(legend, *mark, selection_end(&who, page->fleet));
    }
    return legend;
}

void concerns_describe(const struct page *page, cJSON *data)
{
    cJSON *list = cJSON_AddArrayToObject(data, PAGE(concerns));
    struct selection action = {0};
    for (const struct concern *concern = concerns; concern < concerns + COUNT(concerns); concern++) {
        cJSON *entry = cJSON_CreateObject();
        struct search search = {.page = page, .cases = cJSON_AddArrayToObject(entry, PAGE(cases))};
        if (concern->find)
            concern->find(&search);
        else
            add_findings(&search, concern->has_finding);
        json_sort(search.cases, compare_cases);
        bool needs_action = !search.is_aside && !text_equal(concern->mark, "notice");
        if (needs_action)
            selection_join(&action, &search.all);
        json_set(entry, PAGE(needs_action), cJSON_CreateBool(needs_action));
        json_set(entry, PAGE(key), json_string(concern->key));
        json_set(entry, PAGE(title), json_string(concern->title));
        json_set(entry, PAGE(mark), json_string(concern->mark));
        json_set(entry, PAGE(who), selection_end(&search.all, page->fleet));
        if (search.cases->child)
            json_append(list, entry);
        else
            cJSON_Delete(entry);
    }
    json_set(data, PAGE(total),
             json_unsigned(page->fleet->node_count + (size_t)cJSON_GetArraySize(action.absent)));
    json_set(data, PAGE(action), selection_end(&action, page->fleet));
    json_set(data, PAGE(legend), describe_legend(page));
}
