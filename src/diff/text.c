/* A diff for people: one line for each change. The layout is not an interface. */
#include "diff/diff.h"

#include "base/text.h"
#include "diff/keys.h"
#include "render/columns.h"

#include <stdlib.h>

struct line {
    const cJSON *diff;
    const cJSON *change;
    struct buffer text;
    cJSON *facts;
};

static void add_devices(struct line *line, const char *preposition)
{
    const cJSON *ids = json_get(line->change, CHANGE(gpu_ids));
    uint64_t count = (uint64_t)cJSON_GetArraySize(ids);
    const cJSON *nics = json_get(line->change, CHANGE(nic_ids));
    char *list = show_value(nics ? nics : ids);
    if (count > 1 && count == json_count(line->diff, DIFF(new.gpu_count)) &&
        count == json_count(line->diff, DIFF(old.gpu_count))) {
        buffer_format(&line->text, " %s all %u GPUs", preposition, (unsigned)count);
        json_set(line->facts, CHANGE(gpu_ids), json_unsigned(count));
    } else if (count || nics) {
        buffer_format(&line->text, " %s %s%s", preposition, nics ? "NIC " : "", list);
    }
    free(list);
}

static void add_values(struct line *line, const cJSON *change)
{
    const char *old = json_text(change, CHANGE(old));
    const char *new = json_text(change, CHANGE(new));
    buffer_format(&line->text, "%s: %s -> %s", json_text(change, CHANGE(field)), old ? old : "(none)",
                  new ? new : "(none)");
}

static void add_card(struct line *line, const cJSON *gpu)
{
    const char *model = json_text(gpu, GPU(model));
    buffer_add(&line->text, model ? model : "a GPU");
    if (json_text(gpu, GPU(serial)))
        buffer_format(&line->text, ", serial %s", json_text(gpu, GPU(serial)));
    for (const struct key_path *key = keys_identifying(); key->path; key++)
        if (key->key->traits & IS_UNIQUE && json_text(gpu, key->path))
            buffer_format(&line->text, ", %s", json_text(gpu, key->path));
}

static bool follows_driver(const char *field)
{
    const struct key_path *key = keys_find(OF_GPU, field);
    return key && key->key->traits & FOLLOWS_DRIVER;
}

static bool follows(const cJSON *change, const cJSON *upgrade)
{
    return text_equal(json_text(upgrade, CHANGE(field)), GPU(driver.version)) &&
           text_equal(json_text(change, CHANGE(kind)), "gpu_changed") &&
           json_agree(change, upgrade, CHANGE(kind)) && follows_driver(json_text(change, CHANGE(field))) &&
           json_agree(change, upgrade, CHANGE(gpu_ids));
}

static void tell_value(struct line *line)
{
    add_values(line, line->change);
}

static void tell_device_value(struct line *line)
{
    const char *field = json_text(line->change, CHANGE(field));
    bool is_of_driver = text_equal(field, GPU(driver.version)) || follows_driver(field);
    add_values(line, line->change);
    add_devices(line, "on");
    const cJSON *other;
    cJSON_ArrayForEach (other, (is_of_driver ? json_get(line->diff, DIFF(changes)) : NULL)) {
        if (follows(line->change, other)) {
            buffer_free(&line->text);
            return;
        }
        if (follows(other, line->change) &&
            !(json_agree(other, line->change, CHANGE(old)) && json_agree(other, line->change, CHANGE(new)))) {
            buffer_add(&line->text, ", with ");
            add_values(line, other);
            cJSON *along = json_copy(other);
            cJSON_Delete(json_detach(along, CHANGE(gpu_ids)));
            json_set(line->facts, json_text(other, CHANGE(field)), along);
        }
    }
}

static void tell_card(struct line *line)
{
    bool is_nic = json_get(line->change, CHANGE(nic_ids));
    const cJSON *old = json_get(line->change, is_nic ? CHANGE(old_nic) : CHANGE(old_gpu));
    const cJSON *new = json_get(line->change, is_nic ? CHANGE(new_nic) : CHANGE(new_gpu));
    buffer_add(&line->text, is_nic ? "NIC " : "");
    bool is_moved = old && new && !json_agree(old, new, GPU(id));
    buffer_add(&line->text, json_text(old ? old : new, GPU(id)));
    if (is_moved)
        buffer_format(&line->text, " -> %s", json_text(new, GPU(id)));
    buffer_add(&line->text, ": ");
    add_card(line, old ? old : new);
    if (old && new && !is_moved) {
        buffer_add(&line->text, " -> ");
        add_card(line, new);
    }
}

static void tell_finding(struct line *line)
{
    buffer_format(&line->text, "%s %s", json_text(line->change, CHANGE(severity)),
                  json_text(line->change, CHANGE(code)));
    if (json_text(line->change, CHANGE(field)))
        buffer_format(&line->text, " in %s", json_text(line->change, CHANGE(field)));
    add_devices(line, "on");
}

static void tell_old_finding(struct line *line)
{
    tell_finding(line);
    cJSON_Delete(json_detach(line->facts, CHANGE(message)));
}

static void tell_new_finding(struct line *line)
{
    tell_finding(line);
    buffer_format(&line->text, ": %s", json_text(line->change, CHANGE(message)));
}

static void tell_query(struct line *line)
{
    buffer_add(&line->text, "a query to the driver");
    add_devices(line, "about");
}

static const struct {
    const char *kind;
    const char *word;
    void (*tell)(struct line *line); /* leaves the text empty for what another line tells */
} kinds[] = {
    {"host_changed", "host", tell_value},
    {"label_changed", "label", tell_value},
    {"source_changed", "source", tell_value},
    {"gpu_added", "added", tell_card},
    {"gpu_removed", "removed", tell_card},
    {"gpu_replaced", "replaced", tell_card},
    {"gpu_moved", "moved", tell_card},
    {"gpu_changed", "changed", tell_device_value},
    {"nic_added", "added", tell_card},
    {"nic_removed", "removed", tell_card},
    {"nic_replaced", "replaced", tell_card},
    {"nic_moved", "moved", tell_card},
    {"nic_changed", "changed", tell_device_value},
    {"finding_raised", "raised", tell_new_finding},
    {"finding_cleared", "cleared", tell_old_finding},
    {"query_failed", "failed", tell_query},
    {"query_recovered", "answered", tell_query},
};

static void tell_caveat(struct line *line)
{
    buffer_add(&line->text, json_text(line->change, CHANGE(message)));
    add_devices(line, "on");
}

static void add_line(cJSON *lines, struct line line, const char *word, void (*tell)(struct line *line))
{
    cJSON *entry = cJSON_CreateObject();
    line.facts = json_copy(line.change);
    tell(&line);
    json_set(entry, DIFF_LINE(facts), line.facts);
    json_set(entry, DIFF_LINE(text),
             json_take_string(format_text("%-8s  %s", word, buffer_text(&line.text))));
    if (line.text.length)
        json_append(lines, entry);
    else
        cJSON_Delete(entry);
    buffer_free(&line.text);
}

cJSON *diff_list_lines(const cJSON *diff, bool with_caveats)
{
    cJSON *lines = cJSON_CreateArray();
    struct line line = {.diff = diff};
    cJSON_ArrayForEach (line.change, json_get(diff, DIFF(changes)))
        for (size_t i = 0; i < COUNT(kinds); i++)
            if (text_equal(kinds[i].kind, json_text(line.change, CHANGE(kind))))
                add_line(lines, line, kinds[i].word, kinds[i].tell);
    cJSON_ArrayForEach (line.change, (with_caveats ? json_get(diff, DIFF(caveats)) : NULL))
        add_line(lines, line, "note", tell_caveat);
    return lines;
}

void diff_print(const cJSON *diff, struct buffer *out)
{
    cJSON *lines = diff_list_lines(diff, true);
    if (!json_is_true(diff, DIFF(changed)))
        print_line(out, "No changes%s.", lines->child ? " in what could be compared" : "");
    for (const cJSON *line = lines->child; line; line = line->next)
        print_line(out, "%s", json_text(line, DIFF_LINE(text)));
    cJSON_Delete(lines);
}
