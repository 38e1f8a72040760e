/* Writing the rules for the nodes of one kind. Where they differ, a comment says how. */
#include "baseline/draft/rules.h"

#include "base/majority.h"
#include "base/text.h"
#include "base/version_order.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define INDENT "      "

void draft_write_text(const char *text, struct buffer *out)
{
    enum {
        LONGEST_KEYWORD = 5
    };
    bool is_plain = isalpha((unsigned char)*text) && strlen(text) > LONGEST_KEYWORD;
    for (const char *at = text; *at; at++)
        is_plain &= isascii(*at) && (isalnum(*at) || strchr(" _-.", *at));
    cJSON *string = cJSON_CreateString(text);
    if (is_plain)
        buffer_add(out, text);
    else
        json_print(string, JSON_COMPACT, out);
    cJSON_Delete(string);
}

static void write_value(const char *text, bool is_text, struct buffer *out)
{
    if (is_text)
        draft_write_text(text, out);
    else
        buffer_add(out, text);
}

static int compare_members(const cJSON *a, const cJSON *b)
{
    return version_compare(a->string, b->string);
}

/* A spread has the count of nodes for each value. */
static void add_to_spread(cJSON *spread, const cJSON *set)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, set)
        draft_count(spread, member->string);
}

static void write_choice(const cJSON *spread, bool is_text, bool is_warning, struct buffer *out)
{
    bool is_mapping = spread->child->next || is_warning;
    buffer_add(out, is_mapping ? "{one_of: [" : "");
    for (const cJSON *value = spread->child; value; value = value->next) {
        write_value(value->string, is_text, out);
        buffer_add(out, value->next ? ", " : "");
    }
    buffer_add(out, is_warning ? "], severity: warning}" : is_mapping ? "]}" : "");
}

static void end_line(const cJSON *spread, struct node_kind kind, struct buffer *out)
{
    struct buffer note = {0};
    for (const cJSON *value = spread->child; value && spread->child->next && kind.count > 1;
         value = value->next)
        buffer_format(&note, "%s%s on %s", note.length ? ", " : "  # nodes differ: ", value->string,
                      value->valuestring);
    char *line = text_printable(buffer_text(&note));
    buffer_format(out, "%s\n", line);
    free(line);
    buffer_free(&note);
}

static bool is_text_at(const char *text)
{
    struct query_path path;
    struct error unused;
    query_path_read(&path, FROM_DOCUMENT, text, &unused);
    bool is_text = query_path_item(&path)->kind == SHAPE_STRING;
    query_path_free(&path);
    return is_text;
}

/* An item is asked for unless the nodes that lack it are too many to be outliers. */
static void write_items(size_t index, struct node_kind kind, struct buffer *out)
{
    cJSON *spread = cJSON_CreateObject();
    size_t whole_count = 0;
    for (size_t i = 0; i < kind.count; i++) {
        add_to_spread(spread, kind.nodes[i]->values[index]);
        whole_count += kind.nodes[i]->is_whole[index];
    }
    json_sort(spread, compare_members);
    size_t start = out->length;
    for (const cJSON *item = spread->child; item; item = item->next) {
        if (json_count(item, "") * (ODDS + 1) < whole_count * ODDS)
            continue;
        for (struct draft_node **node = kind.nodes; node < kind.nodes + kind.count; node++)
            (*node)->is_outvoted |= (*node)->is_whole[index] &&
                                    !cJSON_GetObjectItemCaseSensitive((*node)->values[index], item->string);
        if (out->length == start)
            buffer_format(out, INDENT "%s:\n", pins[index].path);
        buffer_add(out, INDENT "  - {count: 1, where: ");
        draft_write_text(item->string, out);
        buffer_add(out, "}\n");
    }
    cJSON_Delete(spread);
}

static void write_test(const struct pin *pin, const struct vote *vote, struct buffer *out)
{
    if (pin->form == PIN_MINIMUM) {
        buffer_add(out, "{min: ");
        draft_write_text(vote->allowed->child->string, out);
        buffer_add(out, "}");
    } else if (pin->form == PIN_ROUGH_MINIMUM) {
        buffer_format(out, "{min: %" PRIu64 " GiB}", vote_least_size(vote->spread));
    } else if (pin->form == PIN_ACTIVE_COUNT) {
        buffer_add(out, "{count: ");
        write_choice(vote->allowed, false, false, out);
        buffer_add(out, ", where: {active: true}}");
    } else {
        write_choice(vote->allowed, is_text_at(pin->path), pin->form == PIN_ADVISED, out);
    }
}

static void write_pin(size_t index, struct node_kind kind, struct buffer *out)
{
    const struct pin *pin = &pins[index];
    cJSON **sets = allocate(kind.count, sizeof(cJSON *));
    bool is_whole = false;
    bool skips_mig = false;
    for (size_t i = 0; i < kind.count; i++) {
        sets[i] = kind.nodes[i]->values[index];
        is_whole |= kind.nodes[i]->is_whole[index];
        skips_mig |= kind.nodes[i]->has_mig && pin->form == PIN_ACTIVE_COUNT;
    }
    struct vote vote = is_whole ? vote_hold(kind, sets, pin->form) : (struct vote){0};
    /* A rule that there be no links, NICs or switches would only be noise. */
    if (is_whole && !(index && (pin->form == PIN_NUMBER || pin->form == PIN_ACTIVE_COUNT) &&
                      text_equal(vote.spread->child->prev->string, "0"))) {
        buffer_format(out, INDENT "%s: ",
                      skips_mig ? "gpus: {where: {settings.mig: false}, expect: {links" : pin->path);
        write_test(pin, &vote, out);
        buffer_add(out, skips_mig ? "}}" : "");
        end_line(pin->form == PIN_ROUGH_MINIMUM ? &(cJSON){0} : vote.spread, kind, out);
    }
    vote_free(&vote);
    free(sets);
}

static const cJSON *counts_of(const struct draft_node *node, bool by_board)
{
    return by_board ? node->boards : node->rates;
}

static void write_firmware(const char *board, struct node_kind kind, struct buffer *out)
{
    cJSON **sets = allocate(kind.count, sizeof(cJSON *));
    bool is_whole = false;
    for (size_t i = 0; i < kind.count; i++) {
        sets[i] = cJSON_GetObjectItemCaseSensitive(kind.nodes[i]->firmware, board);
        is_whole |= sets[i] && !cJSON_GetObjectItemCaseSensitive(kind.nodes[i]->firmware_gaps, board);
    }
    if (is_whole) {
        struct vote vote = vote_hold(kind, sets, PIN_RISING);
        buffer_add(out, ", expect: {firmware_version: ");
        write_choice(vote.allowed, true, false, out);
        buffer_add(out, "}");
        vote_free(&vote);
    }
    free(sets);
}

static void write_nic_rule(const char *key, bool by_board, struct node_kind kind, struct buffer *out)
{
    cJSON **sets = allocate(kind.count, sizeof(cJSON *));
    for (size_t i = 0; i < kind.count; i++) {
        const cJSON *counts = counts_of(kind.nodes[i], by_board);
        sets[i] = cJSON_CreateObject();
        if (counts)
            draft_count(
                sets[i],
                text_from_unsigned(json_count(cJSON_GetObjectItemCaseSensitive(counts, key), "")).text);
    }
    struct vote vote = vote_hold(kind, sets, PIN_NUMBER);
    buffer_add(out, INDENT "  - {count: ");
    write_choice(vote.allowed, false, false, out);
    buffer_add(out, by_board ? ", where: {board_id: " : ", where: {ports.state: active, ports.rate_mbps: ");
    write_value(key, by_board, out);
    buffer_add(out, "}");
    if (by_board)
        write_firmware(key, kind, out);
    buffer_add(out, "}");
    end_line(vote.spread, kind, out);
    vote_free(&vote);
    for (size_t i = 0; i < kind.count; i++)
        cJSON_Delete(sets[i]);
    free(sets);
}

static void write_nics(struct node_kind kind, struct buffer *out)
{
    size_t start = out->length;
    for (int by_board = false; by_board <= true; by_board++) {
        cJSON *keys = cJSON_CreateObject();
        for (size_t i = 0; i < kind.count; i++)
            add_to_spread(keys, counts_of(kind.nodes[i], by_board));
        json_sort(keys, compare_members);
        for (const cJSON *key = keys->child; key; key = key->next) {
            buffer_add(out, out->length == start ? INDENT "nics:\n" : "");
            write_nic_rule(key->string, by_board, kind, out);
        }
        cJSON_Delete(keys);
    }
}

void draft_write_rules(struct node_kind kind, struct buffer *out)
{
    const char *heading = NULL;
    for (size_t i = 0; i < PIN_COUNT; i++) {
        struct buffer line = {0};
        (pins[i].form == PIN_ITEMS ? write_items : write_pin)(i, kind, &line);
        heading = pins[i].heading ? pins[i].heading : heading;
        if (line.length && heading)
            buffer_format(out, INDENT "# %s\n", heading);
        heading = line.length ? NULL : heading;
        buffer_add(out, buffer_text(&line));
        buffer_free(&line);
    }
    write_nics(kind, out);
}
